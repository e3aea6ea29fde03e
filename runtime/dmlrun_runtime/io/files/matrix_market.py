"""Matrices in the Matrix Market format.

A repeated cell is the sum of its entries, as in SciPy, which writes them so.
SciPy's reader is not used: it refuses the line `0 0 0` of SystemDS's all-zero matrices.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.core.text import parse_integer
from dmlrun_runtime.core.values import Matrix, Shaped
from dmlrun_runtime.io.files import entries, pipeline
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.chunks import Chunk, chunks_of
from dmlrun_runtime.io.files.formats import MATRIX_MARKET_MARKS
from dmlrun_runtime.io.files.metadata import Metadata

_MIRROR_FACTORS = {"general": 0.0, "symmetric": 1.0, "skew-symmetric": -1.0}
_BANNER = (
    MATRIX_MARKET_MARKS,
    ("matrix",),
    ("coordinate", "array"),
    ("real", "double", "integer", "unsigned-integer", "pattern"),
    tuple(_MIRROR_FACTORS),
)


class Header(NamedTuple):
    shape: tuple[int, int]
    entries: int | None  # None for an array
    with_values: bool
    mirror: float  # what an entry is multiplied by on the other side of the diagonal


def read(location: Location, metadata: Metadata) -> Matrix:
    chunks = chunks_of(location)
    header, first = header_of(location, chunks)
    metadata.check_shape(location.path, *header.shape)
    reader = _read_array if header.entries is None else _read_coordinates
    return reader(location, header, chain([first], chunks))


def header_of(location: Location, chunks: Iterator[Chunk]) -> tuple[Header, Chunk]:
    """Reads the header, and gives what is left of the chunk where it ends."""
    banner: list[str] = []
    for chunk in chunks:
        for line, text in chunk.lines():
            if not banner:
                banner = _banner(chunk, line, text)
            elif not text.lstrip().startswith("%"):
                rest = chunk.text.split("\n", line + 1)[-1]
                return _sizes(chunk, line, text, banner), chunk.after(len(chunk.text) - len(rest))
    raise FileError(f"{location.path} ends before its line of sizes" if banner else f"{location.path} is empty")


def _banner(chunk: Chunk, line: int, text: str) -> list[str]:
    words = text.lower().split()
    for at, choices in enumerate(_BANNER):
        if at >= len(words) or words[at] not in choices:
            found = repr(text.split()[at][:60]) if at < len(words) else "nothing"
            raise chunk.error(line, f"a Matrix Market banner needs {' or '.join(choices)} here, and has {found}")
    return words


def _sizes(chunk: Chunk, line: int, text: str, banner: list[str]) -> Header:
    is_array, mirror = banner[2] == "array", _MIRROR_FACTORS[banner[4]]
    sizes = [size for word in text.split() if (size := parse_integer(word)) is not None and size >= 0]
    if not len(sizes) == len(text.split()) == (2 if is_array else 3):
        wanted = "rows and columns" if is_array else "rows, columns and entries"
        raise chunk.error(line, f"expected the numbers of {wanted}, found {text[:60]!r}")
    memory.require_shape(*sizes[:2])
    if mirror and sizes[0] != sizes[1]:
        raise chunk.error(line, f"a {banner[4]} matrix cannot be {sizes[0]}x{sizes[1]}")
    return Header((sizes[0], sizes[1]), None if is_array else sizes[2], banner[3] != "pattern", mirror)


def check_count(location: Location, found: int, declared: int | None) -> None:
    if found != declared:
        raise FileError(f"{location.path} has {found} entries, but its header declares {declared}")


def _read_coordinates(location: Location, header: Header, chunks: Iterator[Chunk]) -> Matrix:
    counts = []

    def parse(chunk: Chunk) -> entries.Entries:
        given = entries.parse(chunk, header.shape, header.with_values)
        counts.append(len(given.values))
        return mirrored(given, header.mirror)

    result, _ = entries.assembled(pipeline.in_order(parse, chunks), header.shape, adds=True)
    check_count(location, sum(counts), header.entries)
    return result


def mirrored(given: entries.Entries, factor: float) -> entries.Entries:
    """Adds the entries that a symmetry implies."""
    if not factor:
        return given
    off = given.rows != given.cols
    implied = given.cols[off], given.rows[off], given.values[off] * factor
    return entries.Entries(*map(np.concatenate, zip(implied, given, strict=True)))


def _read_array(location: Location, header: Header, chunks: Iterator[Chunk]) -> Matrix:
    """Cells come by column. With a symmetry they are those below the diagonal, and on it unless it is skew."""
    rows, cols = header.shape
    column = pipeline.stacked(list(pipeline.in_order(lambda chunk: entries.number_table(chunk, 1), chunks)), 1)
    values = storage.dense(column)[:, 0]
    skipped = int(header.mirror < 0)
    check_count(location, len(values), rows * (rows + 1) // 2 - skipped * rows if header.mirror else rows * cols)
    if not header.mirror:
        return values.reshape(cols, rows).T
    result, start = np.zeros(header.shape), 0
    for col in range(cols):
        below = values[start : start + rows - col - skipped]
        result[col, col + skipped :], result[col + skipped :, col] = below * header.mirror + 0.0, below
        start += len(below)
    return result


def header_lines(x: Shaped, nonzeros: int | None) -> bytes:
    return f"%%MatrixMarket matrix coordinate real general\n{x.shape[0]} {x.shape[1]} {nonzeros}\n".encode()


def lines(x: Matrix, metadata: Metadata) -> Iterator[bytes | memoryview]:
    yield header_lines(x, metadata.nnz)
    yield from entries.lines(x)
