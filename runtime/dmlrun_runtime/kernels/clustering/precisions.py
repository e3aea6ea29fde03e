"""Factors the inverses of a mixture's covariances, all in one call."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, size_text

_LEAST_RIDGE = 1e-12  # of a variance. Where columns are collinear and large, rounding would swallow less


def factors(left: Dense, right: float) -> Dense:
    size = left.shape[1]
    if size == 0 or len(left) % size:
        raise ShapeError(f"a {size_text(left)} matrix is no stack of square ones")
    covariances, diagonal = left.reshape(-1, size, size).copy(), np.arange(size)
    covariances[:, diagonal, diagonal] += np.maximum(right, _LEAST_RIDGE * covariances[:, diagonal, diagonal])
    try:
        # The inverse of an upper triangle needs no pivoting, so its zeros stay exact.
        upper = np.linalg.inv(np.linalg.cholesky(covariances).transpose(0, 2, 1))
    except np.linalg.LinAlgError:
        raise ArgumentError("a component has no variance left", "lower n_components or raise reg_covar") from None
    return upper.reshape(left.shape).astype(np.float64, copy=False)
