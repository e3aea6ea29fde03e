"""The opcodes that only SystemDS's plans for Spark have. The cumulative ones depend on the size of a block."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import convert, storage
from dmlrun_runtime.core.aggregate_op import SUM_PROD, AggregateOp
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, Shaped, Value, size_text
from dmlrun_runtime.kernels.aggregates import cumulative, partials
from dmlrun_runtime.kernels.cells import cellwise
from dmlrun_runtime.kernels.layout import filters
from dmlrun_runtime.kernels.matmul import permutation, products
from dmlrun_runtime.kernels.statistics import grouped
from dmlrun_runtime.state import session


def reblock(x: Value) -> Value:
    return x


def checkpoint(x: Value) -> Value:
    return x


def cross(left: Matrix, right: Matrix) -> Matrix:
    return products.multiply(left, right, transpose_left=True)


def group_sums(target: Matrix, groups: Dense, ngroups: int) -> Matrix:
    return grouped.aggregate(target, groups, "sum", ngroups=ngroups)


def with_own_aggregate(operator: CellOp, aggregate: AggregateOp, x: Matrix) -> Matrix:
    return cellwise.binary(operator, x, partials.full_aggregate(aggregate, x), scripted=True)


def remove_by_offsets(target: Matrix, margin: str, offset: Dense, empty_return: bool = True) -> Matrix:
    """`offset` has the new place of each row or column, or zero."""
    count = convert.to_int(float(offset.max(initial=empty_return)))
    if filters.axis_of(margin):
        return products.transpose(permutation.move_rows(offset.T, products.transpose(target), count))
    return permutation.move_rows(offset, target, count)


def block_folds(op: AggregateOp, x: Matrix) -> Dense:
    return folds_by(op, x, session.current().places.blocksize)


def from_offsets(op: AggregateOp, x: Matrix, offsets: Matrix, initial: float) -> Dense:
    """`offsets` has the result up to the end of each block."""
    size = session.current().places.blocksize
    check_offsets(op, x, offsets, size)
    return offset_by(op, x, offsets, initial, size)


def is_recurrence(op: AggregateOp) -> bool:
    """Whether the fold turns two columns, the terms and the factors, into one."""
    return op.fold.reducer is SUM_PROD


def fold_of(op: AggregateOp, x: Matrix) -> Dense:
    """The one row that has the effect of all these rows on those below."""
    if is_recurrence(op):
        return np.array([[cumulative.accumulate(op, x)[-1, 0], storage.dense(x)[:, 1].prod()]])
    return partials.full_aggregate(op, x)


def continued(op: AggregateOp, x: Matrix, start: Any) -> Dense:
    """The running fold down the columns, after a row or a number."""
    first = np.zeros((1, x.shape[1]))
    first[:, : 1 if is_recurrence(op) else None] = np.ravel(start)[: 1 if is_recurrence(op) else None]
    return storage.dense(cumulative.accumulate(op, np.concatenate([first, storage.dense(x)])))[1:]


def folds_by(op: AggregateOp, x: Matrix, size: int) -> Dense:
    folds = [fold_of(op, x[top : top + size]) for top in range(0, x.shape[0], size)]
    return np.concatenate([np.empty((0, x.shape[1])), *folds])


def check_offsets(op: AggregateOp, x: Shaped, offsets: Shaped, size: int) -> None:
    (length, width), (count, across) = (each.shape[:: -1 if op.direction == "row" else 1] for each in (x, offsets))
    if count != -(-length // size) or across not in (width, 1 if is_recurrence(op) else width):
        found = f"found {size_text(offsets)} for {size_text(x)}"
        raise ShapeError(f"{op.opcode} needs offsets for each block of {size}, {found}")


def offset_by(op: AggregateOp, x: Matrix, offsets: Matrix, initial: Any, size: int) -> Dense:
    if op.direction == "row":
        return offset_by(op._replace(direction="col"), storage.dense(x).T, storage.dense(offsets).T, initial, size).T
    tops = range(0, x.shape[0] or 1, size)
    starts = [initial, *storage.dense(offsets[: len(tops) - 1])]
    return np.concatenate([continued(op, x[top : top + size], start) for top, start in zip(tops, starts, strict=True)])
