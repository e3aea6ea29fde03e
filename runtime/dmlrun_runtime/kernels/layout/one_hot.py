"""`table(seq(1, n), b)`, which has one cell in each row and so needs no sort."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import buffers, memory, parallel, rates, storage
from dmlrun_runtime.core.convert import to_int
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.layout import sparse_building
from dmlrun_runtime.numerics import sorting

ALMOST_WHOLE = 2.0**-53  # see `truncate`
_LEAST_ROWS = 2**12
_CHUNK = 2**15


def counts_rows(a: Dense) -> bool:
    """Whether it is `seq(1, nrow(a))`, and long enough for that to matter."""
    if len(a) < _LEAST_ROWS or a.shape[1] != 1 or a.item(0) != 1 or a.item(-1) != len(a):
        return False
    steps = parallel.map_blocks(lambda at: (a[1:][at] - a[at] == 1).all(), len(a) - 1, _CHUNK, len(a))
    return all(steps)


def of_sequence(count: float, b: Dense, weights: Dense | float, rows: int, cols: int) -> Matrix | None:
    """Gives None if a pair must be skipped or refused."""
    fits = b.shape == (count, 1) and np.shape(weights) in ((), b.shape)
    if not (fits and _LEAST_ROWS <= count < memory.MAX_DIMENSION):
        return None
    (least, greatest), length = sorting.extremes(b), len(b)
    if -1 in (rows, cols):
        rows, cols = length, to_int(greatest)
    if not (least >= 1 and rows == length and to_int(greatest) <= cols) or np.isnan(np.max(weights)):
        return None
    memory.require_shape(rows, cols)
    is_sparse = storage.prefers_sparse(rows, cols, rows)
    loop = _fill_sparse if is_sparse else _fill_dense
    if not loop.should_compile(2 * rows * rates.GATHER):
        return None
    given = np.ascontiguousarray(b), np.ascontiguousarray(weights), int(not isinstance(weights, float))
    if not is_sparse:
        memory.require_dense(rows, cols)
        out = buffers.empty((rows, cols))
        loop(parallel.split(rows, out.size), *given, cols, out)
        return out
    memory.require(rows * 16, f"a sparse {rows}x{cols} matrix")
    values, columns, starts = buffers.empty((rows,)), np.empty(rows, np.int32), np.empty(rows + 1, np.int32)
    starts[0] = 0
    loop(parallel.split(rows, rows), *given, values, columns, starts)
    return sparse_building.of_rows(values, columns, starts, cols)


@parallel_loop
def _fill_sparse(
    first: int, last: int, b: Array, weights: Array, step: int, values: Array, columns: Array, starts: Array
) -> None:
    for row in range(first, last):
        values[row], columns[row], starts[row + 1] = weights[row * step], int(b[row] + ALMOST_WHOLE) - 1, row + 1


@parallel_loop
def _fill_dense(first: int, last: int, b: Array, weights: Array, step: int, cols: int, out: Array) -> None:
    for row in range(first, last):
        column, weight = int(b[row] + ALMOST_WHOLE) - 1, weights[row * step] + 0.0
        for col in range(cols):
            out[row * cols + col] = weight if col == column else 0.0
