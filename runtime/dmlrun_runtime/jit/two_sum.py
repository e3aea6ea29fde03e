"""The steps of a compensated sum, from Knuth's exact error of one addition. Most serve NumPy and native loops."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core.values import Dense

# A row up to this long is summed in SystemDS's very order. Its last bit breaks ties, as between the splits of a tree.
SHORT_ROW = 8
_SPLITTER = 2.0**27 + 1  # parts a double into halves whose products with a count are exact


def lost_in_sum(a: Any, b: Any, total: Any) -> Any:
    """Gives what rounding took from `total`, which is `a + b`."""
    kept = total - a
    return (a - (total - kept)) + (b - kept)


def add_exactly(total: Any, lost: Any, x: Any) -> Any:
    """Gives the new total, and `lost` with what the rounding of that total dropped."""
    new = total + x
    return new, lost + lost_in_sum(total, x, new)


def mean_of(total: Any, lost: Any, count: Any) -> Any:
    """Divides `total + lost` with the remainder kept, so the mean of equal values is that value."""
    mean = total / count
    high = mean * _SPLITTER - (mean * _SPLITTER - mean)
    return mean + (((total - high * count) - (mean - high) * count) + lost) / count


def rounded(total: Any, lost: Any, divisor: int) -> Any:
    """Ends one sum, which is divided before it is rounded. Beside an infinity, `lost` is NaN and is ignored."""
    exact = total + lost if divisor == 1 else mean_of(total, lost, float(divisor))
    return exact if exact == exact else total / divisor


def restored(totals: Any, lost: Any, divisor: int = 1) -> Dense:
    """Ends an array of sums, as `rounded` ends one."""
    exact = totals + lost if divisor == 1 else mean_of(totals, lost, divisor)
    result: Dense = np.where(np.isfinite(exact), exact, totals / divisor)
    return result


def kahan_step(total: Any, carry: Any, x: Any) -> Any:
    """The new total and carry of Kahan's sum, which SystemDS uses."""
    term = x + carry
    new = total + term
    return new, term - (new - total)
