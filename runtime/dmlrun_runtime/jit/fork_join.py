"""A fork-join scheduler in machine code, so that no part of a native loop needs the interpreter lock.

Each thread has its own run of a job's parts, which keeps the same rows in the same cache from one kernel to the next,
and then steals from the others. Between jobs a worker spins for about half a millisecond, and then sleeps.
"""

from __future__ import annotations

import ctypes
import os
import threading
from typing import Any

import numpy as np

from dmlrun_runtime.core.parallel import MOST_THREADS, Split
from dmlrun_runtime.core.thread_pool import pool
from dmlrun_runtime.jit.loop import aligned, native
from dmlrun_runtime.jit.primitives import Array, atomic_add, atomic_load, atomic_swap, call_back, pause

# The threads share one array, in slots so far apart that no two are on neighbouring cache lines.
_SLOT = 16
_ACQUIRE, _RELEASE, _YIELD = range(3)  # addresses of C functions
_FUNCTION, _ARGUMENTS, _LENGTH, _THREADS, _PARTS = range(_SLOT, _SLOT + 5)  # the job
_UNFINISHED = 2 * _SLOT
_STATE, _UNCLAIMED, _RECALLED, _LOCK = range(3 * _SLOT, 3 * _SLOT + 4)  # of thread 0; each next one's are a slot on
_ASLEEP, _AWAKE, _SIGNALLED = -1, 0, 1

_BYTES_FIELD = bytes.__basicsize__ - 1  # where the contents of a bytes object start
_PAUSES_PER_ROUND = 32
_ROUNDS = 300


def _signal(shared: Array, thread: int) -> None:
    if atomic_swap(shared, _STATE + thread * _SLOT, _SIGNALLED) == _ASLEEP:
        call_back(shared[_RELEASE], shared[_LOCK + thread * _SLOT])


def _await_signal(shared: Array, thread: int) -> None:
    """A worker offers its core to others as it spins. The caller does not, as it might not get it back for long."""
    state = _STATE + thread * _SLOT
    for spin in range(1, _ROUNDS * _PAUSES_PER_ROUND):
        if atomic_load(shared, state) == _SIGNALLED:
            break
        pause()
        if thread != 0 and spin % _PAUSES_PER_ROUND == 0:
            call_back(shared[_YIELD])
    if atomic_add(shared, state, _ASLEEP - _AWAKE) == _AWAKE:
        call_back(shared[_ACQUIRE], shared[_LOCK + thread * _SLOT], 1)
        atomic_swap(shared, state, _AWAKE)


def _run_parts(shared: Array, thread: int) -> None:
    """A late worker may meet the next job, so it reads the job only after a claim, which keeps that from ending."""
    threads, finished = atomic_load(shared, _THREADS), 0
    for turn in range(threads):
        owner = (thread + turn) % threads
        while atomic_load(shared, _UNCLAIMED + owner * _SLOT) > 0:
            left = atomic_add(shared, _UNCLAIMED + owner * _SLOT, -1)
            if left > 0:
                length, parts = shared[_LENGTH], shared[_PARTS]
                part = (owner + 1) * (parts // shared[_THREADS]) - left
                first, last = length * part // parts, length * (part + 1) // parts
                call_back(shared[_FUNCTION], part, first, last, shared[_ARGUMENTS])
                finished += 1
    if finished > 0 and atomic_add(shared, _UNFINISHED, -finished) == finished:
        _signal(shared, 0)


@native
def _serve(shared: Array, thread: int) -> None:
    while atomic_swap(shared, _RECALLED + thread * _SLOT, 0) == 0:
        _await_signal(shared, thread)
        _run_parts(shared, thread)


@native
def _recall(shared: Array, workers: int) -> None:
    for thread in range(1, workers + 1):
        atomic_swap(shared, _RECALLED + thread * _SLOT, 1)
        _signal(shared, thread)


@native
def _fork_and_join(shared: Array, function: int, arguments: int, length: int, threads: int, parts: int) -> None:
    shared[_FUNCTION], shared[_ARGUMENTS], shared[_LENGTH], shared[_PARTS] = function, arguments, length, parts
    atomic_swap(shared, _THREADS, threads)
    atomic_swap(shared, _UNFINISHED, parts)
    for thread in range(threads):
        atomic_swap(shared, _UNCLAIMED + thread * _SLOT, parts // threads)
        if thread > 0:
            _signal(shared, thread)
    _run_parts(shared, 0)
    while atomic_load(shared, _UNFINISHED) > 0:
        _await_signal(shared, 0)


def _c_address(function: Any) -> int | None:
    return ctypes.cast(function, ctypes.c_void_p).value


def _held_lock() -> int:
    """CPython's own locks are the portable way to sleep, and need no interpreter lock."""
    lock: int = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_allocate_lock", ctypes.pythonapi))()
    if not lock:
        raise MemoryError
    ctypes.pythonapi.PyThread_acquire_lock(ctypes.c_void_p(lock), 1)
    return lock


class _ForkJoin:
    def __init__(self) -> None:
        api = ctypes.pythonapi
        give_way = ctypes.CDLL("kernel32").SwitchToThread if os.name == "nt" else ctypes.CDLL(None).sched_yield
        self._shared = aligned(_STATE + MOST_THREADS * _SLOT).view(np.int64)
        self._shared.fill(0)
        self._shared[:3] = [*map(_c_address, (api.PyThread_acquire_lock, api.PyThread_release_lock, give_way))]
        self._shared[_LOCK] = _held_lock()
        api.Py_IncRef(ctypes.py_object(self._shared))  # workers may still be spinning as the interpreter ends
        self._one_job = threading.RLock()
        # Compiled now, so that no worker is in the compiler when the process forks or ends.
        self._serve = _serve.for_types(self._shared.dtype, int)
        self._fork_and_join = _fork_and_join.for_types(self._shared.dtype, *[int] * 5)

    def serve(self, worker: int) -> None:
        if not self._shared[_LOCK + worker * _SLOT]:
            self._shared[_LOCK + worker * _SLOT] = _held_lock()
        self._serve(self._shared, worker)

    def recall(self, workers: int) -> None:
        _recall(self._shared, workers)

    def run(self, function: int, arguments: bytes, split: Split) -> None:
        with self._one_job:
            self._fork_and_join(self._shared, function, id(arguments) + _BYTES_FIELD, *split)


def run(function: int, arguments: bytes, split: Split) -> None:
    """Calls the C `function(part, first, last, arguments)` for each part. Jobs of several threads take turns."""
    if pool.scheduler is None:
        pool.install(_ForkJoin)
    pool.grow(split.threads - 1)
    assert isinstance(pool.scheduler, _ForkJoin)
    pool.scheduler.run(function, arguments, split)
