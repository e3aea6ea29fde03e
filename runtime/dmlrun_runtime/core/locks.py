"""The locks that belong to the process. A fork waits for them, so that no child starts with one taken for good."""

from __future__ import annotations

import _imp
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from threading import RLock, get_ident
from time import monotonic, sleep
from types import FrameType
from typing import Any, Generic, TypeVar

T = TypeVar("T")

# A thread that holds one may take only those below it.
linking = RLock()  # while DML is compiled or linked, or a back end starts
compiling = RLock()  # while machine code is made or freed: neither ast nor LLVM is thread-safe
settings = RLock()  # while a setting of the process changes

_SECONDS_FOR_IMPORTS = 30  # one of them may be waiting for the thread that forks


def _is_importing(frame: FrameType | None) -> bool:
    """Whether a thread is in an import that our code began, such as a kernel's first use of SciPy."""
    in_import = False
    while frame:
        if in_import and str(frame.f_globals.get("__name__")).startswith("dmlrun"):
            return True
        in_import |= frame.f_code.co_filename == "<frozen importlib._bootstrap>"
        frame = frame.f_back
    return False


def _take_all() -> None:
    """Takes every lock, and waits for imports too: the child of a fork would get half of a module that is loading."""
    deadline = monotonic() + _SECONDS_FOR_IMPORTS
    while True:
        for lock in (linking, compiling, settings):
            lock.acquire()
        _imp.acquire_lock()  # no import can begin now
        others = [frame for thread, frame in sys._current_frames().items() if thread != get_ident()]
        if not any(map(_is_importing, others)) or monotonic() > deadline:
            return
        _release_all()
        sleep(0.005)


def _release_all() -> None:
    for release in (_imp.release_lock, settings.release, compiling.release, linking.release):
        with suppress(RuntimeError):  # a Ctrl-C may have ended the wait for it
            release()


if hasattr(os, "register_at_fork"):
    # These hold locks over a fork too, which an import may need. The hook that is registered last runs first.
    with suppress(RuntimeError):  # the interpreter is ending
        import_module("logging")
        import_module("concurrent.futures.thread")
    os.register_at_fork(before=_take_all, after_in_parent=_release_all, after_in_child=_release_all)


class cached_property(Generic[T]):
    """A cached property with no lock. Python 3.11's has one, which a fork does not wait for."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name = compute, compute.__name__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        found: Any = self if instance is None else vars(instance).setdefault(self._name, self._compute(instance))
        return found  # type: ignore[no-any-return]
