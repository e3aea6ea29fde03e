"""Dense products as tiles, for each of which one of the pool's threads calls BLAS.

BLAS's own threads spin for long after a product, on the cores that the next kernel needs. They also wait for one
another within it, so on a busy machine a small product takes many times as long as on one thread.
"""

from __future__ import annotations

import ctypes
from contextlib import suppress
from functools import cache, lru_cache
from math import ceil
from typing import Any

import numpy as np

from dmlrun_runtime import parallel
from dmlrun_runtime.native.loop import address_of
from dmlrun_runtime.native.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.native.primitives import LANES, Array, address, call_back
from dmlrun_runtime.parallel import Split
from dmlrun_runtime.values import Dense

THREADED_FROM = 2**19  # multiplications; BLAS takes no threads for fewer

_ROW_MAJOR, _AS_IT_IS, _TRANSPOSED = 101, 111, 112  # CBLAS's constants
_LEFT_TO_BLAS = 1024  # when all sizes reach this, its threads gain more by sharing what they pack
_WORK_PER_MULTIPLICATION, _WORK_PER_CELL = 0.03, 0.1
# For one cell, where packing one of an operand costs 1. Threads that share the rows of a result also share its pages.
_COST_OF_MULTIPLYING, _COST_OF_SHARING, _COST_OF_MERGING = 1 / 16, 2, 6
# OpenBLAS takes a lock for the buffer that it packs into, unless a product is small. So a crowd makes smaller calls.
_UNPACKED_UP_TO, _MOST_CALLS, _CROWD = 850_000, 4, 8
_SECONDS_SAVED = 5e-6  # for each core, in each product
# Of the time on one thread, for each core. BLAS's threads gain little on a long inner size, which they do not split.
_SHARE_SAVED, _SHARE_SAVED_IF_DEEP, _DEEP = 0.001, 0.02, 1000


def multiply(a: Dense, b: Dense) -> Dense:
    (rows, inner), cols = a.shape, b.shape[1]
    if rows * inner * cols < THREADED_FROM or min(rows, cols) == 1 or parallel.available() == 1:
        return a @ b
    if min(rows, inner, cols) >= _LEFT_TO_BLAS:
        return a @ b
    work = rows * inner * cols * _WORK_PER_MULTIPLICATION + (a.size + b.size + rows * cols) * _WORK_PER_CELL
    layouts = *_layout(a), *_layout(b)
    share = _SHARE_SAVED_IF_DEEP if inner > _DEEP * max(rows, cols) else _SHARE_SAVED
    saved = parallel.cores() * (_SECONDS_SAVED + work * 1e-9 * share)
    if len(layouts) < 4 or not _multiply_tiles.pays(saved) or not _dgemm():
        return a @ b
    is_gram = rows == cols and a.strides == b.strides[::-1] and address_of(a) == address_of(b)
    if is_gram and inner < parallel.cores() * rows:
        return a @ b  # NumPy has BLAS compute one triangle
    with parallel.serial_blas as allowed:
        threads = parallel.split(allowed, work).threads
        if threads == 1:
            return a @ b
        return _gram(b, threads, work) if is_gram else _by_tiles(a, b, threads, layouts)


def _layout(x: Dense) -> tuple[int, ...]:
    """Gives BLAS's flag and leading dimension, or nothing for a view that it cannot read."""
    for flag, view in ((_AS_IT_IS, x), (_TRANSPOSED, x.T)):
        down, along = view.strides
        if along == 8 and down >= 8 * view.shape[1] and x.flags.aligned and x.dtype == np.float64:
            return flag, down // 8
    return ()


@cache
def _dgemm() -> int:
    """Finds `cblas_dgemm` for 64-bit integers, as NumPy's wheels for Linux have it. With another BLAS it gives 0."""
    with suppress(OSError, AttributeError):
        library = ctypes.CDLL(np._core._multiarray_umath.__file__)  # type: ignore[attr-defined]
        return ctypes.cast(library.scipy_cblas_dgemm64_, ctypes.c_void_p).value or 0
    return 0


