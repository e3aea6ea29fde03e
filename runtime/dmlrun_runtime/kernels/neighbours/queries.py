"""The kernels of the searches, and the choice of a method. Distances are Euclidean, and rows count from 1."""

from __future__ import annotations

from math import inf, nextafter
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, parallel, storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse, size_text
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import Array, sqrt
from dmlrun_runtime.kernels.neighbours import by_products, by_tree, kd_tree
from dmlrun_runtime.kernels.neighbours.search import COUNT, FIRST, LINK, NEAREST, Search, overflow, sift_down
from dmlrun_runtime.numerics.finite import all_finite

_FEW_COLUMNS = 6  # in so few, a tree always wins
_QUERIES_PER_TREE = 400  # that cost as much by products as building one does
_CACHED_CELLS = 2**14
_PROBES = 32
_LEAVES_PER_VISIT = 12  # a tree that cannot skip so many loses to products
_CELLS_PER_STORED = 10  # a sparse matrix with fewer is searched as a dense one


def nearest(x: Matrix, queries: Matrix, k: int, skipped: Dense) -> tuple[Dense, Dense]:
    rows, count = x.shape[0], queries.shape[0]
    if skipped.size not in (0, count):
        raise ShapeError(f"{count} queries need as many rows to skip, or none, found {size_text(skipped)}")
    if not 1 <= k <= rows - bool(skipped.size):
        raise ArgumentError(f"cannot find {k} nearest neighbours among {max(rows - bool(skipped.size), 0)} rows")
    memory.require_dense(count, 2 * k)
    limits = np.nan_to_num(skipped.ravel()).clip(0, rows + 1) if skipped.size else np.zeros(count)
    search = Search(NEAREST, k, np.full((count, k), inf), np.full((count, k), rows), limits.astype(np.int64) - 1)
    _run(x, queries, search)
    if count and search.bounds[:, 0].max() == inf:
        raise overflow()
    numbers = np.empty((count, k))
    _sort_heaps.run(
        50 * numbers.size, parallel.split(count, 10 * numbers.size), k, search.bounds, search.found, numbers
    )
    return search.bounds, numbers


def count_within(x: Matrix, queries: Matrix, radius: float, most: int) -> Dense:
    if most < 1:
        raise ArgumentError(f"a count cannot stop at {most}")
    counts = np.zeros(queries.shape[0], np.int64)
    _within(COUNT, x, queries, radius, counts, most)
    return counts[:, None].astype(np.float64)


def first_within(x: Matrix, queries: Matrix, radius: float) -> Dense:
    found = _within(FIRST, x, queries, radius, np.full(queries.shape[0], x.shape[0]))
    return np.where(found < x.shape[0], found + 1.0, 0.0)[:, None]


def link_within(x: Matrix, radius: float) -> Dense:
    parents = _within(LINK, x, x, radius, np.arange(x.shape[0]))
    while not np.array_equal(above := parents[parents], parents):
        parents = above
    return parents[:, None] + 1.0  # type: ignore[no-any-return]


def _within(job: int, x: Matrix, queries: Matrix, radius: float, found: Any, most: int = 0) -> Any:
    if not radius >= 0:
        raise ArgumentError(f"a radius cannot be {radius}")
    # The greatest square whose root is within the radius, so that a distance that was found is within itself.
    squared = radius * radius
    while squared < inf and sqrt(nextafter(squared, inf)) <= radius:
        squared = nextafter(squared, inf)
    _run(x, queries, Search(job, 1, np.full(len(found), squared), found, np.full(len(found), most)))
    return found


def _run(x: Matrix, queries: Matrix, search: Search) -> None:
    if x.shape[1] != queries.shape[1]:
        raise ShapeError(f"rows of {x.shape[1]} and of {queries.shape[1]} columns have no distance")
    is_self = queries is x
    if not (all_finite(x) and (is_self or all_finite(queries))):
        raise ArgumentError("a row with NaN or an infinity has no distance", "impute or remove such values first")
    (rows, cols), count = x.shape, queries.shape[0]
    if rows == 0 or count == 0:
        return
    stored = sum(each.nnz if is_sparse(each) else each.size for each in (x, queries))
    if cols > _FEW_COLUMNS and (rows + count) * cols > _CELLS_PER_STORED * stored:
        by_products.run(storage.sparse(x), storage.sparse(queries), search)
        return
    x = _row_major(x)
    queries = x if is_self else _row_major(queries)
    is_narrow, least = cols <= _FEW_COLUMNS, _QUERIES_PER_TREE * max(cols / _FEW_COLUMNS, 1) ** 2
    if cols <= by_products.SUMMED_IN_ORDER and count >= least and (is_narrow or rows >= least):
        tree = kd_tree.build(x)
        if is_narrow or _prunes_well(tree, queries, search):
            # Queries that are near each other read the same leaves, which then stay in the cache.
            depth = min((x.size // _CACHED_CELLS).bit_length(), (count // _PROBES).bit_length())
            by_tree.run(tree, queries, tree.order if is_self else kd_tree.ordered(queries, depth), search)
            return
    by_products.run(x, queries, search)


def _row_major(x: Matrix) -> Dense:
    return np.ascontiguousarray(storage.dense(x)) if x.shape[1] else np.zeros((x.shape[0], 1))


def _prunes_well(tree: kd_tree.Tree, queries: Dense, search: Search) -> bool:
    """Tries a few queries, since many columns may hold few dimensions."""
    chosen = np.arange(_PROBES) * len(queries) // _PROBES
    is_link = search.job == LINK
    found = np.zeros(_PROBES, np.int64) if is_link else search.found[chosen]
    limits = np.full(_PROBES, tree.rows) if is_link else search.limits[chosen]
    trial = Search(COUNT if is_link else search.job, search.k, search.bounds[chosen], found, limits)
    return by_tree.run(tree, queries[chosen], np.arange(_PROBES), trial) * _LEAVES_PER_VISIT < _PROBES << tree.depth


@parallel_loop
def _sort_heaps(first: int, last: int, k: int, bounds: Array, found: Array, numbers: Array) -> None:
    """Sorts each query's heap, nearest first, and leaves the distances in `bounds`."""
    for top in range(first * k, last * k, k):
        for size in range(k - 1, -1, -1):
            squared, row = bounds[top], found[top]
            sift_down(bounds, found, top, size, bounds[top + size], found[top + size])
            bounds[top + size], numbers[top + size] = sqrt(squared), row + 1.0
