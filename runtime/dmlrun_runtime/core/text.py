"""Scalars as text and back, in Java's notation."""

from __future__ import annotations

import re

_INTEGER = re.compile(r"[-+]?[0-9]{1,19}")
_DOUBLE = re.compile(r"[-+]?(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|NaN|Infinity|Inf)")
_NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
_BOOLEANS = {"true": True, "false": False}

LONG_MIN, LONG_MAX = -(2**63), 2**63 - 1


def double_text(x: float) -> str:
    """Plain from 0.001 to below 10^7, otherwise as 1.0E7."""
    text = repr(x)
    if 1e-3 <= abs(x) < 1e7 or x == 0:
        return text
    if text in _NOT_FINITE:
        return _NOT_FINITE[text]
    mantissa, _, power = text.lstrip("-").partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = (whole + fraction).lstrip("0")
    exponent = int(power or 0) + len(digits) - len(fraction) - 1
    return f"{'-' if x < 0 else ''}{digits[0]}.{digits[1:].rstrip('0') or '0'}E{exponent}"


def scalar_text(x: float | int | bool | str) -> str:
    if type(x) is float:
        return double_text(x)
    if type(x) is bool:
        return "TRUE" if x else "FALSE"
    return str(x)


def parse_integer(text: str) -> int | None:
    return int(text) if _INTEGER.fullmatch(text) and LONG_MIN <= int(text) <= LONG_MAX else None


def parse_double(text: str) -> float | None:
    return float(text) if _DOUBLE.fullmatch(text) else None


def parse_boolean(text: str) -> bool | None:
    return _BOOLEANS.get(text.lower())


def parse_scalar(text: str) -> float | int | bool | str:
    """Text of no declared type: an integer, a double, a boolean or else itself."""
    for parse in (parse_integer, parse_double, parse_boolean):
        if (value := parse(text)) is not None:
            return value
    return text
