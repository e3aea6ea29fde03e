"""Searches a k-d tree, the nearer child first."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, lane_numbers, lane_sum, lanes, load, prefetch, scratch, store
from dmlrun_runtime.kernels.neighbours.kd_tree import Tree, range_of, to_box
from dmlrun_runtime.kernels.neighbours.search import LINK, NEAREST, Search, is_wanted, offer, root_of

_DEEPEST = 64
_BATCH = 2**14  # queries for each core, between two chances for Ctrl-C
_WORK_PER_QUERY = 1000


def run(tree: Tree, queries: Dense, chosen: Any, search: Search) -> int:
    """Searches for the queries with the `chosen` numbers. Gives how many leaves they visited."""
    visits, batch = np.zeros(len(chosen), np.int64), _BATCH * parallel.available()
    for start in range(0, len(chosen), batch):
        some = chosen[start : start + batch]
        split = parallel.split(len(some), len(some) * _WORK_PER_QUERY)
        _descend.run(10 * _WORK_PER_QUERY * len(queries), split, queries, some, visits[start:], *tree, *search)
    return int(visits.sum())


@parallel_loop
def _descend(
    first: int, last: int, queries: Array, chosen: Array, visits: Array, rows: int, cols: int, depth: int, order: Array,
    cells: Array, boxes: Array, diagonals: Array, lowest: Array, job: int, k: int, bounds: Array, found: Array,
    limits: Array,
) -> None:  # fmt: skip
    nodes, gaps, distances = scratch(_DEEPEST), scratch(_DEEPEST), scratch(LANES)
    for number in range(first, last):
        query, soon = chosen[number], chosen[min(number + 2, last - 1)]
        prefetch(queries, soon * cols)
        prefetch(bounds, soon * k)
        prefetch(found, soon * k)
        prefetch(limits, soon)
        top, waiting = query * k, 1
        nodes[0], gaps[0] = 1.0, 0.0
        while waiting > 0:
            waiting -= 1
            node, gap = int(nodes[waiting]), gaps[waiting]
            if gap > bounds[top] or not is_wanted(job, found, query, lowest[node]):
                continue
            if job == NEAREST and gap == bounds[top] and lowest[node] > found[top]:
                continue
            # All rows of so small a box end up linked, so a link to one of them is enough.
            if job == LINK and diagonals[node] <= bounds[top] and root_of(found, lowest[node]) == root_of(found, query):
                continue
            if node < 1 << depth:
                left = to_box(queries, query, boxes, 2 * node, cols)
                right = to_box(queries, query, boxes, 2 * node + 1, cols)
                nearer = 2 * node + int(right < left)
                nodes[waiting], gaps[waiting] = float(nearer ^ 1), max(left, right)
                waiting += int(max(left, right) <= bounds[top])
                nodes[waiting], gaps[waiting] = float(nearer), min(left, right)
                waiting += 1
                continue
            visits[number] += 1
            start, size = range_of(node - (1 << depth), depth, rows)
            for at in range(0, size, LANES):
                squared = lanes(0.0)
                for col in range(cols):
                    difference = queries[query * cols + col] - load(cells, start * cols + col * size + at)
                    squared = squared + difference * difference
                if lane_sum((squared <= bounds[top]) & (lane_numbers() < size - at)) > 0:
                    store(distances, 0, squared)
                    for each in range(min(LANES, size - at)):
                        offer(job, k, bounds, found, limits, query, order[start + at + each], distances[each])
