"""Notices when a run has grown large, and only then has `disk/paging.py` hold it to its budget."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from contextvars import ContextVar
from importlib import import_module
from math import inf
from typing import Any, NamedTuple

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.extras import if_imported
from dmlrun_runtime.state import session

_PAGING = "dmlrun_runtime.disk.paging"
# Shares of the budget.
_BETWEEN_LOOKS, _HELD_FROM = 1 / 64, 1 / 3


class Hold(NamedTuple):
    budget: Any  # the run's `paging.Budget`
    restore: Callable[[], object]  # the caller's allocator


HELD: ContextVar[Hold | None] = ContextVar("held", default=None)
IS_DISPOSABLE = ContextVar("is_disposable", default=False)  # whether the context ends with the run
failures: deque[BaseException] = deque(maxlen=1)  # for which NumPy is raising a MemoryError


class _Watcher:
    """It measures the process now and then, as large values are made."""

    workers = 1  # processes that share the budget
    _announced = 0.0  # bytes since the last look
    _measured = 0.0  # bytes at that look

    def notice(self, size: float) -> None:
        if HELD.get() or memory.is_confined():
            return
        self._announced += size
        if self._announced > _BETWEEN_LOOKS * (room := memory.capacity() / self.workers):
            self._announced, self._measured = 0, _size_of_process() + size
        if self._measured > _HELD_FROM * room and (IS_DISPOSABLE.get() or session.current().places.is_open):
            import_module(_PAGING).hold_to_budget(self.workers)


def _size_of_process() -> float:
    from dmlrun_runtime.core import footprint

    return max(footprint.sizes()) if footprint.is_measurable() else -inf


def watch() -> None:
    memory.on_large_value = _Watcher().notice


def release(hold: Hold) -> None:
    """The run is over."""
    HELD.set(None)
    hold.restore()


def cause_of(error: Exception) -> Exception:
    """NumPy raises MemoryError for whatever went wrong in its allocator."""
    if not (failures and isinstance(error, MemoryError)):
        return error
    if not isinstance(failure := failures.pop(), Exception):
        raise failure from None
    return failure.with_traceback(error.__traceback__)


def divide(workers: int) -> None:
    """Call it in a forked worker."""
    _Watcher.workers = workers
    if hold := HELD.get():
        hold.budget.divide(workers)


def allows_fork() -> bool:
    """A child would write through a mapping into its parent's array, and needs room for the pages that it copies."""
    if (paging := if_imported(_PAGING)) and paging.has_mappings():
        return False
    memory.on_large_value(0)
    return not (hold := HELD.get()) or hold.budget.is_half_free()
