"""The primitives of the spec's formulas on Python floats: IEEE results, where `math` raises."""

from __future__ import annotations

import math
from collections.abc import Callable
from math import atan, inf, nan, tanh

__all__ = ["acos", "asin", "atan", "cos", "cosh", "sin", "tan", "tanh"]

_INT32 = 2**31


def _total(function: Callable[[float], float]) -> Callable[[float], float]:
    """Wraps `function` so that it gives NaN outside its domain and infinity on overflow."""

    def total(a: float) -> float:
        try:
            return function(a)
        except ValueError:
            return nan
        except OverflowError:
            return inf

    return total


sqrt, exp, sin, cos, tan, asin, acos, cosh = map(
    _total, (math.sqrt, math.exp, math.sin, math.cos, math.tan, math.asin, math.acos, math.cosh)
)
_sinh = _total(math.sinh)


def sinh(a: float) -> float:
    return math.copysign(_sinh(a), a)


def log(a: float) -> float:
    return math.log(a) if a > 0 else -inf if a == 0 else nan


def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(inf, b)


def floor(a: float) -> float:
    return math.copysign(math.floor(a), a) if -inf < a < inf else a


def ceil(a: float) -> float:
    return math.copysign(math.ceil(a), a) if -inf < a < inf else a


def truncate(a: float) -> float:
    """Towards zero, where the last double below 1 counts as 1."""
    return math.copysign(floor(abs(a) + 2.0**-53), a) + 0.0


def power(a: float, b: float) -> float:
    """Java's pow, in which 1 to a power that is not finite is NaN."""
    if abs(a) == 1 and not -inf < b < inf:
        return nan
    try:
        return math.pow(a, b)
    except (OverflowError, ValueError):
        if a < 0 and b != math.floor(b):
            return nan
        return math.copysign(inf, a) if b % 2 == 1 else inf


def minimum(a: float, b: float) -> float:
    return a if a <= b or a != a else b


def maximum(a: float, b: float) -> float:
    return a if a >= b or a != a else b


def _int32(a: float) -> int:
    return int(min(max(truncate(a), -_INT32), _INT32 - 1)) if a == a else 0


def bit_and(a: float, b: float) -> float:
    return float(_int32(a) & _int32(b))


def bit_or(a: float, b: float) -> float:
    return float(_int32(a) | _int32(b))


def bit_xor(a: float, b: float) -> float:
    return float(_int32(a) ^ _int32(b))


def shift_left(a: float, b: float) -> float:
    """As in R, the one integer with only its sign bit set is no number."""
    shifted = ((_int32(a) << (_int32(b) & 31)) + _INT32) % (2 * _INT32) - _INT32
    return nan if shifted == -_INT32 else float(shifted)


def shift_right(a: float, b: float) -> float:
    return float(_int32(a) >> (_int32(b) & 31))
