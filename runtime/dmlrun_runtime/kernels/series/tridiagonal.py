"""Symmetric tridiagonal systems, by Thomas's algorithm."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.statistics.columns import companion, sample


def solve(diagonal: Dense, beside: Dense, right: Dense) -> Dense:
    """The matrix must be positive definite, so that no rows need exchanging."""
    rows = len(sample("solve_tridiagonal", diagonal))
    companion("solve_tridiagonal", "an off-diagonal", beside, rows - 1)
    companion("solve_tridiagonal", "a right side", right, rows)
    out, columns = np.empty((rows, 1)), map(np.ascontiguousarray, (diagonal, beside, right))
    if not _eliminate.run(8 * rows, *columns, np.empty(rows), out, rows):
        raise ArgumentError("solve_tridiagonal needs a positive definite matrix")
    return out


@native
def _eliminate(diagonal: Array, beside: Array, right: Array, ratios: Array, out: Array, rows: int) -> int:
    """Gives 0 if a pivot is not positive."""
    above, ratio, value = 0.0, 0.0, 0.0
    for row in range(rows):
        pivot = diagonal[row] - above * ratio
        if not pivot > 0.0:
            return 0
        value = (right[row] - above * value) / pivot
        out[row] = value
        if row + 1 < rows:
            above = beside[row]
            ratio = above / pivot
            ratios[row] = ratio
    for back in range(2, rows + 1):
        value = out[rows - back] - ratios[rows - back] * value
        out[rows - back] = value
    return 1
