"""Aggregate operators, and those that merge their partial results."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from dmlrun.operators.calling import as_matrix, run
from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import AggregateOp, Fold
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.kernels.aggregates import partials


class Direction(StrEnum):
    """`ROW` gives a result for each row."""

    ALL = "RowCol"
    ROW = "Row"
    COL = "Col"


class Correction(StrEnum):
    """Where a partial result keeps its corrections."""

    NONE = "NONE"
    LASTCOLUMN = "LASTCOLUMN"
    LASTROW = "LASTROW"
    LASTTWOCOLUMNS = "LASTTWOCOLUMNS"
    LASTTWOROWS = "LASTTWOROWS"
    LASTTHREECOLUMNS = "LASTTHREECOLUMNS"
    LASTTHREEROWS = "LASTTHREEROWS"
    LASTFOURCOLUMNS = "LASTFOURCOLUMNS"
    LASTFOURROWS = "LASTFOURROWS"


# By the number of corrections: in columns, and in rows.
_PLACES = {
    0: (Correction.NONE, Correction.NONE),
    1: (Correction.LASTCOLUMN, Correction.LASTROW),
    2: (Correction.LASTTWOCOLUMNS, Correction.LASTTWOROWS),
    3: (Correction.LASTTHREECOLUMNS, Correction.LASTTHREEROWS),
    4: (Correction.LASTFOURCOLUMNS, Correction.LASTFOURROWS),
}
_DIRECTIONS = {"all": Direction.ALL, "diagonal": Direction.ALL, "row": Direction.ROW, "col": Direction.COL}


@dataclass(frozen=True)
class Folding:
    """What every operator that is made of a fold and a direction tells of itself."""

    op: AggregateOp

    @property
    def opcode(self) -> str:
        return self.op.opcode

    @property
    def function(self) -> str:
        return self.op.fold.function

    @property
    def direction(self) -> Direction:
        return _DIRECTIONS[self.op.direction]

    @property
    def initial(self) -> float:
        return self.op.fold.initial

    @property
    def correction(self) -> Correction:
        return _PLACES[self.op.fold.corrections][self.direction == Direction.COL]


@dataclass(frozen=True)
class AggregateOperator(Folding):
    @property
    def partial_opcode(self) -> str | None:
        """The opcode that merges partial results, or None where they do not merge, as with distinct counts."""
        return self.op.fold.partial_opcode

    @property
    def merger(self) -> PartialAggregate:
        self._require_partial()
        return PartialAggregate(self.op.fold, self.correction)

    def __call__(self, *operands: Any) -> Any:
        return run(self.opcode, *operands)

    def partial(self, block: Any, first_column: int = 1) -> Dense:
        """The result for one block, with corrections. An index counts from the block's `first_column` in the whole."""
        self._require_partial()
        with np.errstate(all="ignore"):
            return partials.of_block(self.op, as_matrix("block", block), first_column)

    def _require_partial(self) -> None:
        if self.partial_opcode is None:
            raise ArgumentError(f"the results of {self.opcode} for blocks do not give its result for the whole")


@dataclass(frozen=True)
class PartialAggregate:
    fold: Fold
    correction: Correction

    @classmethod
    def of(cls, fold: Fold, correction: str | None) -> PartialAggregate:
        places = [*dict.fromkeys(_PLACES[fold.corrections])]
        if fold.corrections and partials.plain_merge(fold):
            places.append(Correction.NONE)
        if correction is not None and correction not in places:
            raise ArgumentError(f"{fold.partial_opcode} takes the correction {' or '.join(places)}, not {correction}")
        return cls(fold, Correction(correction or places[0]))

    @property
    def opcode(self) -> str:
        return str(self.fold.partial_opcode)

    @property
    def function(self) -> str:
        return self.fold.function

    @property
    def initial(self) -> float:
        return self.fold.initial

    def __call__(self, first: Any, *others: Any) -> Dense:
        """The partial result of all the blocks together."""
        with np.errstate(all="ignore"):
            return partials.merge(self.fold, map(_partial_result, (first, *others)), *self._layout)

    def finish(self, merged: Any) -> Dense:
        """Drops the corrections."""
        return partials.finish(self.fold, _partial_result(merged), *self._layout)

    @property
    def _layout(self) -> tuple[bool, bool]:
        """Whether the corrections are in rows, and whether there are any."""
        return self.correction == _PLACES[self.fold.corrections][1], self.correction != Correction.NONE


def _partial_result(operand: Any) -> Dense:
    return storage.dense(as_matrix("partial result", operand))
