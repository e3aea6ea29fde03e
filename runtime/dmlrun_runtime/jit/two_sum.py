"""Knuth's exact error of one addition, from which running sums are compensated."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core.values import Dense

# A row up to this long is summed in SystemDS's very order. Its last bit breaks ties, as between the splits of a tree.
SHORT_ROW = 8


def lost_in_sum(a: Any, b: Any, total: Any) -> Any:
    """What rounding took from `total`, which is `a + b`. For arrays, and for native loops."""
    kept = total - a
    return (a - (total - kept)) + (b - kept)


def restored(sums: Any, lost: Any) -> Dense:
    """Sums with their lost digits. What is lost beside an infinity is NaN, and is ignored."""
    result: Dense = np.where(np.isfinite(lost), sums + lost, sums)
    return result


def kahan_step(total: Any, carry: Any, x: Any) -> Any:
    """The new total and carry of Kahan's sum, which SystemDS uses."""
    term = x + carry
    new = total + term
    return new, term - (new - total)