def _gram(x: Dense, threads: int, work: float) -> Dense:
    """`t(x) %*% x` as a sum over bands of rows. Each term is exactly symmetric, and so is the sum."""
    rows, cols = x.shape
    terms = PerPart(Split(threads, threads, threads), cols * cols)

    def part(first: int, last: int) -> None:
        for number in range(first, last):
            band = x[rows * number // threads : rows * (number + 1) // threads]
            np.matmul(band.T, band, out=terms.of(number).reshape(cols, cols))

    parallel.map_ranges(part, threads, work)
    return terms.total().reshape(cols, cols)  # type: ignore[no-any-return]


@lru_cache(maxsize=256)
def _grid(rows: int, inner: int, cols: int, threads: int) -> tuple[int, int, int]:
    """Chooses the numbers of tiles down, across and along the inner size for which the threads move the least."""
    divisors = [each for each in range(1, threads + 1) if threads % each == 0]
    grids = [(down, threads // down, 1) for down in reversed(divisors)] + [(1, 1, threads)] * (inner >= threads)

    def cost(grid: tuple[int, int, int]) -> float:
        height, width = (-(-size // (count * LANES)) * LANES for size, count in zip((rows, cols), grid, strict=False))
        depth = inner / grid[2]
        per_cell = depth * _COST_OF_MULTIPLYING + (grid[1] > 1) * _COST_OF_SHARING + (grid[2] > 1) * _COST_OF_MERGING
        return height * width * per_cell + (height + width) * depth

    return min(grids, key=cost)


def _by_tiles(a: Dense, b: Dense, threads: int, layouts: tuple[int, ...]) -> Dense:
    (rows, inner), cols = a.shape, b.shape[1]
    split, grid = Split(threads, threads, threads), _grid(rows, inner, cols, threads)
    out: Any = PerPart(split, rows * cols) if grid[2] > 1 else np.empty((rows, cols))
    each = rows * inner * cols / threads
    calls = ceil(each / _UNPACKED_UP_TO) if threads >= _CROWD and each <= _MOST_CALLS * _UNPACKED_UP_TO else 1
    calls = min(calls, inner // grid[2])
    _multiply_tiles(split, _dgemm(), a[:1, :1], b[:1, :1], out, rows, inner, cols, *grid, calls, *layouts)
    return out.total().reshape(rows, cols) if grid[2] > 1 else out  # type: ignore[no-any-return]


def _span(size: int, count: int, number: int) -> Any:
    """The start and length of one of `count` stretches, which begin at whole lanes."""
    groups = (size + LANES - 1) // LANES
    start = groups * number // count * LANES
    return start, min(size, groups * (number + 1) // count * LANES) - start


def _cell(x: Array, flag: int, leading: int, row: int, col: int) -> Any:
    return address(x, row * leading + col if flag == _AS_IT_IS else col * leading + row)


@parallel_loop
def _multiply_tiles(
    first: int, last: int, dgemm: int, a: Array, b: Array, out: Array, rows: int, inner: int, cols: int,
    down: int, across: int, deep: int, calls: int, a_flag: int, a_leading: int, b_flag: int, b_leading: int,
) -> None:  # fmt: skip
    for tile in range(first, last):
        top, height = _span(rows, down, tile // across % down)
        left, width = _span(cols, across, tile % across)
        for call in range(calls if height > 0 and width > 0 else 0):
            layer = tile % deep * calls + call
            front, back = inner * layer // (deep * calls), inner * (layer + 1) // (deep * calls)
            call_back(
                dgemm, _ROW_MAJOR, a_flag, b_flag, height, width, back - front,
                1.0, _cell(a, a_flag, a_leading, top, front), a_leading,
                _cell(b, b_flag, b_leading, front, left), b_leading,
                float(call > 0), address(out, top * cols + left), cols,
            )  # fmt: skip
