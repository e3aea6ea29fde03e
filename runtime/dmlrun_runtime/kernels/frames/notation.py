"""Many numbers as text in Java's notation, at speed.

The digits are the shortest that read back as the same double. They are found by Giulietti's Schubfach method: scale
the double and its two rounding bounds by a power of ten, and take the roundest integer between the bounds.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import rates
from dmlrun_runtime.core.text import double_text
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array, bits, product_high
from dmlrun_runtime.kernels.frames.strings import Strings

DOUBLE, SHORT_ZERO, NO_ZERO, INTEGER = range(4)  # zero is 0.0, 0 or nothing; an integer is not negative

_LONGEST = 24  # characters of a double
_MIN_POWER, _MAX_POWER = -324, 292
_LOW_52, _LOW_63 = 2**52 - 1, 2**63 - 1
_LOG10_2, _LOG10_THREE_QUARTERS = 661971961083, -274743187321  # times 2^41
_LOG2_10 = 913124641741  # times 2^38
_ZERO, _POINT, _MINUS, _E = b"0.-E"
_NAN, _INFINITY = tuple(b"NaN"), tuple(b"Infinity")


class Style(NamedTuple):
    form: int
    ending: str


def text_of(values: Dense, chosen: Any, styles: Sequence[Style]) -> bytes | memoryview:
    """Spells each value in the style that its byte in `chosen` picks, as UTF-8."""
    return strings_of(values, chosen, styles).data.data


def strings_of(values: Dense, chosen: Any, styles: Sequence[Style]) -> Strings:
    if not _write_all.should_compile(len(values) * 8 * rates.PYTHON_STEP):
        pairs = zip(values.tolist(), map(styles.__getitem__, chosen.tolist()), strict=True)
        return Strings.from_words([_one_text(value, form) + ending for value, (form, ending) in pairs])
    endings = Strings.from_words([style.ending for style in styles])
    forms, offsets = np.array([style.form for style in styles]), np.zeros(len(values) + 1, np.int64)
    out = np.empty(len(values) * (_LONGEST + endings.lengths().max()), np.uint8)
    cells = np.ascontiguousarray(values), chosen, len(values)
    _write_all(*cells, forms, endings.data, endings.offsets, *_tables(), out, offsets)
    return Strings.from_offsets(out[: offsets[-1]], offsets)


def doubles(values: Dense) -> Strings:
    return strings_of(values, np.zeros(len(values), np.uint8), [Style(DOUBLE, "")])


def _one_text(value: float, form: int) -> str:
    if form == INTEGER:
        return str(int(value))
    if value != 0 or form == DOUBLE:
        return double_text(value)
    return "0" if form == SHORT_ZERO else ""


@cache
def _tables() -> tuple[Any, Any]:
    """The leading 126 bits of each 10^-power, rounded up, in two halves; and the powers of ten that are integers."""
    scales: list[int] = []
    for power in range(_MIN_POWER, _MAX_POWER + 1):
        shift = 125 - (-power * _LOG2_10 >> 38)
        scale = (10 ** max(-power, 0) << max(shift, 0)) // (10 ** max(power, 0) << max(-shift, 0)) + 1
        scales += scale >> 63, scale & _LOW_63
    return np.array(scales, np.int64), 10 ** np.arange(19, dtype=np.int64)


@native
def _write_all(
    values: Array, chosen: Array, count: int, forms: Array, endings: Array, starts: Array, scales: Array, tens: Array,
    out: Array, offsets: Array,
) -> None:  # fmt: skip
    at = 0
    for i in range(count):
        value, style = values[i], chosen[i]
        if forms[style] == INTEGER or (value == 0 and forms[style] == SHORT_ZERO):
            at = _put_digits(out, at, int(value), _length(int(value), tens))
        elif value != 0 or forms[style] == DOUBLE:
            at = _put_double(out, at, value, scales, tens)
        for j in range(starts[style], starts[style + 1]):
            out[at] = endings[j]
            at += 1
        offsets[i + 1] = at


def _put_double(out: Array, at: int, value: float, scales: Array, tens: Array) -> int:
    size = abs(value)
    if bits(value) < 0 and value == value:
        out[at] = _MINUS
        at += 1
    if value != value:
        at = _put_word(out, at, _NAN)
    elif bits(size) >> 52 == 2047:
        at = _put_word(out, at, _INFINITY)
    elif size < 1e7 and size == float(int(size)):
        at = _put_digits(out, at, int(size), _length(int(size), tens))
        at = _put_word(out, at, (_POINT, _ZERO))
    else:
        digits, power = _shortest(size, scales)
        at = _put_decimal(out, at, digits, power, tens)
    return at


def _put_decimal(out: Array, at: int, digits: int, power: int, tens: Array) -> int:
    """Writes digits * 10^power."""
    while digits % 10000 == 0:
        digits, power = digits // 10000, power + 4
    while digits % 10 == 0:
        digits, power = digits // 10, power + 1
    length = _length(digits, tens)
    exponent = power + length - 1
    if exponent >= -3 and exponent < 0:
        at = _put_word(out, at, (_ZERO, _POINT))
        at = _put_digits(out, at, digits, -power)
    else:
        is_plain = exponent >= 0 and exponent < 7
        before_point = exponent + 1 if is_plain else 1
        if length == 1:
            digits, length = digits * 10, 2
        end = _put_digits(out, at + 1, digits, length)
        for i in range(at, at + before_point):
            out[i] = out[i + 1]
        out[at + before_point] = _POINT
        at = end
        if not is_plain:
            out[at], out[at + 1] = _E, _MINUS
            at = _put_digits(out, at + 1 + (exponent < 0), abs(exponent), _length(abs(exponent), tens))
    return at


def _shortest(size: float, scales: Array) -> tuple[int, int]:
    """The digits and the power of ten of a positive, finite double."""
    fraction, biased = bits(size) & _LOW_52, bits(size) >> 52
    significand = fraction | (int(biased > 0) << 52)
    exponent = max(biased, 1) - 1075
    lopsided = fraction == 0 and biased > 1  # the double below is nearer than the one above
    power = (exponent * _LOG10_2 + (_LOG10_THREE_QUARTERS if lopsided else 0)) >> 41
    shift = exponent + (-power * _LOG2_10 >> 38) + 2
    high, low = scales[2 * (power - _MIN_POWER)], scales[2 * (power - _MIN_POWER) + 1]
    # In quarters of the last digit. A bound belongs to the double only if its significand is even.
    middle = _scaled(high, low, 4 * significand << shift)
    lower = _scaled(high, low, (4 * significand - 2 + lopsided) << shift) + (significand & 1)
    upper = _scaled(high, low, (4 * significand + 2) << shift) - (significand & 1)
    digits = middle >> 2
    rounder = digits // 10 * 10
    if digits >= 10 and (lower <= 4 * rounder) != (4 * rounder + 40 <= upper):
        digits = rounder if lower <= 4 * rounder else rounder + 10
    elif (lower <= 4 * digits) != (4 * digits + 4 <= upper):
        digits += lower > 4 * digits
    else:
        digits += (middle & 3) + (digits & 1) > 2
    return digits, power


def _scaled(high: int, low: int, factor: int) -> int:
    """(high * 2^63 + low) * factor / 2^127, made odd if it is inexact."""
    middle = ((high * factor >> 1) & _LOW_63) + product_high(low, factor)
    return (product_high(high, factor) + (middle < 0)) | ((middle & _LOW_63) != 0)


def _length(number: int, tens: Array) -> int:
    length = 15 if number >= tens[14] else 1
    while number >= tens[length]:
        length += 1
    return length


def _put_digits(out: Array, at: int, number: int, length: int) -> int:
    """Writes `length` digits, two at a time, which halves the chain of divisions."""
    for i in range(at + length - 1, at, -2):
        number, pair = number // 100, number % 100
        out[i - 1], out[i] = _ZERO + pair // 10, _ZERO + pair % 10
    if length & 1:
        out[at] = _ZERO + number
    return at + length


def _put_word(out: Array, at: int, word: tuple[int, ...]) -> int:
    for letter in word:
        out[at] = letter
        at += 1
    return at
