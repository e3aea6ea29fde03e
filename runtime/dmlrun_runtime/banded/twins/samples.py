"""`sample`, with the very numbers of CP."""

from __future__ import annotations

import mmap
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from dmlrun_runtime.banded.graph import BlockedMatrix
from dmlrun_runtime.banded.layout import BandLayout
from dmlrun_runtime.banded.moving import restacked, shuffled, sliced
from dmlrun_runtime.banded.operators import COSTLY, folded, layout_for, node_of, of_units, source
from dmlrun_runtime.banded.runner import current_runner, only_piece
from dmlrun_runtime.banded.twins.generate import suits_the_driver
from dmlrun_runtime.core.values import Dense, Scalar, Value
from dmlrun_runtime.kernels.generators import draw
from dmlrun_runtime.numerics.randomness import samples
from dmlrun_runtime.state.placement import Call

_CELL = 8  # bytes


def sample(call: Call, population: int, size: int, replace: Scalar, seed: int) -> Value:
    if suits_the_driver(call, size, 1):
        return NotImplemented
    method, seed = draw.sampling(population, size, replace, seed)
    if method is samples.with_replacement:
        return _independent(population, size, seed)

    scratch = current_runner().scratch

    def send(layout: BandLayout, span: slice, unit: int) -> Iterator[tuple[int, Dense]]:
        """How many draws a member takes depends on those before it, so one task makes them all."""
        if method is not samples.without_replacement:
            return sliced(layout, method(population, size, seed))
        samples.fill_without_replacement(members := _on_disk(size, scratch), population, seed)
        return sliced(layout, members)

    return shuffled([(send, [of_units(int, 1)])], only_piece, layout_for(size, _CELL), 1, _CELL, stays=True)


def _on_disk(size: int, scratch: Callable[[], Any]) -> Dense:
    """1 to `size`, in a file that is mapped. It is written first, as a full disk would otherwise end the process."""
    step = 2**20
    with scratch() as file:
        file.writelines(np.arange(top + 1.0, min(top + step, size) + 1).data for top in range(0, size, step))
        file.flush()
        return np.frombuffer(mmap.mmap(file.fileno(), 0)).reshape(size, 1)


def _independent(population: int, size: int, seed: int) -> Value:
    """Each band jumps to its own draws. The few that are refused are made up for below, which takes a shuffle."""

    def band_of(span: slice) -> Dense:
        return samples.attempts(population, span.start, span.stop, seed)

    count = size
    while True:
        drawn = source(band_of, count, 1, _CELL, COSTLY)
        lacking = size - folded(lambda band: int(np.count_nonzero(band)), [drawn], int.__add__)
        if lacking <= 0:
            break
        count += 3 * lacking  # no more than half are refused
    if count == size:
        return drawn
    return restacked(BlockedMatrix(node_of(lambda span, band: band[band[:, 0] != 0], [drawn], _CELL), 1), size)
