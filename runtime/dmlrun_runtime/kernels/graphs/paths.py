"""Shortest paths by delta-stepping (Meyer and Sanders, 2003).

Nodes wait in buckets of nearly equal distance, and a bucket's nodes are scanned together, so that their edges can be
fetched early. A node is scanned again if its distance falls, which makes any order of buckets right. Weights that suit
no width of bucket use up a budget of work, and SciPy's Dijkstra then finishes.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, describe
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array, prefetch
from dmlrun_runtime.kernels.graphs.edges import Edges
from dmlrun_runtime.numerics import sorting

_BUCKETS = 256  # in a ring. A node that is further off waits in the last
_BLOCK = 32  # words. A bucket is a chain of blocks, each of which starts with where the one before it ends
_WORDS_PER_NODE = 8
_CANDIDATES = 512  # that are listed before they are applied
_SAMPLE = 64  # weights
_AHEAD = 8
_BUDGET = 6  # times the size of the graph


def shortest_paths(graph: Matrix, distances: Dense, hops: int) -> Dense:
    """Lowers each distance to the least that a path from another node gives, of at most `hops` edges if not 0."""
    edges = Edges.of(graph)
    if distances.shape != (edges.nodes, 1):
        raise ShapeError(f"{describe(graph)} needs a column of {edges.nodes} distances, found {describe(distances)}")
    if not (sorting.extremes(edges.weights)[0] >= 0 and distances.min(initial=0.0) >= 0):
        raise ArgumentError("the lengths of a graph's edges must be positive, and not NaN")
    found = distances[:, 0].copy()
    if hops > 0:
        _relax(edges.without_zeros(), found, hops)
    elif len(edges.weights) and not _step_through_buckets(edges, found):
        found = _dijkstra(edges.without_zeros(), found)
    return found.reshape(-1, 1)


def _relax(edges: Edges, distances: Dense, hops: int) -> None:
    """Runs rounds of Bellman and Ford, over the edges of the nodes that the last round changed."""
    changed = np.flatnonzero(distances < np.inf)
    for _ in range(hops):
        degrees = edges.starts[changed + 1] - edges.starts[changed]
        places = np.repeat(edges.starts[changed] - np.cumsum(degrees) + degrees, degrees) + np.arange(degrees.sum())
        targets, offers = edges.targets[places], np.repeat(distances[changed], degrees) + edges.weights[places]
        better = offers < distances[targets]
        np.minimum.at(distances, targets[better], offers[better])
        if not len(changed := np.unique(targets[better])):
            return


def _dijkstra(edges: Edges, distances: Dense) -> Dense:
    """Runs SciPy's Dijkstra from one more node, with an edge as long as each distance."""
    from scipy.sparse.csgraph import dijkstra

    nodes, reached = edges.nodes, np.flatnonzero(distances < np.inf)
    weights, targets = np.concatenate([edges.weights, distances[reached]]), np.concatenate([edges.targets, reached])
    indices = (each.astype(np.int32) for each in (targets, np.append(edges.starts, len(targets))))
    return dijkstra(storage.sparse((weights, *indices), (nodes + 1, nodes + 1)), indices=nodes)[:nodes]  # type: ignore[no-any-return, call-overload]


def _step_through_buckets(edges: Edges, distances: Dense) -> bool:
    """Lowers the distances by delta-stepping, and tells whether it finished within its budget."""
    nodes, count = edges.nodes, len(edges.weights)
    sample = np.sort(edges.weights[:: max(1, count // _SAMPLE)])
    typical = float(sample[len(sample) // 2])
    width = min(max(float(sample[0]), typical / _SAMPLE, typical * min(1.0, nodes / count) / 2, 1e-300), 1e300)
    waiting = distances < np.inf
    batch, (sources,) = np.empty(nodes, np.int32), waiting.nonzero()
    batch[: len(sources)] = sources
    waiting[:] = False
    pool = np.empty(min(2**31 - _BLOCK, _WORDS_PER_NODE * nodes + 2 * _BUCKETS * _BLOCK), np.int32)
    offers = np.empty(nodes + _CANDIDATES, np.int32), np.empty(nodes + _CANDIDATES)
    queue = waiting, batch, len(sources), np.zeros(_BUCKETS, np.int64), pool, len(pool)
    budget = _BUDGET * (count + 2 * nodes) + 64 * _BUCKETS
    return bool(_search.run(8 * count + 30 * nodes, *edges[1:], distances, 1 / width, *queue, *offers, budget))


def _drain(end: int, pool: Array, free: int, waiting: Array, batch: Array) -> Any:
    """Moves a bucket's nodes that still wait to `batch`, and its blocks to the free chain."""
    size, entries = 0, 0
    while end != 0:
        block = (end - 1) & -_BLOCK
        for at in range(block + 1, end):
            if waiting[pool[at]]:
                waiting[pool[at]] = False
                batch[size] = pool[at]
                size += 1
        entries += end - block - 1
        end = pool[block]
        pool[block] = free
        free = block
    return size, entries, free


@native
def _search(
    starts: Array, targets: Array, weights: Array, distances: Array, per_width: float,
    waiting: Array, batch: Array, size: int, ends: Array, pool: Array, room: int,
    offered: Array, offers: Array, budget: int,
) -> bool:  # fmt: skip
    bucket, level, queued, free, used = 0, 0.0, 0, 0, _BLOCK
    while budget > 0:
        done = 0
        while done < size:
            # Listing takes no branch on a distance, so that many are fetched at once.
            count = 0
            while done < size and count < _CANDIDATES:
                prefetch(starts, batch[min(done + 2 * _AHEAD, size - 1)])
                soon = batch[min(done + _AHEAD, size - 1)]
                prefetch(distances, soon)
                prefetch(targets, starts[soon])
                prefetch(targets, starts[soon + 1] - 1)
                prefetch(weights, starts[soon])
                prefetch(weights, starts[soon] + 8)
                prefetch(weights, starts[soon + 1] - 1)
                node = batch[done]
                distance = distances[node]
                for at in range(starts[node], starts[node + 1]):
                    target, offer = targets[at], distance + weights[at]
                    offered[count] = target
                    offers[count] = offer
                    count += int(offer < distances[target]) & int(weights[at] != 0.0)
                budget -= starts[node + 1] - starts[node] + 1
                done += 1
            for at in range(count):
                target, offer = offered[at], offers[at]
                if offer < distances[target]:
                    distances[target] = offer
                    waiting[target] = True
                    later = (bucket + int(max(0.0, min(_BUCKETS - 1.0, offer * per_width - level)))) & (_BUCKETS - 1)
                    end = ends[later]
                    if end & (_BLOCK - 1) == 0:
                        block = free
                        if free != 0:
                            free = pool[free]
                        elif used + _BLOCK > room:
                            return False
                        else:
                            block = used
                            used += _BLOCK
                        pool[block] = end
                        end = block + 1
                    pool[end] = target
                    ends[later] = end + 1
                    queued += 1
        if queued == 0:
            return True
        while ends[bucket] == 0:
            bucket = (bucket + 1) & (_BUCKETS - 1)
            level += 1.0
            budget -= 1
        size, entries, free = _drain(ends[bucket], pool, free, waiting, batch)
        ends[bucket] = 0
        queued -= entries
        if queued == 0 and size > 0:  # catches up after a long edge
            level = max(level, distances[batch[0]] * per_width - 1.0)
    return False
