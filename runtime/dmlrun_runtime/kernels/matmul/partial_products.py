"""The kernels of idioms: products of which only a part is wanted, or one of whose sides need not be built."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, storage
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse
from dmlrun_runtime.kernels.layout import indexing, one_hot
from dmlrun_runtime.kernels.matmul.products import multiply, self_product
from dmlrun_runtime.numerics.finite import all_finite

_LEAST_CELLS = 2**16  # of a matrix whose copy takes longer than the further products


def diagonal(a: Matrix, b: Matrix, transpose_a: bool = False, transpose_b: bool = False) -> Dense | None:
    left: Any = a.T if transpose_a else a
    right: Any = b if transpose_b else b.T
    if left.shape != right.shape:
        return None
    if is_sparse(left) or is_sparse(right):
        if not (all_finite(a) and all_finite(b)):
            return None
        terms = left.multiply(right) if is_sparse(left) else right.multiply(left)
        return np.asarray(terms.sum(axis=1), np.float64).reshape(-1, 1)
    out = np.empty((len(left), 1))

    def part(start: int, stop: int) -> None:
        np.einsum("ij,ij->i", left[start:stop], right[start:stop], out=out[start:stop, 0])

    parallel.map_ranges(part, len(left), left.size)
    return out


def in_range(
    a: Matrix, b: Matrix, transpose_a: bool = False, transpose_b: bool = False,
    first_row: int = 1, last_row: int | None = None, first_col: int = 1, last_col: int | None = None,
) -> Matrix:  # fmt: skip
    """A range that is outside a side, or sides that do not fit, raise an error, and so the idiom runs as written."""
    left, right = _lines(a, not transpose_a, first_row, last_row), _lines(b, transpose_b, first_col, last_col)
    return multiply(left, right, transpose_a, transpose_b)


def _lines(x: Matrix, are_rows: bool, first: int, last: int | None) -> Matrix:
    rows, cols = x.shape
    if last is None:
        return x
    return indexing.read(x, first, last, 1, cols) if are_rows else indexing.read(x, 1, rows, first, last)


def sums_by_group(b: Dense, count: float, weights: Dense | float, rows: int, cols: int, x: Matrix) -> Matrix | None:
    """`table(b, seq(1, count)) %*% x`."""
    members = one_hot.of_sequence(count, b, weights, cols, rows)
    return None if members is None else multiply(members, x, transpose_left=True)


def of_bound_columns(x: Matrix, y: Matrix, b: Dense, transposed: bool = False) -> Matrix | None:
    """`cbind(x, y) %*% b`, unless to add the two products would take longer than to copy their sides."""
    (rows, split), cols = x.shape, x.shape[1] + y.shape[1]
    if rows != y.shape[0] or x.size + y.size < _LEAST_CELLS or not 0 < split < cols:
        return None
    if transposed:
        return np.vstack([storage.dense(multiply(side, b, transpose_left=True)) for side in (x, y)])
    if len(b) != cols or 4 * b.shape[1] > cols:
        return None
    out = storage.dense(multiply(x, b[:split]))
    out += storage.dense(multiply(y, b[split:]))
    return out


def gram_of_bound_columns(x: Dense, y: Dense) -> Dense | None:
    if len(x) != len(y) or x.size + y.size < _LEAST_CELLS or len(x) < x.shape[1] + y.shape[1]:
        return None
    blocks = self_product(x, "LEFT"), multiply(x, y, transpose_left=True), self_product(y, "LEFT")
    first, across, last = map(storage.dense, blocks)
    return np.block([[first, across], [across.T, last]])
