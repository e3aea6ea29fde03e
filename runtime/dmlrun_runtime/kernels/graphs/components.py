"""Connected components by union-find, with the sampling of Afforest (Sutton, Ben-Nun and Barak, 2018).

A few edges of each node join most of a large component. Its nodes' other edges can then be skipped, as an edge that
leaves it is also seen from its other end.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import Array, prefetch
from dmlrun_runtime.kernels.graphs.edges import Edges
from dmlrun_runtime.kernels.matmul.sparse_rows import rows_of

_SAMPLED_EDGES = 2
_SAMPLED_NODES = 256
_AHEAD = 16
_WORD = 2**32 - 1


def components(x: Matrix) -> Dense:
    """Labels each node with the greatest node of its component."""
    edges = Edges.of(x)
    nodes, steps = edges.nodes, 10 * (edges.nodes + len(edges.targets))
    split = parallel.split(len(edges.targets) + nodes, len(edges.targets))
    sums = PerPart.zeros(split, 1)
    _sum_imbalance.run(steps, split, *edges, sums)
    if sum(int(sums.of(part)[0]) for part in range(split.parts)) & _WORD:
        raise ArgumentError("the graph must be symmetric, but its nodes have other edges in than out", "try G + t(G)")
    parents, labels = np.arange(nodes, dtype=np.int32), np.empty((nodes, 1))
    if len(edges.targets):
        _join_sampled.run(steps, *edges, parents)
        roots, counts = np.unique(parents[:: max(1, nodes // _SAMPLED_NODES)], return_counts=True)
        _join_others.run(steps, *edges, parents, int(roots[counts.argmax()]))
    return np.add(parents[:, None], 1.0, out=labels)


def _scrambled(node: int) -> Any:
    word = (node * 0x2C1B3C6D) & _WORD
    return ((word ^ (word >> 15)) * 0x297A2D39) & _WORD


@parallel_loop
def _sum_imbalance(
    first: int, last: int, nodes: int, starts: Array, targets: Array, weights: Array, sums: Array
) -> None:
    """A checksum that is 0 if every node has as many edges in as out."""
    top, bottom = rows_of(first, last, nodes, starts)
    total, zeros = 0, 0
    for at in range(starts[top], starts[bottom]):
        total += _scrambled(targets[at]) if weights[at] != 0.0 else 0
        zeros += int(weights[at] == 0.0)
    for node in range(top, bottom):
        degree = starts[node + 1] - starts[node]
        for at in range(starts[node], starts[node + 1] if zeros > 0 else 0):
            degree -= int(weights[at] == 0.0)
        total -= degree * _scrambled(node)
    sums[0] = float(total & _WORD)


def _root(parents: Array, node: int) -> Any:
    """Halves the path on its way."""
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


def _unite(parents: Array, node: int, other: int) -> None:
    """The greater root stays one, so no parent is less than its child."""
    first, second = _root(parents, node), _root(parents, other)
    parents[min(first, second)] = max(first, second)


def _flatten(parents: Array, nodes: int) -> None:
    for node in range(nodes - 1, -1, -1):
        parents[node] = parents[parents[node]]


@native
def _join_sampled(nodes: int, starts: Array, targets: Array, weights: Array, parents: Array) -> None:
    for rank in range(_SAMPLED_EDGES):
        for node in range(nodes - 1, -1, -1):
            prefetch(targets, starts[max(node - 2 * _AHEAD, 0)])
            prefetch(weights, starts[max(node - _AHEAD, 0)])
            prefetch(parents, targets[max(starts[max(node - _AHEAD, 0) + 1] - 1 - rank, 0)])
            at = starts[node + 1] - 1 - rank
            if at >= starts[node] and weights[at] != 0.0:
                _unite(parents, node, targets[at])
        _flatten(parents, nodes)


@native
def _join_others(nodes: int, starts: Array, targets: Array, weights: Array, parents: Array, largest: int) -> None:
    for node in range(nodes):
        if _root(parents, node) != largest:
            for at in range(starts[node], starts[node + 1] - _SAMPLED_EDGES):
                if weights[at] != 0.0:
                    _unite(parents, node, targets[at])
            largest = _root(parents, largest)
    _flatten(parents, nodes)
