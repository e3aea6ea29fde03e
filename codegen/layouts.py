"""Layouts: the named fields of an instruction, and the forms that they take on each back end and dialect."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise, product
from typing import NamedTuple

from codegen.entries import Entry
from dmlrun_runtime.instructions.model import DIALECTS, ExecType
from dmlrun_runtime.text import parse_scalar
from dmlrun_runtime.values import Scalar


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
    "parameter": FieldKind("parameter", "Parameter"),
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


@dataclass(frozen=True)
class Form:
    """One way to write a layout: fields that are all present."""

    fields: tuple[FieldSpec, ...]
    guards: tuple[str, ...] = ()  # tell it from later forms of its length

    @property
    def least(self) -> int:
        return sum(field.mark != "*" for field in self.fields)

    @property
    def is_open(self) -> bool:
        return any(field.many for field in self.fields)

    @property
    def condition(self) -> str:
        return " and ".join([f"count {'>=' if self.is_open else '=='} {self.least}", *self.guards])

    def readers(self) -> Iterator[tuple[str, str]]:
        """Each field's name, and the expression that reads it. Fields after a run are counted from the end."""
        names = [field.name for field in self.fields]
        runs = [at for at, field in enumerate(self.fields) if field.many]
        for at, field in enumerate(self.fields):
            after = len(self.fields) - at - 1
            if not field.many:
                yield field.name, field.read_at(at if not runs or at < runs[0] else -after - 1)
                continue
            if not field.counted_by:
                positions = f"range({at}, count{f' - {after}' if after else ''})"
            elif at == runs[0]:
                other = names.index(self.fields[runs[1]].counted_by)
                positions = f"fields.counted({at}, {names.index(field.counted_by)}, {other})"
            else:
                positions = f"range(count - fields.integer({names.index(field.counted_by)}, 'count'), count)"
            yield field.name, f"tuple({field.read_at('at')} for at in {positions})"


@dataclass(frozen=True)
class Variant:
    """The forms of a layout on some back ends and dialects. It becomes one parse function."""

    layout: str
    name: str
    written: tuple[tuple[FieldSpec, ...], ...]
    forms: tuple[Form, ...]

    @property
    def usage(self) -> str:
        return "; or ".join(", ".join(field.usage for field in fields) for fields in self.written)

    @property
    def counts(self) -> str:
        if open_forms := [form.least for form in self.forms if form.is_open]:
            return f"at least {min(open_forms)}"
        *others, last = sorted({form.least for form in self.forms})
        return f"{', '.join(map(str, others))} or {last}" if others else str(last)


@dataclass(frozen=True)
class LayoutSpec:
    name: str
    where: str
    fields: tuple[FieldSpec, ...]
    variants: dict[tuple[str, str], Variant]
    hints: tuple[str, ...]

    @property
    def constant(self) -> str:
        return _snake(self.name).upper()

    @property
    def inputs(self) -> tuple[FieldSpec, ...]:
        return tuple(field for field in self.fields if not field.traits.is_output)

    @property
    def has_parameters(self) -> bool:
        return any(field.kind == "parameter" for field in self.fields)

    def always_has(self, field: FieldSpec) -> bool:
        forms = (form for variant in self.variants.values() for form in variant.forms)
        return all(any(other.name == field.name for other in form.fields) for form in forms)


def read_layout(name: str, entry: Entry) -> LayoutSpec:
    """Every tail that matches a back end and dialect is one alternative there. With none, the fields stand alone."""
    entry.allow("fields", "tails", "hints")
    base = _read_fields(entry, "fields")
    tails = entry.entries("tails")
    variants: dict[tuple[str, str], Variant] = {}
    for exec_type, dialect in product(ExecType, reversed(DIALECTS)):
        written = tuple(_with_tail(base, tail) for tail in tails if _applies(tail, exec_type, dialect)) or (base,)
        variant = next((known for known in variants.values() if known.written == written), None)
        if variant is None:
            label = f"{_snake(name)}_{exec_type.lower()}_{dialect.replace('.', '')}" if tails else _snake(name)
            variant = Variant(name, label, written, _forms(entry, written))
        variants[exec_type, dialect] = variant
    everything = [fields for variant in variants.values() for fields in variant.written]
    return LayoutSpec(name, entry.where, _merged(entry, everything), variants, entry.texts("hints"))


