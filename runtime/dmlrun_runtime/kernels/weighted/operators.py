"""The five weighted operators. Each sub-type is a formula of a weight, a cell of the product and one more value."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Matrix, array_module, is_sparse, size_text
from dmlrun_runtime.kernels.cells.broadcast import combined
from dmlrun_runtime.kernels.weighted import evaluation
from dmlrun_runtime.kernels.weighted.factored import Factored, Formula
from dmlrun_runtime.kernels.weighted.written import check_sizes


# These are plain functions so that native loops can inline them.
def _times(w: Any, p: Any, x: Any) -> Any:
    return w * p


def _over(w: Any, p: Any, x: Any) -> Any:
    return w / p


def _over_shifted(w: Any, p: Any, x: Any) -> Any:
    return w / (p + x)


def _excess(w: Any, p: Any, x: Any) -> Any:
    return (w != 0.0) * (p - w)


def _weighted_excess(w: Any, p: Any, x: Any) -> Any:
    return w * (p - x)


def _weighted_residual(w: Any, p: Any, x: Any) -> Any:
    return w * (x - p)


def _logistic(p: Any) -> Any:
    return 1.0 / (1.0 + array_module(p).exp(-p))


# Each kind's formula, whether it reads the fourth operand, and the side of the product that follows.
PRODUCTS: dict[str, tuple[Formula, bool, str]] = {
    name.format(side): (formula, reads_fourth, side)
    for name, formula, reads_fourth in [
        ("MULT_{}", _times, False),
        ("DIV_{}", _over, False),
        ("DIV_{}_EPS", _over_shifted, True),
        ("MULT_MINUS_{}", _excess, False),
        ("MULT_MINUS_4_{}", _weighted_excess, True),
        ("RESIDUAL_{}", _weighted_residual, True),
    ]
    for side in ("BASIC", "LEFT", "RIGHT")
}
_SIGMOIDS: dict[str, Formula] = {
    "BASIC": lambda w, p, _: w * _logistic(p),
    "MINUS": lambda w, p, _: w * _logistic(-p),
    "LOG": lambda w, p, _: w * array_module(p).log(_logistic(p)),
    "LOG_MINUS": lambda w, p, _: w * array_module(p).log(_logistic(-p)),
}


def product(
    x: Matrix, u: Matrix, v: Matrix, w: Matrix | float, kind: str, written: str = "", scripted: bool = False
) -> Matrix:
    check_sizes(written, x, u, v, w)
    _check_kind("wdivmm", PRODUCTS, kind)
    formula, reads_fourth, side = PRODUCTS[kind]
    operands = Factored(x, u, v, w if reads_fourth else 0.0)
    if side == "BASIC" and formula is _times and scripted and not is_sparse(x):
        return evaluation.plain(formula, operands)  # no cell can be skipped, and the result is as large as the product
    if side == "BASIC":
        return evaluation.cells(formula, operands, scripted)
    return evaluation.times_factor(formula, operands, side == "LEFT", scripted)


def squared_loss(
    x: Matrix, u: Matrix, v: Matrix, w: Matrix, kind: str, written: str = "", scripted: bool = False
) -> float:
    check_sizes(written, x, u, v, w)
    _check_kind("wsloss", ("POST", "POST_NZ", "PRE", "NONE"), kind)
    if kind == "POST":
        return evaluation.total(lambda w, p, x: w * (x - p) ** 2, Factored(w, u, v, x), scripted)
    if kind == "POST_NZ":
        return evaluation.total(lambda x, p, _: (x != 0.0) * (x - p) ** 2, Factored(x, u, v), scripted)
    if kind == "NONE":
        return evaluation.squared_distance(Factored(x, u, v), scripted)
    if x.shape != w.shape and not scripted:
        raise ShapeError(f"the data and the weights must be of one size, found {size_text(x)} and {size_text(w)}")
    squares = combined(lambda x, fit: (x - fit) ** 2, x, evaluation.cells(_times, Factored(w, u, v), scripted))
    return float((squares.data if is_sparse(squares) else squares).sum())


def cross_entropy(
    x: Matrix, u: Matrix, v: Matrix, w: Matrix | float, kind: str, written: str = "", scripted: bool = False
) -> float:
    check_sizes(written, x, u, v, w)
    _check_kind("wcemm", ("BASIC", "BASIC_EPS"), kind)
    operands = Factored(x, u, v, w if kind == "BASIC_EPS" else 0.0)
    return evaluation.total(lambda w, p, eps: w * array_module(p).log(p + eps), operands, scripted)


def sigmoid(x: Matrix, u: Matrix, v: Matrix, kind: str, scripted: bool = False) -> Matrix:
    if scripted:
        check_sizes("x*p", x, u, v)
    return evaluation.cells(_SIGMOIDS[kind], Factored(x, u, v), scripted)


def unary(operator: CellOp, x: Matrix, u: Matrix, v: Matrix, kind: str, scripted: bool = False) -> Matrix:
    if not operator.reads_one:
        raise ArgumentError(f"wumm needs an operator of one operand, found {operator.opcode}")
    if scripted:
        check_sizes("x*p" if kind == "MULT" else "x/p", x, u, v)
    weighting = _times if kind == "MULT" else _over
    constants = (2.0,) * (operator.arity - 1)
    return evaluation.cells(lambda w, p, _: weighting(w, operator.array(p, *constants), _), Factored(x, u, v), scripted)


def _check_kind(opcode: str, choices: Collection[str], kind: str) -> None:
    if kind not in choices:
        raise ArgumentError(f"{opcode} has no kind {kind[:60]!r}", f"its kinds are {', '.join(choices)}")
