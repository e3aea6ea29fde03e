"""Forked processes, with the methods of `ThreadWorkers`. Leaving the `with` ends them, whatever they are doing."""

from __future__ import annotations

import os
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from ctypes import CDLL, c_ulong
from typing import TYPE_CHECKING, Any, TypeAlias

from dmlrun.execution.parfor.scheduler import TaskOutcome
from dmlrun_runtime.state import budget

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

# Runs a worker, given how to take a task (None ends it) and how to give an outcome.
Serve: TypeAlias = "Callable[[Callable[[], range | None], Callable[[TaskOutcome], None]], None]"
_PR_SET_PDEATHSIG = 1


def _end_with(parent: int) -> None:
    """However it ends, and even in the middle of a kernel."""
    if sys.platform == "linux":
        CDLL(None).prctl(_PR_SET_PDEATHSIG, c_ulong(signal.SIGKILL))
    if os.getppid() != parent:
        os._exit(1)


class ProcessWorkers(AbstractContextManager["ProcessWorkers"]):
    """Each starts with the program and its inputs, whose pages it shares. Only tasks and outcomes are sent."""

    def __init__(self) -> None:
        self._processes: list[BaseProcess] = []
        self._idle: list[Connection] = []
        self._busy: list[Any] = []
        self._size = 1

    def start(self, size: int, serve: Serve) -> int:
        from multiprocessing import get_context

        context, self._size = get_context("fork"), size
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
        budget.divide(self._size)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for connection in (ours, *self._idle):  # so that it sees the end of its pipe if the parent dies
            connection.close()
        with suppress(EOFError, OSError):
            serve(theirs.recv, theirs.send)

    def send(self, task: range) -> None:
        self._busy.append(self._idle.pop(0))
        with suppress(OSError):  # `receive` finds that it has gone
            self._busy[-1].send(task)

    def receive(self) -> TaskOutcome | None:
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
