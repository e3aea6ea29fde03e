"""Finds the distinct cells or rows of a large matrix with a hash table."""

from __future__ import annotations

from math import nan
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import Array, bits, prefetch
from dmlrun_runtime.numerics import sorting

_MOST_SLOTS = 2**18
_SLOTS_PER_VALUE = 4
_MIXER = 0x2545F4914F6CDD1D  # odd, with irregular bits
_FREE = 0
_FLAGS_PER_CELL = 8  # whole numbers in a range up to this many times their count need no hashing
_SAMPLE = 16
_ROW_BITS = 2**32 - 1  # of a slot, whose others are those of the row's hash
_AHEAD = 16  # rows by which slots are fetched early


def few_distinct(cells: Dense) -> Dense | None:
    """Gives the distinct cells as they first appear. None if they are too many, or a native loop would not pay."""
    if not _collect.should_compile(len(cells) * rates.SEARCH):
        return None
    parts = parallel.map_ranges(lambda start, stop: _of_part(cells[start:stop]), len(cells), len(cells))
    found = [part for part in parts if part is not None]
    if len(found) < len(parts):
        return None
    return found[0] if len(found) == 1 else _of_part(np.concatenate(found))


def narrow_range(*vectors: Dense) -> tuple[float, int] | None:
    """The least cell and the size of the range, if that is small and the first cells are whole numbers."""
    if any((cells[:_SAMPLE] % 1).any() for cells in vectors):
        return None
    ends = np.array([*map(sorting.extremes, vectors)])
    low, high = float(ends[:, 0].min()), float(ends[:, 1].max())
    return (low, int(high - low) + 1) if 0 <= high - low < _FLAGS_PER_CELL * sum(map(len, vectors)) else None


def distinct_whole_numbers(cells: Dense) -> Dense | None:
    """Gives the distinct cells as they first appear. None unless the cells are many, and lie in a `narrow_range`."""
    if not _keep_unflagged.should_compile(len(cells) * rates.SEARCH) or (span := narrow_range(cells)) is None:
        return None
    found = np.empty(min(len(cells), span[1] + 1))
    count = _keep_unflagged(np.ascontiguousarray(cells), len(cells), span[0], np.zeros(span[1], np.bool_), found)
    return None if count < 0 else found[:count] if 2 * count > len(found) else found[:count].copy()


def first_rows(x: Dense) -> Any | None:
    """The positions of the rows that equal no earlier one. None if they are too few to be worth a native loop."""
    rows, cols = x.shape
    if rows >= _ROW_BITS or not _keep_firsts.should_compile(x.size * rates.SEARCH * 4):
        return None
    x, hashes, firsts = np.ascontiguousarray(x), np.empty(rows, np.int64), np.empty(rows, np.int64)
    _hash_rows(parallel.split(rows, 2 * x.size), x, cols, hashes)
    table = np.zeros(1 << (rows + rows // 2).bit_length(), np.int64)
    return firsts[: _keep_firsts(x, rows, cols, hashes, table, len(table) - 1, firsts)]


def mixed(word: Any) -> Any:
    """Hashes a word in a native loop. Each bit of the hash depends on all of the word's."""
    word = (word ^ (word >> 32)) * _MIXER
    word = (word ^ (word >> 29)) * _MIXER
    return word ^ (word >> 32)


def _canonical(cell: float) -> Any:
    return cell + 0.0 if cell == cell else nan


def _of_part(cells: Dense) -> Dense | None:
    slots = min(_MOST_SLOTS, _SLOTS_PER_VALUE << len(cells).bit_length())
    found = np.empty(slots // _SLOTS_PER_VALUE)
    table = np.zeros(slots, dtype=np.int64)
    count = _collect(np.ascontiguousarray(cells), len(cells), table, slots - 1, found, len(found))
    return None if count < 0 else found[:count].copy()


@native
def _collect(cells: Array, length: int, table: Array, mask: int, found: Array, room: int) -> int:
    """Gives the number found, or -1 once there is no room."""
    count = 0
    for at in range(length):
        cell = _canonical(cells[at])
        key = bits(cell) + 1  # never _FREE, as only another NaN has all bits set
        slot = ((key ^ (key >> 32)) * _MIXER >> 40) & mask
        while table[slot] != key and table[slot] != _FREE:
            slot = (slot + 1) & mask
        if table[slot] == _FREE:
            if count == room:
                return -1
            table[slot] = key
            found[count] = cell
            count += 1
    return count


@native
def _keep_unflagged(cells: Array, length: int, low: float, flags: Array, found: Array) -> int:
    """Gives the number found, or -1 for a cell that is no whole step from `low`."""
    count = 0
    for at in range(length):
        offset = int(cells[at] - low)
        if low + offset != cells[at]:
            return -1
        found[count] = cells[at] + 0.0
        count += 1 - flags[offset]
        flags[offset] = 1
    return count


@parallel_loop
def _hash_rows(first: int, last: int, x: Array, cols: int, hashes: Array) -> None:
    for row in range(first, last):
        code = 0
        for at in range(row * cols, (row + 1) * cols):
            code = mixed(code + bits(_canonical(x[at])))
        hashes[row] = code


@native
def _keep_firsts(x: Array, rows: int, cols: int, hashes: Array, table: Array, mask: int, firsts: Array) -> int:
    count = 0
    for row in range(rows):
        prefetch(table, hashes[min(row + 2 * _AHEAD, rows - 1)] & mask)
        prefetch(x, ((table[hashes[min(row + _AHEAD, rows - 1)] & mask] & _ROW_BITS) - 1) * cols)
        slot, tag = hashes[row] & mask, hashes[row] >> 32
        while table[slot] != _FREE:
            if table[slot] >> 32 == tag:
                other, col = (table[slot] & _ROW_BITS) - 1, 0
                while col < cols and bits(_canonical(x[row * cols + col])) == bits(_canonical(x[other * cols + col])):
                    col += 1
                if col == cols:
                    break
            slot = (slot + 1) & mask
        if table[slot] == _FREE:
            table[slot] = tag << 32 | row + 1
            firsts[count] = row
            count += 1
    return count
