"""Finds the distinct values of many cells in one pass, when they are few enough for a table in the cache."""

from __future__ import annotations

from math import nan

import numpy as np

from dmlrun_runtime import parallel
from dmlrun_runtime.native.loop import native
from dmlrun_runtime.native.primitives import Array, bits
from dmlrun_runtime.values import Dense

_MOST_SLOTS = 2**18
_SLOTS_PER_VALUE = 4
_SECONDS_SAVED_PER_CELL = 1e-8
_MIXER = 0x2545F4914F6CDD1D  # odd, with irregular bits
_FREE = 0


def few_distinct(cells: Dense) -> Dense | None:
    """In order of first appearance. None if they are too many, or the cells too few to be worth a native loop."""
    if not _collect.pays(len(cells) * _SECONDS_SAVED_PER_CELL):
        return None
    parts = parallel.map_ranges(lambda start, stop: _of_part(cells[start:stop]), len(cells), len(cells))
    found = [part for part in parts if part is not None]
    if len(found) < len(parts):
        return None
    return found[0] if len(found) == 1 else _of_part(np.concatenate(found))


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
        cell = cells[at] + 0.0 if cells[at] == cells[at] else nan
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
