"""Moments and the covariance, from the sites' sums. Any of the columns may be local."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.sites.tiles import Federated
from dmlrun_runtime.sites.transcript import agreed
from dmlrun_runtime.sites.twins import cells
from dmlrun_runtime.sites.twins.aggregates import totals
from dmlrun_runtime.tiled import moments

Column = Dense | Federated


def sums(columns: Sequence[Column], weights: Column | None, terms: Sequence[moments.Term]) -> Any:
    def product(term: moments.Term) -> Column | np.float64:
        factors = [_power(columns[at], centre, exponent) for at, centre, exponent in term]
        factors += [] if weights is None else [weights]
        return reduce(_times, factors) if factors else np.float64(columns[0].shape[0])

    products = [*map(product, terms)]
    remote = iter(totals(*(each for each in products if isinstance(each, Federated))))
    return np.array(agreed(lambda: [next(remote) if isinstance(x, Federated) else float(x.sum()) for x in products]))


def _power(x: Column, centre: float, exponent: int) -> Column:
    if not isinstance(x, Federated):
        return (x - centre) ** exponent
    deviations = cells.apply("-", x, centre) if centre else x
    return deviations if exponent == 1 else cells.apply("^", deviations, float(exponent))


def _times(a: Column, b: Column) -> Column:
    return cells.apply("*", a, b) if isinstance(a, Federated) or isinstance(b, Federated) else a * b
