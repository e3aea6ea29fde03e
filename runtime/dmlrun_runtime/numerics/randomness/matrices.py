"""Random matrices. Blocks are independent, so they are drawn in batches and on all cores."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, memory, parallel, rates, storage
from dmlrun_runtime.core.text import LONG_MAX, LONG_MIN
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array, c_log, ceil
from dmlrun_runtime.numerics.randomness import lcg, normal, well
from dmlrun_runtime.numerics.randomness.distributions import NORMAL, UNIFORM, Distribution
from dmlrun_runtime.numerics.randomness.grid import BlockBatch, SeedGrid
from dmlrun_runtime.numerics.randomness.lcg import ahead, next_double

_WORK_PER_DRAW = 4  # in cells of a simple pass

_FEW_IN_BLOCK = 64  # non-zeros; for fewer, NumPy would draw many more than it keeps
_FEW = 48  # cells up to which Python's own arithmetic is quickest


def is_one_chunk(rows: int, cols: int, blocksize: int, distribution: Distribution) -> bool:
    """Whether a full matrix is for `one_chunk`, which needs no grid, batches or threads."""
    fits = rows <= blocksize and cols <= blocksize and rows * cols < lcg.CHUNK
    return fits and (distribution is UNIFORM or distribution is NORMAL)


def one_chunk(
    count: int, blocksize: int, seed: int, distribution: Distribution, low: float, high: float, dialect: str
) -> Dense:
    """The cells of a full uniform or normal matrix of one small block."""
    seed, skipped = well.first_block_seed(seed), _skipped(distribution, dialect)
    if count <= _FEW and count <= blocksize:
        return np.array(_few_cells(count, skipped, seed, distribution, low, high))
    if distribution is NORMAL:
        uniforms = lcg.next_doubles(lcg.seeded(seed), (count + skipped + 1) // 2 * 2)
        return normal.transform(uniforms)[skipped : skipped + count]
    return _stretched(lcg.next_doubles(lcg.seeded(seed), skipped + count)[skipped:], low, high - low)


def _stretched(uniforms: Dense, low: float, span: float) -> Dense:
    if (low, span) != (0, 1):
        uniforms *= span
        uniforms += low
    return uniforms


def _few_cells(count: int, skipped: int, seed: int, distribution: Distribution, low: float, high: float) -> list[float]:
    if distribution is NORMAL:
        uniforms = lcg.first_doubles(seed, (count + skipped + 1) // 2 * 2)
        variates = [each for pair in map(normal.pair, uniforms[::2], uniforms[1::2]) for each in pair]
        return variates[skipped : skipped + count]
    return [low + (high - low) * each for each in lcg.first_doubles(seed, skipped + count)[skipped:]]


def _skipped(distribution: Distribution, dialect: str) -> int:
    """In 3.4 a block's first value seeds the places of its non-zeros, and is not used again."""
    return int(dialect != "2.0" and not distribution.counter_based)


