"""Compensated sums of powers of cells, by the group of their row."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.values import Dense, Sparse
from dmlrun_runtime.jit.parallel_loop import Merge, PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import Array, add_pair
from dmlrun_runtime.jit.two_sum import lost_in_sum, restored
from dmlrun_runtime.kernels.matmul import sparse_rows
from dmlrun_runtime.kernels.matmul.sparse_rows import rows_of
from dmlrun_runtime.kernels.statistics.moments import power
from dmlrun_runtime.numerics.sums import by_bin

_ROWS_PER_PRIVATE_GROUP = 8  # each thread has a table of its own, which must be small beside its share of the rows


class Grouping:
    """Groups count from 1 and none is lower. A row whose group is beyond `count` is left out."""

    def __init__(self, groups: Dense, count: int, weights: Dense | None) -> None:
        self.groups = groups
        self.count = count
        self.weights = weights

    def labels(self) -> Any:
        """Numbers the groups from 0. The rows that are left out have the label `count`."""
        return np.minimum(self.groups, self.count + 1).astype(np.intp) - 1

    def totals(self) -> Dense:
        """The weight of each group, as a column."""
        return self.sums(np.empty((len(self.groups), 0)))[1]

    def sums(self, x: Dense, order: int = 1, centres: Dense | None = None) -> tuple[Dense, Dense]:
        """The weighted sums of (cell - its group's centre) ^ order, and the weight of each group."""
        if _add_rows.should_compile((x.size + len(x)) * rates.SEARCH):
            return self._sums_natively(x, order, np.zeros((self.count, x.shape[1])) if centres is None else centres)
        labels = self.labels()
        terms = power(x if centres is None else x - centres.take(labels, axis=0, mode="clip"), order)
        if self.weights is not None:
            terms = terms * self.weights[:, None]
        cols = x.shape[1]
        sums = by_bin(cell_bins(labels, cols), terms.ravel(), (self.count + 1) * cols)
        totals = np.bincount(labels, self.weights, self.count + 1)[:-1, None].astype(np.float64)
        return sums.reshape(self.count + 1, cols)[:-1], totals

    def sparse_sums(self, x: Sparse) -> Dense | None:
        """The weighted sums of stored cells as a dense table, or None if machine code would not pay."""
        if not _add_stored_cells.should_compile(x.nnz * rates.SEARCH):
            return None
        weighted, cells = self.weights is not None, self.count * x.shape[1]
        inputs = map(np.ascontiguousarray, (x.data, self.groups, self.weights if weighted else np.ones(1)))
        split = sparse_rows.split(x, x.nnz, cells, 2)
        sums = PerPart.zeros(split, cells, 2)
        _add_stored_cells(split, *sparse_rows.structure(x), *inputs, sums, x.shape[1], self.count, int(weighted))
        pairs = sums.merged(Merge.PAIRS, 0, 2 * cells)
        return restored(pairs[::2], pairs[1::2]).reshape(self.count, x.shape[1])

    def _sums_natively(self, x: Dense, order: int, centres: Dense) -> tuple[Dense, Dense]:
        rows, cols = x.shape
        weighted = self.weights is not None
        inputs = [*map(np.ascontiguousarray, (x, self.groups, self.weights if weighted else np.ones(1), centres))]
        cells, most_threads = self.count * cols, rows // (_ROWS_PER_PRIVATE_GROUP * max(self.count, 1))
        split = parallel.split(rows, x.size + rows, 2 * cells + self.count, most_threads)
        sums, totals = PerPart.zeros(split, 2, cells), PerPart.zeros(split, self.count)
        _add_rows(split, *inputs, sums, totals, cols, self.count, order, int(weighted))
        return restored(*sums.merged(Merge.COMPENSATED, 0, cells).reshape(2, self.count, cols)), totals.total()[:, None]


def cell_bins(labels: Any, cols: int) -> Any:
    """Gives each cell its place in a flat table with a row for each label."""
    return labels if cols == 1 else (labels[:, None] * cols + np.arange(cols)).ravel()


@parallel_loop
def _add_rows(
    start: int, stop: int, x: Array, groups: Array, weights: Array, centres: Array, sums: Array, totals: Array,
    cols: int, count: int, order: int, weight_step: int,
) -> None:  # fmt: skip
    """The second half of `sums` has what rounding lost."""
    for row in range(start, stop):
        if groups[row] < count + 1.0:
            group = int(groups[row]) - 1
            weight = weights[row * weight_step]
            totals[group] = totals[group] + weight
            for col in range(cols):
                at = group * cols + col
                deviation = x[row * cols + col] - centres[at]
                term = weight * deviation
                for _ in range(1, order):
                    term = term * deviation
                before = sums[at]
                sums[at] = before + term
                sums[count * cols + at] += lost_in_sum(before, term, before + term)


@parallel_loop
def _add_stored_cells(
    first: int, last: int, rows: int, starts: Array, columns: Array, values: Array, groups: Array, weights: Array,
    sums: Array, cols: int, count: int, weight_step: int,
) -> None:  # fmt: skip
    """Each sum is followed by what rounding lost."""
    top, bottom = rows_of(first, last, rows, starts)
    for row in range(top, bottom):
        if groups[row] < count + 1.0:
            base, weight = (int(groups[row]) - 1) * cols, weights[row * weight_step]
            for cell in range(starts[row], starts[row + 1]):
                at, term = 2 * (base + columns[cell]), weight * values[cell]
                add_pair(sums, at, term, lost_in_sum(sums[at], term, sums[at] + term))
