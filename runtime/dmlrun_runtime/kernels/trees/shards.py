"""Grows the top levels of a boosted tree, where nodes are few and large, with the rows shared among the cores.

Each core keeps its own shard of the rows, partitions it, and makes the histograms of all features for the smaller child
of each split. The other child's is what remains of the parent's. Sums are exact, so the tree is the grower's own.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, parallel
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import aligned, native
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import Array, add_pair, scratch
from dmlrun_runtime.kernels.trees.binning import STEPS, Bins
from dmlrun_runtime.kernels.trees.cuts import (
    TIE,
    best_by_gradients,
    newton_floor,
    newton_step,
    on_grid,
    partition,
    to_beat,
)
from dmlrun_runtime.kernels.trees.grower import Rules, Targets
from dmlrun_runtime.kernels.trees.nodes import (
    BEGIN,
    END,
    FEATURE,
    FIELDS,
    HIGH,
    ID,
    LEAF,
    LOW,
    OPEN,
    TREE,
    VALUE,
    split_node,
)

_GROUP = 4  # features whose codes lie together, and whose histograms fit the first cache
_MEMBERS = tuple(range(_GROUP))
_CELLS = 2 * 256 + 8  # of one histogram, with a line more, or those of a group would compete for the same sets
_BLOCK = 4096  # rows
_BLOCK_CELLS = 2 * _BLOCK
_ROWS_PER_HISTOGRAM = 256  # with fewer, clearing and merging it costs more than subtraction saves
_MOST_LEVELS = 8
_ABSENT = -3  # in place of a feature, below a leaf
_SCORE, _HIGH, _NEXT, _GRADIENT, _HESSIAN = range(5)  # of the best cut of a feature; the sums are of its left side
_CUT_FIELDS = 5


class Shards:
    """Tables by node have a row for each ID. `levels` of splits are worth growing so, which may be none."""

    def __init__(self, bins: Bins, rules: Rules, targets: Targets, nominal: Any) -> None:
        self._bins, self._rules, self._targets, self._nominal = bins, rules, targets, nominal
        histograms = bins.rows // _ROWS_PER_HISTOGRAM
        shards = max(1, min(parallel.native_threads_for(bins.rows * bins.features / 2), histograms >> 5))
        self.levels = 0 if bins.is_sparse else min(rules.levels - 1, _MOST_LEVELS, (histograms // shards).bit_length())
        # A level more doubles the histograms, which may take a quarter of the memory.
        while self.levels and not memory.fits(4 * 8 * _CELLS * bins.features * (1 + shards / 4) * 2**self.levels):
            self.levels -= 1
        if not self.levels:
            return
        self._split = parallel.Split(shards, shards, shards)
        self._groups = groups = -(-bins.features // _GROUP)
        self._codes = np.zeros((groups, bins.rows, _GROUP), np.uint8)
        for member in _MEMBERS:
            self._codes[: len(bins.codes[member::_GROUP]), :, member] = bins.codes[member::_GROUP]
        ids, self._size = 2 << self.levels, groups * _GROUP * _CELLS
        self._rows, self._spare = np.empty((2, bins.rows), np.int32)
        self._ranges = np.zeros((shards, ids, 2), np.int64)
        self._sums, self._cuts = np.zeros((ids, 2)), np.zeros((ids, bins.features, _CUT_FIELDS))
        self._partial = aligned(shards * max(1, ids >> 3) * self._size)
        self._histograms = aligned((ids >> 1) * self._size)

    def grow(self, tree: int, shifts: tuple[float, float]) -> tuple[Dense, Dense, Any]:
        """Gives the table of the nodes that are done, that of the open ones, and the index of the rows of those."""
        bins, rules, targets, shards = self._bins, self._rules, self._targets, self._split.length
        ids = len(self._sums)
        nodes = np.zeros((ids, FIELDS))
        nodes[:, TREE], nodes[:, ID], nodes[:, FEATURE], nodes[1, FEATURE] = tree, np.arange(ids), _ABSENT, OPEN
        index = nodes, ids, self._ranges, self._rows, self._spare, bins.codes, bins.rows
        for level in range(self.levels):
            families = max(1, (1 << level) >> 1)
            _fill.run(
                STEPS, self._split, shards, level, *index, self._sums, self._codes, self._groups,
                targets.gradients, targets.hessians, *shifts, self._partial,
            )  # fmt: skip
            split = parallel.split(families * bins.features, families * self._size * (shards + 4))
            _search.run(
                STEPS, split, shards, level, nodes, self._sums, self._partial, self._histograms, self._size,
                bins.features, bins.counts, bins.starts, bins.highs, self._nominal, rules.penalty, rules.least_leaf,
                PerPart.integers(split, 256), self._cuts, len(self._partial) // shards,
            )  # fmt: skip
            is_last = level + 2 == rules.levels
            _decide.run(
                STEPS, level, is_last, nodes, self._sums, self._cuts, bins.features, rules.penalty, rules.longest_step
            )
        _finish.run(STEPS, self._split, *index, targets.margins, targets.rate)
        done, tasks = nodes[nodes[:, FEATURE] >= LEAF], nodes[nodes[:, FEATURE] == OPEN]
        if not len(tasks):
            return done, tasks, self._rows
        ranges = self._ranges[:, tasks[:, ID].astype(np.intp)].swapaxes(0, 1)
        sizes = (ranges[..., 1] - ranges[..., 0]).sum(1)
        tasks[:, END] = ends = sizes.cumsum()
        tasks[:, BEGIN] = ends - sizes
        return done, tasks, np.concatenate([self._rows[begin:end] for begin, end in ranges.reshape(-1, 2).tolist()])


def _smaller_child(sums: Array, parent: int) -> int:
    return 2 * parent + int(sums[4 * parent + 3] < sums[4 * parent + 1])


def _divide(
    nodes: Array, parent: int, ranges: Array, base: int, rows: Array, spare: Array, codes: Array, row_count: int
) -> None:
    """Parts a node's rows in the shard whose ranges are at `base`."""
    at, begin, end = parent * FIELDS, ranges[base + 2 * parent], ranges[base + 2 * parent + 1]
    column = int(nodes[at + FEATURE]) * row_count
    middle = partition(rows, spare, begin, end, codes, column, int(nodes[at + LOW]), int(nodes[at + HIGH]))
    children = base + 4 * parent
    ranges[children], ranges[children + 1], ranges[children + 2], ranges[children + 3] = begin, middle, middle, end


