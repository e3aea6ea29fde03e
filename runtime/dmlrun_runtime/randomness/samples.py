"""Samples of the integers from 1 to `population`, as SystemDS draws them from java.util.Random."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.native.primitives import Array
from dmlrun_runtime.randomness.lcg import seeded, step
from dmlrun_runtime.randomness.sequential import Sequential
from dmlrun_runtime.text import LONG_MAX
from dmlrun_runtime.values import Dense

MAX_RESERVOIR = 2**31 - 1  # the largest population that `without_replacement` takes
_SECONDS_PER_DRAW = 5e-7  # when interpreted


def with_replacement(population: int, size: int, seed: int) -> Dense:
    out = np.empty((size, 1))
    _independent.run(size * _SECONDS_PER_DRAW, seeded(seed), population, size, out)
    return out


def without_replacement(population: int, size: int, seed: int) -> Dense:
    """It takes a draw for each member of the population."""
    out = np.arange(1.0, size + 1).reshape(size, 1)
    _reservoir.run(population * _SECONDS_PER_DRAW, seeded(seed), population, size, out)
    return out


@Sequential
def _independent(state: int, population: int, size: int, out: Array) -> None:
    filled = 0
    while filled < size:
        high = step(state)
        state = step(high)
        draw = ((((high >> 16) - (state >> 47)) << 32) + (state >> 16)) & LONG_MAX  # the low word has a sign
        member = draw % population
        if draw - member <= LONG_MAX - population + 1:  # the last, partial cycle would favour small members
            out[filled] = float(member + 1)
            filled += 1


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
