"""Compensated sums of powers of cells, by the group of their row."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, parallel, rates
from dmlrun_runtime.core.values import Dense, Sparse
from dmlrun_runtime.jit.parallel_loop import Merge, ParallelLoop, PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import Array, add_pair, prefetch, scratch
from dmlrun_runtime.jit.two_sum import lost_in_sum, restored, rounded
from dmlrun_runtime.kernels.matmul import sparse_rows
from dmlrun_runtime.kernels.matmul.sparse_rows import rows_of
from dmlrun_runtime.kernels.statistics.moments import power
from dmlrun_runtime.numerics.sums import by_bin

_ROWS_PER_PRIVATE_GROUP = 8  # each thread has a table of its own, which must be small beside its share of the rows
_CACHED_CELLS = 2**17  # of a table; threads share a larger one, in which each has its own groups
_MOST_EXACT_ROWS, _LARGEST_EXACT_MEAN = 2**26, 1e290  # for `mean_of`
_BY_COUNT = 0  # as a divisor
_BLOCK = 2**8  # rows, among which a thread lists those of its groups

# Each compiled loop has its own values for these.
ORDER: Any = None
ONE_COLUMN: Any = None


class Grouping:
    """Groups count from `lowest` and none is lower. A row whose group is beyond the first `count` is left out."""

    def __init__(self, groups: Any, count: int, weights: Dense | None, lowest: int = 1) -> None:
        self.groups = groups
        self.count = count
        self.weights = weights
        self._lowest = lowest

    def labels(self) -> Any:
        """Numbers the groups from 0. The rows that are left out have the label `count`."""
        return np.minimum(self.groups, self.count + self._lowest).astype(np.intp) - self._lowest

    def totals(self) -> Dense:
        """The weight of each group, as a column."""
        return self.sums(np.empty((len(self.groups), 0)))[1]

    def sums(self, x: Dense, order: int = 1, centres: Dense | None = None) -> tuple[Dense, Dense]:
        """The weighted sums of (cell - its group's centre) ^ order, and the weight of each group."""
        if (both := self.native_sums(x, order, centres, weighs=True)) is not None:
            return both[:, :-1], both[:, -1:]
        labels = self.labels()
        terms = power(x if centres is None else x - centres.take(labels, axis=0, mode="clip"), order)
        if self.weights is not None:
            terms = terms * self.weights[:, None]
        cols = x.shape[1]
        sums = by_bin(cell_bins(labels, cols), terms.ravel(), (self.count + 1) * cols)
        totals = np.bincount(labels, self.weights, self.count + 1)[:-1, None].astype(np.float64)
        return sums.reshape(self.count + 1, cols)[:-1], totals

    def exact_means(self, x: Dense) -> Dense | None:
        """The means, if one pass can find them so exactly that equal values do not differ from theirs."""
        if self.weights is not None or len(x) > _MOST_EXACT_ROWS:
            return None
        both = self.native_sums(x, weighs=True, divisor=_BY_COUNT)
        return both[:, :-1] if both is not None and (abs(both) < _LARGEST_EXACT_MEAN).all() else None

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

    def native_sums(
        self, x: Dense, order: int = 1, centres: Dense | None = None, weighs: bool = False, divisor: int = 1
    ) -> Dense | None:
        """The sums, and if it `weighs` the weights as one more column. None if machine code would not pay."""
        (rows, cols), count = x.shape, self.count
        loop, cells = _compiled(order, cols == 1), count * (cols + weighs)
        if not loop.should_compile((x.size + rows) * rates.SEARCH):
            return None
        optional = np.ones(1) if self.weights is None else self.weights, np.zeros(1) if centres is None else centres
        inputs = [*map(np.ascontiguousarray, (x, self.groups, *optional))]
        flags = self.weights is not None, centres is not None, weighs
        shares = 2 * cells > _CACHED_CELLS or rows < _ROWS_PER_PRIVATE_GROUP * count
        if shares:
            threads = min(parallel.native_threads_for(x.size + rows), count)
            table: Any = buffers.empty((2 * cells,))
            split = parallel.Split(count, threads, threads)
        else:
            most_threads = rows // (_ROWS_PER_PRIVATE_GROUP * max(count, 1))
            table = PerPart(split := parallel.split(rows, x.size + rows, 2 * cells, most_threads), 2 * cells)
        loop(split, shares, *inputs, *flags, rows, cols, count, self._lowest, table)
        pairs = table if shares else table.merged(Merge.PAIRS, 0, 2 * cells)
        out = buffers.empty((count, cols + weighs))
        _round(parallel.split(count, cells), pairs, cols, weighs, divisor, out)
        return out


def cell_bins(labels: Any, cols: int) -> Any:
    """Gives each cell its place in a flat table with a row for each label."""
    return labels if cols == 1 else (labels[:, None] * cols + np.arange(cols)).ravel()


@cache
def _compiled(order: int, one_column: bool) -> ParallelLoop:
    return parallel_loop(_add_rows, ORDER=order, ONE_COLUMN=int(one_column))


def _add_rows(
    first: int, last: int, shares: int, x: Array, groups: Array, weights: Array, centres: Array,
    weight_step: int, centred: int, weighs: int, rows: int, columns: int, count: int, lowest: int, table: Array,
) -> None:  # fmt: skip
    """A part has some groups if it `shares` the table, and otherwise some rows. What rounding lost follows each sum."""
    cols = 1 if ONE_COLUMN else columns
    width, listed = 2 * (cols + weighs), scratch(_BLOCK)
    low, high, stop = first if shares else 0, last if shares else count, rows if shares else last
    for at in range(low * width, high * width):
        table[at] = 0.0
    for top in range(0 if shares else first, stop, _BLOCK):
        length = min(_BLOCK, stop - top)
        if shares:
            length = _list_rows(groups, top, top + length, low + lowest, high + lowest, listed)
            for at in range(length):
                prefetch(table, (int(groups[int(listed[at])]) - lowest) * width)
        for at in range(length):
            row = int(listed[at]) if shares else top + at
            if groups[row] < count + lowest:
                group, weight = int(groups[row]) - lowest, weights[row * weight_step]
                if weighs:
                    table[group * width + 2 * cols] += weight
                for col in range(cols):
                    deviation = x[row * cols + col] - centres[(group * cols + col) * centred]
                    term = weight * deviation
                    for _ in range(1, ORDER):
                        term = term * deviation
                    place = group * width + 2 * col
                    add_pair(table, place, term, lost_in_sum(table[place], term, table[place] + term))


def _list_rows(groups: Array, top: int, bottom: int, low: int, high: int, listed: Array) -> Any:
    length = 0
    for row in range(top, bottom):
        listed[length] = row
        length += int(groups[row] < high) - int(groups[row] < low)
    return length


@parallel_loop
def _round(first: int, last: int, pairs: Array, cols: int, weighs: int, divisor: int, out: Array) -> None:
    if weighs:
        for start in range(first * (cols + 1), last * (cols + 1), cols + 1):
            weight = out[start + cols] = pairs[2 * (start + cols)]
            for at in range(start, start + cols):
                out[at] = rounded(
                    pairs[2 * at], pairs[2 * at + 1], max(int(weight), 1) if divisor == _BY_COUNT else divisor
                )
    else:
        for at in range(first * cols, last * cols):
            out[at] = rounded(pairs[2 * at], pairs[2 * at + 1], divisor)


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
