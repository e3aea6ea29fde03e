"""Compensated sums, at least as accurate as Kahan's."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import rates
from dmlrun_runtime.jit.fusion.blocks import sum_of
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.jit.two_sum import SHORT_ROW, kahan_step, mean_of, restored

_HAS_EXTENDED = np.finfo(np.longdouble).nmant == 63  # in hardware; a wider type is emulated, and slow
_LONGEST_RUN = 1024  # along an axis NumPy may add in turn, not in pairs, which the 11 extra bits cover up to here
FEW_TERMS = _LONGEST_RUN if _HAS_EXTENDED else 0
_BAND_CELLS = 2**15  # whose temporaries stay in the cache
_add: Any = np.add.reduce
_add_at = np.add.at


@native
def _sum_of_cells(x: Array, count: int, squared: int) -> float:
    return sum_of(x, 0, count, 1, squared != 0, 1)  # type: ignore[no-any-return]


def of_small(x: Any, squared: bool) -> float | None:
    """The sum of a dense matrix that is too small for a pass, if this is the quicker way and it is finite."""
    if x.flags.forc and _sum_of_cells.should_compile(5 * rates.PYTHON_STEP + x.size * 4 * rates.CELL):
        total: float = _sum_of_cells(x, x.size, squared)
        if total - total == 0:
            return total
    return None


def compensated(x: Any, axis: int | None, divisor: int = 1) -> Any:
    """The sums along an axis, which stays with length 1, or of all cells. They are divided before they are rounded."""
    if axis == 1 and divisor == 1 and 1 < x.shape[1] <= SHORT_ROW:
        return _of_short_rows(x)
    if _HAS_EXTENDED and (axis is None or x.shape[axis] <= _LONGEST_RUN):
        total = _add(x, axis, np.longdouble, None, axis is not None)
        total = total if divisor == 1 else total / divisor
        return float(total) if axis is None else total.astype(np.float64)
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
    largest = np.maximum(x.max(axis, keepdims=keep), -x.min(axis, keepdims=keep))
    grid = 2.0 ** np.ceil(np.log2(largest * (x.size + 2.0)))
    length = x.shape[axis or 0]
    step = max(_LONGEST_RUN, _BAND_CELLS * length // x.size)
    total = rest = 0.0
    for start in range(0, length, step):
        band = x[:, start : start + step] if axis == 1 else x[start : start + step]
        high = (band + grid) - grid
        total, rest = total + high.sum(axis, keepdims=keep), rest + (band - high).sum(axis, keepdims=keep)
    split = mean_of(total, rest, divisor)
    return np.where(np.isfinite(split), split, plain)


def of_few_by_bin(bins: Any, terms: Any, count: int) -> Any:
    """Sums up to `FEW_TERMS` terms into their bins, in extended precision."""
    totals = np.zeros(count, np.longdouble)
    _add_at(totals, bins, terms.astype(np.longdouble))
    return totals.astype(np.float64)


def by_bin(bins: Any, terms: Any, count: int, divisor: int = 1) -> Any:
    """The sum of the terms in each of `count` bins, by splitting them on a grid for each bin."""
    grids = 2.0 ** np.ceil(np.log2(4 * np.bincount(bins, abs(terms), count)))
    grid = np.where(np.isfinite(grids), grids, 0.0)[bins]
    high = (terms + grid) - grid
    return restored(np.bincount(bins, high, count), np.bincount(bins, terms - high, count), divisor)
