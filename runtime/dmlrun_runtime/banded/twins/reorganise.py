"""Operators that move rows or cells to other places."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.graph import AnyMatrix, Blocked, BlockedMatrix
from dmlrun_runtime.banded.moving import (
    aligned,
    broadcast,
    by_rows,
    entries_of,
    fetched,
    is_flipped,
    like,
    of_entries,
    restacked,
    scattered,
    transposed,
)
from dmlrun_runtime.banded.operators import folded, looks_sparse, mapped, mapped_at, node_of, real_size
from dmlrun_runtime.banded.twins.cells import as_stored
from dmlrun_runtime.core import convert, memory, storage
from dmlrun_runtime.core.values import Matrix, Value
from dmlrun_runtime.kernels.layout import filters, reorganise
from dmlrun_runtime.kernels.matmul import permutation
from dmlrun_runtime.state.placement import Call, local
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel


def reverse(x: AnyMatrix) -> Value:
    if is_flipped(x):
        return mapped(lambda band: band[:, ::-1], [x.T], x.width, x.node.row_bytes).T
    last = x.shape[0] - 1
    return scattered([(lambda span, band: last - np.arange(span.start, span.stop), [by_rows(x)])], last + 1)


def roll(x: AnyMatrix, shift: int) -> Value:
    if is_flipped(x):
        return mapped(lambda band: reorganise.roll(transposed(band), shift).T, [x.T], x.width, x.node.row_bytes).T
    rows = x.shape[0]
    return scattered(
        [(lambda span, band: (np.arange(span.start, span.stop) + shift % rows) % rows, [by_rows(x)])], rows
    )


def diagonal(call: Call, x: AnyMatrix) -> Value:
    rows, cols = x.shape
    if cols != 1:
        if rows != cols:
            return raise_in_kernel(call)
        return mapped_at(lambda span, band: band.diagonal(span.start).reshape(-1, 1), [as_stored(x)], 1)

    def band_of(span: slice, column: Matrix) -> Matrix:
        places = np.arange(span.start, span.stop)
        cells = storage.dense(column)[:, 0], (places - span.start, places)
        return storage.settle(storage.sparse(cells, (len(places), rows)))

    return mapped_at(band_of, [by_rows(x)], rows, bands.SPARSE_CELL + bands.SPARSE_ROW)


def reshape(call: Call, x: AnyMatrix, rows: int, cols: int, by_row: bool) -> Value:
    memory.require_shape(rows, cols)
    if rows * cols != x.shape[0] * x.shape[1]:
        return raise_in_kernel(call)
    if (rows, cols) == x.shape:
        return x
    (old_rows, old_cols), flipped = x.shape, is_flipped(x)

    def moved(span: slice, band: Matrix) -> tuple[Any, ...]:
        at_rows, at_cols, values = entries_of(band)
        at_rows, at_cols = at_rows.astype(np.int64) + span.start, at_cols.astype(np.int64)
        if flipped:
            at_rows, at_cols = at_cols, at_rows
        if by_row:
            return *np.divmod(at_rows * old_cols + at_cols, cols), values
        return *np.divmod(at_cols * old_rows + at_rows, rows)[::-1], values

    size = real_size(x)
    return of_entries(moved, [as_stored(x)], (rows, cols), size / (bands.SPARSE_CELL if looks_sparse(x) else 8))


def move_rows(call: Call, targets: AnyMatrix, x: AnyMatrix, rows: int) -> Value:
    if targets.shape != (x.shape[0], 1):
        return raise_in_kernel(call)
    memory.require_shape(rows, x.shape[1])
    if not rows:
        return NotImplemented

    def places(span: slice, band: Matrix, column: Matrix) -> Any:
        return permutation.places_of(storage.dense(column), rows) - 1

    return scattered([(places, [by_rows(x), by_rows(targets)])], rows)


def remove_by_offsets(call: Call, target: AnyMatrix, margin: str, offset: AnyMatrix, empty_return: bool) -> Value:
    if (count := convert.to_int(folded(lambda band: float(band.max()), [as_stored(offset)], max))) < 1:
        return filters.nothing_kept(target, margin, empty_return)
    if filters.axis_of(margin):
        return transposed(move_rows(call, transposed(offset), transposed(target), count))
    return move_rows(call, offset, target, count)


def remove_empty(call: Call, target: AnyMatrix, margin: str, select: Matrix | None, empty_return: bool) -> Value:
    axis = filters.axis_of(margin)
    length = target.shape[axis]
    if select is not None and select.shape not in ((length, 1), (1, length)):
        marks = storage.dense(local(select))
        if marks.size < length or marks.ravel()[length:].any():
            return raise_in_kernel(call._replace(arguments={**call.arguments, "select": marks}))
        select = marks.reshape(-1, 1)[:length]
    x = as_stored(target)
    kept = _without_columns(x, select) if axis != is_flipped(target) else without_rows(x, select)
    if kept is None:
        return filters.nothing_kept(target, margin, empty_return)
    return transposed(kept) if is_flipped(target) else kept


def without_rows(x: Blocked, select: AnyMatrix | None, kernel: Callable[..., Any] = filters.remove_empty) -> Value:
    """`removeEmpty` of the rows of a matrix or frame, by its kernel. It gives None if no row is left."""

    def kept(span: slice, band: Value, marks: Matrix | None) -> Value:
        return kernel(band, "rows", storage.dense(marks), False)

    return restacked(like(x, node_of(kept, [x, aligned(select)], x.node.row_bytes)))


def _without_columns(x: BlockedMatrix, select: Matrix | None) -> Value:
    if select is None:
        marks = folded(lambda band: filters.occupied(band, 1), [x], np.logical_or)
    else:  # it is no longer than a stored row
        marks = storage.dense(fetched(select) if isinstance(select, BlockedMatrix) else select).ravel() != 0
    if not (width := int(marks.sum())):
        return None
    row = broadcast(marks.reshape(1, -1).astype(np.float64))
    return mapped(lambda band, row: filters.remove_empty(band, "cols", row), [x, row], width, x.node.row_bytes)
