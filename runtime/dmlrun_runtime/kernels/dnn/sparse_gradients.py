"""A convolution's two gradients, from only the non-zero cells of the output's. Max pooling and ReLU leave few.

Each thread keeps one padded image with its channels last. A row of a window is then one run of cells, at any stride.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import Tier
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, lanes, store
from dmlrun_runtime.jit.registers import STRIP, added, load_strip, store_strip
from dmlrun_runtime.kernels.dnn.geometry import Geometry
from dmlrun_runtime.numerics.finite import all_finite

_MOST_DENSITY = 0.25
_SAMPLE = 2**14  # cells

_tier = Tier()


def suits(geometry: Geometry, dout: Dense, other: Dense) -> bool:
    """`other` is what the gradient multiplies. It must be finite, as 0 * NaN is NaN."""
    saved = dout.size * geometry.taps * rates.MULTIPLICATION
    if type(dout) is not np.ndarray or geometry.channels * geometry.across.window < 2 * STRIP or not dout.size:
        return False
    sample = dout[:: max(1, dout.size // _SAMPLE)]
    is_sparse = int(np.count_nonzero(sample)) <= _MOST_DENSITY * sample.size
    return is_sparse and _tier.should_compile(saved) and all_finite(other)


def filter_gradient(geometry: Geometry, x: Dense, dout: Dense) -> Dense:
    split, space = _space(geometry, geometry.filters * geometry.taps)
    sums = PerPart.zeros(split, geometry.filters, geometry.taps)
    _filter_gradient(split, *space, np.ascontiguousarray(x), np.ascontiguousarray(dout), sums)
    by_channel = sums.total().reshape(geometry.filters, -1, geometry.channels).swapaxes(1, 2)
    return by_channel.reshape(geometry.filters, geometry.taps)


def input_gradient(geometry: Geometry, filters: Dense, dout: Dense) -> Dense:
    split, space = _space(geometry, 0)
    channels_last = np.ascontiguousarray(filters.reshape(geometry.filters, geometry.channels, -1).swapaxes(1, 2))
    dx = np.empty((geometry.images, geometry.input_cells))
    _input_gradient(split, *space, channels_last, np.ascontiguousarray(dout), dx)
    return dx


def _space(geometry: Geometry, more_cells: int) -> tuple[parallel.Split, tuple[Any, ...]]:
    """The sizes, where each window starts in the padded image, that image, and the list of non-zero cells."""
    images, channels, filters, down, across = geometry
    pitch = across.padded * channels
    rows, cols = np.indices((down.stops, across.stops), dtype=np.int64).reshape(2, -1)
    starts = rows * down.stride * pitch + cols * across.stride * channels
    sizes = [channels, down.size, across.size, down.pad * pitch + across.pad * channels, pitch, down.padded * pitch]
    sizes += [filters, geometry.stops, down.window, across.window * channels]
    work = images * geometry.output_cells * (1 + geometry.taps / 64)
    split = parallel.split(images, work, down.padded * pitch + more_cells)
    buffers = PerPart.zeros(split, down.padded * pitch), PerPart(split, 2 * geometry.stops)
    return split, (*sizes, starts, *buffers)


def _listed(dout: Array, first: int, stops: int, starts: Array, found: Array) -> int:
    """Lists the value and the window of each non-zero cell of a plane, with no branch to mispredict."""
    count = 0
    for stop in range(stops):
        value = dout[first + stop]
        found[2 * count] = value
        found[2 * count + 1] = float(starts[stop])
        count += int(value != 0.0)
    return count


def _add_strip(array: Array, at: int, count: int, factor: float, strip: Any) -> None:
    store_strip(array, at, added(load_strip(array, at, count), factor, strip), count)


@parallel_loop
def _filter_gradient(
    first: int, last: int, channels: int, height: int, width: int, corner: int, pitch: int, size: int,
    filters: int, stops: int, window: int, run: int, starts: Array, padded: Array, found: Array,
    x: Array, dout: Array, total: Array,
) -> None:  # fmt: skip
    """A padded image has `size` cells in rows of `pitch`, and starts at `corner`. A window has rows of `run` cells."""
    for image in range(first, last):
        for row in range(height):
            for channel in range(channels):
                source = ((image * channels + channel) * height + row) * width
                for col in range(width):
                    padded[corner + row * pitch + col * channels + channel] = x[source + col]
        for k in range(filters):
            count = _listed(dout, (image * filters + k) * stops, stops, starts, found)
            for row in range(window):
                for cell in range(0, run, STRIP):
                    a, b, c, d = lanes(0.0), lanes(0.0), lanes(0.0), lanes(0.0)
                    for each in range(count):
                        cells = load_strip(padded, int(found[2 * each + 1]) + row * pitch + cell, run - cell)
                        a, b, c, d = added((a, b, c, d), found[2 * each], cells)
                    _add_strip(total, (k * window + row) * run + cell, run - cell, 1.0, (a, b, c, d))


@parallel_loop
def _input_gradient(
    first: int, last: int, channels: int, height: int, width: int, corner: int, pitch: int, size: int,
    filters: int, stops: int, window: int, run: int, starts: Array, padded: Array, found: Array,
    weights: Array, dout: Array, dx: Array,
) -> None:  # fmt: skip
    for image in range(first, last):
        for at in range(0, size, LANES):
            store(padded, at, lanes(0.0), size - at)
        for k in range(filters):
            count = _listed(dout, (image * filters + k) * stops, stops, starts, found)
            for row in range(window):
                for cell in range(0, run, STRIP):
                    strip = load_strip(weights, (k * window + row) * run + cell, run - cell)
                    for each in range(count):
                        at = int(found[2 * each + 1]) + row * pitch + cell
                        _add_strip(padded, at, run - cell, found[2 * each], strip)
        for row in range(height):
            for channel in range(channels):
                target = ((image * channels + channel) * height + row) * width
                for col in range(width):
                    dx[target + col] = padded[corner + row * pitch + col * channels + channel]
