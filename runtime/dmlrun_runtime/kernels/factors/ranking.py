"""A product of two factors with some cells ruled out: all of it, or the largest cells of each row."""

from __future__ import annotations

from functools import partial
from math import inf
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, parallel, rates, storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse, size_text
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.matmul import products

_BLOCK_CELLS = 2**17  # that stay in the cache
_FEWEST_ROWS = 16  # of a block, as BLAS packs the right side again for each
_CELLS_PER_CALL = 2**28  # between two chances for Ctrl-C
_MOST_INSERTED = 256  # for more, sorting the row is quicker


def masked_product(left: Dense, right: Dense, excluded: Matrix) -> Dense:
    """The product, with 0 where `excluded` is not zero."""
    rows, _ = _shape(left, right, excluded)
    product = storage.dense(products.multiply(left, right))
    product[_marked(excluded, slice(0, rows))] = 0.0
    return product


def largest_products(left: Dense, right: Dense, excluded: Matrix, count: int) -> tuple[Dense, Dense]:
    """Columns from 1 and their cells, largest first, and of equals the leftmost. Zeros follow when none is left.

    NaN and -Infinity are left out, like the cells where `excluded` is not zero. The product is built in blocks.
    """
    rows, cols = _shape(left, right, excluded)
    if count < 1:
        raise ArgumentError(f"the number of cells to keep must be at least 1, found {count}")
    memory.require_dense(rows, 2 * count)
    columns, values = np.zeros((rows, count)), np.full((rows, count), -inf)
    height = max(_FEWEST_ROWS, _BLOCK_CELLS // max(cols, 1))
    is_native = count <= _MOST_INSERTED and _insert.should_compile(rows * cols * 4 * rates.SEARCH)

    def rank_rows(start: int, block: slice) -> None:
        some = slice(start + block.start, start + block.stop)
        cells = np.ascontiguousarray(left[some] @ right)
        cells[_marked(excluded, some)] = -inf
        if is_native:
            _insert(cells, len(cells), cols, count, columns[some], values[some])
        else:
            best = np.argsort(-cells, axis=1, kind="stable")[:, :count]
            columns[some, :cols], values[some, :cols] = best + 1, np.take_along_axis(cells, best, axis=1)

    step = max(height * parallel.available(), _CELLS_PER_CALL // max(cols, 1))
    with parallel.serial_blas_for(rows, rows * cols):
        for start in range(0, rows, step):
            size = min(step, rows - start)
            parallel.map_blocks(partial(rank_rows, start), size, height, size * cols)
    is_filled = values > -inf
    return np.where(is_filled, columns, 0.0), np.where(is_filled, values, 0.0)


def _shape(left: Dense, right: Dense, excluded: Matrix) -> tuple[int, int]:
    if left.shape[1] != len(right) or excluded.shape != (len(left), right.shape[1]):
        sizes = ", ".join(map(size_text, (left, right, excluded)))
        raise ShapeError(f"the factors and the exclusions must be m x k, k x n and m x n, found {sizes}")
    return len(left), right.shape[1]


def _marked(x: Matrix, rows: slice) -> Any:
    """An index of the cells of these rows that are not zero. SciPy takes long to slice a few rows."""
    if not is_sparse(x):
        return x[rows] != 0.0
    starts = x.indptr[rows.start : rows.stop + 1]
    stored = slice(starts[0], starts[-1])
    is_set = x.data[stored] != 0.0
    return np.arange(len(starts) - 1).repeat(np.diff(starts))[is_set], x.indices[stored][is_set]


@native
def _insert(block: Array, rows: int, cols: int, count: int, columns: Array, values: Array) -> None:
    for row in range(rows):
        head, least = row * count, -inf
        for col in range(cols):
            value = block[row * cols + col]
            if value > least:
                place = head + count - 1
                while place > head and values[max(place - 1, head)] < value:
                    columns[place], values[place] = columns[place - 1], values[place - 1]
                    place -= 1
                columns[place], values[place] = col + 1.0, value
                least = values[head + count - 1]
