"""Builds sparse matrices from cells that are known to be in order, which SciPy would check and sort on one core."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, parallel, rates, storage
from dmlrun_runtime.core.values import Dense, Sparse
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import Array, prefetch

NATIVE_FROM = 2**14  # stored cells
_AHEAD = 16  # cells by which what is met at random is fetched early


def index_type_for(*sizes: int) -> type[np.signedinteger[Any]]:
    return np.int32 if max(sizes) < 2**31 else np.int64


def of_rows(values: Dense, columns: Any, starts: Any, cols: int) -> Sparse:
    """A matrix of arrays that are in the canonical order of CSR already."""
    index_type = index_type_for(len(values), len(starts), cols)
    columns, starts = (each.astype(index_type, copy=False) for each in (columns, starts))
    return storage.from_arrays(values, columns, starts, (len(starts) - 1, int(cols)))


def of_cells(rows: Any, cols: Any, values: Dense, shape: tuple[int, int]) -> Sparse:
    """A matrix of distinct cells inside it, among which those of any one row come from left to right."""
    (height, width), count = shape, len(values)
    if count < NATIVE_FROM or not _distribute.should_compile(count * rates.GATHER):
        return storage.sparse((values, (rows, cols)), shape)
    # A counting sort, in which each part has a counter for each row.
    parts = max(1, min(parallel.native_threads_for(count), 4 * count // height))
    split, index_type = parallel.Split(parts, parts, parts), index_type_for(count, width)
    counters, starts = np.empty((parts, height), index_type), np.empty(height + 1, index_type)
    rows, cols, values = map(np.ascontiguousarray, (rows, cols, values))
    _count(split, parts, count, rows, height, counters)
    _accumulate(parts, height, counters, starts)
    columns, moved = np.empty(count, index_type), buffers.empty((count,))
    _distribute(split, parts, count, rows, cols, values, height, counters, columns, moved)
    return of_rows(moved, columns, starts, width)


@parallel_loop
def _count(first: int, last: int, parts: int, count: int, rows: Array, height: int, counters: Array) -> None:
    for part in range(first, last):
        for at in range(part * height, (part + 1) * height):
            counters[at] = 0
        for at in range(count * part // parts, count * (part + 1) // parts):
            counters[part * height + rows[at]] += 1


@native
def _accumulate(parts: int, height: int, counters: Array, starts: Array) -> None:
    """Each counter becomes the place of its first cell."""
    total = 0
    for row in range(height):
        starts[row] = total
        for at in range(row, parts * height, height):
            counters[at], total = total, total + counters[at]
    starts[height] = total


@parallel_loop
def _distribute(
    first: int, last: int, parts: int, count: int, rows: Array, cols: Array, values: Array, height: int,
    counters: Array, out_columns: Array, out_values: Array,
) -> None:  # fmt: skip
    for part in range(first, last):
        base, stop = part * height, count * (part + 1) // parts
        for at in range(count * part // parts, stop):
            prefetch(counters, base + rows[min(at + 2 * _AHEAD, stop - 1)])
            ahead = counters[base + rows[min(at + _AHEAD, stop - 1)]]
            prefetch(out_columns, ahead)
            prefetch(out_values, ahead)
            to = counters[base + rows[at]]
            out_columns[to], out_values[to], counters[base + rows[at]] = cols[at], values[at], to + 1
