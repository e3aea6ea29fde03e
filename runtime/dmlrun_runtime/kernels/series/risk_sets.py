"""Who is at risk, and who has an event, at each time of a survival study."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime import memory, sorting
from dmlrun_runtime.errors import ArgumentError
from dmlrun_runtime.kernels.statistics.columns import companion, sample
from dmlrun_runtime.native.loop import native
from dmlrun_runtime.native.primitives import Array
from dmlrun_runtime.values import Dense


def count(times: Dense, events: Dense, strata: Dense, groups: Dense) -> tuple[Dense, Dense, Dense, Dense]:
    """A row for each stratum and each time at which it has an event, in that order.

    Gives the strata, the times, and a column for each group of those at risk and of the events.
    """
    time = np.ascontiguousarray(sample("risk_sets", times))
    rows = len(time)
    happened = companion("risk_sets", "events", events, rows) != 0
    stratum, layers = _labels("strata", strata, rows)
    group, width = _labels("groups", groups, rows)
    order = sorting.stable_order(sorting.ranks(time))
    if layers > 1:
        keys = sorting.taken(stratum, order)
        order = sorting.taken(order, keys.argsort(kind="stable") if keys.itemsize <= 2 else sorting.stable_order(keys))
    time, happened = sorting.taken(time, order), sorting.taken(happened, order)
    stratum = sorting.taken(stratum, order) if layers > 1 else stratum
    group = sorting.taken(group, order) if width > 1 else group
    most = min(int(np.count_nonzero(happened)), int(np.count_nonzero(time[1:] != time[:-1])) + layers)
    memory.require_dense(most, 2 * width + 2)
    results = np.empty((most, 1)), np.empty((most, 1)), np.empty((most, width)), np.empty((most, width))
    counters = np.zeros(width), np.zeros(width)
    first = _sweep.run(
        8 * rows + 3 * most * width,
        time,
        happened.view(np.uint8),
        stratum,
        group,
        rows,
        width,
        *counters,
        *results,
        most,
    )
    return results[0][first:], results[1][first:], results[2][first:], results[3][first:]


def _labels(what: str, x: Dense, rows: int) -> tuple[Any, int]:
    """As integers, and the greatest. They are narrow where they can be, for the cache and for NumPy's radix sort."""
    lowest, highest = sorting.extremes(companion("risk_sets", what, x, rows))
    if not 1 <= lowest <= highest <= memory.MAX_DIMENSION:
        raise ArgumentError(f"risk_sets needs {what} that are numbered from 1")
    return x[:, 0].astype(np.uint8 if highest < 2**8 else np.int64), int(highest)


@native
def _sweep(
    time: Array, happened: Array, stratum: Array, group: Array, rows: int, width: int, alive: Array, died: Array,
    out_strata: Array, out_times: Array, at_risk: Array, events: Array, first: int,
) -> int:  # fmt: skip
    """Goes back in time, and fills the results from their end. Gives the first row that it filled."""
    deaths = 0
    for back in range(rows):
        row = rows - 1 - back
        alive[group[row] - 1] += 1.0
        died[group[row] - 1] += happened[row]
        deaths += happened[row]
        before = max(row - 1, 0)
        opens_stratum = row == 0 or stratum[before] != stratum[row]
        if deaths > 0 and (opens_stratum or time[before] != time[row]):
            first -= 1
            out_strata[first], out_times[first] = float(stratum[row]), time[row]
            for col in range(width):
                at_risk[first * width + col], events[first * width + col] = alive[col], died[col]
                died[col] = 0.0
            deaths = 0
        if opens_stratum:
            for col in range(width):
                alive[col] = 0.0
    return first
