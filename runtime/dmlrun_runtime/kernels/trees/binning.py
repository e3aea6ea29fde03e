"""Turns each feature into small codes that keep its order.

A feature with few distinct values has a bin for each. Otherwise the bins are quantiles of a sample of the rows. Zero
has a bin to itself and weighs nothing in the quantiles, so storage changes no bin. The last bin holds NaN and +Inf.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import memory, parallel, storage
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, is_sparse
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import Array, floor, scratch
from dmlrun_runtime.kernels.layout.columns import Contiguous, sample_rows

# Trees have no NumPy form, and Python is too slow for even the smallest, so each loop claims steps that pay for LLVM.
STEPS = 1e6

_SAMPLE = 2**15  # rows
_MOST_SPAN = 254  # of whole numbers that are their own codes
_BLOCK = 512
_CELLS_PER_STORED = 16  # a matrix that is sparser than this keeps codes for its stored cells only
_ALWAYS_DENSE = 2**16  # cells


class Resolution(NamedTuple):
    """Numbers of bins, besides those of zero and NaN."""

    exact: int  # up to this many distinct values, each has a bin
    exact_ordinals: int  # the same for whole numbers from 1, as recoding and binning give
    quantiles: int
    strict: bool  # whether a row goes left if it is below a threshold, and not if it equals it


class Bands(NamedTuple):
    """A dense matrix that is elsewhere, and may be too large to come here. Only its codes do."""

    shape: tuple[int, int]
    each: Callable[[Callable[[slice, Dense], Any]], list[Any]]  # a function of the rows and cells of each band


class Bins:
    """The codes of a matrix, column by column. Feature f has `counts[f]` bins, from `starts[f]` in `lows` and `highs`.

    If it `is_sparse`, column f has the codes from `offsets[f]` to `offsets[f + 1]`, for the rows in `stored_rows`,
    and its other rows have `zero_codes[f]`.
    """

    def __init__(self, x: Matrix | Bands, resolution: Resolution) -> None:
        rows, features = x.shape
        self.rows: int = rows
        self.features: int = features
        self._strict = resolution.strict
        self.is_sparse, self.offsets, self.stored_rows = False, np.zeros(1, np.int64), np.zeros(1, np.int32)
        spans, lowest = np.zeros(features, np.int64), np.zeros(features)
        if not isinstance(x, Bands) and (not is_sparse(x) or rows * features <= _ALWAYS_DENSE):
            x = Contiguous.of(storage.dense(x)).array
            spans, lowest = _whole_ranges(x)
        self._choose(x, resolution, spans, lowest)
        edges = self._between(self.highs[:-1], self.lows[1:], self._owners[:-1])
        code_type = np.min_scalar_type(self.most - 1)
        tables = edges, self.starts, self.counts, spans, lowest
        if isinstance(x, Bands):
            memory.require(2 * rows * features * code_type.itemsize, f"binning a {rows}x{features} matrix")
            self.codes = np.hstack(x.each(lambda span, band: _encoded(band, tables, code_type)))
        elif is_sparse(x):
            self._encode_stored(x, edges, code_type)
        else:
            self.codes = _encoded(x, tables, code_type)

    def _encode_stored(self, x: Sparse, edges: Dense, code_type: np.dtype[Any]) -> None:
        rows, features = x.shape
        self.is_sparse = x.nnz * _CELLS_PER_STORED < rows * features
        columns = x.tocsc()
        offsets, stored_rows = columns.indptr.astype(np.int64), columns.indices.astype(np.int32, copy=False)
        self.codes = stored = np.empty(columns.nnz, code_type)
        split = parallel.split(features, 8 * columns.nnz)
        _encode_sparse.run(STEPS, split, columns.data, offsets, edges, self.starts, self.counts, stored)
        if self.is_sparse:
            self.offsets, self.stored_rows = offsets, stored_rows
        else:
            self.codes = np.repeat(self.zero_codes.astype(code_type), rows).reshape(features, rows)
            self.codes[np.repeat(np.arange(features), np.diff(offsets)), stored_rows] = stored

    def _choose(self, x: Matrix | Bands, resolution: Resolution, spans: Any, lowest: Dense) -> None:
        features = self.features
        begins, ends, distinct, self._is_ordinal = np.zeros((4, features), np.int64)
        values = np.empty(0)

        def survey(part: Matrix, columns: Any) -> None:
            nonlocal values
            more, bounds = _sorted_columns(part, columns)
            begins[columns], ends[columns] = bounds[:-1] + len(values), bounds[1:] + len(values)
            values = np.concatenate((values, more)) if len(values) else more
            split = parallel.split(len(columns), len(more))
            _survey.run(STEPS, split, columns, values, begins, ends, distinct, self._is_ordinal)

        def is_exact() -> Any:
            return distinct <= np.where(self._is_ordinal, resolution.exact_ordinals, resolution.exact)

        if len(columns := np.flatnonzero(spans == 0)):
            survey(_sampled(x), columns)
            # The sample may have missed a rare value. Where it has missed too many, its quantiles stand.
            if self.rows > _SAMPLE and len(columns := columns[is_exact()[columns]]):
                sampled = begins.copy(), ends.copy()
                survey(_distinct(x, columns) if isinstance(x, Bands) else x, columns)
                begins, ends = np.where(is_exact(), (begins, ends), sampled)
        self.is_exact = is_exact()
        room = np.where(self.is_exact, distinct + spans, resolution.quantiles) + 2
        self.starts, self._owners = np.cumsum(room) - room, np.repeat(np.arange(features), room)
        self.lows, self.highs = np.zeros((2, len(self._owners)))
        self.counts, self.zero_codes = np.zeros((2, features), np.int64)
        _fill_bins.run(
            STEPS, parallel.split(features, 2 * len(values)), values, begins, ends, self.is_exact, room, spans, lowest,
            self.starts, self.lows, self.highs, self.counts, self.zero_codes, self._is_ordinal,
        )  # fmt: skip
        self.most = int(self.counts.max())

    def thresholds(self, features: Any, left_codes: Any, right_codes: Any) -> Dense:
        """Gives the thresholds that part the values of one bin from those of a later one."""
        starts = self.starts[features]
        bounds = self._between(self.highs[starts + left_codes], self.lows[starts + right_codes], features)
        with np.errstate(over="ignore"):
            return np.nextafter(bounds, inf) if self._strict else bounds

    def _between(self, below: Dense, above: Dense, features: Any) -> Dense:
        """The greatest value that goes left: the midpoint, or `below` for an ordinal."""
        with np.errstate(invalid="ignore"):
            middle = below / 2 + above / 2
        if self._strict:
            middle = np.nextafter(middle, -inf)
        is_usable = (below <= middle) & (middle < above)
        if not self._strict:
            is_usable &= self._is_ordinal[features] == 0
        return np.where(above == inf, sys.float_info.max, np.where(is_usable, middle, below))


def _encoded(x: Dense, tables: tuple[Any, ...], code_type: np.dtype[Any]) -> Any:
    codes = np.empty(x.shape[::-1], code_type)
    split = parallel.split(-(-len(x) // _BLOCK), 4 * x.size)
    _encode_dense.run(STEPS, split, *Contiguous.of(x), *x.shape, *tables, codes)
    return codes


def _sampled(x: Matrix | Bands) -> Matrix:
    rows = x.shape[0]
    if not isinstance(x, Bands):
        return x if rows <= _SAMPLE else x[sample_rows(rows, _SAMPLE)]
    taken = np.arange(rows) if rows <= _SAMPLE else sample_rows(rows, _SAMPLE)
    return np.vstack(x.each(lambda span, band: band[taken[(taken >= span.start) & (taken < span.stop)] - span.start]))


def _distinct(x: Bands, columns: Any) -> Dense:
    """A matrix that has the distinct values of some columns, and is otherwise NaN."""
    by_band = x.each(lambda span, band: [np.unique(band[:, column]) for column in columns])
    merged = [np.unique(np.concatenate(parts)) for parts in zip(*by_band, strict=True)]
    values = np.full((max(map(len, merged)), x.shape[1]), np.nan)
    for column, some in zip(columns, merged, strict=True):
        values[: len(some), column] = some
    return values


def _sorted_columns(x: Matrix, columns: Any) -> tuple[Dense, Any]:
    """Sorts the columns' values, with at least one of any zeros, and gives where each begins and ends."""
    rows, count = x.shape[0], len(columns)
    if not is_sparse(x):
        memory.require_dense(count, rows)
        values = np.ascontiguousarray(x.T[columns])
        parallel.map_ranges(lambda first, last: values[first:last].sort(), count, 4 * values.size)
        return values.ravel(), np.arange(count + 1) * rows
    part = x if count == x.shape[1] else x[:, columns]
    with_zeros = np.flatnonzero(np.bincount(part.indices, minlength=count) < rows)
    cells, owners = np.r_[part.data, np.zeros(len(with_zeros))], np.r_[part.indices, with_zeros]
    order = np.argsort(cells)
    by_rank = type(part)((cells[order], owners[order], np.arange(len(cells) + 1)), (len(cells), count)).tocsc()
    return by_rank.data, by_rank.indptr.astype(np.int64)


