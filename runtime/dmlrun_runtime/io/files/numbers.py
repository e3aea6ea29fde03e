"""Numbers from text: one at a time, or a whole chunk at once in native code or with PyArrow.

A function for whole chunks gives None for anything unusual. Its caller then goes through the chunk line by line,
which either reads it or says what is wrong and where.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.io.files.chunks import Chunk
from dmlrun_runtime.kernels.frames import arrow, decimals, dictionary, strings
from dmlrun_runtime.kernels.frames.arrow import pa, pc, pcsv
from dmlrun_runtime.kernels.frames.strings import Strings

BULK_FROM = 2**19  # characters; less is read before PyArrow would have loaded
_MOST_SPELLINGS = 1000  # in a chunk; more are quicker in PyArrow
LINE_END = ord("\n")

WORDS = {"NA": math.nan} | {
    spelling: value
    for word, value in (("true", 1.0), ("false", 0.0))
    for spelling in (word, word.upper(), word.title())
}


def number(text: str, words: Mapping[str, float] = WORDS) -> float | None:
    text = text.strip()
    if (value := words.get(text, WORDS.get(text.lower()))) is not None:
        return value
    try:
        return float(text) if text.isascii() and "_" not in text else None
    except ValueError:
        return None


def _are_no_numbers(words: Mapping[str, float]) -> bool:
    return all(number(word) is None or word in WORDS for word in words)


def of_strings(texts: Strings, words: Mapping[str, float] = WORDS) -> Dense | None:
    """Parses trimmed fields in native code, and those that are no plain decimals once for each spelling."""
    values = decimals.parse(texts, np.empty(len(texts)))
    for word in () if _are_no_numbers(words) else words:
        values[texts.equals(word)] = np.nan
    if not len(others := np.flatnonzero(np.isnan(values))):
        return values
    codes, spellings = dictionary.numbered([texts[others]])
    if len(spellings) > _MOST_SPELLINGS or None in (known := [number(word, words) for word in spellings.words()]):
        return None
    values[others] = np.array(known)[codes]
    return values


def worth_bulk(chunk: Chunk) -> bool:
    return chunk.offset + len(chunk.text) >= BULK_FROM


class SplitChunk(NamedTuple):
    """The fields of a chunk, in order."""

    lines: Any  # the bytes, with each field on a line of its own
    endings: Any  # the byte that ended each field
    ends: Any  # where that is

    def has_width(self, width: int) -> bool:
        """Whether every line of the chunk had so many fields."""
        last = self.endings == LINE_END
        return bool(np.count_nonzero(last) * width == len(last) and last[width - 1 :: width].all())

    def numbers(self, words: Mapping[str, float] = WORDS) -> Dense | None:
        if strings.is_native(len(self.ends), arrow.load_seconds()):
            values = of_strings(Strings(self.lines, np.append(0, self.ends + 1)[:-1], self.ends), words)
            if values is not None:
                return values
        for kind in (pa.float64(), pa.string()) if _are_no_numbers(words) else (pa.string(),):
            try:
                column = self._column(kind, [""] if "" in words else [])
                if len(column) != len(self.endings):
                    return None
                if kind == pa.string():
                    return _doubles(column, words)
                values, empty = arrow.values_of(column, np.float64), arrow.null_mask(column)
                return values.copy() if empty is None else np.where(empty, words[""], values)
            except pa.ArrowInvalid:
                continue
        return None

    def _column(self, kind: Any, missing: list[str]) -> Any:
        """Parses the fields as one column, so a table of any width costs the same per cell, and comes out by row."""
        return pcsv.read_csv(
            pa.BufferReader(pa.py_buffer(self.lines)),
            pcsv.ReadOptions(use_threads=False, block_size=min(len(self.lines) + 1, 2**30), column_names=["cell"]),
            pcsv.ParseOptions(ignore_empty_lines=False),
            pcsv.ConvertOptions(column_types={"cell": kind}, null_values=missing),
        ).column(0)


def split_fields(text: str, separators: str) -> SplitChunk:
    """Splits a chunk at line ends and at any of `separators`, which are ASCII characters."""
    lines = np.frombuffer(text.encode(), np.uint8).copy()
    is_end = lines == LINE_END
    for separator in separators:
        is_end |= lines == ord(separator)
    ends = np.flatnonzero(is_end)
    endings = lines[ends]
    lines[ends] = LINE_END
    return SplitChunk(lines, endings, ends)


def _doubles(strings: Any, words: Mapping[str, float]) -> Dense:
    """Parses an Arrow array of strings. It raises ArrowInvalid if one is neither a number nor among the words."""
    strings = pc.ascii_trim_whitespace(strings)
    found = pc.index_in(strings, value_set=arrow.from_words(list(words)).cast(pa.string()))
    is_number = arrow.values_of(found.is_null(), np.bool_)
    values = np.empty(len(strings))
    values[is_number] = arrow.values_of(strings.filter(found.is_null()).cast(pa.float64()), np.float64)
    values[~is_number] = np.array([*words.values()])[arrow.values_of(found, np.int32)[~is_number]]
    return values
