"""Compensated sums in NumPy, at least as accurate as Kahan's."""

from __future__ import annotations

from typing import Any

import numpy as np

_HAS_EXTENDED = np.finfo(np.longdouble).nmant == 63  # in hardware; a wider type is emulated, and slow
_add: Any = np.add.reduce


def compensated(x: Any, axis: int | None) -> Any:
    """The sums along an axis, which stays with length 1, or of all cells."""
    keep = axis is not None
    if _HAS_EXTENDED and type(x) is np.ndarray:
        return _add(x, axis, np.longdouble, None, keep).astype(np.float64)
    return by_splitting(x, axis)


def by_splitting(x: Any, axis: int | None) -> Any:
    """Splits each cell into a part on a grid so coarse that its sum is exact, and a rest too small to matter."""
    keep = axis is not None
    plain = x.sum(axis, keepdims=keep)
    if x.size == 0:
        return plain
    grid = 2.0 ** np.ceil(np.log2(abs(x).max(axis, keepdims=keep) * (x.size + 2.0)))
    high = (x + grid) - grid
    split = high.sum(axis, keepdims=keep) + (x - high).sum(axis, keepdims=keep)
    return np.where(np.isfinite(split), split, plain)
