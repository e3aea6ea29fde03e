"""The linear congruential generator of java.util.Random.

Any number of its steps is again one multiplication and one addition, so neighbouring draws are computed together.
Only the low 48 bits of a state count, so arithmetic that wraps at 64 bits needs no mask.
"""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, from_bits, gather, lane, lane_numbers, lanes, store

_MULTIPLIER = 0x5DEECE66D
_INCREMENT = 11
_MASK = 2**48 - 1
_HIGH_26 = (2**26 - 1) << 22
_HIGH_27 = (2**27 - 1) << 21
_BITS_OF_ONE = 0x3FF << 52
_ONE_IN_2_26 = 2.0**-26
_ULP = 2.0**-53
# As arrays, which NumPy would otherwise make of them in every call.
_KEPT_OF_HIGH = np.array(_HIGH_26 << 5, np.uint64)
_DROPPED_OF_LOW = np.array(64 - 27, np.uint64)
_ONE_IN_2_53 = np.array(_ULP)

CHUNK = 2**13  # doubles whose states stay in the cache
SECONDS_SAVED = 8 * rates.CELL  # for each double drawn natively


def seeded(seed: Any) -> Any:
    """The state that a seed, or each of an array of seeds, starts from."""
    return (seed ^ _MULTIPLIER) & _MASK


def step(state: Any) -> Any:
    return (state * _MULTIPLIER + _INCREMENT) & _MASK


def ahead(state: int, steps: int) -> Any:
    """The state so many steps on. Two equal jumps are again one jump."""
    multiplier, increment = _MULTIPLIER, _INCREMENT
    while steps != 0:
        if steps & 1 != 0:
            state = (state * multiplier + increment) & _MASK
        multiplier, increment = multiplier * multiplier & _MASK, (multiplier + 1) * increment & _MASK
        steps >>= 1
    return state


def next_double(state: int) -> Any:
    """The state two steps on, and their double."""
    high = step(state)
    state = step(high)
    return state, ((high >> 22 << 27) | (state >> 21)) * _ULP


@cache
def _jumps(steps: int) -> tuple[Any, Any]:
    """The multipliers and the increments that make 1, 2, ... `steps` steps."""
    multipliers = np.cumprod(np.full(steps, _MULTIPLIER, np.int64))
    return multipliers, (1 + np.cumsum(multipliers) - multipliers) * _INCREMENT


@cache
def _shifted_jumps() -> Any:
    """The jumps to the first and to the second state of each double, in four rows. They shift as well: the first
    so that its 26 bits are in their place among 53, and the second to the top of its word."""
    jumps = np.array(_jumps(2 * CHUNK)).view(np.uint64)
    return np.concatenate([jumps[:, ::2] << 5, jumps[:, 1::2] << 16])


@lru_cache
def _jumps_for(doubles: int) -> tuple[Any, ...]:
    return tuple(_shifted_jumps()[:, :doubles])


def jump(steps: int) -> tuple[int, int]:
    """The multiplier and the increment that make so many steps, which sum a geometric series."""
    power = pow(_MULTIPLIER, steps, (_MULTIPLIER - 1) << 48)
    return power & _MASK, (power - 1) // (_MULTIPLIER - 1) * _INCREMENT & _MASK


_OVER_CHUNK = jump(2 * CHUNK)


def next_states(state: int, count: int) -> Any:
    """Gives up to a chunk of the states that follow one."""
    multipliers, increments = _jumps(2 * CHUNK)
    return (multipliers[:count] * state + increments[:count]) & _MASK


def first_doubles(seed: int, count: int) -> list[float]:
    """Draws so few doubles that NumPy's calls would take longer."""
    state = seeded(seed)
    states = iter([state := (state * _MULTIPLIER + _INCREMENT) & _MASK for _ in range(2 * count)])
    return [((high >> 22 << 27) | (low >> 21)) * 2.0**-53 for high, low in zip(states, states, strict=True)]


def doubles(states: Any, count: int) -> Dense:
    """Draws a row of doubles from each state."""
    out = np.empty((len(states), count))
    if count and fill_blocks.should_compile(out.size * SECONDS_SAVED):
        fill_blocks(parallel.split(len(states), out.size), states, out, *out.shape, 1, count, 0.0, 1.0, *lane_jumps())
        return out
    width = min(count, CHUNK)
    for top in range(0, len(states), CHUNK // width):
        rows = slice(top, top + CHUNK // width)
        origins = states[rows, None]
        for left in range(0, count, width):
            if left:
                origins = origins * _OVER_CHUNK[0] + _OVER_CHUNK[1]
            next_doubles(origins, min(width, count - left), out[rows, left : left + width])
    return out


def next_doubles(states: Any, count: int, out: Dense | None = None) -> Dense:
    """Draws up to a chunk of doubles from one state, or a row of them for each of a column of states."""
    to_high, high_increments, to_low, low_increments = _jumps_for(count)
    origins = np.asarray(states, np.uint64)
    high, low = to_high * origins, to_low * origins
    high += high_increments
    high &= _KEPT_OF_HIGH
    low += low_increments
    low >>= _DROPPED_OF_LOW
    high |= low
    values = high.view(np.int64).astype(np.float64)
    return np.multiply(values, _ONE_IN_2_53, values if out is None else out)  # type: ignore[no-any-return]


def lane_jumps() -> tuple[Any, Any]:
    """The last two arguments of `fill_blocks`."""
    return _jumps(2 * LANES)


def _fraction(bits: Any) -> Any:
    """48 bits as a number below 1. Most processors cannot convert lanes of 64-bit integers."""
    return from_bits(_BITS_OF_ONE | (bits << 4)) - 1.0


def fill_run(
    state: int, out: Array, start: int, end: int, low: float, span: float, multipliers: Array, increments: Array
) -> Any:
    """Writes one double or more, each of which takes two steps, and gives the state after them."""
    evens = 2 * lane_numbers()
    leap, leap_increment = multipliers[2 * LANES - 1], increments[2 * LANES - 1]
    first = gather(multipliers, evens) * lanes(state) + gather(increments, evens)
    second = first * _MULTIPLIER + _INCREMENT
    at = start
    while True:
        values = low + span * (_fraction(first & _HIGH_26) + _fraction(second & _HIGH_27) * _ONE_IN_2_26)
        if end - at <= LANES:
            store(out, at, values, end - at)
            break
        store(out, at, values)
        first, second = first * leap + leap_increment, second * leap + leap_increment
        at += LANES
    return lane(second, end - at - 1)


def runs_of(block: int, rows: int, cols: int, block_rows: int, block_cols: int) -> Any:
    """A block's first cell, and the number and length of its runs of neighbouring cells, which start a row apart."""
    across = (cols + block_cols - 1) // block_cols
    top, left = block // across * block_rows, block % across * block_cols
    runs, length = min(block_rows, rows - top), min(block_cols, cols - left)
    return top * cols + left, 1 if across == 1 else runs, runs * length if across == 1 else length


@parallel_loop
def fill_blocks(
    start: int, stop: int, states: Array, out: Array, rows: int, cols: int, block_rows: int, block_cols: int,
    low: float, span: float, multipliers: Array, increments: Array,
) -> None:  # fmt: skip
    """Fills some blocks of `out`, each row by row from its own state."""
    for block in range(start, stop):
        corner, runs, length = runs_of(block, rows, cols, block_rows, block_cols)
        state = states[block]
        for at in range(corner, corner + runs * cols, cols):
            state = fill_run(state, out, at, at + length, low, span, multipliers, increments)
