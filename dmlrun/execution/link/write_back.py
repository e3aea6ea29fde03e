"""Lets a fused step write its result into the range that the next step would copy it to.

The result is then a view of that range, and the update, which still runs, finds nothing left to copy.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from dmlrun.execution.link.code import Code
from dmlrun.execution.link.kernel_calls import expression_of
from dmlrun.execution.link.owning import Flags
from dmlrun.ir import plan
from dmlrun.ir.dataflow import Variable, input_key, singles
from dmlrun_runtime.core.convert import to_int
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.core.ownership import is_private
from dmlrun_runtime.core.values import Dense, Value
from dmlrun_runtime.kernels.layout.indexing import slices

_BOUNDS = ("first_row", "last_row", "first_col", "last_col")


def target_of(code: Code, flags: Flags, step: plan.Step, later: Iterable[plan.Item]) -> tuple[str, int] | None:
    """Returns the source of the range, and which output goes there, if the next step is such an update."""
    update = next((each for each in later if not isinstance(each, plan.Step) or each.op.link != "remove"), None)
    if not isinstance(update, plan.Step) or update.op.cpu_fusion != "update":
        return None
    x, value, *bounds = (next(singles(update.sources[input_key(name)])) for name in ("x", "value", *_BOUNDS))
    if not (isinstance(x, Variable) and isinstance(value, Variable) and {x.name, value.name} <= update.last_use):
        return None
    if update.kinds.keys() & set(step.outputs) != {value.name} or value in (x, *bounds):
        return None
    indexes = (expression_of(code, each) for each in bounds)
    target = code.call(_range_of, code.local(x.name), flags.sole(x.name, update), *indexes)
    return target, step.outputs.index(value.name)


def _range_of(x: Value, owned: bool, *bounds: Value) -> Dense | None:
    if not (owned and type(x) is np.ndarray and is_private(x)):
        return None
    try:
        return x[slices(x, *map(to_int, bounds))]
    except DMLError:
        return None  # the update raises it
