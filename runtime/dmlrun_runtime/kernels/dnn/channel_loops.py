"""Native passes for batch normalisation, over images that are stored by example, channel and cell."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import buffers, parallel, rates
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import Tier
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, lane_numbers, lane_sum, lanes, load, store

_tier = Tier()


def suits(images: Dense) -> bool:
    """Small planes would leave most lanes idle."""
    fits = type(images) is np.ndarray and images.shape[2] >= LANES // 2
    return fits and _tier.should_compile(images.size * 4 * rates.CELL)


def moments(images: Dense, centre: Dense, weights: Dense, weights_centre: Dense) -> Dense:
    """Sums, for each channel, the centred weights, their products with the centred images, and those images."""
    count, channels, cells = images.shape
    split = parallel.split(count * channels, images.size, 3 * channels)
    sums = PerPart.zeros(split, 3, channels)
    _moments(split, channels, cells, *map(np.ascontiguousarray, (images, centre, weights, weights_centre)), sums)
    return sums.total().reshape(3, channels, 1)


def combined(images: Dense, centre: Dense, slope: Dense, shift: Dense, others: Dense, gain: Dense | None) -> Dense:
    """`(images - centre) * slope + shift`, plus `others * gain` if there is a gain, with a row for each example."""
    count, channels, cells = images.shape
    out = buffers.empty((count, channels * cells))
    arrays = map(np.ascontiguousarray, (images, centre, slope, shift, others, shift if gain is None else gain))
    _combine(parallel.split(count * channels, images.size), channels, cells, gain is not None, *arrays, out)
    return out


@parallel_loop
def _moments(
    first: int, last: int, channels: int, cells: int, x: Array, centre: Array, weights: Array, weights_centre: Array,
    sums: Array,
) -> None:  # fmt: skip
    for plane in range(first, last):
        channel, end = plane % channels, (plane + 1) * cells
        of_weights, of_products, of_images = lanes(0.0), lanes(0.0), lanes(0.0)
        for at in range(plane * cells, end, LANES):
            inside = lane_numbers() < end - at
            centred = load(x, at, end - at) - centre[channel] if inside else 0.0
            weight = load(weights, at, end - at) - weights_centre[channel] if inside else 0.0
            of_weights, of_products, of_images = (
                of_weights + weight,
                of_products + weight * centred,
                of_images + centred,
            )
        sums[channel] += lane_sum(of_weights)
        sums[channels + channel] += lane_sum(of_products)
        sums[2 * channels + channel] += lane_sum(of_images)


@parallel_loop
def _combine(
    first: int, last: int, channels: int, cells: int, has_gain: bool, x: Array, centre: Array, slope: Array,
    shift: Array, others: Array, gain: Array, out: Array,
) -> None:  # fmt: skip
    for plane in range(first, last):
        channel, end = plane % channels, (plane + 1) * cells
        for at in range(plane * cells, end, LANES):
            value = (load(x, at, end - at) - centre[channel]) * slope[channel] + shift[channel]
            if has_gain:
                value = value + load(others, at, end - at) * gain[channel]
            store(out, at, value, end - at)
