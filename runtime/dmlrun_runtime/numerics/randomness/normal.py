"""Normal variates from uniform ones, by Box and Muller's transform."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from dmlrun_runtime.core import rates, scalar_math
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.formulas import log
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, fma, lanes, load, rint, scratch, shuffle, sqrt, store
from dmlrun_runtime.numerics.randomness.lcg import fill_run, runs_of

SECONDS_SAVED = 20 * rates.CELL  # for each variate that is made natively
_BUFFER = 512  # variates that are made at a time
_TURN = math.tau
# pi / 2 in two parts, the first so short that small multiples of it are exact.
_QUARTER_HIGH = 1.5707963267341256
_QUARTER_LOW = 6.077100506506192e-11
_SINE_SERIES = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(9)))
_COSINE_SERIES = tuple((-1) ** n / math.factorial(2 * n) for n in reversed(range(9)))


def transform(uniforms: Dense) -> Dense:
    """Turns each two neighbours of a contiguous array into normal variates, in place: the cosine, then the sine."""
    if _transform.should_compile(uniforms.size * SECONDS_SAVED):
        _transform(uniforms.size, uniforms)
    else:
        first, second = uniforms.reshape(-1, 2).T
        radius, angle = np.sqrt(-2 * np.log(first)), _TURN * second
        np.multiply(radius, np.cos(angle), out=first)
        np.multiply(radius, np.sin(angle), out=second)
    return uniforms


def pair(u: float, v: float) -> tuple[float, float]:
    """Transforms one pair, for so few variates that NumPy's calls would take longer."""
    radius = math.sqrt(-2 * scalar_math.log(u))
    return radius * math.cos(_TURN * v), radius * math.sin(_TURN * v)


def _series(coefficients: tuple[float, ...], x: Any) -> Any:
    total = lanes(0.0)
    for coefficient in coefficients:
        total = fma(total, x, coefficient)
    return total


def _on_circle(turns: Any) -> tuple[Any, Any]:
    """The cosine and sine of up to one turn."""
    quarters = rint(4.0 * turns)
    rest = _TURN * turns - quarters * _QUARTER_HIGH - quarters * _QUARTER_LOW
    cosine, sine = _series(_COSINE_SERIES, rest * rest), rest * _series(_SINE_SERIES, rest * rest)
    swapped = abs(quarters - 2.0) == 1.0
    x, y = (sine if swapped else cosine), (cosine if swapped else sine)
    return (-x if abs(quarters - 1.5) < 1.0 else x), (-y if abs(quarters - 2.5) < 1.0 else y)


def _transform_cells(count: int, cells: Array) -> None:
    for at in range(0, count, 2 * LANES):
        left = count - at
        front, back = load(cells, at, left), load(cells, at + LANES, left - LANES)
        radius = sqrt(-2.0 * log(shuffle(front, back, 0, 2, 4, 6, 8, 10, 12, 14)))
        x, y = _on_circle(shuffle(front, back, 1, 3, 5, 7, 9, 11, 13, 15))
        store(cells, at, shuffle(radius * x, radius * y, 0, 8, 1, 9, 2, 10, 3, 11), left)
        store(cells, at + LANES, shuffle(radius * x, radius * y, 4, 12, 5, 13, 6, 14, 7, 15), left - LANES)


_transform = native(_transform_cells)


@parallel_loop
def fill_blocks(
    start: int, stop: int, states: Array, out: Array, rows: int, cols: int, side: int, skipped: int,
    multipliers: Array, increments: Array,
) -> None:  # fmt: skip
    """Fills some blocks of `out`, each row by row with the variates of its own state, but for the first `skipped`."""
    variates = scratch(_BUFFER)
    for block in range(start, stop):
        corner, runs, length = runs_of(block, rows, cols, side, side)
        state, unmade = states[block], (runs * length + skipped + 1) // 2 * 2
        made, used = 0, skipped
        for first in range(corner, corner + runs * cols, cols):
            at = first
            while at < first + length:
                if used >= made:
                    used, made = used - made, min(unmade, _BUFFER)
                    state, unmade = fill_run(state, variates, 0, made, 0.0, 1.0, multipliers, increments), unmade - made
                    _transform_cells(made, variates)
                count = min(made - used, first + length - at)
                for k in range(0, count, LANES):
                    store(out, at + k, load(variates, used + k, count - k), count - k)
                at, used = at + count, used + count
