"""WELL1024a, by Panneton, L'Ecuyer and Matsumoto. A state is 32 words of 32 bits, and then the current position."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import LANES, Array, load, store
from dmlrun_runtime.numerics.randomness import lcg

WORDS = 32
STEPS_PER_DOUBLE = 15  # simple statements
_WORD = 2**32 - 1
_SIGN = 2**31
_ONE_IN_2_52 = 2.0**-52
# The words of a new state that its first two steps read, and the jumps of the seeding generator to them.
_READ_FIRST = [(at, *lcg.jump(at + 1)) for at in (0, 2, 3, 9, 10, 23, 24, 30, 31)]


def _mixed(current: Any, a: Any, b: Any, c: Any, last: Any) -> Any:
    """What replaces the current word, and the new word, which replaces the last."""
    right = current ^ a ^ (a >> 8)
    left = (b ^ (b << 19) ^ c ^ (c << 14)) & _WORD
    return right ^ left, (last ^ (last << 11) ^ right ^ (right << 7) ^ left ^ (left << 13)) & _WORD


def next_word(state: Array) -> Any:
    at = state[WORDS]
    before = (at + 31) & 31
    kept, word = _mixed(state[at], state[(at + 3) & 31], state[(at + 24) & 31], state[(at + 10) & 31], state[before])
    state[at], state[before], state[WORDS] = kept, word, before
    return word


def next_words(states: Array, at: int, current: Any) -> Any:
    """Steps a generator in each lane. They share the position `at`, at which they hold the `current` words."""
    a, b = load(states, ((at + 3) & 31) * LANES), load(states, ((at + 24) & 31) * LANES)
    c, last = load(states, ((at + 10) & 31) * LANES), load(states, ((at + 31) & 31) * LANES)
    kept, words = _mixed(current, a, b, c, last)
    store(states, (at & 31) * LANES, kept)
    return words


def as_double(high: Any, low: Any) -> Any:
    return float(((high >> 6) << 26) | (low >> 6)) * _ONE_IN_2_52


def next_double(state: Array) -> Any:
    high = next_word(state)
    return as_double(high, next_word(state))


def reseed(state: Array, seed: int) -> None:
    """Spreads 64 bits over the state, as Commons Math does."""
    state[0], state[1], state[WORDS] = (seed >> 32) & _WORD, seed & _WORD, 0
    for at in range(2, WORDS):
        signed = (state[at - 2] ^ _SIGN) - _SIGN
        state[at] = (1812433253 * (signed ^ (signed >> 30)) + at) & _WORD


def _next_long(state: Array) -> Any:
    high = (next_word(state) ^ _SIGN) - _SIGN
    return (high << 32) | next_word(state)


@native
def _longs(state: Array, count: int, out: Array) -> None:
    for at in range(count):
        out[at] = _next_long(state)


def _seeding_state(seed: int) -> Any:
    state = lcg.next_states(lcg.seeded(seed), WORDS + 1) >> 16
    state[WORDS] = 0
    return state


def block_seeds(seed: int, count: int) -> Any:
    """The 64-bit seeds that one seed gives to the blocks of a matrix."""
    seeds = np.empty(count, np.int64)
    _longs.run(count * STEPS_PER_DOUBLE, _seeding_state(seed), count, seeds)
    return seeds


def first_block_seed(seed: int) -> Any:
    origin, state = lcg.seeded(seed), [0] * (WORDS + 1)
    for at, multiplier, increment in _READ_FIRST:
        state[at] = (origin * multiplier + increment) >> 16 & _WORD
    return _next_long(state)
