"""Doubles with a given number of decimal places, as `toString` shows them."""

from __future__ import annotations

import math
from collections.abc import Callable

from dmlrun_runtime.core.text import double_text

_DEFAULT_PLACES = 3
_MOST_PLACES = 340  # Java writes no more


def cell_writer(decimal: int, dialect: str = "3.4") -> Callable[[float], str]:
    """How toString writes a double: as Java's DecimalFormat, which rounds halves to even."""
    least = min(max(decimal, 0), _MOST_PLACES)
    most = least if decimal >= 0 and dialect != "2.0" else max(least, _DEFAULT_PLACES)
    style, plain_below = f".{most}f", 10.0 ** (15 - most)
    # Below 0.001, Java takes half of the last place for an exact half, though the double may be a little more.
    half = float(f"5e-{most + 1}") if most >= 3 else 0.0

    def write(value: float) -> str:
        if abs(value) < plain_below:
            text = format(value / 2 + 0.0 if abs(value) == half else value + 0.0, style)
        elif math.isfinite(value):
            text = _without_noise(value + 0.0, most)
        else:
            return double_text(value)
        if least == most:
            return text
        optional = most - least
        return (text[:-optional] + text[-optional:].rstrip("0")).removesuffix(".")

    return write


def _without_noise(value: float, places: int) -> str:
    """Zeros follow the shortest digits that read back as the value."""
    from decimal import Decimal

    shortest = Decimal(repr(value))
    return format(shortest if -int(shortest.as_tuple().exponent) <= places else value, f".{places}f")