def _whole_ranges(x: Dense) -> tuple[Any, Dense]:
    """Gives the length and start of each column's range. The length is 0 unless it is short and of whole numbers."""
    rows, features = x.shape
    split = parallel.split(rows, x.size, 2 * features)
    extremes = PerPart(split, 2 * features)
    _bound.run(STEPS, split, *Contiguous.of(x), features, extremes)
    lowest, minus_highest = extremes.cells.reshape(split.parts, -1)[:, : 2 * features].min(0).reshape(2, features)
    with np.errstate(over="ignore"):
        spans = -minus_highest - lowest + 1
    return np.where(spans <= _MOST_SPAN, spans, 0).astype(np.int64), lowest


@parallel_loop
def _bound(first: int, last: int, x: Array, row_step: int, column_step: int, features: int, least: Array) -> None:
    """The least of each column and of its negative, with -Inf for a cell that is not a whole number."""
    for at in range(2 * features):
        least[at] = inf
    for start in range(first, last, _BLOCK):
        for feature in range(features):
            low, high = least[feature], -least[features + feature]
            if low > -inf:
                is_whole = 1
                for row in range(start, min(start + _BLOCK, last)):
                    value = x[row * row_step + feature * column_step]
                    low, high = min(low, value), max(high, value)
                    is_whole &= int(value - floor(value) == 0.0)
                least[feature] = low if is_whole else -inf
                least[features + feature] = -high if is_whole else -inf


