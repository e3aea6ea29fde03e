"""Aggregates on the compressed form. Those of columns read the dictionaries and counts, and no codes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import MAX, MEAN, MIN, SUM, VAR, AggregateOp, Reducer, plain_op
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.jit.two_sum import restored
from dmlrun_runtime.kernels.aggregates import aggregate
from dmlrun_runtime.kernels.compressed.matrix import ColumnGroup, CompressedMatrix, slabs
from dmlrun_runtime.numerics.sums import compensated


def _weighted_sum(group: ColumnGroup, cells: Dense) -> Dense:
    return compensated(cells * group.counts[:, None], 0)  # type: ignore[no-any-return]


def _mean(group: ColumnGroup) -> Dense:
    """A second pass restores lost digits, so that equal values have no variance."""
    rough = _weighted_sum(group, group.dictionary) / len(group.codes)
    lost = _weighted_sum(group, group.dictionary - rough) / len(group.codes)
    return restored(rough, lost)


_OF_COLUMNS: dict[Reducer, Callable[[ColumnGroup], Dense]] = {
    SUM: lambda group: _weighted_sum(group, group.dictionary),
    MEAN: _mean,
    VAR: lambda group: _weighted_sum(group, (group.dictionary - _mean(group)) ** 2) / (len(group.codes) - 1),
    MIN: lambda group: group.dictionary.min(0),
    MAX: lambda group: group.dictionary.max(0),
}


def _of_terms(op: AggregateOp, reducer: Reducer, direction: str) -> AggregateOp:
    """The operator that applies another reducer to the terms of `op`, and finishes nothing."""
    power = op.fold.power if reducer is op.fold.reducer else 0
    fold = op.fold._replace(reducer=reducer, finish=None, power=power)
    return AggregateOp(op.opcode, fold, direction) if fold.term else plain_op(reducer, direction)


def _finished(op: AggregateOp, result: Any) -> Dense:
    return op.fold.finish.array(result) if op.fold.finish else result


def of_col(op: AggregateOp, x: CompressedMatrix) -> Dense:
    reducer, term = op.fold.reducer, op.fold.term
    if not x.groups or reducer not in _OF_COLUMNS:
        return aggregate.of_col(op, x.to_block())  # where a product overflows depends on the order of its factors
    result = np.empty((1, x.shape[1]))
    if len(x.plain_columns):
        result[:, x.plain_columns] = storage.dense(aggregate.of_col(op.unfinished(), x.plain))
    for group in x.groups:
        terms = ColumnGroup(group.columns, term.array(group.dictionary), group.codes, group.counts) if term else group
        result[:, group.columns] = _OF_COLUMNS[reducer](terms)
    return _finished(op, result)


def of_all(op: AggregateOp, x: CompressedMatrix) -> float:
    reducer = op.fold.reducer
    if not x.groups or reducer not in _OF_COLUMNS:
        return aggregate.of_all(op, x.to_block())
    by_column = of_col(_of_terms(op, reducer, "col"), x)
    if reducer is not VAR:
        return float(_finished(op, aggregate.of_all(plain_op(reducer, "all"), by_column)))
    rows, cols = x.shape
    means = of_col(_of_terms(op, MEAN, "col"), x)
    mean = aggregate.of_all(plain_op(MEAN, "all"), means)
    within, between = (rows - 1) * by_column.sum(), rows * ((means - mean) ** 2).sum()
    return float(_finished(op, (within + between) / (rows * cols - 1)))


def of_row(op: AggregateOp, x: CompressedMatrix) -> Matrix:
    """Each dictionary row is reduced once, and then the groups' results for each row."""
    reducer = op.fold.reducer
    if not x.groups or reducer not in _OF_COLUMNS.keys() - {VAR}:
        return np.vstack([storage.dense(aggregate.of_row(op, x.rows(*span))) for span in slabs(x)])
    between = plain_op(SUM if reducer is MEAN else reducer, "row")
    within = _of_terms(op, between.fold.reducer, "row")
    reduced = [
        ColumnGroup(np.array([at]), aggregate.of_row(within, group.dictionary), group.codes, group.counts)
        for at, group in enumerate(x.groups)
    ]
    plain = storage.dense(aggregate.of_row(within, x.plain)) if len(x.plain_columns) else x.plain
    partial = CompressedMatrix(reduced, plain, len(reduced) + np.arange(plain.shape[1]))
    result = np.vstack([aggregate.of_row(between, partial.rows(*span)) for span in slabs(partial)])
    return _finished(op, result / x.shape[1] if reducer is MEAN else result)
