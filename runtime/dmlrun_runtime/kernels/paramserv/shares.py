"""Which rows each worker trains on, and in which batches."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from numpy.random import Generator

    from dmlrun_runtime.core.values import Matrix

Rows: TypeAlias = Any  # a range, or an array of row numbers
Turn: TypeAlias = list[Rows]  # the batches that a worker does between two exchanges with the server

SCHEMES = ("DISJOINT_CONTIGUOUS", "DISJOINT_ROUND_ROBIN", "DISJOINT_RANDOM", "OVERLAP_RESHUFFLE")


def _pieces(rows: Rows, size: int) -> list[Rows]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def by_scheme(scheme: str, rows: int, workers: int, random: Generator) -> list[Rows]:
    """Gives the shares, none of them empty, so there may be fewer than were asked for."""
    if scheme == "OVERLAP_RESHUFFLE":
        return [random.permutation(rows) for _ in range(workers)]
    if scheme == "DISJOINT_ROUND_ROBIN":
        return [range(first, rows, workers) for first in range(min(workers, rows))]
    return _pieces(random.permutation(rows) if scheme == "DISJOINT_RANDOM" else range(rows), -(-rows // workers))


class Schedule:
    """The batches of each of a worker's turns. An epoch may have more or fewer batches than the share."""

    def __init__(self, share: Rows, size: int, a_turn: int, an_epoch: int | None = None, cycles: bool = False) -> None:
        self.batches = _pieces(share, size)
        self._turns = _pieces(range(an_epoch or len(self.batches)), a_turn)
        self._advance = self._turns[-1].stop if cycles else 0  # an epoch goes on where the last one ended

    def __len__(self) -> int:
        """Counts the turns of one epoch."""
        return len(self._turns)

    def turn(self, number: int) -> Turn:
        """Turns are numbered through all the epochs."""
        epoch, at = divmod(number, len(self))
        return [self.batches[(epoch * self._advance + each) % len(self.batches)] for each in self._turns[at]]


def batches_a_turn(freq: str, nbatches: int) -> int:
    return {"BATCH": 1, "NBATCHES": nbatches, "EPOCH": sys.maxsize}[freq]


def taken(x: Matrix, rows: Rows) -> Matrix:
    """Gives the rows of a batch. A range of them is a view."""
    return x[slice(rows.start, rows.stop, rows.step) if isinstance(rows, range) else rows]
