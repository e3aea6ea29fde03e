"""The gradients by which t-SNE moves its points."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import parallel, rates, storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, size_text
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, fma, lane_numbers, lane_sum, lanes, load, scratch, sqrt, store
from dmlrun_runtime.kernels.neighbours import kd_tree
from dmlrun_runtime.kernels.neighbours.kd_tree import LEAF_ROWS, range_of, to_box
from dmlrun_runtime.kernels.neighbours.rows import stored
from dmlrun_runtime.numerics.finite import all_finite

_OPENING = 0.5  # a box is taken as one mass if its diagonal, squared, is below this share of its squared distance
_SPECK = 1e-4  # or if it is below this, since the kernel is flat across so small a box
_DEEPEST = 64


def _check(affinities: Matrix, points: Dense) -> None:
    if affinities.shape != (len(points), len(points)) or len(points) < 2 or points.shape[1] == 0:
        raise ShapeError(f"cannot move {size_text(points)} points by {size_text(affinities)} affinities")
    if not all_finite(points):
        raise ArgumentError("the embedding has diverged", "lower the learning rate or the momentum")


def exact_gradient(affinities: Dense, points: Dense, exaggeration: float) -> Dense:
    _check(affinities, points)
    rows, dims = points.shape
    if not _sum_all_pairs.should_compile(affinities.size * (5 + 3 * dims) * rates.CELL):
        weights = 1 / (1 + np.sqrt(sum(np.subtract.outer(each, each) ** 2 for each in points.T)))
        np.fill_diagonal(weights, 0.0)
        weights *= exaggeration * affinities - weights / weights.sum()
        return points * weights.sum(1, keepdims=True) - weights @ points  # type: ignore[no-any-return]
    split = parallel.split(rows, affinities.size)
    pulls, pushes, totals = np.empty((rows, dims)), np.empty((rows, dims)), np.empty(rows)
    by_column = np.append(points.T, np.zeros(LANES))
    space = PerPart(split, 2 * (rows + LANES))
    _sum_all_pairs(split, np.ascontiguousarray(affinities), by_column, rows, dims, space, pulls, pushes, totals)
    return exaggeration * pulls - pushes / totals.sum()  # type: ignore[no-any-return]


@parallel_loop
def _sum_all_pairs(
    first: int, last: int, affinities: Array, y: Array, rows: int, dims: int, space: Array, pulls: Array,
    pushes: Array, totals: Array,
) -> None:  # fmt: skip
    for row in range(first, last):
        total = lanes(0.0)
        for at in range(0, rows, LANES):
            squared, others = lanes(0.0), lane_numbers() + at
            for dim in range(dims):
                difference = y[dim * rows + row] - load(y, dim * rows + at)
                squared = fma(difference, difference, squared)
            weight = 1.0 / (1.0 + sqrt(squared)) if (others < rows) & (others != row) else 0.0
            total += weight
            store(space, 2 * at, weight * load(affinities, row * rows + at, rows - at))
            store(space, 2 * at + LANES, weight * weight)
        totals[row] = lane_sum(total)
        for dim in range(dims):
            pull, push = lanes(0.0), lanes(0.0)
            for at in range(0, rows, LANES):
                difference = y[dim * rows + row] - load(y, dim * rows + at)
                pull = fma(load(space, 2 * at), difference, pull)
                push = fma(load(space, 2 * at + LANES), difference, push)
            pulls[row * dims + dim], pushes[row * dims + dim] = lane_sum(pull), lane_sum(push)


def barnes_hut_gradient(affinities: Matrix, points: Dense, exaggeration: float) -> Dense:
    """The tree is a k-d tree, which serves any number of dimensions, and each leaf descends it as a group."""
    _check(affinities, points)
    (rows, dims), points, edges = points.shape, np.ascontiguousarray(points), storage.sparse(affinities)
    tree, steps = kd_tree.build(points), 2000.0 * rows * dims
    centres, masses = np.empty((2 << tree.depth, dims)), np.empty(2 << tree.depth)
    _weigh_nodes.run(steps, rows, dims, tree.depth, tree.cells, centres, masses)
    pulls, pushes, totals = np.empty((rows, dims)), np.empty((rows, dims)), np.empty(rows)
    split = parallel.split(1 << tree.depth, 200 * rows)
    _repel.run(steps, split, *tree[:-1], centres, masses, PerPart(split, (2 * dims + 1) * LEAF_ROWS), pushes, totals)
    _attract.run(steps, parallel.split(rows, 2 * edges.nnz), *stored(edges), points, dims, pulls)
    return exaggeration * pulls - pushes / totals.sum()  # type: ignore[no-any-return]


@native
def _weigh_nodes(rows: int, dims: int, depth: int, cells: Array, centres: Array, masses: Array) -> None:
    for leaf in range(1 << depth):
        start, size = range_of(leaf, depth, rows)
        node = (1 << depth) + leaf
        masses[node] = float(size)
        for dim in range(dims):
            total = 0.0
            for at in range(size):
                total += cells[start * dims + dim * size + at]
            centres[node * dims + dim] = total / size
    for node in range((1 << depth) - 1, 0, -1):
        left, right = masses[2 * node], masses[2 * node + 1]
        masses[node] = left + right
        for at in range(2 * node * dims, 2 * node * dims + dims):
            centres[at - node * dims] = (left * centres[at] + right * centres[at + dims]) / (left + right)


def _push(space: Array, size: int, dims: int, source: Array, start: int, step: int, mass: float) -> None:
    """`space` has a leaf's coordinates, the forces on its points, and their sums of weights."""
    for at in range(0, size, LANES):
        squared = lanes(1.0)
        for dim in range(dims):
            difference = load(space, dim * LEAF_ROWS + at) - source[start + dim * step]
            squared = fma(difference, difference, squared)
        weight, total_at = 1.0 / squared, 2 * dims * LEAF_ROWS + at
        store(space, total_at, fma(weight, mass, load(space, total_at)))
        for dim in range(dims):
            difference = load(space, dim * LEAF_ROWS + at) - source[start + dim * step]
            force_at = (dims + dim) * LEAF_ROWS + at
            store(space, force_at, fma(weight * weight * mass, difference, load(space, force_at)))


