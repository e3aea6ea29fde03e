"""Aggregates of a sparse matrix: those of its stored cells, corrected for the zeros that it leaves out."""

from __future__ import annotations

from math import inf
from typing import Any

import numpy as np

from dmlrun_runtime.core import rates, storage
from dmlrun_runtime.core.aggregate_op import MAX, MEAN, MIN, PROD, VAR, Fold
from dmlrun_runtime.core.locks import cached_property
from dmlrun_runtime.core.values import Sparse
from dmlrun_runtime.jit.parallel_loop import Merge, PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.jit.two_sum import add_exactly, restored
from dmlrun_runtime.kernels.matmul import sparse_rows
from dmlrun_runtime.kernels.matmul.sparse_rows import rows_of
from dmlrun_runtime.numerics import sums

UFUNCS = {PROD: np.multiply, MIN: np.minimum, MAX: np.maximum}


@parallel_loop
def _add_by_group(
    first: int, last: int, rows: int, starts: Array, columns: Array, values: Array,
    squared: bool, by_row: bool, pairs: Array,
) -> None:  # fmt: skip
    """Each group has its total, and then what rounding lost."""
    top, bottom = rows_of(first, last, rows, starts)
    for row in range(top, bottom):
        total, lost = 0.0, 0.0
        for at in range(starts[row], starts[row + 1]):
            term = values[at] * values[at] if squared else values[at]
            if by_row:
                total, lost = add_exactly(total, lost, term)
            else:
                place = 2 * columns[at]
                pairs[place], pairs[place + 1] = add_exactly(pairs[place], pairs[place + 1], term)
        if by_row:
            pairs[2 * row], pairs[2 * row + 1] = total, lost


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
        if not self.is_total and _add_by_group.should_compile(len(values) * 2 * rates.SEARCH):
            return restored(*self._sum_natively(np.ascontiguousarray(values), squared), divisor)
        terms = values * values if squared else values
        if self.is_total:
            return np.atleast_1d(sums.compensated(terms, None, divisor))
        return sums.by_bin(self.of_cell, terms, self.count, divisor)

    def _sum_natively(self, values: Any, squared: bool) -> tuple[Any, Any]:
        by_row, count = self._by_row, self.count
        split = sparse_rows.split(self._x, len(values), 0 if by_row else count, 2)
        out: Any = np.empty(2 * count) if by_row else PerPart.zeros(split, count, 2)
        _add_by_group(split, *sparse_rows.structure(self._x), values, squared, by_row, out)
        pairs = out if by_row else out.merged(Merge.PAIRS, 0, 2 * count)
        return pairs[::2], pairs[1::2]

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
