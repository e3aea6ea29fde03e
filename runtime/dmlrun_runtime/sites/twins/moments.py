"""Moments and the covariance: the mean from the sites' sums, and then their sums of deviations from it."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.kernels.statistics.columns import are_columns
from dmlrun_runtime.placement import Call
from dmlrun_runtime.sites.tiles import Federated
from dmlrun_runtime.sites.twins import cells
from dmlrun_runtime.sites.twins.aggregates import totals
from dmlrun_runtime.sites.twins.misfits import rejected
from dmlrun_runtime.values import Matrix


def moment(call: Call, x: Matrix, order: int, weights: Matrix | None) -> float:
    if order not in (0, 2, 3, 4) or not are_columns(x, weights):
        return rejected(call)  # type: ignore[no-any-return]
    weighing = _Weighing(x, weights)
    (mean,) = weighing.means(x)
    if order == 0:
        return mean
    deviations = _deviations(x, mean)
    terms = cells.apply("^", deviations, float(order)) if isinstance(x, Federated) else deviations**order
    return float(weighing.sums(terms)[0] / weighing.total)


def covariance(call: Call, x: Matrix, y: Matrix, weights: Matrix | None) -> float:
    if not are_columns(x, y, weights):
        return rejected(call)  # type: ignore[no-any-return]
    weighing = _Weighing(x, weights)
    if weighing.total == 1:
        return 0.0
    (products,) = weighing.sums(_times(*map(_deviations, (x, y), weighing.means(x, y))))
    return float(products / (weighing.total - 1))


def _deviations(x: Matrix, mean: float) -> Matrix:
    return cells.apply("-", x, mean) if isinstance(x, Federated) else x - mean


def _times(a: Matrix, b: Matrix) -> Matrix:
    return cells.apply("*", a, b) if isinstance(a, Federated) or isinstance(b, Federated) else a * b


def _sums(*columns: Matrix) -> list[np.float64]:
    remote = iter(totals(*(each for each in columns if isinstance(each, Federated))))
    return [np.float64(next(remote) if isinstance(each, Federated) else each.sum()) for each in columns]


class _Weighing:
    """Any of the columns may be local."""

    def __init__(self, x: Matrix, weights: Matrix | None) -> None:
        self._weights = weights
        self.total = np.float64(x.shape[0]) if weights is None else _sums(weights)[0]

    def sums(self, *columns: Matrix) -> list[np.float64]:
        return _sums(*(each if self._weights is None else _times(each, self._weights) for each in columns))

    def means(self, *columns: Matrix) -> list[float]:
        """A second pass restores lost digits, as on CP."""
        if self.total == 0:
            return [0.0] * len(columns)
        rough = np.array(self.sums(*columns)) / self.total
        lost = np.array(self.sums(*map(_deviations, columns, rough.tolist()))) / self.total
        return np.where(np.isfinite(lost), rough + lost, rough).tolist()  # type: ignore[no-any-return]
