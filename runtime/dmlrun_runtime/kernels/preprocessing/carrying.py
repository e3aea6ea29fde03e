"""Fills each gap with the nearest value above or below it."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import buffers, parallel, rates, storage
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, is_sparse
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.layout.columns import strided


def carry(x: Matrix, upwards: bool) -> Matrix:
    """A gap with no value on that side takes the nearest on the other. A column of gaps becomes 0."""
    if 0 in x.shape:
        return x.copy()
    if is_sparse(x):
        return _carry_sparse(x, upwards)
    out = buffers.empty(x.shape)
    source, target = (x[::-1], out[::-1]) if upwards else (x, out)
    if _carry_down.should_compile(x.size * 10 * rates.CELL):
        split = parallel.split(len(x), x.size)
        _carry_down(split, *strided(source), *x.shape, *strided(target)[:2])
    else:
        target[:] = _carried_down(source)
    return out


def _carried_down(x: Dense) -> Dense:
    known = ~np.isnan(x)
    rows = np.where(known, np.arange(len(x))[:, None], known.argmax(0))
    np.maximum.accumulate(rows, out=rows)
    out = x[rows, np.arange(x.shape[1])]
    out[:, np.isnan(out[0])] = 0.0
    return out


@parallel_loop
def _carry_down(
    first: int, last: int, x: Array, down: int, along: int, rows: int, cols: int, out: Array, out_down: int
) -> None:
    for col in range(cols if first < last else 0):
        row = first
        while row > 0 and x[row * down + col * along] != x[row * down + col * along]:
            row -= 1
        while row < rows - 1 and x[row * down + col * along] != x[row * down + col * along]:
            row += 1
        cell = x[row * down + col * along]
        out[first * out_down + col] = cell if cell == cell else 0.0
    for row in range(first + 1, last):
        for col in range(cols):
            cell = x[row * down + col * along]
            out[row * out_down + col] = cell if cell == cell else out[(row - 1) * out_down + col]


def _carry_sparse(x: Sparse, upwards: bool) -> Sparse:
    """In a column, a run of gaps takes the stored cell that touches it, or else a zero that is not stored."""
    by_column = x.tocsc()
    step, height = -1 if upwards else 1, x.shape[0]
    values, rows = by_column.data[::step], by_column.indices[::step].astype(np.int64)
    rows = height - 1 - rows if upwards else rows
    gaps = np.flatnonzero(np.isnan(values))
    if len(gaps):
        columns = np.arange(x.shape[1]).repeat(np.diff(by_column.indptr))[::step]
        touches = np.zeros(len(values) + 1, bool)  # the stored cell before it
        touches[1:-1] = (np.diff(rows) == 1) & (np.diff(columns) == 0)
        starts = np.flatnonzero((np.diff(gaps, prepend=-2) > 1) | ~touches[gaps])
        lengths = np.diff(starts, append=len(gaps))
        firsts, afters = gaps[starts], gaps[starts] + lengths
        below = np.where(touches[afters] & (rows[firsts] == 0), values.take(afters, mode="clip"), 0.0)
        values[gaps] = np.where(touches[firsts], values[firsts - 1], below).repeat(lengths)
    return storage.sparse(by_column)
