"""Aggregates. One along the stored rows is narrow. Any other merges partial results, with their corrections."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dmlrun_runtime.banded.graph import AnyMatrix, BlockedMatrix
from dmlrun_runtime.banded.moving import broadcast, by_rows, is_flipped
from dmlrun_runtime.banded.operators import Operand, folded, folded_at, in_turn, looks_sparse, mapped
from dmlrun_runtime.banded.twins import cells
from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import PROD, AggregateOp
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.values import Dense, Matrix, Value
from dmlrun_runtime.kernels.aggregates import aggregate, blocks, outer_chain, partials
from dmlrun_runtime.kernels.cells import cellwise
from dmlrun_runtime.kernels.cells.broadcast import combined
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.rules import Task

_TURNED = {"all": "all", "row": "col", "col": "row"}


def merged(op: AggregateOp, part: Callable[..., Dense], operands: Sequence[Operand], in_rows: bool) -> Dense:
    """Merges the bands' partial results, which `part` gives from each band's rows and operands."""
    total = folded_at(part, operands, lambda a, b: partials.merge(op.fold, (a, b), in_rows))
    return partials.finish(op.fold, total, in_rows)


def _of_rows(op: AggregateOp, x: BlockedMatrix) -> Dense:
    """Folds down the stored rows, into one cell or one for each column."""
    by_column = op.direction == "col"
    result = merged(op, lambda span, band: partials.of_block(op, band), [x], by_column)
    if op.fold.reducer is not PROD or op.fold.formulas or looks_sparse(x) or np.isfinite(result).all():
        return result

    def times(before: Dense, band: Matrix) -> Dense:
        """A band's own product may overflow where the running one does not, as after a zero."""
        product: Dense = np.vstack([before, storage.dense(band).reshape(-1, before.size)]).prod(0, keepdims=True)
        return product

    return in_turn(times, np.ones_like(result), x)[-1]


def of_all(op: AggregateOp, x: AnyMatrix) -> float:
    return _of_rows(op, cells.as_stored(x)).item()


def of_each(op: AggregateOp, x: AnyMatrix) -> Value:
    if is_flipped(x):
        return of_each(op._replace(direction=_TURNED[op.direction]), x.T).T
    if op.direction == "row":
        return mapped(lambda band: aggregate.of_row(op, band), [by_rows(x)], 1)
    return _of_rows(op, by_rows(x))


def fold(op: AggregateOp, x: AnyMatrix, picks: int | None = None) -> Value:
    if picks is None:
        return of_all(op, x) if op.direction == "all" else of_each(op, x)
    if is_flipped(x) and picks == 1:
        return merged(
            op, lambda span, band: partials.of_block(op, storage.settle(band.T), span.start + 1), [x.T], False
        )
    return mapped(lambda band: aggregate.row_index(op, band, picks), [by_rows(x)], picks)


def of_product(call: Call, op: AggregateOp, first: Matrix, second: Value, third: Value) -> Value:
    product = cells.applied(call, lambda *bands: combined(lambda a, b, c: a * b * c, *bands), [first, second, third])
    return product if product is NotImplemented else fold(op, product)


def with_own_aggregate(call: Call, operator: CellOp, aggregate: AggregateOp, x: AnyMatrix) -> Value:
    if aggregate.direction == "row":
        return mapped(lambda band: blocks.with_own_aggregate(operator, aggregate, band), [by_rows(x)], x.shape[1])
    if aggregate.direction == "diagonal" or aggregate.fold.partial_opcode is None:
        return NotImplemented
    task = Task(cellwise.binary, ("left", "right"), {"op": operator, "scripted": True})
    return cells.map_cells(call, task, [x, fold(aggregate, x)])


def of_pairs(aggregate: AggregateOp, operator: CellOp, left: AnyMatrix, right: Matrix) -> Value:
    if (
        aggregate.fold.partial_opcode is None
        or aggregate.direction == "diagonal"
        or (left.shape[1], right.shape[0]) != (1, 1)
    ):
        return NotImplemented

    def of_band(column: Matrix, row: Matrix) -> Any:
        return outer_chain.aggregate_pairs(aggregate, operator, storage.dense(column), storage.dense(row))

    operands = [by_rows(left), broadcast(right)]
    if aggregate.direction == "row":
        return mapped(of_band, operands, 1)
    if merge := partials.plain_merge(aggregate.fold):
        return folded(of_band, operands, merge)
    pairs = mapped(lambda a, b: operator.array(storage.dense(a), storage.dense(b)), operands, right.shape[1])
    return of_each(aggregate, pairs) if aggregate.direction == "col" else np.full((1, 1), of_all(aggregate, pairs))
