"""Aggregates on the compressed form. Those of columns read the dictionaries and counts, and no codes."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import AggregateOp
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.jit.two_sum import restored
from dmlrun_runtime.kernels.aggregates import aggregate
from dmlrun_runtime.kernels.compressed.matrix import CompressedMatrix, Group, slabs
from dmlrun_runtime.numerics.sums import compensated


def _weighted_sum(group: Group, cells: Dense) -> Dense:
    return compensated(cells * group.counts[:, None], 0)  # type: ignore[no-any-return]


def _mean(group: Group) -> Dense:
    """A second pass restores lost digits, so that equal values have no variance."""
    rough = _weighted_sum(group, group.dictionary) / len(group.codes)
    lost = _weighted_sum(group, group.dictionary - rough) / len(group.codes)
    return restored(rough, lost)


_OF_COLUMNS: dict[str, Callable[[Group], Dense]] = {
    "SUM": lambda group: _weighted_sum(group, group.dictionary),
    "SUM_SQ": lambda group: _weighted_sum(group, group.dictionary**2),
    "MEAN": _mean,
    "VAR": lambda group: _weighted_sum(group, (group.dictionary - _mean(group)) ** 2) / (len(group.codes) - 1),
    "MIN": lambda group: group.dictionary.min(0),
    "MAX": lambda group: group.dictionary.max(0),
}


def _as(op: AggregateOp, function: str, direction: str) -> AggregateOp:
    return op._replace(fold=op.fold._replace(function=function), direction=direction)


def of_col(op: AggregateOp, x: CompressedMatrix) -> Matrix:
    if not x.groups or op.fold.function not in _OF_COLUMNS:
        return aggregate.of_col(op, x.to_block())  # where a product overflows depends on the order of its factors
    result = np.empty((1, x.shape[1]))
    if len(x.plain_columns):
        result[:, x.plain_columns] = storage.dense(aggregate.of_col(op, x.plain))
    for group in x.groups:
        result[:, group.columns] = _OF_COLUMNS[op.fold.function](group)
    return result


def of_all(op: AggregateOp, x: CompressedMatrix) -> float:
    function = op.fold.function
    if not x.groups or function not in _OF_COLUMNS:
        return aggregate.of_all(op, x.to_block())
    by_column = of_col(op._replace(direction="col"), x)
    if function != "VAR":
        return aggregate.of_all(_as(op, "SUM", "all") if function == "SUM_SQ" else op, by_column)
    rows, cols = x.shape
    means = of_col(_as(op, "MEAN", "col"), x)
    mean = aggregate.of_all(_as(op, "MEAN", "all"), means)
    within, between = (rows - 1) * by_column.sum(), rows * ((means - mean) ** 2).sum()
    return float((within + between) / (rows * cols - 1))


def of_row(op: AggregateOp, x: CompressedMatrix) -> Matrix:
    """Each dictionary row is reduced once, and then the groups' results for each row."""
    function = op.fold.function
    if not x.groups or function not in _OF_COLUMNS.keys() - {"VAR"}:
        return np.vstack([storage.dense(aggregate.of_row(op, x.rows(*span))) for span in slabs(x)])
    within = _as(op, "SUM", "row") if function == "MEAN" else op
    between = op if function in ("MIN", "MAX") else _as(op, "SUM", "row")
    reduced = [
        Group(np.array([at]), aggregate.of_row(within, group.dictionary), group.codes, group.counts)
        for at, group in enumerate(x.groups)
    ]
    plain = storage.dense(aggregate.of_row(within, x.plain)) if len(x.plain_columns) else x.plain
    partial = CompressedMatrix(reduced, plain, len(reduced) + np.arange(plain.shape[1]))
    result = np.vstack([aggregate.of_row(between, partial.rows(*span)) for span in slabs(partial)])
    return result / x.shape[1] if function == "MEAN" else result