@parallel_loop
def _repel(
    first: int, last: int, rows: int, dims: int, depth: int, order: Array, cells: Array, boxes: Array, diagonals: Array,
    centres: Array, masses: Array, space: Array, pushes: Array, totals: Array,
) -> None:  # fmt: skip
    nodes = scratch(_DEEPEST)
    for leaf in range(first, last):
        start, size = range_of(leaf, depth, rows)
        for at in range((2 * dims + 1) * LEAF_ROWS):
            space[at] = 0.0
        for dim in range(dims):
            for at in range(size):
                space[dim * LEAF_ROWS + at] = cells[start * dims + dim * size + at]
        nodes[0], waiting = 1.0, 1
        while waiting > 0:
            waiting -= 1
            node = int(nodes[waiting])
            if diagonals[node] <= _OPENING * to_box(centres, node, boxes, (1 << depth) + leaf, dims) + _SPECK:
                _push(space, size, dims, centres, node * dims, 1, masses[node])
            elif node < 1 << depth:
                nodes[waiting], nodes[waiting + 1] = 2.0 * node, 2.0 * node + 1.0
                waiting += 2
            else:
                other, count = range_of(node - (1 << depth), depth, rows)
                for at in range(count):
                    _push(space, size, dims, cells, other * dims + at, count, 1.0)
        for at in range(size):
            row = order[start + at]
            totals[row] = space[2 * dims * LEAF_ROWS + at] - 1.0  # less the point's weight on itself
            for dim in range(dims):
                pushes[row * dims + dim] = space[(dims + dim) * LEAF_ROWS + at]


@parallel_loop
def _attract(
    first: int, last: int, affinities: Array, starts: Array, others: Array, y: Array, dims: int, pulls: Array
) -> None:
    for row in range(first, last):
        for dim in range(0, dims, 2):  # the usual two take one pass
            second = min(dim + 1, dims - 1)
            along, across = 0.0, 0.0
            for at in range(starts[row], starts[row + 1]):
                other, squared = others[at] * dims, 1.0
                one, two = y[row * dims + dim] - y[other + dim], y[row * dims + second] - y[other + second]
                if dims == 2:
                    squared += one * one + two * two
                else:
                    for each in range(dims):
                        difference = y[row * dims + each] - y[other + each]
                        squared += difference * difference
                weight = affinities[at] / squared
                along, across = along + weight * one, across + weight * two
            pulls[row * dims + dim], pulls[row * dims + second] = along, across
