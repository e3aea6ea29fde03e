"""The linear congruential generator of java.util.Random.

Any number of its steps is again one multiplication and one addition, so neighbouring draws are computed together.
Only the low 48 bits of a state count, so arithmetic that wraps at 64 bits needs no mask.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from dmlrun_runtime.native.loop import native
from dmlrun_runtime.native.primitives import LANES, Array, from_bits, gather, lane, lane_numbers, lanes, store
from dmlrun_runtime.values import Dense

_MULTIPLIER = 0x5DEECE66D
_INCREMENT = 11
_MASK = 2**48 - 1
_HIGH_26 = (2**26 - 1) << 22
_HIGH_27 = (2**27 - 1) << 21
_BITS_OF_ONE = 0x3FF << 52
_ONE_IN_2_26 = 2.0**-26
_CHUNK = 2**13  # doubles whose states stay in the cache

SECONDS_SAVED = 8e-9  # for each double drawn natively


def seeded(seed: Any) -> Any:
    """The state that a seed, or each of an array of seeds, starts from."""
    return (seed ^ _MULTIPLIER) & _MASK


def step(state: Any) -> Any:
    return (state * _MULTIPLIER + _INCREMENT) & _MASK


@cache
def _jumps(steps: int) -> tuple[Any, Any]:
    """The multipliers and the increments that make 1, 2, ... `steps` steps."""
    multipliers = np.cumprod(np.full(steps, _MULTIPLIER, np.int64))
    return multipliers, (1 + np.cumsum(multipliers) - multipliers) * _INCREMENT


def first_states(seed: int, count: int) -> list[int]:
    state = seeded(seed)
    return [state := (state * _MULTIPLIER + _INCREMENT) & _MASK for _ in range(count)]


def first_doubles(seed: int, count: int) -> list[float]:
    """For so few that NumPy's calls would take longer."""
    states = iter(first_states(seed, 2 * count))
    return [((high >> 22 << 27) | (low >> 21)) * 2.0**-53 for high, low in zip(states, states, strict=True)]


def doubles(states: Any, count: int) -> Dense:
    """For each state, a row of its next doubles."""
    out = np.empty((len(states), count))
    if fill_blocks.pays(out.size * SECONDS_SAVED):
        fill_blocks(0, len(states), states, out, *out.shape, 1, count, 0.0, 1.0, *lane_jumps())
        return out
    width = min(count, _CHUNK)
    multipliers, increments = _jumps(1 << (2 * width - 1).bit_length())
    for top in range(0, len(states), _CHUNK // width):
        rows = slice(top, top + _CHUNK // width)
        origins = states[rows, None]
        for left in range(0, count, width):
            part = out[rows, left : left + width]
            steps = origins * multipliers[: 2 * part.shape[1]]
            steps += increments[: 2 * part.shape[1]]
            bits = (steps[:, ::2] & _HIGH_26) << 5
            bits |= (steps[:, 1::2] & _HIGH_27) >> 21
            np.multiply(bits, 2.0**-53, out=part)
            origins = steps[:, -1:]
    return out


def lane_jumps() -> tuple[Any, Any]:
    """The last two arguments of `fill_blocks`."""
    return _jumps(2 * LANES)


def _fraction(bits: Any) -> Any:
    """48 bits as a number below 1. Most processors cannot convert lanes of 64-bit integers."""
    return from_bits(_BITS_OF_ONE | (bits << 4)) - 1.0


@native
def fill_blocks(
    start: int, stop: int, states: Array, out: Array, rows: int, cols: int, block_rows: int, block_cols: int,
    low: float, span: float, multipliers: Array, increments: Array,
) -> None:  # fmt: skip
    """Fills some blocks of `out`, each row by row from its own state. A double takes two steps."""
    across = (cols + block_cols - 1) // block_cols
    evens = 2 * lane_numbers()
    leap, leap_increment = multipliers[2 * LANES - 1], increments[2 * LANES - 1]
    for block in range(start, stop):
        top, left = block // across * block_rows, block % across * block_cols
        runs, length = min(block_rows, rows - top), min(block_cols, cols - left)
        if across == 1:
            runs, length = 1, runs * length
        state = states[block]
        for run in range(runs):
            first = gather(multipliers, evens) * lanes(state) + gather(increments, evens)
            second = first * _MULTIPLIER + _INCREMENT
            at = (top + run) * cols + left
            end = at + length
            while True:
                values = low + span * (_fraction(first & _HIGH_26) + _fraction(second & _HIGH_27) * _ONE_IN_2_26)
                if end - at <= LANES:
                    store(out, at, values, end - at)
                    state = lane(second, end - at - 1)
                    break
                store(out, at, values)
                first, second = first * leap + leap_increment, second * leap + leap_increment
                at += LANES
