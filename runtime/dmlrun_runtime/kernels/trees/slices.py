"""Finds the slices of a table in which a model's errors are worst, by SliceLine's score (Sagadeeva and Boehm, 2021).

An item is one value of one feature, and a slice is the rows that have some items. The search adds an item of a later
feature at each level. It leaves a slice once no subset of its rows could score among the best: with the rows in falling
order of error, the best subset of each size is a prefix.
"""

from __future__ import annotations

from math import inf
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import memory, parallel
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import Array, add_pair
from dmlrun_runtime.kernels.trees.binning import STEPS, Bins, Resolution

_EVERY_VALUE = Resolution(exact=2**31, exact_ordinals=2**31, quantiles=2, strict=False)
_SCORE, _ERROR, _WORST, _SIZE, _ITEM = range(5)
_FIELDS = 5
_CHILDREN_PER_BATCH = 2**19
_CELLS_PER_BATCH = 2**28
_ROUNDING = 1e-12


class _Scoring(NamedTuple):
    rows: int
    mean_error: float
    alpha: float
    least_size: int

    def of(self, size: Any, error: Any) -> Any:
        return self.alpha * (error / size / self.mean_error - 1) - (1 - self.alpha) * (self.rows / size - 1)

    def bound(self, figures: Dense) -> Any:
        """Bounds the score of any subset. Between these sizes, the score only rises or falls."""
        error, worst, size = figures[:, _ERROR], figures[:, _WORST], figures[:, _SIZE]
        sizes = np.stack((np.full(len(size), self.least_size), np.maximum(error / worst, self.least_size), size))
        return self.of(sizes, np.minimum(sizes * worst, error)).max(0)


class _Best:
    """The k best so far. Of equal scores, fewer items win, and then the order in which SystemDS joins slices."""

    def __init__(self, k: int) -> None:
        self._k = k
        self.slices: list[tuple[list[int], list[float]]] = []

    def add(self, items: Any, figures: Dense) -> None:
        chosen = np.flatnonzero(figures[:, _SCORE] > 0)
        keys = (*items[chosen, 1:].T, items[chosen, 0], -figures[chosen, _SCORE])
        chosen = chosen[np.lexsort(keys)[: self._k]]
        self.slices += zip(items[chosen].tolist(), figures[chosen, :_ITEM].tolist(), strict=True)
        self.slices.sort(key=lambda each: (-each[1][_SCORE], len(each[0]), each[0][0], each[0][:0:-1]))
        del self.slices[self._k :]

    def to_beat(self, level: int) -> float:
        if len(self.slices) < self._k:
            return 0.0
        items, figures = self.slices[-1]
        return figures[_SCORE] * (1 + _ROUNDING if len(items) < level else 1 - _ROUNDING)


def top(x: Matrix, e: Dense, k: int, most_items: int, least_size: int, alpha: float) -> tuple[Dense, Dense, Dense]:
    rows, features = x.shape
    _check(x, e, k, alpha)
    bins = Bins(x.toarray() if is_sparse(x) else x, _EVERY_VALUE)
    search = _SliceSearch(bins, e[:, 0], _Scoring(rows, float(e.sum()) / rows, alpha, max(least_size, 1)))
    best, levels = _Best(k), []
    frontier, sizes, bounds = np.empty((1, 0), np.int64), np.array([float(rows)]), np.array([inf])
    for level in range(1, (min(most_items, features) if most_items > 0 else features) + 1):
        kept, valid, tried = [], 0, 0
        for batch in search.batches(sizes):
            threshold = best.to_beat(level)
            live = batch.start + np.flatnonzero(bounds[batch] > threshold)
            items, figures, count = search.children(frontier[live], sizes[live], threshold)
            best.add(items, figures)
            valid, tried = valid + len(items), tried + count
            promise = search.scoring.bound(figures)
            goes_on = (promise > best.to_beat(level + 1)) & (search.features[items[:, -1]] < features - 1)
            kept.append((items[goes_on], figures[goes_on, _SIZE], promise[goes_on]))
            memory.require(16 * (level + 2) * sum(len(each[0]) for each in kept), f"level {level} of the slices")
        scores = [figures[_SCORE] for _, figures in best.slices] or [-inf]
        levels.append((level, tried, valid, scores[0], scores[-1]))
        frontier, sizes, bounds = map(np.concatenate, zip(*kept, strict=True))
        if not len(frontier):
            break
    values = np.zeros((len(best.slices), features))
    for at, (chosen, _) in enumerate(best.slices):
        values[at, search.features[chosen]] = bins.lows[chosen]
    return values, np.array([figures for _, figures in best.slices]).reshape(-1, _ITEM), np.array(levels, np.float64)


