"""Linear systems and inverses.

These run on tiny matrices in hot loops, where the checks of `numpy.linalg` take longer than LAPACK does. So they call
the generalised ufuncs behind it, which fill their result with NaN when a pivot is zero.
"""

from __future__ import annotations

import numpy as np
from numpy.linalg import _umath_linalg as lapack

from dmlrun_runtime.errors import ArgumentError, ShapeError
from dmlrun_runtime.kernels.linalg import householder
from dmlrun_runtime.kernels.linalg.checks import require_cells, require_square
from dmlrun_runtime.kernels.linalg.threads import lapack_call
from dmlrun_runtime.values import Dense, size_text

_DEPENDENT = 1e-14  # a column that adds a smaller share of itself to the earlier ones adds only rounding


def solve(left: Dense, right: Dense) -> Dense:
    rows, cols = left.shape
    if rows == cols == len(right) and right.size:
        solution: Dense = lapack_call(lapack.solve, left, right)
        first = solution.item(0)
        return solution if first == first else _by_reflections("solve", left, right)
    if rows != len(right):
        raise ShapeError(f"solve needs as many rows on each side, found {size_text(left)} and {size_text(right)}")
    require_cells("solve", left)
    require_cells("solve", right)
    if rows < cols:
        raise ShapeError(f"solve needs at least as many rows as columns, found {size_text(left)}")
    return _least_squares(left, right)


def inverse(x: Dense) -> Dense:
    rows, cols = x.shape
    if rows != cols or not rows:
        require_square("inv", x)
    result: Dense = lapack_call(lapack.inv, x)
    first = result.item(0)
    return result if first == first else _by_reflections("inv", x, np.eye(rows))


def _least_squares(a: Dense, b: Dense) -> Dense:
    """Decomposing both sides together applies Q to `b` without forming Q."""
    cols = a.shape[1]
    r = np.asarray(np.linalg.qr(np.hstack([a, b]), mode="r"))[:cols]
    if (np.abs(r.diagonal()) < _DEPENDENT * np.abs(r[:, :cols]).max(axis=0)).any():
        raise _singular("solve", a)
    return solve(r[:, :cols], r[:, cols:])


def _by_reflections(function: str, a: Dense, b: Dense) -> Dense:
    """SystemDS refuses only an exact zero in its QR decomposition, and scripts with collinear columns rely on that."""
    solution = householder.solve(a, b)
    if solution is None:
        raise _singular(function, a)
    return solution


def _singular(function: str, a: Dense) -> ArgumentError:
    return ArgumentError(
        f"{function} failed: the {size_text(a)} matrix is singular", "a column is zero, or a combination of the others"
    )
