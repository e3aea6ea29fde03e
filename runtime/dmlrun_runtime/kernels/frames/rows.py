"""A row of a frame, and a frame that gains a row at a time. Each makes its columns when they are first read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from dmlrun_runtime.kernels.frames.columns import Column, column_of
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.stacking import stacked

_MOST_WAITING = 4096  # rows
_FEW_ROWS = 256  # whose cells are quicker to read one by one


class _DeferredFrame(Frame):
    """A frame whose columns are made from `waiting`, which is None afterwards, as an update may then change them."""

    __slots__ = ("waiting", "width")
    waiting: Any
    width: int

    def __getattr__(self, name: str) -> Any:
        if name != "columns":
            raise AttributeError(name)
        if waiting := self.waiting:  # unless another thread has just made them
            self.columns = self._made(*waiting)
            self.waiting = None
        return self.columns

    _made: Callable[..., list[Column]]

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Frame, distinct=self.distinct, missing=self.missing), (self.columns, self.given_names)

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.width


class Row(_DeferredFrame):
    __slots__ = ()

    def __init__(self, source: Frame, at: int) -> None:
        """`source` is lent, so it never changes."""
        self.waiting, self.rows, self.width = (source, at), 1, len(source.columns)
        self.given_names, self.distinct, self.missing = source.given_names, source.distinct, source.missing
        self.private, self.row_reads = set(), 0

    @staticmethod
    def _made(source: Frame, at: int) -> list[Column]:
        return [column.take(slice(at, at + 1)) for column in source.columns]


class GrowingFrame(_DeferredFrame):
    """Its last rows wait in a list, as their cells or as their positions in one `source`.

    Frames that grew from one another share that list, of which each has a prefix.
    """

    __slots__ = ()

    def __init__(
        self, above: list[Column], source: Frame | None, rows: list[Any], count: int, height: int,
        names: tuple[str, ...] | None,
    ) -> None:  # fmt: skip
        """Nothing may write to the columns `above`."""
        self.waiting, self.rows, self.width = (above, source, rows, count), height, len(above)
        self.given_names, self.distinct, self.missing = names, None, None
        self.private, self.row_reads = set(), 0

    @staticmethod
    def _made(above: list[Column], source: Frame | None, rows: list[Any], count: int) -> list[Column]:
        kinds = [*map(type, reversed(rows := rows[:count]))]
        placed = kinds.index(list) if list in kinds else count  # the last rows, which are positions
        split = count - placed if placed >= _FEW_ROWS else count
        bands = [above]
        if split:
            cells = zip(*(_cells(source, row) for row in rows[:split]), strict=True)
            bands.append([column_of(each, top.type) for top, each in zip(above, cells, strict=True)])
        if source is not None and split < count:
            positions = np.array(rows[split:])
            bands.append([column.take(positions) for column in source.columns])
        return [*map(stacked, zip(*bands, strict=True))] if count else [*above]

    def with_row(self, new: Frame) -> Frame | None:
        """Gives None if the row has other types, or the rows that wait are to be merged."""
        if not (waiting := self.waiting) or waiting[3] == _MOST_WAITING:
            return None
        above, source, rows, count = waiting
        place = new.waiting if type(new) is Row else None
        if place and (place[0] is source or (source is None and _fits(place[0].columns, above))):
            source, row = place
        elif _fits(new.columns, above):
            row = [column.cell(0) for column in new.columns]
        else:
            return None
        if len(rows) == count:
            rows.append(row)
        if rows[count] is not row:
            rows = [*rows[:count], row]
        return GrowingFrame(above, source, rows, count + 1, self.rows + 1, self.given_names)


def _fits(columns: Sequence[Column], above: Sequence[Column]) -> bool:
    return [column.type for column in columns] == (types := [top.type for top in above]) and "FP32" not in types


def _cells(source: Frame | None, row: Any) -> Any:
    return [column.cell(row) for column in source.columns] if source is not None and type(row) is not list else row
