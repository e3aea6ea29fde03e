"""Frames: casts, appends, and the operators that treat each row by itself."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.graph import AnyMatrix, Blocked, BlockedFrame, BlockedMatrix
from dmlrun_runtime.banded.moving import broadcast, by_rows, scattered, shifted
from dmlrun_runtime.banded.operators import (
    COSTLY,
    Operand,
    checked,
    folded,
    mapped,
    node_of,
    shortened,
    source,
)
from dmlrun_runtime.banded.runner import current_runner
from dmlrun_runtime.banded.sizes import broadcast_limit
from dmlrun_runtime.banded.twins.reorganise import without_rows
from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import DMLList, Matrix, Value
from dmlrun_runtime.kernels.frames import append, casts, cells, cleaning, stacking
from dmlrun_runtime.kernels.frames.columns import Column, DecimalColumn, NumberColumn
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.layout import filters
from dmlrun_runtime.state.placement import Call, local
from dmlrun_runtime.tiled.columns import common_types, widened
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel


def frame_at(function: Callable[..., Frame], operands: Sequence[Operand], cols: int) -> BlockedFrame:
    """Computes a frame now, which shows its errors, its types and its size. All bands must have the same types."""
    node = node_of(function, operands, bands.FRAME_CELL * cols, COSTLY)
    headers, sizes = zip(*current_runner().spill(node, _described), strict=True)
    assert len({header.schema for header in headers}) == 1
    node.row_bytes, node.measured = sum(sizes) / node.layout.rows, True
    return BlockedFrame(shortened(node), headers[0])


def _described(span: slice, band: Frame) -> tuple[Frame, float]:
    return bands.taken(band, slice(0)), bands.size_of(band)


def frame_of(function: Callable[..., Frame], operands: Sequence[Operand], cols: int) -> BlockedFrame:
    return frame_at(lambda span, *values: function(*values), operands, cols)


def columns_where(test: Callable[[int, Column], Any], x: BlockedFrame) -> Any:
    """For each column, whether the test holds in any of its bands."""
    return folded(lambda band: np.array(band.per_column(test), bool), [x], lambda a, b: a | b)


def by_row(call: Call) -> Value:
    """The kernel's first parameter is the frame, and it gives one with as many rows."""
    (name, target), *others = call.arguments.items()
    kernel, x, given = call.kernel, by_rows(target), {key: storage.dense(local(value)) for key, value in others}
    try:
        kernel(x.header, *given.values())
    except ShapeError:
        return raise_in_kernel(call._replace(arguments={name: x, **given}))
    return frame_of(kernel, [x, *map(broadcast, given.values())], x.width)


def compare(call: Call, op: CellOp, left: Value, right: Value) -> Value:
    """Text counts as numbers against a column of numbers only if it can in every band."""
    if left.shape != right.shape:
        return raise_in_kernel(call)
    kernel, sides = call.kernel, [by_rows(left), by_rows(right)]
    mixed = [(a in cells.DTYPES) != (b in cells.DTYPES) for a, b in zip(left.schema, right.schema, strict=True)]
    as_text = np.zeros(len(mixed), bool)
    for side in sides if any(mixed) else ():
        as_text |= columns_where(lambda at, column: mixed[at] and not _is_numeric(column), side)
    return frame_of(lambda a, b: kernel(op, with_text_in(as_text, a), with_text_in(as_text, b)), sides, len(mixed))


def with_text_in(marks: Any, band: Frame) -> Frame:
    return band.with_columns(band.per_column(lambda at, column: column.cast("STRING") if marks[at] else column))


def _is_numeric(column: Column) -> bool:
    try:
        column.numbers()
    except ArgumentError:
        return False
    return True


def bind(stored: list[BlockedFrame], by_column: bool) -> Value:
    if by_column:
        return frame_of(lambda *each: append.bind(each, True), stored, sum(x.width for x in stored))
    *tops, rows = accumulate((x.shape[0] for x in stored), initial=0)
    return scattered([*map(shifted, _in_common_types(stored), tops)], rows)


