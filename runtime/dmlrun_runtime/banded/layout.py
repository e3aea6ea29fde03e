"""How rows are dealt out: a partition for each task, which goes through it in bands."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.banded.sizes import band_limit
from dmlrun_runtime.io.files.metadata import BLOCK_SIZE


class BandLayout(NamedTuple):
    bounds: tuple[int, ...]  # the first row of each partition, from 0, and then the number of rows
    height: int  # of a band; the last in a partition may be lower

    @property
    def rows(self) -> int:
        return self.bounds[-1]

    @property
    def partitions(self) -> int:
        return len(self.bounds) - 1

    def partition_of(self, row: int) -> int:
        return bisect_right(self.bounds, row) - 1

    def band_of(self, row: int) -> slice:
        partition = self.partition_of(row)
        start = row - (row - self.bounds[partition]) % self.height
        return slice(start, min(start + self.height, self.bounds[partition + 1]))

    def bands(self, start: int = 0, stop: int | None = None) -> Iterator[slice]:
        """The bands that have any of these rows."""
        while start < (self.rows if stop is None else stop):
            yield (band := self.band_of(start))
            start = band.stop

    def grouped(self, rows: Any) -> Iterator[tuple[int, Any]]:
        """The first row of each band that has some of these rows, and their positions among them, in order."""
        if not len(rows):
            return
        bounds = np.array(self.bounds)
        starts = rows - (rows - bounds[bounds.searchsorted(rows, "right") - 1]) % self.height
        order = starts.argsort(kind="stable")
        for positions in np.split(order, np.flatnonzero(np.diff(starts[order])) + 1):
            yield int(starts[positions[0]]), positions


def bounds_for(rows: int, tasks: int, grain: int | None = None) -> tuple[int, ...]:
    """The first row of each partition. It depends on nothing else, so equal heights meet without a shuffle."""
    if grain is None:
        grain, tasks = (BLOCK_SIZE, tasks) if rows > BLOCK_SIZE else (1, min(tasks, 2))
    grains = -(-rows // grain)
    tasks = min(tasks, grains)
    return tuple(min(-(-grains * at // tasks) * grain, rows) for at in range(tasks + 1))


def height_for(row_bytes: float) -> int:
    """The rows of a band. They are blocks times a power of 2, so a wide matrix's band lies within a narrow one's."""
    most = max(1, int(band_limit() / max(row_bytes, 1)))
    return most if most < BLOCK_SIZE else BLOCK_SIZE << (most // BLOCK_SIZE).bit_length() - 1
