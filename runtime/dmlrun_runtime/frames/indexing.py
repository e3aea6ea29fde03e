"""Reads and replaces ranges and cells of a frame."""

from __future__ import annotations

from collections.abc import Sequence
from sys import getrefcount

from dmlrun_runtime.errors import ShapeError
from dmlrun_runtime.frames import cells
from dmlrun_runtime.frames.columns import ArrowColumn, Column, NumberColumn, TextColumn, cast_by_digits
from dmlrun_runtime.frames.frame import Frame
from dmlrun_runtime.kernels.indexing import slices
from dmlrun_runtime.ownership import SOLE_LOCAL
from dmlrun_runtime.text import scalar_text
from dmlrun_runtime.values import Scalar, describe, size_text

_HELD_ONCE = SOLE_LOCAL + 1  # by its owner, and by the local variable that is being counted


def read(x: Frame, first_row: int, last_row: int, first_col: int, last_col: int, detach: bool = False) -> Frame:
    rows, cols = slices(x, first_row, last_row, first_col, last_col)
    part = x.select(range(cols.start, cols.stop))
    if rows.stop - rows.start < x.rows:
        part.rows = rows.stop - rows.start
        part.columns = [column.take(rows) for column in part.columns]
        if detach:
            part.columns = [column if isinstance(column, ArrowColumn) else column.copy() for column in part.columns]
    return part


def write(
    x: Frame, value: Frame | Scalar, first_row: int, last_row: int, first_col: int, last_col: int, owned: bool = False
) -> Frame:
    """The columns keep their types, to which the new cells are converted."""
    rows, cols = slices(x, first_row, last_row, first_col, last_col)
    shape = (rows.stop - rows.start, cols.stop - cols.start)
    if shape != (value.shape if isinstance(value, Frame) else (1, 1)):
        raise ShapeError(f"cannot put {describe(value)} into a {shape[0]}x{shape[1]} range of {size_text(x)}")
    result = x if owned else x.with_columns(x.columns)
    if not isinstance(value, Frame):
        _write_cell(_writable(result, cols.start), rows.start, value)
        return result
    # Converted first, so that a cell that does not fit leaves the frame as it was.
    for at, new in enumerate(converted(value, x.columns[cols]), cols.start):
        if shape[0] == x.rows:
            result.columns[at] = new
        else:
            _writable(result, at).put(rows, new)
    return result


def converted(value: Frame, targets: Sequence[Column]) -> list[Column]:
    """Its columns in the types of those that they are written to."""
    return value.per_column(lambda at, column: cast_by_digits(column, targets[at].type))


def _write_cell(column: NumberColumn | TextColumn, row: int, value: Scalar) -> None:
    if isinstance(column, TextColumn):
        column.values[row] = cells.convert(scalar_text(value), "STRING", column.type)
        return
    cell = cells.convert(value, "", column.type)
    column.values[row] = 0 if cell is None else cell
    if column.absent is not None or cell is None:
        column.absent = column.missing()
        column.absent[row] = cell is None


def _writable(frame: Frame, at: int) -> NumberColumn | TextColumn:
    """A column of the frame, copied first if another frame, a view or the caller can reach its cells."""
    column = frame.columns[at]
    alone = getrefcount(column) == _HELD_ONCE and _holds_alone(column, "values") and _holds_alone(column, "absent")
    if alone and not isinstance(column, ArrowColumn):
        return column  # type: ignore[return-value]
    frame.columns[at] = copy = column.copy()
    return copy


def _holds_alone(column: Column, attribute: str) -> bool:
    array = getattr(column, attribute, None)
    return array is None or (getrefcount(array) == _HELD_ONCE and array.base is None and array.flags.writeable)