@parallel_loop
def _survey(
    first: int, last: int, columns: Array, values: Array, begins: Array, ends: Array, distinct: Array, is_ordinal: Array
) -> None:
    """Counts the distinct values other than zero, and leaves out the missing ones."""
    for at in range(first, last):
        feature = columns[at]
        begin, end = begins[feature], ends[feature]
        while end > begin and not values[end - 1] < inf:
            end -= 1
        count, ordinal, previous = 0, 1, 0.0
        for position in range(begin, end):
            value = values[position]
            count += int(value != previous) & int(value != 0.0)
            ordinal &= int(value >= 1.0) & int(value == floor(value))
            previous = value
        ends[feature], distinct[feature], is_ordinal[feature] = end, count, ordinal


@parallel_loop
def _fill_bins(
    first: int, last: int, values: Array, begins: Array, ends: Array, is_exact: Array, room: Array, spans: Array,
    lowest: Array, starts: Array, lows: Array, highs: Array, counts: Array, zero_codes: Array, is_ordinal: Array,
) -> None:  # fmt: skip
    for feature in range(first, last):
        start, count = starts[feature], spans[feature]
        if count:
            is_ordinal[feature] = int(lowest[feature] >= 1.0)
            for code in range(count):
                lows[start + code] = highs[start + code] = lowest[feature] + code
        else:
            count, zero = _group(
                values, begins[feature], ends[feature], is_exact[feature], room[feature] - 2, lows, highs, start
            )
            zero_codes[feature] = zero
        lows[start + count] = highs[start + count] = inf
        counts[feature] = count + 1


def _group(
    values: Array, at: int, end: int, is_exact: int, room: int, lows: Array, highs: Array, start: int
) -> tuple[int, int]:
    """Puts runs of equal values into `room` bins of about equal size. Gives their number with zero's, and its code."""
    left = 0
    for position in range(at, end):
        left += int(values[position] != 0.0)
    count, zero, held, share = 0, -1, 0, 0.0
    while at < end:
        value, run = values[at], 1
        while at + run < end and values[at + run] == value:
            run += 1
        at += run
        if value >= 0.0 and zero < 0:
            zero, held = count, 0
            count += 1
        if value != 0.0:
            # One bin is kept back for the values above zero.
            if held == 0 or is_exact or (max(held, run) >= share and room > int(zero < 0)):
                lows[start + count] = value
                held, share = 0, left / room
                count += 1
                room -= 1
            highs[start + count - 1] = value
            held += run
            left -= run
    return count + int(zero < 0), count if zero < 0 else zero


@parallel_loop
def _encode_dense(
    first: int, last: int, x: Array, row_step: int, column_step: int, rows: int, features: int, edges: Array,
    starts: Array, counts: Array, spans: Array, lowest: Array, codes: Array,
) -> None:  # fmt: skip
    values = scratch(_BLOCK)
    for top in range(first * _BLOCK, min(last * _BLOCK, rows), _BLOCK):
        size = min(_BLOCK, rows - top)
        for feature in range(features):
            source, target = top * row_step + feature * column_step, feature * rows + top
            if spans[feature]:
                low = lowest[feature]
                for at in range(size):
                    codes[target + at] = int(x[source + at * row_step] - low)
            else:
                for at in range(size):
                    values[at] = x[source + at * row_step]
                _search(values, 0, size, edges, starts[feature], counts[feature], codes, target)


@parallel_loop
def _encode_sparse(
    first: int, last: int, values: Array, offsets: Array, edges: Array, starts: Array, counts: Array, codes: Array
) -> None:
    for feature in range(first, last):
        end = offsets[feature + 1]
        for top in range(offsets[feature], end, _BLOCK):
            _search(values, top, min(_BLOCK, end - top), edges, starts[feature], counts[feature], codes, top)


def _search(values: Array, top: int, size: int, edges: Array, start: int, count: int, codes: Array, to: int) -> None:
    """Binary searches, a step of each in turn, so that none waits for its last load.

    The first step leaves a power of two, and the others add a shifted bit. LLVM would turn a product into a branch.
    """
    steps = 0
    while 2 << steps < count:
        steps += 1
    rest = count - (1 << steps)
    edge = edges[start + rest - 1]
    for at in range(size):
        codes[to + at] = 0 if values[top + at] <= edge else rest
    for shift in range(steps - 1, -1, -1):
        middle = start + (1 << shift) - 1
        for at in range(size):
            code = codes[to + at]
            codes[to + at] = code + (int(not values[top + at] <= edges[middle + code]) << shift)
