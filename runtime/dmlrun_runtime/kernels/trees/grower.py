"""Grows trees depth first, a subtree on each core, with a histogram of one feature at a time.

A node is a range of an index of rows, which each split partitions. Work on a histogram is in proportion to the bins
that hold rows, and to the classes that the node has.
"""

from __future__ import annotations

from math import frexp, inf, isfinite, ldexp
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import memory, parallel
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import Array, c_pow, ceil, scratch
from dmlrun_runtime.kernels.trees.binning import STEPS, Bins
from dmlrun_runtime.kernels.trees.cuts import (
    best_by_classes,
    best_by_gradients,
    newton_floor,
    newton_step,
    on_grid,
    partition,
    to_beat,
)
from dmlrun_runtime.kernels.trees.histograms import clear_bins, fill_dense, list_marked
from dmlrun_runtime.kernels.trees.nodes import (
    BEGIN,
    END,
    FEATURE,
    FIELDS,
    ID,
    LEAF,
    LOW,
    OPEN,
    SEED,
    TREE,
    VALUE,
    open_node,
    split_node,
)
from dmlrun_runtime.kernels.trees.sparse_features import fill_sparse, partition_sparse

GINI, ENTROPY, SQUARED_ERROR, NEWTON = range(4)
MODULUS = 2**31 - 1  # of Park and Miller's generator, whose seeds are from 1 to below it

_MULTIPLIER = 48271
_STACK = 64
_FEW_CUTS = 10  # up to here, all are tried
_ROUNDING = 1e-14  # of an entropy's terms
_NO_FLOATS, _NO_LABELS = np.zeros(1), np.zeros(1, np.int32)


class Rules(NamedTuple):
    criterion: int
    levels: int
    least_leaf: float  # rows, or for NEWTON the sum of their hessians
    least_split: int = 2
    feature_power: float = 1.0  # a node tries ceil(n ^ power) of n features,
    cut_power: float = 1.0  # and so many of the cuts of each
    penalty: float = 0.0
    longest_step: float = inf


class Targets(NamedTuple):
    """With `classes`, a leaf has its commonest label. For NEWTON, it adds `rate` times its value to `margins`."""

    classes: int = 0
    labels: Any = _NO_LABELS  # from 0
    gradients: Dense = _NO_FLOATS  # negated, or for SQUARED_ERROR the responses
    hessians: Dense = _NO_FLOATS
    margins: Dense = _NO_FLOATS
    rate: float = 0.0


def checked_response(x: Matrix, y: Dense) -> tuple[Dense, float]:
    """`y` as a vector, and a power of two near its greatest size. In that unit, no square overflows or vanishes."""
    if 0 in x.shape:
        raise ShapeError("cannot grow a tree on a {}x{} matrix".format(*x.shape))
    if y.shape != (x.shape[0], 1):
        raise ShapeError("y must be a column of {} rows, like X, but is {}x{}".format(x.shape[0], *y.shape))
    if not isfinite(largest := float(np.abs(y).max())):
        raise ArgumentError("y has a missing or infinite value", "leave those rows out")
    return np.ascontiguousarray(y[:, 0]), ldexp(0.5, max(frexp(largest)[1], -1000))


