"""Numbers the rows of a matrix by the key in one column. With the counts, a second pass can place every row."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.parallel import Split
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import Array, bits, prefetch
from dmlrun_runtime.kernels.distinct.hashing import mixed
from dmlrun_runtime.kernels.layout.columns import Contiguous

AHEAD = 16  # rows by which memory is fetched early

_DIRECT_SLOTS = 2**18  # whole numbers in a range of this size, or of a few slots a key, need no hashing
_DIRECT_SLOTS_PER_KEY = 8
_CACHED_SLOTS = 2**16
_LINE = 16  # counts, by which those of two chunks are kept apart
_WORK_PER_ROW = 3
_STEPS_PER_ROW = 12


class Labels(NamedTuple):
    """Each row's group, from 1, or 0 for none. The rows are in equal chunks, each of which one thread takes."""

    groups: Any
    before: Any  # for each chunk and group, the rows of that group in earlier chunks
    sizes: Any  # of each group, with 0 for group 0
    chunks: Split

    def members(self) -> tuple[Any, Any]:
        """Gives where each group starts, and the rows group by group, with a spare cell. It uses up `before`."""
        starts = np.zeros(len(self.sizes) + 1, np.int64)
        np.cumsum(self.sizes, out=starts[1:])
        members, rows = np.zeros(starts[-1] + 1, np.int64), len(self.groups)  # the spare cell is for prefetches
        listing = self.chunks.length, rows, self.groups, self.before, self.before.shape[1]
        _list_members.run(6 * rows, self.chunks, *listing, starts, members)
        return starts, members


class KeyTable:
    """Finds a key's position among distinct `keys`. Whole numbers that lie close index it, and others are hashed."""

    def __init__(self, keys: Dense) -> None:
        count = len(keys)
        self._keys = np.concatenate([[np.nan], keys])
        low, high = (float(keys.min()), float(keys.max())) if count else (0.0, 0.0)
        self._nan_group = int(np.isnan(keys).argmax()) + 1 if low != low else 0
        is_close = high - low < max(_DIRECT_SLOTS, _DIRECT_SLOTS_PER_KEY * count)
        self._is_direct = bool(is_close and (keys == np.floor(keys)).all())
        self._low = low
        if self._is_direct:
            self._slots = np.zeros(int(high - low) + 1, np.int32)
            self._slots[(keys - low).astype(np.intp)] = np.arange(1, count + 1, dtype=np.int32)
        else:
            self._slots = np.zeros((8 if 8 * count < _CACHED_SLOTS else 2) << count.bit_length(), np.int32)
            _insert.run(count * _STEPS_PER_ROW, self._keys, count, self._slots, len(self._slots) - 1)

    def label(self, x: Contiguous, column: int) -> Labels:
        rows, count = len(x.array), len(self._keys)
        split = parallel.split(rows, rows * _WORK_PER_ROW, count, max(2, rows // count))
        chunks = Split(split.threads, split.threads, split.threads)
        groups = np.empty(rows, np.int16 if count < 2**15 else np.int32)  # fresh pages cost more than the lookups
        counts = np.zeros((chunks.length, count + _LINE), np.int64)
        keys = x.array.ravel("K")[(column - 1) * x.col_step :]
        table = self._slots, len(self._slots), self._keys, self._low, self._is_direct, self._nan_group
        steps = rows * _STEPS_PER_ROW
        _label.run(steps, chunks, chunks.length, rows, keys, x.row_step, *table, groups, counts, count + _LINE)
        sizes = np.zeros(count + _LINE, np.int64)
        for chunk in counts:
            sizes += chunk
            np.subtract(sizes, chunk, out=chunk)
        sizes[0] = 0
        return Labels(groups, counts, sizes[:count], chunks)


def _home(key: float, mask: int) -> Any:
    return mixed(bits(key + 0.0)) & mask


@native
def _insert(keys: Array, count: int, slots: Array, mask: int) -> None:
    for group in range(1, count + 1):
        prefetch(slots, _home(keys[min(group + AHEAD, count)], mask))
        slot = _home(keys[group], mask)
        while slots[slot] != 0:
            slot = (slot + 1) & mask
        slots[slot] = group


@parallel_loop
def _label(
    first: int, last: int, chunks: int, rows: int, x: Array, step: int,
    slots: Array, size: int, keys: Array, low: float, is_direct: int, nan_group: int,
    groups: Array, counts: Array, stride: int,
) -> None:  # fmt: skip
    for chunk in range(first, last):
        top, bottom = rows * chunk // chunks, rows * (chunk + 1) // chunks
        if is_direct:
            for row in range(top, bottom):
                offset, group = x[row * step] - low, 0
                # A key next to a whole number may have a whole offset, once that is rounded.
                if offset >= 0.0 and offset < size and low + int(offset) == x[row * step]:
                    group = slots[int(offset)]
                groups[row] = group
        else:
            for row in range(top, bottom):
                if size > _CACHED_SLOTS:
                    prefetch(slots, _home(x[min(row + 2 * AHEAD, rows - 1) * step], size - 1))
                    prefetch(keys, slots[_home(x[min(row + AHEAD, rows - 1) * step], size - 1)])
                key = x[row * step]
                slot = _home(key, size - 1)
                while slots[slot] != 0 and keys[slots[slot]] != key:
                    slot = (slot + 1) & (size - 1)
                groups[row] = slots[slot] if key == key else nan_group
        for row in range(top, bottom):
            counts[chunk * stride + groups[row]] += 1


@parallel_loop
def _list_members(
    first: int, last: int, chunks: int, rows: int, groups: Array, ranks: Array, stride: int, starts: Array,
    members: Array,
) -> None:  # fmt: skip
    for chunk in range(first, last):
        mine = chunk * stride
        for row in range(rows * chunk // chunks, rows * (chunk + 1) // chunks):
            later, group = groups[min(row + 2 * AHEAD, rows - 1)], groups[row]
            prefetch(starts, later)
            prefetch(ranks, mine + later)
            prefetch(members, starts[groups[min(row + AHEAD, rows - 1)]])
            if group != 0:
                members[starts[group] + ranks[mine + group]] = row
                ranks[mine + group] += 1
