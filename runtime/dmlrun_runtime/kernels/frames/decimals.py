"""Reads many decimal numbers in native code, each as the nearest double.

Few digits need one exact product or quotient (Clinger). Up to 19 are multiplied by the leading 128 bits of a power of
ten (Eisel and Lemire). Whatever that leaves in doubt, and any other spelling, is left to the caller.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import nan

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import bits, from_bits, leading_zeros, product_high, trailing_zeros
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.strings import WORK_PER_STRING, Strings, is_native, word_at

_LEAST_POWER, _MOST_POWER = -307, 288  # with any 19 digits, these give a normal double
_EXACT_POWER = 22
_LOG2_10 = 217706  # times 2^16
_SIGN = -(2**63)
_PLUS, _MINUS, _POINT, _E, _ZERO = b"+-.e0"
_ZEROS, _ABOVE_NINE, _HIGH_BITS = 0x3030303030303030, 0x7676767676767676, 0x8080808080808080 - 2**64
_LOW_BITS = ~_HIGH_BITS


def parse_pieces(pieces: Sequence[Strings]) -> Array | None:
    """Parses the plain decimals, with NaN for the other cells. It gives None where native code would not pay."""
    if not is_native(rows := sum(map(len, pieces))):
        return None
    values, top = np.empty(rows), 0
    for piece in pieces:
        parse(piece, values[top : (top := top + len(piece))])
    return values


def parse(strings: Strings, out: Array) -> Array:
    """Fills `out`, with NaN for each string that it leaves to the caller, and gives it."""
    if out.shape != (len(strings),):
        raise ValueError("each string needs one cell")
    _parse(parallel.split(len(strings), len(strings) * WORK_PER_STRING), *strings.spans, *_tables(), out)
    return out


@cache
def _tables() -> tuple[Array, Array, Array]:
    """The powers of ten as ints, as exact doubles, and as their leading 128 bits, in two halves."""
    halves: list[int] = []
    for power in range(_LEAST_POWER, _MOST_POWER + 1):
        shift = 127 - (power * _LOG2_10 >> 16)
        halves += divmod((10 ** max(power, 0) << max(shift, 0)) // (10 ** max(-power, 0) << max(-shift, 0)), 2**64)
    exact = np.array([float(10**power) for power in range(_EXACT_POWER + 1)])
    return np.append(10 ** np.arange(19, dtype=np.int64), 2**63 - 1), exact, np.array(halves, np.uint64)


def eight_digits(word: int) -> int:
    """The number that eight digits spell, of which each byte holds one."""
    word = (word * 2561 >> 8) & 0x00FF00FF00FF00FF
    word = (word * 6553601 >> 16) & 0x0000FFFF0000FFFF
    return word * 42949672960001 >> 32


def digits_in(word: int) -> tuple[int, int]:
    """Gives the value of each of eight characters, and the high bit of each that is no digit."""
    word ^= _ZEROS
    return word, (((word & _LOW_BITS) + _ABOVE_NINE) | word) & _HIGH_BITS


def _digits(data: Array, size: int, at: int, stop: int, value: int, tens: Array) -> tuple[int, int]:
    """Appends a run of digits to an unsigned value, eight at a time. It stops short of a twentieth."""
    while True:
        word, others = digits_in(word_at(data, size, at))
        if others != 0 or at + 8 > stop or value >= 100_000_000_000 or value < 0:
            break
        value, at = value * 100_000_000 + eight_digits(word), at + 8
    count = min(trailing_zeros(others) >> 3, stop - at)
    if value >= 0 and value < tens[19 - count]:
        value, at = value * tens[count] + eight_digits(word << (32 - 4 * count) << (32 - 4 * count)), at + count
    return value, at


def _short(text: int, length: int, exact: Array) -> float:
    """Reads up to eight characters at once, if they are digits with at most one point. Otherwise it gives NaN."""
    word, others = digits_in(text)
    word, others, value = word << (64 - 8 * length), others << (64 - 8 * length), nan
    if others == 0:
        value = float(eight_digits(word))
    elif others & (others - 1) == 0 and length > 1:
        point = trailing_zeros(others) - 7
        if word >> point & 255 == _POINT ^ _ZERO:
            word = (word & ((1 << point) - 1)) << 8 | word & (-256 << point)
            value = float(eight_digits(word)) / exact[7 - (point >> 3)]
    return value


def _nearest(digits: int, power: int, halves: Array) -> float:
    """digits * 10^power, or NaN if it is too near the middle of two doubles to tell."""
    zeros, at = leading_zeros(digits), 2 * (power - _LEAST_POWER)
    digits <<= zeros
    high, carried = product_high(digits, halves[at]), product_high(digits, halves[at + 1])
    low = digits * halves[at] + carried
    high += (low ^ _SIGN) < (carried ^ _SIGN)
    spare = 10 + (high < 0)  # the bits below the significand
    rest, half = high & ((1 << spare) - 1), 1 << (spare - 1)
    significand = ((high >> spare) & ((1 << 53) - 1)) + (rest >= half)
    exponent = (power * _LOG2_10 >> 16) + spare - zeros + 1075
    is_doubtful = ((rest == half) & (low == 0)) | ((rest == half - 1) & (low == -1))
    return nan if is_doubtful else from_bits((exponent << 52) + significand)


@parallel_loop
def _parse(
    first: int, last: int, data: Array, size: int, starts: Array, stops: Array, tens: Array, exact: Array,
    halves: Array, out: Array,
) -> None:  # fmt: skip
    for row in range(first, last):
        start, stop = starts[row], stops[row]
        out[row] = nan
        if start == stop:
            continue
        is_negative = data[start] == _MINUS
        start += is_negative
        value = nan
        if 0 < stop - start <= 8:
            value = _short(word_at(data, size, start), stop - start, exact)
        if value == value:
            out[row] = from_bits(bits(value) | int(is_negative) << 63)
            continue
        digits, at = 0, start
        if start + 1 < stop and data[start + 1] == _POINT and _ZERO <= data[start] <= _ZERO + 9:
            digits, at = data[start] - _ZERO, start + 1
        else:
            digits, at = _digits(data, size, start, stop, 0, tens)
        count, power = at - start, 0
        if at < stop and data[at] == _POINT:
            start = at + 1
            digits, at = _digits(data, size, start, stop, digits, tens)
            count, power = count + at - start, start - at
        if at + 1 < stop and data[at] | 32 == _E:
            sign = data[at + 1]
            start = at + 1 + ((sign == _MINUS) | (sign == _PLUS))
            exponent, at = _digits(data, size, start, stop, 0, tens)
            if at == start or at > start + 4:
                continue
            power += -exponent if sign == _MINUS else exponent
        if at < stop or count == 0 or power < _LEAST_POWER or power > _MOST_POWER:
            continue
        value = 0.0
        if count <= 15 and abs(power) <= _EXACT_POWER:
            value = float(digits) / exact[max(-power, 0)] * exact[max(power, 0)]
        elif digits != 0:
            value = _nearest(digits, power, halves)
        out[row] = from_bits(bits(value) | int(is_negative) << 63) if value == value else nan
