"""`t(x) %*% (x %*% v)` for a sparse `x` and a narrow `v`, in one pass and with no result for each row."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import rates, storage
from dmlrun_runtime.core.values import Dense, Matrix, Sparse
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, fma, lanes, load, store
from dmlrun_runtime.kernels.matmul import sparse_rows
from dmlrun_runtime.kernels.matmul.sparse_rows import rows_of
from dmlrun_runtime.numerics.finite import all_finite


def multiply(x: Sparse, v: Matrix) -> Dense | None:
    """Gives None to leave the work to two products, which also spread a NaN to the zeros that it meets."""
    cols, width = v.shape
    fits = type(v) is np.ndarray and x.format == "csr" and cols == x.shape[1] <= x.nnz and 1 < width <= LANES
    if not (fits and _add_rows.should_compile(x.nnz * rates.GATHER) and all_finite(v)):
        return None
    lines = sparse_rows.padded(storage.dense(v), LANES)  # each is one cache line, and needs no mask
    split = sparse_rows.split(x, 2 * x.nnz * width, cols, LANES)
    sums = PerPart.zeros(split, cols, LANES)
    _add_rows(split, *sparse_rows.structure(x), np.ascontiguousarray(x.data), lines, sums)
    product: Dense = sums.total().reshape(cols, LANES)[:, :width].copy()
    return product if all_finite(product) else None


@parallel_loop
def _add_rows(
    first: int, last: int, rows: int, starts: Array, columns: Array, values: Array, v: Array, out: Array
) -> None:
    top, bottom = rows_of(first, last, rows, starts)
    for row in range(top, bottom):
        inner = lanes(0.0)
        for at in range(starts[row], starts[row + 1]):
            inner = fma(values[at], load(v, columns[at] * LANES), inner)
        for at in range(starts[row], starts[row + 1]):
            target = columns[at] * LANES
            store(out, target, fma(values[at], inner, load(out, target)))
