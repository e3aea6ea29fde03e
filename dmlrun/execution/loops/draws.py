"""What compiled loops call to draw a small random matrix, in the native subset."""

from __future__ import annotations

from math import cos, sin, tau
from typing import Any

from dmlrun_runtime.jit.primitives import Array, c_log, sqrt
from dmlrun_runtime.numerics.randomness.lcg import jump, seeded, step
from dmlrun_runtime.numerics.randomness.well import WORDS, next_word

_WORD = 2**32 - 1
_ONE_IN_2_53 = 2.0**-53
# The words of a new WELL state that its first two steps read, with the jumps of the seeding generator to them.
_READ_FIRST = tuple((at, *jump(at + 1)) for at in (0, 2, 3, 9, 10, 23, 24, 30, 31))


def block_seed(seed: int, state: Array) -> Any:
    """Gives what `well.first_block_seed` does."""
    for at, multiplier, increment in _READ_FIRST:
        state[at] = (seeded(seed) * multiplier + increment) >> 16 & _WORD
    state[WORDS] = 0
    high = next_word(state)
    return (high << 32) | next_word(state)


def _shifted(x: int, bits: int) -> Any:
    return (x >> bits) & ((1 << (64 - bits)) - 1)


def any_seed(control: Array, at: int) -> Any:
    """Gives the next number of Steele, Lea and Flood's SplitMix64, for a run that has no seed to follow."""
    x = control[at] = control[at] + 0x9E3779B97F4A7C15
    x = (x ^ _shifted(x, 30)) * 0xBF58476D1CE4E5B9
    x = (x ^ _shifted(x, 27)) * 0x94D049BB133111EB
    return x ^ _shifted(x, 31)


def _next_double(state: int) -> Any:
    high = step(state)
    low = step(high)
    return ((high >> 22 << 27) | (low >> 21)) * _ONE_IN_2_53, low


def draw_uniform(space: Array, first: int, count: int, seed: int, skipped: int, low: float, high: float) -> None:
    state = step(step(seeded(seed))) if skipped else seeded(seed)
    for at in range(first, first + count):
        value, state = _next_double(state)
        space[at] = low if low == high else low + (high - low) * value


def draw_normal(space: Array, first: int, count: int, seed: int, skipped: int) -> None:
    state = seeded(seed)
    for at in range(-skipped, count, 2):
        u, state = _next_double(state)
        v, state = _next_double(state)
        radius = sqrt(-2.0 * c_log(u))
        if at >= 0:
            space[first + at] = radius * cos(tau * v)
        if at + 1 < count:
            space[first + at + 1] = radius * sin(tau * v)
