"""Reuses the memory of large matrices.

The system gives fresh memory a page at a time, which takes longer than most kernels take to fill it. The C library
hands a large block back to it when that is freed, so the last few buffers are kept here.
"""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from sys import getrefcount
from typing import Literal
from weakref import getweakrefcount

import numpy as np

from dmlrun_runtime.core import locks, memory, parallel
from dmlrun_runtime.core.values import Dense

_FEWEST_CELLS = 2**17
_LINE = 8  # cells. A vector that straddles two lines takes twice as long to load or store
_MOST_KEPT = 24
_MOST_KEPT_BYTES = 2**29  # whether in use or not
_MOST_KEPT_SHARE = 1 / 32  # of the memory that the process may have

_kept: list[Dense] = []  # the one that was used longest ago comes first

# glibc stops handing back blocks up to the largest size that it has seen freed, which is at most 32 MiB. One that is
# never touched costs nothing, and then serves NumPy's own results too.
np.empty(2**22 - 2**10)


def empty(shape: tuple[int, ...], order: Literal["C", "F"] = "C") -> Dense:
    """Returns an uninitialised array of doubles, as `np.empty` does."""
    cells = prod(shape)
    if cells < _FEWEST_CELLS:
        return np.empty(shape, order=order)
    return _buffer(cells, np.empty)[0].reshape(shape, order=order)


def zeros(shape: tuple[int, int]) -> Dense:
    """Fresh memory is zero without being touched, but to clear a used buffer takes less time than to touch as much."""
    cells = prod(shape)
    if cells < _FEWEST_CELLS:
        return np.zeros(shape)
    buffer, is_used = _buffer(cells, np.zeros)
    if is_used:
        parallel.map_ranges(lambda start, stop: buffer[start:stop].view(np.uint8).fill(0), cells, cells)
    return buffer.reshape(shape)


def _buffer(cells: int, allocate: Callable[[int], Dense]) -> tuple[Dense, bool]:
    """Gives a view of a buffer that starts on a cache line, and whether that was used before."""
    size = cells + _LINE
    memory.on_large_value(8 * cells)
    with locks.settings:
        # The one that was used last is likeliest to be in a cache.
        fitting = (at for at in reversed(range(len(_kept))) if _kept[at].size == size and _is_reusable(_kept, at))
        if (at := next(fitting, None)) is not None:
            _kept.append(_kept.pop(at))
        buffer = _keep(allocate(size)) if at is None else _kept[-1]
        start = -buffer.ctypes.data // buffer.itemsize % _LINE
        return buffer[start : start + cells], at is not None


def _keep(buffer: Dense) -> Dense:
    # A weak reference means that a cache knows the cells. It forgets them only when the buffer is freed.
    _kept[:] = [_kept[at] for at in range(len(_kept)) if not (_is_idle(_kept, at) and getweakrefcount(_kept[at]))]
    room = min(_MOST_KEPT_BYTES, memory.capacity() * _MOST_KEPT_SHARE) + _MOST_KEPT * _LINE * 8
    if buffer.nbytes <= room:
        _kept.append(buffer)
    while len(_kept) > _MOST_KEPT or sum(each.nbytes for each in _kept) > room:
        del _kept[0]
    return buffer


def release() -> None:
    """Forgets the buffers, so that each is freed with its matrix."""
    with locks.settings:
        _kept.clear()


def _references(buffers: list[Dense], at: int) -> int:
    return getrefcount(buffers[at])


_OF_AN_IDLE_BUFFER = _references([np.empty(0)], 0)


def _is_idle(buffers: list[Dense], at: int) -> bool:
    """Only views are handed out, and each holds its buffer."""
    return _references(buffers, at) == _OF_AN_IDLE_BUFFER


def _is_reusable(buffers: list[Dense], at: int) -> bool:
    return _is_idle(buffers, at) and not getweakrefcount(buffers[at])
