"""What kernels remember about a matrix for the rest of a run, or until it is freed."""

from __future__ import annotations

from functools import partial
from typing import Any, Generic, TypeVar
from weakref import ref

from dmlrun_runtime.state import session

T = TypeVar("T")


class _Notebook:
    def __init__(self) -> None:
        self.entries: dict[object, tuple[Any, ref[Any]]] = {}

    def __del__(self) -> None:
        self.entries.clear()  # they refer to their table, so the collector would free them late


class Notes(Generic[T]):
    """Notes on one subject. None outlives its run, as the caller may then change the matrix."""

    def get(self, x: object) -> T | None:
        run = session.ACTIVE.get(None)
        entry = run and run.notebook and run.notebook.entries.get((self, id(x)))
        return entry[0] if entry else None

    def put(self, x: Any, note: T) -> None:
        run = session.of_this_run()
        notebook = run.notebook = run.notebook or _Notebook()
        key = (self, id(x))
        notebook.entries[key] = note, ref(x, partial(notebook.entries.pop, key))
