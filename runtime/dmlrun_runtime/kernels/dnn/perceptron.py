"""A perceptron with one hidden layer of ReLUs: its scores, and steps of Adam on batches of examples.

The parameters are rows of one matrix, with a column for each hidden unit: the first layer's weights, its bias, each
output's weights, and a row for each output that starts with its bias. A step on a small batch takes less time than
Python needs to call its dozen operations, so whole runs of steps are one native loop.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, parallel
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.rates import CELL
from dmlrun_runtime.core.values import Dense, size_text
from dmlrun_runtime.jit.formulas import exp, maximum, tanh
from dmlrun_runtime.jit.loop import aligned, native
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, c_exp, fma, lane_numbers, lane_sum, lanes, load, sqrt, store
from dmlrun_runtime.jit.registers import STRIP, added, load_strip, store_strip, tile
from dmlrun_runtime.kernels.dnn.activations import softmax

ACTIVATIONS = ("logits", "sigmoid", "softmax", "relu", "lrelu", "tanh")
LOSSES = ("l1", "l2", "log_loss", "logcosh_loss", "cel")
_LOGITS, _SIGMOID, _SOFTMAX, _RELU, _LEAKY, _TANH = range(6)
_L1, _L2, _LOG_LOSS, _LOG_COSH, _CROSS_ENTROPY = range(5)

_BLOCK = 64  # examples whose hidden layer stays in the cache
_BETA1, _BETA2, _EPSILON = 0.9, 0.999, 1e-12
_SMALLEST = 1e-10  # probability that a loss divides by
_LOW_BITS = 2**32 - 1
_ALWAYS = 1.0  # seconds saved; training does not change its tier midway, so that it repeats to the last bit


def scores(x: Dense, parameters: Dense) -> Dense:
    """The outputs before their activation."""
    (rows, inputs), units, outputs = x.shape, parameters.shape[1], _outputs(x, parameters)
    memory.require_dense(rows, outputs)
    x, parameters, out = np.ascontiguousarray(x), np.ascontiguousarray(parameters), np.empty((rows, outputs))
    if units % STRIP == 0 and _scores.should_compile(rows * units * 2 * CELL):
        split = parallel.split(rows, rows * units * (1 + (inputs + outputs) / 16))
        _scores(split, inputs, units, outputs, x, _lined_up(parameters), PerPart(split, _BLOCK * units), out)
        return out
    first, bias, second, biases = _parts(parameters, inputs, outputs)
    for start in range(0, rows, 16 * _BLOCK):
        some = slice(start, start + 16 * _BLOCK)
        hidden = x[some] @ first
        hidden += bias
        out[some] = np.maximum(hidden, 0.0, out=hidden) @ second.T + biases
    return out


def train(
    x: Dense, y: Dense, state: Dense, scales: Dense, activation: str, loss: str, batch: int, rates: Dense, done: int,
    keep: float, seed: int,
) -> tuple[Dense, Dense]:  # fmt: skip
    """The new state, and the output for each row as its step saw it. There is a rate for each batch.

    The state stacks the parameters and Adam's two moments, after `done` steps. Before its activation, an output is
    multiplied by the first row of `scales` and shifted by the second. `keep` is the share of units that dropout keeps.
    """
    kind, cost = _number_of("the output's activation", activation, ACTIVATIONS), _number_of("the loss", loss, LOSSES)
    (rows, inputs), units, outputs = x.shape, state.shape[1], y.shape[1]
    if batch < 1 or not 0 < keep <= 1:
        raise ArgumentError(f"a perceptron cannot train on batches of {batch} and keep a share of {keep}")
    fits = len(state) == 3 * (inputs + 1 + 2 * outputs) and scales.shape == (2, outputs) and outputs * units > 0
    if not fits or len(y) != rows or rates.size != -(-rows // batch):
        raise ShapeError(
            f"a {size_text(state)} perceptron does not fit {size_text(x)} inputs and {size_text(y)} targets"
        )
    steps = done + 1.0 + np.arange(rates.size)
    rates = rates.ravel() * np.sqrt(1 - _BETA2**steps) / (1 - _BETA1**steps)
    x, y, scales = map(np.ascontiguousarray, (x, y, scales))
    state, out, batch = _lined_up(state), np.empty(y.shape), min(batch, max(rows, 1))
    given = (x, y, scales, rates, state, out, batch, kind, cost, keep, seed & _LOW_BITS)
    if units % STRIP == 0 and _train.should_compile(_ALWAYS):
        space = (aligned(cells) for cells in (_BLOCK * units, _BLOCK * units, _BLOCK * outputs, state.size // 3))
        _train(rows, inputs, units, outputs, *space, *given)
    else:
        _train_in_numpy(*given)
    return state, out


def _number_of(what: str, name: str, names: tuple[str, ...]) -> int:
    if name not in names:
        raise ArgumentError(f"{what} must be one of {', '.join(names)}, found {name[:60]}")
    return names.index(name)


def _outputs(x: Dense, parameters: Dense) -> int:
    outputs, odd = divmod(len(parameters) - x.shape[1] - 1, 2)
    if outputs < 1 or odd or not parameters.size:
        raise ShapeError(f"a {size_text(parameters)} perceptron does not fit {size_text(x)} inputs")
    return outputs  # type: ignore[no-any-return]


def _lined_up(x: Dense) -> Dense:
    copy: Dense = aligned(x.size).reshape(x.shape)
    copy[...] = x
    return copy


def _parts(parameters: Dense, inputs: int, outputs: int) -> tuple[Dense, Dense, Dense, Dense]:
    """Views of the first layer's weights and bias, and of the second's."""
    return parameters[:inputs], parameters[inputs], parameters[inputs + 1 : -outputs], parameters[-outputs:, 0]


def _train_in_numpy(
    x: Dense, y: Dense, scales: Dense, rates: Dense, state: Dense, out: Dense, batch: int, kind: int, cost: int,
    keep: float, seed: int,
) -> None:  # fmt: skip
    (parameters, mean, square), inputs, outputs = np.vsplit(state, 3), x.shape[1], y.shape[1]
    gradient, units = np.zeros(parameters.shape), state.shape[1]
    first, bias, second, biases = _parts(parameters, inputs, outputs)
    dfirst, dbias, dsecond, dbiases = _parts(gradient, inputs, outputs)
    for step, rate in enumerate(rates):
        rows = slice(step * batch, (step + 1) * batch)
        raw = x[rows] @ first + bias
        cells = np.arange(raw.size).reshape(raw.shape) + rows.start * units
        gain = ((raw > 0) & _is_kept(cells, seed, keep)) / keep
        hidden = raw * gain
        z = (hidden @ second.T + biases) * scales[0] + scales[1]
        activated = softmax(z) if kind == _SOFTMAX else 1 / (1 + np.exp(-z)) if kind == _SIGMOID else z
        out[rows] = np.tanh(z) if kind == _TANH else np.maximum(z, _leak(kind) * z) if _rectifies(kind) else activated
        slopes = np.empty(z.shape)
        _slopes.run(10 * z.size, out, y, scales, slopes, rows.start, len(z), outputs, kind, cost, 1 / len(z))
        back = (slopes @ second) * gain
        dfirst[...], dbias[...], dsecond[...], dbiases[...] = (
            x[rows].T @ back,
            back.sum(0),
            slopes.T @ hidden,
            slopes.sum(0),
        )
        mean += (1 - _BETA1) * (gradient - mean)
        square += (1 - _BETA2) * (gradient * gradient - square)
        parameters -= rate * mean / (np.sqrt(square) + _EPSILON)


def _is_kept(cell: Any, seed: int, keep: float) -> Any:
    """Dropout by a hash of the cell's number, with the constants of MurmurHash3's finaliser."""
    mixed = (cell * 0x9E3779B1 + seed) & _LOW_BITS
    mixed = ((mixed ^ (mixed >> 16)) * 0x85EBCA6B) & _LOW_BITS
    mixed = ((mixed ^ (mixed >> 13)) * 0xC2B2AE35) & _LOW_BITS
    return mixed < int(keep * (_LOW_BITS + 1.0))


def _rectifies(kind: int) -> Any:
    return (kind == _RELU) | (kind == _LEAKY)


def _leak(kind: int) -> Any:
    return 0.01 if kind == _LEAKY else 0.0


def _loss_slope(out: float, y: float, cost: int) -> float:
    slope = out - y
    if cost == _L1:
        slope = float(slope > 0.0) - float(slope < 0.0)
    elif cost == _LOG_COSH:
        slope = 1.0 - 2.0 / (1.0 + c_exp(min(2.0 * slope, 700.0)))
    elif cost == _LOG_LOSS:
        slope = (1.0 - y) / max(1.0 - out, _SMALLEST) - y / max(out, _SMALLEST)
    elif cost == _CROSS_ENTROPY:
        slope = -y / max(out, _SMALLEST)
    return slope


def _output_slopes(
    out: Array, y: Array, scales: Array, slopes: Array, first: int, rows: int, outputs: int, kind: int, cost: int,
    share: float,
) -> None:  # fmt: skip
    """The slopes of the loss by the outputs before their scales. In two pairs, the loss and the activation cancel."""
    for row in range(rows):
        at, total, along = (first + row) * outputs, 0.0, 0.0
        if kind == _SOFTMAX:
            for k in range(at, at + outputs):
                total += y[k]
                along += out[k] * _loss_slope(out[k], y[k], cost)
        for k in range(outputs):
            value, target = out[at + k], y[at + k]
            slope = _loss_slope(value, target, cost)
            if kind == _SIGMOID:
                slope = value - target if cost == _LOG_LOSS else slope * value * (1.0 - value)
            elif kind == _SOFTMAX:
                slope = value * total - target if cost == _CROSS_ENTROPY else value * (slope - along)
            elif kind == _TANH:
                slope = slope * (1.0 - value * value)
            elif kind != _LOGITS and value <= 0.0:
                slope = slope * _leak(kind)
            slopes[row * outputs + k] = slope * scales[k] * share


_slopes = native(_output_slopes)


def _activate(out: Array, at: int, outputs: int, scales: Array, kind: int) -> None:
    """Scales one row of outputs and applies their activation, in place."""
    largest, total = -1e308, 0.0
    for k in range(outputs):
        z = out[at + k] * scales[k] + scales[outputs + k]
        largest = max(largest, z)
        if kind == _SIGMOID:
            z = 1.0 / (1.0 + exp(-z))
        elif kind == _TANH:
            z = tanh(z)
        elif _rectifies(kind):
            z = max(z, _leak(kind) * z)
        out[at + k] = z
    if kind == _SOFTMAX:
        for k in range(at, at + outputs):
            out[k] = exp(out[k] - largest)
            total += out[k]
        for k in range(at, at + outputs):
            out[k] = out[k] / total


def _add_product(
    left: Array, start: int, down: int, along: int, right: Array, first: int, out: Array, top: int, rows: int,
    inner: int, units: int,
) -> None:  # fmt: skip
    """Adds to `out`, from row `top`, the product of a matrix with any strides and `right` from row `first`."""
    for col in range(0, units, STRIP):
        for row in range(0, rows, 4):
            r0, r1, r2, r3 = tile(row, rows)
            at = top * units + col
            a0, a1, a2, a3 = load_strip(out, at + r0 * units, STRIP)
            b0, b1, b2, b3 = load_strip(out, at + r1 * units, STRIP)
            c0, c1, c2, c3 = load_strip(out, at + r2 * units, STRIP)
            d0, d1, d2, d3 = load_strip(out, at + r3 * units, STRIP)
            for k in range(inner):
                cells, source = load_strip(right, (first + k) * units + col, STRIP), start + k * along
                a0, a1, a2, a3 = added((a0, a1, a2, a3), left[source + r0 * down], cells)
                b0, b1, b2, b3 = added((b0, b1, b2, b3), left[source + r1 * down], cells)
                c0, c1, c2, c3 = added((c0, c1, c2, c3), left[source + r2 * down], cells)
                d0, d1, d2, d3 = added((d0, d1, d2, d3), left[source + r3 * down], cells)
            store_strip(out, at + r0 * units, (a0, a1, a2, a3), STRIP)
            store_strip(out, at + r1 * units, (b0, b1, b2, b3), STRIP)
            store_strip(out, at + r2 * units, (c0, c1, c2, c3), STRIP)
            store_strip(out, at + r3 * units, (d0, d1, d2, d3), STRIP)


def _first_layer(x: Array, first: int, rows: int, inputs: int, units: int, parameters: Array, hidden: Array) -> None:
    for row in range(rows):
        for unit in range(0, units, LANES):
            store(hidden, row * units + unit, load(parameters, inputs * units + unit))
    _add_product(x, first * inputs, inputs, 1, parameters, 0, hidden, 0, rows, inputs, units)


def _second_layer(
    hidden: Array, row: int, inputs: int, units: int, outputs: int, parameters: Array, out: Array, at: int
) -> None:
    """Computes the outputs of one row from its hidden layer."""
    for k in range(outputs):
        total = lanes(0.0)
        for unit in range(0, units, LANES):
            total = fma(load(hidden, row * units + unit), load(parameters, (inputs + 1 + k) * units + unit), total)
        out[at + k] = lane_sum(total) + parameters[(inputs + 1 + outputs + k) * units]


@parallel_loop
def _scores(
    start: int, stop: int, inputs: int, units: int, outputs: int, x: Array, parameters: Array, hidden: Array, out: Array
) -> None:
    for first in range(start, stop, _BLOCK):
        rows = min(_BLOCK, stop - first)
        _first_layer(x, first, rows, inputs, units, parameters, hidden)
        for row in range(rows):
            for at in range(row * units, (row + 1) * units, LANES):
                store(hidden, at, maximum(load(hidden, at), lanes(0.0)))
            _second_layer(hidden, row, inputs, units, outputs, parameters, out, (first + row) * outputs)


def _adam(state: Array, gradient: Array, size: int, rate: float) -> None:
    """Takes a step of Adam, and clears the gradient."""
    for at in range(0, size, LANES):
        slope, mean, square = load(gradient, at), load(state, size + at), load(state, 2 * size + at)
        mean, square = mean + (1.0 - _BETA1) * (slope - mean), square + (1.0 - _BETA2) * (slope * slope - square)
        mean = mean if abs(mean) > 1e-200 else 0.0  # that of a dead unit would decay to subnormals, which are slow
        store(state, at, load(state, at) - rate * mean / (sqrt(square) + _EPSILON))
        store(state, size + at, mean)
        store(state, 2 * size + at, square if square > 1e-200 else 0.0)
        store(gradient, at, lanes(0.0))


@native
def _train(
    count: int, inputs: int, units: int, outputs: int, hidden: Array, back: Array, slopes: Array, gradient: Array,
    x: Array, y: Array, scales: Array, rates: Array, state: Array, out: Array, batch: int, kind: int, cost: int,
    keep: float, seed: int,
) -> None:  # fmt: skip
    size, gain = (inputs + 1 + 2 * outputs) * units, 1.0 / keep
    for at in range(0, size, LANES):
        store(gradient, at, lanes(0.0))
    for start in range(0, count, batch):
        stop = min(start + batch, count)
        for first in range(start, stop, _BLOCK):
            rows = min(_BLOCK, stop - first)
            _first_layer(x, first, rows, inputs, units, state, hidden)
            for at in range(0, rows * units, LANES):
                raw = load(hidden, at)
                is_on = (raw > 0.0) & _is_kept(first * units + at + lane_numbers(), seed, keep)
                store(hidden, at, raw * gain if is_on else 0.0)
                store(back, at, lanes(0.0))
            for row in range(rows):
                _second_layer(hidden, row, inputs, units, outputs, state, out, (first + row) * outputs)
            for row in range(first, first + rows):
                _activate(out, row * outputs, outputs, scales, kind)
            _output_slopes(out, y, scales, slopes, first, rows, outputs, kind, cost, 1.0 / (stop - start))

            _add_product(slopes, 0, 1, outputs, hidden, 0, gradient, inputs + 1, outputs, rows, units)
            _add_product(slopes, 0, outputs, 1, state, inputs + 1, back, 0, rows, outputs, units)
            for row in range(rows):
                for k in range(outputs):
                    gradient[(inputs + 1 + outputs + k) * units] += slopes[row * outputs + k]
                for unit in range(0, units, LANES):
                    at = row * units + unit
                    slope = load(back, at) * gain if load(hidden, at) > 0.0 else 0.0
                    store(back, at, slope)
                    store(gradient, inputs * units + unit, load(gradient, inputs * units + unit) + slope)
            _add_product(x, first * inputs, 1, inputs, back, 0, gradient, 0, inputs, rows, units)
        _adam(state, gradient, size, rates[start // batch])
