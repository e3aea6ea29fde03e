"""Reads one whole version of a value that another process may be replacing.

A read takes no lock, and is repeated if the files have changed meanwhile. The repeats make dmlrun's writers wait.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

from dmlrun_runtime.core.errors import DMLError, FileError
from dmlrun_runtime.io.files import atomic
from dmlrun_runtime.io.files.atomic import Location, is_remote
from dmlrun_runtime.io.files.parts import is_partition

T = TypeVar("T")

_ATTEMPTS = 4


def locate(path: Path) -> Location:
    if not is_remote(path):
        return atomic.locate(path)
    from dmlrun_runtime.io.files.remote import commits

    return commits.locate(path)


def read(path: Path, read_at: Callable[[Location], T]) -> T:
    for attempt in range(_ATTEMPTS):
        with ExitStack() as held:
            if attempt and not is_remote(path):
                with suppress(OSError):  # the folder is not this user's to write in
                    held.enter_context(atomic.paused(path))
            location = locate(path)
            version = _version(location, held)
            try:
                value = read_at(location)
            except (DMLError, OSError, EOFError):
                if version == _version(locate(path), held):
                    raise
                continue
            if version == _version(locate(path), held):
                return value
            del value  # two copies may not fit
    raise FileError(f"cannot read {path}: it keeps changing", "wait for the program that writes it, or read a copy")


def _version(location: Location, held: ExitStack) -> list[object]:
    """The files stay open, since the system gives the number of a deleted file to the next new one."""
    if is_remote(location.data):
        from dmlrun_runtime.io.files.remote import commits

        return commits.version(location)
    version: list[object] = [location]
    for path in filter(None, (location.data, location.mtd)):
        with suppress(OSError):  # the reader reports it
            handle = os.open(path, os.O_RDONLY)
            held.callback(os.close, handle)
            status = os.fstat(handle)
            version.append((path, status.st_ino, status.st_size, status.st_mtime_ns))
    with suppress(OSError):  # it is no folder, or a part has just gone
        version += _part_versions(location.data)
    return version


def _part_versions(folder: Path) -> Iterator[object]:
    """Stamps each part, as writing over one, or replacing a partition, leaves the folder itself as it was."""
    for name in sorted(os.listdir(folder)):
        if name[0] not in "_." or is_partition(name):
            status = (path := folder / name).stat()
            yield path, status.st_ino, status.st_size, status.st_mtime_ns
            if is_partition(name) and path.is_dir():
                yield from _part_versions(path)
