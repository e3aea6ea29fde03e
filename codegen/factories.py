"""Which opcodes each operator factory accepts, and what it needs to know of them."""

from __future__ import annotations

from dataclasses import dataclass

from codegen.operators import AggregateSpec
from codegen.spec import Spec


@dataclass(frozen=True)
class Factories:
    cells: dict[int, dict[str, str]]  # by arity: each opcode, and its cell operator's constant
    on_frames: list[str]  # the binary opcodes that take a frame
    prefixed: dict[str, str]  # each broadcast form of a binary opcode, and that opcode
    scalar_first: dict[str, str]
    cumulative: dict[str, tuple[AggregateSpec, str | None]]  # what each runs, and the aggregate of its block totals
    distributed_quaternary: list[str]


def read_factories(spec: Spec) -> Factories:
    cells = {
        arity: {cell.opcode: cell.constant for cell in spec.cells.values() if cell.formula.arity == arity}
        for arity in (1, 2, 3)
    }
    on_frames = spec.tagged["frame_operator"]
    aliases = [op for op in spec.opcodes.values() if op.same_as]
    aggregates = [op.aggregate for op in spec.opcodes.values() if op.aggregate]

    def sibling(of: AggregateSpec, role: str) -> AggregateSpec | None:
        alike = (each for each in aggregates if (each.role, each.fold, each.direction) == (role, of.fold, of.direction))
        return next(alike, None)

    return Factories(
        cells,
        on_frames,
        {op.opcode: str(op.same_as) for op in aliases if op.same_as in (*cells[2], *on_frames)},
        {cell.scalar_first: cell.opcode for cell in spec.cells.values() if cell.scalar_first},
        {
            each.opcode: (running, totals.opcode if (totals := sibling(each, "aggregate")) else None)
            for each in aggregates
            if each.role.startswith("cumulative") and (running := sibling(each, "cumulative"))
        },
        [op.opcode for op in aliases if any(place.type == "Quaternary" for place in op.placements.values())],
    )
