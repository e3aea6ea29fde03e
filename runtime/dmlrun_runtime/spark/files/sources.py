"""What the readers share: the parts of a file as they were when it was read, and work dealt out by the piece."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from dmlrun_runtime.errors import FileError
from dmlrun_runtime.files.chunks import Part
from dmlrun_runtime.spark.back_end import running_jobs
from dmlrun_runtime.spark.graph import Node
from dmlrun_runtime.spark.layout import Layout, bounds_for
from dmlrun_runtime.spark.operators import COSTLY


def _stamp(part: Part) -> tuple[int, int] | None:
    try:
        status = part.data.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns


class Stamps:
    """A lost band is read again, and must not come from a newer file."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self._stamps = {part: _stamp(part) for part in parts}

    @contextmanager
    def unchanged(self, parts: Iterable[Part]) -> Iterator[None]:
        for part in parts:
            if _stamp(part) != self._stamps[part]:
                hint = "every executor must see it at the same path, and it must not change while the script runs"
                raise FileError(f"an executor does not find {part.path} as it was when the script read it", hint)
        yield


def of_units(function: Callable[[int], Any], count: int, size: float = 0.0) -> Node:
    """A node whose "rows" are units of work of that size, such as ranges of a file, each a band by itself."""
    layout = Layout(bounds_for(count, running_jobs().spark.defaultParallelism, 1), 1)
    return Node(lambda span: function(span.start), [], layout, size, COSTLY)
