"""Reads and replaces ranges and cells of a matrix. Indexes count from 1, and a range includes both ends."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.errors import BoundsError, ShapeError
from dmlrun_runtime.core.ownership import is_private, writable
from dmlrun_runtime.core.values import Matrix, Sparse, Value, describe, is_sparse, size_text
from dmlrun_runtime.core.views import UnlessLiteral, View, inline
from dmlrun_runtime.kernels.layout import column_sweeps, copies, sparse_ranges, sparse_updates
from dmlrun_runtime.kernels.layout.deferred import is_csr

_ARRAY = np.ndarray
# A sparse matrix up to this size becomes dense once its updates have cost as much, so that later ones copy nothing.
DENSE_FOR_UPDATES = 2**25
_HAS_ROWS = "not {detach}", (0, "<", "first_row"), ("first_row", "<=", "last_row"), "{last_row} <= len({x})"
_HAS_COLS = (0, "<", "first_col"), ("first_col", "<=", "last_col"), "{last_col} <= {x}.shape[1]"
_IS_NO_SWEEP = UnlessLiteral("first_col", f"{{last_row}} - {{first_row}} < {column_sweeps.FEWEST_ROWS}")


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
    View("{x}[{first_row} - 1 : {last_row}, {first_col} - 1 : {last_col}]", (*_HAS_ROWS, *_HAS_COLS, _IS_NO_SWEEP)),
)
def read(x: Matrix, first_row: int, last_row: int, first_col: int, last_col: int, detach: bool = False) -> Matrix:
    rows, cols = slices(x, first_row, last_row, first_col, last_col)
    if type(x) is not _ARRAY and is_csr(x):
        return _read_sparse(x, rows, cols)
    if not detach and column_sweeps.is_tall_column(x, rows, cols):
        return column_sweeps.column(x, cols.start)[rows]
    part = x[rows, cols]
    if type(part) is not _ARRAY and is_sparse(part):  # on a GPU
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
    rows, cols = x.shape
    if not (0 < row <= rows and 0 < col <= cols):
        raise _outside(x, row, row, col, col)
    if type(x) is _ARRAY:
        return x.item(row - 1, col - 1)
    if not is_csr(x):  # on a GPU
        return float(x[row - 1, col - 1])
    edits = sparse_updates.edits_of(x)
    return edits.cell(row - 1, col - 1) if edits and edits.reads_left > 0 else sparse_ranges.cell(x, row - 1, col - 1)


def _read_sparse(x: Sparse, rows: slice, cols: slice) -> Matrix:
    if edits := sparse_updates.edits_of(x):
        across, along = (cols, rows) if edits.axis else (rows, cols)
        if across.stop - across.start == 1:
            return sparse_ranges.vector(edits.line(across.start), edits.axis, along, x.shape[1 - edits.axis])
    return sparse_ranges.block(x, rows, cols)


def write(
    x: Matrix, value: Matrix | float, first_row: int, last_row: int, first_col: int, last_col: int, owned: bool = False
) -> Matrix:
    rows, cols = slices(x, first_row, last_row, first_col, last_col)
    shape = (last_row - first_row + 1, last_col - first_col + 1)
    if shape != (1, 1) if isinstance(value, float) else value.shape != shape:
        hint = f"matrix(value, {shape[0]}, {shape[1]}) fills a range" if isinstance(value, float) else ""
        raise ShapeError(f"cannot put {describe(value)} into a {shape[0]}x{shape[1]} range of {size_text(x)}", hint)
    if type(x) is not _ARRAY and is_csr(x):
        cells = x.shape[0] * x.shape[1]
        if cells >= storage.SPARSE_FROM or cells > DENSE_FOR_UPDATES:
            if 0 in shape:
                return x.copy()
            if (result := sparse_updates.write(x, value, rows, cols, owned, cells <= DENSE_FOR_UPDATES)) is not None:
                return result
        x = x.toarray()
    elif column_sweeps.is_tall_column(x, rows, cols):
        return column_sweeps.with_column(x, storage.dense(value), rows, cols.start, owned and is_private(x))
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
