"""Copies and fills dense matrices on all cores."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, parallel, rates
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, lanes, load, store

THREADED_FROM = 2**17  # cells

_ARRAY = np.ndarray
_WORK_PER_CELL = 0.5


def assign(target: Dense, source: Dense | float) -> None:
    """Does `target[:] = source`, for a number or a matrix of the same shape."""
    if target.size < THREADED_FROM or parallel.available() == 1 or not _can_share(target, source):
        target[:] = source
        return
    cells = np.broadcast_to(source, target.shape)
    if len(target) == 1 or (target.shape[1] > 1 and abs(target.strides[0]) < abs(target.strides[1])):
        target, cells = target.T, cells.T
    if target.flags.c_contiguous and (cells.flags.c_contiguous or not any(cells.strides)):
        target, cells = target.reshape(-1, 1), cells.reshape(-1, 1)
    work = target.size * _WORK_PER_CELL
    split = parallel.split(len(target), work)
    if _copy_rows.should_compile(split.threads * 10 * rates.NUMPY_CALL):
        steps = (stride // 8 for stride in (*target.strides, *cells.strides))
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


def _can_share(target: Any, source: Any) -> bool:
    if type(source) is float:
        return type(target) is _ARRAY
    is_plain = all(type(x) is _ARRAY and x.dtype == np.float64 and x.flags.aligned for x in (target, source))
    return is_plain and not np.may_share_memory(target, source)


def _copy_run(target: Array, to: int, step: int, source: Array, start: int, source_step: int, count: int) -> None:
    whole = count - count % LANES if step == 1 and (source_step == 0 or source_step == 1) else 0
    for at in range(0, whole, LANES):
        if source_step == 0:
            store(target, to + at, lanes(source[start]))
        else:
            store(target, to + at, load(source, start + at))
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
