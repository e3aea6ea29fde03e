"""No kernel of an opcode with a SPARK form leaves a large operand to the driver unnoticed."""

from dmlrun_generated.opcodes import OPCODES
from dmlrun_generated.twins import ANYWHERE, TWINS
from dmlrun_runtime.banded.twins.compression import plain_kernel
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.signatures import parameter_names, union
from tests.support import SPEC

ON_THE_DRIVER = {
    "dmlrun_runtime.kernels.control.variables.scalar_to_matrix": "its result is one cell",
    "dmlrun_runtime.kernels.frames.casts.from_scalar": "its result is one cell",
}


def meets_values_on_spark(kernel):
    """Those are matrices, frames, and lists of them. A kernel that takes no matrix may make one."""
    operands = [union(each.types).accepts for each in kernel.inputs]
    placed = kinds.BLOCK | kinds.COMPRESSED | kinds.FRAME | kinds.LIST
    if any(each & placed for each in operands):
        return True
    return all(kinds.within(each, kinds.SCALAR) for each in operands) and any(each & placed for each in kernel.results)


def test_every_kernel_of_the_spark_table_has_a_twin():
    table = [OPCODES[name] for name, op in SPEC.opcodes.items() if "SPARK" in op.exec_types]
    kernels = {kernel.name for op in table for kernel in op.kernels if meets_values_on_spark(kernel)}
    assert {name for name in kernels - ANYWHERE if "SPARK" not in TWINS.get(name, ())} == ON_THE_DRIVER.keys()


def test_a_kernel_of_compressed_matrices_has_a_plain_one_with_its_parameters():
    cases = [(op, kernel) for op in OPCODES.values() for kernel in op.kernels]
    coded = [(op, each) for op, each in cases if str(TWINS.get(each.name, {}).get("SPARK")).endswith(".plainly")]
    assert coded
    for op, kernel in coded:
        plain = plain_kernel(op, kernel.load())
        assert set(parameter_names(kernel.load())) <= set(parameter_names(plain)), op
        assert "SPARK" in TWINS[f"{plain.__module__}.{plain.__name__}"], op
