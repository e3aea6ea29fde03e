"""Quantiles and the mean between the quartiles. Ranks count from 1, and NaN ranks last.

SystemDS sorts into a table of values and weights, and then picks from it. DML's functions select without sorting.
"""

from __future__ import annotations

from math import ceil
from typing import Any, Protocol

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.text import double_text
from dmlrun_runtime.core.values import Dense, size_text
from dmlrun_runtime.kernels.statistics.columns import companion, sample
from dmlrun_runtime.numerics import ordering, selection

_ROUNDING = 1e-12  # by which a computed probability may pass 0 or 1
_SORT_UP_TO = 256  # values; sorting so few takes fewer calls than selecting


class Ranked(Protocol):
    """Values that can be found by rank. `total` is their weight."""

    total: int

    def at(self, ranks: Any) -> Dense: ...

    def at_and_after(self, rank: int) -> tuple[float, float]:
        value, following = self.at([rank, min(rank + 1, self.total)]).tolist()
        return value, following

    def middle_sum(self) -> float: ...

    def nonzeros(self) -> int: ...


class _Values:
    """Values in any order, which count once each."""

    def __init__(self, values: Dense) -> None:
        self.values = values
        self.total = len(values)

    def at(self, ranks: Any) -> Dense:
        return selection.at_positions(self.values, ranks - 1)

    def at_and_after(self, rank: int) -> tuple[float, float]:
        """The value of a rank, and of the next if there is one."""
        after = min(rank, self.total - 1)
        if self.total <= _SORT_UP_TO:
            ordered = np.sort(self.values)
            return ordered.item(rank - 1), ordered.item(after)
        split, at = selection.partitioned(self.values, rank - 1)
        return split.item(at), float(np.fmin.reduce(split[at + after - rank + 1 :]))

    def middle_sum(self) -> float:
        """Sums the middle half, in which the value at either end has a share."""
        low, high = self.total / 4, 3 * self.total / 4
        first, last = int(low), ceil(high) - 1
        middle = np.partition(self.values, first)[first:]
        lowest = middle.item(0)
        if first == last:
            return lowest * (high - low)
        middle[1:].partition(last - first - 1)
        ends = (first + 1 - low) * lowest + (high - last) * middle.item(last - first)
        return float(middle[1 : last - first].sum()) + ends

    def nonzeros(self) -> int:
        return int(np.count_nonzero(self.values))


class _Table(Ranked):
    """Ascending values, each with a count."""

    def __init__(self, values: Dense, counts: Dense) -> None:
        self.values = values
        self._ends = np.cumsum(checked_counts(counts))
        self.total = checked_total(self._ends.item(-1))

    def at(self, ranks: Any) -> Dense:
        return self.values[np.searchsorted(self._ends, ranks)]  # type: ignore[no-any-return]

    def middle_sum(self) -> float:
        low = self.total / 4
        shares = np.diff(np.clip(self._ends, low, 3 * low), prepend=low)
        return float((shares * self.values)[shares > 0].sum())

    def nonzeros(self) -> int:
        return int(np.count_nonzero(self.values))


def checked_counts(counts: Dense) -> Dense:
    if (wrong := ~((counts >= 0) & (counts % 1 == 0))).any():
        found = double_text(counts[wrong].item(0))
        raise ArgumentError(f"the weights of a quantile must be whole numbers from 0, found {found}")
    return counts


def checked_total(total: float) -> int:
    if not 0 < total <= 2**53:
        raise ArgumentError(f"the weights of a quantile sum to {double_text(total)}")
    return int(total)


def sort(x: Dense, weights: Dense | None = None) -> Dense:
    """Gives rows of a value and its weight. One row stands for all zeros, even if there are none."""
    values = sample("qsort", x)
    nonzero = values != 0
    if weights is None:
        kept = np.sort(values[nonzero])
        counts, zeros = np.ones(len(kept)), float(len(values) - len(kept))
    else:
        counts = companion("qsort", "weights", weights, len(values))
        order = np.flatnonzero(nonzero)[ordering.stable_order(values[nonzero])]
        kept, counts, zeros = values[order], counts[order], float(counts[~nonzero].sum())
    return np.insert(np.column_stack([kept, counts]), np.searchsorted(kept, 0.0), [0.0, zeros], axis=0)


