"""Finds each row's closest centroids, and picks the first ones."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf, nan
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, rates, storage
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.parallel import Split
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse, size_text
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, fma, lane, lane_numbers, lanes, load, shuffle, store
from dmlrun_runtime.jit.registers import store_four
from dmlrun_runtime.kernels.matmul.products import multiply
from dmlrun_runtime.kernels.neighbours.rows import squared_norms, stored

ROWS = 4  # that are scored at once
_BLOCK_CELLS = 2**20


def spread_out(sample: Matrix, chances: Dense) -> Dense:
    """k-means++: each chance picks a row, in proportion to its squared distance from those picked before."""
    if sample.shape[0] == 0:
        raise ShapeError("cannot pick centroids from no rows")
    picked, weights = np.empty((chances.size, sample.shape[1])), np.ones(sample.shape[0])
    norms = squared_norms(sample)
    for number, chance in enumerate(chances.ravel().tolist()):
        running = weights.cumsum()
        at = min(int(running.searchsorted(chance * running[-1])), len(running) - 1)
        picked[number] = storage.dense(sample[at : at + 1])
        distances = sample @ (-2.0 * picked[number])
        distances += norms + norms[at]
        weights = np.maximum(np.minimum(weights, distances) if number else distances, 0.0)
    return picked


def closest(x: Matrix, centroids: Dense) -> Dense:
    check(x, centroids)
    cols, labels = x.shape[1], np.empty((x.shape[0], 1))
    if not _label.should_compile(seconds_saved(x, centroids)):
        for top, _, scores in scored_blocks(x, centroids):
            labels[top : top + len(scores), 0] = np.where(np.isfinite(scores.min(1)), scores.argmin(1) + 1.0, nan)
        return labels
    weights = weights_of(centroids)
    width = weights.shape[1]
    split = split_for(x, width, 0)
    _label(split, *stored(x), int(is_sparse(x)), weights, cols, width, PerPart(split, ROWS * width), labels)
    return labels


def check(x: Matrix, centroids: Dense) -> None:
    if len(centroids) == 0 or centroids.shape[1] != x.shape[1]:
        raise ShapeError(f"cannot assign rows of {x.shape[1]} columns to {size_text(centroids)} centroids")


def seconds_saved(x: Matrix, centroids: Dense) -> float:
    """Estimates what one native pass saves over NumPy."""
    return float(50 * rates.NUMPY_CALL + (x.shape[0] * (30 + 5 * len(centroids)) + x.size) * rates.CELL)


def split_for(x: Matrix, width: int, private_cells: int) -> Split:
    return parallel.split(x.shape[0], 5 * x.shape[0] + x.size * (0.2 + width / 50), private_cells)


def scored_blocks(x: Matrix, centroids: Dense) -> Iterator[tuple[int, Matrix, Dense]]:
    """Yields blocks of rows with their starts and scores: squared distances, less the row's own squared norm."""
    (rows, cols), weights, norms = x.shape, np.ascontiguousarray(-2.0 * centroids.T), squared_norms(centroids)
    height = max(_BLOCK_CELLS // len(centroids), cols if is_sparse(x) else 1)
    for top in range(0, rows, height):
        block = x[top : top + height] if rows > height else x
        yield top, block, storage.dense(multiply(block, weights)) + norms


def weights_of(centroids: Dense) -> Dense:
    """Lays the centroids along the lanes for `score_rows`. Those that only fill the last lanes are infinitely far."""
    k, cols = centroids.shape
    weights = np.zeros((cols + 1, -(-k // LANES) * LANES))
    weights[:cols, :k], weights[cols, :k], weights[cols, k:] = -2.0 * centroids.T, squared_norms(centroids), inf
    return weights


def score_rows(
    x: Array, starts: Array, columns: Array, sparse: int, a: int, b: int, c: int, d: int, weights: Array, cols: int,
    width: int, scores: Array,
) -> None:  # fmt: skip
    """Fills a row of `scores` for each of the rows a, b, c and d."""
    if sparse:
        out = 0
        for row in (a, b, c, d):
            for at in range(0, width, LANES):
                total = load(weights, cols * width + at)
                for each in range(starts[row], starts[row + 1]):
                    total = fma(x[each], load(weights, columns[each] * width + at), total)
                store(scores, out + at, total)
            out += width
    else:
        _score_dense(x, a * cols, b * cols, c * cols, d * cols, weights, cols, width, scores)


def _score_dense(
    x: Array, a: int, b: int, c: int, d: int, weights: Array, cols: int, width: int, scores: Array
) -> None:
    for at in range(0, width - LANES, 2 * LANES):
        a1 = b1 = c1 = d1 = load(weights, cols * width + at)
        a2 = b2 = c2 = d2 = load(weights, cols * width + at + LANES)
        for col in range(cols):
            one, two = load(weights, col * width + at), load(weights, col * width + at + LANES)
            a1, a2 = fma(x[a + col], one, a1), fma(x[a + col], two, a2)
            b1, b2 = fma(x[b + col], one, b1), fma(x[b + col], two, b2)
            c1, c2 = fma(x[c + col], one, c1), fma(x[c + col], two, c2)
            d1, d2 = fma(x[d + col], one, d1), fma(x[d + col], two, d2)
        store_four(scores, at, width, (a1, b1, c1, d1), LANES)
        store_four(scores, at + LANES, width, (a2, b2, c2, d2), LANES)
    if width & LANES:
        at = width - LANES
        a1 = b1 = c1 = d1 = load(weights, cols * width + at)
        for col in range(cols):
            one = load(weights, col * width + at)
            a1, b1 = fma(x[a + col], one, a1), fma(x[b + col], one, b1)
            c1, d1 = fma(x[c + col], one, c1), fma(x[d + col], one, d1)
        store_four(scores, at, width, (a1, b1, c1, d1), LANES)


def _lane_min(some: Any) -> Any:
    some = min(some, shuffle(some, some, 4, 5, 6, 7, 0, 1, 2, 3))
    some = min(some, shuffle(some, some, 2, 3, 0, 1, 6, 7, 4, 5))
    return lane(min(some, shuffle(some, some, 1, 0, 3, 2, 5, 4, 7, 6)), 0)


def two_least(scores: Array, start: int, width: int) -> Any:
    """The first place of the least score, that score, and the least of the others."""
    best, second, places = load(scores, start), lanes(inf), lane_numbers()
    for at in range(LANES, width, LANES):
        some = load(scores, start + at)
        places = lane_numbers() + at if some < best else places
        best, second = min(best, some), min(second, max(best, some))
    least = _lane_min(best)
    place = _lane_min(places if best == least else 0 if least != least else width)
    return place, least, _lane_min(second if places == place else best)


@parallel_loop
def _label(
    first: int, last: int, x: Array, starts: Array, columns: Array, sparse: int, weights: Array, cols: int, width: int,
    scores: Array, labels: Array,
) -> None:  # fmt: skip
    for top in range(first, last, ROWS):
        b, c, d = min(top + 1, last - 1), min(top + 2, last - 1), min(top + 3, last - 1)
        score_rows(x, starts, columns, sparse, top, b, c, d, weights, cols, width, scores)
        for row in range(top, min(top + ROWS, last)):
            place, least, _ = two_least(scores, (row - top) * width, width)
            labels[row] = place + 1.0 if abs(least) < inf else nan
