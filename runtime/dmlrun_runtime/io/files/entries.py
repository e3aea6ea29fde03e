"""Matrices as lists of entries, each a row, a column and a value: what i-j-v, Matrix Market and LIBSVM share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse
from dmlrun_runtime.io.files import numbers, pipeline
from dmlrun_runtime.io.files.chunks import Chunk
from dmlrun_runtime.kernels.frames import notation

NO_CELLS = b"0 0 0\n"  # the whole list, if there is no entry

_DTYPES = (np.int32, np.int32, np.float64)  # of the fields of Entries
_STYLES = [notation.Style(notation.INTEGER, " "), notation.Style(notation.DOUBLE, "\n")]


class Entries(NamedTuple):
    """Indexes count from 0."""

    rows: Any
    cols: Any
    values: Dense


def number_table(chunk: Chunk, width: int) -> Dense:
    """Parses lines of `width` numbers between blanks. Row r of the result is the r-th of `chunk.lines()`."""
    if numbers.worth_bulk(chunk) and (fields := numbers.split_fields(chunk.text, " \t")).has_width(width):
        values = fields.numbers()
        if values is not None:
            return values.reshape(-1, width)
    cells = []
    for line, text in chunk.lines():
        if len(words := text.split()) != width:
            hint = 'a table needs format="csv"' if any(sep in text for sep in ",;") else ""
            raise chunk.error(line, f"expected {width} numbers with spaces between, found {text[:60]!r}", hint)
        for word in words:
            if (value := numbers.number(word)) is None:
                raise chunk.error(line, f"{word[:60]!r} is not a number")
            cells.append(value)
    return np.array(cells, np.float64).reshape(-1, width)


def parse(chunk: Chunk, shape: tuple[int, int], with_values: bool = True) -> Entries:
    """Parses lines `i j v`, or `i j` for a one. `0 0 0` is no entry."""
    table = number_table(chunk, 3 if with_values else 2)
    rows, cols = table[:, 0].astype(np.int32), table[:, 1].astype(np.int32)
    inside = (rows == table[:, 0]) & (cols == table[:, 1])
    inside &= (rows > 0) & (rows <= shape[0]) & (cols > 0) & (cols <= shape[1])
    if not inside.all():
        if len(wrong := np.flatnonzero(~inside & table.any(axis=1))):
            line, text = list(chunk.lines())[wrong[0]]
            place = ", ".join(text.split()[:2])
            message = f"the cell [{place}] is not inside the declared {shape[0]}x{shape[1]}"
            raise chunk.error(line, message, "indexes are whole numbers from 1")
        table, rows, cols = table[inside], rows[inside], cols[inside]
    return Entries(rows - 1, cols - 1, table[:, 2].copy() if with_values else np.ones(len(table)))


def assembled(batches: Iterable[Entries], shape: tuple[int, int], adds: bool = False) -> tuple[Matrix, int]:
    """The matrix and the number of entries. The last of a repeated cell wins, unless `adds` sums them."""
    held = [bytearray() for _ in _DTYPES]  # these grow in place, so that no entry is held twice
    count, batches = 0, iter(batches)
    while storage.prefers_sparse(*shape, count):
        if (batch := next(batches, None)) is None:
            return _sparse(_viewed(held), shape, adds), count
        for buffer, array, dtype in zip(held, batch, _DTYPES, strict=True):
            buffer.extend(np.ascontiguousarray(array, dtype).data)
        count += len(batch.values)
    memory.require_dense(*shape)
    result, count = np.zeros(shape), 0
    for rows, cols, values in chain([_viewed(held)], batches):
        if adds:
            np.add.at(result.ravel(), rows.astype(np.int64) * shape[1] + cols, values)
        else:
            result[rows, cols] = values
        count += len(values)
    return result, count


def _viewed(held: list[bytearray]) -> Entries:
    return Entries(*(np.frombuffer(buffer, dtype) for buffer, dtype in zip(held, _DTYPES, strict=True)))


def _sparse(given: Entries, shape: tuple[int, int], adds: bool) -> Matrix:
    memory.require(shape[0] * 16, f"a sparse {shape[0]}x{shape[1]} matrix")
    (rows, cols, values), count = given, len(given.values)
    if (rows[1:] >= rows[:-1]).all() and ((rows[1:] > rows[:-1]) | (cols[1:] > cols[:-1])).all():
        starts = np.searchsorted(rows, np.arange(shape[0] + 1, dtype=np.int32))
        return storage.sparse((values, cols, starts.astype(np.int32) if count < 2**31 else starts), shape)
    result = storage.sparse((values, (rows, cols)), shape)
    if adds or result.nnz == count:
        return result
    # SciPy has added up the repeated cells.
    last = count - 1 - np.unique((rows.astype(np.int64) * shape[1] + cols)[::-1], return_index=True)[1]
    return storage.sparse((values[last], (rows[last], cols[last])), shape)


def of_band(band: Matrix) -> Entries:
    """The non-zeros, by row."""
    if not is_sparse(band):
        rows, cols = np.nonzero(is_set := band != 0)
        return Entries(rows, cols, band[is_set])
    is_set = band.data != 0
    return Entries(storage.stored_rows(band)[is_set], band.indices[is_set], band.data[is_set])


def lines(x: Matrix, top: int = 0) -> Iterator[bytes | memoryview]:
    """Writes `i j v` for each non-zero. `top` rows of the file's matrix are above these."""

    def band_text(band: slice) -> bytes | memoryview:
        rows, cols, values = of_band(x[band])
        table = np.column_stack([rows + (top + band.start + 1.0), cols + 1.0, values])
        return notation.text_of(table.ravel(), np.tile(np.array([0, 0, 1], np.uint8), len(table)), _STYLES)

    return pipeline.in_order(band_text, pipeline.stored_ranges(x))
