"""An aggregate operator: a fold, and the direction that it runs in."""

from __future__ import annotations

from typing import NamedTuple


class Fold(NamedTuple):
    name: str
    function: str  # SystemDS's name for it, such as SUM
    initial: float
    corrections: int  # extra cells that a partial result carries: a sum's lost digits, a mean's count
    partial_opcode: str | None  # merges partial results


class AggregateOp(NamedTuple):
    opcode: str
    fold: Fold
    direction: str  # "all", "row" (one result for each row), "col" or "diagonal"

    def __repr__(self) -> str:
        return f"<aggregate operator {self.opcode}>"
