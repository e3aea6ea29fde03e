"""Copies and fills dense matrices on all cores."""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, parallel, rates
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.fusion.blocks import copy_block
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, lanes, load, shuffle, store

THREADED_FROM = 2**17  # cells

_ARRAY = np.ndarray
_WORK_PER_CELL = 0.5
_TILE = 64


def assign(target: Dense, source: Dense | float) -> None:
    """Does `target[:] = source`, for a number or a matrix of the same shape."""
    if target.size < THREADED_FROM or not _can_share(target, source):
        target[:] = source
        return
    cells = np.broadcast_to(source, target.shape)
    if len(target) == 1 or (target.shape[1] > 1 and abs(target.strides[0]) < abs(target.strides[1])):
        target, cells = target.T, cells.T
    if target.flags.c_contiguous and (cells.flags.c_contiguous or not any(cells.strides)):
        target, cells = target.reshape(-1, 1), cells.reshape(-1, 1)
    work = target.size * _WORK_PER_CELL
    split, steps = parallel.split(len(target), work), [stride // 8 for stride in (*target.strides, *cells.strides)]
    if is_by_column(cells) and steps[1] == 1 and _copy_tiles.should_compile(target.size * rates.CELL):
        tiles = prod(-(-size // _TILE) for size in target.shape)
        _copy_tiles(parallel.split(tiles, 2 * work), target[:1, :1], cells[:1, :1], *target.shape, steps[0], *steps[2:])
    elif _copy_rows.should_compile(split.threads * 10 * rates.NUMPY_CALL + (steps[3] < 0) * work * rates.CELL):
        _copy_rows(split, target[:1, :1], cells[:1, :1], target.shape[1], *steps)  # only addresses are passed
    else:
        parallel.map_ranges(lambda start, stop: np.copyto(target[start:stop], cells[start:stop]), len(target), work)


def copy_of(x: Dense) -> Dense:
    """Gives a copy whose rows follow one another."""
    if x.size < THREADED_FROM or type(x) is not _ARRAY:
        return x.copy()
    out = buffers.empty(x.shape)
    assign(out, x)
    return out


def is_by_column(x: Dense) -> bool:
    """Whether the cells of a column are closer together than those of a row."""
    return 1 not in x.shape and 0 < abs(x.strides[0]) < abs(x.strides[1])


def _can_share(target: Any, source: Any) -> bool:
    if type(source) is float:
        return type(target) is _ARRAY
    is_plain = all(type(x) is _ARRAY and x.dtype == np.float64 and x.flags.aligned for x in (target, source))
    return is_plain and not np.may_share_memory(target, source)


def _copy_run(target: Array, to: int, step: int, source: Array, start: int, source_step: int, count: int) -> None:
    whole = count - count % LANES if step == 1 and source_step >= -1 and source_step <= 1 else 0
    for at in range(0, whole, LANES):
        if source_step == 0:
            store(target, to + at, lanes(source[start]))
        elif source_step == 1:
            store(target, to + at, load(source, start + at))
        else:
            backwards = load(source, start - at - (LANES - 1))
            store(target, to + at, shuffle(backwards, backwards, 7, 6, 5, 4, 3, 2, 1, 0))
    for at in range(whole, count):
        target[to + at * step] = source[start + at * source_step]


@parallel_loop
def _copy_rows(
    first: int, last: int, target: Array, source: Array, width: int,
    down: int, along: int, source_down: int, source_along: int,
) -> None:  # fmt: skip
    if width == 1:
        _copy_run(target, first * down, down, source, first * source_down, source_down, last - first)
    else:
        for row in range(first, last):
            _copy_run(target, row * down, along, source, row * source_down, source_along, width)


@parallel_loop
def _copy_tiles(
    first: int, last: int, target: Array, source: Array, rows: int, width: int,
    down: int, source_down: int, source_along: int,
) -> None:  # fmt: skip
    """Changes the layout. Each cache line of the source serves several rows, so it must stay until the last."""
    across = (width + _TILE - 1) // _TILE
    for tile in range(first, last):
        top, left = tile // across * _TILE, tile % across * _TILE
        to, start = top * down + left, top * source_down + left * source_along
        height, length = min(_TILE, rows - top), min(_TILE, width - left)
        copy_block(target, to, down, source, start, source_down, source_along, height, length)
