"""Cell operators. The largest federated operand stays where it is, and the others go to meet its tiles."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np

from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.kernels.cells.cellwise import broadcast_shape, fit_outer, ternary_shape
from dmlrun_runtime.sites.link import Part
from dmlrun_runtime.sites.tiles import (
    AnyMatrix,
    FederatedMatrix,
    Records,
    Tile,
    broadcast_to,
    driving_operand,
    records_of,
)
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.rules import Task
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel


def colocated(*operands: AnyMatrix | float) -> list[tuple[Tile, list[Part | float]]]:
    """For each tile of the result, the operands at its site. Their shapes fit."""
    shape = np.broadcast_shapes(*(each.shape for each in operands if not isinstance(each, float)))
    lead = driving_operand(*operands)
    tiles = lead.tiles
    for axis in (0, 1):
        if lead.shape[axis] != shape[axis]:
            tiles = [tile.over(axis, range(shape[axis])) for tile in tiles]
    return [(tile, [tile.part if each is lead else broadcast_to(each, tile) for each in operands]) for tile in tiles]


def joint_records(*operands: AnyMatrix | float) -> Records:
    down, across = map(any, zip(*map(records_of, operands), strict=True))
    return down, across


def apply(opcode: str, *operands: AnyMatrix | float) -> FederatedMatrix:
    tiles = [tile.holding(tile.link.run(opcode, *parts)) for tile, parts in colocated(*operands)]
    return FederatedMatrix(tiles, joint_records(*operands))


def map_cells(call: Call, task: Task, operands: Sequence[AnyMatrix | float]) -> AnyMatrix:
    if "op" not in task.fixed:
        return driving_operand(*operands).mapped(lambda tile: run_task(call, task, tile))
    return _checked(task.fixed["op"], operands, task.fixed.get("scripted", True))


def run_task(call: Call, task: Task, tile: Tile) -> Part:
    """Queues the call's own opcode, whose fields are key=value pairs, for one tile."""
    return tile.link.run(call.instruction.op.name, **{task.names[0]: tile.part, **task.fixed})


def _checked(op: CellOp, operands: Sequence[AnyMatrix | float], scripted: bool) -> AnyMatrix:
    if len(operands) == 2:
        shape = broadcast_shape(op.opcode, operands[0], operands[1], scripted)
    else:
        shape = ternary_shape(op.opcode, operands)
    return np.zeros(shape) if 0 in shape else apply(op.opcode, *operands)


def nary(op: CellOp, inputs: Sequence[AnyMatrix | float]) -> AnyMatrix | float:
    """From the largest to the smallest, with a federated one among the first two."""
    lead = driving_operand(*inputs)
    rest = [*inputs]
    del rest[next(at for at, each in enumerate(rest) if each is lead)]
    if not rest:
        return lead
    first, *others = sorted(rest, key=_cells, reverse=True)
    ordered = [*sorted([lead, first], key=_cells, reverse=True), *others]
    return reduce(lambda left, right: _checked(op, (left, right), True), ordered)


def _cells(x: AnyMatrix | float) -> int:
    return -1 if isinstance(x, float) else int(x.shape[0] * x.shape[1])


def outer(call: Call, operator: CellOp, left: AnyMatrix, right: AnyMatrix) -> Value:
    if not fit_outer(left, right):
        return raise_in_kernel(call)
    if left.shape != right.shape and right.shape[0] != 1:
        return NotImplemented
    return _checked(operator, (left, right), False)
