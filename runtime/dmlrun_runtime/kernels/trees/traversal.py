"""Predicts from trees. The rows of a block go down a tree together, with no branch, so that their loads overlap."""

from __future__ import annotations

from math import nan
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.layout.columns import Contiguous
from dmlrun_runtime.kernels.trees import layouts
from dmlrun_runtime.kernels.trees.binning import STEPS
from dmlrun_runtime.kernels.trees.layouts import Links
from dmlrun_runtime.kernels.trees.nodes import LEAF

_BLOCK = 128  # rows,
_BLOCK_CELLS = 2**15  # or fewer where they would hold more cells than this
_VISITS_PER_CALL = 2**27  # of a row to a tree, between two chances to interrupt
_NO_INDEXES = np.zeros(1, np.int64)


def of_heaps(x: Matrix, heaps: Matrix, used: Dense, vote: bool) -> Dense:
    if used.shape[1] != x.shape[1]:
        raise ShapeError(f"the model is for {used.shape[1]} features, and X has {x.shape[1]}")
    links = layouts.from_heaps(heaps, used)
    if not vote:
        return _traverse(x, links, links.highs, 0) / len(links.roots)
    leaves, slots = links.features == LEAF, np.zeros(len(links.highs))
    if not np.isfinite(links.highs[leaves]).all():
        raise ArgumentError("the model has a leaf with no class")
    # Forests that SystemDS grew on samples of the features may have means in their leaves, and it rounds those down.
    names, slots[leaves] = np.unique(np.floor(links.highs[leaves] + 2.0**-53), return_inverse=True)
    return names[_traverse(x, links, slots, len(names)).astype(np.intp)]


def of_columns(x: Matrix, model: Dense) -> Dense:
    links = layouts.from_columns(model, x.shape[1])
    return _traverse(x, links, links.highs, 0)


def _traverse(x: Matrix, links: Links, values: Dense, classes: int) -> Dense:
    """The sum of the `values` of each row's leaves, or with `classes` the last of the most frequent ones."""
    rows, leaves = x.shape[0], links.features == LEAF
    out, features = np.zeros((rows, 1)), np.maximum(links.features, 0)
    if x.shape[1] == 0:
        x = np.zeros((rows, 1))
    sparse: tuple[Any, ...] = (False, _NO_INDEXES, _NO_INDEXES, _NO_INDEXES)
    if is_sparse(x):
        # A block is spread out over the columns that the trees read. The others share one more.
        read, features = np.unique(features, return_inverse=True)
        places = np.full(x.shape[1], len(read))
        places[read] = np.arange(len(read))
        cells, width = x.data, len(read) + 1
        row_step, sparse = width, (True, x.indptr, x.indices, places)
    else:
        (cells, row_step, column_step), width = Contiguous.of(x), 0
        features = features * column_step
    # No value is within a leaf's bounds, and the node after its "left child" is the leaf itself.
    highs, lefts = np.where(leaves, nan, links.highs), np.where(leaves, np.arange(len(leaves)) - 1, links.lefts)
    lows = (highs, False) if links.lows is None else (links.lows, True)
    nodes = links.roots, len(links.roots), features, *lows, highs, lefts, values
    block = max(1, min(_BLOCK, _BLOCK_CELLS // max(width, classes, 1)))
    step = max(block, _VISITS_PER_CALL // max(1, len(links.roots)))
    for top in range(0, rows, step):
        count = min(step, rows - top)
        split = parallel.split(-(-count // block), 4 * count * len(links.roots))
        spread, votes = PerPart(split, block * width), PerPart(split, block * classes)
        spread.cells.fill(0.0)
        reached = PerPart.integers(split, block)
        _predict.run(
            STEPS,
            split,
            top,
            top + count,
            block,
            cells,
            row_step,
            *sparse,
            *nodes,
            classes,
            spread,
            votes,
            reached,
            out,
        )
    return out


@parallel_loop
def _predict(
    first: int, last: int, begin: int, end: int, block: int, x: Array, row_step: int,
    is_sparse: int, offsets: Array, columns: Array, places: Array,
    roots: Array, trees: int, features: Array, lows: Array, has_lows: int, highs: Array, lefts: Array, values: Array,
    classes: int, spread: Array, votes: Array, reached: Array, out: Array,
) -> None:  # fmt: skip
    for top in range(begin + first * block, min(begin + last * block, end), block):
        count = min(block, end - top)
        for at in range(count * classes):
            votes[at] = 0.0
        if is_sparse:
            _spread(x, offsets, columns, places, top, count, row_step, spread, True)
        for tree in range(trees):
            if is_sparse:
                _descend(spread, 0, row_step, count, roots[tree], features, lows, has_lows, highs, lefts, reached)
            else:
                _descend(x, top, row_step, count, roots[tree], features, lows, has_lows, highs, lefts, reached)
            if classes:
                for at in range(count):
                    votes[at * classes + int(values[reached[at]])] += 1.0
            else:
                for at in range(count):
                    out[top + at] += values[reached[at]]
        if is_sparse:
            _spread(x, offsets, columns, places, top, count, row_step, spread, False)
        for at in range(count if classes else 0):
            winner, most = 0, 0.0
            for each in range(classes):
                winner = each if votes[at * classes + each] >= most else winner
                most = max(most, votes[at * classes + each])
            out[top + at] = winner


def _spread(
    x: Array, offsets: Array, columns: Array, places: Array, top: int, count: int, width: int, out: Array, put: bool
) -> None:
    """Puts the stored cells of some rows in a dense block, or takes them out again."""
    for at in range(count):
        for entry in range(offsets[top + at], offsets[top + at + 1]):
            out[at * width + places[columns[entry]]] = x[entry] if put else 0.0


def _descend(
    x: Array, top: int, row_step: int, count: int, root: int, features: Array, lows: Array, has_lows: int,
    highs: Array, lefts: Array, reached: Array,
) -> None:  # fmt: skip
    for at in range(count):
        reached[at] = root
    deeper = lefts[root] > root
    while deeper:
        if has_lows:
            for at in range(count):
                node = reached[at]
                value = x[(top + at) * row_step + features[node]]
                reached[at] = lefts[node] + 1 - (int(value >= lows[node]) & int(value <= highs[node]))
        else:
            for at in range(count):
                node = reached[at]
                reached[at] = lefts[node] + int(not x[(top + at) * row_step + features[node]] <= highs[node])
        at = 0
        while at < count and lefts[reached[at]] < reached[at]:
            at += 1
        deeper = at < count
