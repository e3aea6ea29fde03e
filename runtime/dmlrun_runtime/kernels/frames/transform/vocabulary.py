"""The words of a recoded column with their codes, and the `word·code` entries that the metadata has for them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import leading_zeros, load_word
from dmlrun_runtime.kernels.frames import java, specs, strings
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.columns import ArrowColumn, CodedColumn, Column, blank_column, column_of
from dmlrun_runtime.kernels.frames.decimals import digits_in, eight_digits
from dmlrun_runtime.kernels.frames.dictionary import MISSING
from dmlrun_runtime.kernels.frames.stacking import stacked
from dmlrun_runtime.kernels.frames.strings import Strings

SEPARATOR = "·"  # in the metadata's `value·code` and `from·to`

_LEAD, _TRAIL = SEPARATOR.encode()
_ZERO, _NINE = b"09"
_MOST_DIGITS = 9
_FEW_WORDS = 256
_STEPS_PER_WORD = 10


class Vocabulary(NamedTuple):
    words: Column
    codes: Array  # of each word, from 1

    @classmethod
    def empty(cls) -> Vocabulary:
        return cls(blank_column(0), np.empty(0, np.int64))

    @classmethod
    def from_entries(cls, entries: Column) -> Vocabulary:
        """Reads a column of the metadata, which may also be a plain list of the words."""
        if _suits_native(entries):
            filled = [piece for piece in entries.pieces() if piece.absent is None or not piece.absent.all()]
            if filled and (vocabulary := _split_in_bulk(strings.concatenated(filled))):
                return vocabulary
        entries = entries.take(np.flatnonzero(~entries.gaps()))
        parts = [entry.rpartition(SEPARATOR) for entry in entries.texts() if entry]
        if not all(mark for _, mark, _ in parts):
            return cls.empty().extended(entries.coded()[1])
        codes = [specs.positive(code, "a code in the metadata") for _, _, code in parts]
        return cls(column_of([word for word, _, _ in parts]), np.array(codes, np.int64))

    @property
    def size(self) -> int:
        return int(self.codes.max(initial=0))

    def extended(self, words: Column) -> Vocabulary:
        """Gives the next codes to those of some distinct words that are new, other than the empty one."""
        is_new = ~words.gaps() & (np.isnan(self.codes_of(words)) if len(self.codes) else True)
        new = words if is_new.all() else words.take(np.flatnonzero(is_new))
        codes = np.append(self.codes, self.size + np.arange(1, len(new) + 1))
        return Vocabulary(stacked([self.words, new]) if len(self.codes) else new, codes)

    def codes_of(self, column: Column) -> Array:
        """Gives each cell's code, or NaN. The cells are numbered after the words, so that one pass finds them all."""
        rows, texts = (None, column) if isinstance(column, ArrowColumn) and column.is_bulk() else column.coded()
        places, found = stacked([self.words, texts]).coded()
        table = np.full(len(found) + 1, np.nan)
        table[places[: len(self.codes)]] = self.codes
        codes = table.take(places[len(self.codes) :])
        return codes if rows is None else np.append(codes, np.nan).take(rows)

    def words_of(self, values: Array) -> Column:
        """Gives the word for each code, less any fraction. It is missing where there is none."""
        entries, size = stacked([self.words, blank_column(1)]), self.size
        if size <= 2 * (len(values) + len(self.codes)) and strings.is_native(len(values)):
            table, places = np.full(size + 1, MISSING, np.int32), np.empty(len(values), np.int32)
            table[self.codes[::-1]] = np.arange(len(self.codes), dtype=np.int32)[::-1]
            _look_up(parallel.split(len(values), len(values)), np.ascontiguousarray(values), table, size, places)
        else:
            order = np.append(np.argsort(self.codes, kind="stable"), MISSING)
            known = np.append(self.codes, np.nan)[order]
            at = np.searchsorted(known, wanted := np.trunc(values))
            places = np.where(known[at] == wanted, order[at], MISSING)
        return CodedColumn.of(places, entries)

    def entries(self) -> Column:
        """Spells the entries, in the order that SystemDS lists them."""
        if not _suits_native(self.words):
            words, codes = self.words.cells(), self.codes.tolist()
            return column_of([f"{words[at]}{SEPARATOR}{codes[at]}" for at in java.hash_order(words)])
        texts = strings.concatenated(self.words.pieces())
        order = java.bucket_order(java.string_hashes(texts))
        return ArrowColumn([strings.glued([texts[order], Strings.from_counts(self.codes[order])], [SEPARATOR, ""])])


def _suits_native(column: Column) -> bool:
    is_long = column.is_bulk() or (isinstance(column, ArrowColumn) and len(column) >= _FEW_WORDS)
    return is_long and strings.is_native(len(column), len(column) * _STEPS_PER_WORD * rates.PYTHON_STEP)


def _split_in_bulk(entries: Strings) -> Vocabulary | None:
    """Gives None unless every entry that is not empty ends in the separator and plain digits."""
    if not (lengths := entries.lengths()).all():
        entries = entries[np.flatnonzero(lengths)]
    stops, codes = np.empty((2, len(entries)), np.int64)
    split = parallel.split(len(entries), len(entries) * strings.WORK_PER_STRING)
    _split(split, entries.data, entries.starts, entries.stops, stops, codes)
    return Vocabulary(ArrowColumn([Strings(entries.data, entries.starts, stops)]), codes) if codes.all() else None


@parallel_loop
def _split(first: int, last: int, data: Array, starts: Array, stops: Array, word_stops: Array, codes: Array) -> None:
    for row in range(first, last):
        at, code, scale = stops[row] - 1, 0, 1
        least = max(starts[row], at - _MOST_DIGITS)
        if stops[row] - starts[row] >= 8:  # its last digits are read at once, as their number is hard to predict
            word, others = digits_in(load_word(data, at - 7))
            count = min(leading_zeros(others) >> 3, 7)
            spare = 32 - 4 * count
            at, code = at - count, eight_digits(word >> spare >> spare << spare << spare)
            scale = 10_000_000  # of an eighth digit
        while at > least and data[at] >= _ZERO and data[at] <= _NINE:
            at, code, scale = at - 1, code + (data[at] - _ZERO) * scale, scale * 10
        is_entry = at > starts[row] and data[at] == _TRAIL and data[at - 1] == _LEAD
        word_stops[row], codes[row] = at - 1, code if is_entry else 0


@parallel_loop
def _look_up(first: int, last: int, values: Array, table: Array, size: int, places: Array) -> None:
    for row in range(first, last):
        value = values[row]
        places[row] = table[int(value if (value >= 1.0) & (value < float(size + 1)) else 0.0)]
