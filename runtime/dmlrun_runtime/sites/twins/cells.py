"""Cell operators. The largest federated operand stays where it is, and the others go to meet its tiles."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np

from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.values import Matrix
from dmlrun_runtime.kernels.cells.cellwise import broadcast_shape, fit_outer, ternary_shape
from dmlrun_runtime.sites.link import Part
from dmlrun_runtime.sites.tiles import Federated, FederatedMatrix, Records, Tile, beside, leader, records_of
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.misfits import rejected


def meetings(*operands: Matrix | float) -> list[tuple[Tile, list[Part | float]]]:
    """For each tile of the result, the operands at its site. Their shapes fit."""
    shape = np.broadcast_shapes(*(each.shape for each in operands if not isinstance(each, float)))
    lead = leader(*operands)
    tiles = lead.tiles
    for axis in (0, 1):
        if lead.shape[axis] != shape[axis]:
            tiles = [tile.over(axis, range(shape[axis])) for tile in tiles]
    return [(tile, [tile.part if each is lead else beside(each, tile) for each in operands]) for tile in tiles]


def joint_records(*operands: Matrix | float) -> Records:
    down, across = map(any, zip(*map(records_of, operands), strict=True))
    return down, across


def apply(opcode: str, *operands: Matrix | float) -> FederatedMatrix:
    tiles = [tile.holding(tile.link.run(opcode, *parts)) for tile, parts in meetings(*operands)]
    return FederatedMatrix(tiles, joint_records(*operands))


def unary(op: CellOp, x: Federated) -> Matrix:
    return apply(op.opcode, x)


def binary(op: CellOp, left: Matrix | float, right: Matrix | float, scripted: bool) -> Matrix:
    shape = broadcast_shape(op.opcode, left, right, scripted)
    return np.zeros(shape) if 0 in shape else apply(op.opcode, left, right)


def ternary(op: CellOp, first: Matrix | float, second: Matrix | float, third: Matrix | float) -> Matrix:
    shape = ternary_shape(op.opcode, (first, second, third))
    return np.zeros(shape) if 0 in shape else apply(op.opcode, first, second, third)


def nary(op: CellOp, inputs: Sequence[Matrix | float]) -> Matrix:
    """From the largest to the smallest, with a federated one among the first two."""
    lead = leader(*inputs)
    rest = [*inputs]
    del rest[next(at for at, each in enumerate(rest) if each is lead)]
    first, *others = sorted(rest, key=_cells, reverse=True) or [None]
    if first is None:
        return lead
    ordered = [*sorted([lead, first], key=_cells, reverse=True), *others]
    return reduce(lambda left, right: binary(op, left, right, True), ordered)


def _cells(x: Matrix | float) -> int:
    return -1 if isinstance(x, float) else int(x.shape[0] * x.shape[1])


def outer(call: Call, operator: CellOp, left: Matrix, right: Matrix) -> Matrix:
    if not fit_outer(left, right):
        return rejected(call)
    if left.shape != right.shape and right.shape[0] != 1:
        return NotImplemented
    return binary(operator, left, right, False)


def replace(target: Federated, pattern: float, replacement: float) -> Federated:
    return target.mapped(
        lambda tile: tile.link.run("replace", target=tile.part, pattern=pattern, replacement=replacement)
    )
