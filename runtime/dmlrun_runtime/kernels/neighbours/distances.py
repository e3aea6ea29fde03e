"""The distances between all pairs of rows."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import memory, parallel, rates
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, lane, lane_sum, load, sqrt, store
from dmlrun_runtime.kernels.matmul.dense_products import multiply
from dmlrun_runtime.kernels.neighbours.by_products import dense_distance

_CLOSE = 1e-6  # a squared distance below this share of the squared norms has lost too many digits in a product
_MIRRORED_FROM = 200  # columns, from which one triangle of products and its copy cost less than both triangles
_PAIRS_AT_A_TIME = 2**14


def of_all_pairs(x: Dense) -> Dense:
    (rows, cols), x = x.shape, np.ascontiguousarray(x)
    memory.require_dense(rows, rows)
    out = multiply(x, x.T if cols >= _MIRRORED_FROM else x.T.copy())
    norms = np.append(out.diagonal(), np.zeros(LANES))
    if _from_products.should_compile(out.size * 6 * rates.CELL):
        _from_products(parallel.split(rows, out.size), x, rows, cols, norms, out)
        return out
    sums = norms[:rows, None] + norms[:rows]
    out = sums - 2.0 * out
    pairs = np.argwhere(out < _CLOSE * sums)
    for start in range(0, len(pairs), _PAIRS_AT_A_TIME):
        ones, others = pairs[start : start + _PAIRS_AT_A_TIME].T
        out[ones, others] = np.square(x[ones] - x[others]).sum(1)
    return np.sqrt(out, out=out)


@parallel_loop
def _from_products(first: int, last: int, x: Array, rows: int, cols: int, norms: Array, out: Array) -> None:
    for row in range(first, last):
        for left in range(0, rows, LANES):
            at, sums = row * rows + left, norms[row] + load(norms, left)
            squared = sums - 2.0 * load(out, at, rows - left)
            store(out, at, sqrt(squared), rows - left)
            if lane_sum(squared < _CLOSE * sums) > 0:
                for other in range(left, min(left + LANES, rows)):
                    if lane(squared, other - left) < _CLOSE * lane(sums, other - left):
                        out[row * rows + other] = sqrt(dense_distance(x, row * cols, x, other * cols, cols))
