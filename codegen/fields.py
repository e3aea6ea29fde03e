"""One field of an instruction, as the spec writes it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from codegen.entries import Entry
from dmlrun_runtime.core.text import parse_scalar
from dmlrun_runtime.core.values import Scalar


class FieldKind(NamedTuple):
    reader: str  # a method of `Fields`
    annotation: str
    test: str | None = None  # a method of `Fields` that recognises one
    is_output: bool = False


FIELD_KINDS = {
    "operand": FieldKind("operand", "Operand", "is_operand"),
    "result": FieldKind("result", "Operand", "is_operand", is_output=True),
    "variable": FieldKind("variable", "str"),
    "result_name": FieldKind("variable", "str", is_output=True),
    "size": FieldKind("size", "Size"),
    "int": FieldKind("integer", "int", "is_integer"),
    "bool": FieldKind("boolean", "bool", "is_boolean"),
    "number": FieldKind("number", "str"),  # or a placeholder for one
    "word": FieldKind("word", "str"),  # any text, with placeholders
    "choice": FieldKind("choice", "str"),
    "parameter": FieldKind("parameter", "KeyValue"),
    "argument": FieldKind("argument", "Argument"),
    "cell_op": FieldKind("word", "str"),
    "binary_op": FieldKind("word", "str"),
    "aggregate_op": FieldKind("word", "str"),
}

_FIELD = re.compile(
    r"(?P<name>[a-z_][a-z_0-9]*)(?P<mark>[?*+]?)(?P<count>\w*): (?P<kind>[\w|]+)(?: = (?P<default>.*))?"
)


@dataclass(frozen=True)
class FieldSpec:
    """`name: kind`, with `?` if optional, `*` or `+` for a run, `*other` if a field counts the run, and `= default`."""

    name: str
    kind: str
    mark: str = ""
    counted_by: str = ""
    choices: tuple[str, ...] = ()
    default: Scalar | None = None

    @property
    def many(self) -> bool:
        return self.mark in ("*", "+")

    @property
    def traits(self) -> FieldKind:
        return FIELD_KINDS[self.kind]

    @property
    def annotation(self) -> str:
        return f"tuple[{self.traits.annotation}, ...]" if self.many else self.traits.annotation

    @property
    def usage(self) -> str:
        text = "|".join(self.choices) if 0 < len(self.choices) < 4 else self.name
        text = "key=value" if self.kind == "parameter" else text
        return {"": text, "?": f"[{text}]", "*": f"[{text}...]", "+": f"{text}..."}[self.mark]

    def read_at(self, index: object) -> str:
        choices = f", {self.choices!r}" if self.choices else ""
        return f"fields.{self.traits.reader}({index}, {self.name!r}{choices})"


def read_fields(entry: Entry, key: str) -> tuple[FieldSpec, ...]:
    return tuple(_field(entry, text) for text in entry.texts(key))


def _field(entry: Entry, text: str) -> FieldSpec:
    if not (match := _FIELD.fullmatch(text)):
        raise entry.fail(f"{text!r} is not a field: write 'name: kind'")
    choices = tuple(match["kind"].split("|")) if "|" in match["kind"] else ()
    kind, default = "choice" if choices else match["kind"], match["default"]
    if kind not in FIELD_KINDS:
        raise entry.fail(f"unknown kind of field {kind!r}; the kinds are {', '.join(FIELD_KINDS)}")
    if default:
        default = default[1:-1] if default.startswith("'") else parse_scalar(default)
    return FieldSpec(match["name"], kind, match["mark"], match["count"], choices, default)
