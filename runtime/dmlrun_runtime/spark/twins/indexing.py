"""Ranges and appends. Across the stored rows they are narrow, and along them they move rows."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from dmlrun_runtime import kinds, storage
from dmlrun_runtime.kernels import append, indexing
from dmlrun_runtime.merging.misfits import rejected
from dmlrun_runtime.placement import Call, local
from dmlrun_runtime.spark import bands
from dmlrun_runtime.spark.graph import Blocked, BlockedFrame
from dmlrun_runtime.spark.moving import by_rows, is_flipped, rows_of, scattered, shifted, transposed, whole
from dmlrun_runtime.spark.operators import looks_sparse, mapped, mapped_at, node_of, shortened, size_of
from dmlrun_runtime.spark.settings import Sizes, broadcast_limit
from dmlrun_runtime.values import DMLList, Matrix, Value, is_sparse, kind_of


def _suits_the_driver(call: Call, x: Value) -> bool:
    """A loop over the rows or cells of a small matrix should not take a job for each."""
    return not call.forced and (not isinstance(x, Blocked) or size_of(x) <= Sizes.small)


def read(call: Call, x: Value, first_row: int, last_row: int, first_col: int, last_col: int) -> Value:
    rows, cols = indexing.slices(x, first_row, last_row, first_col, last_col)
    if _suits_the_driver(call, x):
        return NotImplemented
    return transposed(_part(x.T, cols, rows)) if is_flipped(x) else _part(by_rows(x), rows, cols)


def _part(x: Any, rows: slice, cols: slice) -> Value:
    if (width := cols.stop - cols.start) < x.width and isinstance(x, BlockedFrame):
        chosen = range(cols.start, cols.stop)
        node = node_of(lambda span, band: band.select(chosen), [x], bands.FRAME_CELL * width)
        x = BlockedFrame(shortened(node), x.head.select(chosen))
    elif width < x.width:
        x = mapped(lambda band: storage.settle(band[:, cols]), [x], width, x.node.row_bytes, 1.0)
    if (height := rows.stop - rows.start) == x.shape[0]:
        return x
    if height * x.node.row_bytes <= Sizes.small or height == 1:
        return rows_of(x, rows.start, rows.stop)
    return scattered([shifted(x, -rows.start)], height)


def read_cell(call: Call, x: Matrix, row: int, col: int) -> Value:
    part = read(call, x, row, row, col, col)
    return part if part is NotImplemented else float(local(part)[0, 0])


def text(call: Call, target: Matrix, rows: int, cols: int) -> Value:
    """Only the corner that is shown comes to the driver."""
    if min(rows, cols) < 1 or _suits_the_driver(call, target):
        return NotImplemented
    corner = read(call, target, 1, min(rows, target.shape[0]), 1, min(cols, target.shape[1]))
    return call.kernel(**{**call.arguments, "target": local(corner)})


def write(call: Call, x: Matrix, value: Value, first_row: int, last_row: int, first_col: int, last_col: int) -> Value:
    rows, cols = indexing.slices(x, first_row, last_row, first_col, last_col)
    value = np.full((1, 1), value) if type(value) is float else value
    if value.shape != (rows.stop - rows.start, cols.stop - cols.start):
        return rejected(call)
    if _suits_the_driver(call, x):
        return NotImplemented
    if is_flipped(x):
        return _written(x.T, transposed(value), cols, rows).T
    return _written(by_rows(x), value, rows, cols)


def _written(x: Any, value: Matrix, rows: slice, cols: slice) -> Any:
    height = x.shape[0]
    is_aligned = value.shape[0] == height or size_of(value) > broadcast_limit()
    row_bytes = x.node.row_bytes + size_of(value) / height
    if is_aligned and value.shape[0] < height:
        value = scattered([shifted(by_rows(value), rows.start)], height)

    def band_of(span: slice, band: Matrix, new: Matrix) -> Matrix:
        first, stop = max(span.start, rows.start), min(span.stop, rows.stop)
        if first >= stop:
            return band
        top = span.start if is_aligned else rows.start
        place = first - span.start + 1, stop - span.start, cols.start + 1, cols.stop
        written = indexing.write(band, new[first - top : stop - top], *place)
        return storage.settle(storage.sparse(written)) if is_sparse(band) else written

    return mapped_at(band_of, [x, by_rows(value) if is_aligned else whole(value)], x.width, row_bytes)


def write_cell(call: Call, x: Matrix, value: float, row: int, col: int) -> Value:
    return write(call, x, value, row, row, col, col)


def bind_two(call: Call, left: Matrix, right: Matrix, by_column: bool) -> Value:
    return bind(call, (left, right), by_column)


def bind(call: Call, inputs: Sequence[Matrix], by_column: bool) -> Value:
    parts = [part for part in inputs if part.shape != (0, 0)]
    if len({part.shape[not by_column] for part in parts}) > 1:
        return rejected(call)
    parts = [part for part in parts if 0 not in part.shape]
    if len(parts) < 2:
        return parts[0] if parts else NotImplemented
    if is_flipped(max(parts, key=size_of)):
        return transposed(_bound([*map(transposed, parts)], not by_column))
    return _bound(parts, by_column)


def _bound(parts: Sequence[Matrix], by_column: bool) -> Value:
    stored = [*map(by_rows, parts)]
    size, rows = sum(map(size_of, stored)), stored[0].shape[0]
    if by_column:
        row_bytes = size / rows if any(map(looks_sparse, stored)) else np.inf
        return mapped(lambda *each: append.bind(each, True), stored, sum(x.width for x in stored), row_bytes)
    *tops, rows = accumulate((x.shape[0] for x in stored), initial=0)
    return scattered([*map(shifted, stored, tops)], rows, size / rows)


def bind_lists(call: Call, inputs: Sequence[Value], by_column: bool) -> Value:
    if len(inputs) == 2 and isinstance(inputs[0], DMLList):
        return call.kernel(inputs, by_column)
    parts = append.unlisted(inputs)
    if any(kind_of(part) != kinds.BLOCK for part in parts) or not any(isinstance(part, Blocked) for part in parts):
        return NotImplemented
    return bind(
        call._replace(arguments={"inputs": (*parts,), "by_column": by_column}, kernel=append.bind), parts, by_column
    )
