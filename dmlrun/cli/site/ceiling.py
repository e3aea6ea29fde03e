"""Holds all the memory that a site's process takes, beyond its idle size, under --max-memory.

No kernel is asked what it will need. NumPy's allocator refuses an array that would take the process past the limit, and
while a request is at work, Linux refuses whatever else would take it past the limit and a reserve. That reserve is for
gRPC, LLVM and BLAS, which end the process if they are refused.
"""

from __future__ import annotations

import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any

from dmlrun.cli.site.allocator import AskingAllocator
from dmlrun_generated.sites import FLOWS
from dmlrun_runtime.core import buffers, footprint, heap, locks, parallel
from dmlrun_runtime.core.thread_pool import pool
from dmlrun_runtime.kernels.matmul import sparse_tiles

_RESERVE, _LEAST_ROOM = 2**26, 2**22  # bytes
_SMALL_LIMIT = 2**31  # bytes, below which the libraries that load on first use would be a noticeable share
_LIBRARIES = ("scipy.sparse", "pyarrow.compute", "pyarrow.parquet")
_STACK = 2**21  # bytes, which is glibc's own choice where `ulimit -s` is unlimited
_SPARE_BLAS_BUFFERS = 8  # for coordinators that multiply at the same moment
_MOST_BLAS_BUFFERS = 60  # OpenBLAS has 128, and its own threads may hold 64


class Ceiling:
    """This one limits nothing. It serves where the process cannot be measured, or is not the site's own."""

    def has_room(self, size: int) -> bool:
        return True

    def reclaim(self) -> None:
        """Gives back to the system all that is kept only for speed, or is garbage."""

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """For the thread of one coordinator."""
        yield

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """While that thread is in gRPC."""
        yield


class LinuxCeiling(Ceiling):
    def __init__(self, limit: int) -> None:
        import resource

        self._limit = limit
        self._resource = resource
        self._given = resource.getrlimit(resource.RLIMIT_DATA)
        self._statm = os.open(footprint.STATM, os.O_RDONLY)
        self._libc = footprint.libc()
        self._working = 0  # coordinators
        if limit < _SMALL_LIMIT:
            heap.share_among_threads()
            _shrink_stacks(self._libc)
        self._allocator = AskingAllocator(self.has_room)
        heap.keep_freed_memory(limit // 8)
        _load_what_is_not_data(limit)
        self.reclaim()
        gc.freeze()  # so that reclaiming need not walk the modules
        self._idle = self._sizes()
        self._idle_heap = footprint.heap()

    def has_room(self, size: int) -> bool:
        if size > self._limit:
            return False
        if self._growth() + size > self._limit // 2 and self._room() < size:
            self._libc.malloc_trim(0)
            if self._room() < size:
                self.reclaim()
                if self._room() < size:
                    return False
        self._work(0, size)
        return True

    def reclaim(self) -> None:
        buffers.release()
        sparse_tiles.release()
        gc.collect()
        self._libc.malloc_trim(0)

    @contextmanager
    def enforced(self) -> Iterator[None]:
        self._allocator.install()
        self._work(1)
        try:
            yield
        finally:
            self._work(-1)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        self._work(-1)
        try:
            yield
        finally:
            self._work(1)

    def _work(self, change: int, promised: int = 0) -> None:
        """Sets the system's limit anew, as threads' stacks and freed memory are mapped without being used."""
        with locks.settings:
            self._working += change
            soft, hard = self._given
            if self._working:
                before, mappable = self._sizes().mapped, self._mappable(promised)  # other threads change both
                most = min(min(before, self._sizes().mapped) + mappable, sys.maxsize)
                soft = most if soft == self._resource.RLIM_INFINITY else min(soft, most)
            self._resource.setrlimit(self._resource.RLIMIT_DATA, (soft, hard))

    def _mappable(self, promised: int) -> int:
        """Holes in the heap count against it, but leave room for an array that was allowed, and for a thread."""
        if (grown := self._growth()) + promised < self._limit // 8:
            return self._limit - grown + _RESERVE
        room = self._room() + _RESERVE
        return max(room - footprint.heap().holes, min(room, promised + _RESERVE // 4), _LEAST_ROOM)

    def _growth(self) -> int:
        """It is quick to find, and about as much as is in use or more."""
        mapped, resident = self._sizes()
        return max(mapped - self._idle.mapped, resident - self._idle.resident)

    def _room(self) -> int:
        """An array is not resident until it is filled, and Python's small objects do not come from malloc."""
        resident = self._sizes().resident - self._idle.resident
        return self._limit - max(resident, footprint.heap().allocated - self._idle_heap.allocated)

    def _sizes(self) -> footprint.Sizes:
        return footprint.sizes_in(self._statm)


def ceiling_of(limit: int) -> Ceiling:
    """Call once, when the site is otherwise ready. It needs glibc 2.34."""
    is_measurable = footprint.is_measurable() and hasattr(footprint.libc(), "pthread_setattr_default_np")
    return LinuxCeiling(limit) if is_measurable else Ceiling()


def _shrink_stacks(libc: Any) -> None:
    """gRPC starts a thread for each coordinator that comes, and RLIMIT_DATA counts the whole of its stack."""
    attributes = (ctypes.c_size_t * 16)()  # room for a pthread_attr_t
    libc.pthread_attr_init(attributes)
    libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(_STACK))
    libc.pthread_setattr_default_np(attributes)


def _load_what_is_not_data(limit: int) -> None:
    """Code, stacks and BLAS's buffers belong to the idle size. The last two take no memory until they are used."""
    if limit < _SMALL_LIMIT:
        for name in (*_LIBRARIES, *FLOWS):
            resolve_name(name)
    pool.grow(parallel.cores())
    for library in parallel.blas_libraries():
        blas: Any = library.dynlib
        if hasattr(blas, "blas_memory_alloc"):
            blas.blas_memory_alloc.restype = ctypes.c_void_p
            count = min(parallel.cores() + _SPARE_BLAS_BUFFERS, _MOST_BLAS_BUFFERS)
            for buffer in [blas.blas_memory_alloc(0) for _ in range(count)]:
                blas.blas_memory_free(ctypes.c_void_p(buffer))
