"""What compiled loops call for single numbers, in the native subset."""

from __future__ import annotations

from typing import Any

from dmlrun_runtime.core.text import LONG_MAX, LONG_MIN
from dmlrun_runtime.jit.formulas import HALF_ULP_OF_ONE
from dmlrun_runtime.jit.primitives import copysign, unlikely

_PAST_INTEGERS = 2.0**63
_MOST_ITERATIONS = 2**62


def to_long(x: float) -> Any:
    """Gives what `convert.to_int` does."""
    whole = int(x + copysign(HALF_ULP_OF_ONE, x))
    if unlikely(not abs(x) < _PAST_INTEGERS):
        whole = LONG_MAX if x > 0.0 else LONG_MIN if x < 0.0 else 0
    return whole


def lesser(a: float, b: float) -> Any:
    """Is `minimum`, with a branch for NaN, so that a chain of them waits for one instruction each."""
    result = min(a, b)
    if unlikely(b != b):
        result = a + b
    return result


def greater(a: float, b: float) -> Any:
    result = max(a, b)
    if unlikely(b != b):
        result = a + b
    return result


def trip_count(first: int, last: int, step: int, may_wrap: bool) -> Any:
    steps = last - first if step > 0 else first - last
    if abs(step) > 1:
        steps //= abs(step)
    if may_wrap:
        steps = steps if 0 <= steps < _MOST_ITERATIONS else _MOST_ITERATIONS
    return steps + 1 if (first <= last if step > 0 else first >= last) else 0