class Grower:
    """`candidates` has a row for each tree, whose first `candidate_counts` cells are the features that it may use."""

    def __init__(
        self, bins: Bins, rules: Rules, targets: Targets, candidates: Any, candidate_counts: Any, nominal: Any
    ) -> None:
        self._bins, self._rules, self._targets = bins, rules, targets
        self._features = candidates, candidate_counts, nominal
        self._x_log_x = _NO_FLOATS
        if rules.criterion == ENTROPY:
            counts = np.arange(bins.rows + 1.0)
            self._x_log_x = counts * np.log(np.maximum(counts, 1))
        self._spaces: list[PerPart] = []
        self._parts = 0
        self._by_position = [np.empty(0)]

    def grow(self, tasks: Dense, rows: Any, most_rows: int, shifts: tuple[float, float] = (0.0, 0.0)) -> list[Dense]:
        """Gives tables of all the nodes from the open `tasks` down, whose ranges of `rows` it reorders.

        A node with more than `most_rows` is a task of the next round. That shares a large tree among the cores.
        """
        bins, rules, tables = self._bins, self._rules, []
        if len(self._by_position[0]) < len(rows):
            self._by_position = [np.empty(len(rows), np.int32), np.empty(2 * len(rows))]
        while len(tasks):
            sizes = tasks[:, END] - tasks[:, BEGIN]
            smallest = 1 if rules.criterion == NEWTON else rules.least_leaf
            room = np.minimum(2 * (sizes // smallest) + 1, 2.0**rules.levels // tasks[:, ID] * 2).astype(np.int64)
            starts, counts = room.cumsum() - room, np.empty(len(tasks), np.int64)
            nodes = np.empty((starts[-1] + room[-1], FIELDS))
            split = parallel.split(len(tasks), 8 * sizes.sum() * bins.features**rules.feature_power)
            _grow.run(
                STEPS, split, tasks, nodes, starts, counts, most_rows, rows, *self._by_position,
                bins.codes, bins.rows, bins.features, bins.counts, bins.starts, bins.highs,
                bins.is_sparse, bins.offsets, bins.stored_rows, bins.zero_codes,
                *self._features, *rules, *self._targets, *shifts, self._x_log_x, *self._spaces_for(split),
            )  # fmt: skip
            nodes = np.concatenate([nodes[start : start + count] for start, count in zip(starts, counts, strict=True)])
            is_open = nodes[:, FEATURE] == OPEN
            tasks = nodes[is_open]
            tables.append(nodes[~is_open] if len(tasks) else nodes)
        return tables

    def _spaces_for(self, split: parallel.Split) -> list[PerPart]:
        """Gives each part's scratch arrays. Each is all zeros, and the loop leaves it so where that matters."""
        if split.parts > self._parts:
            bins, classes, self._parts = self._bins, self._targets.classes, split.parts
            width = max(classes, 2)
            floats = bins.most * width, width, width
            integers = bins.most // 32 + 1, bins.most, bins.features, classes, classes, bins.rows * bins.is_sparse
            memory.require(8 * split.parts * sum(floats + integers), f"a histogram of {classes} classes")
            self._spaces = [PerPart(split, size) for size in floats]
            self._spaces += [PerPart.integers(split, size) for size in integers]
            for space in self._spaces:
                space.cells.fill(0)
        return self._spaces


@parallel_loop
def _grow(
    first: int, last: int, tasks: Array, nodes: Array, node_starts: Array, node_counts: Array, most_rows: int,
    rows: Array, slots: Array, pairs: Array,
    codes: Array, row_count: int, feature_count: int, bin_counts: Array, bin_starts: Array, bin_values: Array,
    is_sparse: int, offsets: Array, stored_rows: Array, zero_codes: Array,
    candidates: Array, candidate_counts: Array, nominal: Array,
    criterion: int, levels: int, least_leaf: float, least_split: int, feature_power: float, cut_power: float,
    penalty: float, longest_step: float,
    classes: int, labels: Array, gradients: Array, hessians: Array, margins: Array, rate: float,
    gradient_shift: float, hessian_shift: float, x_log_x: Array,
    cells: Array, totals: Array, left: Array,
    mask: Array, filled: Array, order: Array, present: Array, tally: Array, positions: Array,
) -> None:  # fmt: skip
    """`slots` and `pairs` hold the class, or the gradient and hessian, of the row at each place in `rows`."""
    stack = scratch(_STACK)
    by_pairs = criterion >= SQUARED_ERROR
    for task in range(first, last):
        top = node_starts[task] * FIELDS
        for field in range(FIELDS):
            nodes[top + field] = tasks[task * FIELDS + field]
        tree, state = nodes[top + TREE], int(nodes[top + SEED])
        choice = int(tree) if criterion != NEWTON else 0
        choices = candidate_counts[choice]
        for at in range(choices):
            order[at] = candidates[choice * feature_count + at]
        wanted = _share(choices, feature_power)
        stack[0], waiting, free = top, 1, top + FIELDS
        while waiting:
            waiting -= 1
            node = int(stack[waiting])
            number, begin, end = int(nodes[node + ID]), int(nodes[node + BEGIN]), int(nodes[node + END])
            size, width, value, gradient, hessian, floor = end - begin, 2, 0.0, 0.0, 0.0, 0.0
            may_split = number < 1 << (levels - 1) and size >= least_split
            if criterion == NEWTON:
                for at in range(begin, end):
                    g, h = on_grid(gradients[rows[at]], hessians[rows[at]], gradient_shift, hessian_shift)
                    pairs[2 * at], pairs[2 * at + 1] = g, h
                    gradient += g
                    hessian += h
                value = newton_step(gradient, hessian, penalty, longest_step)
                floor = newton_floor(gradient, hessian, penalty)
            elif criterion == SQUARED_ERROR:
                value, gradient, varies = _centre(rows, begin, end, gradients, pairs)
                hessian = float(size)
                may_split = may_split and varies
            if classes:
                found, majority = _count_classes(rows, begin, end, labels, tally, present, totals, slots)
                value, width = float(majority), 2 if by_pairs else found
                may_split = may_split and found > 1
                if criterion == ENTROPY:
                    floor = _ROUNDING * x_log_x[size]
            best, chosen, high, following = floor, LEAF, 0, 0
            if may_split and (hessian if by_pairs else float(size)) >= 2.0 * least_leaf:
                if by_pairs:
                    totals[0], totals[1] = gradient, hessian
                if is_sparse:
                    for at in range(begin, end):
                        positions[rows[at]] = at + 1
                drawn = 0
                # Where no feature of the sample can split the node, more are drawn.
                while drawn < wanted or (drawn < choices and chosen == LEAF):
                    if wanted < choices:
                        state = state * _MULTIPLIER % MODULUS
                        other = drawn + state % (choices - drawn)
                        order[drawn], order[other] = order[other], order[drawn]
                    feature = order[drawn]
                    drawn += 1
                    count = 0
                    if is_sparse:
                        fill_sparse(
                            rows, begin, end, codes, stored_rows, offsets[feature], offsets[feature + 1],
                            zero_codes[feature], positions, by_pairs, slots, pairs, width, totals, cells, mask, left,
                        )  # fmt: skip
                        count = list_marked(mask, bin_counts[feature], filled)
                    else:
                        count = fill_dense(
                            rows, begin, end, codes, feature * row_count, bin_counts[feature], by_pairs, slots, pairs,
                            width, cells, mask, filled,
                        )  # fmt: skip
                    tried, credit = count - 1, 0
                    if cut_power < 1.0 and tried > _FEW_CUTS:
                        state = state * _MULTIPLIER % MODULUS
                        tried, credit = _share(tried, cut_power), state % tried
                    score, code, after = to_beat(best, floor), -1, 0
                    if count > 1 and by_pairs:
                        score, code, after = best_by_gradients(
                            cells, 0, filled, count, gradient, hessian, penalty, least_leaf, tried, credit, score,
                            nominal[feature], bin_values, bin_starts[feature],
                        )  # fmt: skip
                    elif count > 1:
                        score, code, after = best_by_classes(
                            cells, filled, count, width, totals, size, least_leaf, tried, credit, score,
                            criterion == ENTROPY, x_log_x, left,
                        )  # fmt: skip
                    if code >= 0:
                        best, chosen, high, following = score, feature, code, after
                    clear_bins(cells, filled, count, width)
                if is_sparse:
                    for at in range(begin, end):
                        positions[rows[at]] = 0
            if chosen == LEAF:
                nodes[node + FEATURE], nodes[node + VALUE] = LEAF, value
                if criterion == NEWTON:
                    for at in range(begin, end):
                        margins[rows[at]] += rate * value
                continue
            split_node(nodes, node, chosen, high, following)
            low, middle = int(nodes[node + LOW]), begin
            if is_sparse:
                middle = partition_sparse(
                    rows, slots, begin, end, codes, stored_rows, offsets[chosen], offsets[chosen + 1],
                    zero_codes[chosen], positions, low, high,
                )  # fmt: skip
            else:
                middle = partition(rows, slots, begin, end, codes, chosen * row_count, low, high)
            for side in range(2):
                start, stop = middle if side else begin, end if side else middle
                state = state * _MULTIPLIER % MODULUS
                open_node(nodes, free, tree, 2 * number + side, start, stop, 1 + state * state % (MODULUS - 1))
                if stop - start <= most_rows:
                    stack[waiting] = free
                    waiting += 1
                free += FIELDS
        node_counts[task] = (free - top) // FIELDS


def _share(count: int, power: float) -> int:
    return max(1, min(count, int(ceil(c_pow(float(count), power) - 1e-9))))


def _centre(rows: Array, begin: int, end: int, responses: Array, pairs: Array) -> tuple[float, float, bool]:
    """Gives the mean, the sum and whether they vary. They count from one of their own, so no offset costs digits."""
    origin, total, varies = responses[rows[begin]], 0.0, 0
    for at in range(begin, end):
        deviation = responses[rows[at]] - origin
        pairs[2 * at], pairs[2 * at + 1] = deviation, 1.0
        total += deviation
        varies |= int(deviation != 0.0)
    return origin + total / (end - begin), total, varies != 0


def _count_classes(
    rows: Array, begin: int, end: int, labels: Array, tally: Array, present: Array, totals: Array, slots: Array
) -> tuple[int, int]:
    """Numbers the classes of a node anew. Gives how many it has, and the last of its most frequent ones."""
    found = 0
    for at in range(begin, end):
        label = labels[rows[at]]
        slots[at] = label
        if tally[label] == 0:
            present[found] = label
            found += 1
        tally[label] += 1
    majority, most = 0, 0
    for slot in range(found):
        label = present[slot]
        if tally[label] > most or (tally[label] == most and label > majority):
            majority, most = label, tally[label]
        totals[slot], tally[label] = tally[label], slot
    for at in range(begin, end):
        slots[at] = tally[slots[at]]
    for slot in range(found):
        tally[present[slot]] = 0
    return found, majority
