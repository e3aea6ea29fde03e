"""The distinct cells or rows of a matrix, in the order in which they first appear."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import AggregateOp
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, is_sparse, size_text
from dmlrun_runtime.kernels.aggregates.runs import runs_of
from dmlrun_runtime.kernels.distinct.hashing import distinct_whole_numbers, few_distinct, first_rows
from dmlrun_runtime.kernels.layout import append
from dmlrun_runtime.numerics import sorting

_BLOCK = 2**20  # cells that are sorted together


def unique(op: AggregateOp, x: Matrix) -> Matrix:
    """A column; or the values of each row or column, filled up with zeros."""
    if op.direction == "all":
        return first_appearances(cells_of(x)).reshape(-1, 1)
    if op.direction == "row":
        return _of_rows(x)
    return storage.settle(_of_rows(storage.sparse(x.T) if is_sparse(x) else x.T).T)


def union(left: Matrix, right: Matrix) -> Matrix:
    """The distinct rows of both."""
    if left.shape[1] != right.shape[1]:
        raise ShapeError(f"cannot join the rows of {size_text(left)} and {size_text(right)}")
    rows = append.bind([left, right], by_column=False)
    if rows.shape[1] == 1:
        return first_appearances(cells_of(rows)).reshape(-1, 1)
    if is_sparse(rows):
        return rows[_first_sparse_rows(rows)]
    if not rows.size:
        return rows[:1]
    if (positions := first_rows(rows)) is not None:
        distinct: Dense = sorting.taken(rows, positions)
        return distinct
    keys = np.ascontiguousarray(canonical(rows)).view(np.dtype((np.void, 8 * rows.shape[1])))
    return rows[np.sort(np.unique(keys.ravel(), return_index=True)[1])]


def cells_of(x: Matrix) -> Dense:
    """Lists the cells row by row, with only the first of the zeros that a sparse matrix leaves out."""
    if not is_sparse(x):
        return x.ravel()
    if x.nnz == x.shape[0] * x.shape[1]:
        return x.data
    places = storage.stored_rows(x).astype(np.int64) * x.shape[1] + x.indices
    return np.insert(x.data, np.count_nonzero(places == np.arange(x.nnz)), 0.0)


def run_starts(ordered: Dense) -> Any:
    """Which cells differ from the one before them, along the last axis, which ascends to any NaN."""
    starts = np.ones(ordered.shape, dtype=bool)
    before = ordered[..., :-1]
    starts[..., 1:] = (ordered[..., 1:] != before) & (before == before)
    return starts


def first_appearances(cells: Dense) -> Dense:
    if (few := few_distinct(cells)) is not None:
        return few
    if (whole := distinct_whole_numbers(cells)) is not None:
        return whole
    if (positions := first_rows(cells.reshape(-1, 1))) is not None:
        distinct: Dense = sorting.taken(cells, positions) + 0.0
        return distinct
    order = np.argsort(cells)
    firsts = np.zeros(len(cells), dtype=bool)
    firsts[np.minimum.reduceat(order, np.flatnonzero(run_starts(cells[order])))] = True
    return cells[firsts] + 0.0


def _of_rows(x: Matrix) -> Matrix:
    rows, cols = x.shape
    if not rows:
        return np.zeros((0, 0))
    if is_sparse(x) and cols:
        return _of_sparse_rows(x)
    step = max(1, _BLOCK // max(cols, 1))
    values, counts = [], []
    for start in range(0, rows, step):
        block = storage.dense(x[start : start + step])
        order = np.argsort(block, axis=1, kind="stable")
        firsts = np.empty(block.shape, dtype=bool)
        np.put_along_axis(firsts, order, run_starts(np.take_along_axis(block, order, axis=1)), axis=1)
        values.append(block[firsts])
        counts.append(firsts.sum(axis=1))
    widths = np.concatenate(counts)
    result = np.zeros((rows, widths.max()))
    result[np.arange(result.shape[1]) < widths[:, None]] = np.concatenate(values) + 0.0
    return result


def _of_sparse_rows(x: Sparse) -> Matrix:
    runs = runs_of(x)
    rows = runs.rows()
    order = np.lexsort((runs.values, rows))
    firsts = np.sort(order[run_starts(runs.values[order]) | run_starts(rows)])
    rows, values = rows[firsts], runs.values[firsts] + 0.0
    cols = np.arange(len(rows)) - np.searchsorted(rows, rows)
    result = storage.sparse((values, (rows, cols)), (x.shape[0], int(cols.max()) + 1))
    result.eliminate_zeros()
    return result if storage.prefers_sparse(x.shape[0], result.shape[1], result.nnz) else storage.dense(result)


def canonical(cells: Dense) -> Dense:
    """Gives all zeros the same bits, and all NaN too."""
    return np.where(np.isnan(cells), np.nan, cells + 0.0)


def _first_sparse_rows(x: Sparse) -> list[int]:
    x = x.copy()
    x.eliminate_zeros()
    cells = canonical(x.data)
    firsts: dict[tuple[bytes, bytes], int] = {}
    for row, part in enumerate(map(slice, x.indptr[:-1].tolist(), x.indptr[1:].tolist())):
        firsts.setdefault((x.indices[part].tobytes(), cells[part].tobytes()), row)
    return list(firsts.values())
