"""The algebra of tiles: one rule for each way in which the spec's `split` says that a kernel divides.

A rule checks the operands and words their errors, and then hands the work to the back end's method for that split.
The method knows only where the tiles live and how work reaches them. Its signature is the type of `method`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dmlrun_runtime.core import kinds, storage
from dmlrun_runtime.core.aggregate_op import AggregateOp
from dmlrun_runtime.core.convert import to_matrix
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import DMLList, Matrix, Value, kind_of
from dmlrun_runtime.kernels.aggregates import blocks
from dmlrun_runtime.kernels.cells.cellwise import stretches
from dmlrun_runtime.kernels.layout import append, indexing, reorganise
from dmlrun_runtime.kernels.statistics import quantiles
from dmlrun_runtime.kernels.statistics.columns import are_columns
from dmlrun_runtime.state.placement import Call, local, placed_in
from dmlrun_runtime.tiled.moments import Sums, covariance, moment
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel


@dataclass(frozen=True)
class Task:
    """A kernel as a function of one tile of each of some operands. It can be sent to another process."""

    kernel: Callable[..., Any]
    names: tuple[str, ...]  # of the parameters that take tiles
    fixed: Mapping[str, Value]  # the other arguments

    def __call__(self, *tiles: Value) -> Any:
        return self.kernel(**self.fixed, **dict(zip(self.names, tiles, strict=True)))


def task_of(call: Call, names: Sequence[str]) -> Task:
    return Task(call.kernel, (*names,), {name: x for name, x in call.arguments.items() if name not in names})


def _operands(call: Call, names: Sequence[str]) -> list[Value]:
    return [call.arguments[name] for name in names]


def cells(call: Call, method: Callable[[Call, Task, Sequence[Value]], Value], names: Sequence[str]) -> Value:
    """Each cell of the result depends on the same cell of each operand, and vectors are broadcast."""
    return method(call, task_of(call, names), _operands(call, names))


def search(call: Call, method: Callable[[Call, Task, Matrix], bool], names: Sequence[str]) -> bool:
    """The result is true if it is for any tile."""
    return method(call, task_of(call, names), *_operands(call, names))


def rows(
    call: Call,
    method: Callable[[Callable[..., Matrix], Sequence[Matrix], Sequence[Matrix], int], Value],
    names: Sequence[str],
    count: str = "",
) -> Value:
    """Each row of the result depends on that row of each operand, and on all of any other matrix.

    `count` names a parameter that repeats the number of rows. A trial with one row checks the rest and gives the width.
    """
    operands = _operands(call, names)
    if any(x.shape[0] != call.arguments.get(count, operands[0].shape[0]) for x in operands):
        return raise_in_kernel(call)
    others = [name for name, value in call.arguments.items() if name not in names and kind_of(value) == kinds.BLOCK]
    task, shared = task_of(call, [*names, *others]), [storage.dense(local(each)) for each in _operands(call, others)]

    def of_band(*bands: Matrix) -> Value:
        sized = replace(task, fixed={**task.fixed, count: bands[0].shape[0]}) if count else task
        return sized(*map(storage.dense, bands))

    try:
        trial = of_band(*(np.zeros((1, x.shape[1])) for x in operands), *shared)
    except ShapeError:
        return raise_in_kernel(call)
    return method(of_band, operands, shared, trial.shape[1])


def fold(call: Call, method: Callable[[AggregateOp, Matrix, int | None], Value], names: Sequence[str]) -> Value:
    """Tiles have partial results, which merge. The method also gets the width of a result that is an index."""
    picks = call.arguments.get("picks")
    if picks not in (None, 1, 2):
        return raise_in_kernel(call)
    return method(call.arguments["op"], call.arguments[names[0]], picks)


def scan(call: Call, method: Callable[[AggregateOp, Matrix], Value], names: Sequence[str]) -> Value:
    """Each tile goes on from where the one before it ends."""
    op, (x,) = call.arguments["op"], _operands(call, names)
    return raise_in_kernel(call) if blocks.is_recurrence(op) and x.shape[1] != 2 else method(op, x)


def contraction(call: Call, method: Callable[[Call, Matrix, Matrix, bool, bool], Value], names: Sequence[str]) -> Value:
    """The results of tiles that share a range of the inner size add up."""
    left, right = _operands(call, names)
    flip_left, flip_right = (call.arguments.get(flag, False) for flag in ("transpose_left", "transpose_right"))
    if left.shape[not flip_left] != right.shape[flip_right]:
        return raise_in_kernel(call)
    return method(call, left, right, flip_left, flip_right)


def chain(call: Call, method: Callable[[Call, Matrix, Matrix, Matrix | None], Value], names: Sequence[str]) -> Value:
    """The results of tiles of whole rows add up. Where the method declines, the kernel's expansion runs."""
    (x, w), v, kind = _operands(call, names), call.arguments["v"], call.arguments["kind"]
    if x.shape[1] != v.shape[0] or (w is None) != (kind == "XtXv"):
        return raise_in_kernel(call)
    inner = x.shape[0], v.shape[1]
    if w is None or stretches(w.shape, inner):
        if (result := method(call, x, v, w)) is not NotImplemented:
            return result
    elif not ((kind == "XtwXv" or inner == (1, 1)) and stretches(inner, w.shape)):
        return raise_in_kernel(call)
    return call.catalogue.expand(call)


