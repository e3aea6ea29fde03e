"""Who is at risk, and who has an event, at each time of a survival study.

A record is packed into one integer, of its stratum, time, group and event. Sorting those moves no other column.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import ArgumentError, LimitError
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.statistics.columns import companion, sample
from dmlrun_runtime.kernels.statistics.ranks import dense_rank, whole_offsets
from dmlrun_runtime.numerics import sorting

_KEY_BITS = 63


def count(times: Dense, events: Dense, strata: Dense, groups: Dense) -> tuple[Dense, Dense, Dense, Dense]:
    """A row for each stratum and each time at which it has an event, in that order.

    Gives the numbers of each stratum's records and of its rows; the times; and a column for each group of those at risk
    and of the events. One cell of `strata` or `groups` stands for all records.
    """
    time = sample("risk_sets", times) + 0.0  # contiguous, and without -0.0
    rows = len(time)
    happened = companion("risk_sets", "events", events, rows) != 0
    layers, width = _greatest("strata", strata, rows), _greatest("groups", groups, rows)
    low_bits = (width - 1).bit_length() + 1
    keys, time_bits, decode = _codes(time, _KEY_BITS - low_bits - layers.bit_length())
    if layers > 1:
        keys |= (strata[:, 0].astype(np.int64) - 1) << time_bits
    keys <<= low_bits
    if width > 1:
        keys |= (groups[:, 0].astype(np.int64) - 1) << 1
    keys |= happened
    if layers << (time_bits + low_bits) < 2**31:
        keys = keys.astype(np.int32)  # which sort twice as fast
    sorting.sort_in_place(keys)

    most = min(int(np.count_nonzero(happened)), layers << time_bits)
    memory.require_dense(most + layers, 2 * width + 2)
    moments, at_risk, died = np.empty(most, np.int64), np.empty((most, width)), np.empty((most, width))
    space = np.zeros(width), np.zeros(width), moments, at_risk, died
    first = _sweep.run(8 * rows + 3 * most * width, keys, rows, low_bits, time_bits, width, *space, most)
    moments, bounds = moments[first:], np.arange(layers + 1) << time_bits
    ends = np.array([keys.searchsorted((bounds << low_bits).astype(keys.dtype)), moments.searchsorted(bounds)], float)
    moments &= (1 << time_bits) - 1
    return (ends[:, 1:] - ends[:, :-1]).T, decode(moments)[:, None], at_risk[first:], died[first:]


def _greatest(what: str, labels: Dense, rows: int) -> int:
    lowest, highest = sorting.extremes(labels if labels.size == 1 else companion("risk_sets", what, labels, rows))
    if not 1 <= lowest <= highest <= memory.MAX_DIMENSION:
        raise ArgumentError(f"risk_sets needs {what} that are numbered from 1")
    return int(highest)


def _codes(time: Dense, most_bits: int) -> tuple[Any, int, Callable[[Any], Dense]]:
    """Integers from 0 in the order of the times, the bits that they take, and the way back. It may overwrite `time`."""
    lowest, highest = sorting.extremes(time)
    if highest - lowest < 2.0**most_bits and (offsets := whole_offsets(time, lowest, highest)) is not None:
        return offsets, int(highest - lowest).bit_length(), lambda codes: codes + lowest
    if lowest >= 0:  # such doubles are ordered as their bits are, and none lies between 0 and the least above it
        patterns = time.view(np.int64)
        floor = int(np.float64(lowest or time[time > 0].min(initial=np.inf)).view(np.int64)) - 1
        if (bits := (int(np.float64(highest).view(np.int64)) - floor).bit_length()) <= most_bits:
            patterns -= floor
            if lowest > 0:
                return patterns, bits, lambda codes: (codes + floor).view(np.float64)
            return patterns.clip(0, None), bits, lambda codes: np.where(codes, codes + floor, 0).view(np.float64)
    ranks, levels = dense_rank(time[:, None])
    if len(levels).bit_length() > most_bits:
        raise LimitError("risk_sets cannot tell apart so many strata, groups and times")
    return ranks[:, 0].astype(np.int64), len(levels).bit_length(), lambda codes: levels[codes - 1, 0]


@native
def _sweep(
    keys: Array, rows: int, low_bits: int, time_bits: int, width: int, alive: Array, dying: Array, moments: Array,
    at_risk: Array, died: Array, first: int,
) -> int:  # fmt: skip
    """Goes back in time, and fills the results from their end. Gives the first row that it filled."""
    deaths = 0
    for back in range(rows):
        row = rows - 1 - back
        key = keys[row]
        moment, group = key >> low_bits, (key & ((1 << low_bits) - 1)) >> 1
        alive[group] += 1.0
        dying[group] += key & 1
        deaths += key & 1
        before = keys[max(row - 1, 0)] >> low_bits if row > 0 else -1
        if deaths > 0 and before != moment:
            first -= 1
            moments[first] = moment
            for col in range(width):
                at_risk[first * width + col], died[first * width + col] = alive[col], dying[col]
                dying[col] = 0.0
            deaths = 0
        if before >> time_bits != moment >> time_bits:
            for col in range(width):
                alive[col] = 0.0
    return first
