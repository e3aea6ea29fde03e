"""Packed text files. The name says how to write one, and its first bytes how to read it, as a pipe has no name."""

from __future__ import annotations

import io
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

HEAD_SIZE = 10  # bytes, which hold any signature

FAILURES: tuple[type[Exception], ...] = (OSError, EOFError, zlib.error)  # of reading and unpacking
with suppress(ImportError):  # Python may be built without it
    from lzma import LZMAError

    FAILURES += (LZMAError,)


class Packing(NamedTuple):
    signature: bytes  # a regular expression
    opened: Callable[[Any, str], Any]  # a stream over a file, in the mode "rb" or "wb"


def _gzip(file: Any, mode: str) -> Any:
    import gzip

    return gzip.GzipFile("", mode, compresslevel=1, fileobj=file)


def _bzip2(file: Any, mode: str) -> Any:
    import bz2

    return bz2.open(file, mode)


def _xz(file: Any, mode: str) -> Any:
    import lzma

    return lzma.open(file, mode, preset=1 if mode == "wb" else None)


def _zstandard(file: Any, mode: str) -> Any:
    import pyarrow as pa

    if mode == "wb":
        return pa.CompressedOutputStream(file, "zstd")
    return io.BufferedReader(pa.CompressedInputStream(file, "zstd"))


_BY_SUFFIX = {
    ".gz": Packing(rb"\x1f\x8b", _gzip),
    ".bz2": Packing(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)", _bzip2),
    ".xz": Packing(rb"\xfd7zXZ\0", _xz),
    ".zst": Packing(rb"\x28\xb5\x2f\xfd", _zstandard),
}


def suffix_of(path: Path) -> str:
    """Returns the suffix of a path's packing, or an empty string."""
    return suffix if (suffix := path.suffix.lower()) in _BY_SUFFIX else ""


def of_content(head: bytes) -> Packing | None:
    return next((each for each in _BY_SUFFIX.values() if re.match(each.signature, head)), None)


def packed(file: Any, suffix: str) -> Any:
    return _BY_SUFFIX[suffix].opened(file, "wb") if suffix else file


def unpacked(file: Any) -> Any:
    packing = of_content(file.peek(HEAD_SIZE))
    return packing.opened(file, "rb") if packing else file
