"""What a site works out of its part, for the coordinator to merge, and how it widens a part of a frame."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.aggregate_op import AggregateOp
from dmlrun_runtime.core.errors import ArgumentError, BoundsError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, describe, is_sparse
from dmlrun_runtime.kernels.aggregates import partials
from dmlrun_runtime.kernels.frames.columns import Column, NumberColumn, column_of
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.stacking import too_long_for_fp32
from dmlrun_runtime.kernels.frames.transform.encode import word_counts
from dmlrun_runtime.kernels.frames.transform.mean import total_of
from dmlrun_runtime.tiled import columns


def partial(x: Matrix, aggregate: AggregateOp, first_column: int = 1) -> Matrix:
    if aggregate.fold.partial_opcode is None:
        raise ArgumentError(f"{aggregate.opcode} has no partial result")
    return partials.of_block(aggregate, x, first_column)


def ranks(left: Dense, right: Dense) -> Matrix:
    """The weight of the values up to each bound. NaN is the greatest."""
    if left.shape[1] != 2:
        raise ShapeError(f"qrank needs sorted values and their weights, found {describe(left)}")
    return np.append(0.0, np.cumsum(left[:, 1]))[np.searchsorted(left[:, 0], right, side="right")]


def rows_at(left: Matrix, right: Dense) -> Matrix:
    if right.shape[1] != 1:
        raise ShapeError(f"rowsat needs a column of row numbers, found {describe(right)}")
    if not ((right >= 1) & (right <= left.shape[0]) & (right == np.floor(right))).all():
        raise BoundsError(f"rowsat needs whole numbers from 1 to {left.shape[0]}")
    rows = right[:, 0].astype(np.intp) - 1
    cells = int(np.diff(left.indptr)[rows].sum()) * 2 if is_sparse(left) else len(rows) * left.shape[1]
    memory.require(8 * cells, "the rows of rowsat")
    return left[rows]


def words(x: Frame) -> Frame:
    """A row for each distinct value of a column, in the order of their first rows."""
    counts = word_counts(_only_column(x, "wordcounts"))
    return Frame([column_of([*counts]), NumberColumn(np.array([*counts.values()], np.int64))], ("word", "count"))


def total(x: Frame) -> Frame:
    """As text, since no double holds the exact sum."""
    found = total_of(_only_column(x, "coltotal").numbers())
    return Frame((column_of([str(each)]) for each in found), found._fields)


def _only_column(x: Frame, opcode: str) -> Column:
    if x.shape[1] != 1:
        raise ShapeError(f"{opcode} needs one column, found {describe(x)}")
    return x.columns[0]


def header(x: Frame) -> Frame:
    return Frame(x.header.columns, x.given_names)  # a value to impute may be a cell's


def marks(x: Frame) -> Matrix:
    """For each column, whether a cell of it keeps those in other parts from becoming FP32."""
    return np.array([[*map(too_long_for_fp32, x.columns)]], np.float64)


def widened(left: Frame, right: Frame) -> Frame:
    if left.shape[1] != right.shape[1]:
        raise ShapeError(f"colwiden needs equal numbers of columns, found {describe(left)} and {describe(right)}")
    return columns.widened(left, right)
