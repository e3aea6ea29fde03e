"""Layouts: the named fields of an instruction, and the forms that they take on each back end and dialect."""

from __future__ import annotations

import re
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, product

from codegen.entries import Entry
from codegen.fields import FieldSpec, read_fields
from codegen.forms import Form, forms_of
from dmlrun_runtime.instructions.model import DIALECTS, ExecType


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
        return snake_case(self.name).upper()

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
    base = read_fields(entry, "fields")
    tails = entry.entries("tails")
    variants: dict[tuple[str, str], Variant] = {}
    for exec_type, dialect in product(ExecType, reversed(DIALECTS)):
        written = tuple(_with_tail(base, tail) for tail in tails if _applies(tail, exec_type, dialect)) or (base,)
        variant = next((known for known in variants.values() if known.written == written), None)
        if variant is None:
            label = f"{snake_case(name)}_{exec_type.lower()}_{dialect.replace('.', '')}" if tails else snake_case(name)
            variant = Variant(name, label, written, forms_of(entry, written))
        variants[exec_type, dialect] = variant
    everything = [fields for variant in variants.values() for fields in variant.written]
    return LayoutSpec(name, entry.where, _merged(entry, everything), variants, entry.texts("hints"))


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def _applies(tail: Entry, exec_type: str, dialect: str) -> bool:
    tail.allow("exec", "dialect", "fields", "instead")
    for key, known in (("exec", tuple(ExecType)), ("dialect", DIALECTS)):
        if unknown := [value for value in tail.texts(key) if value not in known]:
            raise tail.fail(f"{unknown[0]!r} is none of {', '.join(known)}")
    return exec_type in (tail.texts("exec") or ExecType) and dialect in (tail.texts("dialect") or DIALECTS)


def _with_tail(base: tuple[FieldSpec, ...], tail: Entry) -> tuple[FieldSpec, ...]:
    return read_fields(tail, "instead") if "instead" in tail else base + read_fields(tail, "fields")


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
