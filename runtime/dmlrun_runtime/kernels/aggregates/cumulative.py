"""Running sums, products and extremes, down each column or along each row. The sums are compensated."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from math import inf
from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, parallel, rates, storage
from dmlrun_runtime.core.aggregate_op import MAX, MIN, PROD, SUM, AggregateOp, Reducer
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, is_sparse, size_text
from dmlrun_runtime.jit.loop import Loop, native
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.jit.two_sum import add_exactly, lost_in_sum, restored
from dmlrun_runtime.kernels.aggregates.runs import runs_of
from dmlrun_runtime.kernels.layout import copies

_SUM, _PRODUCT, _MIN, _MAX = range(4)
_FOLDS: dict[Reducer, tuple[int, np.ufunc]] = {
    SUM: (_SUM, np.add),
    PROD: (_PRODUCT, np.multiply),
    MIN: (_MIN, np.minimum),
    MAX: (_MAX, np.maximum),
}

_BY_RUNS_BELOW = 0.01  # share of stored cells
_CHUNKED_FROM = 3  # threads, from which reading a column twice pays
_BAND = 32  # columns; threads that share rows take whole bands, so that they seldom write to one cache line

FOLD: Any = None  # each compiled loop has its own


@cache
def _compiled(function: Callable[..., None], fold: int) -> Loop:
    return native(function, FOLD=fold)


def accumulate(op: AggregateOp, x: Matrix) -> Matrix:
    if op.fold.reducer not in _FOLDS:
        return _sum_product(storage.dense(x))
    if is_sparse(x) and x.nnz + max(x.shape) < _BY_RUNS_BELOW * x.shape[0] * x.shape[1]:
        return storage.settle(_along_runs(op, storage.sparse(x.T)).T) if op.direction == "col" else _along_runs(op, x)
    x = storage.dense(x)
    return _down(op, x) if op.direction == "col" else _down(op, x.T).T


def _along_runs(op: AggregateOp, x: Sparse) -> Matrix:
    """No fold changes after the first zero of a gap. Rows with about as many runs are folded as one table."""
    runs = runs_of(x)
    counts = np.bincount(runs.rows())
    firsts, magnitudes = np.cumsum(counts) - counts, np.frexp(counts)[1]
    for magnitude in np.unique(magnitudes):
        chosen = magnitudes == magnitude
        steps = np.arange(counts[chosen].max())[:, None]
        places, inside = firsts[chosen] + steps, steps < counts[chosen]
        runs.values[places[inside]] = _down(op, runs.values.take(places, mode="clip"))[inside]
    return runs.matrix()


def _down(op: AggregateOp, x: Dense) -> Dense:
    fold, ufunc = _FOLDS[op.fold.reducer]
    saved = (fold == _SUM) * 2.5 * rates.NUMPY_CALL + x.size * 10 * rates.CELL
    if x.size and _compiled(_fold_series, fold).should_compile(saved):
        return _down_natively(fold, op.fold.initial, x if x.flags.forc else _packed(x))
    running: Dense = ufunc.accumulate(x)
    if fold == _SUM and len(x) > 2:
        later = running[1:]
        lost = lost_in_sum(running[:-1], x[1:], later)
        if 0 < (cells := lost.ravel("K")).dot(cells) < inf:  # one quick test that some is lost, and all is finite
            later += np.add.accumulate(lost)
        elif lost.any():
            later[:] = restored(later, np.add.accumulate(lost))
    return running


def _packed(x: Dense) -> Dense:
    """Copies a view, and keeps the order of its cells in memory."""
    return copies.copy_of(x.T).T if abs(x.strides[0]) < abs(x.strides[1]) else copies.copy_of(x)


def _down_natively(fold: int, initial: float, x: Dense) -> Dense:
    rows, cols = x.shape
    out = buffers.empty(x.shape, "F" if x.flags.f_contiguous else "C")
    if cols == 1 and fold == _SUM and _sum_in_chunks(x, out):
        return out

    def fold_bands(start: int, stop: int) -> None:
        first, width = start * _BAND, min(stop * _BAND, cols) - start * _BAND
        _compiled(_fold_band, fold)(x, out, np.full(width, initial), np.zeros(width), rows, cols, first, width)

    if x.flags.f_contiguous:
        loop = _compiled(_fold_series, fold)
        parallel.map_ranges(lambda start, stop: loop(x, out, initial, rows, start, stop), cols, x.size)
    else:
        parallel.map_ranges(fold_bands, -(-cols // _BAND), x.size)
    return out


def _sum_in_chunks(x: Dense, out: Dense) -> bool:
    """Sums each chunk of one column, and then again from the sum of those before it. False if that is no use."""
    split = parallel.split(len(x), len(x) / 4)
    if split.threads < _CHUNKED_FROM:
        return False
    carries = PerPart.zeros(split, 3)
    _sum_chunk(split, x, out, carries, False)
    total = lost = magnitude = 0.0
    for carry in map(carries.of, range(split.parts)):
        own_total, own_lost, own_magnitude = carry.tolist()
        carry[:2] = total, lost
        (total, lost), magnitude = add_exactly(total, lost + own_lost, own_total), magnitude + own_magnitude
    if not 2 * magnitude < inf:  # where it overflows or meets NaN depends on the order
        return False
    _sum_chunk(split, x, out, carries, True)
    return True


@parallel_loop
def _sum_chunk(first: int, last: int, x: Array, out: Array, carry: Array, writes: bool) -> None:
    total, lost, magnitude = carry[0], carry[1], 0.0
    for at in range(first, last):
        total, lost = add_exactly(total, lost, x[at])
        magnitude += abs(x[at])
        if writes:
            out[at] = total + lost
    carry[0], carry[1], carry[2] = total, lost, magnitude


def _step(fold: int, total: Any, cell: Any) -> Any:
    replaces = cell != cell or (cell < total if fold == _MIN else cell > total)
    return total + cell if fold == _SUM else total * cell if fold == _PRODUCT else cell if replaces else total


def _fold_series(x: Array, out: Array, initial: float, length: int, start: int, stop: int) -> None:
    """Folds columns whose cells are neighbours in memory."""
    for series in range(start, stop):
        total = initial
        lost = 0.0
        for at in range(series * length, (series + 1) * length):
            cell = x[at]
            before = total
            total = _step(FOLD, before, cell)
            lost += lost_in_sum(before, cell, total)
            out[at] = total + lost if FOLD == _SUM and lost == lost else total


def _fold_band(
    x: Array, out: Array, totals: Array, losses: Array, rows: int, cols: int, first: int, width: int
) -> None:
    for row in range(rows):
        for col in range(width):
            at = row * cols + first + col
            cell = x[at]
            before = totals[col]
            total = _step(FOLD, before, cell)
            lost = losses[col] + lost_in_sum(before, cell, total)
            totals[col] = total
            losses[col] = lost
            out[at] = total + lost if FOLD == _SUM and lost == lost else total


def _sum_product(x: Dense) -> Dense:
    rows, cols = x.shape
    if cols != 2:
        raise ShapeError(f"cumsumprod needs two columns, the terms and the factors, found {size_text(x)}")
    out = np.empty((rows, 1))
    _recur.run(2 * rows, np.ascontiguousarray(x), out, rows)
    return out


@native
def _recur(pairs: Array, out: Array, rows: int) -> None:
    value = 0.0
    for row in range(rows):
        value = pairs[2 * row] + pairs[2 * row + 1] * value
        out[row] = value
