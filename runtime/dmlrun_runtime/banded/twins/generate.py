"""Matrices that the executors make by themselves, and the opcodes that only put a value on Spark."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.driver import is_small_vector
from dmlrun_runtime.banded.graph import Blocked
from dmlrun_runtime.banded.moving import by_rows
from dmlrun_runtime.banded.operators import COSTLY, layout_for, source
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.banded.twins import reorganise
from dmlrun_runtime.core import convert, kinds, memory, storage
from dmlrun_runtime.core.values import Dense, Value, kind_of
from dmlrun_runtime.kernels.generators import draw, generate
from dmlrun_runtime.numerics.randomness import distributions
from dmlrun_runtime.numerics.randomness.grid import SeedGrid
from dmlrun_runtime.numerics.randomness.matrices import RandomMatrix
from dmlrun_runtime.state.placement import Call, local


@lru_cache(maxsize=4)
def _grid(rows: int, cols: int, side: int, seed: int) -> SeedGrid:
    """Seeding it takes a step for every block of the whole matrix, so a worker does that once."""
    return SeedGrid(rows, cols, side, seed)


def suits_the_driver(call: Call, rows: int, cols: int) -> bool:
    memory.require_shape(rows, cols)
    return not rows * cols or (is_small_vector(rows, cols) and not call.forced)


def fill(call: Call, value: float, rows: int, cols: int) -> Value:
    if suits_the_driver(call, rows, cols):
        return NotImplemented
    if cols > rows and 8 * cols > Sizes.band:
        return fill(call, value, cols, rows).T
    if value == 0 and not memory.fits(8.0 * rows * cols):
        return source(lambda span: bands.zeros(span.stop - span.start, cols), rows, cols, bands.SPARSE_ROW, 1.0)
    memory.require(8.0 * cols, f"a row of {cols} cells")
    return source(lambda span: np.full((span.stop - span.start, cols), value), rows, cols, 8.0 * cols, 1.0)


def from_text(call: Call, text: str, rows: int, cols: int) -> Value:
    if suits_the_driver(call, rows, cols):
        return NotImplemented
    if len(text.split()) == 1:
        return fill(call, storage.dense(generate.from_text(text, 1, 1)).item(), rows, cols)
    return by_rows(generate.from_text(text, rows, cols))


def from_data(call: Call, data: Value, rows: int, cols: int, by_row: bool) -> Value:
    if isinstance(data, str):
        return from_text(call, data, rows, cols)
    if kind_of(data) & kinds.NUMBER:
        return fill(call, convert.to_float(data), rows, cols)
    return reorganise.reshape(call, data, rows, cols, by_row) if kind_of(data) == kinds.BLOCK else NotImplemented


def counted(first: float, step: float, count: int) -> Value:
    return source(lambda span: (first + step * np.arange(span.start, span.stop)).reshape(-1, 1), count, 1, 8.0, 2.0)


def sequence(call: Call, first: float, last: float, step: float) -> Value:
    step, count = generate.steps_of(first, last, step)
    if suits_the_driver(call, count, 1):
        return NotImplemented
    return (counted if generate.is_exact(first, last, step) else _added_up)(first, step, count)


def _added_up(first: float, step: float, count: int) -> Value:
    """Adds step after step, to round as CP does. So does the driver, to find where each band begins."""

    def steps_from(start: float, span: slice) -> Dense:
        """The band's numbers, and then the first of the next band."""
        return np.append(start, np.full(span.stop - span.start, step)).cumsum().reshape(-1, 1)

    starts = {0: first}
    for span in layout_for(count, 8.0).bands():
        starts[span.stop] = steps_from(starts[span.start], span).item(-1)
    return source(lambda span: steps_from(starts[span.start], span)[:-1], count, 1, 8.0, 2.0)


def rand(
    call: Call, rows: int, cols: int, blocksize: int, low: float, high: float, sparsity: float, seed: int, pdf: str,
    mean: float, dialect: str,
) -> Value:  # fmt: skip
    """Each block has its own seed, so a band draws the very numbers that one process would."""
    if suits_the_driver(call, rows, cols):
        return NotImplemented
    draw.rand(0, 0, blocksize, low, high, sparsity, seed, pdf, mean, dialect)  # which checks the arguments
    is_constant = distributions.BY_NAME[pdf.lower()] is distributions.UNIFORM and low == high
    if sparsity == 0 or (is_constant and (low == 0 or sparsity == 1)):
        return fill(call, low if sparsity else 0.0, rows, cols)
    side, seed = min(blocksize, max(rows, cols)), draw.seed_for(seed)
    row_bytes = bands.matrix_row_bytes(cols, sparsity * cols) if sparsity < 0.2 else 8.0 * cols

    def band_of(span: slice) -> Any:
        first = span.start // side
        grid = _grid(rows, cols, side, seed).band(first, -(-span.stop // side))
        matrix = RandomMatrix(grid, distributions.BY_NAME[pdf.lower()], low, high, mean, dialect)
        cells = matrix.full() if sparsity == 1 else matrix.thinned(sparsity)
        return cells[span.start - first * side : span.stop - first * side]

    memory.require(min(side, rows) * row_bytes, f"a row of blocks of a random {rows}x{cols} matrix")
    return source(band_of, rows, cols, row_bytes, COSTLY, grain=side)


def rand_of_dims(call: Call, dims: Value) -> Value:
    rows, cols = draw.shape_in(local(dims))
    return call._replace(twin=rand, arguments={**call.arguments, "rows": rows, "cols": cols}).run_twin()


def reblock(x: Value) -> Value:
    return by_rows(x) if kind_of(x) & (kinds.BLOCK | kinds.FRAME) and not isinstance(x, Blocked) else x


def checkpoint(x: Value) -> Value:
    """The executors keep it from its next use on."""
    if isinstance(x := reblock(x), Blocked):
        x.node.spent = float("inf")
    return x
