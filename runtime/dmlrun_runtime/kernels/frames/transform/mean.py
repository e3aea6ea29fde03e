"""The mean to impute. Its last digit can make a token or cross the edge of a bin, so it is rounded only once."""

from __future__ import annotations

from fractions import Fraction
from math import frexp, nan
from typing import NamedTuple

import numpy as np

from dmlrun_runtime.core.text import double_text
from dmlrun_runtime.kernels.frames.arrow import Array

_BLOCK = 2**14  # numbers
_BITS = 53 - 14  # a block of integers of so many bits adds up with no rounding
_LEAST_EXPONENT = -1074  # every double is a multiple of 2 to this power


class ExactTotal(NamedTuple):
    """The sum and count of the numbers that are not NaN. It is exact, and so the same however the rows are split."""

    present: int = 0
    finite: Fraction = Fraction()
    infinite: float = 0.0

    def joined(self, other: ExactTotal) -> ExactTotal:
        return ExactTotal(self.present + other.present, self.finite + other.finite, self.infinite + other.infinite)

    def mean(self) -> str:
        return double_text(self.infinite or float(self.finite / self.present) if self.present else nan)


def total_of(values: Array) -> ExactTotal:
    finite, infinite = values[np.isfinite(values)], values[np.isinf(values)]
    sums = (_exact_sum(finite[at : at + _BLOCK]) for at in range(0, len(finite), _BLOCK))
    return ExactTotal(len(finite) + len(infinite), sum(sums, Fraction()), sum(np.unique(infinite).tolist(), 0.0))


def _exact_sum(rest: Array) -> Fraction:
    """Adds numbers exactly. Each round takes their leading bits off, as multiples of one unit."""
    total = Fraction()
    while largest := np.abs(rest).max():
        unit = 2.0 ** max(frexp(largest)[1] - _BITS, _LEAST_EXPONENT)
        multiples = np.trunc(rest / unit)
        total += int(multiples.sum()) * Fraction(unit)
        rest = rest - multiples * unit
    return total