def pick(x: Dense, kind: str, dialect: str, p: Dense | float = 0.5) -> Dense | float:
    """Picks from what `sort` gives, or from one sorted column."""
    if x.shape[1] not in (1, 2) or not len(x):
        raise ShapeError(f"qpick needs sorted values and their weights, found {size_text(x)}")
    return picked(_Table(x[:, 0], x[:, 1]) if x.shape[1] == 2 else _Values(x[:, 0]), kind, dialect, p)


def picked(ranked: Ranked, kind: str, dialect: str, p: Dense | float) -> Dense | float:
    if kind == "IQM":
        return 2 * ranked.middle_sum() / ranked.total
    if kind == "MEDIAN":
        return _one(ranked, 0.5)
    if kind == "RANGEPICK":
        return _between(ranked, p if isinstance(p, float) else sample("interQuantile", p).item(0))
    return _one(ranked, p, averages=dialect != "2.0") if isinstance(p, float) else _several(ranked, p)


def quantile(x: Dense, p: float, dialect: str, weights: Dense | None = None) -> float:
    return _one(_ranked("quantile", x, weights), p, averages=dialect != "2.0")


def quantiles(x: Dense, p: Dense, weights: Dense | None = None) -> Dense:
    return _several(_ranked("quantile", x, weights), p)


def median(x: Dense, weights: Dense | None = None) -> float:
    return _one(_ranked("median", x, weights), 0.5)


def interquartile_mean(x: Dense, weights: Dense | None = None) -> float:
    ranked = _ranked("interQuartileMean", x, weights)
    return 2 * ranked.middle_sum() / ranked.total


def _ranked(function: str, x: Dense, weights: Dense | None) -> Ranked:
    values = sample(function, x)
    if weights is None:
        return _Values(values)
    order = np.argsort(values)
    return _Table(values[order], companion(function, "weights", weights, len(values))[order])


def _one(ranked: Ranked, p: float, averages: bool = True) -> float:
    rank = ceil(_probability(p) * ranked.total)
    value, following = ranked.at_and_after(max(rank, 1))
    if not averages or ranked.total % 2 or rank == 0 or value == following:
        return value + 0.0  # SystemDS ranks all zeros as one, which has no sign
    # SystemDS stops averaging at the length of its table. That is still a quantile, but it would not be the median.
    return (value + following) / 2 if p == 0.5 or rank < ranked.nonzeros() else value + 0.0


def checked_probabilities(p: Dense) -> Dense:
    if p.shape[1] != 1:
        raise ShapeError(f"quantile needs its probabilities in one column, found {size_text(p)}")
    if len(p):
        _probability(float(p.min()))
        _probability(float(p.max()))
    return np.minimum(np.maximum(p, 0.0), 1.0)


def _several(ranked: Ranked, p: Dense) -> Dense:
    return ranked.at(np.maximum(np.ceil(checked_probabilities(p) * ranked.total), 1).astype(np.int64)) + 0.0


def _between(ranked: Ranked, p: float) -> Dense:
    """The values that rank above the quantile `p` and not above the quantile 1 - `p`."""
    if not 0 <= p <= 0.5:
        raise ArgumentError(f"interQuantile needs a probability from 0 to 0.5, found {double_text(p)}")
    first, last = ceil(p * ranked.total) + 1, ceil((1 - p) * ranked.total)
    memory.require_dense(last - first + 1, 1)
    return ranked.at(np.arange(first, last + 1).reshape(-1, 1)) + 0.0


def _probability(p: float) -> float:
    if not -_ROUNDING <= p <= 1 + _ROUNDING:
        raise ArgumentError(f"quantile needs a probability from 0 to 1, found {double_text(p)}")
    return min(max(p, 0.0), 1.0)
