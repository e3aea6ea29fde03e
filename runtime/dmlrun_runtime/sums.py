"""Compensated sums in NumPy, at least as accurate as Kahan's."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.native.formulas import mean_of
from dmlrun_runtime.two_sum import SHORT_ROW, kahan_step

_HAS_EXTENDED = np.finfo(np.longdouble).nmant == 63  # in hardware; a wider type is emulated, and slow
_LONGEST_RUN = 1024  # along an axis NumPy may add in turn, not in pairs, which the 11 extra bits cover up to here
_add: Any = np.add.reduce


def compensated(x: Any, axis: int | None, divisor: int = 1) -> Any:
    """The sums along an axis, which stays with length 1, or of all cells. They are divided before they are rounded."""
    if axis == 1 and divisor == 1 and 1 < x.shape[1] <= SHORT_ROW:
        return _of_short_rows(x)
    if _HAS_EXTENDED and type(x) is np.ndarray and (axis is None or x.shape[axis] <= _LONGEST_RUN):
        total = _add(x, axis, np.longdouble, None, axis is not None)
        return (total if divisor == 1 else total / divisor).astype(np.float64)
    return by_splitting(x, axis, divisor)


def _of_short_rows(x: Any) -> Any:
    total, carry = x[:, :1], 0.0
    for column in range(1, x.shape[1] - 1):
        total, carry = kahan_step(total, carry, x[:, column : column + 1])
    total = total + (x[:, -1:] + carry)
    return np.where(np.isnan(total), x.sum(1, keepdims=True), total) if np.isnan(total.sum()) else total


def by_splitting(x: Any, axis: int | None, divisor: int = 1) -> Any:
    """Splits each cell into a part on a grid so coarse that its sum is exact, and a rest too small to matter."""
    keep = axis is not None
    plain = x.sum(axis, keepdims=keep) / divisor
    if x.size == 0:
        return plain
    grid = 2.0 ** np.ceil(np.log2(abs(x).max(axis, keepdims=keep) * (x.size + 2.0)))
    high = (x + grid) - grid
    split = mean_of(high.sum(axis, keepdims=keep), (x - high).sum(axis, keepdims=keep), divisor)
    return np.where(np.isfinite(split), split, plain)
