"""Aggregates of an operator applied to every pair from a column and a row, without that matrix of pairs."""

from __future__ import annotations

from math import nan
from typing import Any

import numpy as np

from dmlrun_runtime.core.aggregate_op import MAXINDEX, MININDEX, AggregateOp
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.kernels.aggregates import partials
from dmlrun_runtime.kernels.cells import cellwise

_BLOCK = 2**16  # pairs that exist at one time
_INDEX_OF = {MAXINDEX: True, MININDEX: False}  # the outcome of a comparison that each looks for


def aggregate_pairs(aggregate: AggregateOp, operator: CellOp, left: Dense, right: Dense) -> Dense:
    if aggregate.fold.partial_opcode is None or aggregate.direction == "diagonal":
        raise ArgumentError(f"uaggouterchain cannot take the aggregate {aggregate.opcode}")
    if left.shape[1] != 1 or right.shape[0] != 1:  # what `outer` accepts then is no larger than its operands
        return partials.full_aggregate(aggregate, cellwise.outer(operator, left, right))
    reducer, is_sum = aggregate.fold.reducer, aggregate.fold.power == 1
    if operator.scalar_rule != "comparison" or not right.size or not (is_sum or reducer in _INDEX_OF):
        return _by_blocks(aggregate, operator, left, right)
    # Its outcome where the right side is lower, equal or higher, or either side is NaN.
    lower, equal, higher, unordered = (bool(operator.scalar(0.0, other)) for other in (-1.0, 0.0, 1.0, nan))
    if aggregate.direction == "col":
        return _counts(right[0], left[:, 0], (higher, equal, lower, unordered)).reshape(1, -1)
    outcomes = lower, equal, higher, unordered
    if reducer in _INDEX_OF:
        return _last_columns(left[:, 0], right[0], [each == _INDEX_OF[reducer] for each in outcomes]).reshape(-1, 1)
    counts = _counts(left[:, 0], right[0], outcomes).reshape(-1, 1)
    return counts if aggregate.direction == "row" else counts.sum(keepdims=True)


def _bounds(values: Dense, ordered: Dense) -> tuple[Any, Any, Any]:
    """Finds for each value where the ordered cells start that equal it, that are higher, and that do not compare."""
    comparable = np.where(np.isnan(values), 0, np.searchsorted(ordered, nan))
    order = np.argsort(values)  # searches in ascending order stay in the cache
    ascending, (start, end) = values[order], np.empty((2, len(values)), dtype=np.intp)
    start[order], end[order] = ordered.searchsorted(ascending, "left"), ordered.searchsorted(ascending, "right")
    return np.minimum(start, comparable), np.minimum(end, comparable), comparable


def _counts(values: Dense, others: Dense, outcomes: tuple[bool, bool, bool, bool]) -> Dense:
    """Searches only for the bounds at which the outcome changes."""
    ordered, order = np.sort(others), np.argsort(values)  # searches in ascending order stay in the cache
    lower, equal, higher, unordered = map(float, outcomes)
    ascending, comparable = values[order], ordered.searchsorted(nan)
    sums = np.full(len(values), higher * comparable + unordered * (len(others) - comparable))
    if lower != equal:
        sums += (lower - equal) * ordered.searchsorted(ascending, "left")
    if equal != higher:
        sums += (equal - higher) * ordered.searchsorted(ascending, "right")
    sums[ascending.searchsorted(nan) :] = unordered * len(others)
    counts = np.empty(len(values))
    counts[order] = sums
    return counts


def _last_columns(values: Dense, others: Dense, wanted: list[bool]) -> Dense:
    """The last column with a wanted outcome. If there is none, all columns tie and the last of them wins."""
    order = np.argsort(others, kind="stable")
    start, end, comparable = _bounds(values, others[order])
    columns = order + 1
    numbers = np.count_nonzero(others == others)

    def last_from(part: Any) -> Any:
        return np.append(np.maximum.accumulate(part[::-1])[::-1], 0)

    candidates = (
        np.append(0, np.maximum.accumulate(columns))[start],
        np.where(end > start, columns[end - 1], 0),
        np.where(comparable > end, last_from(columns[:numbers])[end], 0),
        last_from(columns)[comparable],
    )
    last = np.max([each for each, counts in zip(candidates, wanted, strict=True) if counts], axis=0)
    return np.where(last > 0, last, len(others)).astype(np.float64)


def _by_blocks(aggregate: AggregateOp, operator: CellOp, left: Dense, right: Dense) -> Dense:
    step = max(1, _BLOCK // max(right.size, 1))
    blocks = (cellwise.outer(operator, left[start : start + step], right) for start in range(0, len(left) or 1, step))
    if aggregate.direction == "row":
        return np.concatenate([partials.full_aggregate(aggregate, block) for block in blocks])
    in_rows = aggregate.direction == "col"
    merged = partials.merge(aggregate.fold, (partials.of_block(aggregate, block) for block in blocks), in_rows)
    return partials.finish(aggregate.fold, merged, in_rows)
