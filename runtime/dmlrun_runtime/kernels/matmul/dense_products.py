"""Dense products as tiles, for each of which one of the pool's threads calls BLAS.

BLAS's own threads spin for long after a product, on the cores that the next kernel needs. They also wait for one
another within it, so on a busy machine a small product takes many times as long as on one thread.
"""

from __future__ import annotations

from functools import cache, lru_cache
from math import ceil, prod
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import buffers, parallel, rates
from dmlrun_runtime.core.parallel import Split
from dmlrun_runtime.core.thread_pool import pool
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import address_of
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, address, call_back
from dmlrun_runtime.kernels.linalg import lapack

THREADED_FROM = 2**19  # multiplications; BLAS takes no threads for fewer
TILED_ABOVE = 10**6

_Strides = tuple[int, ...]
_DOUBLE = np.dtype(np.float64)
_ROW_MAJOR, _AS_IT_IS, _TRANSPOSED = 101, 111, 112  # CBLAS's constants
_LEFT_TO_BLAS = 1024  # when all sizes reach this, its threads gain more by sharing what they pack
_WORK_PER_MULTIPLICATION, _WORK_PER_CELL = rates.MULTIPLICATION / rates.CELL, 0.1
# For one cell, where packing one of an operand costs 1. Threads that share the rows of a result also share its pages.
_COST_OF_MULTIPLYING, _COST_OF_SHARING, _COST_OF_MERGING = 1 / 16, 2, 6
# OpenBLAS takes a lock for the buffer that it packs into, unless a product is small. So a crowd makes smaller calls.
_UNPACKED_UP_TO, _MOST_CALLS, _CROWD = 850_000, 4, 8
_WITH_WIDE_KERNELS = ("SkylakeX", "Cooperlake", "SapphireRapids")
_SECONDS_SAVED = 2.5 * rates.NUMPY_CALL  # for each core, in each product
# Of the time on one thread, for each core. BLAS's threads gain little on a long inner size, which they do not split.
_SHARE_SAVED, _SHARE_SAVED_IF_DEEP, _DEEP = 0.001, 0.02, 1000


def multiply(a: Dense, b: Dense) -> Dense:
    (rows, inner), cols = a.shape, b.shape[1]
    if rows * inner * cols < THREADED_FROM or rows == 1 or cols == 1 or (cores := parallel.available()) == 1:
        return a @ b
    if rows * inner * cols <= TILED_ABOVE:
        return _on_one_thread(a, b)
    product = _product(rows, inner, cols, a.strides, b.strides) if a.dtype == b.dtype == _DOUBLE else None
    if not (product and _multiply_tiles.should_compile(cores * product.seconds_saved + _contention()) and _dgemm()):
        return a @ b
    is_gram = rows == cols and a.strides == b.strides[::-1] and address_of(a) == address_of(b)
    if is_gram and inner < cores * rows:
        return a @ b  # NumPy has BLAS compute one triangle
    with parallel.serial_blas as allowed:
        threads = min(allowed, parallel.native_threads_for(product.work))
        if threads == 1:
            return a @ b
        return _gram(b, threads, product.work) if is_gram else _by_tiles(a, b, *_tiles(product, threads))


def _contention() -> float:
    """What BLAS's threads lose in a product, once the pool's workers spin on the same cores between native loops."""
    return 0.0 if pool.scheduler is None else rates.SPINNING


class _Product(NamedTuple):
    rows: int
    inner: int
    cols: int
    layouts: tuple[int, ...]
    work: float
    seconds_saved: float  # for each core


@lru_cache(maxsize=256)
def _product(rows: int, inner: int, cols: int, a_strides: _Strides, b_strides: _Strides) -> _Product | None:
    """Describes a product, unless it is one to leave to NumPy."""
    layouts = *_layout(rows, inner, *a_strides), *_layout(inner, cols, *b_strides)
    if len(layouts) < 4 or min(rows, inner, cols) >= _LEFT_TO_BLAS:
        return None
    work = rows * inner * cols * _WORK_PER_MULTIPLICATION + (rows * inner + (rows + inner) * cols) * _WORK_PER_CELL
    share = _SHARE_SAVED_IF_DEEP if inner > _DEEP * max(rows, cols) else _SHARE_SAVED
    return _Product(rows, inner, cols, layouts, work, _SECONDS_SAVED + work * rates.CELL * share)


