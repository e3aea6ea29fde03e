"""Native loops that line up the stored cells of two sparse matrices, and drop the zeros of a result."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.values import Sparse, array_module
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array

_BAND_CELLS = 2**15  # stored ones, whose pairs stay in the cache


def should_merge_natively(a: Sparse, b: Sparse) -> bool:
    return array_module(a) is np and _pair_up.should_compile((a.nnz + b.nnz) * 4 * rates.SEARCH)


def merged(function: Callable[[Any, Any], Any], a: Sparse, b: Sparse) -> Sparse:
    """`function` of each pair of cells, where it gives zero for two zeros."""
    rows, work = a.shape[0], a.indptr.astype(np.int64) + b.indptr
    edges = np.unique(np.searchsorted(work[:-1], np.arange(0, work[-1] + 1, _BAND_CELLS))).tolist()
    bands = [(top, bottom) for top, bottom in zip(edges, [*edges[1:], rows], strict=True) if top < bottom]
    arrays = [np.ascontiguousarray(each) for x in (a, b) for each in (x.indptr, x.indices, x.data)]
    index_type = np.int32 if max(work[-1], a.shape[1]) < 2**31 else np.int64
    counts, zero = np.zeros(rows + 1, index_type), np.zeros(1)

    def band(top: int, bottom: int) -> tuple[Any, Any]:
        # A cell that only one side stores is left out if no such cell counts, as in a product of finite numbers.
        keeps_a = function(a.data[a.indptr[top] : a.indptr[bottom]], zero).any()
        keeps_b = function(zero, b.data[b.indptr[top] : b.indptr[bottom]]).any()
        most = work[bottom] - work[top] + 1
        columns, left, right = np.empty(most, index_type), np.empty(most), np.empty(most)
        lengths = counts[top + 1 : bottom + 1]
        count = _pair_up(top, bottom, *arrays, keeps_a, keeps_b, lengths, columns, left, right)
        values = function(left[:count], right[:count])
        count = _drop_zeros(len(lengths), lengths, columns, values, columns, values)
        return columns[:count].copy(), values[:count].copy()

    parts = parallel.map_ranges(lambda first, last: [band(*each) for each in bands[first:last]], len(bands), work[-1])
    columns, values = map(np.concatenate, zip(*(piece for part in parts for piece in part), strict=True))
    return _matrix(a, values, columns, counts)


def without_zeros(x: Sparse, nonzeros: int) -> Sparse:
    if array_module(x) is not np or not _drop_zeros.should_compile(x.nnz * 1.5 * rates.GATHER):
        x = x.copy()
        x.eliminate_zeros()
        return x
    counts = np.diff(x.indptr, prepend=x.indptr[:1])
    columns, values = np.empty(nonzeros + 1, x.indices.dtype), np.empty(nonzeros + 1)
    stored = np.ascontiguousarray(x.indices), np.ascontiguousarray(x.data)
    _drop_zeros(x.shape[0], counts[1:], *stored, columns, values)
    return _matrix(x, values[:-1], columns[:-1], counts)


def _matrix(like: Sparse, values: Any, columns: Any, counts: Any) -> Sparse:
    result = type(like)((values, columns, counts.cumsum(dtype=counts.dtype)), shape=like.shape)
    result.has_canonical_format = True
    return result


# Both loops write each cell and then decide whether to step past it, which needs no branch, but one spare place.
@native
def _pair_up(
    top: int,
    bottom: int,
    a_starts: Array,
    a_columns: Array,
    a_values: Array,
    b_starts: Array,
    b_columns: Array,
    b_values: Array,
    keeps_a: int,
    keeps_b: int,
    lengths: Array,
    columns: Array,
    left: Array,
    right: Array,
) -> int:
    count = 0
    for row in range(top, bottom):
        before, i, j, a_end, b_end = count, a_starts[row], b_starts[row], a_starts[row + 1], b_starts[row + 1]
        while i < a_end and j < b_end:
            p, q, x, y = a_columns[i], b_columns[j], a_values[i], b_values[j]
            in_a, in_b = int(p <= q), int(q <= p)
            columns[count], left[count], right[count] = min(p, q), x if p <= q else 0.0, y if q <= p else 0.0
            count += (in_a | keeps_b) & (in_b | keeps_a)
            i, j = i + in_a, j + in_b
        for at in range(i, a_end * keeps_a):
            columns[count], left[count], right[count] = a_columns[at], a_values[at], 0.0
            count += 1
        for at in range(j, b_end * keeps_b):
            columns[count], left[count], right[count] = b_columns[at], 0.0, b_values[at]
            count += 1
        lengths[row - top] = count - before
    return count


@native
def _drop_zeros(rows: int, lengths: Array, columns: Array, values: Array, kept_columns: Array, kept: Array) -> int:
    """Drops zeros and sets the length of each row. It may keep the cells in the arrays that they are in."""
    start, count = 0, 0
    for row in range(rows):
        before, stop = count, start + lengths[row]
        for at in range(start, stop):
            value = values[at]
            kept_columns[count], kept[count] = columns[at], value
            count += int(value != 0.0)
        lengths[row], start = count - before, stop
    return count
