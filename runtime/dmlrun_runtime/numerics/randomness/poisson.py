"""Poisson variates that equal those of Commons Math 3.

A small mean multiplies uniform variates. A large one takes the rejection method of Devroye, "The computer generation
of Poisson random variables" (1981), with Ahrens and Dieter's algorithm SA for exponential variates.
"""

from __future__ import annotations

from math import ceil, cos, floor, pi, sin, sqrt

# Under the names that the native compiler knows them by.
from math import exp as c_exp
from math import log as c_log
from typing import Any

import numpy as np

from dmlrun_runtime.core import rates
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import aligned, native
from dmlrun_runtime.jit.primitives import LANES, Array, lane, lane_bits, lanes, load, trailing_zeros
from dmlrun_runtime.numerics.randomness.well import STEPS_PER_DOUBLE, WORDS, as_double, next_double, next_words, reseed

_LARGE_MEAN = 40.0
_LOG_2 = c_log(2)
_LARGEST = 2.0**31 - 1


def variates(seeds: Any, count: int, mean: float) -> Dense:
    """A row for each seed."""
    out = np.empty((len(seeds), count))
    steps = out.size * (1 + mean if mean < _LARGE_MEAN else 8) * STEPS_PER_DOUBLE
    state = np.empty(WORDS + 1, np.int64)
    if mean < _LARGE_MEAN and len(seeds) > 2 and count and _fill_lanes.should_compile(steps * rates.PYTHON_STEP):
        states = aligned(WORDS * LANES).view(np.int64)
        _fill_lanes(seeds, out, len(seeds), count, mean, state, states, np.empty(LANES, np.int64))
    else:
        _fill.run(steps, seeds, out, len(seeds), count, mean, state, np.empty(2))
    return out


@native
def _fill_lanes(
    seeds: Array, out: Array, rows: int, count: int, mean: float, state: Array, states: Array, filled: Array
) -> None:
    """Does what `_fill` does for a small mean, with a row in each lane. Each step takes one draw of every row."""
    threshold = c_exp(-mean)
    for top in range(0, rows, LANES):
        for each in range(LANES):
            reseed(state, seeds[min(top + each, rows - 1)])
            filled[each] = 0
            for word in range(WORDS):
                states[word * LANES + each] = state[word]
        unfinished, at, words = (1 << min(LANES, rows - top)) - 1, 0, load(states, 0)
        total, product = lanes(0.0), lanes(1.0)
        while unfinished != 0:
            high = next_words(states, at, words)
            words, at = next_words(states, at + 31, high), (at + 30) & 31
            product *= as_double(high, words)
            total = total if product < threshold else total + 1
            ends = product < threshold or total >= 1000 * mean
            ended = lane_bits(ends) & unfinished
            while ended != 0:
                each, ended = trailing_zeros(ended), ended & (ended - 1)
                out[(top + each) * count + filled[each]] = lane(total, each)
                filled[each] += 1
                unfinished ^= int(filled[each] == count) << each
            total, product = 0.0 if ends else total, 1.0 if ends else product


@native
def _fill(seeds: Array, out: Array, rows: int, count: int, mean: float, state: Array, spare: Array) -> None:
    whole_mean = float(floor(mean)) if mean >= _LARGE_MEAN else 0.0
    threshold = c_exp(whole_mean - mean)
    for row in range(rows):
        reseed(state, seeds[row])
        spare[0] = 0.0
        for at in range(row * count, (row + 1) * count):
            total, product = 0.0, 1.0
            while total < 1000 * (mean - whole_mean):
                product *= next_double(state)
                if product < threshold:
                    break
                total += 1
            if whole_mean > 0:
                total += whole_mean + _deviation(state, spare, whole_mean)
            out[at] = min(total, _LARGEST)


def _deviation(state: Array, spare: Array, mean: float) -> Any:
    """A variate less its mean, which is whole. The envelope is a normal body, an exponential tail and an atom at 0."""
    reach = sqrt(mean * c_log(32 * mean / pi + 1))
    spread = 2 * mean + reach
    body = sqrt(pi * spread) * c_exp(1 / (8 * mean))
    tail = spread / reach * c_exp(-reach * (1 + reach) / spread)
    deviation, level = 0.0, 0.0
    while True:
        choice = next_double(state) * (body + tail + 1)
        if choice > body + tail:
            deviation = 0.0
            break
        if choice <= body:
            normal = _normal(state, spare)
            x = normal * sqrt(spread / 2) - 0.5
            if x > reach or x < -mean:
                continue
            level = 1 / (8 * mean) - _exponential(state) - normal * normal / 2
        else:
            x = reach + spread / reach * _exponential(state)
            level = -_exponential(state) - reach * (x + 1) / spread
        deviation = float(floor(x) if x < 0 else ceil(x))
        if _under_density(level, deviation, mean):
            break
    return deviation


def _under_density(level: float, deviation: float, mean: float) -> bool:
    """Whether `level` is below log(P(mean + deviation) / P(mean)). Bounds on it mostly decide."""
    leading = deviation * (deviation + 1) / (2 * mean)
    upper = leading * ((2 * deviation + 1) / (6 * mean) - 1)
    lower = upper - leading * leading / (3 * (mean + min(deviation + 1, 0.0)))
    under = level < lower or (deviation >= 0 and level < -leading)
    if not under and level <= upper:
        total = 0.0
        for k in range(int(min(deviation, 0.0)), int(max(deviation, 0.0))):
            total += c_log((mean + k + 1) / mean)
        under = level < (total if deviation < 0 else -total)
    return under


def _normal(state: Array, spare: Array) -> Any:
    """They come in pairs. `spare` holds whether one is left over, and its value."""
    value = spare[1]
    if spare[0] == 0:
        angle = 2 * pi * next_double(state)
        radius = sqrt(-2 * c_log(next_double(state)))
        value, spare[1] = radius * cos(angle), radius * sin(angle)
    spare[0] = 1 - spare[0]
    return value


def _exponential(state: Array) -> Any:
    whole_part, u = 0.0, next_double(state)
    while u > 0 and u < 0.5:
        whole_part += _LOG_2
        u *= 2
    u = 2 * u - 1
    if u > _LOG_2:
        least, term, bound, terms = next_double(state), _LOG_2, _LOG_2, 1
        while u > bound and term > 0:
            least = min(least, next_double(state))
            terms += 1
            term *= _LOG_2 / terms
            bound += term
        u = least * _LOG_2
    return whole_part + u
