"""Pooling and its gradient. A maximum ignores the padding, and an average counts it as zeros."""

from __future__ import annotations

import sys
from functools import partial
from itertools import product
from math import inf
from typing import Any

import numpy as np

from dmlrun_runtime.core.values import Dense, Matrix, array_module
from dmlrun_runtime.kernels.dnn import pooling_loops, sparse_images
from dmlrun_runtime.kernels.dnn.geometry import Axis, Geometry, checked

_LOWEST = -sys.float_info.max  # where SystemDS starts a maximum


def forward(
    x: Matrix, stride_h: int, stride_w: int, pad_h: int, pad_w: int,
    images: int, channels: int, height: int, width: int, filter_h: int, filter_w: int, mode: str,
) -> Matrix:  # fmt: skip
    """`mode` is "avg", "max" or "relu"."""
    down, across = Axis(height, filter_h, stride_h, pad_h), Axis(width, filter_w, stride_w, pad_w)
    geometry = checked(images, channels, channels, down, across)
    geometry.check_input(x)
    return sparse_images.stacked(partial(_pooled, mode), geometry, x)


def gradient(
    left: Matrix, right: Matrix, stride_h: int, stride_w: int, pad_h: int, pad_w: int,
    images: int, channels: int, height: int, width: int, filter_h: int, filter_w: int, mode: str,
    dialect: str = "3.4", scripted: bool = False,
) -> Matrix:  # fmt: skip
    """The gradient of a maximum goes to the first of the largest cells, and never to a NaN."""
    down, across = Axis(height, filter_h, stride_h, pad_h), Axis(width, filter_w, stride_w, pad_w)
    geometry = checked(images, channels, channels, down, across)
    geometry.check_gradient(right)
    if mode == "avg":
        return sparse_images.stacked(_average_gradient, geometry, right)
    geometry.check_input(left)

    def of_batch(geometry: Geometry, x: Dense, dout: Dense) -> Dense:
        if mode == "relu" and dialect == "2.0" and not scripted:  # there a window with no positive cell passes it on
            return _maximum_gradient(geometry, array_module(x).maximum(x, 0.0), dout, rectified=False)
        return _maximum_gradient(geometry, x, dout, rectified=mode == "relu")

    return sparse_images.stacked(of_batch, geometry, left, right)


def _pooled(mode: str, geometry: Geometry, x: Dense) -> Dense:
    average, initial = mode == "avg", _LOWEST if mode == "max" else 0.0
    if average and _is_global(geometry, x):
        cells = geometry.down.size * geometry.across.size
        return (x.reshape(-1, cells) @ np.ones(cells)).reshape(geometry.images, geometry.channels) / cells
    if pooling_loops.suits(geometry, x):
        return pooling_loops.forward(geometry, x, average, initial)
    xp = array_module(x)
    x, out = x.reshape(geometry.input_shape), xp.full(geometry.output_shape, initial)
    for stops, cells in _overlaps(geometry):
        (xp.add if average else xp.maximum)(out[stops], x[cells], out=out[stops])
    if average:
        out /= geometry.down.window * geometry.across.window
    return out.reshape(geometry.images, geometry.output_cells)  # type: ignore[no-any-return]


def _average_gradient(geometry: Geometry, dout: Dense) -> Dense:
    if _is_global(geometry, dout):
        cells = geometry.down.size * geometry.across.size
        return np.repeat(dout / cells, cells, axis=1)
    if pooling_loops.suits(geometry, dout):
        return pooling_loops.average_gradient(geometry, dout)
    dx = array_module(dout).zeros(geometry.input_shape)
    shares = dout.reshape(geometry.output_shape) / (geometry.down.window * geometry.across.window)
    for stops, cells in _overlaps(geometry):
        dx[cells] += shares[stops]
    return dx.reshape(geometry.images, geometry.input_cells)  # type: ignore[no-any-return]


def _maximum_gradient(geometry: Geometry, x: Dense, dout: Dense, rectified: bool) -> Dense:
    if pooling_loops.suits(geometry, x):
        return pooling_loops.maximum_gradient(geometry, x, dout, rectified)
    xp, overlaps = array_module(x), _overlaps(geometry)
    x, dout = x.reshape(geometry.input_shape), dout.reshape(geometry.output_shape)
    x = xp.maximum(x, 0.0) if rectified else x
    best, winner = xp.full(dout.shape, -inf), xp.full(dout.shape, -1, dtype=xp.int32)
    for number, (stops, cells) in enumerate(overlaps):
        xp.copyto(winner[stops], number, where=x[cells] > best[stops])
        xp.fmax(best[stops], x[cells], out=best[stops])
    if rectified:
        dout = dout * (best > 0.0)
    dx = xp.zeros(x.shape)
    for number, (stops, cells) in enumerate(overlaps):
        dx[cells] += xp.where(winner[stops] == number, dout[stops], 0.0)
    return dx.reshape(geometry.images, geometry.input_cells)  # type: ignore[no-any-return]


def _is_global(geometry: Geometry, x: Dense) -> bool:
    """Whether one window is the whole image, which is in this memory."""
    return type(x) is np.ndarray and all(a.window == a.size and not a.pad for a in (geometry.down, geometry.across))


def _overlaps(geometry: Geometry) -> list[tuple[Any, Any]]:
    """Gives each cell of the window, row by row, an index of the output and the matching index of the input."""
    downs, acrosses = ([*map(axis.overlap, range(axis.window))] for axis in (geometry.down, geometry.across))
    return [((..., p, q), (..., h, w)) for (p, h), (q, w) in product(downs, acrosses)]
