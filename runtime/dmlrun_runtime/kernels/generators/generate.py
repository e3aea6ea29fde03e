"""Makes matrices from scalars and text: constant, listed and counted."""

from __future__ import annotations

import math
import sys

import numpy as np

from dmlrun_runtime.core import buffers, convert, kinds, memory, rates, storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.text import double_text, parse_double
from dmlrun_runtime.core.values import Dense, DMLList, Matrix, Value, describe, kind_of
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.layout import copies
from dmlrun_runtime.kernels.layout.reorganise import reshape

_EXACT = 2**53  # doubles hold all integers up to here


def fill(value: float, rows: int, cols: int) -> Matrix:
    if value == 0:
        return storage.zeros(rows, cols)
    memory.require_dense(rows, cols)
    out = buffers.empty((rows, cols))
    if out.size < copies.THREADED_FROM:
        out.fill(value)
    else:
        copies.assign(out, float(value))
    return out


def from_text(text: str, rows: int, cols: int) -> Matrix:
    memory.require_shape(rows, cols)
    words = text.split()
    if len(words) == 1 and (value := parse_double(words[0])) is not None:
        return fill(value, rows, cols)
    if len(words) != rows * cols:
        raise ShapeError(f"a {rows}x{cols} matrix needs {rows * cols} values, but the text has {len(words)}")
    values = [*map(parse_double, words)]
    if None in values:
        raise ArgumentError(f"expected a number, found {describe(words[values.index(None)])}", "spaces part the values")
    return np.array(values, np.float64).reshape(rows, cols)


def from_data(data: Value, rows: int, cols: int, by_row: bool) -> Matrix:
    if isinstance(data, str):
        return from_text(data, rows, cols)
    if kind_of(data) & kinds.NUMBER:
        return fill(float(data), rows, cols)
    if isinstance(data, DMLList):
        data = np.array([*map(convert.to_float, data.items)]).reshape(-1, 1)
    return reshape(convert.to_matrix(data), rows, cols, by_row)


def steps_of(first: float, last: float, step: float) -> tuple[float, int]:
    """The step of a sequence, and its length. A step of 1 also counts down."""
    if first > last and step == 1:
        step = -1.0
    if not math.isfinite(first + last + step) or step == 0 or (last - first) * math.copysign(1, step) < 0:
        raise ArgumentError("seq cannot go from {} to {} in steps of {}".format(*map(double_text, (first, last, step))))
    steps = min((last - first) / step, _EXACT)
    if is_exact(first, last, step):
        return step, int(steps) + 1
    rounding = min(2 * sys.float_info.epsilon * (abs(first) + abs(last)) / abs(step), 1e-3)
    return step, int(steps + rounding) + 1


def is_exact(first: float, last: float, step: float) -> bool:
    return first.is_integer() and step.is_integer() and abs(first) + abs(last) < _EXACT


def sequence(first: float, last: float, step: float) -> Dense:
    step, count = steps_of(first, last, step)
    memory.require_dense(count, 1)
    if is_exact(first, last, step):
        return np.arange(first, first + (count - 0.5) * step, step).reshape(-1, 1)
    # By repeated addition, which rounds as SystemDS does.
    out = buffers.empty((count, 1))
    if _add_steps.should_compile(count * 2 * rates.CELL):
        _add_steps(first, step, count, out)
        return out
    out[0], out[1:] = first, step
    return np.cumsum(out, axis=0, out=out)


@native
def _add_steps(value: float, step: float, count: int, out: Array) -> None:
    for at in range(count):
        out[at] = value
        value += step