class RandomMatrix:
    def __init__(self, grid: SeedGrid, distribution: Distribution, low: float, high: float, mean: float, dialect: str):
        self._grid = grid
        self._distribution = distribution
        self._stream = distribution.stream(grid, mean)
        self._low, self._span = low, high - low
        self._dialect = dialect
        self._skipped = _skipped(distribution, dialect)

    def full(self) -> Dense:
        grid = self._grid
        cells = grid.rows * grid.cols
        is_uniform = self._distribution is UNIFORM and lcg.fill_blocks.should_compile(cells * lcg.SECONDS_SAVED)
        is_normal = self._distribution is NORMAL and normal.fill_blocks.should_compile(cells * normal.SECONDS_SAVED)
        if not (is_uniform or is_normal):
            return self._assembled(lambda batch: self._values(batch.numbers, batch.cells))
        out, states = buffers.empty((grid.rows, grid.cols)), lcg.seeded(grid.seeds)
        split = parallel.split(len(states), cells * (1 if is_uniform else _WORK_PER_DRAW))
        if is_uniform:
            states = lcg.step(lcg.step(states)) if self._skipped else states
            bounds = self._low, self._span
            lcg.fill_blocks(split, states, out, *out.shape, grid.side, grid.side, *bounds, *lcg.lane_jumps())
        else:
            normal.fill_blocks(split, states, out, *out.shape, grid.side, self._skipped, *lcg.lane_jumps())
        return out

    def thinned(self, sparsity: float) -> Matrix:
        """Each cell has a value with probability `sparsity`, and is zero otherwise."""
        rows, cols = self._grid.rows, self._grid.cols
        expected = rows * cols * sparsity
        if not storage.prefers_sparse(rows, cols, expected):
            memory.require_dense(rows, cols)
            return self._assembled(lambda batch: self._scattered(batch, sparsity))
        memory.require(expected * 32 + rows * 4, f"a sparse {rows}x{cols} matrix")
        batches = self._grid.batches(sparsity)
        parts = parallel.map_ranges(
            lambda start, stop: [self._triples(batch, sparsity) for batch in batches[start:stop]],
            len(batches),
            expected * _WORK_PER_DRAW,
        )
        at_rows, at_cols, values = map(np.concatenate, zip(*(each for part in parts for each in part), strict=True))
        return storage.sparse((values, (at_rows, at_cols)), (rows, cols))

    def _assembled(self, cells_of: Callable[[BlockBatch], Dense]) -> Dense:
        grid = self._grid
        out, batches = buffers.empty((grid.rows, grid.cols)), grid.batches()

        def fill(start: int, stop: int) -> None:
            for batch in batches[start:stop]:
                numbers, height, width = batch
                blocks = cells_of(batch).reshape(-1, height, width)
                for top, left, block in zip(*grid.corners(numbers), blocks, strict=True):
                    out[top : top + height, left : left + width] = block

        parallel.map_ranges(fill, len(batches), out.size * _WORK_PER_DRAW)
        return out

    def _values(self, numbers: Any, count: int) -> Dense:
        values = self._stream(numbers, count + self._skipped)[:, self._skipped :]
        return _stretched(values, self._low, self._span) if self._distribution is UNIFORM else values

    def _seeds_of_places(self, batch: BlockBatch) -> Any:
        numbers = batch.numbers
        return self._grid.seeds[numbers] if self._dialect == "2.0" else _as_seeds(self._stream(numbers, 1)[:, 0])

    def _nonzeros(self, batch: BlockBatch, sparsity: float) -> tuple[Any, Any]:
        """Their places, which count on through the cells of all the batch's blocks, and their values."""
        numbers, seeds = batch.numbers, self._seeds_of_places(batch)
        if _placed_by_gaps(batch.height, batch.width, sparsity, self._dialect):
            places = _after_gaps(lcg.seeded(seeds), batch.cells, sparsity)
        else:
            places = np.flatnonzero(lcg.doubles(lcg.seeded(seeds), batch.cells) <= sparsity)
        if len(places) == 0 or (self._distribution is UNIFORM and self._span == 0):
            return places, np.full(len(places), self._low)
        counts = np.diff(places.searchsorted(np.arange(len(numbers) + 1) * batch.cells))
        values = self._values(numbers, int(counts.max()))
        return places, values[0] if len(numbers) == 1 else values[np.arange(values.shape[1]) < counts[:, None]]

    def _scattered(self, batch: BlockBatch, sparsity: float) -> Dense:
        places, values = self._nonzeros(batch, sparsity)
        cells = np.zeros(len(batch.numbers) * batch.cells)
        cells[places] = values
        return cells

    def _triples(self, batch: BlockBatch, sparsity: float) -> tuple[Any, Any, Any]:
        """The rows, columns and values of a batch's non-zeros."""
        is_thin = self._distribution is UNIFORM and batch.cells * sparsity < _FEW_IN_BLOCK
        if (
            is_thin
            and _placed_by_gaps(batch.height, batch.width, sparsity, self._dialect)
            and _draw_cells.should_compile(len(batch.numbers) * 10 * rates.SEARCH)
        ):
            return self._triples_natively(batch, sparsity)
        places, values = self._nonzeros(batch, sparsity)
        tops, lefts = self._grid.corners(batch.numbers)
        stacked_rows = places // batch.width
        blocks = stacked_rows // batch.height
        at_rows = tops[blocks] + (stacked_rows - blocks * batch.height)
        at_cols = lefts[blocks] + (places - stacked_rows * batch.width)
        return at_rows.astype(np.int32), at_cols.astype(np.int32), values

    def _triples_natively(self, batch: BlockBatch, sparsity: float) -> tuple[Any, Any, Any]:
        blocks, cells = len(batch.numbers), batch.cells
        states = lcg.seeded(self._seeds_of_places(batch)), lcg.seeded(self._grid.seeds[batch.numbers])
        layout = *self._grid.corners(batch.numbers), blocks, cells, batch.width
        draws = _log_miss(sparsity), self._skipped, float(self._low), float(self._span)
        count, room = int(1.1 * blocks * cells * sparsity) + 1, 0
        while count > room:
            room = count
            rows, cols, values = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room)
            count = _draw_cells(*states, *layout, *draws, room, rows, cols, values)
        return rows[:count], cols[:count], values[:count]


@native
def _draw_cells(
    place_states: Array, value_states: Array, tops: Array, lefts: Array, blocks: int, cells: int, width: int,
    log_miss: float, skipped: int, low: float, span: float, room: int, rows: Array, cols: Array, values: Array,
) -> int:  # fmt: skip
    """Draws uniform values at the places of `_after_gaps`. It counts them all, and writes those that have room."""
    count = 0
    for block in range(blocks):
        place_state, value_state, end = place_states[block], ahead(value_states[block], 2 * skipped), 0.0
        while True:
            place_state, draw = next_double(place_state)
            end += ceil(c_log(draw) / log_miss)
            if not end <= cells:
                break
            value_state, draw = next_double(value_state)
            if count < room:
                rows[count] = tops[block] + (int(end) - 1) // width
                cols[count], values[count] = lefts[block] + (int(end) - 1) % width, low + span * draw
            count += 1
    return count


def _log_miss(sparsity: float) -> float:
    return math.log(1 - sparsity) or -sparsity


def _as_seeds(values: Dense) -> Any:
    """Each value times 2^63 as an integer, or the nearest that 64 bits hold."""
    inside = (np.where(abs(values) < 1, values, 0) * 2.0**63).astype(np.int64)
    return np.where(values >= 1, LONG_MAX, np.where(values <= -1, LONG_MIN, inside))


def _after_gaps(states: Any, cells: int, sparsity: float) -> Any:
    """Places that lie geometric distances apart in each block."""
    expected = cells * sparsity
    draws = int(expected + 4 * math.sqrt(expected)) + 8
    log_miss = _log_miss(sparsity)
    while True:
        ends = np.cumsum(np.ceil(np.log(lcg.doubles(states, draws)) / log_miss), axis=1)
        if ends[:, -1].min() >= cells:
            inside = ends <= cells
            return (ends + (np.arange(len(states)) * cells - 1)[:, None])[inside].astype(np.int64)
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
