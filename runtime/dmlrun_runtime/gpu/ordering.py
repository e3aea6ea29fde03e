"""Sorting, quantiles and the choice of rows on the device."""

from __future__ import annotations

from typing import Any

import cupy
import numpy as np

from dmlrun_runtime.fusion.operations import Aggregate, Cell, Input
from dmlrun_runtime.gpu.csr import Csr
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.kernels.statistics import quantiles as on_host
from dmlrun_runtime.values import Dense, Matrix, Value

_RANKS = Pass([Input(), Input(), Cell("rank_bits({0}, {1})", (0, 1))])
_OCCUPIED = {
    margin: Pass([Input(), Cell("({0} != 0.0 ? 1.0 : 0.0)", (0,)), Aggregate("MAX", direction, (1,))])
    for margin, direction in (("rows", "row"), ("cols", "col"))
}


def order(x: Matrix, by: Dense | int, decreasing: bool, indexes: bool) -> Value:
    if type(x) is Csr or type(by) is not int or not 0 < by <= x.shape[1]:
        return NotImplemented
    ranks = _RANKS.one(x[:, by - 1 : by], float(decreasing)).reshape(-1).view(np.int64)
    positions = cupy.argsort(ranks, kind="stable")
    return (positions + 1.0).reshape(-1, 1) if indexes else x[positions]


def remove_empty(target: Matrix, margin: str, select: Dense | None) -> Value:
    if type(target) is Csr or margin not in _OCCUPIED:
        return NotImplemented
    marks = _OCCUPIED[margin].one(target) if select is None else select
    length = target.shape[margin == "cols"]
    if marks.size != length or not len(kept := cupy.flatnonzero(marks)):
        return NotImplemented
    return target if len(kept) == length else target[kept] if margin == "rows" else target[:, kept]


class _Sorted:
    """As much of `Ranked` as quantiles need. CuPy sorts NaN last."""

    def __init__(self, column: Dense) -> None:
        self._values, self.total = cupy.sort(column[:, 0]), len(column)

    def at_and_after(self, rank: int) -> tuple[float, float]:
        pair = self._values[rank - 1 : rank + 1].get().tolist()
        return pair[0], pair[-1]

    def nonzeros(self) -> int:
        return int(cupy.count_nonzero(self._values))


def _picked(x: Dense, weights: Dense | None, kind: str, dialect: str, p: float) -> Value:
    if x.shape[1] != 1 or weights is not None:
        return NotImplemented
    ranked: Any = _Sorted(x)
    return on_host.picked(ranked, kind, dialect, p)


def median(x: Dense, weights: Dense | None) -> Value:
    return _picked(x, weights, "MEDIAN", "", 0.5)


def quantile(x: Dense, p: float, dialect: str, weights: Dense | None) -> Value:
    return _picked(x, weights, "VALUEPICK", dialect, p)
