"""Java's String.format for DML's scalars: an integer is a Long, and a double is a Double."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from functools import lru_cache
from typing import Any, NamedTuple

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import ArgumentError, KindError
from dmlrun_runtime.core.text import double_text
from dmlrun_runtime.core.values import Scalar, describe, kind_of

_SPECIFIER = re.compile(r"%(?:([0-9]{1,7})\$)?([-#+ 0,(<]*)([0-9]{1,7})?(?:\.([0-9]{1,7}))?(.?)", re.S)
_HALF_UP = Context(rounding=ROUND_HALF_UP)


class _Specifier(NamedTuple):
    text: str
    argument: int  # from 0
    flags: str
    width: int
    precision: int | None
    letter: str

    def places(self) -> int:
        return 6 if self.precision is None else self.precision


class _Conversion(NamedTuple):
    write: Callable[[_Specifier, Any], str]
    takes: kinds.Kinds
    flags: str


def formatted(template: str, values: Sequence[Scalar]) -> str:
    return "".join([piece if isinstance(piece, str) else _written(piece, values) for piece in _parsed(template)])


@lru_cache(maxsize=256)
def _parsed(template: str) -> list[str | _Specifier]:
    pieces: list[str | _Specifier] = []
    position, following, argument = 0, 0, -1
    for match in _SPECIFIER.finditer(template):
        pieces.append(template[position : match.start()])
        position = match.end()
        index, flags, width, precision, letter = match.groups("")
        field = _Specifier(match[0], -1, flags, int(width or 0), int(precision) if precision else None, letter)
        if letter in ("%", "n") and flags in ("", "-") and not precision:
            pieces.append(_padded(field, "%") if letter == "%" else "\n")
            continue
        if "<" not in flags:
            argument, following = (int(index) - 1, following) if index else (following, following + 1)
        _check(field)
        pieces.append(field._replace(argument=argument))
    return [*pieces, template[position:]]


def _check(field: _Specifier) -> None:
    conversion, flags = _CONVERSIONS.get(field.letter.lower()), set(field.flags)
    if conversion is None or field.letter in "DFO":
        raise ArgumentError(f"the format has the unknown conversion {field.text!r}", "%% prints a percent sign")
    if stray := flags - set(conversion.flags + "-<"):
        raise ArgumentError(f"{field.text} in the format cannot have the flag {min(stray)!r}")
    if flags >= {"-", "0"} or flags >= {"+", " "}:
        raise ArgumentError(f"{field.text} in the format has flags that exclude each other")
    if flags & {"-", "0"} and not field.width:
        raise ArgumentError(f"{field.text} in the format needs a width")
    if field.precision is not None and conversion.takes == kinds.INT:
        raise ArgumentError(f"{field.text} in the format cannot have a precision")


def _written(field: _Specifier, values: Sequence[Scalar]) -> str:
    if not 0 <= field.argument < len(values):
        raise ArgumentError(f"the format has no value for {field.text}: it is given {len(values)}")
    value, conversion = values[field.argument], _CONVERSIONS[field.letter.lower()]
    if not kind_of(value) & conversion.takes:
        cast = "as.integer" if conversion.takes == kinds.INT else "as.double"
        needed = kinds.in_words(conversion.takes)
        raise KindError(f"{field.text} in the format needs {needed}, found {describe(value)}", f"use {cast}(), or %s")
    text = conversion.write(field, value)
    return _padded(field, text.upper() if field.letter.isupper() else text)


def _padded(field: _Specifier, text: str) -> str:
    return text.ljust(field.width) if "-" in field.flags else text.rjust(field.width)


def _signed(field: _Specifier, negative: bool, digits: str, prefix: str = "") -> str:
    if negative:
        before, after = ("(", ")") if "(" in field.flags else ("-", "")
    else:
        before, after = "+" * ("+" in field.flags) + " " * (" " in field.flags), ""
    if "0" in field.flags:
        digits = digits.rjust(field.width - len(before + prefix + after), "0")
    return before + prefix + digits + after


def _string(field: _Specifier, value: Scalar) -> str:
    text = double_text(value) if isinstance(value, float) else str(value)
    return (text.lower() if isinstance(value, bool) else text)[: field.precision]


def _hash(field: _Specifier, value: Scalar) -> str:
    if isinstance(value, bool):
        code = 1231 if value else 1237
    elif isinstance(value, str):
        code = 0
        for (unit,) in struct.iter_unpack(">H", value.encode("utf-16-be", "surrogatepass")):
            code = (31 * code + unit) % 2**32
    else:
        high, low = struct.unpack(">II", struct.pack(">d" if isinstance(value, float) else ">q", value))
        code = high ^ low
    return f"{code:x}"[: field.precision]


def _integer(field: _Specifier, value: int) -> str:
    return _signed(field, value < 0, format(abs(value), "," * ("," in field.flags)))


def _unsigned(prefix: str) -> Callable[[_Specifier, int], str]:
    return lambda field, value: _signed(
        field, False, format(value % 2**64, field.letter), prefix * ("#" in field.flags)
    )


def _double(digits: Callable[[_Specifier, float], str], prefix: str = "") -> Callable[[_Specifier, float], str]:
    """A conversion, from the function that writes a finite magnitude."""

    def write(field: _Specifier, value: float) -> str:
        if math.isnan(value):
            return "NaN"
        if math.isinf(value):
            return _signed(field._replace(width=0), value < 0, "Infinity")
        return _signed(field, math.copysign(1, value) < 0, digits(field, abs(value)), prefix)

    return write


def _rounded(value: float, style: str) -> str:
    """Java rounds the shortest decimal that reads back as the value, and takes halves up."""
    with localcontext(_HALF_UP):
        return format(Decimal(repr(value)), style)


def _fixed(field: _Specifier, value: float) -> str:
    text = _rounded(value, f"{',' * (',' in field.flags)}.{field.places()}f")
    return text + "." * ("#" in field.flags and field.precision == 0)


def _scientific(field: _Specifier, value: float) -> str:
    mantissa, _, power = _rounded(value, f".{field.places()}e").partition("e")
    return f"{mantissa}{'.' * ('#' in field.flags and field.precision == 0)}e{int(power) if value else 0:+03}"


def _general(field: _Specifier, value: float) -> str:
    significant = field.places() or 1
    text = _scientific(field._replace(precision=significant - 1), value)
    power = int(text.partition("e")[2])
    return _fixed(field._replace(precision=significant - 1 - power), value) if -4 <= power < significant else text


def _hexadecimal(field: _Specifier, value: float) -> str:
    if field.precision is None:
        mantissa, _, exponent = value.hex()[2:].partition("p")
        return f"{mantissa[:3]}{mantissa[3:].rstrip('0')}p{int(exponent)}"
    places = field.precision or 1
    kept = min(places, 13)
    fraction, power = math.frexp(value)
    digits = f"{round(fraction * 2 * 16**kept):0{kept + 1}x}"
    if digits[0] == "2":
        digits, power = "1" + digits[1:], power + 1
    return f"{digits[0]}.{digits[1:].ljust(places, '0')}p{power - 1 if value else 0}"


_CONVERSIONS = {
    "s": _Conversion(_string, kinds.SCALAR, ""),
    "b": _Conversion(lambda field, value: _string(field, value is not False), kinds.SCALAR, ""),
    "h": _Conversion(_hash, kinds.SCALAR, ""),
    "d": _Conversion(_integer, kinds.INT, "+ 0,("),
    "o": _Conversion(_unsigned("0"), kinds.INT, "#0"),
    "x": _Conversion(_unsigned("0x"), kinds.INT, "#0"),
    "f": _Conversion(_double(_fixed), kinds.FLOAT, "#+ 0,("),
    "e": _Conversion(_double(_scientific), kinds.FLOAT, "#+ 0("),
    "g": _Conversion(_double(_general), kinds.FLOAT, "+ 0,("),
    "a": _Conversion(_double(_hexadecimal, "0x"), kinds.FLOAT, "#+ 0"),
}
