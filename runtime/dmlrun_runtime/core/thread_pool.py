"""The one pool of threads that kernels share, and the workers that run a script's own code beside it."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from contextvars import copy_context
from functools import partial
from itertools import pairwise
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Generic, Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_NAME = "dmlrun-kernels"
_Inbox = SimpleQueue[Callable[[], object]]


class _ThisThread(threading.local):
    busy = False  # whether it is one of several that already share the cores


this_thread = _ThisThread()


def is_pooled(thread: threading.Thread) -> bool:
    return thread.name.startswith(_NAME)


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

    def stream(self, calls: Iterable[Callable[[], T]], workers: int) -> Iterator[T]:
        """Gives each call's result in order. Workers make the next few calls while the caller does its own work."""
        self.grow(workers)
        begun: deque[_Task[T]] = deque()
        try:
            for call in calls:
                begun.append(task := _Task(call))
                for inbox in self._inboxes[:workers]:
                    inbox.put(task.run_if_unclaimed)
                if self.scheduler:
                    self.scheduler.recall(min(workers, self.workers))
                if len(begun) > workers:
                    yield begun[0].result()
                    begun.popleft()
            while begun:
                yield begun[0].result()
                begun.popleft()
        finally:
            for task in begun:
                task.close()


class _Task(Generic[T]):
    """A call that the first thread to come makes, be that the one which needs its result."""

    def __init__(self, call: Callable[[], T]) -> None:
        self._unclaimed, self._context = [call], copy_context()
        self._running = threading.Lock()
        self._results: list[T] = []
        self._errors: list[BaseException] = []

    def run_if_unclaimed(self) -> None:
        if self._unclaimed and self._running.acquire(blocking=False):
            try:
                self._run()
            except BaseException as error:
                self._errors.append(error)
            finally:
                self._running.release()

    def _run(self) -> None:
        if self._unclaimed:
            self._results.append(self._context.run(self._unclaimed.pop()))

    def result(self) -> T:
        with self._running:
            self._run()
        if self._errors:
            raise self._errors.pop()
        return self._results.pop()

    def close(self) -> None:
        """Waits for the call if it has begun, and otherwise drops it."""
        with self._running:
            self._unclaimed.clear()
            self._results.clear()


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


class Stopped(BaseException):
    """Ends a worker's thread. Raising it from outside stops a script at no cost to its linked code."""


class ThreadWorkers(Generic[T, R]):
    """Threads that turn tasks into results, for parfor and paramserv. However the `with` ends, none outlives it.

    They are not the pool's, because they may outnumber the cores, wait for each other and be interrupted anywhere.
    """

    def __init__(self, patience: float = 0.0) -> None:
        self._patience = patience  # seconds that a busy thread has to end by itself, before it is interrupted
        self._tasks: SimpleQueue[T | None] = SimpleQueue()
        self._results: SimpleQueue[R] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._pending = 0
        self._lock = threading.Lock()
        self._serving: set[int] = set()
        self._closed = False

    def start(self, size: int, serve: Callable[[Callable[[], T | None], Callable[[R], None]], None]) -> int:
        """Runs `serve(take, give)` on as many threads as the system allows, and counts them. `take` ends with None."""
        with suppress(RuntimeError):
            for _ in range(size):
                run = partial(copy_context().run, self._run, partial(serve, self._tasks.get, self._results.put))
                thread = threading.Thread(None, run, f"dmlrun-worker-{len(self._threads) + 1}", daemon=True)
                thread.start()
                self._threads.append(thread)
        return len(self._threads)

    def _run(self, serve: Callable[[], None]) -> None:
        this_thread.busy = True
        with suppress(Stopped):
            with self._lock:
                if self._closed:
                    return
                self._serving.add(threading.get_ident())
            try:
                serve()
            finally:
                with self._lock:
                    self._serving.remove(threading.get_ident())

    def send(self, task: T) -> None:
        self._pending += 1
        self._tasks.put(task)

    def add_result(self, result: R) -> None:
        """Queues the result of a task that the caller ran itself."""
        self._pending += 1
        self._results.put(result)

    def receive(self) -> R | None:
        """Gives the next result, or None if no task is left."""
        while self._pending:
            with suppress(Empty):  # a Ctrl-C that comes just before a wait begins does not end it
                result = self._results.get(timeout=0.2)
                self._pending -= 1
                return result
        return None

    def __enter__(self) -> ThreadWorkers[T, R]:
        return self

    def __exit__(self, *_: object) -> None:
        from ctypes import c_ulong, py_object, pythonapi

        for _thread in self._threads:
            self._tasks.put(None)
        deadline = monotonic() + self._patience
        for thread in self._threads if self._patience else ():
            thread.join(max(0.0, deadline - monotonic()))
        with self._lock:
            self._closed = True
            for ident in self._serving if self._pending else ():
                pythonapi.PyThreadState_SetAsyncExc(c_ulong(ident), py_object(Stopped))
        for thread in self._threads:
            thread.join()


pool = ThreadPool()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=pool.reset)
