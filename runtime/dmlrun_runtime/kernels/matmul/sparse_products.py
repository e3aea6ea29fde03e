"""Products with a sparse side. Either side may be the transposed view of a CSR array."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, memory, rates, storage
from dmlrun_runtime.core.ownership import lend
from dmlrun_runtime.core.values import Csc, Dense, Matrix, MatrixView, Sparse, is_sparse
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, fma, lane_numbers, lanes, load, prefetch, store
from dmlrun_runtime.kernels.matmul import sparse_rows, sparse_tiles
from dmlrun_runtime.kernels.matmul.sparse_by_sparse import times_sparse
from dmlrun_runtime.kernels.matmul.sparse_rows import rows_of
from dmlrun_runtime.numerics.finite import all_finite
from dmlrun_runtime.state.notes import Notes

_AHEAD = 32  # stored cells by which the rows of the dense side are fetched early
_USES_OF_A_COPY = 4  # of each row of the dense side, from which it pays to align them
_SHORT_ROW = 4  # stored cells; a loop over fewer mostly ends where the processor does not expect
_WORTH_A_NOTE = 2**15  # cells
_TESTS_BEFORE_TRUST = 4  # a trusted matrix is lent, so its next update copies it
_FINITE = Notes[int]()  # how often a matrix has been found so


def multiply(left: Matrix, right: Matrix, transpose_left: bool, transpose_right: bool) -> Matrix:
    a, b = left.T if transpose_left else left, right.T if transpose_right else right
    if is_sparse(a) and is_sparse(b):
        product = times_sparse(a, b)
    else:
        memory.require_dense(a.shape[0], b.shape[1])
        if is_sparse(left):
            product = _times_dense(left, transpose_left, b)
        else:
            product = _times_dense(right, not transpose_right, a.T).T  # type: ignore[arg-type]  # it is sparse
    # A zero that is not stored still makes NaN of a NaN or an infinity.
    if is_sparse(a) and not (_shows_finite(product, a, b) or _is_finite(right)):
        product = _with_nan_from_zeros(product, a, b)
    if is_sparse(b) and not _is_finite(left):
        product = _with_nan_from_zeros(product.T, b.T, a.T).T
    return product


def _shows_finite(product: MatrixView, a: Sparse | Csc, b: MatrixView) -> bool:
    """If each row of a wide `b` meets a stored cell, as in sums by group, a NaN or an infinity is in the product."""
    is_cheaper = a.format == "csc" and type(b) is np.ndarray and b.shape[1] > 1 and 4 * a.shape[0] < len(b)
    return is_cheaper and bool((a.indptr[1:] > a.indptr[:-1]).all()) and all_finite(product)


def _is_finite(x: Matrix) -> bool:
    """Remembers the answer for a matrix that many batches meet, each of which takes less time than the test."""
    if x.size < _WORTH_A_NOTE:
        return all_finite(x)
    tests = _FINITE.get(x) or 0
    if tests < _TESTS_BEFORE_TRUST:
        if not all_finite(x):
            return False
        _FINITE.put(lend(x) if tests + 1 == _TESTS_BEFORE_TRUST else x, tests + 1)
    return True


def _with_nan_from_zeros(product: MatrixView, sparse: Sparse | Csc, other: MatrixView) -> Dense:
    bad: MatrixView
    if is_sparse(other):
        bad = other.copy()
        bad.data = 1.0 - np.isfinite(other.data)
    else:
        bad = 1.0 - np.isfinite(other)
    stored = sparse.copy()
    stored.data = np.ones_like(sparse.data)
    met_by_stored = storage.dense(stored @ bad)  # type: ignore[arg-type]
    return np.where(met_by_stored < bad.sum(axis=0), np.nan, storage.dense(product))


def _times_dense(x: Sparse, transposed: bool, b: Any) -> Any:
    if type(b) is np.ndarray and (product := sparse_tiles.product(x, transposed, b)) is not None:
        return product
    a = x.T if transposed else x
    (rows, _), cols = a.shape, b.shape[1]
    by_row, work = a.format == "csr", a.nnz * cols
    loop = (_dot_rows if cols == 1 else _gather_rows) if by_row else _scatter_rows
    if cols == 1 and a.nnz < _SHORT_ROW * len(a.indptr):
        loop = _add_cells
    if type(b) is not np.ndarray or not loop.should_compile((work + len(a.indptr)) * rates.CELL / 2):
        return a @ b
    b = sparse_rows.padded(b, cols) if by_row and a.nnz >= _USES_OF_A_COPY * len(b) else np.ascontiguousarray(b)
    split = sparse_rows.split(a, work, 0 if by_row else rows, cols)
    out: Any = buffers.empty((rows, cols)) if by_row else PerPart.zeros(split, rows, cols)
    more = (sparse_rows.of_each_cell(a), by_row) if loop is _add_cells else (cols,)
    loop(split, *sparse_rows.structure(a), np.ascontiguousarray(a.data), b, *more, out)
    return out if by_row else out.total().reshape(rows, cols)


@parallel_loop
def _add_cells(
    first: int, last: int, rows: int, starts: Array, columns: Array, values: Array, b: Array,
    row_of: Array, by_row: int, out: Array,
) -> None:  # fmt: skip
    top, bottom = rows_of(first, last, rows, starts)
    for row in range(top, bottom * by_row):
        out[row] = 0.0
    for at in range(starts[top], starts[bottom]):
        target, source = row_of[at] if by_row else columns[at], columns[at] if by_row else row_of[at]
        out[target] += values[at] * b[source]


@parallel_loop
def _dot_rows(
    first: int, last: int, rows: int, starts: Array, columns: Array, values: Array, b: Array, _: int, out: Array
) -> None:
    top, bottom = rows_of(first, last, rows, starts)
    end = starts[bottom] - 1
    for row in range(top, bottom):
        total = 0.0
        for at in range(starts[row], starts[row + 1]):
            prefetch(b, columns[min(at + _AHEAD, end)])
            total += values[at] * b[columns[at]]
        out[row] = total


@parallel_loop
def _gather_rows(
    first: int, last: int, rows: int, starts: Array, columns: Array, values: Array, b: Array, cols: int, out: Array
) -> None:
    top, bottom = rows_of(first, last, rows, starts)
    end = starts[bottom] - 1
    for row in range(top, bottom):
        for col in range(0, cols, 2 * LANES):
            # The last lanes overlap the others, as even masked ones would wait for a line that was not fetched.
            left, right = max(min(col, cols - LANES), 0), max(min(col + LANES, cols - LANES), 0)
            low, high = lanes(0.0), lanes(0.0)
            for at in range(starts[row], starts[row + 1]):
                ahead, source = columns[min(at + _AHEAD, end)] * cols, columns[at] * cols
                prefetch(b, ahead + left)
                prefetch(b, ahead + right + LANES - 1)
                low = fma(values[at], load(b, source + left, cols), low)
                if right > left:
                    prefetch(b, ahead + right)
                    high = fma(values[at], load(b, source + right), high)
            store(out, row * cols + left, low, cols)
            if right > left:
                store(out, row * cols + right, high)


@parallel_loop
def _scatter_rows(
    first: int, last: int, rows: int, starts: Array, columns: Array, values: Array, b: Array, cols: int, out: Array
) -> None:
    top, bottom = rows_of(first, last, rows, starts)
    end = starts[bottom] - 1
    for row in range(top, bottom):
        if cols == 1:
            weight = b[row]
            for at in range(starts[row], starts[row + 1]):
                prefetch(out, columns[min(at + _AHEAD, end)])
                out[columns[at]] += values[at] * weight
            continue
        for at in range(starts[row], starts[row + 1]):
            for col in range(0, cols, LANES):
                prefetch(out, columns[min(at + _AHEAD, end)] * cols + col)
                target, weights = columns[at] * cols + col, load(b, row * cols + col, cols - col)
                prefetch(b, (row + _AHEAD) * cols + col)
                # A partial store is slower. The other lanes add 0, and a part's space has a line to spare.
                factors = values[at] if lane_numbers() < cols - col else 0.0
                store(out, target, fma(factors, weights, load(out, target)))
