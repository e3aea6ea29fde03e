"""Which rows each worker trains on, and in which batches."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from numpy.random import Generator

Rows: TypeAlias = Any  # a range, or an array of row numbers
Turn: TypeAlias = list[Rows]  # the batches that a worker does between two exchanges with the server


def _pieces(rows: Rows, size: int) -> list[Rows]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _contiguous(rows: int, workers: int, _: Generator) -> list[Rows]:
    return _pieces(range(rows), -(-rows // workers))


def _round_robin(rows: int, workers: int, _: Generator) -> list[Rows]:
    return [range(first, rows, workers) for first in range(min(workers, rows))]


def _random(rows: int, workers: int, random: Generator) -> list[Rows]:
    return _pieces(random.permutation(rows), -(-rows // workers))


def _reshuffled(rows: int, workers: int, random: Generator) -> list[Rows]:
    return [random.permutation(rows) for _ in range(workers)]


# Each gives the shares, none of them empty, so there may be fewer than were asked for.
SCHEMES: dict[str, Callable[[int, int, Generator], list[Rows]]] = {
    "DISJOINT_CONTIGUOUS": _contiguous,
    "DISJOINT_ROUND_ROBIN": _round_robin,
    "DISJOINT_RANDOM": _random,
    "OVERLAP_RESHUFFLE": _reshuffled,
}


def turns(share: Rows, batch_size: int, batches_a_turn: int) -> list[Turn]:
    """One epoch of a worker."""
    return _pieces(_pieces(share, batch_size), batches_a_turn)


def batches(turn: Turn) -> Iterator[slice | np.ndarray]:
    """Indexes for the rows of each batch. A slice gives a view."""
    return (slice(rows.start, rows.stop, rows.step) if isinstance(rows, range) else rows for rows in turn)
