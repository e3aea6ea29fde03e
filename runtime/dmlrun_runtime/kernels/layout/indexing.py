"""Reads and replaces ranges and cells of a matrix. Indexes count from 1, and a range includes both ends."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.convert import to_matrix
from dmlrun_runtime.core.errors import BoundsError, ShapeError
from dmlrun_runtime.core.ownership import is_private, writable
from dmlrun_runtime.core.values import Matrix, Sparse, Value, array_module, describe, is_sparse, size_text
from dmlrun_runtime.core.views import View, inline
from dmlrun_runtime.kernels.layout import copies, sparse_moves

_ARRAY = np.ndarray
# A sparse matrix up to this size becomes dense at its first update, so that later ones copy nothing.
DENSE_FOR_UPDATES = 2**25
_HAS_ROWS = "not {detach}", (0, "<", "first_row"), ("first_row", "<=", "last_row"), "{last_row} <= len({x})"
_HAS_COLS = (0, "<", "first_col"), ("first_col", "<=", "last_col"), "{last_col} <= {x}.shape[1]"


def slices(x: Value, first_row: int, last_row: int, first_col: int, last_col: int) -> tuple[slice, slice]:
    """Python's slices for a range of a matrix or frame, which must lie inside it."""
    rows, cols = x.shape
    if not (
        (0 < first_row <= last_row <= rows or (first_row == 1 and last_row == rows))
        and (0 < first_col <= last_col <= cols or (first_col == 1 and last_col == cols))
    ):
        raise _outside(x, first_row, last_row, first_col, last_col)
    return slice(first_row - 1, last_row), slice(first_col - 1, last_col)


def _outside(x: Value, first_row: int, last_row: int, first_col: int, last_col: int) -> BoundsError:
    spans = (first_row, last_row), (first_col, last_col)
    index = ", ".join(str(first) if first == last else f"{first}:{last}" for first, last in spans)
    if min(first_row, last_row, first_col, last_col) < 1:
        hint = "indexes start at 1"
    else:
        hint = "a range cannot run backwards" if first_row > last_row or first_col > last_col else ""
    return BoundsError(f"the index [{index}] is not inside {describe(x)}", hint)


@inline(
    View("{x}[{first_row} - 1 : {last_row}]", (("first_col", "==", 1), ("last_col", "==", "{x}.shape[1]"), *_HAS_ROWS)),
    View("{x}[{first_row} - 1 : {last_row}, {first_col} - 1 : {last_col}]", (*_HAS_ROWS, *_HAS_COLS)),
)
def read(x: Matrix, first_row: int, last_row: int, first_col: int, last_col: int, detach: bool = False) -> Matrix:
    ranges = slices(x, first_row, last_row, first_col, last_col)
    part = sparse_moves.window(x, *ranges) if type(x) is not _ARRAY and is_sparse(x) else x[ranges]
    if type(part) is not _ARRAY and is_sparse(part):
        return part.toarray() if 1 in part.shape and max(part.shape) < storage.SPARSE_FROM else storage.settle(part)
    # Should a large part outlive the next update, the copy of the whole that it then forces is hardly dearer.
    return copies.copy_of(part) if detach and 4 * part.size < x.size else part


@inline(
    View(
        "{x}.item({row} - 1, {col} - 1)",
        ((0, "<", "row"), "{row} <= len({x})", (0, "<", "col"), "{col} <= {x}.shape[1]"),
    )
)
def read_cell(x: Matrix, row: int, col: int) -> float:
    try:
        if row > 0 and col > 0:
            return x.item(row - 1, col - 1) if type(x) is _ARRAY else float(x[row - 1, col - 1])
    except (IndexError, OverflowError):
        pass
    raise _outside(x, row, row, col, col)


def write(
    x: Matrix, value: Matrix | float, first_row: int, last_row: int, first_col: int, last_col: int, owned: bool = False
) -> Matrix:
    rows, cols = slices(x, first_row, last_row, first_col, last_col)
    shape = (last_row - first_row + 1, last_col - first_col + 1)
    if shape != (1, 1) if isinstance(value, float) else value.shape != shape:
        hint = f"matrix(value, {shape[0]}, {shape[1]}) fills a range" if isinstance(value, float) else ""
        raise ShapeError(f"cannot put {describe(value)} into a {shape[0]}x{shape[1]} range of {size_text(x)}", hint)
    if is_sparse(x):
        if x.shape[0] * x.shape[1] > DENSE_FOR_UPDATES:
            return _write_sparse(x, storage.sparse(to_matrix(value)), rows, cols)
        x = x.toarray()
    elif not (owned and is_private(x)):
        x = copies.copy_of(x)
    if shape[0] * shape[1] < copies.THREADED_FROM:
        x[rows, cols] = storage.dense(value)
    else:
        copies.assign(x[rows, cols], storage.dense(value))
    return x


def write_cell(x: Matrix, value: float, row: int, col: int, owned: bool = False) -> Matrix:
    if type(x) is not _ARRAY:
        return write(x, value, row, row, col, col, owned)
    rows, cols = x.shape
    if not (0 < row <= rows and 0 < col <= cols):
        raise _outside(x, row, row, col, col)
    x = writable(x, owned)
    x[row - 1, col - 1] = value
    return x


def _write_sparse(x: Sparse, value: Sparse, rows: slice, cols: slice) -> Sparse:
    """Rebuilds the rows that change, and splices them between the others."""
    xp = array_module(x)
    old = x[rows, :].tocoo()
    kept = (old.col < cols.start) | (old.col >= cols.stop)
    new = value.tocoo()
    cells = xp.concatenate([old.data[kept], new.data])
    places = xp.concatenate([old.row[kept], new.row]), xp.concatenate([old.col[kept], new.col + cols.start])
    band = storage.sparse((cells, places), old.shape)
    start, stop = int(x.indptr[rows.start]), int(x.indptr[rows.stop])

    def spliced(array: Any, middle: Any) -> Any:
        return xp.concatenate([array[:start], middle, array[stop:]])

    counts = xp.diff(x.indptr).astype(xp.int64)
    counts[rows] = xp.diff(band.indptr)
    starts = xp.concatenate([xp.zeros(1, xp.int64), xp.cumsum(counts)])
    if starts[-1] <= xp.iinfo(x.indices.dtype).max:
        starts = starts.astype(x.indices.dtype)
    indices = spliced(x.indices, band.indices.astype(x.indices.dtype))
    return storage.sparse((spliced(x.data, band.data), indices, starts), x.shape)