def _slices(call: Call, x: Value) -> tuple[slice, slice]:
    """The range or the cell that a call indexes."""
    bounds = (
        ("row", "row", "col", "col") if "row" in call.arguments else ("first_row", "last_row", "first_col", "last_col")
    )
    return indexing.slices(x, *_operands(call, bounds))


def window(call: Call, method: Callable[[Call, Value, slice, slice], Value], names: Sequence[str]) -> Value:
    """The result is what the tiles have of a range. That of one cell comes here as a number."""
    (x,) = _operands(call, names)
    part = method(call, x, *_slices(call, x))
    return call.kernel(local(part), 1, 1) if "row" in call.arguments and part is not NotImplemented else part


def update(call: Call, method: Callable[[Call, Value, Value, slice, slice], Value], names: Sequence[str]) -> Value:
    """Each tile takes its share of a value that replaces a range."""
    x, value = _operands(call, names)
    rows, cols = _slices(call, x)
    if ((1, 1) if kind_of(value) & kinds.SCALAR else value.shape) != (rows.stop - rows.start, cols.stop - cols.start):
        return raise_in_kernel(call)
    return method(call, x, value, rows, cols)


def concatenation(call: Call, method: Callable[[Sequence[Value], bool], Value], names: Sequence[str]) -> Value:
    """The operands' tiles lie one after another. The method gets two or more matrices, or frames, that have cells."""
    parts, by_column = (
        _operands(call, names) if len(names) > 1 else call.arguments[names[0]],
        call.arguments["by_column"],
    )
    if len(parts) == 2 and isinstance(parts[0], DMLList):  # the list grows by an item, which stays where it is
        return call.kernel(**call.arguments)
    if {*map(kind_of, parts)} not in ({kinds.BLOCK}, {kinds.FRAME}):
        parts = (*append.unlisted(parts),)
        if not any(placed_in(parts)):
            return NotImplemented
        if {*map(kind_of, parts)} != {kinds.FRAME}:
            parts = (*(part if kind_of(part) == kinds.BLOCK else to_matrix(part) for part in parts),)
        call = call._replace(arguments={**call.arguments, names[0]: parts})
    if len({part.shape[not by_column] for part in parts if part.shape != (0, 0)}) > 1:
        return raise_in_kernel(call)
    parts = [part for part in parts if 0 not in part.shape]
    return method(parts, by_column) if len(parts) > 1 else next(iter(parts), NotImplemented)


def moments(call: Call, method: Sums, names: Sequence[str]) -> Value:
    """The result follows from weighted sums of powers, which add up over the tiles. The last operand is the weights."""
    *columns, weights = _operands(call, names)
    order = call.arguments.get("order", 2)
    if order not in (0, 2, 3, 4) or not are_columns(*columns, weights):
        return raise_in_kernel(call)
    return covariance(method, columns, weights) if len(columns) == 2 else moment(method, columns, weights, order)


def ranks(
    call: Call,
    method: Callable[[Call, Matrix, Matrix | None, int], quantiles.Ranked | None],
    names: Sequence[str],
    pick: str = "VALUEPICK",
) -> Value:
    """The result follows from values found by rank. The method is told how many, and declines with None."""
    x, weights = _operands(call, names)
    if not are_columns(x, weights):
        return raise_in_kernel(call)
    p = storage.dense(local(call.arguments.get("p", 0.5)))
    table = method(call, x, weights, np.size(p))
    return NotImplemented if table is None else quantiles.picked(table, pick, call.arguments.get("dialect", ""), p)


def trace(call: Call, op: AggregateOp, x: Matrix) -> Value:
    """The twin of `trace` on any back end that has a diagonal and a fold."""
    if x.shape[0] != x.shape[1]:
        return raise_in_kernel(call)
    diagonal = call.catalogue.redirect(call, reorganise.diagonal, x=x).run_twin()
    return call.catalogue.apply(call, call.catalogue.aggregate(op.fold.reducer, "all").opcode, diagonal)


def expanded(call: Call) -> Value:
    """The twin of a kernel that has `expands_to`, on a back end that has no other."""
    return call.catalogue.expand(call)
