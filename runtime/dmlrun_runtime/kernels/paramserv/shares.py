"""Which rows each worker trains on, and in which batches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from numpy.random import Generator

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


def turns(share: Rows, batch_size: int, batches_a_turn: int) -> list[Turn]:
    """One epoch of a worker."""
    return _pieces(_pieces(share, batch_size), batches_a_turn)


def batches(turn: Turn) -> Iterator[slice | np.ndarray]:
    """Indexes for the rows of each batch. A slice gives a view."""
    return (slice(rows.start, rows.stop, rows.step) if isinstance(rows, range) else rows for rows in turn)
