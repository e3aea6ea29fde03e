"""Eigenvalues and eigenvectors, and the square roots of a matrix."""

from __future__ import annotations

import warnings

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.text import double_text
from dmlrun_runtime.core.values import Dense, array_module, size_text
from dmlrun_runtime.kernels.layout.triangles import is_symmetric
from dmlrun_runtime.kernels.linalg import signs
from dmlrun_runtime.kernels.linalg.checks import require_square, require_symmetric
from dmlrun_runtime.kernels.linalg.lapack import lapack_call
from dmlrun_runtime.numerics.finite import all_finite

_ROUNDING = 2.0**-53
_ASYMMETRY = 1e-13  # relative; this much comes from rounding
_PARALLEL = 1e-7  # vectors at a smaller angle belong to a defective value
_RESIDUAL = 1e-8  # of the largest cell, by which a root's square may miss


def eigen(x: Dense) -> tuple[Dense, Dense]:
    """A column of ascending values, and their vectors as columns, which are orthonormal if `x` is symmetric."""
    _require_finite_square("eigen", x)
    try:
        values, vectors = of_symmetric(x) if _is_symmetric(x) else _of_general(x)
    except np.linalg.LinAlgError:
        raise ArgumentError(f"eigen did not converge on the {size_text(x)} matrix") from None
    return values.reshape(-1, 1), vectors


def values_alone(x: Dense) -> Dense | None:
    if not 0 < len(x) == x.shape[1] or not all_finite(x):
        return None
    try:
        if _is_symmetric(x):
            return _without_noise(lapack_call(np.linalg.eigvalsh, x.T, "L")).reshape(-1, 1)
        return np.sort(lapack_call(np.linalg.eigvals, x).real).reshape(-1, 1)
    except np.linalg.LinAlgError:
        return None


def _is_symmetric(x: Dense) -> bool:
    return is_symmetric(x, max(_ASYMMETRY, 10 * x.size * _ROUNDING))


def _without_noise(values: Dense) -> Dense:
    sizes = np.abs(values)
    values[sizes < _ROUNDING * sizes.max()] = 0.0
    return values


def of_symmetric(x: Dense) -> tuple[Dense, Dense]:
    values, vectors = lapack_call(array_module(x).linalg.eigh, x, "U")
    vectors *= signs.of_columns(vectors)
    vectors += 0.0  # a flipped zero would print as -0.0
    return _without_noise(values), vectors


def _of_general(x: Dense) -> tuple[Dense, Dense]:
    """A complex pair gives its real part twice, with the real and the imaginary part of its first vector."""
    values, vectors = lapack_call(np.linalg.eig, x)
    vectors = vectors * signs.of_columns(vectors.real)  # the two of a pair have one real part
    real_form = np.where(values.imag < 0, -vectors.imag, vectors.real)
    # SystemDS scales a real vector so that its component at right angles to the earlier vectors has length 1.
    new_lengths = np.abs(np.asarray(np.linalg.qr(real_form, mode="r")).diagonal())
    real_form /= np.where((values.imag == 0) & (new_lengths > _PARALLEL), new_lengths, 1.0)
    order = np.argsort(values.real, kind="stable")
    return values.real[order], real_form[:, order] + 0.0


def square_root(x: Dense) -> Dense:
    _require_finite_square("sqrtMatrixJava", x)
    require_symmetric("sqrtMatrixJava", x, _ASYMMETRY)
    values, vectors = lapack_call(np.linalg.eigh, x)
    if values[0] < -8 * len(x) * _ROUNDING * abs(values[-1]):
        smallest = double_text(float(values[0]))
        raise ArgumentError(f"sqrtMatrixJava needs a positive definite matrix, but one eigenvalue is {smallest}")
    root: Dense = (vectors * np.sqrt(np.maximum(values, 0.0))) @ vectors.T
    return root


def principal_root(x: Dense) -> Dense:
    """Uses the Schur method. The residual shows both an imaginary root and a singular matrix that has none."""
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


def _require_finite_square(function: str, x: Dense) -> None:
    require_square(function, x)
    if not all_finite(x):
        raise ArgumentError(f"{function} needs finite cells, but the {size_text(x)} matrix holds NaN or Infinity")
