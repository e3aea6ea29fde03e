"""The locks that belong to the process. A fork waits for them, so that no child starts with one taken for good."""

from __future__ import annotations

import os
from collections.abc import Callable
from threading import RLock
from typing import Any, Generic, TypeVar

T = TypeVar("T")

# A thread that holds one may take only those below it.
linking = RLock()  # while DML is compiled or linked, or a back end starts
compiling = RLock()  # while machine code is made or freed: neither ast nor LLVM is thread-safe
settings = RLock()  # while a setting of the process changes

if hasattr(os, "register_at_fork"):
    for _lock in (settings, compiling, linking):  # a fork takes the last first
        os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


class cached_property(Generic[T]):
    """That of Python 3.11 has a lock, which a fork does not wait for."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name = compute, compute.__name__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        found: Any = self if instance is None else vars(instance).setdefault(self._name, self._compute(instance))
        return found  # type: ignore[no-any-return]
