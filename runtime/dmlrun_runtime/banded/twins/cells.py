"""Operators that treat each cell by itself. They are narrow, and work on a transposed matrix as it is stored."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dmlrun_runtime.banded.graph import AnyMatrix, Blocked, BlockedMatrix
from dmlrun_runtime.banded.moving import broadcast, by_rows, is_flipped, transposed
from dmlrun_runtime.banded.operators import COSTLY, folded, looks_sparse, mapped, mapped_at, require_room, size_of
from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Matrix, Value, is_sparse
from dmlrun_runtime.kernels.cells import cellwise
from dmlrun_runtime.kernels.layout import filters
from dmlrun_runtime.state.placement import Call, placed_in
from dmlrun_runtime.tiled.rules import Task
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel


def applied(call: Call, function: Callable[..., Matrix], operands: Sequence[Value], work: float = 2.0) -> Value:
    """Maps a function over operands that broadcast. A trial on tiny stand-ins tells the result's size and form."""
    matrices = [x for x in operands if type(x) is not float]
    lengths = sorted({1, *(length for x in matrices for length in x.shape)})
    try:
        trial = function(*(_stand_in(x, lengths) for x in operands))
    except ShapeError:
        return raise_in_kernel(call)
    rows, cols = (lengths[length - 1] for length in trial.shape)
    full = [x for x in matrices if x.shape == (rows, cols)]
    on_spark = [x for x in full if isinstance(x, Blocked)]
    if full and not on_spark and not call.forced and any(placed_in((*matrices,))) and memory.fits(8 * rows * cols):
        return NotImplemented  # only vectors are on Spark, and they move more cheaply
    size = sum(size_of(x) for x in full if looks_sparse(x)) if is_sparse(trial) else 8.0 * rows * cols
    require_room(size)
    flips = {x.flipped for x in on_spark}
    if not (flips == {True} or (len(flips) != 1 and cols > rows)):
        return mapped(function, [_operand(x, rows) for x in operands], cols, size / rows, work)

    def turned(*values: Value) -> Value:
        return transposed(function(*(x if type(x) is float else transposed(x) for x in values)))

    stored = [_operand(x if type(x) is float else transposed(x), cols) for x in operands]
    return mapped(turned, stored, rows, size / cols, work).T


def _stand_in(x: Value, lengths: list[int]) -> Value:
    """A vector on the driver shows its extremes, as one cell of it can fill a whole line of a sparse result."""
    if type(x) is float:
        return x
    rows, cols = (lengths.index(length) + 1 for length in x.shape)
    if 1 in x.shape and not isinstance(x, Blocked):
        return np.resize([x.min(), x.max()], (rows, cols))
    return storage.sparse((rows, cols)) if looks_sparse(x) else np.resize([1.5, -2.5, 3.5], (rows, cols))


def _operand(x: Value, rows: int) -> Any:
    return by_rows(x) if type(x) is not float and x.shape[0] == rows else broadcast(x)


def map_cells(call: Call, task: Task, operands: Sequence[Value]) -> Value:
    return applied(call, task, operands, 6.0 if "op" in task.fixed and task.fixed["op"].costly else 2.0)


def map_rows(function: Callable[..., Matrix], operands: Sequence[Matrix], shared: Sequence[Matrix], cols: int) -> Value:
    return mapped(function, [*map(by_rows, operands), *map(broadcast, shared)], cols, work=COSTLY)


def nary(call: Call, op: CellOp, inputs: Sequence[Value]) -> Value:
    return applied(call, lambda *bands: cellwise.nary(op, bands), inputs)


def search(call: Call, task: Task, x: AnyMatrix) -> bool:
    return bool(folded(task, [as_stored(x)], max))


def contains_row(call: Call, target: AnyMatrix, pattern: Matrix) -> Value:
    if pattern.shape != (1, target.shape[1]):
        return raise_in_kernel(call)
    return folded(
        lambda band, row: filters.contains_row(band, storage.dense(row)), [by_rows(target), broadcast(pattern)], max
    )


def as_stored(x: AnyMatrix) -> BlockedMatrix:
    """The matrix or its transpose, whichever is in bands of rows."""
    return x.T if is_flipped(x) else by_rows(x)


def triangle(target: AnyMatrix, lower: bool, diag: bool, values: bool) -> Value:
    if is_flipped(target):
        return triangle(target.T, not lower, diag, values).T
    x = by_rows(target)
    row_bytes = x.node.row_bytes if values else np.inf
    return mapped_at(
        lambda span, band: filters.triangle_below(band, span.start, lower, diag, values), [x], x.width, row_bytes
    )
