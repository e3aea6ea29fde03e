"""Aggregates of all cells, of each row or of each column."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from math import inf, isnan, nan
from operator import mul
from typing import Any

import numpy as np

from dmlrun_runtime.core import rates
from dmlrun_runtime.core.aggregate_op import AggregateOp, Fold
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.parallel import WORK_PER_THREAD
from dmlrun_runtime.core.values import Matrix, is_sparse, size_text
from dmlrun_runtime.jit.fusion.operations import ROW_FOLDS, Aggregate, Cell, Input
from dmlrun_runtime.jit.fusion.single import Single
from dmlrun_runtime.kernels.aggregates import sparse_aggregate
from dmlrun_runtime.kernels.cells import cellwise
from dmlrun_runtime.numerics.sums import compensated, of_small

_AXES = {"all": None, "row": 1, "col": 0}
_TRANSPOSED = {"all": "all", "row": "col", "col": "row"}
_least: Any = np.minimum.reduce
_greatest: Any = np.maximum.reduce
_TIMES = CellOp("*", 2, np.multiply, mul, None, "{0} * {1}", "number", in_lanes=True)
_LARGE = 2**14  # cells
_THREADED = 2 * WORK_PER_THREAD
_SQUARES = {"SUM": False, "SUM_SQ": True}
_PASSES_BY_FOLD = {"SUM": 3, "SUM_SQ": 3, "MEAN": 3, "VAR": 12}  # NumPy compensates these slowly


def _count(x: Any, axis: int | None) -> int:
    return x.size if axis is None else x.shape[axis]  # type: ignore[no-any-return]


def _mean(x: Any, axis: int | None) -> Any:
    return compensated(x, axis, _count(x, axis))


def _variance(x: Any, axis: int | None) -> Any:
    deviations = x - _mean(x, axis)
    count = _count(x, axis)
    squares = compensated(deviations * deviations, axis)
    return squares / (count - 1) if count > 1 else np.zeros_like(squares)


_FOLDS: dict[str, Callable[[Any, int | None], Any]] = {
    "SUM": compensated,
    "SUM_SQ": lambda x, axis: compensated(x * x, axis),
    "MEAN": _mean,
    "VAR": _variance,
    "PROD": lambda x, axis: x.prod(axis, keepdims=axis is not None),
    "MIN": lambda x, axis: _least(x, axis, keepdims=axis is not None),
    "MAX": lambda x, axis: _greatest(x, axis, keepdims=axis is not None),
}


def _of_nothing(fold: Fold, x: Matrix, axis: int | None) -> Any:
    """As in SystemDS, a row or column with no cells has zeros even for its mean and its extremes."""
    if axis is None:
        return nan if fold.function in ("MEAN", "VAR") else fold.initial
    return np.full((x.shape[0], 1) if axis == 1 else (1, x.shape[1]), float(fold.function == "PROD"))


def _reduce(op: AggregateOp, x: Matrix) -> Any:
    axis = _AXES[op.direction]
    if 0 in x.shape:
        return _of_nothing(op.fold, x, axis)
    if type(x) is not np.ndarray:
        is_total = axis is None and op.fold.function in _SQUARES and type(x.data) is np.ndarray and x.nnz >= _LARGE
        if is_total and (result := _natively(op.fold.function, "all", x.data[:, None])) is not None:
            return result
        return sparse_aggregate.reduce(op.fold, x, axis)
    if x.size >= _LARGE and (result := _natively(op.fold.function, op.direction, x)) is not None:
        return result
    return _FOLDS[op.fold.function](x, axis)


@cache
def _pass(function: str, direction: str) -> Single:
    return Single(Input(), Aggregate(function, direction, (0,)))


@cache
def _deviations_pass(direction: str) -> Single:
    return Single(Input(), Input(), Cell("{0} - {1}", (0, 1)), Aggregate("SUM_SQ", direction, (2,)))


def _natively(function: str, direction: str, x: Any) -> Any:
    if x.flags.f_contiguous and not x.flags.c_contiguous and "INDEX" not in function:
        result = _natively(function, _TRANSPOSED[direction], x.T)
        return result if result is None or direction == "all" else result.T
    is_extreme = function in ("MIN", "MAX") and direction == "all"
    saved = x.size * (rates.READ if is_extreme else _PASSES_BY_FOLD.get(function, 1.5) * rates.CELL)
    count = _count(x, _AXES[direction])
    if count == 1:
        return None
    if direction == "row":
        saved += len(x) * 20 * rates.CELL
    if function == "VAR":
        means = _pass("MEAN", direction).run(saved, x)
        squares = None if means is None else _deviations_pass(direction).run(saved, x, means)
        return None if squares is None else squares / (count - 1)
    return _pass(function, direction).run(saved, x) if function in ROW_FOLDS else None


def of_all(op: AggregateOp, x: Matrix) -> float:
    squared = _SQUARES.get(op.fold.function) if type(x) is np.ndarray and x.size < _THREADED else None
    if squared is not None and (total := of_small(x, squared)) is not None:
        return total
    if squared is not None and x.size < _LARGE:
        return float(compensated(x * x if squared else x, None))
    return float(_reduce(op, x))


def of_row(op: AggregateOp, x: Matrix) -> Matrix:
    return _reduce(op, x)


def of_col(op: AggregateOp, x: Matrix) -> Matrix:
    return _reduce(op, x)


def trace(op: AggregateOp, x: Matrix) -> float:
    if x.shape[0] != x.shape[1]:
        raise ShapeError(f"trace needs a square matrix, found {size_text(x)}")
    return float(_FOLDS[op.fold.function](x.diagonal(), None))


def row_index(op: AggregateOp, x: Matrix, picks: int = 1) -> Matrix:
    """With `picks` 2, the extreme itself is a second column."""
    if picks not in (1, 2):
        raise ArgumentError(f"{op.opcode} gives 1 or 2 columns, not {picks}")
    if x.shape[1] == 0:
        raise ShapeError(f"the rows of a {size_text(x)} matrix have no extreme")
    is_large = picks == 1 and type(x) is np.ndarray and x.size >= _LARGE
    if is_large and (found := _natively(op.fold.function, "row", x)) is not None:
        return found
    sign = 1.0 if op.fold.initial < 0 else -1.0
    if picks == 1 and type(x) is np.ndarray and 0 < x.size < _LARGE and not isnan(x.item(x.argmax())):
        backwards = x[:, ::-1]  # the last extreme counts, and NumPy finds the first, or a NaN
        from_end = backwards.argmax(1, keepdims=True) if sign > 0 else backwards.argmin(1, keepdims=True)
        return float(x.shape[1]) - from_end.astype(np.float64)
    last_largest = sparse_aggregate.last_largest if is_sparse(x) else _last_largest
    columns, best = last_largest(x if sign > 0 else -x)
    return np.stack([columns + 1.0, sign * best][:picks], axis=1)


def _last_largest(x: Any) -> tuple[Any, Any]:
    best = np.fmax.reduce(x, 1, initial=-inf)
    is_best = x[:, ::-1] == best[:, None]
    from_end = is_best.argmax(1)
    found = is_best[np.arange(len(x)), from_end]
    return np.where(found, x.shape[1] - 1 - from_end, 0), best


@cache
def _product_pass(direction: str) -> Single:
    return Single(*[Input()] * 3, Cell("{0} * {1} * {2}", (0, 1, 2)), Aggregate("SUM", direction, (3,)))


def _reduce_product(op: AggregateOp, first: Matrix, *others: Matrix | float) -> Any:
    if first.size >= _LARGE and all(type(x) is float or x.shape == first.shape for x in others):  # type: ignore[union-attr]
        result = _product_pass(op.direction).run(first.size * 1.5 * rates.CELL, first, *others)
        if result is not None:
            return result
    product = first
    for other in others:
        product = cellwise.binary(_TIMES, product, other, scripted=True)
    return _reduce(op, product)


def of_all_product(op: AggregateOp, first: Matrix, second: Matrix | float, third: Matrix | float) -> float:
    return float(_reduce_product(op, first, second, third))


def of_col_product(op: AggregateOp, first: Matrix, second: Matrix | float, third: Matrix | float) -> Matrix:
    return _reduce_product(op, first, second, third)
