"""What all training checks of its data."""

from __future__ import annotations

from math import frexp, isfinite, ldexp

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix


def checked_response(x: Matrix, y: Dense) -> tuple[Dense, float]:
    """`y` as a vector, and a power of two near its greatest size. In that unit, no square overflows or vanishes."""
    if 0 in x.shape:
        raise ShapeError("cannot grow a tree on a {}x{} matrix".format(*x.shape))
    if y.shape != (x.shape[0], 1):
        raise ShapeError("y must be a column of {} rows, like X, but is {}x{}".format(x.shape[0], *y.shape))
    if not isfinite(largest := float(np.abs(y).max())):
        raise ArgumentError("y has a missing or infinite value", "leave those rows out")
    return np.ascontiguousarray(y[:, 0]), ldexp(0.5, max(frexp(largest)[1], -1000))
