"""Native loops over stored weights, with lanes over the rank.

Each is compiled for one rank and one formula. The short loops over a row then unroll, and the row stays in registers.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from dmlrun_runtime.jit.loop import MOST_GENERATED
from dmlrun_runtime.jit.parallel_loop import ParallelLoop, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, fma, lane_sum, lanes, load, prefetch, scratch, store
from dmlrun_runtime.kernels.matmul.sparse_rows import rows_of
from dmlrun_runtime.kernels.weighted.factored import Formula

_AHEAD = 12  # stored weights by which the rows of `v` are fetched early

# Each compiled loop has its own values for these.
RANK: Any = None
WIDTH: Any = None  # the rank, rounded up to whole lanes
FORMULA: Any = None


@lru_cache(MOST_GENERATED)
def compiled(function: Callable[..., None], rank: int, formula: Formula | None = None) -> ParallelLoop:
    return parallel_loop(function, RANK=rank, WIDTH=width(rank), FORMULA=formula)


def width(rank: int) -> int:
    """The rows of `v`, and of the result of `times_left`, are whole lanes, as they are met at random."""
    return -(-rank // LANES) * LANES


def _copy_row(u: Array, row: int, rank: int, mine: Array) -> None:
    for k in range(0, rank, LANES):
        store(mine, k, load(u, row * rank + k, rank - k))


def _fetch_row(x: Array, row: int, width: int) -> None:
    for k in range(0, min(width, 8 * LANES), LANES):
        prefetch(x, row * width + k)


def _dot(mine: Array, v: Array, col: int, width: int) -> Any:
    total = load(mine, 0) * load(v, col * width)
    for k in range(LANES, width, LANES):
        total = fma(load(mine, k), load(v, col * width + k), total)
    return lane_sum(total)


def dot_products(first: int, last: int, rows: int, starts: Array, cols: Array, u: Array, v: Array, out: Array) -> None:
    mine = scratch(WIDTH)
    top, bottom = rows_of(first, last, rows, starts)
    end = starts[bottom] - 1
    for row in range(top, bottom):
        _copy_row(u, row, RANK, mine)
        for at in range(starts[row], starts[row + 1]):
            _fetch_row(v, cols[min(at + _AHEAD, end)], WIDTH)
            out[at] = _dot(mine, v, cols[at], WIDTH)


def times_right(
    first: int, last: int, rows: int, starts: Array, cols: Array, u: Array, v: Array,
    w: Array, x: Array, x_step: int, scripted: int, out: Array,
) -> None:  # fmt: skip
    mine, total = scratch(WIDTH), scratch(WIDTH)
    top, bottom = rows_of(first, last, rows, starts)
    end = starts[bottom] - 1
    for row in range(top, bottom):
        _copy_row(u, row, RANK, mine)
        for k in range(0, RANK, LANES):
            store(total, k, lanes(0.0))
        for at in range(starts[row], starts[row + 1]):
            _fetch_row(v, cols[min(at + _AHEAD, end)], WIDTH)
            if scripted or w[at] != 0.0:
                col = cols[at]
                cell = FORMULA(w[at], _dot(mine, v, col, WIDTH), x[at * x_step])
                for k in range(0, RANK, LANES):
                    store(total, k, fma(cell, load(v, col * WIDTH + k), load(total, k)))
        for k in range(0, RANK, LANES):
            store(out, row * RANK + k, load(total, k), RANK - k)


def times_left(
    first: int, last: int, rows: int, starts: Array, cols: Array, u: Array, v: Array,
    w: Array, x: Array, x_step: int, scripted: int, out: Array,
) -> None:  # fmt: skip
    mine = scratch(WIDTH)
    top, bottom = rows_of(first, last, rows, starts)
    end = starts[bottom] - 1
    for row in range(top, bottom):
        _copy_row(u, row, RANK, mine)
        for at in range(starts[row], starts[row + 1]):
            _fetch_row(v, cols[min(at + _AHEAD, end)], WIDTH)
            _fetch_row(out, cols[min(at + _AHEAD, end)], WIDTH)
            if scripted or w[at] != 0.0:
                col = cols[at]
                cell = FORMULA(w[at], _dot(mine, v, col, WIDTH), x[at * x_step])
                for k in range(0, RANK, LANES):
                    store(out, col * WIDTH + k, fma(cell, load(mine, k), load(out, col * WIDTH + k)))
