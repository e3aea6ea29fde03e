"""How a window slides over a batch of images."""

from __future__ import annotations

from typing import NamedTuple

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Matrix, size_text


class Axis(NamedTuple):
    """Down or across an image."""

    size: int
    window: int
    stride: int
    pad: int

    @property
    def padded(self) -> int:
        return self.size + 2 * self.pad

    @property
    def stops(self) -> int:
        """How many places the window takes."""
        return (self.padded - self.window) // self.stride + 1

    def overlap(self, offset: int) -> tuple[slice, slice]:
        """The stops at which this cell of the window lies in the image, and where it then lies."""
        first = max(0, -((offset - self.pad) // self.stride))
        count = max(0, min(self.stops, (self.size - 1 + self.pad - offset) // self.stride + 1) - first)
        start = first * self.stride + offset - self.pad
        return slice(first, first + count), slice(start, start + count * self.stride, self.stride)


class Geometry(NamedTuple):
    images: int
    channels: int
    filters: int  # the channels of the result
    down: Axis
    across: Axis

    @property
    def taps(self) -> int:
        """The cells of one filter."""
        return self.channels * self.down.window * self.across.window

    @property
    def stops(self) -> int:
        return self.down.stops * self.across.stops

    @property
    def input_shape(self) -> tuple[int, int, int, int]:
        return self.images, self.channels, self.down.size, self.across.size

    @property
    def output_shape(self) -> tuple[int, int, int, int]:
        return self.images, self.filters, self.down.stops, self.across.stops

    @property
    def input_cells(self) -> int:
        return self.channels * self.down.size * self.across.size

    @property
    def output_cells(self) -> int:
        return self.filters * self.stops

    def check_input(self, x: Matrix) -> None:
        _check(x, "the images", self.input_shape)

    def check_filters(self, filters: Matrix) -> None:
        _check(filters, "the filters", (self.filters, self.channels, self.down.window, self.across.window))

    def check_gradient(self, dout: Matrix) -> None:
        _check(dout, "the gradient of the output", self.output_shape)


def checked(images: int, channels: int, filters: int, down: Axis, across: Axis) -> Geometry:
    if images < 0 or min(channels, filters, down.size, across.size, down.window, across.window) < 1:
        raise ArgumentError(
            f"sizes must be positive, found the input shape [{images}, {channels}, {down.size}, {across.size}], "
            f"a {down.window}x{across.window} window and {filters} output channels"
        )
    if down.stride < 1 or across.stride < 1:
        raise ArgumentError(f"the stride must be positive, found [{down.stride}, {across.stride}]")
    if down.pad < 0 or across.pad < 0:
        raise ArgumentError(f"the padding cannot be negative, found [{down.pad}, {across.pad}]")
    if down.window > down.padded or across.window > across.padded:
        raise ShapeError(
            f"a {down.window}x{across.window} window does not fit in an image "
            f"that is {down.padded}x{across.padded} with its padding"
        )
    geometry = Geometry(images, channels, filters, _bounded(down), _bounded(across))
    memory.require_shape(images, max(geometry.input_cells, geometry.output_cells))
    memory.require(8 * channels * down.padded * across.padded, f"a padded {down.padded}x{across.padded} image")
    return geometry


def _bounded(axis: Axis) -> Axis:
    """All strides past the image's end are alike, and buffers are sized by the stride."""
    return axis if axis.stride <= axis.padded else axis._replace(stride=axis.padded)


def _check(x: Matrix, what: str, shape: tuple[int, int, int, int]) -> None:
    rows, channels, height, width = shape
    if x.shape != (rows, channels * height * width):
        raise ShapeError(
            f"{what} must be {rows}x{channels * height * width} for the shape {list(shape)}, found {size_text(x)}"
        )
