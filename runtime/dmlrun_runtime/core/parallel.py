"""Decides how many cores a kernel takes, and runs its parts on them. The parts must release the interpreter lock."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar

from dmlrun_runtime.core import cgroups, locks, rates
from dmlrun_runtime.core.extras import if_imported
from dmlrun_runtime.core.thread_pool import pool, this_thread

T = TypeVar("T")

MOST_THREADS = 1024
WORK_PER_THREAD = round(rates.START_PYTHON_PART / rates.CELL)  # cells

_NATIVE_SPEED_UP = round(rates.START_PYTHON_PART / rates.START_NATIVE_PART)
_MOST_PARTS_PER_THREAD = 4
_WORK_PER_PRIVATE_CELL = 64  # that pays for one more part's own space

_most_cores = MOST_THREADS


@cache
def cores() -> int:
    present = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(present, cgroups.cores(), _most_cores, MOST_THREADS)


def limit_cores(most: int) -> None:
    """Limits the whole process's cores, between kernels. The variables reach the libraries that load later."""
    global _most_cores
    _most_cores = most
    cores.cache_clear()
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), str(cores())))
    for library in blas_libraries() if "numpy" in sys.modules else ():
        library.set_num_threads(cores())
    if arrow := if_imported("pyarrow"):
        arrow.set_cpu_count(cores())


def is_busy() -> bool:
    """Whether this thread is one of several that already share the cores."""
    return this_thread.busy


def available() -> int:
    """How many threads a kernel that is called here may take."""
    return 1 if this_thread.busy else cores()


def threads_for(work: float) -> int:
    """How many threads `work` cells are worth. One, inside a part that already runs in parallel."""
    if work < 2 * WORK_PER_THREAD or this_thread.busy:
        return 1
    return min(cores(), int(work // WORK_PER_THREAD))


def native_threads_for(work: float) -> int:
    return threads_for(work * _NATIVE_SPEED_UP)


@contextmanager
def alone() -> Iterator[None]:
    """Kernels called here stay on the calling thread, as the other cores have work already."""
    was_busy = this_thread.busy
    try:
        this_thread.busy = True
        yield
    finally:
        this_thread.busy = was_busy


def map_ranges(part: Callable[[int, int], T], count: int, work: float) -> list[T]:
    """Splits `range(count)` among the threads that `work` is worth, and gives each `part(start, stop)` in order."""
    if work < 2 * WORK_PER_THREAD or (threads := min(threads_for(work), count)) <= 1:
        return [part(0, count)]
    with alone():
        return pool.map(part, [count * i // threads for i in range(threads + 1)])


def blocks(start: int, stop: int, step: int) -> list[slice]:
    """Cuts a range into slices of `step`. The last may be shorter."""
    return [slice(first, min(first + step, stop)) for first in range(start, stop, step)]


def map_blocks(function: Callable[[slice], T], count: int, step: int, work: float) -> list[T]:
    """Is like `map_ranges`, but each thread takes its range in blocks of `step`, which stay in the cache."""
    parts = map_ranges(lambda start, stop: [*map(function, blocks(start, stop, step))], count, work)
    return [result for part in parts for result in part]


class Split(NamedTuple):
    """`range(length)` in equal parts, of which each thread has equally many. Timing decides only who runs a part."""

    length: int
    threads: int
    parts: int


def split(length: int, work: float, private_cells: int = 0, most_threads: int = MOST_THREADS) -> Split:
    """Divides a native loop. Where each part needs `private_cells` of its own, there are fewer parts."""
    if work * _NATIVE_SPEED_UP < 2 * WORK_PER_THREAD:
        return _unsplit(length)
    threads = min(native_threads_for(work), length, most_threads)
    if threads <= 1:
        return _unsplit(length)
    worth = int(work / threads / max(WORK_PER_THREAD / 4, private_cells * _WORK_PER_PRIVATE_CELL))
    return Split(length, threads, threads * max(1, min(worth, _MOST_PARTS_PER_THREAD, length // threads)))


@lru_cache(maxsize=256)
def _unsplit(length: int) -> Split:
    return Split(length, 1, 1)


def blas_libraries() -> list[Any]:
    """SciPy brings a BLAS of its own, so the libraries are looked up again once it has loaded."""
    return _found_blas("scipy.linalg" in sys.modules)


@cache
def _found_blas(with_scipy: bool) -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


class _SerialBlas:
    """BLAS's thread count belongs to the process, so the first thread in sets it and the last one out restores it."""

    def __init__(self) -> None:
        self._users = 0
        self._counts: list[tuple[Any, int]] = []

    def __enter__(self) -> int:
        """Gives the number of threads that BLAS has otherwise, which the user may have limited."""
        with locks.settings:
            if self._users == 0:
                self._counts = [(library, library.get_num_threads() or 1) for library in blas_libraries()]
                for library, _ in self._counts:
                    library.set_num_threads(1)
            self._users += 1
            return min((count for _, count in self._counts), default=1)

    def __exit__(self, *_: object) -> None:
        with locks.settings:
            self._users -= 1
            for library, count in () if self._users else self._counts:
                library.set_num_threads(count)


serial_blas = _SerialBlas()  # `with serial_blas:` around parts that call BLAS from several threads


def serial_blas_for(count: int, work: float) -> AbstractContextManager[object]:
    """Keeps BLAS on one thread if `map_ranges` would take several for this count and work."""
    return serial_blas if count > 1 and threads_for(work) > 1 else nullcontext()
