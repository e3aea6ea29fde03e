"""Aggregates of blocks, with the corrections by which they merge into the aggregate of the whole.

The corrections follow the value, in SystemDS's order: in further rows for a column aggregate, else in further columns.

    sum       what rounding lost
    mean      the count; what rounding lost
    variance  the mean; the count; what rounding lost of the sum of squared deviations, and of the mean
    index     the extreme itself

A fold with a `finish` puts the finished value before all of these.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import INDEXES, MAXINDEX, MEAN, MININDEX, SUM, VAR, AggregateOp, Fold, Reducer
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, size_text
from dmlrun_runtime.jit.two_sum import lost_in_sum
from dmlrun_runtime.kernels.aggregates import aggregate, sparse_aggregate

Layers = Any  # the value and each correction, as arrays of one size


def full_aggregate(op: AggregateOp, x: Matrix) -> Dense:
    """The aggregate with no corrections. That of all cells is a 1x1 matrix."""
    if op.fold.reducer in INDEXES:
        return aggregate.row_index(op, x)
    if op.direction in ("all", "diagonal"):
        return np.full((1, 1), aggregate.of_all(op, x) if op.direction == "all" else aggregate.trace(op, x))
    return (aggregate.of_row if op.direction == "row" else aggregate.of_col)(op, x)


def of_block(op: AggregateOp, x: Matrix, first_column: int = 1) -> Dense:
    fold = op.fold
    if fold.reducer in INDEXES:
        found: Dense = aggregate.row_index(op, x, picks=2)
        # A row of nothing but NaN keeps the index 1, so that it wins no tie as the later column.
        is_blank = (found[:, 0] == 1) & np.isnan(storage.dense(x[:, :1])[:, 0])
        found[~is_blank, 0] += first_column - 1
        return found
    op = op.unfinished()
    value = full_aggregate(op, x)
    rows, cols = x.shape
    count = np.full_like(value, {"row": cols, "col": rows}.get(op.direction, rows * cols))
    layers = [fold.finish.array(value), value] if fold.finish else [value]
    if fold.reducer is VAR:
        layers.append(full_aggregate(op._replace(fold=op.fold._replace(reducer=MEAN)), x))
    if fold.reducer in (MEAN, VAR):
        layers.append(count)
    layers += [np.zeros_like(value)] * (1 + fold.corrections - len(layers))
    return np.concatenate(layers, axis=0 if op.direction == "col" else 1)


def merge(fold: Fold, parts: Iterable[Dense], in_rows: bool, corrected: bool = True) -> Dense:
    """`in_rows` says where the corrections are. A sum may come with none."""
    depth = 1 + fold.corrections * corrected
    start = bool(fold.finish)  # of the reducer's own layers
    merger = _MERGERS[fold.reducer] if depth - start > 1 else partial(_merge_plainly, _UFUNCS[fold.reducer])

    def merge_two(a: Layers, b: Layers) -> Layers:
        if a[0].shape != b[0].shape:
            raise ShapeError(f"cannot merge partial results for {size_text(a[0])} and {size_text(b[0])}")
        return merger(a, b)

    layers = reduce(merge_two, (_layers(part, depth, in_rows)[start:] for part in parts))
    return np.concatenate([fold.finish.array(layers[0]), *layers] if fold.finish else layers, axis=0 if in_rows else 1)


def plain_merge(fold: Fold) -> np.ufunc | None:
    """The function that merges results which have no corrections, if there is one."""
    return None if fold.finish else _UFUNCS.get(fold.reducer)


def finish(fold: Fold, merged: Dense, in_rows: bool, corrected: bool = True) -> Dense:
    return _layers(merged, 1 + fold.corrections * corrected, in_rows)[0].copy()  # type: ignore[no-any-return]


def _layers(part: Dense, depth: int, in_rows: bool) -> Layers:
    axis = 0 if in_rows else 1
    if depth > 1 and part.shape[axis] != depth:
        lines = "rows" if in_rows else "columns"
        raise ShapeError(f"this partial result needs {depth} {lines} with its corrections, found {size_text(part)}")
    return np.split(part, depth, axis)


def _merge_plainly(ufunc: np.ufunc, a: Layers, b: Layers) -> Layers:
    return [ufunc(a[0], b[0])]


def _merge_sums(a: Layers, b: Layers) -> Layers:
    rough = a[0] + b[0]
    lost = np.where(np.isfinite(rough), lost_in_sum(a[0], b[0], rough) + a[1] + b[1], 0.0)
    total = rough + lost
    return total, np.where(np.isfinite(total), lost_in_sum(rough, lost, total), 0.0)


def _merge_means(a: Layers, b: Layers) -> Layers:
    (mean, count, lost), (other_mean, other_count, other_lost) = a, b
    total = count + other_count
    share = other_count / np.where(total == 0, 1.0, total)
    gap = (other_mean - mean) + (other_lost - lost)
    step = np.where(np.isfinite(gap), share * gap, other_mean)  # an infinite mean stays so
    mean, lost = _merge_sums((mean, lost), (step, 0.0))
    return mean, total, lost


def _merge_variances(a: Layers, b: Layers) -> Layers:
    """Chan's update of the sum of squared deviations."""
    squares = [(variance * np.maximum(count - 1, 0), lost) for variance, _, count, lost, _ in (a, b)]
    mean, total, mean_lost = _merge_means((a[1], a[2], a[4]), (b[1], b[2], b[4]))
    gap = (b[1] - a[1]) + (b[4] - a[4])
    between = gap * gap * a[2] * b[2] / np.maximum(total, 1)
    merged, lost = _merge_sums(_merge_sums(*squares), (np.where(np.isfinite(gap), between, np.nan), 0.0))
    return np.where(total > 1, merged / (total - 1), 0.0), mean, total, lost, mean_lost


def _merge_indexes(beats: np.ufunc, a: Layers, b: Layers) -> Layers:
    """The later column wins a tie."""
    second_wins = beats(b[1], a[1]) | ((b[1] == a[1]) & (b[0] > a[0]))
    return np.where(second_wins, b[0], a[0]), np.where(second_wins, b[1], a[1])


_UFUNCS: dict[Reducer, np.ufunc] = {SUM: np.add, **sparse_aggregate.UFUNCS}
_MERGERS: dict[Reducer, Callable[[Layers, Layers], Layers]] = {
    SUM: _merge_sums,
    MEAN: _merge_means,
    VAR: _merge_variances,
    MAXINDEX: partial(_merge_indexes, np.greater),
    MININDEX: partial(_merge_indexes, np.less),
}
