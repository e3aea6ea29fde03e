"""Native pooling: any window cell by cell, and the usual 2x2 window with a stride of 2 in lanes."""

from __future__ import annotations

from math import inf
from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, parallel, rates
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.formulas import maximum
from dmlrun_runtime.jit.loop import Tier
from dmlrun_runtime.jit.parallel_loop import ParallelLoop, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, load, shuffle, store
from dmlrun_runtime.kernels.dnn.geometry import Geometry

_tier = Tier()


def suits(geometry: Geometry, x: Dense) -> bool:
    window = geometry.down.window * geometry.across.window
    saved = window * (geometry.images * geometry.output_cells * 2 * rates.CELL + rates.NUMPY_CALL)
    return type(x) is np.ndarray and _tier.should_compile(saved)


def forward(geometry: Geometry, x: Dense, average: bool, initial: float) -> Dense:
    out = buffers.empty((geometry.images, geometry.output_cells))
    _run(_pool_halves if _halves(geometry) else _pool, geometry, average, initial, np.ascontiguousarray(x), out)
    return out


def maximum_gradient(geometry: Geometry, x: Dense, dout: Dense, rectified: bool) -> Dense:
    dx = buffers.empty(x.shape)
    loop = _to_largest_of_halves if _halves(geometry) else _to_largest
    _run(loop, geometry, 0.0 if rectified else -inf, np.ascontiguousarray(x), np.ascontiguousarray(dout), dx)
    return dx


def average_gradient(geometry: Geometry, dout: Dense) -> Dense:
    dx = buffers.empty((geometry.images, geometry.input_cells))
    _run(_spread, geometry, np.ascontiguousarray(dout), dx)
    return dx


def _halves(geometry: Geometry) -> bool:
    return all(axis[1:] == (2, 2, 0) and axis.size % 2 == 0 for axis in (geometry.down, geometry.across))


def _run(loop: ParallelLoop, geometry: Geometry, *arguments: Any) -> None:
    """Threads share out the planes, of which each image has one for each channel."""
    down, across = geometry.down, geometry.across
    axes = np.array([*down, down.stops, *across, across.stops], dtype=np.int64)
    planes = geometry.images * geometry.channels
    work = planes * geometry.stops * down.window * across.window
    loop(parallel.split(planes, work), axes, *arguments)


def _axes(axes: Array) -> Any:
    """Unpacks the axis down and the axis across: the fields of an `Axis`, and its stops."""
    return (axes[0], axes[1], axes[2], axes[3], axes[4]), (axes[5], axes[6], axes[7], axes[8], axes[9])


def _sizes(down: Any, across: Any) -> Any:
    """The height and width of the input and of the output, and the cells of the window."""
    height, window_h, _, _, rows = down
    width, window_w, _, _, cols = across
    return height, width, rows, cols, window_h * window_w


def _span(axis: Any, stop: int) -> Any:
    size, window, stride, pad, _ = axis
    return max(0, stop * stride - pad), min(size, stop * stride - pad + window)


@parallel_loop
def _pool(start: int, stop: int, axes: Array, average: bool, initial: float, x: Array, out: Array) -> None:
    down, across = _axes(axes)
    height, width, rows, cols, window = _sizes(down, across)
    for plane in range(start, stop):
        for row in range(rows):
            top, bottom = _span(down, row)
            for col in range(cols):
                left, right = _span(across, col)
                total, best = 0.0, initial
                for line in range(plane * height + top, plane * height + bottom):
                    for at in range(line * width + left, line * width + right):
                        total += x[at]
                        best = max(best, x[at])
                if total != total and not average:  # only then can there be a NaN, which `max` skipped
                    for line in range(plane * height + top, plane * height + bottom):
                        for at in range(line * width + left, line * width + right):
                            best = maximum(best, x[at])
                out[(plane * rows + row) * cols + col] = total / window if average else best


