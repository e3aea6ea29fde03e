"""A random matrix's blocks, each of which has a seed of its own."""

from __future__ import annotations

import math
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.numerics.randomness import well

_DRAWS_PER_BATCH = 2**16


class BlockBatch(NamedTuple):
    """Blocks of one shape, which are drawn together."""

    numbers: Any  # in row-major order
    height: int
    width: int

    @property
    def cells(self) -> int:
        return self.height * self.width


class SeedGrid:
    def __init__(self, rows: int, cols: int, side: int, seed: int) -> None:
        self.rows, self.cols, self.side = rows, cols, side
        self.down, self.across = -(-rows // side), -(-cols // side)
        memory.require(self.down * self.across * 32, f"seeding a random {rows}x{cols} matrix")
        self.seeds = well.block_seeds(seed, self.down * self.across)
        self.above = 0  # rows of blocks, if it is a band of a larger grid

    def band(self, first: int, stop: int) -> SeedGrid:
        """Gives the grid of some rows of blocks."""
        band = copy(self)
        band.rows, band.down = min(stop * self.side, self.rows) - first * self.side, stop - first
        band.seeds, band.above = self.seeds[first * self.across : stop * self.across], first
        return band

    def corners(self, numbers: Any) -> tuple[Any, Any]:
        """The first row and the first column of each block."""
        return numbers // self.across * self.side, numbers % self.across * self.side

    def sizes(self) -> Any:
        """The number of cells in each block."""
        tops, lefts = self.corners(np.arange(len(self.seeds)))
        return np.minimum(self.rows - tops, self.side) * np.minimum(self.cols - lefts, self.side)

    def sizes_above(self) -> Any:
        """The number of cells in each block of any one row above the band."""
        return self.side * np.minimum(self.cols - np.arange(self.across) * self.side, self.side)

    def batches(self, share: float = 1.0) -> list[BlockBatch]:
        """All blocks, with those of any one row from left to right. `share` of their cells take a draw."""
        numbers = np.arange(len(self.seeds)).reshape(self.down, self.across)
        batches = []
        for band, height in self._stretches(self.rows):
            for strip, width in self._stretches(self.cols):
                alike = numbers[band, strip].ravel()
                count = math.ceil(_DRAWS_PER_BATCH / (height * width * share + 16))
                batches += [BlockBatch(alike[at : at + count], height, width) for at in range(0, len(alike), count)]
        return batches

    def _stretches(self, length: int) -> list[tuple[slice, int]]:
        """The whole blocks along one side and the partial one, with their lengths."""
        whole, rest = divmod(length, self.side)
        return [(slice(whole), self.side)] * (whole > 0) + [(slice(whole, None), rest)] * (rest > 0)
