"""The operators that rewrites make of a script's products. Sites run them as the script wrote them, step by step."""

from __future__ import annotations

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import INDEXES, AggregateOp
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.convert import to_matrix
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.kernels.weighted.written import check_sizes
from dmlrun_runtime.sites.tiles import DOWN, AnyMatrix, Federated, FederatedMatrix, Tile, driving_operand, piece
from dmlrun_runtime.sites.twins import aggregates, cells, products
from dmlrun_runtime.state.placement import Call


def stepwise(call: Call, x: AnyMatrix, u: AnyMatrix, v: AnyMatrix, kind: str, scripted: bool) -> Value:
    """Runs the expansion of a weighted operator, if its term `p`, which is `u %*% t(v)`, can stay at the sites."""
    implied = ("x/p" if kind == "DIV" else "x*p") if scripted else ""
    check_sizes(call.arguments.get("written", implied), x, u, v, call.arguments.get("w", 0.0))
    if not scripted or u.shape[1] != v.shape[1]:
        return NotImplemented
    read = {name: call.arguments[name] for name in call.catalogue.operands(call) if name in ("x", "w")}
    if not isinstance(u, Federated) and not isinstance(v, Federated):
        if not any(isinstance(each, Federated) for each in read.values()):
            return NotImplemented
        lead = driving_operand(*read.values())
        if not lead.is_whole_along(1) or lead.shape[0] != u.shape[0] or not u.shape[1]:
            return NotImplemented
        rank = range(u.shape[1])
        u = FederatedMatrix((Tile(t.rows, rank, piece(u, t.rows, rank, t.link)) for t in lead.tiles), DOWN)
    if not isinstance(p := products.product(u, v, transpose_right=True), Federated):
        return NotImplemented
    dense = {name: storage.dense(each) for name, each in read.items() if not isinstance(each, Federated)}
    return call.catalogue.expand(call, p=p, **dense)


def aggregate_pairs(aggregate: AggregateOp, operator: CellOp, left: AnyMatrix, right: AnyMatrix) -> Value:
    is_outer = left.shape[1] == 1 == right.shape[0] and 0 not in left.shape + right.shape
    if not is_outer or aggregate.fold.partial_opcode is None or aggregate.direction == "diagonal":
        return NotImplemented
    pairs = cells.apply(operator, left, right)
    result = aggregates.fold(aggregate, pairs, 1 if aggregate.fold.reducer in INDEXES else None)
    return to_matrix(result) if aggregate.direction == "all" else result
