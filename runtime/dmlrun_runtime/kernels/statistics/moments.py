"""Central moments and the covariance of columns. A weight counts its value that many times."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.kernels.statistics.columns import companion, sample

_CHUNK = 2**14  # cells, whose temporaries stay in the cache


def moment(x: Dense, order: int, weights: Dense | None = None) -> float:
    """Order 0 stands for the mean."""
    if order not in (0, 2, 3, 4):
        raise ArgumentError(f"a central moment has the order 2, 3 or 4, not {order}")
    values = sample("moment" if order else "mean", x)
    weighing = _Weighing("moment" if order else "mean", len(values), weights)
    mean = weighing.mean(values)
    if order == 0:
        return mean
    return float(weighing.sum(lambda part: power(values[part] - mean, order)) / weighing.total)


def covariance(x: Dense, y: Dense, weights: Dense | None = None) -> float:
    first = sample("cov", x)
    second = companion("cov", "a second column", y, len(first))
    weighing = _Weighing("cov", len(first), weights)
    if weighing.total == 1:
        return 0.0
    first_mean, second_mean = weighing.mean(first), weighing.mean(second)
    products = weighing.sum(lambda part: (first[part] - first_mean) * (second[part] - second_mean))
    return float(products / (weighing.total - 1))


def power(x: Dense, order: int) -> Dense:
    """Raises to an order from 1 to 4, where multiplying is many times as fast as `**`."""
    if order == 1:
        return x
    squares = x * x
    return squares if order == 2 else squares * (x if order == 3 else squares)


class _Weighing:
    def __init__(self, function: str, count: int, weights: Dense | None) -> None:
        self._count = count
        self._weights = None if weights is None else companion(function, "weights", weights, count)
        self.total = np.float64(count if weights is None else weights.sum())

    def mean(self, values: Dense) -> float:
        """A second pass restores lost digits, so that equal values have no spread at all."""
        if self.total == 0:
            return 0.0
        rough = self.sum(values.__getitem__) / self.total
        correction = self.sum(lambda part: values[part] - rough) / self.total
        return float(rough + correction if np.isfinite(correction) else rough)

    def sum(self, terms: Callable[[slice], Dense]) -> np.float64:
        """The weighted sum of the terms that each part of the rows gives."""

        def of_chunk(start: int) -> np.float64:
            part = slice(start, start + _CHUNK)
            weighted = terms(part) if self._weights is None else terms(part) * self._weights[part]
            return np.float64(weighted.sum())

        if self._count <= _CHUNK:
            return of_chunk(0)
        starts = range(0, self._count, _CHUNK)
        sums = parallel.map_ranges(lambda first, stop: [*map(of_chunk, starts[first:stop])], len(starts), self._count)
        return np.float64(np.concatenate(sums).sum())
