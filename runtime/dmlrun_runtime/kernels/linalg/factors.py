"""LU, Cholesky and singular value decompositions, and the determinant."""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from dmlrun_runtime import storage
from dmlrun_runtime.errors import ArgumentError
from dmlrun_runtime.kernels.linalg.checks import require_cells, require_square, require_symmetric
from dmlrun_runtime.kernels.linalg.threads import lapack_call
from dmlrun_runtime.native.loop import native
from dmlrun_runtime.native.primitives import Array
from dmlrun_runtime.values import Dense, size_text

# SystemDS's thresholds. We scale them down for a matrix of small cells, which it would take for singular.
_SMALLEST_PIVOT = 1e-11
_SMALLEST_CHOLESKY_PIVOT = 1e-10
_CHOLESKY_ASYMMETRY = 1e-6

_LAPACK_FROM = 200  # rows; NumPy has no LU, and a smaller matrix is done before SciPy would have loaded
_SECONDS_PER_STEP = 4e-6  # that NumPy's calls take


def lu(x: Dense) -> tuple[Dense, Dense, Dense]:
    """P, L and U, where P %*% x is L %*% U."""
    require_square("lu", x)
    packed, swaps = _eliminate(x)
    if _is_singular(x, packed):
        raise ArgumentError(f"lu failed: the {size_text(x)} matrix is singular")
    order = list(range(len(x)))
    for row, other in enumerate(swaps):
        order[row], order[other] = order[other], order[row]
    identity = np.eye(len(x))
    return identity[order], np.tril(packed, -1) + identity, np.triu(packed)


def determinant(x: Dense) -> float:
    require_square("det", x)
    packed, swaps = _eliminate(x)
    if _is_singular(x, packed):
        return 0.0
    sign = (-1.0) ** sum(row != other for row, other in enumerate(swaps))
    return float(prod(packed.diagonal().tolist(), start=sign))


def _eliminate(x: Dense) -> tuple[Dense, Any]:
    """L and U in one matrix, and the row that each step swapped in."""
    if len(x) >= _LAPACK_FROM:
        from scipy.linalg.lapack import dgetrf

        return dgetrf(x)[:2]  # type: ignore[no-any-return]
    packed, swaps = np.array(x, order="C"), []
    if _eliminate_natively.pays(len(x) * _SECONDS_PER_STEP):
        others = np.empty(len(x), np.int64)
        _eliminate_natively(packed, others, len(x))
        return packed, others.tolist()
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


@native
def _eliminate_natively(packed: Array, swaps: Array, size: int) -> None:
    """With the same roundings. As for NumPy's argmax, the first NaN is the largest."""
    for step in range(size):
        other = step
        for row in range(step + 1, size):
            largest = abs(packed[other * size + step])
            if largest == largest and not abs(packed[row * size + step]) <= largest:
                other = row
        swaps[step] = other
        for col in range(size):
            cell = packed[step * size + col]
            packed[step * size + col] = packed[other * size + col]
            packed[other * size + col] = cell
        if packed[step * size + step] != 0.0:
            for row in range(step + 1, size):
                factor = packed[row * size + step] / packed[step * size + step]
                packed[row * size + step] = factor
                for col in range(step + 1, size):
                    packed[row * size + col] = packed[row * size + col] - factor * packed[step * size + col]


def _is_singular(x: Dense, packed: Dense) -> bool:
    pivots = np.abs(packed.diagonal())
    if pivots.min() > _SMALLEST_PIVOT:
        return False
    return bool((pivots <= _SMALLEST_PIVOT * np.minimum(1.0, np.abs(x).max(axis=0))).any())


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


def svd(x: Dense) -> tuple[Dense, Dense, Dense]:
    """The thin decomposition. Like all else that is computed from NaN or Infinity, theirs is NaN."""
    require_cells("svd", x)
    if not storage.all_finite(x):
        rank = min(x.shape)
        return np.full((len(x), rank), np.nan), np.diag(np.full(rank, np.nan)), np.full((x.shape[1], rank), np.nan)
    try:
        u, values, v = lapack_call(np.linalg.svd, x, False)  # the thin one
    except np.linalg.LinAlgError:
        raise ArgumentError(f"svd did not converge on the {size_text(x)} matrix") from None
    return u, np.diag(values), v.T
