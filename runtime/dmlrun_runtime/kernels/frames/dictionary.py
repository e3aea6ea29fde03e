"""Dictionary encoding: numbers distinct values in the order of their first rows, in native code, Arrow or Python."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import prefetch
from dmlrun_runtime.kernels.frames import arrow, strings
from dmlrun_runtime.kernels.frames.arrow import Array, Arrow, pa
from dmlrun_runtime.kernels.frames.strings import Strings, copy_string, part_at

MISSING = -1  # the code of a missing cell, which as an index picks the last entry of a table

_MIXER = 0x9E3779B97F4A7C15 - 2**64  # odd, so that no two words have one product
_LOW_32 = 2**32 - 1
_SHORT = 11  # bytes
_LONG_TAG = 15
_BATCH = 64  # strings whose slots are fetched together
_FIRST_BITS = 12


def numbered(pieces: Sequence[Strings]) -> tuple[Array, Strings]:
    """Gives each string's code, and the distinct strings. Each thread has a dictionary, which the first absorbs."""
    codes = np.empty(sum(map(len, pieces)), np.int32)

    def number(start: int, stop: int) -> tuple[_Dictionary, Array]:
        dictionary, top = _Dictionary(), start
        for piece in strings.between(pieces, start, stop):
            dictionary.add(piece, codes[top : (top := top + len(piece))])
        return dictionary, codes[start:stop]

    (whole, _), *others = parallel.map_ranges(number, len(codes), len(codes) * strings.WORK_PER_STRING)
    for other, own in others:
        table = np.full(len(entries := other.entries()) + 1, MISSING, np.int32)
        whole.add(entries, table)
        _renumber(parallel.split(len(own), len(own)), table, own)
    return codes, whole.entries()


def of_numbers(keys: Array, absent: Array | None) -> tuple[Array, Array]:
    """Gives each key's code and the distinct keys, for a long array of integers or booleans."""
    if strings.is_native(len(keys)):
        offsets = np.arange(0, keys.nbytes + 1, keys.itemsize)
        codes, entries = numbered([Strings.from_offsets(np.ascontiguousarray(keys).view(np.uint8), offsets, absent)])
        return codes, entries.data.view(keys.dtype)
    codes, found = of_arrow(arrow.from_numbers(keys, absent))
    return codes, arrow.values_of(found, keys.dtype)


def of_objects(values: list[Any]) -> tuple[Array, list[Any]]:
    """Gives each Python value's code, and the distinct values. None is missing."""
    seen = dict.fromkeys(values)
    seen.pop(None, None)
    index = dict(zip(seen, range(len(seen)), strict=True)) | {None: MISSING}
    return np.fromiter(map(index.__getitem__, values), np.int32, len(values)), list(seen)


def of_arrow(array: Arrow) -> tuple[Array, Arrow]:
    """Gives each cell's code and the distinct cells, by Arrow's own hash table."""
    parts = arrow.chunks(array.dictionary_encode())  # they share one dictionary
    return codes_in(pa.chunked_array([part.indices for part in parts], pa.int32())), parts[-1].dictionary


def codes_in(indices: Arrow) -> Array:
    """Gives the indices of an Arrow dictionary as codes, with MISSING for a null."""
    codes, nulls = arrow.values_of(indices, np.int32), arrow.null_mask(indices)
    return codes if nulls is None else np.where(nulls, np.int32(MISSING), codes)


def used_entries(codes: Array, count: int) -> Array:
    """Lists those of `count` entries that the codes name, in the order of their first rows."""
    firsts = np.full(count, len(codes))
    _find_firsts(codes, firsts)
    return np.argsort(firsts)[: np.count_nonzero(firsts < len(codes))]


def _find_firsts(codes: Array, firsts: Array) -> None:
    """Lowers each entry of `firsts` to the first row with its code. It stops once all but the last have been seen."""
    top = 0
    while top < len(codes):
        bottom = min(2 * top + 4 * len(firsts), len(codes))
        np.minimum.at(firsts, codes[top:bottom], np.arange(top, bottom))
        top = bottom
        if firsts[:-1].max(initial=0) < len(codes):
            break
    if firsts[-1:].sum() == len(codes) and len(later := np.flatnonzero((codes == -1) | (codes == len(firsts) - 1))):
        firsts[-1] = later[0]


