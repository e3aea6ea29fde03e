"""Reads and replaces ranges and cells of a frame."""

from __future__ import annotations

from collections.abc import Sequence
from math import nan
from typing import Any

from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.ownership import LENT, is_lent, is_private, lend
from dmlrun_runtime.core.values import Scalar, describe, size_text
from dmlrun_runtime.kernels.frames.columns import (
    Column,
    NumberColumn,
    TextColumn,
    arrays_of,
    cast_by_digits,
)
from dmlrun_runtime.kernels.frames.edited import EditedColumn
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.rows import Row
from dmlrun_runtime.kernels.layout.indexing import slices

_ROW_READS_TO_LEND = 16


def read(x: Frame, first_row: int, last_row: int, first_col: int, last_col: int, detach: bool = False) -> Frame:
    if first_row == last_row and first_col == 1 and last_col == len(x.columns) and 0 < first_row <= x.rows:
        if id(x) in LENT and not detach:
            return Row(x, first_row - 1)
        x.row_reads += 1
        if x.row_reads > _ROW_READS_TO_LEND and not x.private:  # so the next update would copy its column anyway
            lend(x)
    rows, cols = slices(x, first_row, last_row, first_col, last_col)
    is_narrower = cols.stop - cols.start < len(x.columns)
    part = x.select(range(cols.start, cols.stop)) if is_narrower else x
    if rows.stop - rows.start == x.rows:
        return part if is_narrower else x.with_columns(x.columns)
    columns = [column.take(rows) for column in part.columns]
    if detach:
        columns = [column.copy() if arrays_of(column) else column for column in columns]
    return Frame(columns, part.given_names, rows=rows.stop - rows.start, distinct=part.distinct, missing=part.missing)


def read_cell(x: Frame, row: int, col: int) -> Scalar:
    if not (0 < row <= x.rows and 0 < col <= len(x.columns)):
        slices(x, row, row, col, col)  # which raises
    cell = x.columns[col - 1].cell(row - 1)
    if cell is None:
        return nan if isinstance(x.columns[col - 1], NumberColumn) else "null"
    return cell


def write_cell(x: Frame, value: Scalar, row: int, col: int, owned: bool = False) -> Frame:
    if owned and type(value) is str and 0 < row <= x.rows and col - 1 in x.private:
        column = x.columns[col - 1]
        if type(column) is EditedColumn and column.key not in LENT:  # as below, without its seven calls
            column.edits[row - 1] = value
            return x
    if not (0 < row <= x.rows and 0 < col <= len(x.columns)):
        slices(x, row, row, col, col)  # which raises
    result = x if owned and not is_lent(x) else x.with_columns(x.columns)
    _writable(result, col - 1).put_cell(row - 1, value)
    return result


def write(
    x: Frame, value: Frame | Scalar, first_row: int, last_row: int, first_col: int, last_col: int, owned: bool = False
) -> Frame:
    """The columns keep their types, to which the new cells are converted."""
    rows, cols = slices(x, first_row, last_row, first_col, last_col)
    shape = (rows.stop - rows.start, cols.stop - cols.start)
    if shape != (value.shape if isinstance(value, Frame) else (1, 1)):
        raise ShapeError(f"cannot put {describe(value)} into a {shape[0]}x{shape[1]} range of {size_text(x)}")
    if not isinstance(value, Frame):
        return write_cell(x, value, first_row, first_col, owned)
    result = x if owned and not is_lent(x) else x.with_columns(x.columns)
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


def _writable(frame: Frame, at: int) -> NumberColumn | TextColumn | EditedColumn:
    """A column of the frame, copied first unless an earlier update did so."""
    column: Any = frame.columns[at]
    if at in frame.private and is_private(column.values) and (column.absent is None or is_private(column.absent)):
        return column  # type: ignore[no-any-return]
    frame.columns[at] = copy = EditedColumn(column.cast("STRING")) if column.is_bulk() else column.copy()
    frame.private.add(at)
    return copy
