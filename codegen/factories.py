"""Which opcodes each operator factory accepts, and what it needs to know of them."""

from __future__ import annotations

from dataclasses import dataclass

from codegen.operators import AggregateSpec, CellSpec
from codegen.spec import Spec


@dataclass(frozen=True)
class Factories:
    cells: dict[str, list[CellSpec]]  # by factory
    aggregates: dict[str, list[AggregateSpec]]
    prefixed: dict[str, str]  # each broadcast form of a binary opcode, and that opcode
    scalar_first: dict[str, str]
    cumulative: dict[str, tuple[str, str | None]]  # what each runs, and the aggregate of its block totals
    distributed_quaternary: list[str]


def read_factories(spec: Spec) -> Factories:
    cells: dict[str, list[CellSpec]] = {}
    for cell in spec.cells.values():
        cells.setdefault(cell.factory, []).append(cell)
    binary = [*(cell.opcode for cell in cells["binary"]), *spec.tagged["frame_operator"]]
    aliases = [op for op in spec.opcodes.values() if op.same_as]
    aggregates = [op.aggregate for op in spec.opcodes.values() if op.aggregate]

    def sibling(of: AggregateSpec, role: str) -> AggregateSpec | None:
        alike = (each for each in aggregates if (each.role, each.fold, each.direction) == (role, of.fold, of.direction))
        return next(alike, None)

    return Factories(
        cells,
        {each.factory: [other for other in aggregates if other.factory == each.factory] for each in aggregates},
        {op.opcode: str(op.same_as) for op in aliases if op.same_as in binary},
        {cell.scalar_first: cell.opcode for cell in spec.cells.values() if cell.scalar_first},
        {
            each.opcode: (running.opcode, totals.opcode if (totals := sibling(each, "aggregate")) else None)
            for each in aggregates
            if each.role.startswith("cumulative") and (running := sibling(each, "cumulative"))
        },
        [op.opcode for op in aliases if any(place.type == "Quaternary" for place in op.placements.values())],
    )
