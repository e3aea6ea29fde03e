"""Workers, as threads or as forked processes. Leaving the `with` ends them, whatever they are doing."""

from __future__ import annotations

import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from contextvars import copy_context
from ctypes import CDLL, c_ulong, py_object, pythonapi
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, TypeAlias

from dmlrun.execution.parfor.pacing import Outcome
from dmlrun_runtime.core.thread_pool import next_from

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

# Runs a worker, given how to take a task (None ends it) and how to give an outcome.
Serve: TypeAlias = "Callable[[Callable[[], range | None], Callable[[Outcome], None]], None]"
_PR_SET_PDEATHSIG = 1


class _Stopped(BaseException):
    """Raised in a thread from outside: the one way to end an iteration that costs linked code nothing."""


class Threads(AbstractContextManager["Threads"]):
    def __init__(self) -> None:
        self._tasks: SimpleQueue[range | None] = SimpleQueue()
        self._outcomes: SimpleQueue[Outcome] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._pending = 0
        self._lock = threading.Lock()
        self._serving: set[int] = set()
        self._closed = False

    def start(self, size: int, serve: Serve) -> int:
        """Gives how many the system allows."""
        with suppress(RuntimeError):
            for _ in range(size):
                thread = threading.Thread(target=copy_context().run, args=(self._run, serve), daemon=True)
                thread.start()
                self._threads.append(thread)
        return len(self._threads)

    def _run(self, serve: Serve) -> None:
        with suppress(_Stopped):
            with self._lock:
                if self._closed:
                    return
                self._serving.add(threading.get_ident())
            serve(self._tasks.get, self._outcomes.put)
            with self._lock:
                self._serving.remove(threading.get_ident())

    def send(self, task: range) -> None:
        self._pending += 1
        self._tasks.put(task)

    def receive(self) -> Outcome | None:
        """None if no outcome will come."""
        if not self._pending:
            return None
        outcome = next_from(self._outcomes)
        self._pending -= 1
        return outcome

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
            for ident in self._serving if self._pending else ():
                pythonapi.PyThreadState_SetAsyncExc(c_ulong(ident), py_object(_Stopped))
        for _thread in self._threads:
            self._tasks.put(None)
        for thread in self._threads:
            thread.join()


def _end_with(parent: int) -> None:
    """However it ends, and even in the middle of a kernel."""
    if sys.platform == "linux":
        CDLL(None).prctl(_PR_SET_PDEATHSIG, c_ulong(signal.SIGKILL))
    if os.getppid() != parent:
        os._exit(1)


class Processes(AbstractContextManager["Processes"]):
    """Each starts with the program and its inputs, whose pages it shares. Only tasks and outcomes are sent."""

    def __init__(self) -> None:
        self._processes: list[BaseProcess] = []
        self._idle: list[Connection] = []
        self._busy: list[Any] = []

    def start(self, size: int, serve: Serve) -> int:
        from multiprocessing import get_context

        context = get_context("fork")
        with warnings.catch_warnings(), suppress(OSError):
            warnings.simplefilter("ignore", DeprecationWarning)  # about BLAS's threads, which it ends for a fork
            for _ in range(size):
                ours, theirs = context.Pipe()
                process = context.Process(target=self._child, args=(serve, ours, theirs, os.getpid()), daemon=True)
                with theirs:
                    process.start()
                self._processes.append(process)
                self._idle.append(ours)
        return len(self._processes)

    def _child(self, serve: Serve, ours: Connection, theirs: Connection, parent: int) -> None:
        _end_with(parent)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for connection in (ours, *self._idle):  # so that it sees the end of its pipe if the parent dies
            connection.close()
        with suppress(EOFError, OSError):
            serve(theirs.recv, theirs.send)

    def send(self, task: range) -> None:
        self._busy.append(self._idle.pop(0))
        with suppress(OSError):  # `receive` finds that it has gone
            self._busy[-1].send(task)

    def receive(self) -> Outcome | None:
        from multiprocessing.connection import wait

        if not self._busy:
            return None
        connection = self._busy.pop(self._busy.index(wait(self._busy)[0]))
        self._idle.append(connection)
        try:
            return connection.recv()  # type: ignore[no-any-return]
        except (EOFError, OSError):
            return None

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.join()
        for connection in (*self._idle, *self._busy):
            connection.close()


Team: TypeAlias = Threads | Processes
