"""Quantiles. Each site sorts its own values, and says only how many lie below the bounds that it is asked about."""

from __future__ import annotations

from collections.abc import Iterable
from math import ceil, inf, nan
from typing import Any

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.locks import cached_property
from dmlrun_runtime.core.values import Dense, Value
from dmlrun_runtime.kernels.statistics import quantiles
from dmlrun_runtime.kernels.statistics.columns import are_columns
from dmlrun_runtime.sites import summaries
from dmlrun_runtime.sites.link import Link
from dmlrun_runtime.sites.tiles import AnyMatrix, AtSites, Federated, gathered
from dmlrun_runtime.sites.transcript import agreed
from dmlrun_runtime.sites.twins import cells
from dmlrun_runtime.sites.twins.aggregates import totals
from dmlrun_runtime.state.placement import Call, PlacedMatrix, local
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel

MOST_RANKS = 1000  # to ask for more is to ask for the values

_SIGN = np.uint64(1 << 63)
_DIGIT_BITS = 8


def _doubles(keys: Any) -> Dense:
    """The doubles whose order is that of the unsigned keys."""
    return np.where(keys >= _SIGN, keys ^ _SIGN, ~keys).view(np.float64)  # type: ignore[no-any-return]


class Sorted(AtSites, PlacedMatrix, quantiles.Ranked):
    """What `qsort` gives: a sorted table at each site, which are merged only if their rows are needed."""

    def __init__(self, x: Federated, weights: AnyMatrix | None = None) -> None:
        self.names_at = {}
        self._x = x
        self._weights = weights
        operands = (x,) if weights is None else (x, weights)
        self._tables = cells.mapped(quantiles.sort, *operands).tiles
        self.total = x.shape[0]

    def ranked(self) -> Sorted:
        """With its weights checked and counted."""
        if (weights := self._weights) is not None:
            if isinstance(weights, Federated):
                (wrong,) = totals(cells.apply("!=", cells.apply("abs", cells.apply("floor", weights)), weights))
            else:
                column = storage.dense(weights)
                wrong = agreed(lambda: float((np.abs(np.floor(column)) != column).sum()))
            total = agreed(self._weight_up_to(np.array([[nan]])).item)
            if wrong or not 0 < total <= 2**53:
                raise ArgumentError("the weights of a quantile must be whole numbers from 0, and not all zero")
            self.total = int(total)
        return self

    @cached_property
    def shape(self) -> tuple[int, int]:
        return int(totals(cells.apply("!=", self._x, 0.0))[0]) + 1, 2

    def links(self) -> Iterable[Link]:
        return self._x.links()

    def nonzeros(self) -> int:
        return self.shape[0] - 1

    def assembled(self) -> Dense:
        tables = np.concatenate(gathered(self._tables))
        return quantiles.sort(tables[:, :1], tables[:, 1:])

    def _weight_up_to(self, bounds: Dense) -> Dense:
        return sum(gathered(table.run(summaries.ranks, bounds) for table in self._tables))  # type: ignore[return-value]

    def at(self, ranks: Any) -> Dense:
        """Finds the bits of each value, a digit in each request: the least key that enough weight lies up to."""
        wanted = np.reshape(ranks, (-1, 1))
        keys = np.zeros(wanted.shape, np.uint64)
        for shift in range(64 - _DIGIT_BITS, -1, -_DIGIT_BITS):
            tops = keys + ((np.arange(1, 2**_DIGIT_BITS, dtype=np.uint64) << np.uint64(shift)) - np.uint64(1))
            bounds = _doubles(tops)
            short = (self._weight_up_to(bounds) < wanted) | (np.isnan(bounds) & (tops < _SIGN))
            keys += short.sum(axis=1, keepdims=True).astype(np.uint64) << np.uint64(shift)
        return np.reshape(agreed((_doubles(keys) + 0.0).tolist), np.shape(ranks))

    def middle_sum(self) -> float:
        low, high = self.total / 4, 3 * self.total / 4
        first, last = self.at([int(low) + 1, ceil(high)]).tolist()
        if first == last or not (-inf < first and last < inf):
            return (first + last) / 2 * (high - low)  # type: ignore[no-any-return]
        up_to_first, below_last = self._weight_up_to(np.array([[first, np.nextafter(last, -inf)]]))[0].tolist()
        x = self._x
        between = cells.apply(
            "ifelse", cells.apply("&&", cells.apply(">", x, first), cells.apply("<", x, last)), x, 0.0
        )
        (inner,) = totals(between if self._weights is None else cells.apply("*", between, self._weights))
        return inner + (up_to_first - low) * first + (high - below_last) * last  # type: ignore[no-any-return]


def sort(call: Call, x: AnyMatrix, weights: AnyMatrix | None) -> Value:
    if not are_columns(x, weights):
        return raise_in_kernel(call)
    return Sorted(x, weights) if isinstance(x, Federated) else NotImplemented


def rank(call: Call, x: AnyMatrix, weights: AnyMatrix | None, wanted: int) -> Sorted | None:
    return Sorted(x, weights).ranked() if isinstance(x, Federated) and wanted <= MOST_RANKS else None


def pick(x: AnyMatrix | Sorted, kind: str, dialect: str, p: Value) -> Value:
    if isinstance(x, Federated) and x.shape[1] <= 2:
        x = Sorted(*(x.window(range(x.shape[0]), range(col, col + 1)) for col in range(x.shape[1])))
    if not isinstance(x, Sorted) or np.size(p := local(p)) > MOST_RANKS or kind == "RANGEPICK":
        return NotImplemented
    return quantiles.picked(x.ranked(), kind, dialect, p)
