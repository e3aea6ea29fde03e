"""LU, Cholesky, QR and singular value decompositions, and the determinant."""

from __future__ import annotations

from math import copysign, frexp, inf, ldexp

import numpy as np

from dmlrun_runtime.core import memory, rates
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Dense, size_text
from dmlrun_runtime.jit.loop import Tier
from dmlrun_runtime.kernels.layout.triangles import is_symmetric, triangle_of
from dmlrun_runtime.kernels.linalg import lapack, signs, structured, tall
from dmlrun_runtime.kernels.linalg.checks import require_cells, require_square, require_symmetric
from dmlrun_runtime.kernels.linalg.lapack import lapack_call
from dmlrun_runtime.numerics.finite import all_finite

_ROUNDING = 2.0**-52
# SystemDS's thresholds. We scale the first down for a matrix of small cells, which it would refuse.
_SMALLEST_CHOLESKY_PIVOT = 1e-10
_CHOLESKY_ASYMMETRY = 1e-6
_DEPENDENT = 1e-8  # of a column, that it adds to the earlier ones
_PANEL = 32  # columns
_FEW = 2**10  # cells

_LAPACK_FROM = 200  # rows; NumPy has no LU, and a smaller matrix is done before SciPy might have loaded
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
        packed, others = np.array(x, order="F"), np.empty(len(x), lapack.integer_type())
        lapack.run("dgetrf", len(x), len(x), packed, len(x), others)
        return packed, (others - 1).tolist()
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
    factor = _lower_factor(x)
    if factor is None or (factor.diagonal() ** 2 <= _SMALLEST_CHOLESKY_PIVOT * np.minimum(1.0, x.diagonal())).any():
        raise ArgumentError(f"cholesky failed: the {size_text(x)} matrix is not positive definite")
    return factor


def _lower_factor(x: Dense) -> Dense | None:
    """Reads the upper triangle, as SystemDS does."""
    if len(x) >= structured.LEAST_ROWS:
        return None if (upper := structured.upper_factor(x)) is None else upper.T
    try:
        return np.asarray(lapack_call(np.linalg.cholesky, x.T), np.float64)
    except np.linalg.LinAlgError:
        return None


def qr(x: Dense) -> tuple[Dense, Dense]:
    """Householder vectors, each divided by minus its diagonal cell of R, and R. Both have the size of `x`."""
    require_cells("qr", x)
    if shortened := _shortened(x, keep_q=True):
        vectors, r = qr(shortened.short)
        if _has_full_rank(r):
            return shortened.lifted(vectors), _padded(r, len(x))
    return _reflected(x, with_vectors=True)


def r_alone(x: Dense) -> Dense | None:
    if (shortened := _shortened(x)) and _has_full_rank(r := _reflected(shortened.short, with_vectors=False)[1]):
        return _padded(r, len(x))
    return _reflected(x, with_vectors=False)[1] if x.size else None


def _shortened(x: Dense, keep_q: bool = False) -> tall.Shortened | None:
    """Gives None unless `x` is tall and finite."""
    shortened = tall.Shortened(x, keep_q=keep_q) if tall.is_tall(*x.shape) else None
    return shortened if shortened and all_finite(shortened.short) else None


def _has_full_rank(r: Dense) -> bool:
    """Otherwise the reflection of a dependent column follows from rounding, or from the zeros that it has."""
    top = np.abs(r[: r.shape[1]])
    return bool((top.diagonal() > _DEPENDENT * top.max(axis=0)).all())


def _padded(r: Dense, rows: int) -> Dense:
    cols = r.shape[1]
    memory.require_dense(rows, cols)
    out = np.zeros((rows, cols))  # whose other pages are never touched
    out[:cols] = r[:cols]
    return out


