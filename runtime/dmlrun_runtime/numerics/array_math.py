"""The primitives of the spec's formulas on arrays. NumPy's functions pass CuPy arrays on to CuPy."""

from __future__ import annotations

from math import inf, isfinite, nan
from typing import Any

import numpy as np
from numpy import acos, asin, atan, ceil, cos, cosh, exp, floor, log, maximum, minimum, sin, sinh, sqrt, tan, tanh

from dmlrun_runtime.core import scalar_math

__all__ = [
    "acos", "asin", "atan", "ceil", "cos", "cosh", "exp", "floor", "log",
    "maximum", "minimum", "sin", "sinh", "sqrt", "tan", "tanh",
]  # fmt: skip

_INT32_MAX = 2.0**31 - 1


def doubles(truth: Any) -> Any:
    return truth.astype(np.float64) if type(truth) is np.ndarray else np.multiply(truth, 1.0)


def truncate(a: Any) -> Any:
    return np.copysign(np.floor(np.abs(a) + 2.0**-53), a) + 0.0


def power(a: Any, b: Any) -> Any:
    """For an exponent of 0.5 that many cells share, NumPy takes a root, which differs at -0 and -Infinity."""
    if type(b) is float and b == 2:
        return a * a
    result = np.power(a, b)
    if type(b) is float and b != 0.5 and isfinite(b):
        return result
    if np.any(b == 0.5):
        result = np.where(b == 0.5, np.where(a == -inf, inf, result + 0.0), result)
    return result if np.isfinite(b).all() else np.where((np.abs(a) == 1) & ~np.isfinite(b), nan, result)


def _int32(a: Any) -> Any:
    if type(a) is float and abs(a) < _INT32_MAX:
        return np.int32(scalar_math.truncate(a))
    if type(a) is np.ndarray and np.vdot(a, a) < _INT32_MAX**2:  # one quick test that no cell is NaN or too large
        return (a + np.copysign(2.0**-53, a)).astype(np.int32)
    return np.clip(np.nan_to_num(truncate(a)), -_INT32_MAX - 1, _INT32_MAX).astype(np.int32)


def bit_and(a: Any, b: Any) -> Any:
    return doubles(_int32(a) & _int32(b))


def bit_or(a: Any, b: Any) -> Any:
    return doubles(_int32(a) | _int32(b))


def bit_xor(a: Any, b: Any) -> Any:
    return doubles(_int32(a) ^ _int32(b))


def shift_left(a: Any, b: Any) -> Any:
    shifted = _int32(a) << (_int32(b) & 31)
    return np.where(shifted == -(2**31), nan, shifted)


def shift_right(a: Any, b: Any) -> Any:
    return doubles(_int32(a) >> (_int32(b) & 31))
