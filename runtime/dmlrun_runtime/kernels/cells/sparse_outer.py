"""An operator on every pair from a column and a row, where few pairs give anything but zero."""

from __future__ import annotations

from math import nan
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, array_module

LEAST_PAIRS = 2**22  # fewer take less memory and time than loading SciPy does
_LEAST_SIDE = 16  # with a shorter one, searching the longer takes more than computing every pair


def may_apply(op: CellOp, rows: int, cols: int) -> bool:
    """Whether ordinary vectors of these sizes, such as labels or indicators, could give a sparse result."""
    return _is_large(rows, cols) and (_is_equality(op) or op.scalar(0.0, 1.0) == op.scalar(1.0, 0.0) == 0)


def _is_large(rows: int, cols: int) -> bool:
    return rows * cols >= LEAST_PAIRS and min(rows, cols) >= _LEAST_SIDE


def apply(op: CellOp, left: Matrix, right: Matrix) -> Sparse | None:
    """Gives None if the result is better dense."""
    rows, cols = left.shape[0], right.shape[1]
    if not _is_large(rows, cols) or array_module(left) is not np:
        return None
    column, row = storage.dense(left)[:, 0], storage.dense(right)[0]
    if _is_equality(op):
        return _of_equal_pairs(column, row)
    # Each side meets a zero of the other, which also finds the NaN in 0 * NaN.
    zero = np.zeros(1)
    if op.array(column, zero).any() or op.array(zero, row).any():
        return None
    return _of_nonzero_pairs(op, column, row)


def _is_equality(op: CellOp) -> bool:
    return op.scalar_rule == "comparison" and [other for other in (-1.0, 0.0, 1.0, nan) if op.scalar(0.0, other)] == [0]


def _of_equal_pairs(column: Dense, row: Dense) -> Sparse | None:
    order = np.argsort(row, kind="stable")
    ordered = row[order]
    firsts = ordered.searchsorted(column, "left")
    lengths = np.where(np.isnan(column), 0, ordered.searchsorted(column, "right") - firsts)
    if (starts := _row_starts(lengths, len(row))) is None:
        return None
    columns = order[np.repeat(firsts - starts[:-1], lengths) + np.arange(starts[-1])]
    return storage.sparse((np.ones(len(columns)), columns.astype(starts.dtype), starts), (len(column), len(row)))


def _of_nonzero_pairs(op: CellOp, column: Dense, row: Dense) -> Sparse | None:
    is_set, columns = column != 0, np.flatnonzero(row)
    if (starts := _row_starts(is_set * len(columns), len(row))) is None:
        return None
    values = op.array(*np.broadcast_arrays(column[is_set, None], row[columns]))
    columns = np.tile(columns.astype(starts.dtype), len(values))
    return storage.sparse((values.ravel(), columns, starts), (len(column), len(row)))


def _row_starts(lengths: Any, cols: int) -> Any:
    """Gives where rows with so many stored cells start, or None if they are too many for a sparse matrix."""
    rows, count = len(lengths), int(lengths.sum())
    if not storage.prefers_sparse(rows, cols, count):
        return None
    memory.require(count * 32, f"a {rows}x{cols} matrix with {count:,} non-zeros")
    return np.append(0, np.cumsum(lengths)).astype(np.int32 if count <= memory.MAX_DIMENSION else np.int64)
