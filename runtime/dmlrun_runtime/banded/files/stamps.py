"""The parts of a file as they were when it was read. A lost band is read again, and must not come from a newer file."""

from __future__ import annotations

from collections.abc import Iterable

from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.io.files.parts import FilePart


def _stamp(part: FilePart) -> tuple[int, int] | None:
    try:
        status = part.data.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns


class Stamps:
    def __init__(self, parts: Iterable[FilePart]) -> None:
        self._stamps = {part: _stamp(part) for part in parts}

    def check(self, *parts: FilePart) -> None:
        for part in parts:
            if _stamp(part) != self._stamps[part]:
                hint = "every executor must see it at the same path, and it must not change while the script runs"
                raise FileError(f"an executor does not find {part.path} as it was when the script read it", hint)
