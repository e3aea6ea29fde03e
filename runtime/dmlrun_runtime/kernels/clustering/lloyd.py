"""Lloyd's algorithm. Natively, a step skips the rows that a bound keeps with their centroids (Hamerly, 2010)."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import Any

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, fma, lane_sum, lanes, load, scratch, sqrt, store
from dmlrun_runtime.kernels.clustering import centroids as scoring
from dmlrun_runtime.kernels.clustering.centroids import ROWS, score_rows, two_least
from dmlrun_runtime.kernels.neighbours.rows import stored

_USUAL_STEPS = 10
_CHUNK = 256
_SLACK = 1e-12  # of the squares: more than rounding can change a score
_SHARED = -1  # the label of a row that no one centroid has


def run(x: Matrix, centroids: Dense, squares: float, most: int, eps: float) -> tuple[Dense, Dense, bool]:
    scoring.check(x, centroids)
    if not (squares < inf and np.isfinite(centroids).all()):
        raise ArgumentError("a row or a centroid with NaN or an infinity has no distance")
    centroids, history, has_all = np.array(centroids, order="C"), [inf], True
    is_native = _reassign.should_compile(_USUAL_STEPS * scoring.seconds_saved(x, centroids))
    for score, least_count in islice((_bounded_steps if is_native else _plain_steps)(x, centroids), max(most, 1)):
        before, wcss = history[-1], max(squares + score, 0.0)
        history.append(wcss)
        has_all &= least_count > 0
        if before - wcss < eps * wcss or before <= wcss:
            return centroids, np.c_[history[1:]], has_all
    return centroids, np.c_[history[1:]], False


def _plain_steps(x: Matrix, centroids: Dense) -> Iterator[tuple[float, float]]:
    """Each moves the centroids, and gives the sum of the rows' least scores before it and the least count of rows."""
    while True:
        sums, counts, score = np.zeros(centroids.shape), np.zeros((len(centroids), 1)), 0.0
        for _, block, scores in scoring.scored_blocks(x, centroids):
            least = scores.min(1, keepdims=True)
            shares = 1.0 * (scores <= least)
            shares /= shares.sum(1, keepdims=True)
            sums += (block.T @ shares).T
            counts[:, 0] += shares.sum(0)
            score += float(least.sum())
        np.divide(sums, counts, out=centroids, where=counts > 0)
        yield score, float(counts.min())


