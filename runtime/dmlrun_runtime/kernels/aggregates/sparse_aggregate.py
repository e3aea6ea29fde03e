"""Aggregates of a sparse matrix: those of its stored cells, corrected for the zeros that it leaves out."""

from __future__ import annotations

from math import inf
from typing import Any

import numpy as np

from dmlrun_runtime.core import rates, storage
from dmlrun_runtime.core.aggregate_op import MAX, MEAN, MIN, PROD, VAR, Fold
from dmlrun_runtime.core.locks import cached_property
from dmlrun_runtime.core.values import Sparse
from dmlrun_runtime.jit.fusion.blocks import sum_of
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.matmul import sparse_rows
from dmlrun_runtime.kernels.matmul.sparse_rows import rows_of
from dmlrun_runtime.kernels.statistics.group_sums import Grouping
from dmlrun_runtime.numerics import sums

UFUNCS = {PROD: np.multiply, MIN: np.minimum, MAX: np.maximum}


@parallel_loop
def _add_rows(
    first: int, last: int, rows: int, starts: Array, values: Array, squared: bool, divisor: int, out: Array
) -> None:
    top, bottom = rows_of(first, last, rows, starts)
    for row in range(top, bottom):
        out[row] = sum_of(values, starts[row], starts[row + 1] - starts[row], 1, squared != 0, divisor)


class _Groups:
    """The stored cells of a matrix, by row, by column or all together."""

    def __init__(self, x: Sparse, axis: int | None) -> None:
        self.is_total = axis is None
        self.count = 1 if axis is None else x.shape[1 - axis]
        self.size = x.shape[0] * x.shape[1] if axis is None else x.shape[axis]
        self._by_row = axis == 1
        self._x = x

    @cached_property
    def of_cell(self) -> Any:
        return 0 if self.is_total else storage.stored_rows(self._x) if self._by_row else self._x.indices

    def zeros(self) -> Any:
        if self._by_row:
            return self.size - np.diff(self._x.indptr)
        return self.size - (self._x.nnz if self.is_total else np.bincount(self.of_cell, minlength=self.count))

    def sum(self, values: Any, divisor: int = 1, squared: bool = False) -> Any:
        if not self.is_total and (totals := self._sum_natively(values, divisor, squared)) is not None:
            return totals
        terms = values * values if squared else values
        if self.is_total:
            return np.atleast_1d(sums.compensated(terms, None, divisor))
        return sums.by_bin(self.of_cell, terms, self.count, divisor)

    def _sum_natively(self, values: Any, divisor: int, squared: bool) -> Any:
        if not self._by_row:
            columns = Grouping(self._x.indices, self.count, None, lowest=0)
            totals = columns.native_sums(values[:, None], 1 + squared, divisor=divisor)
            return None if totals is None else totals[:, 0]
        if not _add_rows.should_compile(len(values) * 2 * rates.SEARCH):
            return None
        out, (rows, starts, _) = np.empty(self.count), sparse_rows.structure(self._x)
        split = sparse_rows.split(self._x, len(values))
        _add_rows(split, rows, starts, np.ascontiguousarray(values), squared, divisor, out)
        return out

    def fold(self, ufunc: np.ufunc, initial: float, values: Any) -> Any:
        if self.is_total:
            return ufunc.reduce(values, initial=initial, keepdims=True)
        folded = np.full(self.count, initial)
        if self._by_row:
            starts = self._x.indptr
            occupied = starts[:-1] < starts[1:]
            folded[occupied] = ufunc.reduceat(values, starts[:-1][occupied])
        else:
            ufunc.at(folded, self.of_cell, values)
        return folded


def reduce(fold: Fold, x: Sparse, axis: int | None) -> Any:
    """The caller has applied the fold's term, unless that is the square in a sum."""
    groups, values, reducer = _Groups(x, axis), x.data, fold.reducer
    if ufunc := UFUNCS.get(reducer):
        stored = groups.fold(ufunc, fold.initial, values)
        result = np.where(groups.zeros() > 0, ufunc(stored, 0.0), stored)
    elif reducer is VAR:
        means = groups.sum(values, groups.size)
        squares = groups.sum((values - means[groups.of_cell]) ** 2) + groups.zeros() * means * means
        result = squares / (groups.size - 1) if groups.size > 1 else np.zeros_like(squares)
    else:
        result = groups.sum(values, groups.size if reducer is MEAN else 1, squared=fold.power == 2)
    return result[0] if axis is None else result.reshape((-1, 1) if axis == 1 else (1, -1))


def last_largest(x: Sparse) -> tuple[Any, Any]:
    """Finds for each row the column from 0 of the last largest cell that is not NaN, and that cell."""
    rows, cols = x.shape
    of_cell, stored = storage.stored_rows(x), np.diff(x.indptr)
    best = np.where(stored < cols, 0.0, -inf)
    np.fmax.at(best, of_cell, x.data)
    columns = np.zeros(rows, np.int64)
    is_best = x.data == best[of_cell]
    np.maximum.at(columns, of_cell[is_best], x.indices[is_best])
    # The last zero that is not stored comes just before the run of stored cells that ends the row.
    in_final_run = x.indices - np.arange(x.nnz) == cols - x.indptr[1:][of_cell]
    last_gap = cols - 1 - np.bincount(of_cell[in_final_run], minlength=rows)
    return np.where(best == 0, np.maximum(columns, last_gap), columns), best
