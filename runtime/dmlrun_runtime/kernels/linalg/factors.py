"""LU, Cholesky, QR and singular value decompositions, and the determinant."""

from __future__ import annotations

from math import copysign, frexp, inf, ldexp

import numpy as np

from dmlrun_runtime.core import rates
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Dense, size_text
from dmlrun_runtime.jit.loop import Tier
from dmlrun_runtime.kernels.linalg import signs
from dmlrun_runtime.kernels.linalg.checks import require_cells, require_square, require_symmetric
from dmlrun_runtime.kernels.linalg.threads import lapack_call
from dmlrun_runtime.numerics.finite import all_finite

_ROUNDING = 2.0**-52
# SystemDS's thresholds. We scale the first down for a matrix of small cells, which it would refuse.
_SMALLEST_CHOLESKY_PIVOT = 1e-10
_CHOLESKY_ASYMMETRY = 1e-6

_LAPACK_FROM = 200  # rows; NumPy has no LU, and a smaller matrix is done before SciPy would have loaded
_LAPACK = Tier()  # small matrices go there too, once they have taken long enough


def lu(x: Dense) -> tuple[Dense, Dense, Dense]:
    """P, L and U, where P %*% x is L %*% U."""
    require_square("lu", x)
    packed, swaps = _eliminate(x)
    if _is_singular(packed):
        raise ArgumentError(f"lu failed: the {size_text(x)} matrix is singular")
    order = list(range(len(x)))
    for row, other in enumerate(swaps):
        order[row], order[other] = order[other], order[row]
    identity = np.eye(len(x))
    return identity[order], np.tril(packed, -1) + identity, np.triu(packed)


def determinant(x: Dense) -> float:
    require_square("det", x)
    packed, swaps = _eliminate(x)
    if _is_singular(packed):
        return 0.0
    sign = (-1.0) ** sum(row != other for row, other in enumerate(swaps))
    return _product([sign, *packed.diagonal().tolist()])


def _product(factors: list[float]) -> float:
    """The exponents are added up apart, so that only a result that is out of range overflows or underflows."""
    fraction, exponent = 1.0, 0
    for factor in factors:
        own_fraction, own_exponent = frexp(factor)
        fraction, carried = frexp(fraction * own_fraction)
        exponent += own_exponent + carried
    try:
        return ldexp(fraction, exponent)
    except OverflowError:
        return copysign(inf, fraction)


def _eliminate(x: Dense) -> tuple[Dense, list[int]]:
    """L and U in one matrix, and the row that each step swapped in."""
    if len(x) >= _LAPACK_FROM or _LAPACK.should_compile(len(x) * 2 * rates.NUMPY_CALL):
        from scipy.linalg.lapack import dgetrf

        packed, others, _ = dgetrf(x)
        return packed, others.tolist()
    packed, swaps = np.array(x, order="C"), []
    for step in range(len(x) - 1):
        column = packed[step:, step]
        other = step + int(abs(column).argmax())
        swaps.append(other)
        if other != step:
            packed[step], packed[other] = packed[other], packed[step].copy()
        if pivot := column.item(0):
            factors, rest = column[1:, None], packed[step + 1 :, step + 1 :]
            factors /= pivot
            rest -= factors * packed[step, step + 1 :]
    return packed, swaps


def _is_singular(packed: Dense) -> bool:
    """Whether a pivot is no more than the rounding of the terms that cancelled to give it."""
    sizes, tolerance = np.abs(packed), len(packed) * _ROUNDING
    pivots = sizes.diagonal()
    if pivots.item(pivots.argmin()) > tolerance * len(packed) * sizes.item(sizes.argmax()):
        return False
    cancelled = np.tril(sizes * sizes.T, -1).sum(axis=1)
    return bool(((pivots <= tolerance * cancelled) & np.isfinite(pivots)).any())


def cholesky(x: Dense) -> Dense:
    require_square("cholesky", x)
    require_symmetric("cholesky", x, _CHOLESKY_ASYMMETRY)
    try:
        factor = np.asarray(lapack_call(np.linalg.cholesky, x.T), np.float64)  # SystemDS reads the upper triangle
    except np.linalg.LinAlgError:
        pass
    else:
        if not (factor.diagonal() ** 2 <= _SMALLEST_CHOLESKY_PIVOT * np.minimum(1.0, x.diagonal())).any():
            return factor
    raise ArgumentError(f"cholesky failed: the {size_text(x)} matrix is not positive definite")


def qr(x: Dense) -> tuple[Dense, Dense]:
    """Householder vectors, each divided by minus its diagonal cell of R, and R. Both have the size of `x`."""
    require_cells("qr", x)
    # To LAPACK a column that begins with zero begins with a positive cell, and to SystemDS with a negative one.
    # The reflections of -x are those of x, but for that.
    transposed, scales = np.linalg.qr(0.0 - x, mode="raw")
    packed, steps = transposed.T, np.arange(len(scales))
    is_below = np.arange(len(x))[:, None] > np.arange(x.shape[1])
    r, vectors = np.where(is_below, 0.0, 0.0 - packed), np.where(is_below, packed, 0.0)
    vectors[:, : len(scales)] *= scales
    skipped = (scales == 0) & (r.diagonal() != 0)  # LAPACK leaves a column that lies on the axis already
    vectors[steps, steps] = scales + 2.0 * skipped
    r[steps[skipped]] = 0.0 - r[steps[skipped]]
    return vectors, r


def svd(x: Dense) -> tuple[Dense, Dense, Dense]:
    """The thin decomposition. Like all else that is computed from NaN or Infinity, theirs is NaN."""
    require_cells("svd", x)
    if not all_finite(x):
        rank = min(x.shape)
        return np.full((len(x), rank), np.nan), np.diag(np.full(rank, np.nan)), np.full((x.shape[1], rank), np.nan)
    try:
        u, values, v = lapack_call(np.linalg.svd, x, False)  # the thin one
    except np.linalg.LinAlgError:
        raise ArgumentError(f"svd did not converge on the {size_text(x)} matrix") from None
    flips = signs.of_columns(v.T)
    for vectors in (u, v.T):
        vectors *= flips
        vectors += 0.0  # a flipped zero would print as -0.0
    return u, np.diag(values), v.T
