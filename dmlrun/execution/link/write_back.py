"""Lets a fused step write its result into the range that the next step would copy it to.

The range is of the matrix itself if the update may write in place, and otherwise of a copy. The update is then skipped.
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
from dmlrun_runtime.kernels.layout import column_sweeps, copies
from dmlrun_runtime.kernels.layout.indexing import slices

_BOUNDS = ("first_row", "last_row", "first_col", "last_col")


class WriteBack(NamedTuple):
    update: plan.Step
    result: str  # a local that holds the update's result, or None if the update must still run
    arguments: list[str]  # the source of those of `run_into` that follow the operator


def write_back_of(code: Code, flags: Flags, step: plan.Step, later: Iterable[plan.Item]) -> WriteBack | None:
    """Describes the next step, if it is such an update. It may write lines."""
    update = next((each for each in later if not isinstance(each, plan.Step) or each.op.link != "remove"), None)
    if not isinstance(update, plan.Step) or update.op.cpu_fusion != "update":
        return None
    x, value, *bounds = (next(singles(update.sources[input_key(name)])) for name in ("x", "value", *_BOUNDS))
    if not (isinstance(x, Variable) and isinstance(value, Variable) and value.name in update.last_use):
        return None
    if update.kinds.keys() & set(step.outputs) != {value.name} or value in (x, *bounds):
        return None
    indexes = ", ".join(expression_of(code, each) for each in bounds)
    output = str(step.outputs.index(value.name))
    owned = flags.sole(x.name, update) if x.name in update.last_use else "False"
    code.line(f"{(result := code.scratch())} = None")
    return WriteBack(update, result, [output, code.local(x.name), owned, f"({indexes})"])


def run_into(
    operator: FusedOperator, output: int, x: Value, owned: bool, bounds: Sequence[Value], *inputs: Value
) -> Sequence[Value] | None:
    """Runs the step. If it has done the update too, the updated matrix follows its outputs."""
    if type(x) is not np.ndarray:
        return operator(*inputs)
    try:
        rows, cols = slices(x, *map(to_int, bounds))
    except DMLError:
        return operator(*inputs)  # the update raises it
    in_place = owned and is_private(x)
    if not (in_place or memory.fits(x.nbytes)) or column_sweeps.is_tall_column(x, rows, cols):
        return operator(*inputs)
    updated = x if in_place else buffers.empty(x.shape)
    results = operator.into(target := updated[rows, cols], output, *inputs)
    if not results or results[output] is not target:
        return results
    around = np.s_[: rows.start], np.s_[rows.stop :], np.s_[rows, : cols.start], np.s_[rows, cols.stop :]
    for rest in () if in_place else around:
        copies.assign(updated[rest], x[rest])
    return [*results, updated]
