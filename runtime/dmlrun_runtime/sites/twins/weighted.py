"""The operators that rewrites make of a script's products. Sites run them as the script wrote them, step by step."""

from __future__ import annotations

from collections.abc import Callable
from functools import partialmethod
from typing import Any

from dmlrun_runtime import storage
from dmlrun_runtime.aggregate_op import AggregateOp
from dmlrun_runtime.cell_op import CellOp
from dmlrun_runtime.convert import to_matrix
from dmlrun_runtime.kernels.cellwise import broadcast_shape, stretches
from dmlrun_runtime.kernels.weighted.operators import PRODUCTS
from dmlrun_runtime.placement import Call
from dmlrun_runtime.sites.tiles import DOWN, Federated, FederatedMatrix, Tile, leader, piece
from dmlrun_runtime.sites.twins import aggregates, cells, products
from dmlrun_runtime.values import Matrix, Value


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


def _evaluated(call: Call, formula: Callable[[Any, Any, Any], Any]) -> Federated | None:
    """The formula of `x`, `u %*% t(v)` and `w`. None if the product cannot stay at the sites."""
    x, u, v, w = (call.arguments.get(name, 0.0) for name in "xuvw")
    if not call.arguments["scripted"] or u.shape[1] != v.shape[1]:  # an instruction leaves out the zero weights
        return None
    if not isinstance(u, Federated) and not isinstance(v, Federated):
        lead = leader(x, w)
        if not lead.is_whole_along(1) or lead.shape[0] != u.shape[0] or not u.shape[1]:
            return None
        rank = range(u.shape[1])
        u = FederatedMatrix((Tile(t.rows, rank, piece(u, t.rows, rank, t.link)) for t in lead.tiles), DOWN)
    fit = products.product(u, v, transpose_right=True)
    if not isinstance(fit, Federated):
        return None
    operands = (_Cells(each) if isinstance(each, Federated) else storage.dense(each) for each in (x, fit, w))
    return formula(*operands).matrix  # type: ignore[no-any-return]


def _kept(result: Federated | None) -> Value:
    return NotImplemented if result is None else result


def _total(terms: Federated | None) -> Value:
    return NotImplemented if terms is None else aggregates.totals(terms)[0]


def product(call: Call, u: Matrix, v: Matrix, kind: str, scripted: bool) -> Matrix:
    if not scripted or (terms := _evaluated(call, PRODUCTS[kind][0])) is None:
        return NotImplemented
    side = PRODUCTS[kind][2]
    if side == "BASIC":
        return terms
    factor, is_left = (u, True) if side == "LEFT" else (v, False)
    return products.product(terms, factor, is_left) if terms.shape[not is_left] == factor.shape[0] else NotImplemented


def _squared(a: Any, b: Any) -> Any:
    """Of the difference. The script may have had either side first, and only the second may be a vector."""
    shapes = [getattr(each, "matrix", each).shape for each in (a, b)]
    difference = b - a if stretches(*shapes) else a - b
    return difference * difference


_LOSSES: dict[str, Callable[[Any, Any, Any], Any]] = {
    "POST": lambda x, p, w: w * _squared(x, p),
    "POST_NZ": lambda x, p, _: (x != 0.0) * _squared(x, p),
    "PRE": lambda x, p, w: _squared(x, w * p),
    "NONE": lambda x, p, _: _squared(x, p),
}


def squared_loss(call: Call, kind: str, scripted: bool) -> Value:
    return _total(_evaluated(call, _LOSSES[kind])) if scripted else NotImplemented


def cross_entropy(call: Call, kind: str) -> Value:
    return _total(_evaluated(call, lambda x, p, eps: x * (p if kind == "BASIC" else p + eps).of("log")))


def sigmoid(call: Call, kind: str) -> Matrix:
    def formula(w: Any, p: Any, _: Any) -> Any:
        logistic = 1.0 / (1.0 + (p if kind.endswith("MINUS") else p * -1.0).of("exp"))
        return w * (logistic.of("log") if kind.startswith("LOG") else logistic)

    return _kept(_evaluated(call, formula))


def unary(call: Call, operator: CellOp, kind: str) -> Matrix:
    def formula(w: Any, p: _Cells, _: Any) -> Any:
        mapped = p.of(operator.opcode) if operator.arity == 1 else p.with_(operator.opcode, False, 2.0)
        return w * mapped if kind == "MULT" else w / mapped

    return _kept(_evaluated(call, formula))


def aggregate_pairs(aggregate: AggregateOp, operator: CellOp, left: Matrix, right: Matrix) -> Matrix:
    is_outer = left.shape[1] == 1 == right.shape[0] and 0 not in left.shape + right.shape
    if not is_outer or aggregate.fold.partial_opcode is None:
        return NotImplemented
    pairs = cells.apply(operator.opcode, left, right)
    if aggregate.fold.function.endswith("INDEX"):
        return aggregates.row_index(aggregate, pairs, 1)
    if aggregate.direction in ("row", "col"):
        return aggregates.of_each(aggregate, pairs)
    return to_matrix(aggregates.of_all(aggregate, pairs)) if aggregate.direction == "all" else NotImplemented
