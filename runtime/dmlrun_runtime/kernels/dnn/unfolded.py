"""Convolution as matrix products: the windows of a few images at a time are unfolded into columns."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from typing import TypeVar

from dmlrun_runtime.core import parallel, storage
from dmlrun_runtime.core.values import Dense, array_module
from dmlrun_runtime.kernels.dnn.geometry import Geometry

T = TypeVar("T")

TILE_CELLS = 2**17  # of unfolded windows, to stay in the cache
LEAST_COLUMNS = 256  # with fewer, BLAS spends its time on packing the filters


def forward(geometry: Geometry, x: Dense, filters: Dense, bias: Dense | None) -> Dense:
    out = array_module(x).empty(geometry.output_shape)
    x = x.reshape(geometry.input_shape)

    def part(start: int, stop: int) -> None:
        for images in _batches(geometry, x, start, stop):
            for rows, windows in _unfolded(geometry, x[images]):
                cells = filters @ windows
                if bias is not None:
                    cells += bias
                target = out[images, :, rows].swapaxes(0, 1)
                target[...] = cells.reshape(target.shape)

    _by_images(geometry, part)
    return out.reshape(geometry.images, geometry.output_cells)  # type: ignore[no-any-return]


def filter_gradient(geometry: Geometry, x: Dense, dout: Dense) -> Dense:
    x, dout = x.reshape(geometry.input_shape), dout.reshape(geometry.output_shape)

    def part(start: int, stop: int) -> Dense:
        total: Dense = array_module(x).zeros((geometry.filters, geometry.taps))
        for images in _batches(geometry, x, start, stop):
            for rows, windows in _unfolded(geometry, x[images]):
                total += _by_filter(dout[images, :, rows]) @ windows.T
        return total

    first, *others = _by_images(geometry, part)
    return sum(others, first)


def input_gradient(geometry: Geometry, filters: Dense, dout: Dense) -> Dense:
    xp, (_, channels, _, down, across) = array_module(dout), geometry
    dx = xp.empty(geometry.input_shape)
    dout = dout.reshape(geometry.output_shape)

    def part(start: int, stop: int) -> None:
        for images in _batches(geometry, dout, start, stop):
            count = images.stop - images.start
            padded = xp.zeros((channels, count, down.padded, across.padded))
            for rows in _bands(geometry, dout):
                windows = filters.T @ _by_filter(dout[images, :, rows])
                windows = windows.reshape(channels, down.window, across.window, count, -1, across.stops)
                view = _windows(geometry, padded)[..., rows, :]
                for r, s in product(range(down.window), range(across.window)):  # as windows overlap
                    view[:, r, s] += windows[:, r, s]
            dx[images] = _inside(geometry, padded)

    _by_images(geometry, part)
    return dx.reshape(geometry.images, geometry.input_cells)  # type: ignore[no-any-return]


def _by_images(geometry: Geometry, part: Callable[[int, int], T]) -> list[T]:
    work = geometry.images * geometry.taps * geometry.stops * (1 + geometry.filters / 32)
    with parallel.serial_blas_for(geometry.images, work):
        return parallel.map_ranges(part, geometry.images, work)


def _columns(geometry: Geometry, x: Dense) -> int:
    return max(LEAST_COLUMNS, storage.batch_cells(x, TILE_CELLS) // geometry.taps)


def _batches(geometry: Geometry, x: Dense, start: int, stop: int) -> list[slice]:
    return parallel.blocks(start, stop, max(1, _columns(geometry, x) // geometry.stops))


def _bands(geometry: Geometry, x: Dense) -> list[slice]:
    """Cuts the rows of the output into bands. Only an image that is too large for one tile has several bands."""
    return parallel.blocks(0, geometry.down.stops, -(-_columns(geometry, x) // geometry.across.stops))


def _unfolded(geometry: Geometry, x: Dense) -> Iterator[tuple[slice, Dense]]:
    """Each band, and its windows with a row for each tap."""
    padded = x.swapaxes(0, 1)
    if geometry.down.pad or geometry.across.pad:
        padded = array_module(x).zeros((geometry.channels, len(x), geometry.down.padded, geometry.across.padded))
        _inside(geometry, padded)[...] = x
    view = _windows(geometry, padded)
    for rows in _bands(geometry, x):
        yield rows, view[..., rows, :].reshape(geometry.taps, -1)


def _inside(geometry: Geometry, padded: Dense) -> Dense:
    """The images without their padding. `padded` goes by channel first, and the result by image."""
    down, across = geometry.down, geometry.across
    return padded[:, :, down.pad : down.pad + down.size, across.pad : across.pad + across.size].swapaxes(0, 1)


def _windows(geometry: Geometry, padded: Dense) -> Dense:
    """A view by channel, row and column of the window, image, and row and column of the output."""
    down, across = geometry.down, geometry.across
    channel, image, row, col = padded.strides
    return array_module(padded).lib.stride_tricks.as_strided(  # type: ignore[no-any-return]
        padded,
        (geometry.channels, down.window, across.window, padded.shape[1], down.stops, across.stops),
        (channel, row, col, image, row * down.stride, col * across.stride),
    )


def _by_filter(dout: Dense) -> Dense:
    return dout.swapaxes(0, 1).reshape(dout.shape[1], -1)
