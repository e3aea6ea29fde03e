"""Affine maps of images by nearest-neighbour sampling: a source pixel for each output pixel, and then a gather."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, memory, parallel, rates, storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, is_sparse, size_text
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import Array, floor
from dmlrun_runtime.numerics.finite import all_finite

_OUTSIDE = -1
_EDGE = 1e-9  # pixels; a point on an edge belongs to the later pixel, even if rounding left it this far short
_MOST_PIXELS = 2**31 - 1


def warp(
    images: Matrix, height: int, width: int, out_height: int, out_width: int, inverse: Dense, fill: float
) -> Matrix:
    """Each row is an image. `inverse` takes the centre of an output pixel, as (x, y, 1), to a point of the input."""
    if min(height, width, out_height, out_width) < 1 or max(height * width, out_height * out_width) > _MOST_PIXELS:
        sizes = f"{height}x{width} and {out_height}x{out_width}"
        raise ShapeError(f"an image must have from 1 to {_MOST_PIXELS:,} pixels, found the sizes {sizes}")
    if images.shape[1] != height * width:
        raise ShapeError(f"an image of {height}x{width} needs {height * width} columns, found {size_text(images)}")
    if inverse.shape != (2, 3) or not all_finite(inverse):
        raise ArgumentError("an affine map of an image needs six finite numbers, in two rows")
    memory.require_dense(out_height, out_width)
    sources = _sources(height, width, out_height, out_width, inverse)
    return _gather_sparse(images, sources, fill) if is_sparse(images) else _gather(images, sources, fill)


def _sources(height: int, width: int, out_height: int, out_width: int, inverse: Dense) -> Any:
    """The position in the input of each output pixel."""
    pixels, terms = out_height * out_width, inverse.ravel().tolist()
    if _map_rows.should_compile(pixels * 10 * rates.CELL):
        sources = np.empty(pixels, np.int32)
        _map_rows(parallel.split(out_height, pixels), out_width, height, width, *terms, sources)
        return sources
    x, y = np.arange(out_width), np.arange(out_height)[:, None]
    col, row = _pixel(x, y, *terms[:3]), _pixel(x, y, *terms[3:])
    inside = (col >= 0) & (col < width) & (row >= 0) & (row < height)
    return np.where(inside, row * width + col, _OUTSIDE).astype(np.intp).ravel()


def _pixel(x: Any, y: Any, per_x: float, per_y: float, offset: float) -> Any:
    return floor(per_x * (x + 0.5) + (per_y * (y + 0.5) + offset + _EDGE))


@parallel_loop
def _map_rows(
    first: int, last: int, out_width: int, height: int, width: int,
    a: float, b: float, c: float, d: float, e: float, f: float, sources: Array,
) -> None:  # fmt: skip
    for y in range(first, last):
        for x in range(out_width):
            col, row = _pixel(x, y, a, b, c), _pixel(x, y, d, e, f)
            inside = col >= 0.0 and col < width and row >= 0.0 and row < height
            sources[y * out_width + x] = int(row * width + col if inside else float(_OUTSIDE))


def _gather(images: Dense, sources: Any, fill: float) -> Dense:
    (count, in_pixels), pixels = images.shape, len(sources)
    memory.require_dense(count, pixels)
    if _gather_pixels.should_compile(count * pixels * 2 * rates.CELL):
        out: Dense = buffers.empty((count, pixels))
        cells = np.ascontiguousarray(images)
        _gather_pixels(parallel.split(out.size, out.size), cells, in_pixels, sources, pixels, fill, out)
        return out
    return _filled(images.take(sources, axis=1), sources, fill)


def _filled(out: Dense, sources: Any, fill: float) -> Dense:
    out[:, sources == _OUTSIDE] = fill
    return out


@parallel_loop
def _gather_pixels(
    first: int, last: int, images: Array, in_pixels: int, sources: Array, pixels: int, fill: float, out: Array
) -> None:
    """The range is of all output cells, so that threads share one large image as well as many small ones."""
    for image in range(first // pixels, (last + pixels - 1) // pixels):
        start, out_start = image * in_pixels, image * pixels
        for pixel in range(max(first - out_start, 0), min(last - out_start, pixels)):
            source = sources[pixel]
            out[out_start + pixel] = images[start + max(source, 0)] if source >= 0 else fill


def _gather_sparse(images: Sparse, sources: Any, fill: float) -> Matrix:
    (inside,) = np.nonzero(sources != _OUTSIDE)
    picks = storage.sparse((np.ones(len(inside)), (sources[inside], inside)), (images.shape[1], len(sources)))
    moved = images @ picks  # SciPy multiplies only stored cells, so a NaN stays in its own pixel
    if fill == 0.0 or len(inside) == len(sources):
        return storage.settle(moved)
    return _filled(storage.dense(moved), sources, fill)
