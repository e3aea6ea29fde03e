"""A long column of text that a script writes cells to."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core.text import scalar_text
from dmlrun_runtime.core.values import Scalar
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.cells import Cell
from dmlrun_runtime.kernels.frames.columns import ArrowColumn, Column, TextColumn, column_of, joined_texts
from dmlrun_runtime.kernels.frames.strings import Strings

_ROWS_PER_EDIT = 64  # that a merge copies in the time that one cell takes to go through Python


class EditedColumn(Column):
    """The text as it was, and the cells written since, which the first read of the whole column merges into it."""

    __slots__ = ("_base", "edits", "key", "values")

    def __init__(self, base: Column) -> None:
        self.type = "STRING"
        self._base = base
        self.edits: dict[int, Any] = {}  # by row
        self.values = np.empty(0)  # stands for the edits, where ownership asks which frames share an array
        self.key = id(self.values)  # which is in `ownership.LENT` once the column or its frame is lent

    def __len__(self) -> int:
        return len(self._base)

    def merged(self) -> Column:
        """Gives the cells as they are now, in a column that later edits leave alone."""
        if edits := self.edits:
            rows = np.fromiter(edits, np.int64, len(edits))
            top, bottom = int(rows.min()), int(rows.max()) + 1
            new: Column = ArrowColumn([Strings.from_words([*edits.values()])])
            if len(rows) < bottom - top or (rows[1:] < rows[:-1]).any():
                new = self._base.take(slice(top, bottom)).scattered(rows - top, new)
            self._replace(slice(top, bottom), new)
            self.edits = {}
        return self._base

    def _replace(self, rows: slice, new: Column) -> None:
        self._base = joined_texts([self._base.take(slice(rows.start)), new, self._base.take(slice(rows.stop, None))])

    def put_cell(self, row: int, value: Scalar) -> None:
        self.edits[row] = value if type(value) is str else scalar_text(value)

    def put(self, rows: slice, new: Column) -> None:
        """Overwrites some rows in place."""
        if len(new) < _ROWS_PER_EDIT:
            self.edits.update(zip(range(rows.start, rows.stop), new.texts(), strict=True))
        else:
            self.merged()
            self._replace(rows, new.cast("STRING"))

    def cell(self, row: int) -> Cell:
        edits = self.edits  # another thread's merge replaces them
        return edits[row] if row in edits else self._base.cell(row)

    def take(self, rows: slice | Array) -> Column:
        if isinstance(rows, slice) and len(span := range(len(self))[rows]) * _ROWS_PER_EDIT < len(self):
            if not self.edits.keys().isdisjoint(span):
                return column_of([*map(self.cell, span)])
            return self._base.take(rows)
        return self.merged().take(rows)

    def cells(self) -> list[Any]:
        return self.merged().cells()

    def missing(self) -> Array:
        return self.merged().missing()

    def copy(self) -> TextColumn:
        return TextColumn(np.array(self.cells(), object))

    def distinct(self) -> tuple[Array, list[Any]]:
        return self.merged().distinct()

    def coded(self) -> tuple[Array, Column]:
        return self.merged().coded()

    def pieces(self) -> list[Strings]:
        return self.merged().pieces()

    def equals(self, word: str) -> Array:
        return self.merged().equals(word)

    def numbers(self) -> Array:
        return self.merged().numbers()

    def cast(self, target: str) -> Column:
        return self.merged().cast(target)
