"""One step of an LSTM, but for its product: from the gates' inputs to the new state, and back."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.values import Dense, array_module
from dmlrun_runtime.jit.formulas import exp, tanh
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, load, store
from dmlrun_runtime.jit.registers import load_four, store_four

_WORK_PER_GATE = 2


def suits(x: Dense, steps: int, gates: int) -> bool:
    """Whether to run natively all the steps of one pass, each of which has this many gates."""
    return type(x) is np.ndarray and _forward.should_compile(steps * (10 * rates.NUMPY_CALL + gates * 5 * rates.CELL))


def forward(natively: bool, raw: Dense, bias: Dense, c_before: Dense, gates: Dense, c: Dense, out: Dense) -> None:
    """Fills the last three."""
    batch, units = c.shape
    if natively:
        _forward(parallel.split(batch, raw.size * _WORK_PER_GATE), units, raw, bias, c_before, gates, c, out)
        return
    xp = array_module(raw)
    xp.add(raw, bias, out=gates)
    gates[:, : 3 * units] = 1.0 / (1.0 + xp.exp(-gates[:, : 3 * units]))
    i, f, o, g = _split(gates, units)
    xp.tanh(g, out=g)
    xp.add(f * c_before, i * g, out=c)
    xp.multiply(o, xp.tanh(c), out=out)


def backward(natively: bool, dout: Dense, gates: Dense, c: Dense, c_before: Dense, dc: Dense, draw: Dense) -> None:
    """Fills `draw`, and turns `dc` into the gradient of the cell state before this step."""
    batch, units = c.shape
    if natively:
        _backward(parallel.split(batch, gates.size), units, dout, gates, c, c_before, dc, draw)
        return
    xp = array_module(dout)
    (i, f, o, g), (di, df, do, dg) = _split(gates, units), _split(draw, units)
    squashed = xp.tanh(c)
    dc += dout * o * (1.0 - squashed * squashed)
    xp.multiply(dc * g, i * (1.0 - i), out=di)
    xp.multiply(dc * c_before, f * (1.0 - f), out=df)
    xp.multiply(dout * squashed, o * (1.0 - o), out=do)
    xp.multiply(dc * i, 1.0 - g * g, out=dg)
    dc *= f


def _split(gates: Dense, units: int) -> list[Dense]:
    return [gates[:, gate * units : (gate + 1) * units] for gate in range(4)]


def _sigmoid(x: Any) -> Any:
    return 1.0 / (1.0 + exp(-x))


@parallel_loop
def _forward(
    first: int, last: int, units: int, raw: Array, bias: Array, c_before: Array, gates: Array, c: Array, out: Array
) -> None:
    offsets = 0, units, 2 * units, 3 * units
    for row in range(first, last):
        for unit in range(0, units, LANES):
            count, at, gate = units - unit, row * units + unit, 4 * row * units + unit
            i, f, o, g = load_four(raw, gate, offsets, count)
            bi, bf, bo, bg = load_four(bias, unit, offsets, count)
            i, f, o, g = _sigmoid(i + bi), _sigmoid(f + bf), _sigmoid(o + bo), tanh(g + bg)
            store_four(gates, gate, units, (i, f, o, g), count)
            state = f * load(c_before, at, count) + i * g
            store(c, at, state, count)
            store(out, at, o * tanh(state), count)


@parallel_loop
def _backward(
    first: int, last: int, units: int, dout: Array, gates: Array, c: Array, c_before: Array, dc: Array, draw: Array
) -> None:
    offsets = 0, units, 2 * units, 3 * units
    for row in range(first, last):
        for unit in range(0, units, LANES):
            count, at, gate = units - unit, row * units + unit, 4 * row * units + unit
            i, f, o, g = load_four(gates, gate, offsets, count)
            squashed, slope = tanh(load(c, at, count)), load(dout, at, count)
            dstate = load(dc, at, count) + slope * o * (1.0 - squashed * squashed)
            di, df = dstate * g * (i * (1.0 - i)), dstate * load(c_before, at, count) * (f * (1.0 - f))
            do, dg = slope * squashed * (o * (1.0 - o)), dstate * i * (1.0 - g * g)
            store_four(draw, gate, units, (di, df, do, dg), count)
            store(dc, at, dstate * f, count)
