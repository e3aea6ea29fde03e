"""Layers that treat each channel as a whole: biases and batch normalisation."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, array_module, is_sparse, size_text
from dmlrun_runtime.kernels.dnn import channel_loops
from dmlrun_runtime.numerics.finite import all_finite

_BATCH_CELLS = 2**15  # several passes over this many stay in the cache


def add(left: Dense, right: Dense) -> Dense:
    return _with_bias(array_module(left).add, left, right)


def multiply(left: Matrix, right: Dense) -> Matrix:
    if is_sparse(left) and all_finite(right):
        cells = _cells_per_channel(left, bias=right)
        return storage.with_values(left, left.data * right[left.indices // max(1, cells), 0])
    return _with_bias(array_module(left).multiply, storage.dense(left), right)


def sums(x: Matrix, channels: int, cells: int) -> Dense:
    if channels < 0 or cells < 0 or x.shape[1] != channels * cells:
        raise ShapeError(f"a {size_text(x)} matrix does not hold {channels} channels of {cells} cells in each row")
    return x.sum(axis=0).reshape(channels, cells).sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


def normalise(
    x: Dense, gamma: Dense, beta: Dense, ema_mean: Dense, ema_var: Dense, mode: str, epsilon: float, momentum: float,
    scripted: bool = False,
) -> tuple[Dense, Dense, Dense, Dense, Dense]:  # fmt: skip
    """The output, the new running mean and variance, and the mean and inverse deviation that were used.

    SystemDS's instruction moves the running variance toward the batch's mean. A script gets the variance.
    """
    if mode.lower() not in ("train", "test"):
        raise ArgumentError(f"the mode of batch_norm2d must be 'train' or 'test', found {mode[:60]!r}")
    images = _by_channel(x, gamma=gamma, beta=beta, ema_mean=ema_mean, ema_var=ema_var)
    natively = channel_loops.suits(images)
    if mode.lower() == "train":
        count = images.shape[0] * images.shape[2]
        if natively:
            zeros = np.zeros(gamma.shape)
            mean = channel_loops.moments(images, zeros, images, zeros)[0] / count
            variance = channel_loops.moments(images, mean, images, mean)[1] / count
        else:
            (mean,) = _summed(images, lambda rows: [images[rows].sum(axis=(0, 2))]) / count
            (variance,) = _summed(images, lambda rows: [_dots(centred := images[rows] - mean, centred)]) / count
        ema_mean = momentum * ema_mean + (1 - momentum) * mean
        ema_var = momentum * ema_var + (1 - momentum) * (variance if scripted else mean)
    else:
        mean, variance = ema_mean, ema_var
    inverse_deviation = (variance + epsilon) ** -0.5
    scale = inverse_deviation * gamma

    def fill(rows: slice, out: Dense) -> None:
        array_module(x).subtract(images[rows], mean, out=out)
        out *= scale
        out += beta

    out = channel_loops.combined(images, mean, scale, beta, images, None) if natively else _filled(images, fill)
    return out, ema_mean, ema_var, mean, inverse_deviation


def normalise_for_training(
    x: Dense, gamma: Dense, beta: Dense, ema_mean: Dense, ema_var: Dense, epsilon: float, momentum: float
) -> tuple[Dense, Dense, Dense, Dense, Dense]:
    return normalise(x, gamma, beta, ema_mean, ema_var, "train", epsilon, momentum, scripted=True)


def normalise_for_test(x: Dense, gamma: Dense, beta: Dense, ema_mean: Dense, ema_var: Dense, epsilon: float) -> Dense:
    return normalise(x, gamma, beta, ema_mean, ema_var, "test", epsilon, 1.0)[0]


def normalise_gradient(
    x: Dense, dout: Dense, gamma: Dense, cache_mean: Dense, cache_inv_std: Dense
) -> tuple[Dense, Dense, Dense]:
    """The gradients of the input, gamma and beta."""
    if dout.shape != x.shape:
        raise ShapeError(f"the gradient of the output must be {size_text(x)} like the input, found {size_text(dout)}")
    images = _by_channel(x, gamma=gamma, cache_mean=cache_mean, cache_inv_std=cache_inv_std)
    gradients = dout.reshape(images.shape)
    count = images.shape[0] * images.shape[2]

    def moments(rows: slice) -> list[Dense]:
        centred = images[rows] - cache_mean
        return [gradients[rows].sum(axis=(0, 2)), _dots(centred, gradients[rows]), centred.sum(axis=(0, 2))]

    if natively := channel_loops.suits(images):
        dbeta, covariation, drift = channel_loops.moments(images, cache_mean, gradients, np.zeros(gamma.shape))
    else:
        dbeta, covariation, drift = _summed(images, moments)  # `drift` is zero if the mean is the batch's own
    dgamma = covariation * cache_inv_std
    slope = dgamma * cache_inv_std / count
    centre, offset, scale = cache_mean + drift / count, dbeta / count, gamma * cache_inv_std
    if natively:
        return channel_loops.combined(images, centre, -slope * scale, -offset * scale, gradients, scale), dgamma, dbeta

    def fill(rows: slice, dx: Dense) -> None:
        array_module(x).subtract(centre, images[rows], out=dx)
        dx *= slope
        dx += gradients[rows]
        dx -= offset
        dx *= scale

    return _filled(images, fill), dgamma, dbeta


def _cells_per_channel(x: Matrix, **columns: Dense) -> int:
    channels = len(next(iter(columns.values())))
    for name, column in columns.items():
        if column.shape != (channels, 1):
            raise ShapeError(f"{name} must be {channels}x1, with a row for each channel, found {size_text(column)}")
    if channels == 0 or x.shape[1] % channels:
        raise ShapeError(f"the columns of a {size_text(x)} matrix do not split evenly into {channels} channels")
    return x.shape[1] // channels  # type: ignore[no-any-return]


def _by_channel(x: Dense, **columns: Dense) -> Dense:
    """`x` by image, channel and cell. The columns broadcast against that."""
    return x.reshape(len(x), len(next(iter(columns.values()))), _cells_per_channel(x, **columns))


def _with_bias(function: Callable[..., Any], x: Dense, bias: Dense) -> Dense:
    images = _by_channel(x, bias=bias)
    if x.size <= _BATCH_CELLS:
        return function(images, bias).reshape(x.shape)  # type: ignore[no-any-return]
    return _filled(images, lambda rows, out: function(images[rows], bias, out=out))


def _dots(a: Dense, b: Dense) -> Dense:
    return array_module(a).einsum("nck,nck->c", a, b)  # type: ignore[no-any-return]


def _in_batches(images: Dense, function: Callable[[slice], Any]) -> list[Any]:
    """There is one batch even if there is no image."""
    step = max(1, storage.batch_cells(images, _BATCH_CELLS) // max(1, images.shape[1] * images.shape[2]))
    return parallel.map_blocks(function, max(len(images), 1), step, images.size)


def _summed(images: Dense, function: Callable[[slice], list[Dense]]) -> Dense:
    """Adds up the vectors that `function` gives for each batch, into one column each."""
    xp = array_module(images)
    first, *others = _in_batches(images, lambda rows: xp.stack(function(rows)))
    return sum(others, first)[:, :, None]  # type: ignore[no-any-return]


def _filled(images: Dense, fill: Callable[[slice, Dense], Any]) -> Dense:
    count, channels, cells = images.shape
    out = array_module(images).empty(images.shape)
    _in_batches(images, lambda rows: fill(rows, out[rows]))
    return out.reshape(count, channels * cells)  # type: ignore[no-any-return]
