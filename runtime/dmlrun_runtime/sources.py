"""Reads text as people save it: UTF-8, or UTF-16 with a byte order mark, with any line ends, perhaps in a .gz."""

from __future__ import annotations

import codecs
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from dmlrun_runtime.errors import FileError, Source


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
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


@contextmanager
def opened_text(path: Path, shown: Path | None = None) -> Iterator[IO[str]]:
    """`shown` is the name that the user knows the file by, which an unfinished write may not have given it yet."""
    shown = shown or path
    try:
        with _decoded(path, shown, "strict") as stream:
            yield stream
    except UnicodeError:
        with _decoded(path, shown, "replace") as stream:
            line = next((number for number, text in enumerate(stream, 1) if "\ufffd" in text), 1)
        raise FileError(f"{shown}:{line}: this is not UTF-8 text", "save the file as UTF-8") from None


@contextmanager
def _decoded(path: Path, shown: Path, errors: str) -> Iterator[IO[str]]:
    with path.open("rb") as file:
        raw: Any = file
        if shown.suffix.lower() == ".gz":
            import gzip

            raw = gzip.GzipFile(fileobj=file)
        marked = raw.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        with io.TextIOWrapper(raw, "utf-16" if marked else "utf-8-sig", errors) as stream:
            yield stream
