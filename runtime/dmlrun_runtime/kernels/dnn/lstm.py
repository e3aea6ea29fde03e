"""An LSTM layer. Its weights have rows for the input and then the state, and columns for the gates i, f, o and g.

On the way back, only the product with the state waits for the next step. The others are made once, for all steps.
"""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, array_module, size_text
from dmlrun_runtime.kernels.dnn import lstm_gates
from dmlrun_runtime.kernels.matmul import dense_products


def forward(
    x: Dense, weights: Dense, bias: Dense, out0: Dense, c0: Dense, sequences: bool
) -> tuple[Dense, Dense, Dense, Dense, Dense]:
    """The output and the last cell state; then the outputs, cell states and gates with a row for each step."""
    xp = array_module(x)
    steps, batch, features, units = _sizes(x, weights, bias, out0, c0)
    natively = lstm_gates.suits(x, steps, 4 * batch * units)
    weights, bias, c = map(xp.ascontiguousarray, (weights, bias, c0))
    gates = xp.empty((steps, batch, 4 * units))
    outs, cs = xp.empty((steps, batch, units)), xp.empty((steps, batch, units))
    joined, out = xp.empty((batch, features + units)), out0
    for step in range(steps):
        joined[:, :features] = x[:, step * features : (step + 1) * features]
        joined[:, features:] = out
        lstm_gates.forward(natively, _product(joined, weights), bias, c, gates[step], cs[step], outs[step])
        out, c = outs[step], cs[step]
    result = outs.swapaxes(0, 1).copy().reshape(batch, steps * units) if sequences else out.copy()
    cells = batch * units
    return result, c.copy(), outs.reshape(steps, cells), cs.reshape(steps, cells), gates.reshape(steps, 4 * cells)


def gradient(
    x: Dense, weights: Dense, bias: Dense, out0: Dense, c0: Dense, sequences: bool, dout: Dense, dc: Dense,
    cache_out: Dense | None = None, cache_c: Dense | None = None, cache_gates: Dense | None = None,
) -> tuple[Dense, Dense, Dense, Dense, Dense]:  # fmt: skip
    """The gradients of the first five arguments. The GPU's instruction has no caches, so they are made again."""
    xp = array_module(x)
    steps, batch, features, units = _sizes(x, weights, bias, out0, c0)
    if cache_out is None or cache_c is None or cache_gates is None:
        _, _, cache_out, cache_c, cache_gates = forward(x, weights, bias, out0, c0, False)
    _check("the gradient of the output", dout, batch, units * (steps if sequences else 1))
    _check("the gradient of the cell state", dc, batch, units)
    _check("the cache of outputs", cache_out, steps, batch * units)
    _check("the cache of cell states", cache_c, steps, batch * units)
    _check("the cache of gates", cache_gates, steps, 4 * batch * units)
    natively = lstm_gates.suits(x, steps, 4 * batch * units)
    c0, cache_c, cache_gates, back = map(xp.ascontiguousarray, (c0, cache_c, cache_gates, weights[features:].T))
    cs, gates = cache_c.reshape(steps, batch, units), cache_gates.reshape(steps, batch, 4 * units)
    dgates, dc = xp.empty(gates.shape), dc.copy()
    dstate = xp.zeros((batch, units)) if sequences else dout.copy()
    for step in reversed(range(steps)):
        if sequences:
            dstate += dout[:, step * units : (step + 1) * units]
        lstm_gates.backward(natively, dstate, gates[step], cs[step], cs[step - 1] if step else c0, dc, dgates[step])
        dstate = _product(dgates[step], back)
    # With a column of ones, one product gives the gradients of all the weights and of the bias.
    joined = xp.empty((steps, batch, features + units + 1))
    joined[:, :, :features] = x.reshape(batch, steps, features).swapaxes(0, 1)
    joined[0, :, features:-1] = out0
    joined[1:, :, features:-1] = cache_out[:-1].reshape(steps - 1, batch, units)
    joined[:, :, -1] = 1.0
    dgates = dgates.reshape(steps * batch, 4 * units)
    both = _product(joined.reshape(steps * batch, features + units + 1).T, dgates)
    dx = _product(dgates, weights[:features].T).reshape(steps, batch, features).swapaxes(0, 1).reshape(x.shape)
    return dx, both[:-1], both[-1:].copy(), dstate, dc


def _product(a: Dense, b: Dense) -> Dense:
    return dense_products.multiply(a, b) if type(a) is np.ndarray else a @ b


def _sizes(x: Dense, weights: Dense, bias: Dense, out0: Dense, c0: Dense) -> tuple[int, int, int, int]:
    batch, units = out0.shape
    features = len(weights) - units
    if features < 1 or weights.shape[1] != 4 * units:
        raise ShapeError(
            f"the weights of an LSTM with {units} units must be (features + {units})x{4 * units}, "
            f"found {size_text(weights)}"
        )
    steps, left_over = divmod(x.shape[1], features)
    if len(x) != batch or left_over or not steps:
        raise ShapeError(
            f"the input must have {batch} rows of whole steps of {features} features, found {size_text(x)}"
        )
    _check("the bias", bias, 1, 4 * units)
    _check("the first cell state", c0, batch, units)
    memory.require_dense(steps, 4 * batch * units)
    return steps, batch, features, units


def _check(what: str, x: Dense, rows: int, cols: int) -> None:
    if x.shape != (rows, cols):
        raise ShapeError(f"{what} of this LSTM must be {rows}x{cols}, found {size_text(x)}")
