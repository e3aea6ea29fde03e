"""A rational transfer function applied to a series, which solves a banded triangular Toeplitz system."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime import memory
from dmlrun_runtime.errors import ArgumentError, ShapeError
from dmlrun_runtime.kernels.statistics.columns import sample
from dmlrun_runtime.native.loop import native
from dmlrun_runtime.native.primitives import Array
from dmlrun_runtime.values import Dense, size_text

_CACHED_ROWS = 2**16  # up to which a pass of NumPy for each weight is as quick as one native pass


def apply(x: Dense, forward: Dense, feedback: Dense) -> Dense:
    """y[t] = sum(forward[k] * x[t - k]) + sum(feedback[k] * y[t - 1 - k]), with k from 0 and zeros before the start.

    A weight of 0 is skipped, so a seasonal lag costs no more than a short one.
    """
    values = np.ascontiguousarray(sample("linear_filter", x))
    if forward.shape[1] != 1 or feedback.shape[1] != 1:
        raise ShapeError(
            f"linear_filter needs weights in columns, found {size_text(forward)} and {size_text(feedback)}"
        )
    ahead, behind = forward.ravel(), feedback.ravel()
    lags, far_lags = ahead.nonzero()[0], behind[1:].nonzero()[0] + 2
    rows, out, near = len(values), np.empty((len(values), 1)), behind.item(0) if len(behind) else 0.0
    if not near and not len(far_lags) and rows <= _CACHED_ROWS:
        out.fill(0.0)
        for lag in lags[lags < rows].tolist():
            out[lag:] += ahead.item(lag) * x[: rows - lag]
        return out
    taps = lags, ahead[lags], len(lags), near, far_lags, behind[far_lags - 1], len(far_lags)
    _filter.run(rows * (3 + len(lags) + len(far_lags)), values, out, rows, *taps)
    return out


def lagged(x: Dense, lags: Dense) -> Dense:
    """A column for each lag, with the series moved down by that many rows, and zeros before it."""
    values, steps = sample("lagged", x), lags.ravel().tolist()
    if not all(step >= 0 for step in steps):
        raise ArgumentError("lagged needs lags of 0 or more")
    rows = len(values)
    memory.require_dense(rows, len(steps))
    out = np.empty((len(steps), rows))
    for column, step in zip(out, steps, strict=True):
        lag = int(min(step, rows))
        column[:lag], column[lag:] = 0.0, values[: rows - lag]
    return out.T


@native
def _filter(
    x: Array, out: Array, rows: int, lags: Array, weights: Array, taps: int, near: float, far_lags: Array,
    far_weights: Array, far_taps: int,
) -> None:  # fmt: skip
    """The last result stays in a register, so a step waits for only one product and one sum."""
    previous = 0.0
    for t in range(rows):
        total = 0.0
        for tap in range(taps):
            if lags[tap] <= t:
                total += weights[tap] * x[t - lags[tap]]
        for tap in range(far_taps):
            if far_lags[tap] <= t:
                total += far_weights[tap] * out[t - far_lags[tap]]
        previous = total + near * previous if near != 0.0 else total
        out[t] = previous
