"""The primitives of the spec's formulas in the native subset, for one value or for lanes, to an ulp or two."""

from __future__ import annotations

from math import factorial, inf, nan
from typing import Any

from dmlrun_runtime.jit.primitives import bits, c_pow, copysign, floor, fma, from_bits, rint

_LOG2_E = 1.4426950408889634
_LN2_HIGH = 0.6931471803691238  # its low bits are zero, so a product with an exponent is exact
_LN2_LOW = 1.9082149292705877e-10
_EXP_SERIES = tuple(1 / factorial(n) for n in range(13, 1, -1))
_LOG_SERIES = tuple(2 / n for n in range(23, 1, -2))
_SQRT_HALF_BITS = 0x3FE6A09E667F3BCD
_SMALLEST_NORMAL = 2.0**-1022
_TWO_TO_54 = 2.0**54
HALF_ULP_OF_ONE = 2.0**-53
_INT32 = 2**31


def _reduced_exp(x: Any) -> Any:
    """k and m, such that exp(x) = 2^k (1 + m)."""
    k = rint(x * _LOG2_E)
    r = fma(k, -_LN2_LOW, fma(k, -_LN2_HIGH, x))
    series = r * 0.0
    for coefficient in _EXP_SERIES:
        series = fma(series, r, coefficient)
    return int(k), fma(series, r * r, r)


def exp(x: Any) -> Any:
    k, m = _reduced_exp(min(max(x, -750.0), 750.0))
    half = k >> 1  # in two steps, to reach both overflow and the subnormals
    return (1.0 + m) * from_bits((half + 1023) << 52) * from_bits((k - half + 1023) << 52)


def tanh(x: Any) -> Any:
    k, m = _reduced_exp(2.0 * min(abs(x), 20.0))
    scale = from_bits((k + 1023) << 52)
    grown = fma(scale, m, scale - 1.0)
    return copysign(grown / (grown + 2.0), x)


def log(x: Any) -> Any:
    tiny = x < _SMALLEST_NORMAL
    pattern = bits(x * _TWO_TO_54 if tiny else x)
    k = (pattern - _SQRT_HALF_BITS) >> 52
    f = from_bits(pattern - (k << 52)) - 1.0
    exponent = float(k - 54 if tiny else k)
    s = f / (2.0 + f)
    series = s * 0.0
    for coefficient in _LOG_SERIES:
        series = fma(series, s * s, coefficient)
    result = fma(exponent, _LN2_HIGH, f - fma(s, f - series * (s * s), exponent * -_LN2_LOW))
    return result if (x > 0.0) & (x < inf) else -inf if x == 0.0 else nan if x < 0.0 else x


def truncate(x: Any) -> Any:
    return copysign(floor(abs(x) + HALF_ULP_OF_ONE), x) + 0.0


def power(a: Any, b: Any) -> Any:
    return nan if (abs(a) == 1.0) & ((abs(b) == inf) | (b != b)) else c_pow(a, b)


def minimum(a: Any, b: Any) -> Any:
    return a if (a <= b) | (a != a) else b


def maximum(a: Any, b: Any) -> Any:
    return a if (a >= b) | (a != a) else b


def _int32(a: Any) -> Any:
    return int(min(max(truncate(a), -_INT32), _INT32 - 1) if a == a else 0.0)


def bit_and(a: Any, b: Any) -> Any:
    return float(_int32(a) & _int32(b))


def bit_or(a: Any, b: Any) -> Any:
    return float(_int32(a) | _int32(b))


def bit_xor(a: Any, b: Any) -> Any:
    return float(_int32(a) ^ _int32(b))


def shift_left(a: Any, b: Any) -> Any:
    shifted = _int32(a) << (32 + (_int32(b) & 31)) >> 32
    return nan if shifted == -_INT32 else float(shifted)


def shift_right(a: Any, b: Any) -> Any:
    return float(_int32(a) >> (_int32(b) & 31))
