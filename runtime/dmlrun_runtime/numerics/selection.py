"""Finds the values of some ranks without sorting. A sample brackets each, and one pass keeps what lies between."""

from __future__ import annotations

from math import isqrt
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, lane_bits, lane_sum, lanes, load, prefetch, trailing_zeros
from dmlrun_runtime.numerics import sorting

_BRACKETED_FROM = 2**16  # values
_SORTED_FROM = 8  # ranks
_MARKED = 64  # values, with a bit each
_AHEAD = 64  # values, where they lie apart


def at_positions(values: Dense, positions: Any) -> Dense:
    """`np.sort(values)[positions]`."""
    if positions.size < _SORTED_FROM and _should_bracket(values):
        found = (partitioned(values, position) for position in positions.ravel().tolist())
        return np.array([some[at] for some, at in found]).reshape(positions.shape)
    ordered = values.copy()
    sorting.sort_in_place(ordered)
    return ordered[positions]  # type: ignore[no-any-return]


def partitioned(values: Dense, position: int) -> tuple[Dense, int]:
    """Gives some of the values, partitioned at the one that sorts to `position`, and that one's place among them.

    The next in order is among them too, if there is one.
    """
    if _should_bracket(values):
        below, between = _bracketed(values, position)
        if 0 <= position - below < len(between) - 1:
            values, position = between, position - below
    return np.partition(values, position), position


def _should_bracket(values: Dense) -> bool:
    is_plain = len(values) >= _BRACKETED_FROM and type(values) is np.ndarray and values.flags.aligned
    return is_plain and _keep_between.should_compile(len(values) * 2 * rates.CELL)


def _bracketed(values: Dense, position: int) -> tuple[int, Dense]:
    """The number of values below a range that very likely holds the position, and those in it."""
    count = len(values)
    sample = np.sort(values[:: isqrt(count) // 8 | 1])
    middle, margin = position * len(sample) // count, 2 * isqrt(len(sample))
    low = sample.item(middle - margin) if middle >= margin else -np.inf
    high = sample.item(middle + margin) if middle + margin < len(sample) else np.inf
    high = high if high == high else np.inf  # NaN sorts last, and is never kept
    split = parallel.split(count, count / 2)
    kept, counts = PerPart(split, count // split.parts + 2), PerPart.integers(split, 2)
    _keep_between(split, values[:1], values.strides[0] // 8, low, high, kept, counts)
    parts = range(split.parts)
    between = np.concatenate([kept.of(part)[: counts.of(part)[1]] for part in parts])
    return sum(counts.of(part).item(0) for part in parts), between


@parallel_loop
def _keep_between(
    first: int, last: int, x: Array, step: int, low: float, high: float, kept: Array, counts: Array
) -> None:
    """Marks the few that it keeps among adjacent values. Others it writes and may step past, which needs no branch."""
    stop = last - (last - first) % _MARKED if step == 1 else first
    lower, count = lanes(0.0), 0
    for start in range(first, stop, _MARKED):
        marks = 0
        for at in range(0, _MARKED, LANES):
            values = load(x, start + at)
            lower += 1.0 if values < low else 0.0
            marks |= lane_bits((values >= low) & (values <= high)) << at
        while marks != 0:
            kept[count] = x[start + trailing_zeros(marks)]
            count += 1
            marks &= marks - 1
    below = int(lane_sum(lower))
    for at in range(stop, last):
        value = x[at * step]
        prefetch(x, (at + _AHEAD) * step)
        kept[count] = value
        below += int(value < low)
        count += int(value >= low) & int(value <= high)
    counts[0], counts[1] = below, count
