"""Lets a fused step write its result into the range that the next step would copy it to.

The result is then a view of that range, and the update, which still runs, finds nothing left to copy.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from dmlrun.execution.link.code import Code
from dmlrun.execution.link.fused import FusedOperator
from dmlrun.execution.link.kernel_calls import expression_of
from dmlrun.execution.link.owning import Flags
from dmlrun.ir import plan
from dmlrun.ir.dataflow import Variable, input_key, singles
from dmlrun_runtime.core import buffers, memory
from dmlrun_runtime.core.convert import to_int
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.core.ownership import is_private
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.kernels.layout import copies
from dmlrun_runtime.kernels.layout.indexing import slices

_BOUNDS = ("first_row", "last_row", "first_col", "last_col")


class WriteBack(NamedTuple):
    target: str  # the variable that is updated
    arguments: list[str]  # the source of those of `run_into` that follow the operator


def write_back_of(code: Code, flags: Flags, step: plan.Step, later: Iterable[plan.Item]) -> WriteBack | None:
    """Describes the next step, if it is such an update. It may write lines."""
    update = next((each for each in later if not isinstance(each, plan.Step) or each.op.link != "remove"), None)
    if not isinstance(update, plan.Step) or update.op.cpu_fusion != "update":
        return None
    x, value, *bounds = (next(singles(update.sources[input_key(name)])) for name in ("x", "value", *_BOUNDS))
    if not (isinstance(x, Variable) and isinstance(value, Variable) and {x.name, value.name} <= update.last_use):
        return None
    if update.kinds.keys() & set(step.outputs) != {value.name} or value in (x, *bounds):
        return None
    indexes = ", ".join(expression_of(code, each) for each in bounds)
    output = str(step.outputs.index(value.name))
    return WriteBack(x.name, [output, code.local(x.name), flags.sole(x.name, update), f"({indexes})"])


def run_into(
    operator: FusedOperator, output: int, x: Value, owned: bool, bounds: Sequence[Value], *inputs: Value
) -> Sequence[Value] | None:
    """Runs the step. If `x` may not be written to, its outputs may be followed by a copy of `x` that has the result."""
    if type(x) is not np.ndarray:
        return operator(*inputs)
    try:
        rows, cols = slices(x, *map(to_int, bounds))
    except DMLError:
        return operator(*inputs)  # the update raises it
    if owned and is_private(x):
        return operator.into(x[rows, cols], output, *inputs)
    if not memory.fits(x.nbytes):
        return operator(*inputs)
    copy = buffers.empty(x.shape)
    results = operator.into(target := copy[rows, cols], output, *inputs)
    if not results or results[output] is not target:
        return results
    for rest in (np.s_[: rows.start], np.s_[rows.stop :], np.s_[rows, : cols.start], np.s_[rows, cols.stop :]):
        copies.assign(copy[rest], x[rest])
    return [*results, copy]
