"""Aggregates of all cells, of each row or of each column."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from math import inf, isnan, nan
from typing import Any

import numpy as np

from dmlrun_runtime.core import rates
from dmlrun_runtime.core.aggregate_op import (
    INDEXES,
    MAX,
    MAXINDEX,
    MEAN,
    MIN,
    PROD,
    SUM,
    VAR,
    AggregateOp,
    Fold,
    Reducer,
    plain_op,
)
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.parallel import WORK_PER_THREAD
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse, size_text
from dmlrun_runtime.jit.fusion.kernel_pass import KernelPass
from dmlrun_runtime.jit.fusion.operations import ROW_FOLDS, Aggregate, Cell, Input
from dmlrun_runtime.kernels.aggregates import sparse_aggregate
from dmlrun_runtime.kernels.cells import cellwise
from dmlrun_runtime.numerics.sums import compensated, of_small

_AXES = {"all": None, "row": 1, "col": 0}
_TRANSPOSED = {"all": "all", "row": "col", "col": "row"}
_least: Any = np.minimum.reduce
_greatest: Any = np.maximum.reduce
_LARGE = 2**14  # cells
_THREADED = 2 * WORK_PER_THREAD
_PASSES_BY_REDUCER = {SUM: 3, MEAN: 3, VAR: 12}  # NumPy compensates these slowly


def _count(x: Any, axis: int | None) -> int:
    return x.size if axis is None else x.shape[axis]  # type: ignore[no-any-return]


def _mean(x: Any, axis: int | None) -> Any:
    return compensated(x, axis, _count(x, axis))


def _variance(x: Any, axis: int | None) -> Any:
    deviations = x - _mean(x, axis)
    count = _count(x, axis)
    squares = compensated(deviations * deviations, axis)
    return squares / (count - 1) if count > 1 else np.zeros_like(squares)


_REDUCERS: dict[Reducer, Callable[[Any, int | None], Any]] = {
    SUM: compensated,
    MEAN: _mean,
    VAR: _variance,
    PROD: lambda x, axis: x.prod(axis, keepdims=axis is not None),
    MIN: lambda x, axis: _least(x, axis, keepdims=axis is not None),
    MAX: lambda x, axis: _greatest(x, axis, keepdims=axis is not None),
}


def _of_nothing(fold: Fold, x: Matrix, axis: int | None) -> Any:
    """As in SystemDS, a row or column with no cells has zeros even for its mean and its extremes."""
    if axis is None:
        return nan if fold.reducer in (MEAN, VAR) else fold.initial
    return np.full((x.shape[0], 1) if axis == 1 else (1, x.shape[1]), float(fold.reducer is PROD))


def _reduce(op: AggregateOp, x: Matrix) -> Any:
    fold, axis = op.fold, _AXES[op.direction]
    reducer, term = fold.reducer, fold.term
    if fold.finish:
        return fold.finish.array(_reduce(op.unfinished(), x))
    if 0 in x.shape:
        return _of_nothing(fold, x, axis)
    is_dense = type(x) is np.ndarray
    if term and not (fold.power or (is_dense and term.in_lanes)):
        return _reduce(plain_op(reducer, op.direction), cellwise.unary(term, x))
    if not isinstance(x, np.ndarray):
        is_total = axis is None and fold.power and type(x.data) is np.ndarray and x.nnz >= _LARGE
        if is_total and (result := _natively(fold, "all", x.data[:, None])) is not None:
            return result
        return sparse_aggregate.reduce(fold, x, axis)
    if x.size >= _LARGE and (result := _natively(fold, op.direction, x)) is not None:
        return result
    return _REDUCERS[reducer](term.array(x) if term else x, axis)


@cache
def _pass(reducer: Reducer, direction: str, term: str | None) -> KernelPass:
    terms = [Cell(term, (0,))] if term else []
    return KernelPass(Input(), *terms, Aggregate(reducer, direction, (len(terms),)))


@cache
def _deviations_pass(direction: str, term: str | None) -> KernelPass:
    cells = Cell(term or "{0}", (0,)), Cell("{0} - {1}", (2, 1)), Cell("{0} * {0}", (3,))
    return KernelPass(Input(), Input(), *cells, Aggregate(SUM, direction, (4,)))


def _natively(fold: Fold, direction: str, x: Any) -> Any:
    reducer, term = fold.reducer, fold.term.formula if fold.term else None
    if x.flags.f_contiguous and not x.flags.c_contiguous and reducer not in INDEXES:
        result = _natively(fold, _TRANSPOSED[direction], x.T)
        return result if result is None or direction == "all" else result.T
    is_extreme = reducer in (MIN, MAX) and direction == "all"
    saved = x.size * (rates.READ if is_extreme else _PASSES_BY_REDUCER.get(reducer, 1.5) * rates.CELL)
    count = _count(x, _AXES[direction])
    if count == 1:
        return None
    if direction == "row":
        saved += len(x) * 20 * rates.CELL
    if reducer is VAR:
        means = _pass(MEAN, direction, term).run(saved, x)
        squares = None if means is None else _deviations_pass(direction, term).run(saved, x, means)
        return None if squares is None else squares / (count - 1)
    return _pass(reducer, direction, term).run(saved, x) if reducer in ROW_FOLDS else None


def of_all(op: AggregateOp, x: Matrix) -> float:
    power = op.fold.power if type(x) is np.ndarray and x.size < _THREADED else 0
    if power and (total := of_small(x, power == 2)) is not None:
        return total
    if power and x.size < _LARGE:
        return float(compensated(x * x if power == 2 else x, None))
    return float(_reduce(op, x))


def of_row(op: AggregateOp, x: Matrix) -> Dense:
    column: Dense = _reduce(op, x)
    return column


def of_col(op: AggregateOp, x: Matrix) -> Dense:
    row: Dense = _reduce(op, x)
    return row


def trace(op: AggregateOp, x: Matrix) -> float:
    if x.shape[0] != x.shape[1]:
        raise ShapeError(f"trace needs a square matrix, found {size_text(x)}")
    return float(_REDUCERS[op.fold.reducer](x.diagonal(), None))


def row_index(op: AggregateOp, x: Matrix, picks: int = 1) -> Dense:
    """With `picks` 2, the extreme itself is a second column."""
    if picks not in (1, 2):
        raise ArgumentError(f"{op.opcode} gives 1 or 2 columns, not {picks}")
    if x.shape[1] == 0:
        raise ShapeError(f"the rows of a {size_text(x)} matrix have no extreme")
    is_large = picks == 1 and type(x) is np.ndarray and x.size >= _LARGE
    found: Dense | None = _natively(op.fold, "row", x) if is_large else None
    if found is not None:
        return found
    sign = 1.0 if op.fold.reducer is MAXINDEX else -1.0
    if picks == 1 and type(x) is np.ndarray and 0 < x.size < _LARGE and not isnan(x.item(x.argmax())):
        backwards = x[:, ::-1]  # the last extreme counts, and NumPy finds the first, or a NaN
        from_end = backwards.argmax(1, keepdims=True) if sign > 0 else backwards.argmin(1, keepdims=True)
        return float(x.shape[1]) - from_end.astype(np.float64)  # type: ignore[no-any-return]
    signed = x if sign > 0 else -x
    columns, best = sparse_aggregate.last_largest(signed) if is_sparse(signed) else _last_largest(signed)
    return np.stack([columns + 1.0, sign * best][:picks], axis=1)


def _last_largest(x: Any) -> tuple[Any, Any]:
    best = np.fmax.reduce(x, 1, initial=-inf)
    is_best = x[:, ::-1] == best[:, None]
    from_end = is_best.argmax(1)
    found = is_best[np.arange(len(x)), from_end]
    return np.where(found, x.shape[1] - 1 - from_end, 0), best


@cache
def _product_pass(direction: str) -> KernelPass:
    return KernelPass(*[Input()] * 3, Cell("{0} * {1} * {2}", (0, 1, 2)), Aggregate(SUM, direction, (3,)))


def _reduce_product(op: AggregateOp, first: Matrix, *others: Matrix | float) -> Any:
    if first.size >= _LARGE and all(type(x) is float or x.shape == first.shape for x in others):  # type: ignore[union-attr]
        result = _product_pass(op.direction).run(first.size * 1.5 * rates.CELL, first, *others)
        if result is not None:
            return result
    assert op.cell
    product = first
    for other in others:
        product = cellwise.binary(op.cell, product, other, scripted=True)
    return _reduce(op, product)


def of_all_product(op: AggregateOp, first: Matrix, second: Matrix | float, third: Matrix | float) -> float:
    return float(_reduce_product(op, first, second, third))


def of_col_product(op: AggregateOp, first: Matrix, second: Matrix | float, third: Matrix | float) -> Dense:
    row: Dense = _reduce_product(op, first, second, third)
    return row