def _on_one_thread(a: Dense, b: Dense) -> Dense:
    """A few such products are not worth looking up the libraries."""
    if not _multiply_tiles.should_compile(parallel.cores() * _SECONDS_SAVED) or blas_has_wide_kernels():
        return a @ b
    with parallel.serial_blas:
        return a @ b


@cache
def blas_has_wide_kernels() -> bool:
    """Whether it is an OpenBLAS that uses AVX-512. That one also runs small products on one thread itself."""
    return all(getattr(library, "architecture", None) in _WITH_WIDE_KERNELS for library in parallel.blas_libraries())


def _layout(rows: int, cols: int, down: int, along: int) -> tuple[int, ...]:
    """Gives BLAS's flag and leading dimension for these strides, or nothing if it cannot read such a view."""
    if along == 8 and down >= 8 * cols and down % 8 == 0:
        return _AS_IT_IS, down // 8
    return (_TRANSPOSED, along // 8) if down == 8 and along >= 8 * rows and along % 8 == 0 else ()


@cache
def _dgemm() -> int:
    return lapack.in_numpy("cblas_dgemm")


def _gram(x: Dense, threads: int, work: float) -> Dense:
    """`t(x) %*% x` as a sum over bands of rows. Each term is exactly symmetric, and so is the sum."""
    rows, cols = x.shape
    terms = PerPart(Split(threads, threads, threads), cols * cols)

    def part(first: int, last: int) -> None:
        for number in range(first, last):
            band = x[rows * number // threads : rows * (number + 1) // threads]
            np.matmul(band.T, band, out=terms.of(number).reshape(cols, cols))

    parallel.map_ranges(part, threads, work)
    return terms.total().reshape(cols, cols)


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


@lru_cache(maxsize=256)
def _tiles(product: _Product, threads: int) -> tuple[Split, bool, Any]:
    """Gives the split, whether the tiles' results must be added, and the numbers that `_multiply_tiles` reads."""
    rows, inner, cols = product[:3]
    down, across, deep = _grid(rows, inner, cols, threads)
    calls = ceil(rows * inner * cols / threads / _UNPACKED_UP_TO)
    calls = calls if threads >= _CROWD and calls <= min(_MOST_CALLS, inner // deep) else 1
    numbers = np.array([_dgemm(), rows, inner, cols, down, across, deep, calls, *product.layouts], np.int64)
    return Split(threads, threads, threads), deep > 1, numbers


def _by_tiles(a: Dense, b: Dense, split: Split, is_deep: bool, numbers: Any) -> Dense:
    shape = len(a), b.shape[1]
    out: Any = PerPart(split, prod(shape)) if is_deep else buffers.empty(shape)
    _multiply_tiles(split, a[:1, :1], b[:1, :1], out, numbers)  # only addresses are passed
    return out.total().reshape(shape) if is_deep else out  # type: ignore[no-any-return]


def _span(size: int, count: int, number: int) -> Any:
    """The start and length of one of `count` stretches, which begin at whole lanes."""
    groups = (size + LANES - 1) // LANES
    start = groups * number // count * LANES
    return start, min(size, groups * (number + 1) // count * LANES) - start


def _cell(x: Array, flag: int, leading: int, row: int, col: int) -> Any:
    return address(x, row * leading + col if flag == _AS_IT_IS else col * leading + row)


@parallel_loop
def _multiply_tiles(first: int, last: int, a: Array, b: Array, out: Array, numbers: Array) -> None:
    dgemm, rows, inner, cols = numbers[0], numbers[1], numbers[2], numbers[3]
    down, across, deep, calls = numbers[4], numbers[5], numbers[6], numbers[7]
    a_flag, a_leading, b_flag, b_leading = numbers[8], numbers[9], numbers[10], numbers[11]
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