@parallel_loop
def _to_largest(start: int, stop: int, axes: Array, floor: float, x: Array, dout: Array, dx: Array) -> None:
    """Cells count as at least `floor`. A window with none above it passes on its gradient times zero."""
    down, across = _axes(axes)
    height, width, rows, cols, _ = _sizes(down, across)
    for plane in range(start, stop):
        for at in range(plane * height * width, (plane + 1) * height * width):
            dx[at] = 0.0
        for row in range(rows):
            top, bottom = _span(down, row)
            for col in range(cols):
                left, right = _span(across, col)
                best, winner = -inf, -1
                for line in range(plane * height + top, plane * height + bottom):
                    for at in range(line * width + left, line * width + right):
                        cell = max(x[at], floor)
                        winner = at if cell > best else winner
                        best = max(best, cell)
                if winner >= 0:
                    dx[winner] += dout[(plane * rows + row) * cols + col] * float(best > floor)


@parallel_loop
def _spread(start: int, stop: int, axes: Array, dout: Array, dx: Array) -> None:
    down, across = _axes(axes)
    height, width, rows, cols, window = _sizes(down, across)
    for plane in range(start, stop):
        for at in range(plane * height * width, (plane + 1) * height * width):
            dx[at] = 0.0
        for row in range(rows):
            top, bottom = _span(down, row)
            for col in range(cols):
                left, right = _span(across, col)
                share = dout[(plane * rows + row) * cols + col] / window
                for line in range(plane * height + top, plane * height + bottom):
                    for at in range(line * width + left, line * width + right):
                        dx[at] += share


def _load_pairs(x: Array, start: int, count: int) -> Any:
    """The first and the second cells of `count` pairs."""
    low, high = load(x, start, 2 * count), load(x, start + LANES, 2 * count - LANES)
    return shuffle(low, high, 0, 2, 4, 6, 8, 10, 12, 14), shuffle(low, high, 1, 3, 5, 7, 9, 11, 13, 15)


def _store_pairs(x: Array, start: int, first: Any, second: Any, count: int) -> None:
    store(x, start, shuffle(first, second, 0, 8, 1, 9, 2, 10, 3, 11), 2 * count)
    store(x, start + LANES, shuffle(first, second, 4, 12, 5, 13, 6, 14, 7, 15), 2 * count - LANES)


@parallel_loop
def _pool_halves(start: int, stop: int, axes: Array, average: bool, initial: float, x: Array, out: Array) -> None:
    down, across = _axes(axes)
    _, width, rows, cols, window = _sizes(down, across)
    for row in range(start * rows, stop * rows):
        for col in range(0, cols, LANES):
            a, b = _load_pairs(x, 2 * (row * width + col), cols - col)
            c, d = _load_pairs(x, 2 * (row * width + col) + width, cols - col)
            best = maximum(maximum(maximum(a, b), maximum(c, d)), initial)
            store(out, row * cols + col, (a + b + c + d) * (1.0 / window) if average else best, cols - col)


@parallel_loop
def _to_largest_of_halves(start: int, stop: int, axes: Array, floor: float, x: Array, dout: Array, dx: Array) -> None:
    down, across = _axes(axes)
    _, width, rows, cols, _ = _sizes(down, across)
    for row in range(start * rows, stop * rows):
        for col in range(0, cols, LANES):
            at, count = 2 * (row * width + col), cols - col
            a, b = _load_pairs(x, at, count)
            c, d = _load_pairs(x, at + width, count)
            a, b, c, d = max(a, floor), max(b, floor), max(c, floor), max(d, floor)
            best = max(-inf, a, b, c, d)
            passed = load(dout, row * cols + col, count) * float(best > floor) if best > -inf else 0.0
            past_a = 0.0 if a == best else passed
            past_b = 0.0 if b == best else past_a
            _store_pairs(dx, at, passed if a == best else 0.0, past_a if b == best else 0.0, count)
            _store_pairs(dx, at + width, past_b if c == best else 0.0, 0.0 if c == best else past_b, count)
