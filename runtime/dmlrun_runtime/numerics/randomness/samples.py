"""Samples of the integers from 1 to `population`, as SystemDS draws them from java.util.Random."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.text import LONG_MAX
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.numerics.randomness.lcg import CHUNK, ahead, next_states, seeded, step

Method = Callable[[int, int, int], Dense]  # of the population, the size and the seed

MAX_RESERVOIR = 2**31 - 1  # the largest population that `without_replacement` takes
_FEW = 6  # draws up to which Python's own arithmetic is quickest


def with_replacement(population: int, size: int, seed: int) -> Dense:
    if _FEW < size <= CHUNK // 2 and not _attempts.should_compile(size * 50 * rates.CELL):
        states = next_states(seeded(seed), 2 * size)
        draws = _long(states[::2], states[1::2])
        if draws.item(draws.argmax()) <= LONG_MAX - population:  # none is refused
            return (draws % population + 1).astype(np.float64).reshape(size, 1)  # type: ignore[no-any-return]
    out, tried = attempts(population, 0, size, seed), size
    while out.min() == 0:
        kept = out[out != 0][:, None]
        out = np.concatenate([kept, attempts(population, tried, tried := tried + size - len(kept), seed)])
    return out


def attempts(population: int, start: int, stop: int, seed: int) -> Dense:
    """Gives some of the draws of `with_replacement`, with a zero for each that it refuses."""
    out, split = np.empty((stop - start, 1)), parallel.split(stop - start, 2 * (stop - start))
    _attempts.run(len(out) * 5, split, ahead(seeded(seed), 2 * start), population, out)
    return out


def without_replacement(population: int, size: int, seed: int) -> Dense:
    if _FEW < population <= CHUNK // 2 and not _reservoir.should_compile(population * 50 * rates.CELL):
        words = next_states(seeded(seed), 2 * population - size) >> 17  # enough, should every member be taken
        if words.item(words.argmax()) <= MAX_RESERVOIR - population:  # none is refused
            return np.array(_reservoir_of_words(words, population, size), np.float64).reshape(size, 1)
    out = np.arange(1.0, size + 1).reshape(size, 1)
    fill_without_replacement(out, population, seed)
    return out


def fill_without_replacement(out: Dense, population: int, seed: int) -> None:
    """`out` has the first members. It takes a draw for each member of the population."""
    _reservoir.run(population * 5, seeded(seed), population, len(out), out)


def of_any_population(population: int, size: int, seed: int) -> Dense:
    """Samples without replacement where SystemDS has no stream to match, in a time that depends only on `size`."""
    members = np.random.default_rng(seed % 2**64).choice(population, (size, 1), replace=False)
    return (members + 1).astype(np.float64)


@parallel_loop
def _attempts(first: int, last: int, origin: int, population: int, out: Array) -> None:
    state = ahead(origin, 2 * first)
    for at in range(first, last):
        state, member = _member(state, population)
        out[at] = float(member)


def _member(state: int, population: int) -> tuple[Any, Any]:
    """The state two steps on, and a member, or 0 in the last, partial cycle, which would favour small members."""
    high = step(state)
    state = step(high)
    draw = _long(high, state)
    member = draw % population
    if draw - member > LONG_MAX - population + 1:
        member = -1
    return state, member + 1


def _long(high: Any, low: Any) -> Any:
    """The 63 bits that two states give. The low word has a sign."""
    return ((((high >> 16) - (low >> 47)) << 32) + (low >> 16)) & LONG_MAX


@cache
def _shifts() -> Any:
    """Lists by bound how far `_below` shifts a word before it takes the remainder. A power of two takes high bits."""
    shifts, powers = np.zeros(CHUNK + 1, np.int64), np.arange(CHUNK.bit_length())
    shifts[1 << powers] = 31 - powers
    return shifts


def _reservoir_of_words(words: Any, population: int, size: int) -> list[int]:
    """What `_reservoir` gives, from the 31 high bits of its states, if it refuses none of them."""
    members, shifts, used = list(range(1, size + 1)), _shifts(), population - size
    if population > size:
        stream, shift_of = iter(words.tolist()), shifts[: population + 1].tolist()
        for member, word in zip(range(size + 1, population + 1), stream, strict=False):
            if (word >> shift_of[member]) % member < size:
                members[(next(stream) >> shift_of[size]) % size] = member
                used += 1
    draws = (words[used : used + size - 1] >> shifts[size:1:-1]) % np.arange(size, 1, -1)
    for at, draw in enumerate(draws.tolist()):
        other = at + draw
        members[at], members[other] = members[other], members[at]
    return members


@native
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
