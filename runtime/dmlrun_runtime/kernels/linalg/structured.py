"""Solves and inverts triangular and positive definite matrices, for a fraction of the work of elimination.

Each function gives None for a matrix that is neither, or is nearly singular or not finite. Elimination then decides.
LAPACK reads a matrix that is stored by row as its transpose, so our upper triangle is its lower one.
"""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.kernels.layout import copies
from dmlrun_runtime.kernels.layout.triangles import is_symmetric, is_triangular, mirror_upper, triangle_of
from dmlrun_runtime.kernels.linalg import lapack
from dmlrun_runtime.numerics.finite import all_finite

LEAST_ROWS = 96  # a smaller matrix is eliminated in the time that these tests take

_ASYMMETRY = 2.0**-50  # the rounding of a product such as t(X) %*% (w * X), and less than that of the factor
_LEAST_PIVOT = 1e-10  # of its diagonal cell; with less, the column may be a combination of the earlier ones


def solve(a: Dense, b: Dense) -> Dense | None:
    for lower in (True, False):
        if is_triangular(a, lower):
            return substituted(a, b, lower)
    if (factor := _definite_factor(a)) is None or (halfway := substituted(factor.T, b, lower=True)) is None:
        return None
    return substituted(factor, halfway, lower=False)


def inverse(a: Dense) -> Dense | None:
    size = len(a)
    with lapack.threads_for(a):
        if (lower := is_triangular(a, True)) or is_triangular(a, False):
            out = copies.copy_of(a)
            failed = not _is_regular(a) or lapack.run("dtrtri", b"U" if lower else b"L", b"N", size, out, size)
        elif (factor := _definite_factor(a)) is not None:
            out = factor
            failed = lapack.run("dpotri", b"L", size, out, size)
            mirror_upper(out)
        else:
            return None
    out += 0.0  # LAPACK negates zeros, which would print as -0.0
    return None if failed or not all_finite(out) else out


def substituted(a: Dense, b: Dense, lower: bool) -> Dense | None:
    """Solves with one triangle of a square matrix, whatever the other holds."""
    if not _is_regular(a):
        return None
    size, cols = b.shape
    a, out = a if a.flags.forc else copies.copy_of(a), copies.copy_of(b.T)
    by_row = a.flags.c_contiguous
    form = b"L" if lower != by_row else b"U", b"T" if by_row else b"N", b"N"
    with lapack.threads_for(a):
        if cols == 1:
            lapack.run("dtrsv", *form, size, a, size, out, 1)
        else:
            lapack.run("dtrsm", b"L", *form, size, cols, 1.0, a, size, out, size)
    # BLAS may skip the column of a zero in the solution, and with it a NaN.
    return out.T if all_finite(out) and (out.all() or all_finite(a)) else None


def _is_regular(triangle: Dense) -> bool:
    diagonal = triangle.diagonal().copy()
    return bool(diagonal.all() and np.isfinite(diagonal).all())


def upper_factor(x: Dense) -> Dense | None:
    """Gives Cholesky's factor of the upper triangle, stored by row, or None if a pivot is not positive."""
    factor = np.ascontiguousarray(triangle_of(x, lower=False))
    with lapack.threads_for(x):
        return None if lapack.run("dpotrf", b"L", len(x), factor, len(x)) else factor


def _definite_factor(a: Dense) -> Dense | None:
    diagonal = a.diagonal().copy()
    if not ((diagonal > 0).all() and is_symmetric(a, _ASYMMETRY)):
        return None
    factor = upper_factor(a.T if copies.is_by_column(a) else a)
    return factor if factor is not None and (factor.diagonal() ** 2 > _LEAST_PIVOT * diagonal).all() else None
