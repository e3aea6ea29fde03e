"""Statistics of order: the ranks of values among the distinct ones, and Mann and Whitney's U."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import rates
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.statistics.columns import companion, sample
from dmlrun_runtime.numerics import ordering, sorting


def dense_rank(x: Dense) -> tuple[Dense, Dense]:
    """The rank of each cell among the distinct values, and those values. All NaNs are one value, the last."""
    values = np.ascontiguousarray(sample("dense_rank", x))
    lowest, highest = sorting.extremes(values)
    if highest - lowest <= len(values) and (places := whole_offsets(values, lowest, highest)) is not None:
        present = np.bincount(places) > 0  # whole numbers that lie close together are counted, not sorted
        levels = np.add(present.nonzero()[0], lowest)[:, None]
        if len(levels) == len(present):
            return (values - (lowest - 1))[:, None], levels
        return sorting.taken(present.cumsum(dtype=np.float64), places)[:, None], levels
    keys = ordering.ranks(values)
    order = ordering.stable_order(keys)
    keys, is_new, ranks = sorting.taken(keys, order), np.ones(len(keys), bool), np.empty(len(keys))
    np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
    ranks[order] = is_new.cumsum()
    return ranks[:, None], values[order[is_new], None]


def whole_offsets(values: Dense, lowest: float, highest: float) -> Any:
    """Tells how far each value is above the lowest, as integers, or None if they are not all whole."""
    if not (
        -(2**52) < lowest <= highest < 2**52 and lowest % 1 == highest % 1 == values.item(len(values) // 2) % 1 == 0
    ):
        return None
    offsets = values.astype(np.int64)
    if not (offsets == values).all():
        return None
    offsets -= int(lowest)
    return offsets


def mann_whitney(x: Dense, marks: Dense) -> float:
    """Counts the pairs of a marked and an unmarked value in which the marked is greater. A tie counts a half."""
    values = sample("mann_whitney", x)
    marked = companion("mann_whitney", "marks", marks, len(values)) != 0
    high, low = values.compress(marked), values.compress(~marked)
    if not len(high) or not len(low):
        return 0.0
    sorting.sort_in_place(high)
    sorting.sort_in_place(low)
    if np.isnan(high[-1]) or np.isnan(low[-1]):
        return np.nan
    if _merge.should_compile(len(values) * 2 * rates.SEARCH):
        return float(_merge(high, len(high), low, len(low)) / 2)
    return (int(low.searchsorted(high, "left").sum()) + int(low.searchsorted(high, "right").sum())) / 2


@native
def _merge(high: Array, highs: int, low: Array, lows: int) -> int:
    """Computes twice U, from two merges that break ties in opposite ways. Neither branches on the data."""
    total = 0
    for ties_count in range(2):
        at, below = 0, 0
        while at < highs and below < lows:
            passes = int(low[below] <= high[at] if ties_count == 1 else low[below] < high[at])
            total += below * (1 - passes)
            at, below = at + 1 - passes, below + passes
        total += (highs - at) * lows
    return total
