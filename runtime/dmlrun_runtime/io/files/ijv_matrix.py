"""Matrices in SystemDS's `text` format: a line `i j v` for each non-zero."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.core.values import Matrix
from dmlrun_runtime.io.files import entries, pipeline
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.chunks import Chunk, chunks_of
from dmlrun_runtime.io.files.metadata import Metadata


def read(location: Location, metadata: Metadata) -> Matrix:
    shape, chunks = opened(location, metadata)
    result, count = entries.assembled(pipeline.in_order(lambda chunk: entries.parse(chunk, shape), chunks), shape)
    check_count(location, count, metadata)
    return result


def check_count(location: Location, found: int, metadata: Metadata) -> None:
    if found < (metadata.nnz or 0):
        message = f"{location.path} has {found} entries, but is declared to have {metadata.nnz} non-zeros"
        raise FileError(message, "it may have been cut short")


def opened(location: Location, metadata: Metadata) -> tuple[tuple[int, int], Iterator[Chunk]]:
    if metadata.rows is None or metadata.cols is None:
        hint = 'give rows and cols if its lines are "i j v", and otherwise its format, such as format="csv"'
        raise FileError(f"cannot read {location.path} in the format text, as its size is not known", hint)
    chunks = chunks_of(location)
    if (first := next(chunks, None)) is None:
        raise FileError(f"{location.path} is empty", "a matrix of zeros has the line 0 0 0")
    return (metadata.rows, metadata.cols), chain([first], chunks)


def lines(x: Matrix, metadata: Metadata) -> Iterator[bytes | memoryview]:
    return entries.lines(x) if metadata.nnz else iter([entries.NO_CELLS])
