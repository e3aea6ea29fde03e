"""Normal variates whose last bit is nearly always that of the JVM on x86-64, for where that bit goes into a seed.

The JVM's logarithm is rounded correctly. Its cosine is not always: it expands around the nearest multiple of pi / 32,
and rounds one term of that expansion before it adds the others. So does the one here.
"""

from __future__ import annotations

import math
from decimal import Context, Decimal, localcontext
from functools import cache
from typing import Any

import numpy as np

from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.two_sum import lost_in_sum

_DIGITS = Context(prec=50)
_STEP = _DIGITS.divide(Decimal("3.14159265358979323846264338327950288419716939937511"), 32)
_STEPS = 65  # from 0 to one turn
_POWERS = (0.0, *(sign * 2.0**-n for sign in (1, -1) for n in range(4)))
_SINE_SERIES = [(-1) ** n / math.factorial(2 * n + 1) for n in range(4, 0, -1)]
_COSINE_SERIES = [(-1) ** n / math.factorial(2 * n) for n in range(4, 0, -1)]


def first_of_pairs(u: Dense, v: Dense) -> Dense:
    variates: Dense = np.sqrt(-2 * _log(u)) * _cos(math.tau * v)
    return variates


def _log(x: Dense) -> Dense:
    """Extended precision decides most roundings, and decimal arithmetic the rest."""
    precise, doubt = np.log(x.astype(np.longdouble)), 2 * np.finfo(np.longdouble).eps
    low, high = ((precise * (1 + error)).astype(np.float64) for error in (doubt, -doubt))
    low[low != high] = [float(Decimal(each).ln(_DIGITS)) for each in x[low != high].tolist()]
    return low


def _cos(x: Dense) -> Any:
    steps = np.rint(x / float(_STEP))
    angle, angle_rest, value, value_rest, power, slope_rest = _table()[:, steps.astype(np.intp)]
    r = (x - angle) - angle_rest
    r_rest = lost_in_sum(x - angle, -angle_rest, r)
    slope, square = power + slope_rest, r * r
    small = value * square * np.polyval(_COSINE_SERIES, square) + slope * r * square * np.polyval(_SINE_SERIES, square)
    small += value_rest + r_rest * (slope - value * r)
    leading = value + power * r
    total = leading + slope_rest * r
    return total + (small + lost_in_sum(value, power * r, leading) + lost_in_sum(leading, slope_rest * r, total))


@cache
def _table() -> Any:
    """Lists for each step the angle and its cosine, each in two parts, and the slope as a power of two and a rest."""
    columns = []
    with localcontext(_DIGITS):
        for angle in (step * _STEP for step in range(_STEPS)):
            value, slope = _precise_cos(angle), _precise_cos(angle + 16 * _STEP)
            power = min(_POWERS, key=lambda each: abs(each - float(slope)))
            columns.append([*_parts(angle), *_parts(value), power, float(slope - Decimal(power))])
    return np.array(columns).T


def _precise_cos(x: Decimal) -> Decimal:
    total = term = Decimal(1)
    for n in range(2, 80, 2):
        term *= -x * x / (n * (n - 1))
        total += term
    return round(total, 40)


def _parts(x: Decimal) -> tuple[float, float]:
    return float(x), float(x - Decimal(float(x)))
