"""The principal square root of a matrix that need not be symmetric."""

from __future__ import annotations

import warnings

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.kernels.linalg.checks import require_square
from dmlrun_runtime.numerics.finite import all_finite

_RESIDUAL = 1e-8  # of the largest cell, by which the root's square may miss


def principal(x: Dense) -> Dense:
    """By the Schur method. The residual shows both an imaginary root and a singular matrix that has none."""
    from scipy import linalg

    require_square("sqrtm", x)
    if all_finite(x):
        with warnings.catch_warnings(action="ignore"):
            root: Dense = np.ascontiguousarray(linalg.sqrtm(x).real, np.float64)
        if np.abs(root @ root - x).max() <= _RESIDUAL * np.abs(x).max():
            return root
    raise ArgumentError(
        "the matrix has no real principal square root", "it must be finite, with no negative eigenvalue"
    )
