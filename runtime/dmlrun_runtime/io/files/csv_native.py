"""Finds the cells of a chunk of CSV in native code, where no field holds a quote, a separator or a line break."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dmlrun_runtime.io.files.csv_fields import FieldSplitter
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import LANES, lane_bits, load, trailing_zeros
from dmlrun_runtime.kernels.frames import arrow, strings
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.strings import Strings

_LINE_END, _QUOTE, _SPACE, _TAB, _RETURN = b'\n" \t\r'
_BLOCK = 64  # bytes, which have a bit each in an int
_VECTORS = tuple(range(0, _BLOCK, LANES))
_CHARACTERS_PER_CELL = 8  # to guess the work


class ChunkCells(NamedTuple):
    """The trimmed cells, column after column or else row after row."""

    texts: Strings
    quoted: Array


def cells_of(text: str, fields: FieldSplitter, width: int, keeps_blanks: list[bool] | None = None) -> ChunkCells | None:
    """Gives None if another parser is to read the text, as when a row has not so many fields.

    With `keeps_blanks`, which marks the columns that are not trimmed between quotes, the cells come by column.
    """
    sep, has_quotes = fields.sep.encode(), '"' in text
    if len(sep) > 1 or "\r" in text or not text.endswith("\n") or len(text) >= 2**29:
        return None
    if has_quotes and (fields.quotes == "none" or (fields.quotes == "backslash" and "\\" in text)):
        return None
    if not strings.is_native(len(text) // _CHARACTERS_PER_CELL, arrow.load_seconds()):
        return None
    data = np.frombuffer(text.encode(), np.uint8)
    ends = np.empty(len(data), np.uint32)
    rows, rest = divmod(count := _find_ends(data, len(data), sep[0], ends), width)
    if rest:
        return None
    starts, stops, quoted = np.empty(count, np.int64), np.empty(count, np.int64), np.zeros(count, bool)
    steps = (width, 1) if keeps_blanks is None else (1, rows)
    keeps = np.zeros(width, bool) if keeps_blanks is None else np.array(keeps_blanks, bool).reshape(width)
    enclosing = _find_cells(data, ends, rows, width, *steps, keeps, starts, stops, quoted)
    is_regular = enclosing == (np.count_nonzero(data == _QUOTE) if has_quotes else 0)
    return ChunkCells(Strings(data, starts, stops), quoted) if is_regular else None


@native
def _find_ends(data: Array, size: int, sep: int, ends: Array) -> int:
    """Writes where each separator and line end is, and counts them."""
    count, whole = 0, size - size % _BLOCK
    for top in range(0, whole, _BLOCK):
        marks = 0
        for at in _VECTORS:
            some = load(data, top + at)
            marks |= lane_bits((some == sep) | (some == _LINE_END)) << at
        while marks != 0:
            ends[count] = top + trailing_zeros(marks)
            count, marks = count + 1, marks & (marks - 1)
    for place in range(whole, size):
        if data[place] == sep or data[place] == _LINE_END:
            ends[count] = place
            count += 1
    return count


def _is_blank(byte: int) -> bool:
    return byte <= _SPACE and (byte == _SPACE or _TAB <= byte <= _RETURN)


@native
def _find_cells(
    data: Array, ends: Array, rows: int, width: int, row_step: int, col_step: int, keeps_blanks: Array, starts: Array,
    stops: Array, quoted: Array,
) -> int:  # fmt: skip
    """Counts the quotes that enclose fields, or gives -1 if a line does not end at its last field."""
    quotes, after = 0, 0
    for row in range(rows):
        for col in range(width):
            start, stop, at, trims = after, ends[row * width + col], row * row_step + col * col_step, True
            after = stop + 1
            if (data[stop] == _LINE_END) != (col == width - 1):
                return -1
            if data[start] == _QUOTE and start + 1 < stop and data[stop - 1] == _QUOTE:
                start, stop, quotes, trims = start + 1, stop - 1, quotes + 2, keeps_blanks[col] == 0
                quoted[at] = 1
            while trims and start < stop and _is_blank(data[start]):
                start += 1
            while trims and start < stop and _is_blank(data[stop - 1]):
                stop -= 1
            starts[at], stops[at] = start, stop
    return quotes
