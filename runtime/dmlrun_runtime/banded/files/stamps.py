"""The parts of a file as they were when it was read. A lost band is read again, and must not come from a newer file."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.io.files.atomic import is_remote
from dmlrun_runtime.io.files.parts import FilePart


def _stamp(data: Path) -> tuple[int, int] | None:
    try:
        status = data.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns


def origin_of(path: Path) -> str:
    """The one name of a file, by which a write finds the values that were read from it."""
    return str(path) if is_remote(path) else os.path.realpath(path)


class Stamps:
    def __init__(self, parts: Iterable[FilePart]) -> None:
        self._stamps = {part: _stamp(part.data) for part in parts}

    def check(self, *parts: FilePart) -> None:
        for part in parts:
            if _stamp(part.data.absolute()) != self._stamps[part]:
                hint = "it must not change while the script runs, and on Spark every executor must see it at that path"
                raise FileError(f"a task does not find {part.path} as it was when the script read it", hint)
