"""Aggregates on the device. Sums are compensated, and are added in the same order on every run."""

from __future__ import annotations

from functools import cache
from math import isfinite
from typing import Any

import cupy

from dmlrun_runtime.core.aggregate_op import INDEXES, MAX, MEAN, PROD, SUM, VAR, AggregateOp, Fold, Reducer, plain_op
from dmlrun_runtime.core.values import Dense, Value
from dmlrun_runtime.gpu import cells, cumulative
from dmlrun_runtime.gpu.csr import Csr, GpuMatrix
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.gpu.recordings import Taped
from dmlrun_runtime.gpu.tapes import Array, Number, Symbol, Tape
from dmlrun_runtime.jit.fusion.operations import ROW_FOLDS, Aggregate, Cell, Input
from dmlrun_runtime.kernels.cells import cellwise

_SQUARED_DEVIATION = "(({0} - {1}) * ({0} - {1}))"
_SOFTMAX = Pass(
    [
        Input(),
        Aggregate(MAX, "row", (0,)),
        Cell("exp({0} - {1})", (0, 1)),
        Aggregate(SUM, "row", (2,)),
        Cell("({0} / {1})", (2, 3)),
    ]
)


@cache
def _pass(reducer: Reducer, direction: str, formula: str = "{0}", arity: int = 1) -> Pass:
    return Pass([*[Input()] * arity, Cell(formula, tuple(range(arity))), Aggregate(reducer, direction, (arity,))])


def reduce(op: AggregateOp, x: GpuMatrix) -> Value:
    fold, direction = op.fold, op.direction
    reducer, (rows, cols) = fold.reducer, x.shape
    if fold.finish:
        total = reduce(op.unfinished(), x)
        return float(fold.finish.scalar(total)) if direction == "all" else cells.on_device(fold.finish).array(total)
    if fold.term and not fold.power and (type(x) is Csr or reducer not in ROW_FOLDS):
        return reduce(plain_op(reducer, direction), cellwise.unary(cells.on_device(fold.term), x))
    count = {"all": rows * cols, "row": cols, "col": rows}[direction]
    if reducer is VAR and count == 1:
        return 0.0 if direction == "all" else cupy.zeros(x.shape)
    if type(x) is Csr:
        if direction == "all":
            return _of_stored(op, x, count)
        return _of_sparse_rows(fold, x) if direction == "row" else _of_sparse_rows(fold, x.T).T
    if reducer is PROD:
        return _product(direction, x)
    if reducer is VAR:
        return _squares(direction).one(x) / (count - 1)
    return _taped(fold, direction).one(x)


def _is_turned(direction: str, x: Array) -> bool:
    """Whether to fold its transpose, so as to go along its memory."""
    cols = x.view.cols
    return direction != "all" and cols > 1 and x.view.is_packed("F") and (direction == "col" or cols > 8)


def is_recordable(fold: Fold) -> bool:
    return fold.reducer in ROW_FOLDS and not fold.finish


def record(tape: Tape, fold: Fold, direction: str, x: Array) -> Any:
    return _record(tape, fold.reducer, direction, fold.term.formula if fold.term else "{0}", x)


def _record(tape: Tape, reducer: Reducer, direction: str, formula: str, *operands: Any) -> Any:
    if reducer in INDEXES or not _is_turned(direction, operands[0]):
        return _pass(reducer, direction, formula, len(operands)).record(tape, *operands)[0]
    other = _pass(reducer, "row" if direction == "col" else "col", formula, len(operands))
    folded: Any = other.record(tape, *(each.T for each in operands))[0]
    return folded.T


def record_finiteness(tape: Tape, x: Symbol) -> Symbol:
    """A number that is finite if all the cells are."""
    return x if isinstance(x, Number) else _pass(SUM, "all", "({0} * 0.0)").record(tape, x)[0]


_FINITENESS = Taped(lambda tape, x: [record_finiteness(tape, x)])


def all_finite(x: GpuMatrix) -> bool:
    cells = x.data.reshape(-1, 1) if type(x) is Csr else x
    return not cells.size or isfinite(_FINITENESS.one(cells))


def contains(target: GpuMatrix, pattern: float) -> Value:
    if type(target) is Csr:
        return NotImplemented
    return bool(_pass(MAX, "all", cells.MATCHES, 2).one(target, pattern))


@cache
def _taped(fold: Fold, direction: str) -> Taped:
    return Taped(lambda tape, x: [record(tape, fold, direction, x)])


@cache
def _squares(direction: str) -> Taped:
    def squares(tape: Tape, x: Array) -> list[Symbol]:
        return [_record(tape, SUM, direction, _SQUARED_DEVIATION, x, _record(tape, MEAN, direction, "{0}", x))]

    return Taped(squares)


def _product(direction: str, x: Dense) -> Value:
    """The end of the running product, as the order decides between zero, NaN and an infinity."""
    if direction == "all":
        return float(cumulative.down(PROD, x.reshape(-1, 1))[-1, 0])
    last = cumulative.down(PROD, x if direction == "col" else x.T)[-1:].copy()
    return last if direction == "col" else last.T


def _of_stored(op: AggregateOp, x: Csr, count: int) -> float:
    """One zero stands for all that are left out."""
    column = (cupy.concatenate([x.data, cupy.zeros(1)]) if x.nnz < count else x.data).reshape(-1, 1)
    if op.fold.reducer not in (MEAN, VAR) or x.nnz == count:
        return float(reduce(op, column))
    mean = float(_pass(SUM, "all").one(column)) / count
    if op.fold.reducer is MEAN:
        return mean
    squares = float(_pass(SUM, "all", _SQUARED_DEVIATION, 2).one(column, mean))
    return (squares + (count - len(column)) * mean * mean) / (count - 1)


def _of_sparse_rows(fold: Fold, x: Csr) -> Any:
    if fold.reducer is not VAR:
        return x.fold_rows(fold.reducer, squared=fold.power == 2)
    means, cols = x.fold_rows(MEAN), x.shape[1]
    squares = x.with_values(x.data - means[x.stored_rows(), 0]).fold_rows(SUM, squared=True)
    return (squares + (cols - cupy.diff(x.indptr)).reshape(-1, 1) * means * means) / (cols - 1)


def trace(op: AggregateOp, x: GpuMatrix) -> Value:
    if x.shape[0] != x.shape[1]:
        return NotImplemented
    return _pass(op.fold.reducer, "all").one(x.diagonal()[:, None])


def row_index(op: AggregateOp, x: GpuMatrix, picks: int) -> Value:
    return _pass(op.fold.reducer, "row").one(x) if picks == 1 and type(x) is not Csr else NotImplemented


def reduce_product(op: AggregateOp, first: GpuMatrix, second: GpuMatrix | float, third: GpuMatrix | float) -> Value:
    factors: tuple[Any, ...] = first, second, third
    if all(type(x) is float or (type(x) is not Csr and x.shape == first.shape) for x in factors):
        return _pass(SUM, op.direction, "({0} * {1} * {2})", 3).one(*factors)
    assert op.cell
    times = cells.on_device(op.cell)
    return reduce(op, cellwise.binary(times, cellwise.binary(times, first, second, True), third, True))


def softmax(x: Dense) -> Dense:
    if results := _SOFTMAX(x):
        return results[0]  # type: ignore[no-any-return]
    out: Dense = cupy.exp(x - _pass(MAX, "row").one(x))
    out /= _pass(SUM, "row").one(out)
    return out