def _check(x: Matrix, e: Dense, k: int, alpha: float) -> None:
    if 0 in x.shape or e.shape != (x.shape[0], 1):
        raise ShapeError(
            "slices need rows and a column of their errors, found {}x{} and {}x{}".format(*x.shape, *e.shape)
        )
    if is_sparse(x) and x.nnz < x.shape[0] * x.shape[1]:
        raise _zero_code()
    if not (e.min() >= 0 and e.sum() < inf):
        raise ArgumentError("an error is negative, infinite or missing", "give squared or absolute errors")
    if k < 1 or not 0 <= alpha <= 1:
        raise ArgumentError(f"k must be at least 1 and alpha from 0 to 1, found {k} and {alpha:g}")


def _zero_code() -> ArgumentError:
    return ArgumentError("a feature has the code 0, which in a slice stands for any value", "count the codes from 1")


class _SliceSearch:
    """An item is a place in the tables of the bins. Rows are numbered in falling order of error."""

    def __init__(self, bins: Bins, errors: Dense, scoring: _Scoring) -> None:
        self.scoring, self._bins = scoring, bins
        items = len(bins.lows)
        self.features = np.repeat(np.arange(bins.features), np.diff(bins.starts, append=items))
        order = np.argsort(-errors)
        self._errors, self._codes = errors[order], bins.codes.take(order, axis=1)
        self._holders, self._ends, self._sizes = np.empty(bins.codes.shape, np.int32), *np.zeros((2, items), np.int64)
        split = parallel.split(bins.features, 2 * bins.codes.size)
        _invert.run(
            STEPS, split, self._codes, bins.rows, bins.starts, bins.counts, self._sizes, self._ends, self._holders
        )
        if self._sizes[bins.lows == 0].any():
            raise _zero_code()
        self._is_frequent = self._sizes >= scoring.least_size

    def _room(self, sizes: Dense) -> Any:
        """Bounds the number of children of each slice."""
        most = self._bins.features * (sizes // self.scoring.least_size)
        return np.minimum(most, self._is_frequent.sum()).astype(np.int64)

    def batches(self, sizes: Dense) -> list[slice]:
        shares = np.maximum(self._room(sizes) / _CHILDREN_PER_BATCH, sizes * self._bins.features / _CELLS_PER_BATCH)
        ends = [*(np.flatnonzero(np.diff(np.floor(shares.cumsum()))) + 1).tolist(), len(sizes)]
        return [*map(slice, [0, *ends], ends)]

    def children(self, parents: Any, sizes: Dense, threshold: float) -> tuple[Any, Dense, int]:
        """The items and figures of those that have enough rows and some error, and the number that have any rows."""
        bins, scoring, (count, depth) = self._bins, self.scoring, parents.shape
        room = self._room(sizes)
        starts, found, tried = room.cumsum() - room, *np.zeros((2, count), np.int64)
        out = np.empty((room.sum(), _FIELDS))
        if count and scoring.mean_error > 0:
            split = parallel.split(count, 2 * sizes.sum() * bins.features)
            longest = int(self._sizes[parents[:, 0]].max()) if depth else bins.rows
            lists, lengths = PerPart.integers(split, max(depth, 1) * longest), PerPart.integers(split, depth + 1)
            _extend.run(
                STEPS, split, parents, depth, threshold, *scoring, self._errors, self._codes, bins.features,
                bins.starts, bins.counts, self.features, self._holders, self._ends, self._sizes,
                longest, lists, lengths, PerPart.zeros(split, 2 * bins.most), PerPart(split, bins.most),
                starts, found, tried, out,
            )  # fmt: skip
        owners = np.repeat(np.arange(count), found)
        figures = out[(starts - found.cumsum() + found)[owners] + np.arange(len(owners))]
        figures[:, _SCORE] = scoring.of(figures[:, _SIZE], figures[:, _ERROR])
        return np.column_stack((parents[owners], figures[:, _ITEM].astype(np.int64))), figures, int(tried.sum())


@parallel_loop
def _invert(
    first: int, last: int, codes: Array, rows: int, starts: Array, counts: Array, sizes: Array, ends: Array,
    holders: Array,
) -> None:  # fmt: skip
    """Lists the rows of each item, in order."""
    for feature in range(first, last):
        column, start = feature * rows, starts[feature]
        for row in range(rows):
            sizes[start + codes[column + row]] += 1
        end = column
        for item in range(start, start + counts[feature]):
            ends[item] = end
            end += sizes[item]
        for row in range(rows):
            item = start + codes[column + row]
            holders[ends[item]] = row
            ends[item] += 1


@parallel_loop
def _extend(
    first: int, last: int, parents: Array, depth: int, threshold: float, rows: int, mean_error: float, alpha: float,
    least_size: int, errors: Array, codes: Array, features: int, starts: Array, counts: Array, owners: Array,
    holders: Array, ends: Array, sizes: Array, longest: int, lists: Array, lengths: Array, sums: Array, worst: Array,
    places: Array, found: Array, tried: Array, out: Array,
) -> None:  # fmt: skip
    """`lists` has the rows of each prefix of a parent's items, so that the next parent keeps what it shares."""
    for parent in range(first, last):
        shared, items = 0, parent * depth
        while parent > first and shared < depth and parents[items + shared] == parents[items - depth + shared]:
            shared += 1
        top, size, feature = 0, rows, -1
        for row in range(0 if depth else rows):
            lists[row] = row
        for level in range(shared, depth):
            item, top, size = parents[items + level], level * longest, 0
            feature = owners[item]
            if level == 0:
                size = sizes[item]
                for at in range(size):
                    lists[at] = holders[ends[item] - size + at]
            else:
                column, code = feature * rows, item - starts[feature]
                for at in range(top - longest, top - longest + lengths[level - 1]):
                    row = lists[at]
                    lists[top + size] = row
                    size += int(codes[column + row] == code)
            lengths[level] = size
        if depth and not _may_beat(lists, top, size, errors, threshold, rows, mean_error, alpha, least_size):
            continue
        free = places[parent]
        for other in range(feature + 1, features):
            column, bins = other * rows, counts[other]
            for at in range(top + size - 1, top - 1, -1):
                row = lists[at]
                add_pair(sums, 2 * codes[column + row], errors[row], 1.0)
                worst[codes[column + row]] = errors[row]
            for step in range(min(bins, size)):
                code = step if bins <= size else codes[column + lists[top + step]]
                error, held = sums[2 * code], sums[2 * code + 1]
                sums[2 * code] = sums[2 * code + 1] = 0.0
                tried[parent] += int(held > 0.0)
                # The last bin holds the missing values.
                if held >= least_size and error > 0.0 and code < bins - 1:
                    at = free * _FIELDS
                    out[at + _ERROR], out[at + _WORST], out[at + _SIZE] = error, worst[code], held
                    out[at + _ITEM] = starts[other] + code
                    free += 1
        found[parent] = free - places[parent]


def _may_beat(
    lists: Array, top: int, size: int, errors: Array, threshold: float, rows: int, mean_error: float, alpha: float,
    least_size: int,
) -> bool:  # fmt: skip
    """Whether some prefix scores above the threshold. Both sides are multiplied by its size."""
    total, taken, beats = 0.0, 0, False
    while taken < size and not beats:
        total += errors[lists[top + taken]]
        taken += 1
        gain = alpha * total - (1.0 - alpha) * rows * mean_error
        beats = taken >= least_size and gain > (threshold + 2.0 * alpha - 1.0) * taken * mean_error
    return beats
