"""Reads and replaces ranges and cells of a frame."""

from __future__ import annotations

from collections.abc import Sequence

from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.ownership import is_lent, is_private
from dmlrun_runtime.core.text import scalar_text
from dmlrun_runtime.core.values import Scalar, describe, size_text
from dmlrun_runtime.kernels.frames import cells
from dmlrun_runtime.kernels.frames.columns import (
    Column,
    NumberColumn,
    TextColumn,
    arrays_of,
    cast_by_digits,
)
from dmlrun_runtime.kernels.frames.edited import EditedColumn
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.layout.indexing import slices

_Writable = NumberColumn | TextColumn | EditedColumn


def read(x: Frame, first_row: int, last_row: int, first_col: int, last_col: int, detach: bool = False) -> Frame:
    rows, cols = slices(x, first_row, last_row, first_col, last_col)
    part = x.select(range(cols.start, cols.stop))
    if rows.stop - rows.start < x.rows:
        part.rows = rows.stop - rows.start
        part.columns = [column.take(rows) for column in part.columns]
        if detach:
            part.columns = [column.copy() if arrays_of(column) else column for column in part.columns]
    return part


def write(
    x: Frame, value: Frame | Scalar, first_row: int, last_row: int, first_col: int, last_col: int, owned: bool = False
) -> Frame:
    """The columns keep their types, to which the new cells are converted."""
    rows, cols = slices(x, first_row, last_row, first_col, last_col)
    shape = (rows.stop - rows.start, cols.stop - cols.start)
    if shape != (value.shape if isinstance(value, Frame) else (1, 1)):
        raise ShapeError(f"cannot put {describe(value)} into a {shape[0]}x{shape[1]} range of {size_text(x)}")
    result = x if owned and not is_lent(x) else x.with_columns(x.columns)
    if not isinstance(value, Frame):
        _write_cell(_writable(result, cols.start), rows.start, value)
        return result
    # Converted first, so that a cell that does not fit leaves the frame as it was.
    for at, new in enumerate(converted(value, x.columns[cols]), cols.start):
        if shape[0] == x.rows:
            result.columns[at] = new
            result.private.discard(at)
        else:
            _writable(result, at).put(rows, new)
    return result


def converted(value: Frame, targets: Sequence[Column]) -> list[Column]:
    """Casts a frame's columns to the types of those that they are written to."""
    return value.per_column(lambda at, column: cast_by_digits(column, targets[at].type))


def _write_cell(column: _Writable, row: int, value: Scalar) -> None:
    if isinstance(column, EditedColumn):
        column.edits[row] = scalar_text(value)
        return
    if isinstance(column, TextColumn):
        column.values[row] = cells.convert(scalar_text(value), "STRING", column.type)
        return
    cell = cells.convert(value, "", column.type)
    column.values[row] = 0 if cell is None else cell
    if column.absent is not None or cell is None:
        column.absent = column.missing()
        column.absent[row] = cell is None


def _writable(frame: Frame, at: int) -> _Writable:
    """A column of the frame, copied first unless an earlier update did so."""
    column = frame.columns[at]
    if at in frame.private and isinstance(column, _Writable) and all(map(is_private, arrays_of(column))):
        return column
    frame.columns[at] = copy = EditedColumn(column.cast("STRING")) if column.is_bulk() else column.copy()
    frame.private.add(at)
    return copy
