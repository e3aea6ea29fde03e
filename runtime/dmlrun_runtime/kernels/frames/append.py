"""Joins frames side by side or one above another."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import size_text
from dmlrun_runtime.kernels.frames.cells import INTEGER_LIMITS, Cell, common_type
from dmlrun_runtime.kernels.frames.columns import (
    ARROW_FROM,
    Column,
    DecimalColumn,
    NumberColumn,
    TextColumn,
    column_of,
    joined_texts,
)
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.layout import headroom

_MOST_WAITING = 1024  # rows
_FEW_ROWS = 64
_FP32_INTEGERS = 2**24  # FP32 holds every integer up to this one


class _GrowingFrame(Frame):
    """A frame that gains a row at a time. The cells of its last rows wait in a list until its columns are first read.

    Frames that grew from one another share that list, of which each has a prefix.
    """

    __slots__ = ("_waiting",)

    def __init__(self, above: list[Column], rows: list[list[Cell]], count: int, names: tuple[str, ...] | None) -> None:
        """Nothing may write to the columns `above`."""
        self._waiting: tuple[list[Column], list[list[Cell]], int] | None = above, rows, count
        self.rows, self.given_names, self.private = len(above[0]) + count, names, set()
        self.distinct = self.missing = None

    def __getattr__(self, name: str) -> Any:
        if name != "columns":
            raise AttributeError(name)
        if waiting := self._waiting:  # unless another thread has just merged them
            above, rows, count = waiting
            below = [
                column_of(cells, top.type) for top, cells in zip(above, zip(*rows[:count], strict=True), strict=False)
            ]
            self.columns = [*map(stacked, zip(above, below, strict=True))] if count else [*above]
            self._waiting = None
        return self.columns

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Frame, distinct=self.distinct, missing=self.missing), (self.columns, self.given_names)

    @property
    def shape(self) -> tuple[int, int]:
        waiting = self._waiting
        return self.rows, len(waiting[0] if waiting else self.columns)

    def with_row(self, columns: list[Column]) -> Frame | None:
        """Gives None if the row has other types, or the rows that wait are to be merged."""
        if not (waiting := self._waiting) or waiting[2] == _MOST_WAITING or len(columns) != len(waiting[0]):
            return None
        above, rows, count = waiting
        row = [new.cell(0) for top, new in zip(above, columns, strict=True) if top.type == new.type != "FP32"]
        if len(row) < len(above):
            return None
        if len(rows) == count:
            rows.append(row)
        return _GrowingFrame(above, rows if rows[count] is row else [*rows[:count], row], count + 1, self.given_names)


def frames(left: Frame, right: Frame, by_column: bool) -> Frame:
    return bind((left, right), by_column)


def bind(inputs: Sequence[Frame], by_column: bool) -> Frame:
    adds_row = not by_column and len(inputs) == 2 and inputs[1].rows == 1
    if (
        adds_row
        and isinstance(inputs[0], _GrowingFrame)
        and (grown := inputs[0].with_row(inputs[1].columns)) is not None
    ):
        return grown
    parts = [part for part in inputs if part.rows or part.columns] or [Frame([])]
    across, name, what = (0, "cbind", "rows") if by_column else (1, "rbind", "columns")
    shapes = [part.shape for part in parts]
    for part, shape in zip(parts, shapes, strict=True):
        if shape[across] != shapes[0][across]:
            found = f"frames of {size_text(parts[0])} and {size_text(part)}"
            raise ShapeError(f"{name} needs equal numbers of {what}, found {found}")
    parts = [part for part, shape in zip(parts, shapes, strict=True) if shape[1 - across]] or parts[-1:]
    if len(parts) == 1:
        return parts[0]
    if by_column:
        return reduce(_side_by_side, parts)
    columns = [*map(stacked, zip(*[part.columns for part in parts], strict=True))]
    if adds_row and columns:
        return _GrowingFrame(columns, [], 0, parts[0].given_names)
    return Frame(columns, parts[0].given_names, rows=sum(part.rows for part in parts))


def _side_by_side(left: Frame, right: Frame) -> Frame:
    """If a name would occur twice, all the columns go by their positions."""
    names = left.names + right.names if left.given_names or right.given_names else ()
    joined = Frame(left.columns + right.columns, names if names and len(set(names)) == len(names) else None)
    if left.distinct or right.distinct:
        joined.distinct = tuple(count for count, _ in left.notes() + right.notes())
    if left.missing or right.missing:
        joined.missing = tuple(value for _, value in left.notes() + right.notes())
    return joined


def stacked(parts: Sequence[Column]) -> Column:
    """Puts one column under another, in a type that holds them all."""
    if len({(type(part), part.type) for part in parts}) > 1:
        parts = _in_one_type(parts)
    first = parts[0]
    if isinstance(first, NumberColumn):
        numbers: Sequence[Any] = parts
        has_gaps = any(part.absent is not None for part in parts)
        absent = headroom.joined([part.missing() for part in parts], 0) if has_gaps else None
        return type(first)(headroom.joined([part.values for part in numbers], 0), absent)
    held = sum([len(part) for part in parts if not isinstance(part, TextColumn)])  # with no Python strings
    if first.type == "STRING" and (held >= ARROW_FROM or (held >= _FEW_ROWS and 2 * held > sum(map(len, parts)))):
        return joined_texts(parts)
    arrays = [part.values if isinstance(part, TextColumn) else part.copy().values for part in parts]
    return TextColumn(headroom.joined(arrays, 0), first.type)


def _in_one_type(parts: Sequence[Column]) -> list[Column]:
    target = reduce(common_type, (part.type for part in parts))
    if target == "FP32" and any(map(too_long_for_fp32, parts)):
        target = "FP64"
    decimals = target == "FP32" and all(isinstance(part, DecimalColumn) or part.type != target for part in parts)
    first, *others = (part.cast(target) for part in parts)
    if isinstance(first, NumberColumn):
        first = (DecimalColumn if decimals else NumberColumn)(first.values, first.absent)
    return [first, *others]


def too_long_for_fp32(column: Column) -> bool:
    return column.type in INTEGER_LIMITS and bool((np.abs(column.numbers()) > _FP32_INTEGERS).any())