def _in_common_types(parts: list[BlockedFrame]) -> list[BlockedFrame]:
    def too_long(doubtful: set[int]) -> Any:
        found = [columns_where(lambda at, each: at in doubtful and stacking.too_long_for_fp32(each), x) for x in parts]
        return np.flatnonzero(np.any(found, axis=0)).tolist()

    types = [*zip(*(x.header.columns for x in parts), strict=True)]
    header = Frame(common_types(types, too_long), parts[0].header.given_names)
    return [frame_of(lambda band: header.with_columns(widened(band, header).columns), [x], x.width) for x in parts]


def remove_empty(call: Call, target: Value, margin: str, select: AnyMatrix | None, empty_return: bool) -> Value:
    if margin not in ("rows", "cols") or (
        select is not None and sorted(select.shape) != [1, target.shape[filters.axis_of(margin)]]
    ):
        return raise_in_kernel(call)
    x = by_rows(target)
    if margin == "cols":
        return _without_columns(x, select, empty_return)
    result = without_rows(x, select, cleaning.remove_empty)
    return cleaning.remove_empty(x.header, "rows", None, empty_return) if result is None else result


def _without_columns(x: BlockedFrame, select: AnyMatrix | None, empty_return: bool) -> Value:
    def is_filled(_: int, column: Column) -> int:
        return cleaning.remove_empty(Frame([column]), "cols", None, False).shape[1]

    marks = columns_where(is_filled, x).reshape(1, -1) if select is None else storage.dense(local(select))
    header = cleaning.remove_empty(x.header, "cols", marks, empty_return)
    if not header.columns:
        return header
    return frame_of(lambda band: cleaning.remove_empty(band, "cols", marks), [x], len(header.columns))


def new(call: Call, data: Value, rows: int, cols: int, schema: Value) -> Value:
    """The executors repeat one row. A frame of which the script spells out every cell is on the driver already."""
    row_bytes = float(bands.FRAME_CELL * cols)
    if min(rows, cols) < 1 or (rows * row_bytes <= broadcast_limit() and not call.forced):
        return NotImplemented
    memory.require_shape(rows, cols)
    try:
        row = casts.new(data, 1, cols, schema)
    except ShapeError:
        return NotImplemented

    def band_of(span: slice) -> Any:
        return bands.taken(row, np.zeros(span.stop - span.start, np.intp))

    return source(band_of, rows, bands.taken(row, slice(0)), row_bytes, 2.0)


def to_matrix(x: Value) -> Value:
    return checked(mapped(casts.to_matrix, [by_rows(x)], x.shape[1]))


def from_matrix(x: AnyMatrix, dialect: str) -> BlockedFrame:
    x = by_rows(x)
    schema = ["FP64"] * x.width if dialect == "2.0" else narrowest_types(lambda band: storage.dense(band).T, x)

    def band_of(band: Matrix) -> Frame:
        return Frame(
            (DecimalColumn if name == "FP32" else NumberColumn)(column.astype(cells.DTYPES[name]))
            for column, name in zip(storage.dense(band).T, schema, strict=True)
        )

    return frame_of(band_of, [x], x.width)


def narrowest_types(doubles_of: Callable[[Any], Any], x: Blocked) -> list[str]:
    """For each of the columns of doubles that the function finds in a band, the type that suits all its bands."""

    def types_with(*more: float) -> list[set[str]]:
        def found(band: Any) -> list[set[str]]:
            return [{casts.narrowed(np.append(column, more)).type} for column in doubles_of(band)]

        return folded(found, [x], lambda a, b: [*map(set.union, a, b)])

    found = types_with()
    if any("FP32" in each and "FP64" not in each and len(each) > 1 for each in found):  # are its integers short too?
        found = [own | short if "FP32" in own else own for own, short in zip(found, types_with(0.5), strict=True)]
    return [max(each, key=[*cells.DTYPES].index) for each in found]


def from_list(x: Value, dialect: str) -> Value:
    """Casts the one item of a list, or a matrix or frame that is in no list."""
    while isinstance(x, DMLList) and len(x.items) == 1:
        x = x.items[0]
    if not isinstance(x, Blocked):
        return NotImplemented
    return from_matrix(x, dialect) if isinstance(x, BlockedMatrix) else x


def named(x: Value, names: Value, dialect: str) -> Value:
    if (frame := from_list(x, dialect)) is NotImplemented:
        return frame
    header = casts.named(frame.header, local(names), dialect)
    return frame_of(lambda band: header.with_columns(band.columns), [frame], frame.width)
