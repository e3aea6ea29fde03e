"""A caller's scalars and arrays as values. A float64 matrix crosses without a copy."""

from __future__ import annotations

from copy import copy
from typing import Any

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.errors import KindError
from dmlrun_runtime.core.extras import if_imported
from dmlrun_runtime.core.text import LONG_MAX, LONG_MIN
from dmlrun_runtime.core.values import Value

DOUBLE = np.dtype(np.float64)


def scalar_or_matrix(name: str, value: Any) -> Value | None:
    """Converts a Python value to a scalar or a matrix, or returns None if it is neither."""
    if type(value) is np.ndarray and value.dtype is DOUBLE and value.ndim == 1 and value.flags.aligned:
        return value[:, None]
    if isinstance(value, np.ndarray) and value.ndim:
        return _matrix(name, value)
    if isinstance(value, np.generic | np.ndarray):
        value = value.item()
    for scalar_type in (bool, int, float, str):
        if isinstance(value, scalar_type):
            if scalar_type is int and not LONG_MIN <= value <= LONG_MAX:  # type: ignore[operator]
                raise KindError(f"the input {name} needs more than 64 bits", "pass it as a float")
            return scalar_type(value)
    if (sparse := if_imported("scipy.sparse")) and sparse.issparse(value):
        require_real(name, value)
        # A new object, as kernels keep what they derive by its identity, and the caller may change it between runs.
        return copy(storage.sparse(value.reshape(-1, 1) if value.ndim == 1 else value))
    return None


def require_real(name: str, array: Any) -> None:
    if array.dtype.kind not in "fiub" or array.ndim > 2:
        found = f"{array.ndim} dimensions" if array.ndim > 2 else f"cells of type {array.dtype}"
        raise KindError(f"the input {name} has {found}", "a matrix has real numbers in one or two dimensions")


def _matrix(name: str, array: Any) -> Value:
    require_real(name, array)
    if hasattr(array, "mask"):
        array = array.astype(np.float64).filled(np.nan)
    matrix = np.asarray(array, np.float64)
    matrix = matrix if matrix.flags.aligned else matrix.copy()
    return matrix.reshape(-1, 1) if matrix.ndim == 1 else matrix