class _Dictionary:
    """A slot is two ints: a string's hash, and then its tag above its code plus one. At most half are in use.

    A short string's tag holds its length and what follows its first eight bytes, which the hash then tells apart. So
    only longer strings are compared.
    """

    def __init__(self) -> None:
        self._bits = _FIRST_BITS
        self._slots = np.zeros(2 << self._bits, np.int64)
        self._offsets = np.zeros((1 << self._bits - 1) + 1, np.int64)
        self._data = np.empty(8 << self._bits, np.uint8)
        self._count = np.zeros(1, np.int64)

    def entries(self) -> Strings:
        offsets = self._offsets[: self._count[0] + 1]
        return Strings.from_offsets(self._data[: offsets[-1]], offsets)

    def add(self, piece: Strings, codes: Array) -> None:
        """Writes each string's code, and keeps the strings that are new."""
        done, gaps, hashes = 0, (piece.missing(), piece.absent is not None), np.empty(2 * _BATCH, np.int64)
        while True:
            table = self._slots, self._bits, self._offsets, self._data, len(self._data), self._count
            if (done := _number(*piece.spans, *gaps, done, len(piece), *table, hashes, codes)) == len(piece):
                return
            self._grow(int(piece.stops[done] - piece.starts[done]))

    def _grow(self, length: int) -> None:
        """Makes room for one more string of this length."""
        count = int(self._count[0])
        if (used := int(self._offsets[count])) + length > len(self._data):
            self._data = _extended(self._data[:used], 4 * (used + length))
        if count + 1 == len(self._offsets):
            self._bits += 2 if self._bits < 18 else 1
            old, self._slots = self._slots, np.zeros(2 << self._bits, np.int64)
            _move(old, len(old), self._slots, self._bits)
            self._offsets = _extended(self._offsets, (1 << self._bits - 1) + 1)


def _extended(array: Array, size: int) -> Array:
    longer = np.empty(size, array.dtype)
    longer[: len(array)] = array
    return longer


def _home(hashed: int, bits: int) -> int:
    return (hashed >> (63 - bits)) & ((2 << bits) - 2)


def _mixed(hashed: int, word: int) -> int:
    return (hashed ^ ((hashed >> 32) & _LOW_32) ^ word) * _MIXER


def _hash(data: Array, size: int, start: int, length: int) -> tuple[int, int]:
    """Gives the hash and the tag."""
    second, at = part_at(data, size, start + 8, length - 8), 16
    hashed = _mixed(part_at(data, size, start, length) * _MIXER, second)
    while at < length:
        hashed, at = _mixed(hashed, part_at(data, size, start + at, length - at)), at + 8
    return hashed, second << 4 | length if length <= _SHORT else _LONG_TAG


def _is_same(
    data: Array, size: int, start: int, length: int, known: Array, room: int, offsets: Array, code: int
) -> bool:
    differences, at = offsets[code + 1] - offsets[code] - length, 8  # with these bytes equal, so are the first
    while at < length and differences == 0:
        differences = part_at(known, room, offsets[code] + at, length - at) ^ part_at(
            data, size, start + at, length - at
        )
        at += 8
    return differences == 0  # type: ignore[no-any-return]


@native
def _number(
    data: Array, size: int, starts: Array, stops: Array, absent: Array, has_gaps: int, first: int, last: int,
    slots: Array, bits: int, offsets: Array, known: Array, room: int, count: Array, hashes: Array, codes: Array,
) -> int:  # fmt: skip
    """Gives `last`, or the row of a new string for which there is no room."""
    for top in range(first, last, _BATCH):
        bottom = min(top + _BATCH, last)
        for row in range(top, bottom):
            hashed, tag = _hash(data, size, starts[row], stops[row] - starts[row])
            hashes[row - top], hashes[row - top + _BATCH] = hashed, tag
            prefetch(slots, _home(hashed, bits))
        for row in range(top, bottom):
            if has_gaps and absent[row]:
                codes[row] = MISSING
                continue
            start, hashed, tag = starts[row], hashes[row - top], hashes[row - top + _BATCH]
            length, slot = stops[row] - start, _home(hashed, bits)
            entry = slots[slot + 1]
            while entry != 0:
                code, is_match = (entry & _LOW_32) - 1, slots[slot] == hashed and entry >> 32 == tag
                if is_match and (tag != _LONG_TAG or _is_same(data, size, start, length, known, room, offsets, code)):
                    break
                slot = (slot + 2) & ((2 << bits) - 2)
                entry = slots[slot + 1]
            if entry == 0:
                code = count[0]
                if code == 1 << (bits - 1) or offsets[code] + length > room:
                    return row
                copy_string(data, size, start, length, known, room, offsets[code])
                entry = tag << 32 | (code + 1)
                slots[slot], slots[slot + 1], offsets[code + 1] = hashed, entry, offsets[code] + length
                count[0] = code + 1
            codes[row] = (entry & _LOW_32) - 1
    return last


@parallel_loop
def _renumber(first: int, last: int, table: Array, codes: Array) -> None:
    for row in range(first, last):
        if codes[row] != MISSING:
            codes[row] = table[codes[row]]


@native
def _move(old: Array, size: int, slots: Array, bits: int) -> None:
    for at in range(0, size, 2):
        if old[at + 1] != 0:
            slot = _home(old[at], bits)
            while slots[slot + 1] != 0:
                slot = (slot + 2) & ((2 << bits) - 2)
            slots[slot], slots[slot + 1] = old[at], old[at + 1]
