"""What a site works out of its part, for the coordinator to merge."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime import partials
from dmlrun_runtime.aggregate_op import AggregateOp
from dmlrun_runtime.errors import ArgumentError, ShapeError
from dmlrun_runtime.frames.columns import NumberColumn, column_of
from dmlrun_runtime.frames.frame import Frame
from dmlrun_runtime.frames.transform.encode import word_counts
from dmlrun_runtime.values import Dense, Matrix, describe


def partial(x: Matrix, aggregate: AggregateOp) -> Matrix:
    if aggregate.fold.partial_opcode is None:
        raise ArgumentError(f"{aggregate.opcode} has no partial result")
    return partials.of_block(aggregate, x)


def ranks(left: Dense, right: Dense) -> Matrix:
    """The weight of the values up to each bound. NaN is the greatest."""
    if left.shape[1] != 2:
        raise ShapeError(f"qrank needs sorted values and their weights, found {describe(left)}")
    return np.append(0.0, np.cumsum(left[:, 1]))[np.searchsorted(left[:, 0], right, side="right")]


def words(x: Frame) -> Frame:
    """A row for each distinct value of a column, in the order of their first rows."""
    if x.shape[1] != 1:
        raise ShapeError(f"wordcounts needs one column, found {describe(x)}")
    counts = word_counts(x.columns[0])
    return Frame([column_of([*counts]), NumberColumn(np.array([*counts.values()], np.int64))], ("word", "count"))
