"""Random matrices. Blocks are independent, so they are drawn in batches and on all cores."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from dmlrun_runtime import memory, parallel, storage
from dmlrun_runtime.randomness import lcg
from dmlrun_runtime.randomness.distributions import UNIFORM, Distribution
from dmlrun_runtime.randomness.grid import Batch, Grid
from dmlrun_runtime.text import LONG_MAX, LONG_MIN
from dmlrun_runtime.values import Dense, Matrix

_WORK_PER_DRAW = 4  # in cells of a simple pass


class RandomMatrix:
    def __init__(self, grid: Grid, distribution: Distribution, low: float, high: float, mean: float, dialect: str):
        self._grid = grid
        self._distribution = distribution
        self._stream = distribution.stream(grid, mean)
        self._low, self._span = low, high - low
        self._dialect = dialect
        # In 3.4 a block's first value seeds the places of its non-zeros, and is not used again.
        self._skipped = int(dialect != "2.0" and not distribution.counter_based)

    def full(self) -> Dense:
        grid = self._grid
        out = np.empty((grid.rows, grid.cols))
        if self._distribution is UNIFORM and lcg.fill_blocks.pays(out.size * lcg.SECONDS_SAVED):
            states = lcg.seeded(grid.seeds)
            states = lcg.step(lcg.step(states)) if self._skipped else states
            fixed = (states, out, *out.shape, grid.side, grid.side, self._low, self._span, *lcg.lane_jumps())
            parallel.map_ranges(lambda start, stop: lcg.fill_blocks(start, stop, *fixed), len(states), out.size)
            return out
        batches = grid.batches()

        def fill(start: int, stop: int) -> None:
            for numbers, height, width in batches[start:stop]:
                blocks = self._values(numbers, height * width).reshape(-1, height, width)
                for top, left, block in zip(*grid.corners(numbers), blocks, strict=True):
                    out[top : top + height, left : left + width] = block

        parallel.map_ranges(fill, len(batches), out.size * _WORK_PER_DRAW)
        return out

    def thinned(self, sparsity: float) -> Matrix:
        """Each cell has a value with probability `sparsity`, and is zero otherwise."""
        rows, cols = self._grid.rows, self._grid.cols
        expected = rows * cols * sparsity
        batches = self._grid.batches(sparsity)
        if not storage.prefers_sparse(rows, cols, expected):
            memory.require_dense(rows, cols)
            out = np.zeros((rows, cols))

            def fill(start: int, stop: int) -> None:
                for batch in batches[start:stop]:
                    at_rows, at_cols, values = self._nonzeros(batch, sparsity)
                    out[at_rows, at_cols] = values

            parallel.map_ranges(fill, len(batches), expected * _WORK_PER_DRAW)
            return out
        memory.require(expected * 32 + rows * 4, f"a sparse {rows}x{cols} matrix")
        parts = parallel.map_ranges(
            lambda start, stop: [self._nonzeros(batch, sparsity) for batch in batches[start:stop]],
            len(batches),
            expected * _WORK_PER_DRAW,
        )
        at_rows, at_cols, values = map(np.concatenate, zip(*(each for part in parts for each in part), strict=True))
        return storage.sparse((values, (at_rows, at_cols)), (rows, cols))

    def _values(self, numbers: Any, count: int) -> Dense:
        values = self._stream(numbers, count + self._skipped)[:, self._skipped :]
        if self._distribution.bounded and (self._low, self._span) != (0, 1):
            values *= self._span
            values += self._low
        return values

    def _nonzeros(self, batch: Batch, sparsity: float) -> tuple[Any, Any, Any]:
        """The rows, columns and values of a batch's non-zeros."""
        numbers, height, width = batch
        seeds = self._grid.seeds[numbers] if self._dialect == "2.0" else _as_seeds(self._stream(numbers, 1)[:, 0])
        if _placed_by_gaps(height, width, sparsity, self._dialect):
            counts, places = _after_gaps(lcg.seeded(seeds), height * width, sparsity)
        else:
            chosen = lcg.doubles(lcg.seeded(seeds), height * width) <= sparsity
            counts, places = np.count_nonzero(chosen, axis=1), np.flatnonzero(chosen) % (height * width)
        most = max(1, int(counts.max()))
        values = self._values(numbers, most)[np.arange(most) < counts[:, None]]
        tops, lefts = self._grid.corners(numbers)
        down = places // width
        at_rows, at_cols = np.repeat(tops, counts) + down, np.repeat(lefts, counts) + (places - down * width)
        return at_rows.astype(np.int32), at_cols.astype(np.int32), values


def _as_seeds(values: Dense) -> Any:
    """Each value times 2^63 as an integer, or the nearest that 64 bits hold."""
    inside = (np.where(abs(values) < 1, values, 0) * 2.0**63).astype(np.int64)
    return np.where(values >= 1, LONG_MAX, np.where(values <= -1, LONG_MIN, inside))


def _after_gaps(states: Any, cells: int, sparsity: float) -> tuple[Any, Any]:
    """Places that lie geometric distances apart: how many each block has, and all of them in turn."""
    expected = cells * sparsity
    draws = int(expected + 4 * math.sqrt(expected)) + 8
    log_miss = math.log(1 - sparsity) or -sparsity
    while True:
        ends = np.cumsum(np.ceil(np.log(lcg.doubles(states, draws)) / log_miss), axis=1)
        if ends[:, -1].min() >= cells:
            inside = ends <= cells
            return np.count_nonzero(inside, axis=1), ends[inside].astype(np.int64) - 1
        draws *= 2


def _placed_by_gaps(rows: int, cols: int, sparsity: float, dialect: str) -> bool:
    """Whether SystemDS would hold the block sparse, by its estimates of bytes on a JVM. The stream depends on it."""
    share = int(sparsity * rows * cols) / rows / cols
    if share >= 0.4 or cols == 1:
        return False
    if share == 0:
        return True
    nonzeros = math.ceil(share * rows * cols)
    used_rows = min(rows, nonzeros)
    if dialect == "2.0":
        return 40 + 8 * rows + used_rows * (76 + 12 * max(4, math.ceil(share * cols))) < 8 * rows * cols
    return 48 + 8 * rows + used_rows * int(88 + 12 * max(4, nonzeros / used_rows)) < 96 + 8 * rows * cols