def _reflected(x: Dense, with_vectors: bool) -> tuple[Dense, Dense]:
    # To LAPACK a column that begins with zero begins with a positive cell, and to SystemDS with a negative one.
    # The reflections of -x are those of x, but for that.
    (rows, cols), steps = x.shape, np.arange(min(x.shape))
    if len(steps) < structured.LEAST_ROWS:
        transposed, scales = np.linalg.qr(0.0 - x, mode="raw")
    else:  # its recursive panels keep BLAS's threads busier than those of NumPy's routine
        transposed, blocks = np.subtract(0.0, x.T, order="C"), np.empty((len(steps), _PANEL))
        with lapack.threads_for(x):
            lapack.run("dgeqrt", rows, cols, _PANEL, transposed, rows, blocks, _PANEL, np.empty(_PANEL * cols))
        scales = blocks[steps, steps % _PANEL]
    r = triangle_of(transposed.T, lower=False)
    skipped = (scales == 0) & (r.diagonal() != 0)  # LAPACK leaves a column that lies on the axis already
    np.subtract(0.0, r, out=r)
    r[steps[skipped]] = 0.0 - r[steps[skipped]]
    if not with_vectors:
        return np.empty((0, 0)), r
    vectors = triangle_of(transposed.T, True, -1)
    vectors[:, : len(scales)] *= scales
    vectors[steps, steps] = scales + 2.0 * skipped
    return vectors, r


def svd(x: Dense) -> tuple[Dense, Dense, Dense]:
    """The thin decomposition. Like all else that is computed from NaN or Infinity, theirs is NaN."""
    require_cells("svd", x)
    if shortened := _shortened(x, keep_q=True):
        u, s, v = svd(shortened.short)
        return shortened.lifted(u), s, v
    if shortened := _shortened(x.T, keep_q=True):
        u, s, v = svd(shortened.short.T)
        return _signed(u, s, shortened.lifted(v))
    if not all_finite(x):
        rank = min(x.shape)
        return np.full((len(x), rank), np.nan), np.diag(np.full(rank, np.nan)), np.full((x.shape[1], rank), np.nan)
    try:
        u, values, v = _of_symmetric(x) if _is_large_and_symmetric(x) else lapack_call(np.linalg.svd, x, False)
    except np.linalg.LinAlgError:
        raise ArgumentError(f"svd did not converge on the {size_text(x)} matrix") from None
    return _signed(u, np.diag(values), v.T)


def _is_large_and_symmetric(x: Dense) -> bool:
    """Its eigenvalues then give its singular values, in under half the time."""
    return structured.LEAST_ROWS <= len(x) == x.shape[1] and is_symmetric(x)


def _of_symmetric(x: Dense) -> tuple[Dense, Dense, Dense]:
    values, vectors = lapack_call(np.linalg.eigh, x)
    order = np.argsort(-np.abs(values), kind="stable")
    v = vectors.T[order]
    return v.T * np.where(values[order] < 0, -1.0, 1.0), np.abs(values[order]), v


def _signed(u: Dense, s: Dense, v: Dense) -> tuple[Dense, Dense, Dense]:
    flips = signs.of_columns(v)
    for vectors in (u, v):
        vectors *= flips
        vectors += 0.0  # a flipped zero would print as -0.0
    return u, s, v


def svd_without_u(x: Dense) -> tuple[Dense, Dense] | None:
    if shortened := _shortened(x):
        x = shortened.short
    elif len(x) < 2 * x.shape[1] or x.size < _FEW or not all_finite(x):
        return None
    return svd(np.asarray(lapack_call(np.linalg.qr, x, "r")))[1:]


def singular_values(x: Dense) -> Dense | None:
    if shortened := _shortened(x if len(x) > x.shape[1] else x.T):
        x = shortened.short
    if not (x.size and all_finite(x)):
        return None
    try:
        if _is_large_and_symmetric(x):
            return np.diag(np.sort(np.abs(lapack_call(np.linalg.eigvalsh, x)))[::-1])
        return np.diag(lapack_call(np.linalg.svdvals, x))
    except np.linalg.LinAlgError:
        return None
