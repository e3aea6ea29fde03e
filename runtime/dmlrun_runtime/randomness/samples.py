"""Samples of the integers from 1 to `population`, as SystemDS draws them from java.util.Random."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from dmlrun_runtime.native.primitives import Array
from dmlrun_runtime.randomness.lcg import seeded, step
from dmlrun_runtime.randomness.sequential import Sequential
from dmlrun_runtime.text import LONG_MAX
from dmlrun_runtime.values import Dense

Method = Callable[[int, int, int], Dense]  # of the population, the size and the seed

MAX_RESERVOIR = 2**31 - 1  # the largest population that `without_replacement` takes
_STATES = 2**48
_SECONDS_PER_DRAW = 5e-7  # when interpreted


def with_replacement(population: int, size: int, seed: int) -> Dense:
    out = np.empty((size, 1))
    _independent.run(size * _SECONDS_PER_DRAW, seeded(seed), population, size, out)
    return out


def attempts(population: int, start: int, stop: int, seed: int) -> Dense:
    """Some of the draws of `with_replacement`, with a zero for each that it refuses."""
    out = np.empty((stop - start, 1))
    _attempts.run(len(out) * _SECONDS_PER_DRAW, _ahead(seeded(seed), 2 * start), population, len(out), out)
    return out


def without_replacement(population: int, size: int, seed: int) -> Dense:
    out = np.arange(1.0, size + 1).reshape(size, 1)
    fill_without_replacement(out, population, seed)
    return out


def fill_without_replacement(out: Dense, population: int, seed: int) -> None:
    """`out` has the first members. It takes a draw for each member of the population."""
    _reservoir.run(population * _SECONDS_PER_DRAW, seeded(seed), population, len(out), out)


def of_any_population(population: int, size: int, seed: int) -> Dense:
    """Without replacement, where SystemDS has no stream to match, so the time need not grow with the population."""
    members = np.random.default_rng(seed % 2**64).choice(population, (size, 1), replace=False)
    return (members + 1).astype(np.float64)


def _ahead(state: int, steps: int) -> int:
    """A step multiplies and adds, so many of them make a geometric series."""
    increment = step(0)
    multiplier = step(1) - increment
    power = pow(multiplier, steps, (multiplier - 1) * _STATES)
    return int(power * state + (power - 1) // (multiplier - 1) * increment) % _STATES


@Sequential
def _independent(state: int, population: int, size: int, out: Array) -> None:
    filled = 0
    while filled < size:
        state, member = _member(state, population)
        if member != 0:
            out[filled] = float(member)
            filled += 1


@Sequential
def _attempts(state: int, population: int, count: int, out: Array) -> None:
    for at in range(count):
        state, member = _member(state, population)
        out[at] = float(member)


def _member(state: int, population: int) -> tuple[Any, Any]:
    """The state two steps on, and a member, or 0 in the last, partial cycle, which would favour small members."""
    high = step(state)
    state = step(high)
    draw = ((((high >> 16) - (state >> 47)) << 32) + (state >> 16)) & LONG_MAX  # the low word has a sign
    member = draw % population
    if draw - member > LONG_MAX - population + 1:
        member = -1
    return state, member + 1


@Sequential
def _reservoir(state: int, population: int, size: int, out: Array) -> None:
    for member in range(size + 1, population + 1):
        state, draw = _below(state, member)
        if draw < size:
            state, draw = _below(state, size)
            out[draw] = float(member)
    for at in range(size - 1):
        state, draw = _below(state, size - at)
        out[at], out[at + draw] = out[at + draw], out[at]


def _below(state: int, bound: int) -> tuple[Any, Any]:
    """The next state, and a draw from 0 to below `bound`."""
    state = step(state)
    draw = (bound * (state >> 17)) >> 31
    if bound & (bound - 1) != 0:
        draw = (state >> 17) % bound
        while (state >> 17) - draw + bound - 1 > MAX_RESERVOIR:
            state = step(state)
            draw = (state >> 17) % bound
    return state, draw
