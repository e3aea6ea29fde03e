"""Reads the fields of one instruction, one kind of field to a method. The generated parser calls these."""

from __future__ import annotations

from dmlrun_runtime.core.errors import did_you_mean
from dmlrun_runtime.core.text import parse_boolean, parse_double, parse_integer
from dmlrun_runtime.instructions.operands import (
    DATA_TYPES,
    PART_SEPARATOR,
    PLACEHOLDER,
    VALUE_TYPES,
    Argument,
    KeyValue,
    Operand,
    Size,
    split_operand,
)


class FieldFault(Exception):
    """A field that does not fit its layout. The caller, who knows the instruction, turns it into a ParseError."""

    def __init__(self, index: int | None, problem: str) -> None:
        self.index = index
        self.problem = problem


class Fields:
    """The fields after the opcode. Each reader takes a field's position and its name in the layout."""

    __slots__ = ("texts",)

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts

    def __len__(self) -> int:
        return len(self.texts)

    def wrong_count(self, allowed: str) -> FieldFault:
        return FieldFault(None, f"takes {allowed} fields, but has {len(self.texts)}")

    def _fault(self, index: int, name: str, wanted: str) -> FieldFault:
        position = index % len(self.texts)
        return FieldFault(
            position, f"field {position + 1} ({name}) must be {wanted}, but is {self.texts[index][:80]!r}"
        )

    def is_operand(self, index: int) -> bool:
        return PART_SEPARATOR in self.texts[index]

    def is_integer(self, index: int) -> bool:
        return parse_integer(self.texts[index]) is not None

    def is_boolean(self, index: int) -> bool:
        return parse_boolean(self.texts[index]) is not None

    def operand(self, index: int, name: str) -> Operand:
        return self._operand(index, name, self.texts[index])

    def _operand(self, index: int, name: str, text: str) -> Operand:
        operand = split_operand(text)
        if operand is None:
            unknown = [part for part in text.split(PART_SEPARATOR)[1:3] if part not in DATA_TYPES + VALUE_TYPES]
            hint = did_you_mean(unknown[0], DATA_TYPES + VALUE_TYPES) if unknown else ""
            raise self._fault(index, name, "an operand, name·DATA_TYPE·VALUE_TYPE[·literal]" + (hint and f" ({hint})"))
        if not operand.is_literal and not operand.name:
            raise self._fault(index, name, "an operand with a name")
        if operand.is_literal and operand.value() is None and not PLACEHOLDER.search(operand.name):
            raise self._fault(index, name, f"a literal of type {operand.value_type}")
        return operand

    def result(self, index: int, name: str) -> Operand:
        operand = self.operand(index, name)
        if operand.is_literal:
            raise self._fault(index, name, "a variable, since it takes the result")
        return operand

    def variable(self, index: int, name: str) -> str:
        """A bare name. SystemDS also reads one with its types, which count for nothing."""
        if not self.texts[index].partition(PART_SEPARATOR)[0]:
            raise self._fault(index, name, "the name of a variable")
        return self.texts[index]

    def size(self, index: int, name: str) -> Size:
        text, _, literal = self.texts[index].rpartition(PART_SEPARATOR)
        if not text or literal not in ("true", "false") or (literal == "true" and not _is_number(text)):
            raise self._fault(index, name, "a size, number·true or name·false")
        return Size(text, literal == "true")

    def integer(self, index: int, name: str) -> int:
        value = parse_integer(self.texts[index])
        if value is None:
            raise self._fault(index, name, "an integer")
        return value

    def boolean(self, index: int, name: str) -> bool:
        value = parse_boolean(self.texts[index])
        if value is None:
            raise self._fault(index, name, "true or false")
        return value

    def number(self, index: int, name: str) -> str:
        if not _is_number(self.texts[index]) and parse_boolean(self.texts[index]) is None:
            raise self._fault(index, name, "a number or a ¶placeholder¶")
        return self.texts[index]

    def word(self, index: int, name: str) -> str:
        return self.texts[index]

    def choice(self, index: int, name: str, choices: tuple[str, ...]) -> str:
        if self.texts[index] not in choices:
            raise self._fault(index, name, f"one of {', '.join(choices)}")
        return self.texts[index]

    def parameter(self, index: int, name: str) -> KeyValue:
        key, equals, text = self.texts[index].partition("=")
        if not key or not equals:
            raise self._fault(index, name, "key=value")
        return KeyValue(key, text)

    def argument(self, index: int, name: str) -> Argument:
        key, text = self.parameter(index, name)
        return Argument(key, self._operand(index, name, text))

    def counted(self, start: int, count_at: int, other_at: int) -> range:
        """The positions of the first of two runs of fields whose lengths earlier fields give."""
        count, other = self.integer(count_at, "count"), self.integer(other_at, "count")
        if count < 0 or other < 0 or start + count + other != len(self.texts):
            raise self.wrong_count(f"{start} + {count} + {other}")
        return range(start, start + count)


def _is_number(text: str) -> bool:
    return parse_double(text) is not None or PLACEHOLDER.fullmatch(text) is not None
