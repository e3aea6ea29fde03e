"""The operators that rewrites make of a script's products. Sites run them as the script wrote them, step by step."""

from __future__ import annotations

from functools import partialmethod
from typing import Any

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import INDEXES, AggregateOp
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.convert import to_matrix
from dmlrun_runtime.core.values import Matrix, Value
from dmlrun_runtime.kernels.cells.cellwise import broadcast_shape, stretches
from dmlrun_runtime.kernels.weighted.factored import Factored, Formula
from dmlrun_runtime.kernels.weighted.operators import PRODUCTS
from dmlrun_runtime.kernels.weighted.written import check_sizes
from dmlrun_runtime.sites.tiles import DOWN, Federated, FederatedMatrix, Tile, leader, piece
from dmlrun_runtime.sites.twins import aggregates, cells, products


class _Cells:
    """A federated matrix with the operators of an array, so that the kernels' own formulas apply to it."""

    __array_ufunc__ = None

    def __init__(self, matrix: Federated) -> None:
        self.matrix = matrix

    def with_(self, opcode: str, reflected: bool, other: Any, commutes: bool = False) -> _Cells:
        """Only the right side is broadcast, so where the operator `commutes` a vector goes there."""
        other = other.matrix if isinstance(other, _Cells) else other if isinstance(other, float) else other * 1.0
        left, right = (other, self.matrix) if reflected else (self.matrix, other)
        if commutes and not isinstance(other, float) and stretches(left.shape, right.shape):
            left, right = right, left
        broadcast_shape(opcode, left, right, True)
        return _Cells(cells.apply(opcode, left, right))

    def of(self, opcode: str) -> _Cells:
        return _Cells(cells.apply(opcode, self.matrix))

    __add__, __radd__ = partialmethod(with_, "+", False), partialmethod(with_, "+", True)
    __sub__, __rsub__ = partialmethod(with_, "-", False), partialmethod(with_, "-", True)
    __mul__ = partialmethod(with_, "*", False, commutes=True)
    __rmul__ = partialmethod(with_, "*", True, commutes=True)
    __truediv__, __rtruediv__ = partialmethod(with_, "/", False), partialmethod(with_, "/", True)
    __ne__ = partialmethod(with_, "!=", False)


def _as_written(formula: Formula, operands: Factored) -> Federated | None:
    """None if `u %*% t(v)` cannot stay at the sites."""
    w, u, v, x = operands
    if u.shape[1] != v.shape[1]:
        return None
    if not isinstance(u, Federated) and not isinstance(v, Federated):
        if not isinstance(w, Federated) and not isinstance(x, Federated):  # only an operand that is never read
            return None
        lead = leader(w, x)
        if not lead.is_whole_along(1) or lead.shape[0] != u.shape[0] or not u.shape[1]:
            return None
        rank = range(u.shape[1])
        u = FederatedMatrix((Tile(t.rows, rank, piece(u, t.rows, rank, t.link)) for t in lead.tiles), DOWN)
    fit = products.product(u, v, transpose_right=True)
    if not isinstance(fit, Federated):
        return None
    terms: _Cells = formula(*(_Cells(m) if isinstance(m, Federated) else storage.dense(m) for m in (w, fit, x)))
    return terms.matrix


def _kept(result: Federated | None) -> Value:
    return NotImplemented if result is None else result


def _total(terms: Federated | None) -> Value:
    return NotImplemented if terms is None else aggregates.totals(terms)[0]


def product(x: Matrix, u: Matrix, v: Matrix, w: Matrix | float, kind: str, written: str, scripted: bool) -> Matrix:
    check_sizes(written, x, u, v, w)
    if not scripted:
        return NotImplemented
    formula, reads_fourth, side = PRODUCTS[kind]
    terms = _as_written(formula, Factored(x, u, v, w if reads_fourth else 0.0))
    if terms is None or side == "BASIC":
        return _kept(terms)
    factor, is_left = (u, True) if side == "LEFT" else (v, False)
    return products.product(terms, factor, is_left) if terms.shape[not is_left] == factor.shape[0] else NotImplemented


def _squared(a: Any, b: Any) -> Any:
    """Of the difference. The script may have had either side first, and only the second may be a vector."""
    shapes = [getattr(each, "matrix", each).shape for each in (a, b)]
    difference = b - a if stretches(*shapes) else a - b
    return difference * difference


def squared_loss(x: Matrix, u: Matrix, v: Matrix, w: Matrix, kind: str, written: str, scripted: bool) -> Value:
    check_sizes(written, x, u, v, w)
    if not scripted:
        return NotImplemented
    if kind == "POST":
        return _total(_as_written(lambda w, p, x: w * _squared(x, p), Factored(w, u, v, x)))
    if kind == "POST_NZ":
        return _total(_as_written(lambda x, p, _: (x != 0.0) * _squared(x, p), Factored(x, u, v)))
    if kind == "PRE":
        return _total(_as_written(lambda w, p, x: _squared(x, w * p), Factored(w, u, v, x)))
    return _total(_as_written(lambda x, p, _: _squared(x, p), Factored(x, u, v)))


def cross_entropy(x: Matrix, u: Matrix, v: Matrix, w: Matrix | float, kind: str, written: str, scripted: bool) -> Value:
    def formula(weights: Any, p: _Cells, eps: Any) -> Any:
        return weights * (p if kind == "BASIC" else p + eps).of("log")

    check_sizes(written, x, u, v, w)
    operands = Factored(x, u, v, 0.0 if kind == "BASIC" else w)
    return _total(_as_written(formula, operands)) if scripted else NotImplemented


def sigmoid(x: Matrix, u: Matrix, v: Matrix, kind: str, scripted: bool) -> Matrix:
    def formula(w: Any, p: Any, _: Any) -> Any:
        logistic = 1.0 / (1.0 + (p if kind.endswith("MINUS") else p * -1.0).of("exp"))
        return w * (logistic.of("log") if kind.startswith("LOG") else logistic)

    return _cellwise(formula, "x*p", x, u, v) if scripted else NotImplemented


def unary(operator: CellOp, x: Matrix, u: Matrix, v: Matrix, kind: str, scripted: bool) -> Matrix:
    def formula(w: Any, p: _Cells, _: Any) -> Any:
        mapped = p.of(operator.opcode) if operator.arity == 1 else p.with_(operator.opcode, False, 2.0)
        return w * mapped if kind == "MULT" else w / mapped

    return _cellwise(formula, "x*p" if kind == "MULT" else "x/p", x, u, v) if scripted else NotImplemented


def _cellwise(formula: Formula, written: str, x: Matrix, u: Matrix, v: Matrix) -> Matrix:
    check_sizes(written, x, u, v)
    return _kept(_as_written(formula, Factored(x, u, v)))


def aggregate_pairs(aggregate: AggregateOp, operator: CellOp, left: Matrix, right: Matrix) -> Matrix:
    is_outer = left.shape[1] == 1 == right.shape[0] and 0 not in left.shape + right.shape
    if not is_outer or aggregate.fold.partial_opcode is None:
        return NotImplemented
    pairs = cells.apply(operator.opcode, left, right)
    if aggregate.fold.reducer in INDEXES:
        return aggregates.row_index(aggregate, pairs, 1)
    if aggregate.direction in ("row", "col"):
        return aggregates.of_each(aggregate, pairs)
    return to_matrix(aggregates.of_all(aggregate, pairs)) if aggregate.direction == "all" else NotImplemented
