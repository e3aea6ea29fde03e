"""Searches all pairs, a block at a time.

Products of rows, in single precision where that will do, give a lower bound on each squared distance. Only the few
pairs that it cannot rule out are measured, by their differences. So the products' rounding changes no result.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import parallel, rates, storage
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, is_sparse
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, fma, lane_sum, lanes, load, store
from dmlrun_runtime.kernels.neighbours.rows import squared_norms, stored
from dmlrun_runtime.kernels.neighbours.search import (
    COUNT,
    FIRST,
    LINK,
    NEAREST,
    Search,
    is_wanted,
    offer,
    overflow,
    root_of,
)

SUMMED_IN_ORDER = 32  # up to so many columns, a distance is rounded just as the k-d tree rounds it
_BLOCK_QUERIES, _BLOCK_CELLS = 256, 2**18
_STRIDE = 4 * LANES  # products that one test rules out
_BATCH_WORK = 2**28  # for each core, between two chances for Ctrl-C
_PAIRS_PER_MISS = 200  # with more needless measurements than this, double precision is quicker
_LARGEST_SINGLE, _LARGEST_DOUBLE = 1e36, 1e306  # of a squared norm


class _Bounds(NamedTuple):
    """A pair's squared distance is at least its product plus its query's floor."""

    multiply: Callable[[int, int, int, int, Any], None]  # fills a block for a range of queries and a range of rows
    floors: Dense
    dtype: type[np.floating[Any]]
    height: int  # of a block
    width: int


def run(x: Matrix, queries: Matrix, search: Search) -> None:
    """Searches `x` for the queries. Both are sparse, or both are row-major."""
    (rows, cols), count = x.shape, queries.shape[0]
    work_per_query = rows + x.nnz / 4 if is_sparse(x) else rows * (0.2 + cols / 100)
    steps = 20 * work_per_query * count + 200 * search.k * count
    is_native = _scan.should_compile(steps * rates.PYTHON_STEP)
    bounds = _sparse_bounds(x, queries, steps) if is_sparse(x) else _dense_bounds(x, queries, steps, np.float32)  # type: ignore[arg-type]  # the queries are stored like x
    operands = *stored(x), *stored(queries), int(is_sparse(x)), cols

    def part(first: int, last: int) -> int:
        """Gives the number of misses."""
        space, misses = np.zeros(min(bounds.height, last - first) * bounds.width + _STRIDE, bounds.dtype), 0
        for top in range(done + first, done + last, bounds.height):
            bottom = min(top + bounds.height, done + last)
            for left in range(0, rows, bounds.width):
                if _is_finished(search, top, bottom, left):
                    break
                right = min(left + bounds.width, rows)
                bounds.multiply(top, bottom, left, right, space[: (bottom - top) * (right - left)])
                block = space, bounds.floors, top, bottom, left, right, *operands, *search
                misses += _scan(*block) if is_native else _scan.run(0, *block)
        return misses

    cores = parallel.available()
    full_batch = cores * max(int(_BATCH_WORK / work_per_query), bounds.height)
    # A small first batch shows whether single precision will do.
    done, batch = 0, cores * bounds.height if rows * count > 2**24 else full_batch
    while done < count:
        size = min(batch, count - done)
        with parallel.serial_blas:
            misses = sum(parallel.map_ranges(part, size, size * work_per_query if is_native else 0))
        done, batch = done + size, full_batch
        if done < count and bounds.dtype is np.float32 and misses * _PAIRS_PER_MISS > size * rows:
            bounds = _dense_bounds(storage.dense(x), storage.dense(queries), steps, np.float64)


def _is_finished(search: Search, top: int, bottom: int, row: int) -> bool:
    if search.job == COUNT:
        return bool(search.bounds[top:bottom].max() < 0)
    if search.job == FIRST:
        return bool(search.found[top:bottom].max() < row)
    return search.job == LINK and row >= bottom


def _share(terms: int, dtype: Any) -> float:
    """Gives the share of two squared norms that is left after the most that rounding can add to a product."""
    return 1 - 2 * (terms + 8) * float(np.finfo(dtype).eps)


def _largest(*norms: Any) -> float:
    largest = max(float(each.max()) for each in norms)
    if not largest < _LARGEST_DOUBLE:
        raise overflow()
    return largest


def _dense_bounds(x: Dense, queries: Dense, steps: float, dtype: Any) -> _Bounds:
    rows, cols = x.shape
    sample = np.sort(x[:: rows // 15 + 1], axis=0)
    origin = sample[len(sample) // 2]  # small norms make tight bounds, and a median ignores outliers

    def shifted(points: Dense, factor: float) -> tuple[Any, Dense]:
        out, norms = np.empty((len(points), cols + 1), dtype), np.empty(len(points))
        _shift.run(steps, parallel.split(len(points), points.size), points, origin, cols, factor, out, norms)
        return out, norms

    (left, query_norms), (right, norms) = shifted(queries, -2.0), shifted(x, 1.0)
    share = _share(cols, dtype)
    if (_largest(norms, query_norms) > _LARGEST_SINGLE or share < 0.9) and dtype is np.float32:
        return _dense_bounds(x, queries, steps, np.float64)
    left[:, cols], right[:, cols] = 1.0, norms * share

    def multiply(top: int, bottom: int, first: int, last: int, out: Any) -> None:
        np.matmul(left[top:bottom], right[first:last].T, out=out.reshape(bottom - top, -1))

    underflow = (cols + 8) * float(np.finfo(dtype).tiny)
    width = min(rows, _BLOCK_CELLS // min(_BLOCK_QUERIES, len(queries)))
    return _Bounds(multiply, query_norms * share - underflow, dtype, _BLOCK_QUERIES, width)


def _sparse_bounds(x: Sparse, queries: Sparse, steps: float) -> _Bounds:
    rows, share = x.shape[0], _share(x.shape[1], np.float64)
    with np.errstate(over="ignore"):
        norms, query_norms = squared_norms(x) * share, squared_norms(queries) * share
    _largest(norms, query_norms)
    operands = *stored(queries), *stored(x.T.tocsr())

    def multiply(top: int, bottom: int, first: int, last: int, out: Any) -> None:
        _add_products.run(steps, top, bottom, norms, rows, *operands, out)

    return _Bounds(multiply, query_norms - 1e-300, np.float64, max(_BLOCK_CELLS // 2 // rows, 1), rows)


@parallel_loop
def _shift(first: int, last: int, x: Array, origin: Array, cols: int, factor: float, out: Array, norms: Array) -> None:
    for row in range(first, last):
        squares = lanes(0.0)
        for col in range(0, cols, LANES):
            some = load(x, row * cols + col, cols - col) - load(origin, col, cols - col)
            squares = fma(some, some, squares)
            store(out, row * (cols + 1) + col, some * factor, cols - col)
        norms[row] = lane_sum(squares)


@native
def _add_products(
    top: int, bottom: int, norms: Array, rows: int, queries: Array, query_starts: Array, query_cols: Array,
    by_column: Array, column_starts: Array, column_rows: Array, out: Array,
) -> None:  # fmt: skip
    for query in range(top, bottom):
        base = (query - top) * rows
        for row in range(0, rows, LANES):
            store(out, base + row, load(norms, row, rows - row), rows - row)
        for at in range(query_starts[query], query_starts[query + 1]):
            factor, col = -2.0 * queries[at], query_cols[at]
            for each in range(column_starts[col], column_starts[col + 1]):
                out[base + column_rows[each]] += factor * by_column[each]


def dense_distance(x: Array, start: int, y: Array, other: int, cols: int) -> Any:
    squared = 0.0
    if cols <= SUMMED_IN_ORDER:
        for col in range(cols):
            difference = x[start + col] - y[other + col]
            squared += difference * difference
    else:
        squares = lanes(0.0)
        for col in range(0, cols, LANES):
            differences = load(x, start + col, cols - col) - load(y, other + col, cols - col)
            squares = squares + differences * differences
        squared = lane_sum(squares)
    return squared


def _sparse_distance(x: Array, x_cols: Array, at: int, end: int, y: Array, y_cols: Array, other: int, stop: int) -> Any:
    squared = 0.0
    while at < end or other < stop:
        takes_x = other == stop or (at < end and x_cols[at] <= y_cols[other])
        takes_y = at == end or (other < stop and y_cols[other] <= x_cols[at])
        difference = 0.0
        if takes_x:
            difference = x[at]
            at += 1
        if takes_y:
            difference -= y[other]
            other += 1
        squared += difference * difference
    return squared


@native
def _scan(
    products: Array, floors: Array, top: int, bottom: int, left: int, right: int, x: Array, starts: Array,
    columns: Array, queries: Array, query_starts: Array, query_cols: Array, sparse: int, cols: int, job: int, k: int,
    bounds: Array, found: Array, limits: Array,
) -> int:  # fmt: skip
    """Gives the number of misses: pairs that were measured and proved too far apart."""
    misses = 0
    for query in range(top, bottom):
        base, limit = (query - top) * (right - left) - left, bounds[query * k] - floors[query]
        for first in range(left, right, _STRIDE):
            at = base + first
            passes = (load(products, at) <= limit) | (load(products, at + LANES) <= limit)
            passes = passes | (load(products, at + 2 * LANES) <= limit) | (load(products, at + 3 * LANES) <= limit)
            if lane_sum(passes) == 0:
                continue
            for row in range(first, min(first + _STRIDE, right)):
                if products[base + row] > limit or not is_wanted(job, found, query, row):
                    continue
                if job == LINK and root_of(found, row) == root_of(found, query):
                    continue
                if sparse:
                    begin, end = query_starts[query], query_starts[query + 1]
                    squared = _sparse_distance(
                        queries, query_cols, begin, end, x, columns, starts[row], starts[row + 1]
                    )
                else:
                    squared = dense_distance(queries, query * cols, x, row * cols, cols)
                misses += int(squared > bounds[query * k])
                offer(job, k, bounds, found, limits, query, row, squared)
                limit = bounds[query * k] - floors[query]
            # Rows come in order, so a later one cannot displace one at no distance.
            if bounds[query * k] < 0.0 or (job == NEAREST and bounds[query * k] == 0.0):
                break
    return misses
