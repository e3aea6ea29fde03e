"""The writers of the kernels that a compiled loop can do itself, which `spec/loops.yaml` lists.

A writer takes a `KernelStep` and then the kernel's parameters. It leaves the result in a place of its own, or raises
`Unsupported`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from dmlrun.execution.loops.frame import Unsupported
from dmlrun.execution.loops.held import Given, kinds_of, literal
from dmlrun.execution.loops.stand_ins import stand_in
from dmlrun.execution.loops.writers.step import KernelStep, Result
from dmlrun.ir import selection
from dmlrun.ir.dataflow import Constant, InputSource, input_key, untyped_value
from dmlrun_generated.loops import WRITERS
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.instructions.model import KernelInput, Opcode


def writer_for(
    op: Opcode, sources: Mapping[str, InputSource], operands: Mapping[str, Sequence[Given]], dialect: str
) -> Callable[[KernelStep], Result]:
    """Finds the writer of the kernel that Python would run on these operands, which go by `input_key`."""
    try:
        kernel = selection.candidates(op, tuple((key, (*map(kinds_of, each),)) for key, each in operands.items()))[0]
    except DMLError:
        raise Unsupported from None

    def given(parameter: KernelInput) -> Sequence[Given] | None:
        source = sources.get(key := input_key(parameter.name))
        if isinstance(source, Constant) and not source.typed:
            value = untyped_value(str(source.value), parameter.types)
            return [value if isinstance(value, str) else literal(value)]
        return operands.get(key)

    if writer := stand_in(WRITERS, kernel, given, dialect=dialect):
        return writer
    raise Unsupported
