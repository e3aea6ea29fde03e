"""Native loops over stored weights, with lanes over the rank.

Each is compiled for one rank and one formula. The short loops over a row then unroll, and the row stays in registers.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from dmlrun_runtime.kernels.weighted.factored import Formula
from dmlrun_runtime.native.loop import Loop, aligned, native
from dmlrun_runtime.native.primitives import LANES, Array, fma, lane_sum, lanes, load, scratch, store
from dmlrun_runtime.values import Dense

# Each compiled loop has its own values for these.
RANK: Any = None
WIDTH: Any = None  # the rank, rounded up to whole lanes
FORMULA: Any = None


@cache
def dot_products(rank: int) -> Loop:
    return _for_rank(_dot_products, rank)


@cache
def times_right(formula: Formula, rank: int) -> Loop:
    return _for_rank(_times_right, rank, FORMULA=formula)


@cache
def times_left(formula: Formula, rank: int) -> Loop:
    return _for_rank(_times_left, rank, FORMULA=formula)


def wide_zeros(rows: int, rank: int) -> Dense:
    """Rows of whole lanes that start on a cache line, as `times_left` updates them at random."""
    cells: Dense = aligned(rows * _width(rank)).reshape(rows, _width(rank))
    cells.fill(0.0)
    return cells


def _width(rank: int) -> int:
    return -(-rank // LANES) * LANES


def _for_rank(function: Callable[..., None], rank: int, **names: Any) -> Loop:
    return native(function, RANK=rank, WIDTH=_width(rank), **names)


def _copy_row(u: Array, row: int, rank: int, mine: Array) -> None:
    for k in range(0, rank, LANES):
        store(mine, k, load(u, row * rank + k, rank - k))


def _dot(mine: Array, v: Array, col: int, rank: int) -> Any:
    total = load(mine, 0) * load(v, col * rank, rank)
    for k in range(LANES, rank, LANES):
        total = fma(load(mine, k), load(v, col * rank + k, rank - k), total)
    return lane_sum(total)


def _dot_products(first: int, last: int, starts: Array, cols: Array, u: Array, v: Array, out: Array) -> None:
    mine = scratch(WIDTH)
    for row in range(first, last):
        _copy_row(u, row, RANK, mine)
        for at in range(starts[row], starts[row + 1]):
            out[at] = _dot(mine, v, cols[at], RANK)


def _times_right(
    first: int, last: int, starts: Array, cols: Array, u: Array, v: Array, w: Array, x: Array, x_step: int, out: Array
) -> None:
    mine, total = scratch(WIDTH), scratch(WIDTH)
    for row in range(first, last):
        _copy_row(u, row, RANK, mine)
        for k in range(0, RANK, LANES):
            store(total, k, lanes(0.0))
        for at in range(starts[row], starts[row + 1]):
            if w[at] != 0.0:
                col = cols[at]
                cell = FORMULA(w[at], _dot(mine, v, col, RANK), x[at * x_step])
                for k in range(0, RANK, LANES):
                    store(total, k, fma(cell, load(v, col * RANK + k, RANK - k), load(total, k)))
        for k in range(0, RANK, LANES):
            store(out, row * RANK + k, load(total, k), RANK - k)


def _times_left(
    first: int, last: int, starts: Array, cols: Array, u: Array, v: Array, w: Array, x: Array, x_step: int, out: Array
) -> None:
    mine = scratch(WIDTH)
    for row in range(first, last):
        _copy_row(u, row, RANK, mine)
        for at in range(starts[row], starts[row + 1]):
            if w[at] != 0.0:
                col = cols[at]
                cell = FORMULA(w[at], _dot(mine, v, col, RANK), x[at * x_step])
                for k in range(0, RANK, LANES):
                    store(out, col * WIDTH + k, fma(cell, load(mine, k), load(out, col * WIDTH + k)))
