"""One budget for all the arrays of a run. Those that it has no room for are made in scratch files."""

from __future__ import annotations

import os
from functools import cache, partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from dmlrun_runtime.core import buffers, footprint, locks, memory, numpy_handler
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.jit.loop import JitPolicy, can_compile
from dmlrun_runtime.kernels.matmul import sparse_tiles
from dmlrun_runtime.state import session
from dmlrun_runtime.state.budget import HELD, Hold, failures
from dmlrun_runtime.state.placement import Places

if TYPE_CHECKING:
    from dmlrun_runtime.disk.allocator import PagingAllocator

# Shares of the budget. Large arrays leave room for small ones, for which a file costs most, and those for objects.
_FOR_LARGE, _FOR_SMALL, _SMALL = 3 / 4, 7 / 8, 1 / 32

_installed = cache(memory.installed)


class Budget:
    """The memory of a run, on all its threads. What its caller had taken counts only against the machine's."""

    def __init__(self, allocator: PagingAllocator) -> None:
        self._allocator = allocator
        self._installed = _installed()
        self._before = _used()
        self._has_dropped_caches = self._is_divided = False
        self._room = float(memory.capacity())

    def _limit(self, share: float) -> float:
        return min(self._before + share * self._room, share * self._installed)

    def place(self, size: int) -> int | None:
        limit = self._limit(_FOR_SMALL if size < _SMALL * self._room else _FOR_LARGE)
        if size > self._installed or max(footprint.sizes()) + size <= limit or _used() + size <= limit:
            return None
        if not self._has_dropped_caches:
            self._has_dropped_caches = True
            buffers.release()
            sparse_tiles.release()
        if footprint.heap().allocated + size <= limit:  # the rest may be freed memory
            footprint.libc().malloc_trim(0)
            if _used() + size <= limit:
                return None
        try:
            return self._allocator.in_scratch(size)
        except FileError:
            if footprint.sizes().resident + size > self._limit(1):
                raise
            return None

    def is_half_free(self) -> bool:
        return _used() <= self._limit(_FOR_LARGE / 2)

    def divide(self, workers: int) -> None:
        """Leaves a forked worker its share of what was free."""
        if not self._is_divided:
            used = _used()
            self._room = max(0.0, self._limit(_FOR_LARGE) - used) / workers
            self._before, self._is_divided = used, True


_budgets: WeakKeyDictionary[Places, Budget] = WeakKeyDictionary()


def hold_to_budget(workers: int) -> None:
    """Takes over this context's allocations, until its run ends."""
    with locks.linking:
        if not (allocator := JitPolicy.mode != "never" and _allocator()):
            return
        places = session.current().places
        if not (budget := _budgets.get(places)):
            budget = Budget(allocator)
            if places.is_open:
                _budgets[places] = budget
        if workers > 1:
            budget.divide(workers)
    HELD.set(Hold(budget, partial(_end_run, numpy_handler.set_handler(allocator.capsule))))


@cache
def _allocator() -> PagingAllocator | None:
    if not can_compile():
        return None
    from dmlrun_runtime.disk.allocator import PagingAllocator

    os.register_at_fork(before=_drop_mapped_buffers)
    return PagingAllocator(_place)


def has_mappings() -> bool:
    return bool(_allocator.cache_info().currsize and (allocator := _allocator()) and allocator.has_mappings())


def _drop_mapped_buffers() -> None:
    """Or their files would outlast the run, and after a fork two processes would reuse the same one."""
    if has_mappings():
        buffers.release()


def _end_run(previous: object) -> None:
    numpy_handler.set_handler(previous)
    _drop_mapped_buffers()


def _place(size: int) -> int | None:
    if not (hold := HELD.get()):  # the caller is resizing an output
        return None
    budget: Budget = hold.budget
    try:
        return budget.place(size)
    except BaseException as error:  # it cannot pass through NumPy
        failures.append(error)
        return 0


def _used() -> int:
    """An array is not resident until it is filled, and only some memory comes from malloc."""
    return max(footprint.sizes().resident, footprint.heap().allocated)
