"""The five weighted operators. Each sub-type is a formula of a weight, a cell of the product and one more value."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Matrix, array_module, is_sparse, size_text
from dmlrun_runtime.kernels.cells.broadcast import combined
from dmlrun_runtime.kernels.weighted import evaluation
from dmlrun_runtime.kernels.weighted.factored import Factored, Formula
from dmlrun_runtime.kernels.weighted.written import check_sizes

T = TypeVar("T")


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
    formula, reads_fourth, side = _chosen("wdivmm", PRODUCTS, kind)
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
    return _chosen("wsloss", _LOSSES, kind)(x, u, v, w, scripted)


def cross_entropy(
    x: Matrix, u: Matrix, v: Matrix, w: Matrix | float, kind: str, written: str = "", scripted: bool = False
) -> float:
    check_sizes(written, x, u, v, w)
    operands = Factored(x, u, v, _chosen("wcemm", {"BASIC": 0.0, "BASIC_EPS": w}, kind))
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


def _loss_weighted_after(x: Matrix, u: Matrix, v: Matrix, w: Matrix, scripted: bool) -> float:
    return evaluation.total(lambda w, p, x: w * (x - p) ** 2, Factored(w, u, v, x), scripted)


def _loss_at_nonzeros(x: Matrix, u: Matrix, v: Matrix, w: Matrix, scripted: bool) -> float:
    return evaluation.total(lambda x, p, _: (x != 0.0) * (x - p) ** 2, Factored(x, u, v), scripted)


def _loss_weighted_before(x: Matrix, u: Matrix, v: Matrix, w: Matrix, scripted: bool) -> float:
    if x.shape != w.shape and not scripted:
        raise ShapeError(f"the data and the weights must be of one size, found {size_text(x)} and {size_text(w)}")
    squares = combined(lambda x, fit: (x - fit) ** 2, x, evaluation.cells(_times, Factored(w, u, v), scripted))
    return float((squares.data if is_sparse(squares) else squares).sum())


def _loss_unweighted(x: Matrix, u: Matrix, v: Matrix, w: Matrix, scripted: bool) -> float:
    return evaluation.squared_distance(Factored(x, u, v), scripted)


_LOSSES = {
    "POST": _loss_weighted_after,
    "POST_NZ": _loss_at_nonzeros,
    "PRE": _loss_weighted_before,
    "NONE": _loss_unweighted,
}


def _chosen(opcode: str, choices: Mapping[str, T], kind: str) -> T:
    if kind not in choices:
        raise ArgumentError(f"{opcode} has no kind {kind[:60]!r}", f"its kinds are {', '.join(choices)}")
    return choices[kind]
