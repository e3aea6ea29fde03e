"""Central moments and the covariance of columns. A weight counts its value that many times."""

from __future__ import annotations

from functools import cache, reduce

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.fusion.kernel_pass import KernelPass
from dmlrun_runtime.jit.fusion.operations import Aggregate, Cell, Input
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
    return float(weighing.sum((values, mean), order=order) / weighing.total)


def covariance(x: Dense, y: Dense, weights: Dense | None = None) -> float:
    first = sample("cov", x)
    second = companion("cov", "a second column", y, len(first))
    weighing = _Weighing("cov", len(first), weights)
    if weighing.total == 1:
        return 0.0
    first_mean, second_mean = weighing.mean(first), weighing.mean(second)
    products = weighing.sum((first, first_mean), (second, second_mean))
    return float(products / (weighing.total - 1))


def power(x: Dense, order: int) -> Dense:
    """Raises to an order from 1 to 4, where multiplying is many times as fast as `**`."""
    if order == 1:
        return x
    squares = x * x
    return squares if order == 2 else squares * (x if order == 3 else squares)


_MEAN = KernelPass(Input(), Aggregate("MEAN", "all", (0,)))


@cache
def _sum_of_products(factors: int, order: int) -> KernelPass:
    """Its inputs are each factor's values and centre. The first factor is raised to the `order`."""
    deviations = [f"({{{2 * at}}} - {{{2 * at + 1}}})" for at in (*[0] * order, *range(1, factors))]
    product = Cell(" * ".join(deviations), tuple(range(2 * factors)))
    return KernelPass(*[Input()] * 2 * factors, product, Aggregate("SUM", "all", (2 * factors,)))


class _Weighing:
    def __init__(self, function: str, count: int, weights: Dense | None) -> None:
        self._count = count
        self._weights = None if weights is None else companion(function, "weights", weights, count)
        self.total = np.float64(count if weights is None else weights.sum())

    def mean(self, values: Dense) -> float:
        """A second pass restores lost digits, so that equal values have no spread at all."""
        if self.total == 0:
            return 0.0
        if self._weights is None and self._count > _CHUNK:
            mean = _MEAN.run(2 * self._count * rates.CELL, values[:, None])  # which loses no digit to begin with
            if mean is not None:
                return float(mean)
        rough = self.sum((values, 0.0)) / self.total
        correction = self.sum((values, float(rough))) / self.total
        return float(rough + correction if np.isfinite(correction) else rough)

    def sum(self, *factors: tuple[Dense, float], order: int = 1) -> np.float64:
        """The weighted sum of the products of values less their centre, with the first raised to the `order`."""
        factors += () if self._weights is None else ((self._weights, 0.0),)
        if self._count > _CHUNK:
            inputs = (each for values, centre in factors for each in (values[:, None], centre))
            total = _sum_of_products(len(factors), order).run(self._count * len(factors) * rates.CELL, *inputs)
            if total is not None:
                return np.float64(total)

        def of_chunk(start: int) -> np.float64:
            first, *others = (x[start : start + _CHUNK] - by if by else x[start : start + _CHUNK] for x, by in factors)
            return np.float64(reduce(np.multiply, others, power(first, order)).sum())

        if self._count <= _CHUNK:
            return of_chunk(0)
        starts = range(0, self._count, _CHUNK)
        sums = parallel.map_ranges(lambda first, stop: [*map(of_chunk, starts[first:stop])], len(starts), self._count)
        return np.float64(np.concatenate(sums).sum())
