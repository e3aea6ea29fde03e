"""The fields of an instruction that name a value: operands, placeholders and arguments."""

from __future__ import annotations

import re
from typing import NamedTuple

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.text import double_text, parse_boolean, parse_double, parse_integer
from dmlrun_runtime.core.values import Scalar, kind_of

FIELD_SEPARATOR = "°"
PART_SEPARATOR = "·"

DATA_TYPES = ("SCALAR", "MATRIX", "FRAME", "LIST", "TENSOR", "UNKNOWN")
VALUE_TYPES = (
    "FP64", "INT64", "BOOLEAN", "STRING", "UNKNOWN", "FP32", "INT32", "UINT8", "UINT4", "CHARACTER", "HASH32", "HASH64",
)  # fmt: skip

PLACEHOLDER = re.compile("¶([^¶]+)¶")
RESERVED = re.compile("[°‡¶\n\r]")
_TO_ESCAPE = re.compile("[%°‡¶\n\r]")
_ESCAPE = re.compile("%([0-9A-F]{4})")


class Operand(NamedTuple):
    """`name·DATA_TYPE·VALUE_TYPE[·literal]`. For a literal, `name` is its text.

    The last part is `true`, `false` or absent. Our own `escaped` marks a string literal in which `%XXXX` stands
    for a character that the instruction format reserves.
    """

    name: str
    data_type: str
    value_type: str
    literal: str | None = None

    def __str__(self) -> str:
        return PART_SEPARATOR.join(self if self.literal is not None else self[:3])  # type: ignore[arg-type]

    @property
    def is_literal(self) -> bool:
        return self.literal in ("true", "escaped")

    def value(self) -> Scalar | None:
        """The value of a literal, or None if its text is not of its type."""
        if self.value_type in ("FP64", "FP32"):
            return parse_double(self.name)
        if self.value_type in ("INT64", "INT32"):
            integer, double = parse_integer(self.name), parse_double(self.name)
            return int(double) if integer is None and double is not None and double.is_integer() else integer
        if self.value_type == "BOOLEAN":
            return parse_boolean(self.name)
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), self.name) if self.literal == "escaped" else self.name


class Size(NamedTuple):
    """`value·literal`: a size with no types, as `ctable` takes them."""

    name: str
    is_literal: bool

    def __str__(self) -> str:
        return f"{self.name}{PART_SEPARATOR}{literal_text(self.is_literal)}"


class KeyValue(NamedTuple):
    """`key=text`, where the text is a value, a variable's name or holds ¶placeholders¶."""

    key: str
    text: str

    def __str__(self) -> str:
        return f"{self.key}={self.text}"


class Argument(NamedTuple):
    """`parameter=operand`, in a function call."""

    parameter: str
    operand: Operand

    def __str__(self) -> str:
        return f"{self.parameter}={self.operand}"


def literal_text(value: Scalar) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return double_text(value) if isinstance(value, float) else str(value)


def literal_operand(value: Scalar) -> Operand:
    text, value_type = literal_text(value), kinds.VALUE_TYPES[kind_of(value)]
    if RESERVED.search(text):
        return Operand(_TO_ESCAPE.sub(lambda char: f"%{ord(char[0]):04X}", text), "SCALAR", value_type, "escaped")
    return Operand(text, "SCALAR", value_type, "true")


def variable_operand(name: str, known: kinds.Kinds) -> Operand:
    data_type = next((word for group, word in kinds.DATA_TYPES.items() if kinds.within(known, group)), "UNKNOWN")
    return Operand(name, data_type, "FP64" if data_type == "MATRIX" else kinds.VALUE_TYPES.get(known, "UNKNOWN"))


def placeholder(name: str) -> str:
    return f"¶{name}¶"


def split_operand(text: str, separator: str = PART_SEPARATOR) -> Operand | None:
    """Splits from the right, as the text of a literal may hold the separator."""
    rest, _, last = text.rpartition(separator)
    literal = last if last in ("true", "false", "escaped") else None
    parts = (text if literal is None else rest).rsplit(separator, 2)
    if len(parts) == 3 and parts[1] in DATA_TYPES and parts[2] in VALUE_TYPES:
        return Operand(parts[0], parts[1], parts[2], literal)
    return None
