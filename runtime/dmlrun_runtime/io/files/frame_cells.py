"""What the formats of frames share: typed columns from text, text from columns, and joining bands of rows."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import ArgumentError, FileError
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.kernels.frames import arrow, strings
from dmlrun_runtime.kernels.frames.cells import INTEGER_LIMITS
from dmlrun_runtime.kernels.frames.columns import (
    ArrowColumn,
    Column,
    NumberColumn,
    TextColumn,
    blank_column,
)
from dmlrun_runtime.kernels.frames.stacking import rejoined
from dmlrun_runtime.kernels.frames.strings import Strings

BLANKS = " \t\n\r\v\f"  # what is trimmed from a cell

_BYTES_PER_COLUMN = 500


def schema_of(path: Path, metadata: Metadata, width: int) -> tuple[str, ...]:
    if metadata.schema is not None and len(metadata.schema) != width:
        raise FileError(f"{path} has {width} columns, but its schema names {len(metadata.schema)} types")
    memory.require(width * _BYTES_PER_COLUMN, f"a frame of {width} columns")
    return metadata.schema or ("STRING",) * width


def typed(texts: Column, cell_type: str) -> Column:
    """Converts a column to a type. Unlike a cast, it refuses to cut off a fraction or characters."""
    if isinstance(texts, ArrowColumn) and cell_type in INTEGER_LIMITS:
        texts = texts.exact_numbers(cell_type) or texts
    column = texts.cast(cell_type)
    if cell_type == "CHARACTER" and any(len(word) > 1 for word in texts.words()[1]):
        raise ArgumentError("a cell has several characters")
    if cell_type in INTEGER_LIMITS and not np.array_equal(texts.numbers(), column.numbers(), equal_nan=True):
        raise ArgumentError("a cell has a fraction")
    return column


def type_problem(text: str | None, cell_type: str) -> str | None:
    """Gives the message for a cell that cannot have that type, or None if it can."""
    try:
        typed(TextColumn(np.array([text], object)), cell_type)
    except ArgumentError:
        return f"{str(text)[:60]!r} is not a value of the type {cell_type}"
    return None


def joined(pieces: Sequence[Column], cell_type: str) -> Column:
    return rejoined(pieces) if pieces else blank_column(0, cell_type)


class GrowingColumn:
    """A column that is built from typed pieces. Numbers go into one buffer at once, so that none is held twice."""

    def __init__(self, cell_type: str) -> None:
        self._type = cell_type
        self._numbers = bytearray()
        self._gaps: list[tuple[int, arrow.Array]] = []  # of the pieces that have any: the first row, and the marks
        self._pieces: list[Column] = []

    def add(self, piece: Column) -> None:
        if isinstance(piece, NumberColumn):
            if piece.absent is not None:
                self._gaps.append((len(self._numbers) // piece.values.itemsize, piece.absent))
            self._numbers.extend(np.ascontiguousarray(piece.values).data)
            self._dtype = piece.values.dtype
        else:
            self._pieces.append(piece)

    def finished(self) -> Column:
        if self._numbers:
            values = np.frombuffer(self._numbers, self._dtype)
            absent = np.zeros(len(values), bool)
            for top, marks in self._gaps:
                absent[top : top + len(marks)] = marks
            return NumberColumn(values, absent if self._gaps else None)
        pieces, self._pieces = self._pieces, []
        return joined(pieces, self._type)


def strings_of(column: Column) -> Strings:
    """Spells every cell as Java does."""
    return strings.concatenated(column.pieces())


def lines_of(columns: Sequence[Strings], sep: str) -> memoryview:
    """Writes a line for each row, with a separator between its cells."""
    if strings.is_native(len(columns) * len(columns[0])):
        return strings.glued(columns, [*[sep] * (len(columns) - 1), "\n"]).data.data
    *others, last = (column.to_arrow() for column in columns)
    return arrow.bytes_of(arrow.glued(*others, arrow.glued(last, "\n"), between=sep))[0].data
