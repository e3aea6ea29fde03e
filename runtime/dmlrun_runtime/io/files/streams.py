"""Pipes, devices and open descriptors. They can be used only once and in order, so a temporary file stands in."""

from __future__ import annotations

import os
import re
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO

from dmlrun_runtime.io.files.atomic import is_remote

_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/([0-9]{1,9})")
_STANDARD = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}
_MOST_LINKS = 40


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as /dev/stdout stands for, itself or through links."""
    name = os.path.abspath(path)
    for _ in range(_MOST_LINKS):
        if name in _STANDARD:
            return _STANDARD[name]
        if match := _DESCRIPTOR.fullmatch(name):
            return int(match[1])
        if not os.path.islink(name):
            break
        name = os.path.normpath(os.path.join(os.path.dirname(name), os.readlink(name)))
    return None


def is_stream(path: Path) -> bool:
    """Whether a path is a stream. /dev/stdout is one even if it leads to a file, as the shell may be appending."""
    if is_remote(path):
        return False
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)) or _descriptor(path) is not None


def _opened(path: Path, mode: str) -> IO[bytes]:
    """A file that the shell has opened is read from its start each time, and written to where the shell left it."""
    descriptor = None if mode == "rb" and path.is_file() else _descriptor(path)
    return path.open(mode) if descriptor is None else open(descriptor, mode, closefd=False)


@contextmanager
def _stand_in() -> Iterator[Path]:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="dmlrun-") as folder:
        yield Path(folder, "data")


@contextmanager
def received(path: Path) -> Iterator[Path]:
    """A file with all that the stream gives."""
    with _stand_in() as copy:
        with _opened(path, "rb") as stream, copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield copy


def as_local(path: Path) -> AbstractContextManager[Path]:
    """The file itself, or a copy of an object, for a library that opens or maps files by name."""
    return received(path) if is_remote(path) else nullcontext(path)


@contextmanager
def sent(path: Path) -> Iterator[Path]:
    """The name of a file to write, which then goes into the stream, after what the script has printed."""
    with _stand_in() as copy:
        yield copy
        if sys.stdout:
            sys.stdout.flush()
        with copy.open("rb") as file, _opened(path, "wb") as stream:
            shutil.copyfileobj(file, stream)
