"""Reads text as people save it: UTF-8, or UTF-16 with a byte order mark, with any line ends, perhaps packed."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from dmlrun_runtime.core import packing
from dmlrun_runtime.core.errors import FileError, Source


def read_source(path: Path) -> Source:
    """A script, an instruction file or another short text."""
    with reading(path), opened_text(path) as stream:
        return Source(str(path), stream.read())


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns the system's failures into errors that name the file."""
    if "\0" in str(path):
        raise FileError(f"{str(path)!r} is not a valid file name")
    try:
        yield
    except packing.FAILURES as error:
        if str(error).startswith("Error -4 "):  # zlib's Z_MEM_ERROR, which says nothing of the file
            raise MemoryError from None
        raise FileError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


@contextmanager
def opened_text(path: Path, shown: Path | None = None, keeps_returns: bool = False) -> Iterator[IO[str]]:
    """`shown` is the name that the user knows the file by, which an unfinished write may not have given it yet."""
    try:
        with _decoded(path, "strict", "\n" if keeps_returns else None) as stream:
            yield stream
    except UnicodeError:
        line = ""
        if path.is_file():  # a pipe cannot be read again
            with _decoded(path, "replace", None) as stream:
                line = next((f":{number}" for number, text in enumerate(stream, 1) if "\ufffd" in text), ":1")
        raise FileError(f"{shown or path}{line}: this is not UTF-8 text", "save the file as UTF-8") from None


@contextmanager
def _decoded(path: Path, errors: str, newline: str | None) -> Iterator[IO[str]]:
    with path.open("rb") as file:
        raw = packing.unpacked(file)
        marked = raw.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        with io.TextIOWrapper(raw, "utf-16" if marked else "utf-8-sig", errors, newline) as stream:
            yield stream
