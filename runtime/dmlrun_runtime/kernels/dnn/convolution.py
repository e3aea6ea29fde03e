"""Convolution and its two gradients. The channels of the input count, and those in the filter's shape are ignored."""

from __future__ import annotations

from functools import reduce
from operator import add

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.kernels.dnn import channels as by_channel
from dmlrun_runtime.kernels.dnn import direct, sparse_gradients, sparse_images, unfolded
from dmlrun_runtime.kernels.dnn.geometry import Axis, Geometry, checked
from dmlrun_runtime.numerics.finite import all_finite


def forward(
    left: Matrix, right: Dense, stride_h: int, stride_w: int, pad_h: int, pad_w: int,
    images: int, channels: int, height: int, width: int, filters: int, filter_h: int, filter_w: int,
) -> Matrix:  # fmt: skip
    down, across = Axis(height, filter_h, stride_h, pad_h), Axis(width, filter_w, stride_w, pad_w)
    return _convolved(checked(images, channels, filters, down, across), left, right, None)


def forward_with_bias(
    left: Matrix, bias: Dense, right: Dense, stride_h: int, stride_w: int, pad_h: int, pad_w: int,
    images: int, channels: int, height: int, width: int, filters: int, filter_h: int, filter_w: int,
) -> Matrix:  # fmt: skip
    down, across = Axis(height, filter_h, stride_h, pad_h), Axis(width, filter_w, stride_w, pad_w)
    geometry = checked(images, channels, filters, down, across)
    if bias.shape == (filters, 1):
        return _convolved(geometry, left, right, bias)
    return by_channel.add(storage.dense(_convolved(geometry, left, right, None)), bias)  # it takes any even split


def filter_gradient(
    left: Matrix, right: Dense, stride_h: int, stride_w: int, pad_h: int, pad_w: int,
    images: int, channels: int, height: int, width: int, filters: int, filter_h: int, filter_w: int,
) -> Dense:  # fmt: skip
    down, across = Axis(height, filter_h, stride_h, pad_h), Axis(width, filter_w, stride_w, pad_w)
    geometry = checked(images, channels, filters, down, across)
    geometry.check_input(left)
    geometry.check_gradient(right)
    memory.require_dense(filters, geometry.taps)
    return reduce(add, sparse_images.results(_filter_gradient, geometry, left, right))


def input_gradient(
    left: Dense, right: Dense, stride_h: int, stride_w: int, pad_h: int, pad_w: int,
    images: int, channels: int, height: int, width: int, filters: int, filter_h: int, filter_w: int,
) -> Dense:  # fmt: skip
    down, across = Axis(height, filter_h, stride_h, pad_h), Axis(width, filter_w, stride_w, pad_w)
    geometry = checked(images, channels, filters, down, across)
    geometry.check_filters(left)
    geometry.check_gradient(right)
    memory.require_dense(images, geometry.input_cells)
    if sparse_gradients.suits(geometry, right, left):
        return sparse_gradients.input_gradient(geometry, left, right)
    # The way back has padding that the way there has not, and its zeros must not meet an infinite filter.
    back = _way_back(geometry)
    if back and all_finite(left) and direct.suits(back, right):
        turned = left.reshape(filters, channels, -1).transpose(1, 0, 2)[:, :, ::-1].reshape(channels, -1)
        return direct.forward(back, right, turned, np.zeros((channels, 1)))
    return unfolded.input_gradient(geometry, left, right)


def _convolved(geometry: Geometry, x: Matrix, filters: Dense, bias: Dense | None) -> Matrix:
    geometry.check_input(x)
    geometry.check_filters(filters)

    def of_batch(geometry: Geometry, x: Dense) -> Dense:
        if direct.suits(geometry, x):
            return direct.forward(geometry, x, filters, np.zeros((geometry.filters, 1)) if bias is None else bias)
        return unfolded.forward(geometry, x, filters, bias)

    return sparse_images.stacked(of_batch, geometry, x)


def _filter_gradient(geometry: Geometry, x: Dense, dout: Dense) -> Dense:
    if sparse_gradients.suits(geometry, dout, x):
        return sparse_gradients.filter_gradient(geometry, x, dout)
    return (direct.filter_gradient if direct.suits(geometry, x) else unfolded.filter_gradient)(geometry, x, dout)


def _way_back(geometry: Geometry) -> Geometry | None:
    """The convolution, by the filters turned round, that gives the input's gradient. A stride leaves none."""
    axes = geometry.down, geometry.across
    if any(axis.stride > 1 or axis.pad >= axis.window for axis in axes):
        return None
    down, across = (Axis(axis.stops, axis.window, 1, axis.window - 1 - axis.pad) for axis in axes)
    # A small output, much padded, would be mostly work on zeros.
    if down.stops * across.stops > 3 * geometry.stops:
        return None
    return Geometry(geometry.images, geometry.filters, geometry.channels, down, across)
