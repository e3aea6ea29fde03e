"""Where an instruction should run. The estimates come from sizes alone, so a program is placed alike on every run."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from dmlrun_runtime.gpu.residence import OnGpu, bytes_of
from dmlrun_runtime.kernels import cellwise, draw, generate, indexing, products, reorganise, selection
from dmlrun_runtime.kernels.dnn import convolution, lstm
from dmlrun_runtime.kernels.linalg import eigen, solvers
from dmlrun_runtime.kernels.weighted import operators
from dmlrun_runtime.placement import Call

_CELL = 0.5e-9  # seconds on the CPU, to read a cell from memory and do something simple with it
_MULTIPLICATION = 0.02e-9  # in BLAS
_DRAW = 2e-9
_SPEED_UP = 20.0  # of the device, once it is running
_LAUNCH = 30e-6
_LATENCY = 15e-6  # of a copy in either direction
_BYTE = 0.1e-9


def _copying(x: Any) -> float:
    return _LATENCY + bytes_of(x) * _BYTE


def gain(seconds_on_cpu: float) -> float:
    """What the GPU saves, or if negative loses, when the inputs are in both places."""
    return seconds_on_cpu * (1 - 1 / _SPEED_UP) - _LAUNCH


class Ledger:
    """Moves values once the time lost by leaving them has reached the cost of the move.

    One pass over a matrix takes less time than copying it, so only work that repeats pays for the copy. Losses on the
    host are booked to the instruction, so that a loop whose values are all new moves too. Losses on the device are
    booked to the values, so that a few small steps do not fetch the temporaries of a large computation.
    """

    def __init__(self) -> None:
        self._lost: dict[int, float] = {}

    def prefers_gpu(self, work: object, gained: float, on_host: list[Any], on_device: list[OnGpu]) -> bool:
        """`work` is the instruction or group, and the lists have those of its inputs that are in one place only."""
        move = sum(map(_copying, on_host)) - sum(map(_copying, on_device))
        if gained > 0:
            lost = self._lost.get(id(work), 0.0) + gained
            self._lost[id(work)] = lost if lost < move else 0.0
            return lost >= move
        for value in on_device:
            value.lost -= gained / len(on_device)
        return sum(value.lost for value in on_device) < -move


def stored(x: Any) -> int:
    """Its cells, or if it is sparse those that it stores."""
    return int(x.stored if type(x) is OnGpu else x.size)


def _product(left: Any, right: Any, transpose_left: bool, transpose_right: bool, **_: Any) -> float:
    rows, cols = left.shape[transpose_left], right.shape[not transpose_right]
    return min(stored(left) * cols, stored(right) * rows) * _MULTIPLICATION + rows * cols * _CELL  # type: ignore[no-any-return]


def _convolution(images: int, channels: int, height: int, width: int, filters: int, **sizes: Any) -> float:
    stops = height * width / max(1, sizes["stride_h"] * sizes["stride_w"])
    return images * channels * stops * filters * sizes["filter_h"] * sizes["filter_w"] * _MULTIPLICATION  # type: ignore[no-any-return]


def _recurrence(x: Any, weights: Any, out0: Any, **_: Any) -> float:
    return stored(x) / max(1, weights.shape[0] - out0.shape[1]) * stored(weights) * _MULTIPLICATION


def _filling(rows: int, cols: int, **_: Any) -> float:
    """Zeros too, as the host pays for their pages when they are first used."""
    return rows * cols * _CELL


def _sampling(x: Any, u: Any, **_: Any) -> float:
    return stored(x) * int(u.shape[1]) * _MULTIPLICATION


_CONVOLUTIONS = (
    convolution.forward,
    convolution.forward_with_bias,
    convolution.filter_gradient,
    convolution.input_gradient,
)
_WEIGHTED = operators.product, operators.squared_loss, operators.cross_entropy, operators.sigmoid, operators.unary
# What a kernel does besides reading its inputs. Most do too little to count.
_ARITHMETIC: dict[object, Callable[..., float]] = {
    products.multiply: _product,
    selection.product: lambda left, right: _product(left, right, False, False),
    products.self_product: lambda x, side: _product(x, x, side == "LEFT", side != "LEFT"),
    products.chain: lambda x, v, **_: 2 * _product(x, v, False, False),
    cellwise.outer: lambda left, right, **_: left.shape[0] * right.shape[1] * _CELL,
    solvers.solve: lambda left, right: stored(left) * (left.shape[1] + right.shape[1]) * _MULTIPLICATION,
    solvers.inverse: lambda x: 2 * stored(x) * x.shape[0] * _MULTIPLICATION,
    eigen.eigen: lambda x: 10 * stored(x) * x.shape[0] * _MULTIPLICATION,
    draw.rand: lambda rows, cols, **_: rows * cols * _DRAW,
    **dict.fromkeys([generate.fill, generate.from_data], _filling),
    **dict.fromkeys([lstm.forward, lstm.gradient], _recurrence),
    **dict.fromkeys(_CONVOLUTIONS, _convolution),
    **dict.fromkeys(_WEIGHTED, _sampling),
}
_PARTIAL = {indexing.read_cell, indexing.write_cell, indexing.write}  # they touch only a part of their first input
_VIEWS = {products.transpose, indexing.read, reorganise.reshape, generate.from_data}


def seconds_of_group(matrices: list[Any], parts: int) -> float:
    sizes = [*map(stored, matrices)]
    return (sum(sizes) + max(sizes, default=0) * parts / 2) * _CELL


def seconds_on_cpu(call: Call, matrices: list[Any]) -> float | None:
    """None for a view, which costs nothing wherever its input is."""
    if call.kernel in _VIEWS and matrices:
        return None
    reading = sum(map(stored, matrices[1:] if call.kernel in _PARTIAL else matrices)) * _CELL
    arithmetic = _ARITHMETIC.get(call.kernel)
    return reading + arithmetic(**call.arguments) if arithmetic else reading
