"""An LSTM layer. Its weights have rows for the input and then the state, and columns for the gates i, f, o and g.

Only the product with the state has to wait for the step before. All others are made once, for all steps together.
"""

from __future__ import annotations

from dmlrun_runtime import memory
from dmlrun_runtime.errors import ShapeError
from dmlrun_runtime.values import Dense, array_module, size_text


def forward(
    x: Dense, weights: Dense, bias: Dense, out0: Dense, c0: Dense, sequences: bool
) -> tuple[Dense, Dense, Dense, Dense, Dense]:
    """The output and the last cell state; then the outputs, cell states and gates with a row for each step."""
    xp = array_module(x)
    steps, batch, features, units = _sizes(x, weights, bias, out0, c0)
    gates = (_by_step(x, steps, features) @ weights[:features]).reshape(steps, batch, 4 * units)
    outs, cs = xp.empty((steps, batch, units)), xp.empty((steps, batch, units))
    out, c = out0, c0
    for step, now in enumerate(gates):
        now += out @ weights[features:]
        now += bias
        now[:, : 3 * units] = 1.0 / (1.0 + xp.exp(-now[:, : 3 * units]))
        i, f, o, g = _split(now, units)
        xp.tanh(g, out=g)
        c = xp.add(f * c, i * g, out=cs[step])
        out = xp.multiply(o, xp.tanh(c), out=outs[step])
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
    cs, gates = cache_c.reshape(steps, batch, units), cache_gates.reshape(steps, batch, 4 * units)
    dgates = xp.empty(gates.shape)
    dstate = xp.zeros((batch, units)) if sequences else dout
    for step in reversed(range(steps)):
        if sequences:
            dstate = dstate + dout[:, step * units : (step + 1) * units]
        (i, f, o, g), (di, df, do, dg) = _split(gates[step], units), _split(dgates[step], units)
        squashed = xp.tanh(cs[step])
        dc = dc + dstate * o * (1.0 - squashed * squashed)
        xp.multiply(dc * g, i * (1.0 - i), out=di)
        xp.multiply(dc * (cs[step - 1] if step else c0), f * (1.0 - f), out=df)
        xp.multiply(dstate * squashed, o * (1.0 - o), out=do)
        xp.multiply(dc * i, 1.0 - g * g, out=dg)
        dstate, dc = dgates[step] @ weights[features:].T, dc * f
    dgates = dgates.reshape(steps * batch, 4 * units)
    states = xp.concatenate([out0, cache_out[:-1].reshape((steps - 1) * batch, units)])
    dweights = xp.concatenate([_by_step(x, steps, features).T @ dgates, states.T @ dgates])
    dx = (dgates @ weights[:features].T).reshape(steps, batch, features).swapaxes(0, 1).reshape(x.shape)
    return dx, dweights, dgates.sum(axis=0, keepdims=True), dstate, dc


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


def _by_step(x: Dense, steps: int, features: int) -> Dense:
    return x.reshape(len(x), steps, features).swapaxes(0, 1).reshape(steps * len(x), features)


def _split(gates: Dense, units: int) -> list[Dense]:
    return [gates[:, gate * units : (gate + 1) * units] for gate in range(4)]