@parallel_loop
def _fill(
    first: int, last: int, shards: int, level: int, nodes: Array, ids: int, ranges: Array, rows: Array, spare: Array,
    codes: Array, row_count: int, sums: Array, grouped: Array, groups: int, gradients: Array, hessians: Array,
    gradient_shift: float, hessian_shift: float, partial: Array,
) -> None:  # fmt: skip
    """A family is the root, or the two children of a node of the level before."""
    pairs = scratch(_BLOCK_CELLS)
    families, size = max(1, (1 << level) >> 1), groups * _GROUP * _CELLS
    for shard in range(first, last):
        base = 2 * ids * shard
        for family in range(families):
            node = 1
            if level == 0:
                ranges[base + 2], ranges[base + 3] = row_count * shard // shards, row_count * (shard + 1) // shards
                for row in range(ranges[base + 2], ranges[base + 3]):
                    rows[row] = row
            elif nodes[(families + family) * FIELDS + FEATURE] >= 0:
                _divide(nodes, families + family, ranges, base, rows, spare, codes, row_count)
                node = _smaller_child(sums, families + family)
            else:
                continue
            histograms, end = (shard * max(1, ids >> 3) + family) * size, ranges[base + 2 * node + 1]
            for at in range(histograms, histograms + size):
                partial[at] = 0.0
            for top in range(ranges[base + 2 * node], end, _BLOCK):
                count = min(_BLOCK, end - top)
                for at in range(count):
                    row = rows[top + at]
                    g, h = on_grid(gradients[row], hessians[row], gradient_shift, hessian_shift)
                    pairs[2 * at], pairs[2 * at + 1] = g, h
                for group in range(groups):
                    cells = histograms + group * _GROUP * _CELLS
                    for at in range(count):
                        g, h, place = pairs[2 * at], pairs[2 * at + 1], (group * row_count + rows[top + at]) * _GROUP
                        for member in _MEMBERS:
                            add_pair(partial, cells + member * _CELLS + 2 * grouped[place + member], g, h)


