"""Every opcode of SystemDS's GPU table, and every kernel with a twin, really runs on the GPU."""

import json
import re
from itertools import product

import numpy as np
import pytest

import dmlrun
from dmlrun_generated.parser import ROWS
from dmlrun_generated.twins import TWINS
from dmlrun_runtime.instructions.model import ExecType, Instruction
from tests.conformance.pending import FOLDER
from tests.support import SPEC, apply, assert_same
from tests.test_examples import decoded

TABLE = {row.op.name: row for row in ROWS["GPU"].values()}
WITH_TWINS = {
    op.opcode for op in SPEC.opcodes.values() if any("GPU" in TWINS.get(kernel.name, ()) for kernel in op.kernels)
}
BY_EXAMPLE = [name for name in sorted(WITH_TWINS) if "given" in (SPEC.opcodes[name].example or ())]
# The opcode, and whether its input is sparse. The examples have text, a sparse draw, a NaN
# and a row to look for.
LEFT_TO_THE_CPU = {*product(["matrix", "rand", "select", "contains"], [False, True])}
INLINE = {("cell", False)}
LEFT_TO_THE_CPU |= {*product(["uarimax", "uarimin", "ctable", "rsort", "rmempty", "swap_axes"], [True])}


def given(opcode, sparse):
    return {name: decoded(value, sparse) for name, value in SPEC.opcodes[opcode].example["given"].items()}


def for_the_gpu(instruction):
    """The same instruction as SystemDS writes it for a GPU."""
    names = re.findall(r"\w+", TABLE[instruction.opcode].syntax_34.usage.partition(" or ")[0])
    fields = {name: value for name, value in instruction.fields.items() if name in names or value in names}
    fields |= {"memory": 0.0} if "memory" in names else {}
    record = type(instruction.fields)(**fields)
    return Instruction(ExecType.GPU, instruction.opcode, instruction.op, "", record).printed()


def test_the_table_is_the_one_that_systemds_parses():
    vectors = map(json.loads, (FOLDER / "instructions" / "parse.jsonl").read_text(encoding="utf-8").split("\n")[:-1])
    assert {vector["opcode"] for vector in vectors if vector["exec_type"] == "GPU"} <= TABLE.keys()


@pytest.mark.parametrize("sparse", [False, True], ids=["dense", "sparse"])
@pytest.mark.parametrize("opcode", sorted(TABLE.keys() - {"spoof"}))
def test_a_gpu_instruction_runs_there_at_any_size(opcode, sparse, ran, monkeypatch):
    execute = dmlrun.execute

    def on_both(instructions, variables, dialect):
        want, got = execute(instructions, variables), execute(for_the_gpu(*instructions), variables, gpu=True)
        assert "out0" in got
        assert_same(got, {name: want[name] for name in got})
        return want

    monkeypatch.setattr(dmlrun, "execute", on_both)
    apply(opcode, **({"x": decoded([[1, 2]], sparse)} if opcode == "log" else given(opcode, sparse)))
    assert (ran.gpu, ran.cpu) == ([opcode], [])


def test_a_fused_instruction_runs_there(ran):
    x = np.random.default_rng(1).random((900, 5))
    plan = dmlrun.compile("R = exp(X) * X", ["X"], ["R"])
    plan.run({"X": x})
    text = re.search(r"CP(°spoof°.*)", plan.explain())[1]
    assert_same(dmlrun.execute(f"GPU{text}", {"X": x}, gpu="force")["R"], np.exp(x) * x)
    assert (ran.gpu, ran.cpu, ran.passes) == ([], [], 1)


@pytest.mark.usefixtures("forced")
@pytest.mark.parametrize("sparse", [False, True], ids=["dense", "sparse"])
@pytest.mark.parametrize("opcode", [name for name in BY_EXAMPLE if name not in TABLE])
def test_another_opcode_with_a_twin_gives_its_example(opcode, sparse, ran):
    assert_same(apply(opcode, **given(opcode, sparse)), decoded(SPEC.opcodes[opcode].example["gives"]))
    assert (ran.cpu if (opcode, sparse) in LEFT_TO_THE_CPU else ran.gpu) == [opcode] * ((opcode, sparse) not in INLINE)