def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def _applies(tail: Entry, exec_type: str, dialect: str) -> bool:
    tail.allow("exec", "dialect", "fields", "instead")
    for value, known in [(each, tuple(ExecType)) for each in tail.texts("exec")] + [
        (each, DIALECTS) for each in tail.texts("dialect")
    ]:
        if value not in known:
            raise tail.fail(f"{value!r} is none of {', '.join(known)}")
    return exec_type in (tail.texts("exec") or ExecType) and dialect in (tail.texts("dialect") or DIALECTS)


def _with_tail(base: tuple[FieldSpec, ...], tail: Entry) -> tuple[FieldSpec, ...]:
    return _read_fields(tail, "instead") if "instead" in tail else base + _read_fields(tail, "fields")


def _read_fields(entry: Entry, key: str) -> tuple[FieldSpec, ...]:
    fields = []
    for text in entry.texts(key):
        if not (match := _FIELD.fullmatch(text)):
            raise entry.fail(f"{text!r} is not a field: write 'name: kind'")
        choices = tuple(match["kind"].split("|")) if "|" in match["kind"] else ()
        if not choices and match["kind"] not in FIELD_KINDS:
            raise entry.fail(f"unknown kind of field {match['kind']!r}; the kinds are {', '.join(FIELD_KINDS)}")
        default = match["default"] and (
            match["default"][1:-1] if "'" in match["default"] else parse_scalar(match["default"])
        )
        kind = "choice" if choices else match["kind"]
        fields.append(FieldSpec(match["name"], kind, match["mark"], match["count"], choices, default))
    return tuple(fields)


def _forms(entry: Entry, written: tuple[tuple[FieldSpec, ...], ...]) -> tuple[Form, ...]:
    plain = []
    for fields in written:
        # Of neighbouring optional fields, a later one needs those before it.
        runs = [(optional, tuple(run)) for optional, run in groupby(fields, lambda field: field.mark == "?")]
        choices = [[run[:n] for n in range(len(run) + 1)] if optional else [run] for optional, run in runs]
        plain += [Form(sum(chosen, ())) for chosen in product(*choices)]
    if len(plain) > 1 and any(form.is_open for form in plain):
        return tuple(_open_forms(entry, plain))
    plain.sort(key=lambda form: (form.least, -sum(field.traits.test is not None for field in form.fields)))
    forms = []
    for _, group in groupby(plain, lambda form: form.least):
        rivals = list(group)
        for at, form in enumerate(rivals):
            guards = dict.fromkeys(_guard(entry, form, later) for later in rivals[at + 1 :])
            forms.append(Form(form.fields, tuple(guards)))
    return tuple(forms)


def _open_forms(entry: Entry, forms: list[Form]) -> Iterator[Form]:
    """Forms with a run match at many lengths, so they must differ at their start."""
    forms.sort(key=lambda form: not any(field.counted_by for field in form.fields))
    for at, form in enumerate(forms):
        yield Form(form.fields, tuple(_guard(entry, form, later) for later in forms[at + 1 :]))


def _guard(entry: Entry, form: Form, later: Form) -> str:
    for at, (field, rival) in enumerate(zip(form.fields, later.fields, strict=False)):
        if field.traits.test and field.traits.test != rival.traits.test:
            return f"fields.{field.traits.test}({at})"
        if field.many or rival.many:
            break
    raise entry.fail(f"two forms of {form.least} fields cannot be told apart")


def _merged(entry: Entry, written: list[tuple[FieldSpec, ...]]) -> tuple[FieldSpec, ...]:
    by_name: dict[str, FieldSpec] = {}
    order: TopologicalSorter[str] = TopologicalSorter()
    for fields in written:
        if len({field.name for field in fields}) < len(fields):
            raise entry.fail("two fields have one name")
        for field in fields:
            known = by_name.setdefault(field.name, field)
            if (known.kind, known.many) != (field.kind, field.many):
                raise entry.fail(f"the field {field.name!r} has two kinds")
            if field.default is not None:
                by_name[field.name] = field
            order.add(field.name)
        for before, after in pairwise(fields):
            order.add(after.name, before.name)
    try:
        return tuple(by_name[name] for name in order.static_order())
    except CycleError as error:
        raise entry.fail(f"the fields {error.args[1]} come in two orders") from None
