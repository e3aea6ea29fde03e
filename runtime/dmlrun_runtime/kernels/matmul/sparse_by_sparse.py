"""The product of two sparse matrices, of their stored cells alone."""

from __future__ import annotations

from operator import matmul
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, parallel, rates, storage
from dmlrun_runtime.core.values import Csc, Dense, Matrix, Sparse, array_module
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array, bits, prefetch
from dmlrun_runtime.kernels.layout import sparse_moves
from dmlrun_runtime.kernels.layout.sparse_building import index_type_for, of_rows

_LEAST_WORK = 2**18
_MARKS_PER_MULTIPLICATION = 256  # past this, reading a row's marks takes longer than sorting its few cells
_MOST_TERMS_PER_CELL = 4  # of the left side, up to which all the terms are listed before they are summed


def times_sparse(a: Sparse | Csc, b: Sparse | Csc) -> Matrix:
    """A product with about as many multiplications as it has cells is summed densely."""
    (rows, inner), cols = a.shape, b.shape[1]
    work = a.nnz * (1 + b.nnz / max(inner, 1))
    if array_module(a) is not np or work < _LEAST_WORK:
        return storage.settle(a @ b)
    a, b = (x if x.format == "csr" else sparse_moves.transposed(x.T) for x in (a, b))
    arrays = [np.ascontiguousarray(each) for x in (a, b) for each in (x.indptr, x.indices, x.data)]
    if work >= storage.SPARSE_BELOW * rows * cols and _add_sparse_rows.should_compile(work * 2 * rates.CELL):
        return _densely(arrays, rows, cols, work)
    if work * _MARKS_PER_MULTIPLICATION >= rows * cols and _row_products.should_compile(work * 2 * rates.SEARCH):
        return storage.settle(_in_order(arrays, rows, cols, work))
    multiply = _by_listing if np.diff(b.indptr).take(a.indices).sum() <= _MOST_TERMS_PER_CELL * a.nnz else matmul
    parts = parallel.map_ranges(lambda first, last: storage.sparse(multiply(a[first:last], b)), rows, work)
    return storage.settle(sparse_moves.joined(parts, by_column=False))


def _by_listing(a: Sparse, b: Sparse) -> Sparse:
    """Gathers a row of `b` for each cell of `a`, which needs no space as wide as the product."""
    met = sparse_moves.rows_at(b, a.indices)
    terms = met.data * a.data.take(storage.stored_rows(met))
    product = type(a)((terms, met.indices.copy(), met.indptr.take(a.indptr)), shape=(a.shape[0], b.shape[1]))
    product.sum_duplicates()
    product.eliminate_zeros()
    return product


def _densely(arrays: list[Any], rows: int, cols: int, work: float) -> Dense:
    memory.require_dense(rows, cols)
    out = np.zeros((rows, cols))
    parallel.map_ranges(lambda first, last: _add_sparse_rows(first, last, *arrays, cols, out), rows, work)
    return out


def _in_order(arrays: list[Any], rows: int, cols: int, work: float) -> Sparse:
    """Counts each row's cells and then computes them. SciPy leaves them unsorted, and sorting takes the longest."""
    starts = np.zeros(rows + 1, np.int64)

    def run(columns: Any, values: Any, fills: bool) -> None:
        def part(first: int, last: int) -> None:
            marks, sums = np.zeros(cols // 64 + 1, np.int64), np.zeros(cols)
            _row_products(first, last, *arrays, marks, len(marks), sums, fills, starts, columns, values)

        parallel.map_ranges(part, rows, work)

    run(np.empty(0, np.int32), np.empty(0), fills=False)
    count = int(np.cumsum(starts, out=starts)[-1])
    memory.require(count * 12, f"a sparse {rows}x{cols} product with {count:,} non-zeros")
    columns, values = np.empty(count, index_type_for(count, cols)), np.empty(count)
    run(columns, values, fills=True)
    return of_rows(values, columns, starts, cols)


@native
def _row_products(
    first: int,
    last: int,
    starts: Array,
    columns: Array,
    values: Array,
    b_starts: Array,
    b_columns: Array,
    b_values: Array,
    marks: Array,
    words: int,
    sums: Array,
    fills: int,
    out_starts: Array,
    out_columns: Array,
    out_values: Array,
) -> None:
    """A bit of `marks` for each column that the row reaches gives them in order. Unless it `fills`, it only counts."""
    for row in range(first, last):
        count = 0
        for at in range(starts[row], starts[row + 1]):
            weight, inner = values[at], columns[at]
            for other in range(b_starts[inner], b_starts[inner + 1]):
                col = b_columns[other]
                count += 1 - ((marks[col >> 6] >> (col & 63)) & 1)
                marks[col >> 6] = marks[col >> 6] | (1 << (col & 63))
                if fills != 0:
                    sums[col] += weight * b_values[other]
        if fills == 0:
            out_starts[row + 1] = count
            for word in range(words):
                marks[word] = 0
            continue
        place = out_starts[row]
        for word in range(words):
            left, marks[word] = marks[word], 0
            while left != 0:
                lowest = left & -left
                col = 64 * word + ((bits(float(lowest)) >> 52) & 2047) - 1023  # its exponent
                out_columns[place], out_values[place], sums[col] = col, sums[col], 0.0
                left, place = left ^ lowest, place + 1


@native
def _add_sparse_rows(
    first: int,
    last: int,
    starts: Array,
    columns: Array,
    values: Array,
    b_starts: Array,
    b_columns: Array,
    b_values: Array,
    cols: int,
    out: Array,
) -> None:
    end = starts[last] - 1
    for row in range(first, last):
        for at in range(starts[row], starts[row + 1]):
            ahead = b_starts[columns[min(at + 4, end)]]
            prefetch(b_columns, ahead)
            prefetch(b_values, ahead)
            weight, inner = values[at], columns[at]
            for other in range(b_starts[inner], b_starts[inner + 1]):
                out[row * cols + b_columns[other]] += weight * b_values[other]
