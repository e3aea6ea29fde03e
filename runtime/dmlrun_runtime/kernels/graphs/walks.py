"""Random walks, and the skip-gram model that learns a vector for each node from them."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, describe
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import LANES, Array, c_exp, fma, lane_sum, lanes, load, prefetch, store
from dmlrun_runtime.kernels.graphs.edges import Edges

_STEPS_PER_CALL = 2**26  # after which Python sees Ctrl-C
_MOST_LEVELS = 32


def random_walks(graph: Matrix, origins: Dense, draws: Dense) -> Dense:
    """A row of nodes for each origin. Each draw, from 0 to 1, picks a neighbour. A walk that is stuck ends in zeros."""
    edges = Edges.of(graph).without_zeros()
    if origins.shape != (len(draws), 1):
        raise ShapeError(f"a walk needs an origin for each row of {describe(draws)}, found {describe(origins)}")
    _require_nodes(origins, 1, edges.nodes)
    if not ((draws >= 0) & (draws <= 1)).all():
        raise ArgumentError("a walk's draws must be from 0 to 1")
    memory.require_dense(len(draws), draws.shape[1] + 1)
    walks = np.zeros((len(draws), draws.shape[1] + 1))
    walks[:, :1] = np.trunc(origins)
    rows, nodes, degrees = np.arange(len(draws)), origins[:, 0].astype(np.intp) - 1, np.diff(edges.starts)
    for step in range(draws.shape[1]):
        moving = degrees[nodes] > 0
        rows, nodes = rows[moving], nodes[moving]
        picks = np.minimum((draws[rows, step] * degrees[nodes]).astype(np.intp), degrees[nodes] - 1)
        nodes = edges.targets[edges.starts[nodes] + picks]
        walks[rows, step + 1] = nodes + 1
    return walks


def skip_gram(walks: Dense, vectors: Dense, branches: Dense, window: int, rate: float) -> tuple[Dense, Dense]:
    """One pass of stochastic gradient descent, in which each node predicts those within `window` steps of it.

    The softmax is hierarchical (Morin and Bengio, 2005), over a tree in the order of a heap: node v is leaf n + v - 1,
    the parent of k is k // 2, and row k of `branches` scores the odd child of k against the even one.
    """
    (nodes, size), length = vectors.shape, walks.shape[1]
    if branches.shape != vectors.shape:
        raise ShapeError(f"the branches need the size of the vectors, {describe(vectors)}, found {describe(branches)}")
    _require_nodes(walks, 0, nodes)
    steps, vectors, branches = walks.astype(np.int32, order="C"), vectors.copy(), branches.copy()
    window = min(max(window, 0), length)
    per_walk = max(1, 2 * window * length * nodes.bit_length() * (size + 20))
    space, batch = (np.empty(size), np.empty(_MOST_LEVELS)), max(1, _STEPS_PER_CALL // per_walk)
    for start in range(0, len(steps), batch):
        some = steps[start : start + batch]
        _descend.run(
            len(some) * per_walk, some, len(some), length, window, rate, vectors, branches, nodes, size, *space
        )
    return vectors, branches


def _require_nodes(cells: Dense, least: int, nodes: int) -> None:
    if not ((cells >= least) & (cells <= nodes)).all():
        raise ArgumentError(f"a walk's nodes must be from {least} to {nodes}")


def _add_multiple(target: Array, to: int, factor: float, source: Array, start: int, size: int) -> None:
    for at in range(size):
        target[to + at] += factor * source[start + at]


def _predict(
    vector: int, leaf: int, rate: float, vectors: Array, branches: Array, size: int, change: Array, errors: Array
) -> None:
    """The levels are scored before any is updated, so that the processor overlaps them."""
    levels = 0
    while leaf >> levels > 1:
        branch, total = ((leaf >> (levels + 1)) - 1) * size, lanes(0.0)
        for at in range(0, size, LANES):
            total = fma(load(vectors, vector + at, size - at), load(branches, branch + at, size - at), total)
        errors[levels] = rate * (((leaf >> levels) & 1) - 1.0 / (1.0 + c_exp(-lane_sum(total))))
        levels += 1
    for at in range(0, size, LANES):
        store(change, at, lanes(0.0), size - at)
    for level in range(levels):
        branch = ((leaf >> (level + 1)) - 1) * size
        _add_multiple(change, 0, errors[level], branches, branch, size)
        _add_multiple(branches, branch, errors[level], vectors, vector, size)
    _add_multiple(vectors, vector, 1.0, change, 0, size)


@native
def _descend(
    walks: Array, count: int, length: int, window: int, rate: float, vectors: Array, branches: Array, nodes: int,
    size: int, change: Array, errors: Array,
) -> None:  # fmt: skip
    for walk in range(count):
        top = walk * length
        for centre in range(top, top + length):
            prefetch(vectors, (walks[min(centre + 1, count * length - 1)] - 1) * size)
            for other in range(max(top, centre - window), min(top + length, centre + window + 1)):
                if other != centre and walks[centre] > 0 and walks[other] > 0:
                    leaf = nodes + walks[other] - 1
                    _predict((walks[centre] - 1) * size, leaf, rate, vectors, branches, size, change, errors)
