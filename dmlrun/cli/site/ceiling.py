"""Holds all the memory that a site's process takes, beyond its idle size, under --max-memory.

No kernel is asked what it will need. The allocators of NumPy, Python and Arrow refuse what would pass the limit. The
system's own limit lies far beyond that, since gRPC, LLVM and BLAS end the process if they are refused.
"""

from __future__ import annotations

import ctypes
import gc
import os
import sys
from pkgutil import resolve_name
from typing import Any

from dmlrun.cli.site import allocators, guards
from dmlrun_generated.sites import FLOWS
from dmlrun_runtime.core import buffers, footprint, heap, parallel
from dmlrun_runtime.core.thread_pool import pool
from dmlrun_runtime.jit.loop import JitPolicy, can_compile
from dmlrun_runtime.kernels.matmul import sparse_tiles

_RESERVE = 2**30  # bytes, beyond twice the limit, at which the system stops a library that has no guard
_NO_LIMIT = 2**60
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

    def take_thread(self) -> None:
        """Puts the thread of one coordinator under the limit, and spares it."""

    def spare(self, is_spared: bool) -> None:
        """A spared thread gets every small block, as Flight does not survive a refusal."""

    def __enter__(self) -> None:
        """Begins work that may be refused any block."""
        self.spare(False)

    def __exit__(self, *_: object) -> None:
        self.spare(True)


class LinuxCeiling(Ceiling):
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._statm = os.open(footprint.STATM, os.O_RDONLY)
        self._libc = footprint.libc()
        self._spared = ctypes.c_uint()  # the key of a mark that each thread has for itself
        self._libc.pthread_key_create(ctypes.byref(self._spared), None)
        self._mark = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_uint, ctypes.c_size_t)(
            ("pthread_setspecific", self._libc)
        )
        self.spare(True)
        if limit < _SMALL_LIMIT:
            heap.share_among_threads()
            _shrink_stacks(self._libc)
        self._numpy = allocators.of_numpy()
        is_native = JitPolicy.mode != "never" and can_compile()
        settings = self._guard_natively() if is_native else self._guard_arrays()
        heap.keep_freed_memory(limit // 8)
        _load_what_is_not_data(limit)
        self.reclaim()
        gc.freeze()  # so that reclaiming need not walk the modules
        self._idle, self._idle_allocated = self._sizes(), footprint.heap().allocated
        settings.mapped, settings.resident = self._idle
        settings.allocated, settings.limit, settings.allowance = self._idle_allocated, limit, 0
        _limit_mappings(self._idle.mapped + 2 * limit + _RESERVE)

    def _guard_natively(self) -> guards.Settings:
        """The guards refuse nothing until their settings have the limit."""
        shared = [*allocators.of_python(), *allocators.of_arrow()]
        slots = [(each.table, at, guard) for each in (self._numpy, *shared) for at, guard in each.guards.items()]
        settings, addresses = guards.guarded([(guard, table[at]) for table, at, guard in slots])
        settings.limit, settings.statm, settings.spared = _NO_LIMIT, self._statm, self._spared.value
        settings.reclaim = allocators.address_of(ctypes.CFUNCTYPE(None)(self.reclaim))
        for (table, at, _), address in zip(slots, addresses, strict=True):
            table[at] = address
        for each in shared:
            each.install()
        return settings

    def _guard_arrays(self) -> guards.Settings:
        for at, guard in self._numpy.guards.items():
            self._numpy.table[at] = allocators.asking(self._numpy.table[at], guard.signature, self.has_room)
        return guards.Settings()

    def has_room(self, size: int) -> bool:
        if size > self._limit:
            return False
        if self._growth() + size > self._limit // 2 and self._room() < size:
            self._libc.malloc_trim(0)
            if self._room() < size:
                self.reclaim()
                if self._room() < size:
                    return False
        return True

    def reclaim(self) -> None:
        buffers.release()
        sparse_tiles.release()
        gc.collect()
        self._libc.malloc_trim(0)

    def take_thread(self) -> None:
        self._numpy.install()
        self.spare(True)

    def spare(self, is_spared: bool) -> None:
        self._mark(self._spared, is_spared)

    def _growth(self) -> int:
        """It is quick to find, and about as much as is in use or more."""
        mapped, resident = self._sizes()
        return max(mapped - self._idle.mapped, resident - self._idle.resident)

    def _room(self) -> int:
        """An array is not resident until it is filled, and Python's small objects do not come from malloc."""
        resident = self._sizes().resident - self._idle.resident
        return self._limit - max(resident, footprint.heap().allocated - self._idle_allocated)

    def _sizes(self) -> footprint.Sizes:
        return footprint.sizes_in(self._statm)


def ceiling_of(limit: int) -> Ceiling:
    """Call once, when the site is otherwise ready. It needs glibc 2.34."""
    is_measurable = footprint.is_measurable() and hasattr(footprint.libc(), "pthread_setattr_default_np")
    return LinuxCeiling(limit) if is_measurable else Ceiling()


def _limit_mappings(most: int) -> None:
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    most = min(most, sys.maxsize if soft == resource.RLIM_INFINITY else soft)
    resource.setrlimit(resource.RLIMIT_DATA, (most, hard))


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
