"""Cell operators. The largest federated operand stays where it is, and the others go to meet its tiles."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce

import numpy as np

from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.kernels.cells import cellwise
from dmlrun_runtime.kernels.cells.cellwise import broadcast_shape, fit_outer, ternary_shape
from dmlrun_runtime.sites.tiles import (
    AnyMatrix,
    FederatedMatrix,
    Tile,
    broadcast_to,
    driving_operand,
    records_of,
)
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.rules import Task
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel


def mapped(kernel: Callable[..., Value], /, *operands: AnyMatrix | float, **fixed: Value) -> FederatedMatrix:
    """Runs a kernel on each tile of the result, with the operands at that tile's site. Their shapes fit."""
    shape = np.broadcast_shapes(*(each.shape for each in operands if not isinstance(each, float)))
    lead = driving_operand(*operands)
    tiles = lead.tiles
    for axis in (0, 1):
        if lead.shape[axis] != shape[axis]:
            tiles = [tile.over(axis, range(shape[axis])) for tile in tiles]

    def run(tile: Tile) -> Tile:
        parts = [tile.part if each is lead else broadcast_to(each, tile) for each in operands]
        return tile.holding(tile.link.run(kernel, *parts, **fixed))

    down, across = map(any, zip(*map(records_of, operands), strict=True))
    return FederatedMatrix(map(run, tiles), (down, across))


def apply(op: CellOp | str, *operands: AnyMatrix | float) -> FederatedMatrix:
    return mapped((cellwise.unary, cellwise.binary, cellwise.ternary)[len(operands) - 1], *operands, op=op)


def map_cells(call: Call, task: Task, operands: Sequence[AnyMatrix | float]) -> AnyMatrix:
    if len(operands) == 1:
        return mapped(task.kernel, *operands, **task.fixed)
    return _checked(task.fixed["op"], operands, task.fixed.get("scripted", True))


def _checked(op: CellOp, operands: Sequence[AnyMatrix | float], scripted: bool) -> AnyMatrix:
    if len(operands) == 2:
        shape = broadcast_shape(op.opcode, operands[0], operands[1], scripted)
    else:
        shape = ternary_shape(op.opcode, operands)
    return np.zeros(shape) if 0 in shape else apply(op, *operands)


def nary(call: Call, op: CellOp, inputs: Sequence[AnyMatrix | float]) -> Value:
    """Applies the operator pair by pair from the largest operand down, as the kernel does."""
    return reduce(partial(call.catalogue.apply, call, op.opcode), sorted(inputs, key=_cells, reverse=True))


def _cells(x: AnyMatrix | float) -> int:
    return -1 if isinstance(x, float) else int(x.shape[0] * x.shape[1])


def outer(call: Call, operator: CellOp, left: AnyMatrix, right: AnyMatrix) -> Value:
    if not fit_outer(left, right):
        return raise_in_kernel(call)
    if left.shape != right.shape and right.shape[0] != 1:
        return NotImplemented
    return _checked(operator, (left, right), False)