@parallel_loop
def _search(
    first: int, last: int, shards: int, level: int, nodes: Array, sums: Array, partial: Array, histograms: Array,
    size: int, features: int, bin_counts: Array, bin_starts: Array, bin_values: Array, nominal: Array, penalty: float,
    least: float, filled: Array, cuts: Array, shard_step: int,
) -> None:  # fmt: skip
    """Merges the shards' histograms of each family and feature, and finds the best cut of each member."""
    for job in range(first, last):
        family, feature = job // features, job % features
        parent, bins = ((1 << level) >> 1) + family, bin_counts[feature]
        if level > 0 and nodes[parent * FIELDS + FEATURE] < 0:
            continue
        smaller = _smaller_child(sums, parent) if level > 0 else 1
        own, source = smaller * size + feature * _CELLS, family * size + feature * _CELLS
        for at in range(2 * bins):
            histograms[own + at] = partial[source + at]
        for other in range(source + shard_step, source + shards * shard_step, shard_step):
            for at in range(2 * bins):
                histograms[own + at] += partial[other + at]
        if level > 0:
            whole, sibling = parent * size + feature * _CELLS, (smaller ^ 1) * size + feature * _CELLS
            for at in range(2 * bins):
                histograms[sibling + at] = histograms[whole + at] - histograms[own + at]
        for node in range(max(1, 2 * parent), 2 * parent + 2):
            base, count = node * size + feature * _CELLS, 0
            for code in range(bins):
                filled[count] = code
                count += int(histograms[base + 2 * code + 1] > 0.0)
            gradient, hessian = sums[2 * node], sums[2 * node + 1]
            if level == 0:
                gradient, hessian = _total(histograms, base, 0, bins - 1)
            score, high, following = best_by_gradients(
                histograms, base, filled, count, gradient, hessian, penalty, least, count - 1, 0,
                newton_floor(gradient, hessian, penalty), nominal[feature], bin_values, bin_starts[feature],
            )  # fmt: skip
            cut = (node * features + feature) * _CUT_FIELDS
            cuts[cut + _SCORE], cuts[cut + _HIGH], cuts[cut + _NEXT] = score, high, following
            low = max(high, 0) if following < 0 else 0
            cuts[cut + _GRADIENT], cuts[cut + _HESSIAN] = _total(histograms, base, low, high)
            if level == 0 and feature == 0:
                cuts[_GRADIENT], cuts[_HESSIAN] = gradient, hessian


def _total(cells: Array, base: int, low: int, high: int) -> tuple[float, float]:
    gradient, hessian = 0.0, 0.0
    for code in range(low, high + 1):
        gradient += cells[base + 2 * code]
        hessian += cells[base + 2 * code + 1]
    return gradient, hessian


@native
def _decide(
    level: int, is_last: int, nodes: Array, sums: Array, cuts: Array, features: int, penalty: float, longest: float
) -> None:
    """Splits each open node of a level by its best cut. The row of `cuts` that no node has holds the root's sums."""
    if level == 0:
        sums[2], sums[3] = cuts[_GRADIENT], cuts[_HESSIAN]
    for node in range(1 << level, 2 << level):
        if nodes[node * FIELDS + FEATURE] != OPEN:
            continue
        gradient, hessian = sums[2 * node], sums[2 * node + 1]
        best, chosen = 0.0, LEAF
        for feature in range(features):
            cut = (node * features + feature) * _CUT_FIELDS
            if cuts[cut + _HIGH] >= 0 and cuts[cut + _SCORE] / (1.0 + TIE) > to_beat(best, 0.0):
                best, chosen = cuts[cut + _SCORE], feature
        if chosen == LEAF:
            _make_leaf(nodes, node, sums, penalty, longest)
            continue
        cut = (node * features + chosen) * _CUT_FIELDS
        split_node(nodes, node * FIELDS, chosen, int(cuts[cut + _HIGH]), int(cuts[cut + _NEXT]))
        sums[4 * node], sums[4 * node + 1] = cuts[cut + _GRADIENT], cuts[cut + _HESSIAN]
        sums[4 * node + 2], sums[4 * node + 3] = gradient - sums[4 * node], hessian - sums[4 * node + 1]
        for child in range(2 * node, 2 * node + 2):
            nodes[child * FIELDS + FEATURE] = OPEN
            if is_last:
                _make_leaf(nodes, child, sums, penalty, longest)


def _make_leaf(nodes: Array, node: int, sums: Array, penalty: float, longest: float) -> None:
    nodes[node * FIELDS + FEATURE] = LEAF
    nodes[node * FIELDS + VALUE] = newton_step(sums[2 * node], sums[2 * node + 1], penalty, longest)


@parallel_loop
def _finish(
    first: int, last: int, nodes: Array, ids: int, ranges: Array, rows: Array, spare: Array, codes: Array,
    row_count: int, margins: Array, rate: float,
) -> None:  # fmt: skip
    """Parts the rows of the last splits, and adds the values of the leaves to their margins."""
    for shard in range(first, last):
        base = 2 * ids * shard
        for node in range(1, ids):
            feature = nodes[node * FIELDS + FEATURE]
            if feature >= 0 and node >= ids >> 2:
                _divide(nodes, node, ranges, base, rows, spare, codes, row_count)
            elif feature == LEAF:
                step = rate * nodes[node * FIELDS + VALUE]
                for at in range(ranges[base + 2 * node], ranges[base + 2 * node + 1]):
                    margins[rows[at]] += step
