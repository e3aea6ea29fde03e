"""An aggregate operator: a fold, and the direction that it runs in."""

from __future__ import annotations

from enum import StrEnum
from math import inf
from typing import NamedTuple

from dmlrun_runtime.core.cell_op import CellOp


class Reducer(StrEnum):
    """The primitives of the spec's folds. Each kind of machine implements them once."""

    SUM = "SUM"  # compensated, as are the next two
    MEAN = "MEAN"
    VAR = "VAR"
    PROD = "PROD"
    MIN = "MIN"
    MAX = "MAX"
    MININDEX = "MININDEX"
    MAXINDEX = "MAXINDEX"
    SUM_PROD = "SUM_PROD"  # a linear recurrence, which only a scan takes
    NONE = "NONE"  # the opcode's kernel does all the work, as for a distinct count


SUM, MEAN, VAR, PROD, MIN, MAX, MININDEX, MAXINDEX, SUM_PROD, NONE = Reducer
INDEXES = (MININDEX, MAXINDEX)
STARTS: dict[Reducer, float] = {PROD: 1.0, MIN: inf, MAX: -inf, MININDEX: inf, MAXINDEX: -inf}  # or else 0


class Fold(NamedTuple):
    """A fold gives `finish(reducer(term(cells)))`."""

    function: str  # SystemDS's name for it, which only the public operators show
    reducer: Reducer
    corrections: int = 0  # extra cells that a partial result carries: a sum's lost digits, a mean's count
    partial_opcode: str | None = None  # merges partial results
    term: CellOp | None = None
    finish: CellOp | None = None
    power: int = 0  # 1 for a plain sum and 2 for a sum of squares, which have native loops of their own

    @property
    def initial(self) -> float:
        return STARTS.get(self.reducer, 0.0)

    @property
    def formulas(self) -> list[CellOp]:
        return [each for each in (self.term, self.finish) if each]


class AggregateOp(NamedTuple):
    opcode: str
    fold: Fold
    direction: str  # "all", "row" (one result for each row), "col" or "diagonal"
    cell: CellOp | None = None  # combines the operands of a ternary aggregate

    def __repr__(self) -> str:
        return f"<aggregate operator {self.opcode}>"

    def unfinished(self) -> AggregateOp:
        return self._replace(fold=self.fold._replace(finish=None))


def plain_op(reducer: Reducer, direction: str) -> AggregateOp:
    """The operator that applies a reducer to the cells themselves."""
    return AggregateOp("", Fold(reducer, reducer, power=int(reducer is SUM)), direction)
