"""The primitives of the spec's formulas on arrays. NumPy's functions pass CuPy arrays on to CuPy."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy import acos, asin, atan, ceil, cos, cosh, exp, floor, log, maximum, minimum, sin, sinh, sqrt, tan, tanh

__all__ = [
    "acos", "asin", "atan", "ceil", "cos", "cosh", "exp", "floor", "log",
    "maximum", "minimum", "sin", "sinh", "sqrt", "tan", "tanh",
]  # fmt: skip


def doubles(truth: Any) -> Any:
    return np.multiply(truth, 1.0)


def whole(a: Any) -> Any:
    return np.copysign(np.floor(np.abs(a) + 2.0**-53), a) + 0.0


def power(a: Any, b: Any) -> Any:
    if type(b) is float and b == 2:
        return a * a
    if np.isfinite(b).all():
        # A Python exponent would let NumPy take a square root, which differs at -0 and -Infinity.
        return np.power(a, np.full(2, b)[:1] if type(b) is float and b == 0.5 else b)
    return np.where((np.abs(a) == 1) & ~np.isfinite(b), np.nan, np.power(a, b))


def _int32(a: Any) -> Any:
    return np.clip(np.nan_to_num(whole(a)), -(2.0**31), 2.0**31 - 1).astype(np.int32)


def bit_and(a: Any, b: Any) -> Any:
    return doubles(_int32(a) & _int32(b))


def bit_or(a: Any, b: Any) -> Any:
    return doubles(_int32(a) | _int32(b))


def bit_xor(a: Any, b: Any) -> Any:
    return doubles(_int32(a) ^ _int32(b))


def shift_left(a: Any, b: Any) -> Any:
    shifted = _int32(a) << (_int32(b) & 31)
    return np.where(shifted == -(2**31), np.nan, shifted)


def shift_right(a: Any, b: Any) -> Any:
    return doubles(_int32(a) >> (_int32(b) & 31))
