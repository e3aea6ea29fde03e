"""Linear systems and inverses.

These run on tiny matrices in hot loops, where the checks of `numpy.linalg` take longer than LAPACK does. So they call
the generalised ufuncs behind it, which fill their result with NaN when a pivot is zero.
"""

from __future__ import annotations

import numpy as np
from numpy.linalg import _umath_linalg as lapack

from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, size_text
from dmlrun_runtime.kernels.linalg import structured, tall
from dmlrun_runtime.kernels.linalg.checks import require_cells, require_square
from dmlrun_runtime.kernels.linalg.lapack import lapack_call
from dmlrun_runtime.numerics.finite import all_finite

_DEPENDENT = 1e-14  # a column that adds a smaller share of itself to the earlier ones adds only rounding
_RESIDUAL = 1e-9  # relative; with more, a singular system has no solution


def solve(left: Dense, right: Dense) -> Dense:
    rows, cols = left.shape
    if rows == cols == len(right) and right.size:
        solution = _of_square(left, right)
        first = solution.item(0)
        return solution if first == first else _after_nan(left, right, solution)
    if rows != len(right):
        raise ShapeError(f"solve needs as many rows on each side, found {size_text(left)} and {size_text(right)}")
    require_cells("solve", left)
    require_cells("solve", right)
    if rows < cols:
        raise ShapeError(f"solve needs at least as many rows as columns, found {size_text(left)}")
    return _least_squares(left, right)


def _of_square(a: Dense, b: Dense) -> Dense:
    if len(a) >= structured.LEAST_ROWS and (solution := structured.solve(a, b)) is not None:
        return solution
    return lapack_call(lapack.solve, a, b)  # type: ignore[no-any-return]


def solve_in_triangle(a: Dense, b: Dense, lower: bool) -> Dense | None:
    fits = structured.LEAST_ROWS <= len(a) == a.shape[1] == len(b) and b.size
    return structured.substituted(a, b, lower) if fits else None


def inverse_times(a: Dense, b: Dense) -> Dense | None:
    """A solution that is not finite is left to the inverse, which fails or spreads NaN in its own way."""
    if not (structured.LEAST_ROWS <= len(a) == a.shape[1] == len(b) >= b.shape[1] > 0 and all_finite(a)):
        return None
    solution = _of_square(a, b)
    return solution if all_finite(solution) else None


def inverse(x: Dense) -> Dense:
    rows, cols = x.shape
    if rows != cols or not rows:
        require_square("inv", x)
    if rows >= structured.LEAST_ROWS and (found := structured.inverse(x)) is not None:
        return found
    result: Dense = lapack_call(lapack.inv, x)
    first = result.item(0)
    if first == first:
        return result
    if _has_zero_pivot(x):
        raise _singular("inv", x)
    return np.full(x.shape, np.nan)


def _least_squares(a: Dense, b: Dense) -> Dense:
    """Decomposing both sides together applies Q to `b` without forming Q."""
    cols = a.shape[1]
    is_tall = tall.is_tall(len(a), cols + b.shape[1]) and all_finite(b)  # or a NaN would reach the later columns
    both = tall.Shortened(a, b).short if is_tall else np.hstack([a, b])
    r = np.asarray(np.linalg.qr(both, mode="r"))[:cols]
    if (np.abs(r.diagonal()) < _DEPENDENT * np.abs(r[:, :cols]).max(axis=0)).any():
        raise _singular("solve", a)
    return solve(r[:, :cols], r[:, cols:])


def _has_zero_pivot(a: Dense) -> bool:
    return all_finite(a) and bool(np.linalg.slogdet(a).sign == 0)


def _after_nan(a: Dense, b: Dense, solution: Dense) -> Dense:
    """Normal equations with collinear columns are singular, but have solutions. This gives the shortest."""
    if not _has_zero_pivot(a):
        return solution if all_finite(a) else np.full(b.shape, np.nan)
    if all_finite(b) and a.any(axis=0).all():
        shortest = np.asarray(np.linalg.lstsq(a, b)[0], np.float64)
        if (np.abs(a @ shortest - b) <= _RESIDUAL * np.abs(b).max(axis=0)).all():
            return shortest
    raise _singular("solve", a)


def _singular(function: str, a: Dense) -> ArgumentError:
    return ArgumentError(
        f"{function} failed: the {size_text(a)} matrix is singular", "a column is zero, or a combination of the others"
    )
