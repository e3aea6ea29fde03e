"""A balanced k-d tree (Friedman, Bentley and Finkel, 1977), built on all cores.

Node 1 is the root, and node i has the children 2i and 2i + 1. Each holds a range of `order`.
"""

from __future__ import annotations

from math import inf
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array

LEAF_ROWS = 32  # at most
_SAMPLED_ROWS = 32  # from which a node's widest column is chosen


class Tree(NamedTuple):
    rows: int
    cols: int
    depth: int  # the first leaf is node 2 ^ depth
    order: Any  # row numbers, leaf by leaf
    cells: Dense  # the rows, leaf by leaf, and within a leaf column by column
    boxes: Dense  # for each node, the least and the greatest value of each column
    diagonals: Dense  # of the boxes, squared
    lowest: Any  # each node's lowest row number


def build(x: Dense) -> Tree:
    """Builds the tree of a row-major matrix of finite values, with at least one row and one column."""
    rows, cols = x.shape
    depth = ((rows - 1) // LEAF_ROWS).bit_length()
    order, nodes = ordered(x, depth), 2 << depth
    cells, boxes = np.zeros(x.size + LANES), np.empty(2 * nodes * cols)
    tree = Tree(rows, cols, depth, order, cells, boxes, np.empty(nodes), np.empty(nodes, np.int64))
    _fill_leaves.run(20 * x.size * depth, parallel.split(1 << depth, 2 * x.size), x, *tree)
    _bound_nodes.run(20 * x.size * depth, cols, depth, tree.boxes, tree.diagonals, tree.lowest)
    return tree


def ordered(x: Dense, depth: int) -> Any:
    """The row numbers after so many rounds of halving at a median, which bring near rows together."""
    (rows, cols), order, keys = x.shape, np.arange(len(x)), np.empty(len(x))
    for level in range(depth):
        _halve.run(30 * rows * depth, parallel.split(1 << level, 8 * rows), x, rows, cols, level, order, keys)
    return order


def range_of(number: int, level: int, rows: int) -> Any:
    """The start and the size of a level's node, counted from 0."""
    start = number * rows >> level
    return start, ((number + 1) * rows >> level) - start


def to_box(points: Array, point: int, boxes: Array, node: int, cols: int) -> Any:
    """Sums the squared distance to a box in the order of a row's, so that rounding never makes it the greater."""
    squared = 0.0
    for col in range(cols):
        cell, at = points[point * cols + col], 2 * (node * cols + col)
        gap = cell - min(max(cell, boxes[at]), boxes[at + 1])
        squared += gap * gap
    return squared


@parallel_loop
def _halve(first: int, last: int, x: Array, rows: int, cols: int, level: int, order: Array, keys: Array) -> None:
    for number in range(first, last):
        start, size = range_of(number, level, rows)
        widest, width = 0, -1.0
        for col in range(cols):
            least, greatest = inf, -inf
            for at in range(start, start + size, max(size // _SAMPLED_ROWS, 1)):
                cell = x[order[at] * cols + col]
                least, greatest = min(least, cell), max(greatest, cell)
            if greatest - least > width:
                widest, width = col, greatest - least
        for at in range(start, start + size):
            keys[at] = x[order[at] * cols + widest]
        _select(keys, order, start, start + size - 1, (2 * number + 1) * rows >> (level + 1))


def _select(keys: Array, order: Array, left: int, right: int, middle: int) -> None:
    """Quickselect with no branch in its partition. Equal keys are ordered by row, so no two compare equal."""
    state = left
    while left < right:
        state = (state * 1103515245 + 12345) & 0x7FFFFFFF
        drawn = left + (state * (right - left + 1) >> 31)
        pivot, pivot_row = keys[drawn], order[drawn]
        keys[drawn], order[drawn] = keys[right], order[right]
        edge = left
        for at in range(left, right):
            key, row = keys[at], order[at]
            keys[at], order[at] = keys[edge], order[edge]
            keys[edge], order[edge] = key, row
            edge += int((key < pivot) | ((key == pivot) & (row < pivot_row)))
        keys[right], order[right] = keys[edge], order[edge]
        keys[edge], order[edge] = pivot, pivot_row
        if edge >= middle:
            right = edge - 1
        if edge <= middle:
            left = edge + 1


@parallel_loop
def _fill_leaves(
    first: int, last: int, x: Array, rows: int, cols: int, depth: int, order: Array, cells: Array, boxes: Array,
    diagonals: Array, lowest: Array,
) -> None:  # fmt: skip
    for leaf in range(first, last):
        start, size = range_of(leaf, depth, rows)
        node = (1 << depth) + leaf
        for col in range(cols):
            least, greatest = inf, -inf
            for at in range(size):
                cell = x[order[start + at] * cols + col]
                cells[start * cols + col * size + at] = cell
                least, greatest = min(least, cell), max(greatest, cell)
            boxes[2 * (node * cols + col)], boxes[2 * (node * cols + col) + 1] = least, greatest
        row = rows
        for at in range(start, start + size):
            row = min(row, order[at])
        lowest[node] = row


@native
def _bound_nodes(cols: int, depth: int, boxes: Array, diagonals: Array, lowest: Array) -> None:
    for node in range((2 << depth) - 1, 0, -1):
        is_inner = node < 1 << depth
        if is_inner:
            lowest[node] = min(lowest[2 * node], lowest[2 * node + 1])
        squared = 0.0
        for col in range(cols):
            at, left = 2 * (node * cols + col), 2 * (2 * node * cols + col)
            if is_inner:
                boxes[at] = min(boxes[left], boxes[left + 2 * cols])
                boxes[at + 1] = max(boxes[left + 1], boxes[left + 2 * cols + 1])
            width = boxes[at + 1] - boxes[at]
            squared += width * width
        diagonals[node] = squared
