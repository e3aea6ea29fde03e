"""Aggregates of rows by group: `aggregate()`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError, did_you_mean
from dmlrun_runtime.core.text import double_text
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, is_sparse, size_text
from dmlrun_runtime.kernels.statistics.columns import companion
from dmlrun_runtime.kernels.statistics.group_sums import Grouping, cell_bins
from dmlrun_runtime.numerics import sorting
from dmlrun_runtime.numerics.finite import all_finite
from dmlrun_runtime.numerics.sums import FEW_TERMS, by_bin, of_few_by_bin

Statistic = Callable[[Any, Grouping], Matrix]  # only count, sum and mean take a sparse matrix

_SLAB_CELLS = 2**20  # of a sparse matrix, that are dense at one time


def aggregate(
    target: Matrix, groups: Dense, fn: str, weights: Dense | None = None, ngroups: int = -1, order: int | None = None
) -> Matrix:
    """A row for each group. Without a positive `ngroups`, the largest group gives their number."""
    is_plain = weights is None and target.shape == groups.shape == (groups.size, 1)
    if is_plain and type(target) is np.ndarray and (result := _of_few(target, groups, fn, ngroups)) is not None:
        return result
    statistic = find_statistic(fn, order)
    if 1 not in groups.shape:
        raise ShapeError(f"aggregate needs its groups in one column, found {size_text(groups)}")
    rows = groups.size
    if target.shape == (1, rows):
        target = storage.dense(target).T
    if target.shape[0] != rows:
        raise ShapeError(f"aggregate needs a group for each row, found {size_text(groups)} for {size_text(target)}")
    lowest, highest = sorting.extremes(groups)
    if not lowest >= 1:
        raise ArgumentError(f"aggregate needs groups from 1, found {double_text(lowest)}")
    count = ngroups if ngroups > 0 else int(min(max(highest, 0), 2.0**62))
    memory.require_dense(count, 1 if is_sparse(target) and statistic is _sum else target.shape[1])
    weighing = None if weights is None else companion("aggregate", "weights", weights, rows)
    grouping = Grouping(groups.ravel(), count, weighing)
    if is_sparse(target) and statistic not in (_count, _sum, _mean):
        return _by_dense_slabs(statistic, target, grouping)
    return statistic(target, grouping)


def _of_few(x: Dense, groups: Dense, fn: str, ngroups: int) -> Dense | None:
    """The usual statistics of a short column in few calls of NumPy, if no row is left out or refused."""
    if fn not in ("count", "sum", "mean") or not 0 < len(x) <= FEW_TERMS:
        return None
    lowest, highest = sorting.extremes(groups)
    count = ngroups if ngroups > 0 else highest
    if not 1 <= lowest <= highest <= count <= FEW_TERMS:
        return None
    labels, bins = groups.ravel().astype(np.intp), int(count) + 1
    if fn == "count":
        return np.bincount(labels, None, bins)[1:, None].astype(np.float64)
    sums: Dense = of_few_by_bin(labels, x.ravel(), bins)
    if fn == "mean":
        sums /= np.maximum(np.bincount(labels, None, bins), 1)
    return sums[1:, None]


def _by_dense_slabs(statistic: Statistic, x: Sparse, grouping: Grouping) -> Dense:
    columns, step = x.tocsc(), max(1, _SLAB_CELLS // max(1, x.shape[0]))
    slabs = (columns[:, left : left + step].toarray(order="C") for left in range(0, x.shape[1] or 1, step))
    return np.hstack([storage.dense(statistic(slab, grouping)) for slab in slabs])


def find_statistic(fn: str, order: int | None) -> Statistic:
    name = fn.lower()
    if name == "centralmoment":
        if order is None or not 2 <= order <= 4:
            raise ArgumentError("the function centralmoment needs an order of 2, 3 or 4")
        return partial(_central_moment, order)
    if name not in _STATISTICS:
        names = [*_STATISTICS, "centralmoment"]
        hint = did_you_mean(fn, names) or f"its functions are {', '.join(names)}"
        raise ArgumentError(f"aggregate has no function {fn!r}", hint)
    return _STATISTICS[name]


def _count(x: Matrix, grouping: Grouping) -> Dense:
    totals = grouping.totals()
    return totals if x.shape[1] == 1 else totals.repeat(x.shape[1], axis=1)


def _sum(x: Matrix, grouping: Grouping) -> Matrix:
    if is_sparse(x) and (grouping.weights is None or all_finite(grouping.weights)):
        return _sparse_sum(x, grouping)
    sums = grouping.native_sums(x := storage.dense(x))
    return grouping.sums(x)[0] if sums is None else sums


def _sparse_sum(x: Sparse, grouping: Grouping) -> Matrix:
    shape = grouping.count, x.shape[1]
    if not storage.prefers_sparse(*shape, x.nnz) and (sums := grouping.sparse_sums(x)) is not None:
        return sums
    rows = storage.stored_rows(x)
    labels = grouping.labels()[rows]
    kept = labels < grouping.count
    terms = (x.data if grouping.weights is None else x.data * grouping.weights[rows])[kept]
    bins = labels[kept] * shape[1] + x.indices[kept]
    if not storage.prefers_sparse(*shape, len(terms)):
        totals: Dense = by_bin(bins, terms, shape[0] * shape[1]).reshape(shape)
        return totals
    used, bins = np.unique(bins, return_inverse=True)
    return storage.sparse((by_bin(bins, terms, len(used)), np.divmod(used, shape[1])), shape)


def _mean(x: Matrix, grouping: Grouping) -> Dense:
    sums, totals = (storage.dense(_sum(x, grouping)), grouping.totals()) if is_sparse(x) else grouping.sums(x)
    return np.where(totals == 0, 0.0, sums / totals)


def _central_sums(order: int, x: Dense, grouping: Grouping) -> tuple[Dense, Dense]:
    if not grouping.count:
        return grouping.sums(x)
    if (exact := grouping.exact_means(x)) is not None:
        return grouping.sums(x, order, exact)
    means = _mean(x, grouping)
    offsets, totals = grouping.sums(x, 1, means)  # what rounding left, without which equal values would have a spread
    return grouping.sums(x, order, np.where(totals == 0, 0.0, means + offsets / totals))


def _variance(x: Dense, grouping: Grouping) -> Dense:
    squares, totals = _central_sums(2, x, grouping)
    return np.where((totals == 0) | (totals == 1), 0.0, squares / (totals - 1))


def _central_moment(order: int, x: Dense, grouping: Grouping) -> Dense:
    powers, totals = _central_sums(order, x, grouping)
    return powers / totals


def _extreme(choose: np.ufunc, initial: float, x: Dense, grouping: Grouping) -> Dense:
    labels = grouping.labels()
    if grouping.weights is not None:
        labels[grouping.weights == 0] = grouping.count
    extremes = np.full((grouping.count + 1, x.shape[1]), initial)
    choose.at(extremes.ravel(), cell_bins(labels, x.shape[1]), x.ravel())
    extremes[np.bincount(labels, minlength=grouping.count + 1) == 0] = 0.0
    return extremes[:-1]


_STATISTICS: dict[str, Statistic] = {
    "count": _count,
    "sum": _sum,
    "mean": _mean,
    "variance": _variance,
    "min": partial(_extreme, np.minimum, np.inf),
    "max": partial(_extreme, np.maximum, -np.inf),
}
