"""A rational transfer function applied to a series, which solves a banded triangular Toeplitz system."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array, fma
from dmlrun_runtime.kernels.statistics.columns import sample

_FEW_WEIGHTS = 11  # up to which NumPy has an unrolled loop


def apply(x: Dense, forward: Dense, feedback: Dense | None = None) -> Dense:
    """y[t] = sum(forward[k] * x[t - k]) + sum(feedback[k] * y[t - 1 - k]), with k from 0 and zeros before the start.

    Among many weights those of 0 are skipped, so a seasonal lag costs no more than a short one.
    """
    values, ahead = sample("linear_filter", x), sample("linear_filter", forward)
    behind = np.zeros(1) if feedback is None else sample("linear_filter", feedback)
    rows, is_recursive = len(values), feedback is not None and np.count_nonzero(behind)
    if not is_recursive and len(ahead) <= _FEW_WEIGHTS:
        return np.correlate(values, ahead[::-1], "full")[:rows, None]
    lags, far_lags = ahead.nonzero()[0], behind[1:].nonzero()[0] + 2
    taps = lags, ahead[lags], len(lags), behind.item(0), far_lags, behind[far_lags - 1], len(far_lags)
    out = np.empty((rows, 1))
    _filter.run(rows * (3 + len(lags) + len(far_lags)), np.ascontiguousarray(values), out, rows, *taps)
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
        previous = fma(near, previous, total)
        out[t] = previous