def _bounded_steps(x: Matrix, centroids: Dense) -> Iterator[tuple[float, float]]:
    """The sums are kept from step to step, so that only a row that changes its centroid is added or taken out."""
    (rows, cols), k, operands = x.shape, len(centroids), stored(x)
    weights, stride = scoring.weights_of(centroids), (-(-cols // LANES) + 1) * LANES  # a count follows each sum
    width, totals, losses, report = weights.shape[1], np.zeros(k * stride), np.zeros(k + 1), np.empty(2)
    split = scoring.split_for(x, width, 2 * totals.size)
    changes, scores = PerPart.zeros(split, 2, totals.size), PerPart(split, ROWS * width)
    labels, margins, sizes = np.full(rows, _SHARED, np.int32), np.zeros(rows), (cols, k, width, stride)
    while True:
        _reassign(split, *operands, int(is_sparse(x)), weights, *sizes, losses, labels, margins, scores, changes)
        _move(changes.cells, split.parts, changes.stride, *sizes, totals, centroids, weights, losses, report)
        yield report.item(0), report.item(1)


def _add_row(
    x: Array, starts: Array, columns: Array, sparse: int, cols: int, row: int, share: float, sums: Array, to: int,
    stride: int,
) -> None:  # fmt: skip
    if sparse:
        for at in range(starts[row], starts[row + 1]):
            sums[to * stride + columns[at]] += share * x[at]
    else:
        for col in range(0, cols, LANES):
            at = to * stride + col
            store(sums, at, fma(load(x, row * cols + col, cols - col), share, load(sums, at)))
    sums[(to + 1) * stride - 1] += share


def _squared_norm(x: Array, starts: Array, sparse: int, cols: int, row: int) -> Any:
    start, end, squares = row * cols, (row + 1) * cols, lanes(0.0)
    if sparse:
        start, end = starts[row], starts[row + 1]
    for at in range(start, end, LANES):
        some = load(x, at, end - at)
        squares = fma(some, some, squares)
    return lane_sum(squares)


@parallel_loop
def _reassign(
    first: int, last: int, x: Array, starts: Array, columns: Array, sparse: int, weights: Array, cols: int, k: int,
    width: int, stride: int, losses: Array, labels: Array, margins: Array, scores: Array, changes: Array,
) -> None:  # fmt: skip
    """A row's margin is at most how much nearer its centroid is than any other, and `losses` what a move cost it.

    `changes` has k sums of lasting changes, and k of the rows that tie, which are shared anew in every step.
    """
    doubtful = scratch(_CHUNK)
    for chunk in range(first, last, _CHUNK):
        count = 0
        for row in range(chunk, min(chunk + _CHUNK, last)):
            margins[row] -= losses[labels[row] + 1]
            doubtful[count] = float(row)
            count += int(not margins[row] > 0.0)
        for top in range(0, count, ROWS):
            a, b = int(doubtful[top]), int(doubtful[min(top + 1, count - 1)])
            c, d = int(doubtful[min(top + 2, count - 1)]), int(doubtful[min(top + 3, count - 1)])
            score_rows(x, starts, columns, sparse, a, b, c, d, weights, cols, width, scores)
            for each in range(min(ROWS, count - top)):
                row = int(doubtful[top + each])
                label, least, second = two_least(scores, each * width, width)
                norm = _squared_norm(x, starts, sparse, cols, row)
                near, far = norm + least, (norm + second) * (1.0 - _SLACK)
                margins[row] = sqrt(max(far - _SLACK * norm, 0.0)) - sqrt(near + _SLACK * (norm + abs(near)))
                if not (least < second and label < k):
                    label, ties = _SHARED, 0
                    for to in range(k):
                        ties += int(scores[each * width + to] == least)
                    for to in range(k):
                        if scores[each * width + to] == least:
                            _add_row(x, starts, columns, sparse, cols, row, 1.0 / ties, changes, k + to, stride)
                if label != labels[row]:
                    if labels[row] != _SHARED:
                        _add_row(x, starts, columns, sparse, cols, row, -1.0, changes, labels[row], stride)
                    if label != _SHARED:
                        _add_row(x, starts, columns, sparse, cols, row, 1.0, changes, label, stride)
                    labels[row] = label


@native
def _move(
    changes: Array, parts: int, part_stride: int, cols: int, k: int, width: int, stride: int, totals: Array,
    centroids: Array, weights: Array, losses: Array, report: Array,
) -> None:  # fmt: skip
    """Gathers and clears the changes, moves the centroids, and renews their weights."""
    size = k * stride
    for base in range(0, parts * part_stride, part_stride):
        for at in range(size):
            totals[at] += changes[base + at]
            changes[base + at] = 0.0
        for at in range(size, 2 * size if base > 0 else 0):
            changes[at] += changes[base + at]
            changes[base + at] = 0.0
    score, least_count, longest, next_longest = 0.0, inf, 0.0, 0.0
    for each in range(k):
        count = totals[(each + 1) * stride - 1] + changes[size + (each + 1) * stride - 1]
        own_score, norm, moved = count * weights[cols * width + each], 0.0, 0.0
        for col in range(cols):
            total, old = totals[each * stride + col] + changes[size + each * stride + col], centroids[each * cols + col]
            new = total / count if count > 0.0 else old
            own_score -= 2.0 * total * old
            norm, moved = norm + new * new, moved + (new - old) * (new - old)
            centroids[each * cols + col], weights[col * width + each] = new, -2.0 * new
        moved = sqrt(moved) * (1.0 + _SLACK)
        weights[cols * width + each], losses[each + 1] = norm, moved
        score, least_count = score + own_score, min(least_count, count)
        longest, next_longest = max(longest, moved), max(next_longest, min(longest, moved))
    for each in range(1, k + 1):
        losses[each] += next_longest if losses[each] == longest else longest
    for at in range(size, 2 * size):
        changes[at] = 0.0
    report[0], report[1] = score, least_count
