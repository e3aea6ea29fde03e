"""Ranges and appends. Across the stored rows they are narrow, and along them they move rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.driver import takes_empty
from dmlrun_runtime.banded.graph import Blocked, BlockedFrame
from dmlrun_runtime.banded.moving import broadcast, by_rows, is_flipped, rows_of, scattered, shifted, transposed
from dmlrun_runtime.banded.operators import (
    Operand,
    is_within,
    looks_sparse,
    mapped,
    mapped_at,
    node_of,
    real_size,
    shortened,
    size_of,
)
from dmlrun_runtime.banded.sizes import Sizes, broadcast_limit
from dmlrun_runtime.core import kinds, storage
from dmlrun_runtime.core.values import Matrix, Value, is_sparse, kind_of
from dmlrun_runtime.kernels.layout import append, indexing
from dmlrun_runtime.state.placement import Call, local


def _suits_the_driver(call: Call, x: Value) -> bool:
    """A loop over the rows or cells of a small matrix should not take a job for each."""
    return not call.forced and (not isinstance(x, Blocked) or is_within(x, Sizes.small))


def _is_large(value: Value) -> bool:
    return isinstance(value, Blocked) and not is_within(value, broadcast_limit())


def read(call: Call, x: Value, rows: slice, cols: slice) -> Value:
    if _suits_the_driver(call, x):
        return NotImplemented
    return transposed(part_of(x.T, cols, rows)) if is_flipped(x) else part_of(by_rows(x), rows, cols)


def part_of(x: Any, rows: slice, cols: slice) -> Value:
    if (width := cols.stop - cols.start) < x.width and isinstance(x, BlockedFrame):
        chosen = range(cols.start, cols.stop)
        text_bytes = x.node.row_bytes - bands.FRAME_CELL * x.width if "STRING" in x.schema[cols] else 0  # at most
        node = node_of(lambda span, band: band.select(chosen), [x], bands.FRAME_CELL * width + text_bytes)
        x = BlockedFrame(shortened(node), x.header.select(chosen))
    elif width < x.width:
        x = mapped(lambda band: storage.settle(band[:, cols]), [x], width, x.node.row_bytes, 1.0)
    if (height := rows.stop - rows.start) == x.shape[0]:
        return x
    if height == 1 or is_within(x, Sizes.small * x.shape[0] / height):
        return rows_of(x, rows.start, rows.stop)
    return scattered([shifted(x, -rows.start)], height, wanted=(rows.start, rows.stop))


def text(call: Call, target: Matrix, rows: int, cols: int) -> Value:
    """Only the corner that is shown comes to the driver."""
    if min(rows, cols) < 1 or _suits_the_driver(call, target):
        return NotImplemented
    corner = read(call, target, slice(0, min(rows, target.shape[0])), slice(0, min(cols, target.shape[1])))
    return call.kernel(**{**call.arguments, "target": local(corner)})


def frame_text(call: Call, target: Value, rows: int) -> Value:
    if rows < 0 or _suits_the_driver(call, target):
        return NotImplemented
    x = by_rows(target)
    shown = x.header.with_columns((rows_of(x, 0, min(rows, x.shape[0])) if rows else x.header).columns)
    shown.rows = x.shape[0]  # which the first line gives
    return call.kernel(**{**call.arguments, "target": shown})


def write(call: Call, x: Value, value: Value, rows: slice, cols: slice) -> Value:
    if _suits_the_driver(call, x) and not _is_large(value):
        return NotImplemented
    if kind_of(x) == kinds.FRAME:
        return _written_frame(by_rows(x), value, rows, cols)
    value = np.full((1, 1), value) if type(value) is float else value
    if is_flipped(x):
        return written(x.T, transposed(value), cols, rows).T
    return written(by_rows(x), value, rows, cols)


def written(x: Any, value: Matrix, rows: slice, cols: slice) -> Any:
    def put(band: Matrix, new: Matrix, *place: Any) -> Matrix:
        result = indexing.write(band, new, *place)
        return storage.settle(storage.sparse(result)) if is_sparse(band) else result

    return mapped_at(*_writing(put, x, value, rows, cols), x.width, x.node.row_bytes + size_of(value) / x.shape[0])


def _writing(
    put: Callable[..., Any], x: Any, value: Value, rows: slice, cols: slice
) -> tuple[Callable[..., Any], list[Operand]]:
    """A function of each band, and its operands. `put` takes a band, its share of the value, and the range in it."""
    height, is_scalar = x.shape[0], bool(kind_of(value) & kinds.SCALAR)
    is_aligned = not is_scalar and (value.shape[0] == height or not is_within(value, broadcast_limit()))
    if is_aligned and value.shape[0] < height:
        value = scattered([shifted(by_rows(value), rows.start)], height)

    def band_of(span: slice, band: Any, new: Value) -> Any:
        first, stop = max(span.start, rows.start), min(span.stop, rows.stop)
        if first >= stop:
            return band
        top = span.start if is_aligned else rows.start
        share = new if is_scalar else bands.taken(new, slice(first - top, stop - top))
        return put(band, share, first - span.start + 1, stop - span.start, cols.start + 1, cols.stop)

    return band_of, [x, by_rows(value) if is_aligned else broadcast(value)]


def _written_frame(x: BlockedFrame, value: Value, rows: slice, cols: slice) -> Value:
    from dmlrun_runtime.banded.twins import frames
    from dmlrun_runtime.kernels.frames.indexing import write as write_frame
    from dmlrun_runtime.tiled.columns import widened

    fills_columns = rows.stop - rows.start == x.shape[0]

    def put(band: Any, new: Value, *place: Any) -> Any:
        """New FP32 cells keep their own way of widening to doubles only if they fill the column, not just a band."""
        result = write_frame(band, new, *place)
        return result if fills_columns or "FP32" not in band.schema else widened(result, band)

    return frames.frame_at(*_writing(put, x, value, rows, cols), x.width)


@takes_empty
def bind(parts: Sequence[Value], by_column: bool) -> Value:
    if kind_of(parts[0]) == kinds.FRAME:
        from dmlrun_runtime.banded.twins import frames  # it loads Arrow

        return frames.bind([*map(by_rows, parts)], by_column)
    if is_flipped(max(parts, key=size_of)):
        return transposed(_bound([*map(transposed, parts)], not by_column))
    return _bound(parts, by_column)


def _bound(parts: Sequence[Matrix], by_column: bool) -> Value:
    stored = [*map(by_rows, parts)]
    if by_column:
        row_bytes = sum(x.node.row_bytes for x in stored) if any(map(looks_sparse, stored)) else np.inf
        return mapped(lambda *each: append.bind(each, True), stored, sum(x.width for x in stored), row_bytes)
    *tops, rows = accumulate((x.shape[0] for x in stored), initial=0)
    return scattered([*map(shifted, stored, tops)], rows, sum(map(real_size, stored)) / rows)
