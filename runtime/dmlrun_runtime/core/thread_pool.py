"""The one pool of threads that kernels share, and the jobs in Python that it runs."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from contextvars import copy_context
from functools import partial
from itertools import pairwise
from queue import Empty, SimpleQueue
from typing import Generic, Protocol, TypeVar

T = TypeVar("T")

_NAME = "dmlrun-kernels"
_Inbox = SimpleQueue[Callable[[], object]]


class _ThisThread(threading.local):
    busy = False  # whether it is one of several that already share the cores


this_thread = _ThisThread()


def is_pooled(thread: threading.Thread) -> bool:
    return thread.name.startswith(_NAME)


def next_from(queue: SimpleQueue[T]) -> T:
    """Wakes now and then, as a Ctrl-C that comes just before a wait begins does not end it."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=0.2)


class Scheduler(Protocol):
    """Machine code in which workers wait, and run native loops, without the interpreter lock."""

    def serve(self, worker: int) -> None:
        """Returns once the worker has been recalled."""

    def recall(self, workers: int) -> None:
        """Brings workers 1 to `workers` back to Python."""


class ThreadPool:
    """Workers count from 1, as the thread that brings a job works on it too. They start when they are first needed.

    No job waits for a worker to arrive: what the late ones have not begun, the others do.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Forgets all workers, as the child of a fork must."""
        self.scheduler: Scheduler | None = None
        self._inboxes: list[_Inbox] = []
        self._lock = threading.Lock()

    @property
    def workers(self) -> int:
        return len(self._inboxes)

    def grow(self, workers: int) -> None:
        """Starts threads until there are so many, or the system refuses one."""
        if len(self._inboxes) >= workers:
            return
        with self._lock:
            while (worker := len(self._inboxes) + 1) <= workers:
                # Listed first, so that an interrupt cannot leave two threads with one number.
                self._inboxes.append(inbox := _Inbox())
                try:
                    threading.Thread(None, self._work, f"{_NAME}-{worker}", (worker, inbox), daemon=True).start()
                except RuntimeError:
                    self._inboxes.pop()
                    return

    def install(self, make: Callable[[], Scheduler]) -> None:
        """From now on, the workers wait in a scheduler."""
        with self._lock:
            self.scheduler = self.scheduler or make()
            for inbox in self._inboxes:
                inbox.put(lambda: None)

    def _work(self, worker: int, inbox: _Inbox) -> None:
        this_thread.busy = True
        while True:
            if self.scheduler and inbox.empty():
                self.scheduler.serve(worker)
            else:
                inbox.get()()

    def map(self, part: Callable[[int, int], T], bounds: Sequence[int]) -> list[T]:
        """Gives `part(start, stop)` for each two neighbouring bounds, or raises the error of the first that fails."""
        job = _Job(part, bounds)
        self.grow(len(job.helpers))
        try:
            for inbox, lock in zip(self._inboxes, job.helpers, strict=False):
                inbox.put(partial(copy_context().run, job.run_parts, lock))
            if self.scheduler:
                self.scheduler.recall(len(job.helpers))
            job.run_parts(nullcontext())
        finally:
            results, errors = job.close()
        if errors:
            raise errors.pop(min(errors))
        return [results[number] for number in range(len(results))]


class _Job(Generic[T]):
    def __init__(self, part: Callable[[int, int], T], bounds: Sequence[int]) -> None:
        self._unclaimed = deque(enumerate(partial(part, *ends) for ends in pairwise(bounds)))
        self._results: dict[int, T] = {}
        self._errors: dict[int, BaseException] = {}
        self.helpers = [threading.Lock() for _ in bounds[2:]]  # each is held while its worker is at the job

    def run_parts(self, held: AbstractContextManager[object]) -> None:
        with held:
            while self._run_next():
                pass

    def _run_next(self) -> bool:
        try:
            number, part = self._unclaimed.popleft()
        except IndexError:
            return False
        try:
            self._results[number] = part()
        except BaseException as error:
            self._unclaimed.clear()
            self._errors[number if isinstance(error, Exception) else -1] = error  # an interrupt comes before any
        return True

    def close(self) -> tuple[dict[int, T], dict[int, BaseException]]:
        """Waits for the parts that have begun. A late worker then keeps no array alive."""
        self._unclaimed.clear()
        for lock in self.helpers:
            with lock:
                pass
        outcome = self._results, self._errors
        self._results, self._errors = {}, {}
        return outcome


pool = ThreadPool()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=pool.reset)
