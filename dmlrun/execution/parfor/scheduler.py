"""Chooses between the plain loop, threads and processes, from what a parfor's iterations have taken so far."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from dmlrun_runtime.core import memory, parallel, rates
from dmlrun_runtime.core.extras import if_imported
from dmlrun_runtime.core.thread_pool import is_pooled
from dmlrun_runtime.core.values import Value, is_sparse
from dmlrun_runtime.state import session

# In seconds.
_CHUNK = 0.02  # between looks at the clock, and for one task
_PAST_WARMING_UP = 0.5  # an iteration this long is not mere importing and compiling
_WORK_FOR_COMPILING = 2 * rates.LOAD_LLVM  # over all the runs of the loop
_WAIT_FOR_MACHINE_CODE = 0.2  # a plain loop of quick iterations may move there, which would beat any workers

_LARGE_INPUT = 2**25  # bytes
_ROUNDS_TO_SPARE_ONE = 4
# A child cannot use its parent's device or connections.
_NO_FORK_WITH = ("cupy", "sqlalchemy", "pyspark", "dmlrun_runtime.spark.back_end", "pyarrow.flight")


class ParforPolicy:
    """`auto`, or `serial`, `threads` or `processes` for every loop that allows it."""

    mode = os.environ.get("DMLRUN_PARFOR", "auto")


class Allocation(NamedTuple):
    """How many workers a loop gets, and whether they are processes."""

    forks: bool
    size: int


class ParforScheduler:
    """Keeps the timings of one parfor from run to run, and allocates its workers."""

    def __init__(self, most_workers: int | None, may_fork: bool) -> None:
        self.most_workers = most_workers or sys.maxsize
        self._may_fork = may_fork
        self.iteration = 0.0  # seconds, when serial
        self._latest = 0.0
        self._cores_used = 1.0  # by the kernels of a serial iteration
        self._spent = 0.0
        self._too_slow = {False: 0.0, True: 0.0}  # seconds per iteration at which threads, and processes, lost
        self._was_faster = False

    def record(self, count: int, seconds: float, processor_seconds: float) -> int:
        """Notes a serial chunk, and gives the length of the next."""
        each = seconds / count
        # The lesser of two, since one chunk may have paid for an import or a compilation.
        self.iteration = each if each > _PAST_WARMING_UP else min(each, self._latest)
        self._latest = each
        self._spent += seconds
        self._cores_used = processor_seconds / seconds if seconds else 1.0
        if each < rates.FORKED_STEP:
            return 4 * count
        return max(1, min(4 * count, int(_CHUNK / each)))

    def wants_workers(self, count: int, starting: bool) -> bool:
        if ParforPolicy.mode != "auto":
            return ParforPolicy.mode != "serial"
        if starting and not self._was_faster:
            return self._is_too_short_to_measure(count)
        return self.iteration >= rates.FORKED_STEP and bool(self._candidates(count))

    def allocate(self, count: int, inputs: Sequence[Value], results: Sequence[Value]) -> Allocation | None:
        if ParforPolicy.mode != "auto":
            has_back_ends = session.current().places.started  # a child would lack their threads
            forks = ParforPolicy.mode == "processes" and not has_back_ends
            return Allocation(forks, min(max(2, parallel.cores()), self.most_workers))
        largest = max(map(_bytes, inputs), default=0)
        if self._is_too_short_to_measure(count) and largest >= _LARGE_INPUT:
            options = [Allocation(False, self._workers(count))]
        else:
            options = self._candidates(count)
        sending = sum(map(_bytes, results)) * rates.PIPE_BYTE
        if len(options) > 1 and sending > self.iteration * count / options[0].size:
            options.reverse()
        room = memory.capacity() // (2 * largest + 1)  # each worker may have a temporary or two of that size
        return (
            options[0]._replace(size=min(options[0].size, room)) if options and min(options[0].size, room) > 1 else None
        )

    def _workers(self, count: int) -> int:
        return min(parallel.cores(), self.most_workers, count)

    def _is_too_short_to_measure(self, count: int) -> bool:
        return not self._spent and 1 < parallel.cores() <= count <= _ROUNDS_TO_SPARE_ONE * parallel.cores()

    def _candidates(self, count: int) -> list[Allocation]:
        """Lists the allocations that may be faster than the plain loop, best first."""
        work, size = self.iteration * count, self._workers(count)
        if work < rates.START_WORKERS or size < 2 or size < min(parallel.cores(), self._cores_used):
            return []
        if self.iteration < rates.INTERPRETED_STEP and self._spent < _WAIT_FOR_MACHINE_CODE:
            return []
        options = []
        if work >= 5 * rates.START_PROCESS and self._may_fork and _can_fork():
            options.append(Allocation(True, min(size, int(work / rates.START_PROCESS))))
        if self.iteration >= rates.THREADED_STEP and work + self._spent >= _WORK_FOR_COMPILING:
            options.append(Allocation(False, size))
        return [each for each in options if self.iteration > 1.5 * self._too_slow[each.forks]]

    def task_length(self, count: int, allocation: Allocation) -> int:
        """Tasks shrink towards the end, so that the workers finish together."""
        return max(1, min(int(_CHUNK / (self.iteration or inf)), count // (4 * allocation.size)))

    def is_still_faster(self, allocation: Allocation, count: int, seconds: float) -> bool:
        """Judges the workers by the iterations that they have finished."""
        if ParforPolicy.mode != "auto":
            return True
        self._was_faster = seconds / count < (self.iteration or inf)
        if not self._was_faster:
            self._too_slow[allocation.forks] = seconds / count
        return self._was_faster

    def finish(self, count: int, working_seconds: float) -> None:
        """The next run starts with workers only if this one had enough for them."""
        self.iteration = self._latest = min(self.iteration or inf, working_seconds / count)
        self._spent += working_seconds

    def give_up(self, allocation: Allocation) -> None:
        self._too_slow[allocation.forks], self._was_faster = inf, False


def _bytes(value: Value) -> int:
    if is_sparse(value):
        return int(value.data.nbytes + value.indices.nbytes)
    return int(value.nbytes) if any(getattr(value, "strides", ())) else 0


def _can_fork() -> bool:
    """Not if another thread may hold a lock. Those of the kernels' pool are idle between instructions."""
    if sys.platform != "linux" or any(name in sys.modules for name in _NO_FORK_WITH):
        return False
    if (processes := if_imported("multiprocessing")) and processes.current_process().daemon:
        return False
    here = threading.current_thread()
    return all(thread is here or is_pooled(thread) for thread in threading.enumerate())


class TaskOutcome(NamedTuple):
    task: range
    journal: session.Journal
    seconds: float
    error: Exception | None = None
