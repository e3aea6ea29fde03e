"""Runs parts of one kernel on all cores. The parts must release the interpreter lock, as NumPy and native loops do."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

T = TypeVar("T")

WORK_PER_THREAD = 2**17  # cells; less than this takes no longer than waking a thread

_POOL_NAME = "dmlrun-kernels"
_thread = threading.local()
_most_cores = sys.maxsize


@cache
def cores() -> int:
    present = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(present, _most_cores)


def limit_cores(most: int) -> None:
    """For the whole process, before any kernel has run. The variables reach the libraries that load later."""
    global _most_cores
    _most_cores = most
    cores.cache_clear()
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), str(cores())))
    if "numpy" in sys.modules:
        _blas("scipy.linalg" in sys.modules).limit(limits=cores())


def is_busy() -> bool:
    """Whether this thread is one of several that already share the cores."""
    return getattr(_thread, "busy", False)


def is_pooled(thread: threading.Thread) -> bool:
    return thread.name.startswith(_POOL_NAME)


def threads_for(work: float) -> int:
    """How many threads `work` cells are worth. One, inside a part that already runs in parallel."""
    if work < 2 * WORK_PER_THREAD or is_busy():
        return 1
    return min(cores(), int(work // WORK_PER_THREAD))


@contextmanager
def alone() -> Iterator[None]:
    """Kernels called here stay on the calling thread, as the other cores have work already."""
    was_busy = is_busy()
    _thread.busy = True
    try:
        yield
    finally:
        _thread.busy = was_busy


@cache
def _pool() -> ThreadPoolExecutor:
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(max(1, cores() - 1), _POOL_NAME, initializer=setattr, initargs=(_thread, "busy", True))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def map_ranges(part: Callable[[int, int], T], count: int, work: float) -> list[T]:
    """Splits `range(count)` among the threads that `work` is worth, and gives each `part(start, stop)` in order."""
    if work < 2 * WORK_PER_THREAD or (threads := min(threads_for(work), count)) <= 1:
        return [part(0, count)]
    bounds = [count * i // threads for i in range(threads + 1)]
    others = [_pool().submit(copy_context().run, part, bounds[i], bounds[i + 1]) for i in range(1, threads)]
    try:
        with alone():
            first = part(0, bounds[1])
    finally:
        for other in others:
            other.exception()  # waits: no part may outlive the arrays that it writes
    return [first, *(other.result() for other in others)]


@cache
def _blas(with_scipy: bool) -> Any:
    """SciPy brings a BLAS of its own, so the libraries are looked up again once it has loaded."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


class _SerialBlas:
    """BLAS's thread count belongs to the process, so the first thread in sets it and the last one out restores it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._limit: Any = None

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._limit = _blas("scipy.linalg" in sys.modules).limit(limits=1)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._limit.restore_original_limits()


serial_blas = _SerialBlas()  # `with serial_blas:` around parts that call BLAS from several threads
