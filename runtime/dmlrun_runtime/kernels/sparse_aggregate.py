"""Aggregates of a sparse matrix: those of its stored cells, corrected for the zeros that it leaves out."""

from __future__ import annotations

from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from dmlrun_runtime import storage
from dmlrun_runtime.aggregate_op import Fold
from dmlrun_runtime.native.formulas import add_exactly
from dmlrun_runtime.native.loop import native
from dmlrun_runtime.native.primitives import Array
from dmlrun_runtime.sums import compensated
from dmlrun_runtime.two_sum import restored
from dmlrun_runtime.values import Sparse, array_module

_UFUNCS = {"PROD": np.multiply, "MIN": np.minimum, "MAX": np.maximum}
_SECONDS_SAVED = 20e-9  # for each stored cell


@native
def _add_by_group(rows: int, starts: Array, columns: Array, values: Array, by_row: bool, sums: Array) -> None:
    """Each group has its total, and then what rounding lost."""
    for row in range(rows):
        if by_row:
            total, lost = 0.0, 0.0
            for at in range(starts[row], starts[row + 1]):
                total, lost = add_exactly(total, lost, values[at])
            sums[2 * row], sums[2 * row + 1] = total, lost
        else:
            for at in range(starts[row], starts[row + 1]):
                place = 2 * columns[at]
                sums[place], sums[place + 1] = add_exactly(sums[place], sums[place + 1], values[at])


class _Groups:
    """The stored cells of a matrix, by row, by column or all together."""

    def __init__(self, x: Sparse, axis: int | None) -> None:
        self.xp = array_module(x)
        self.whole = axis is None
        self.count = 1 if axis is None else x.shape[1 - axis]
        self.size = x.shape[0] * x.shape[1] if axis is None else x.shape[axis]
        self._by_row = axis == 1
        self._x = x

    @cached_property
    def of_cell(self) -> Any:
        return 0 if self.whole else storage.stored_rows(self._x) if self._by_row else self._x.indices

    def zeros(self) -> Any:
        if self._by_row:
            return self.size - self.xp.diff(self._x.indptr)
        return self.size - (self._x.nnz if self.whole else self.xp.bincount(self.of_cell, minlength=self.count))

    def sum(self, values: Any) -> Any:
        if self.whole:
            return compensated(values, None).reshape(1)
        if self.xp is np and _add_by_group.pays(len(values) * _SECONDS_SAVED):
            sums = np.zeros((self.count, 2))
            starts, columns = np.ascontiguousarray(self._x.indptr), np.ascontiguousarray(self._x.indices)
            _add_by_group(len(starts) - 1, starts, columns, np.ascontiguousarray(values), self._by_row, sums)
            return restored(sums[:, 0], sums[:, 1])
        plain = self.xp.bincount(self.of_cell, values, self.count)
        # As in sums.by_splitting, with a grid for each group.
        grid = (2.0 ** np.ceil(np.log2(4 * self.xp.bincount(self.of_cell, abs(values), self.count))))[self.of_cell]
        high = (values + grid) - grid
        split = self.xp.bincount(self.of_cell, high, self.count) + self.xp.bincount(
            self.of_cell, values - high, self.count
        )
        return np.where(np.isfinite(split), split, plain).astype(np.float64)

    def fold(self, ufunc: np.ufunc, initial: float, values: Any) -> Any:
        if self.whole:
            return ufunc.reduce(values, initial=initial, keepdims=True)
        folded = self.xp.full(self.count, initial)
        if self._by_row and self.xp is np:
            starts = self._x.indptr
            occupied = starts[:-1] < starts[1:]
            folded[occupied] = ufunc.reduceat(values, starts[:-1][occupied])
        else:
            ufunc.at(folded, self.of_cell, values)
        return folded


def reduce(fold: Fold, x: Sparse, axis: int | None) -> Any:
    groups, values, function = _Groups(x, axis), x.data, fold.function
    if ufunc := _UFUNCS.get(function):
        stored = groups.fold(ufunc, fold.initial, values)
        result = np.where(groups.zeros() > 0, ufunc(stored, 0.0), stored)
    else:
        result = groups.sum(values * values if function == "SUM_SQ" else values)
        if function in ("MEAN", "VAR"):
            result = result / groups.size
        if function == "VAR":
            squares = groups.sum((values - result[groups.of_cell]) ** 2) + groups.zeros() * result**2
            result = squares / (groups.size - 1) if groups.size > 1 else np.zeros_like(squares)
    return result[0] if axis is None else result.reshape((-1, 1) if axis == 1 else (1, -1))


def last_largest(x: Sparse) -> tuple[Any, Any]:
    """For each row, the column from 0 of the last largest cell that is not NaN, and that cell."""
    xp, (rows, cols) = array_module(x), x.shape
    of_cell, stored = storage.stored_rows(x), xp.diff(x.indptr)
    best = xp.where(stored < cols, 0.0, -inf)
    np.fmax.at(best, of_cell, x.data)
    columns = xp.zeros(rows, xp.int64)
    is_best = x.data == best[of_cell]
    np.maximum.at(columns, of_cell[is_best], x.indices[is_best])
    # The last zero that is not stored comes just before the run of stored cells that ends the row.
    in_final_run = x.indices - xp.arange(x.nnz) == cols - x.indptr[1:][of_cell]
    last_gap = cols - 1 - xp.bincount(of_cell[in_final_run], minlength=rows)
    return xp.where(best == 0, xp.maximum(columns, last_gap), columns), best
