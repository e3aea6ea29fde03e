"""Reads cells, rows and columns of a sparse matrix, at a cost that depends on the part and not on the whole."""

from __future__ import annotations

from bisect import bisect_left
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Matrix, Sparse
from dmlrun_runtime.kernels.layout import sparse_moves
from dmlrun_runtime.state.notes import Notes

Line: TypeAlias = tuple[Any, Any]  # the sorted positions of a row's or a column's stored cells, and their values

_SCANS_BEFORE_TURNING = 2
_BANDS = 16  # a first guess is that a loop reads no further than this share of the columns


class _Turned(NamedTuple):
    """The transpose of some columns of a matrix."""

    first: int
    band: Sparse


_COLUMNS = Notes[int | _Turned]()  # or how often the matrix has been scanned for some


def cell(x: Sparse, row: int, col: int) -> float:
    stop = x.indptr.item(row + 1)
    at = bisect_left(x.indices.data, col, x.indptr.item(row), stop)
    return x.data.item(at) if at < stop and x.indices.item(at) == col else 0.0


def line(x: Sparse, axis: int, index: int) -> Line:
    """Returns a row, or on axis 1 a column."""
    lines = x
    if axis:
        if not (turned := _turned(x, index, index + 1)):
            found = np.flatnonzero(x.indices == index)
            return x.indptr.searchsorted(found.astype(x.indptr.dtype), "right") - 1, x.data[found]
        lines, index = turned.band, index - turned.first
    start, stop = lines.indptr.item(index), lines.indptr.item(index + 1)
    return lines.indices[start:stop], lines.data[start:stop]


def vector(stored: Line, axis: int, span: slice, length: int) -> Matrix:
    """Returns a span of a line of this length, as a matrix."""
    (positions, values), size = stored, span.stop - span.start
    if size < length:
        start, stop = positions.searchsorted((span.start, span.stop))
        positions, values = positions[start:stop] - span.start, values[start:stop]
    if axis or size < storage.SPARSE_FROM:
        cells = np.zeros(size)
        cells[positions] = values
        return cells.reshape((size, 1) if axis else (1, size))
    ends = np.array((0, len(values)), positions.dtype)
    return storage.settle(storage.from_arrays(values.copy(), positions.copy(), ends, (1, size)))


def block(x: Sparse, rows: slice, cols: slice) -> Matrix:
    height, width = rows.stop - rows.start, cols.stop - cols.start
    is_narrow = _BANDS * width <= x.shape[1] and _BANDS * height > x.shape[0]
    if height == 1:
        return vector(line(x, 0, rows.start), 0, cols, x.shape[1])
    if width == 1 and is_narrow:
        return vector(line(x, 1, cols.start), 1, rows, x.shape[0])
    if width == x.shape[1]:
        return storage.settle(_rows(x, rows))
    if is_narrow and (turned := _turned(x, cols.start, cols.stop)):
        part = sparse_moves.transposed(_rows(turned.band, slice(cols.start - turned.first, cols.stop - turned.first)))
        return storage.settle(_rows(part, rows))
    return storage.settle(sparse_moves.window(x, rows, cols))


def _rows(x: Sparse, rows: slice) -> Sparse:
    """A small part is a copy, so that it does not keep all of the matrix alive."""
    ends = x.indptr[rows.start : rows.stop + 1]
    data, indices = x.data[ends[0] : ends[-1]], x.indices[ends[0] : ends[-1]]
    if 2 * len(data) < len(x.data):
        data, indices = data.copy(), indices.copy()
    return storage.from_arrays(data, indices, ends - ends[0], (len(ends) - 1, x.shape[1]))


def _turned(x: Sparse, first: int, stop: int) -> _Turned | None:
    """Returns a transpose that has these columns, once the scans for columns of `x` have cost about as much."""
    note = _COLUMNS.get(x) or 0
    if isinstance(note, _Turned) and note.first <= first and stop <= note.first + note.band.shape[0]:
        return note
    if isinstance(note, int) and note < _SCANS_BEFORE_TURNING:
        _COLUMNS.put(x, note + 1)
        return None
    if not memory.fits(8 * (x.data.nbytes + x.shape[1])):
        return None
    if isinstance(note, int):
        band = slice(first, min(max(stop, first + x.shape[1] // _BANDS), x.shape[1]))
        note = _Turned(first, sparse_moves.transposed(sparse_moves.window(x, slice(0, x.shape[0]), band)))
    else:
        note = _Turned(0, sparse_moves.transposed(x))
    _COLUMNS.put(x, note)
    return note
