"""Opcodes: where each exists, with what type and layout, and which kernels run it."""

from __future__ import annotations

import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TypeVar

from codegen.entries import Entry
from codegen.kernels import KernelSpec, read_kernel
from codegen.layouts import LayoutSpec, Variant, snake_case
from codegen.operators import AggregateSpec, CellSpec, FoldSpec, read_aggregate
from dmlrun_runtime.core.errors import did_you_mean
from dmlrun_runtime.instructions.model import DIALECTS, ExecType

T = TypeVar("T")

# How the linker runs an opcode. All but "kernel" act on variables, not on values.
LINKS = ("kernel", "copy", "move", "remove", "declare", "attach", "release", "call", "exists", "fused")
# What a native pass does for an opcode.
FUSIONS = ("cell", "aggregate", "product", "transpose")
# The same, where only the CPU's passes can, and only with the exact sizes.
CPU_FUSIONS = ("size", "slice", "update", "bind", "outer", "fill", "fold")

_KEYS = (
    "opcode", "type", "types", "layout", "exec", "since", "kernel", "with", "cell", "aggregate", "same_as",
    "link", "fusion", "cpu_fusion", "as_cells", "views", "effects", "repeatable", "own", "tags", "doc", "example",
    "examples",
)  # fmt: skip
_EXAMPLE_KEYS = ({"given", "gives"}, {"dml", "prints"}, {"run", "prints"}, {"dml", "fails"}, {"run", "fails"})


@dataclass(frozen=True)
class OpcodeVariant:
    """An opcode on one back end, in one dialect."""

    type: str
    variant: Variant

    @property
    def constant(self) -> str:
        other_type = "" if self.type == self.variant.layout else f"_as_{snake_case(self.type)}"
        return (self.variant.name + other_type).upper()


@dataclass(frozen=True)
class OpcodeSpec:
    opcode: str
    area: str
    layout: LayoutSpec
    placements: dict[tuple[str, str], OpcodeVariant]
    kernels: tuple[KernelSpec, ...]
    cells: tuple[CellSpec, ...]
    aggregate: AggregateSpec | None
    same_as: str | None
    link: str
    fusion: str
    cpu_fusion: str
    as_cells: str
    views: tuple[str, ...] | None
    effects: bool
    repeatable: bool
    own: bool  # not one of SystemDS's
    doc: str
    example: Entry | None

    def __str__(self) -> str:
        return self.opcode

    @property
    def exec_types(self) -> list[str]:
        return [each for each in ExecType if any((each, dialect) in self.placements for dialect in DIALECTS)]

    @property
    def runs(self) -> bool:
        return bool(self.kernels) or self.link != "kernel"

    @property
    def parsed_for(self) -> list[str]:
        return describe_places(self.placements)

    @property
    def summary(self) -> str:
        formulas = " or ".join(f"`{cell.formula.text}`" for cell in self.cells if not self.same_as)
        return " ".join(filter(None, [self.doc, formulas]))

    @property
    def example_text(self) -> str:
        if self.example is None:
            return ""
        if "given" in self.example:
            given = ", ".join(f"{name}={_json(value)}" for name, value in self.example["given"].items())
            return f"`{given}` gives `{_json(self.example['gives'])}`"
        key, verb = ("prints", "prints") if "prints" in self.example else ("fails", "fails with")
        program = self.example.get("dml") or self.example["run"].strip().replace("\n", "‡")
        return f"`{program}` {verb} `{_json(self.example[key])}`"


def describe_places(places: Collection[tuple[str, str]]) -> list[str]:
    """Back ends, each with its dialect unless it has both."""
    described = []
    for exec_type in ExecType:
        if dialects := [dialect for dialect in DIALECTS if (exec_type, dialect) in places]:
            described.append(f"{exec_type} {dialects[0]}" if len(dialects) == 1 else str(exec_type))
    return described


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


@dataclass(frozen=True)
class Definitions:
    """What an opcode's entry can refer to."""

    layouts: dict[str, LayoutSpec]
    cells: dict[str, CellSpec]
    folds: dict[str, FoldSpec]
    classes: dict[str, Entry]  # the kernels of each class of opcodes

    def kernels_of(self, name: str) -> tuple[str, ...]:
        return self.classes[name].texts("kernel") if name in self.classes else ()


def read_opcode(entry: Entry, known: Definitions) -> OpcodeSpec:
    entry.allow(*_KEYS)
    opcode = entry.take("opcode", str)
    layout_name = entry.take("layout", str, "") or entry.take("type", str)
    layout = _lookup(entry, "layout", layout_name, known.layouts, "give 'layout' one of those under 'layouts'")
    cells = tuple(_lookup(entry, "cell operator", name, known.cells) for name in entry.texts("cell"))
    aggregate = None
    if "aggregate" in entry:
        aggregate = read_aggregate(opcode, entry.take("aggregate", Entry), known.folds, known.cells)
    constants = {key: repr(value) for key, value in entry.take("with", Entry, Entry()).items()}
    if aggregate:
        constants["op"] = f"operators.{aggregate.factory}({opcode!r})"
    elif cells:
        constants["op"] = cells[0].lookup
    fixed_arity = not any(field.many for field in layout.fields)
    kernels = [
        read_kernel(entry, name, layout, {"op": cell.lookup})
        for cell in cells
        for name in known.kernels_of(cell.factory if fixed_arity else "nary")
    ]
    named = entry.texts("kernel")
    of_fold = known.kernels_of(aggregate.kernel_class) if aggregate and not named else ()
    kernels += [read_kernel(entry, name, layout, constants) for name in named or of_fold]
    example = entry.take("examples", Entry, Entry()).get(opcode, entry.get("example"))
    fusion = entry.one_of("fusion", FUSIONS, "cell" if cells and fixed_arity else "aggregate" if of_fold else "")
    return OpcodeSpec(
        opcode,
        entry.area,
        layout,
        _placements(entry, layout),
        tuple(kernels),
        cells,
        aggregate,
        entry.take("same_as", str, "") or None,
        entry.one_of("link", LINKS, "kernel"),
        fusion,
        entry.one_of("cpu_fusion", CPU_FUSIONS, "cells" if "as_cells" in entry else ""),
        entry.take("as_cells", str, ""),
        _views(entry, layout, fusion),
        entry.take("effects", bool, False),
        entry.take("repeatable", bool, False),
        entry.take("own", bool, False),
        entry.take("doc", str, ""),
        _checked_example(entry, example),
    )


def _views(entry: Entry, layout: LayoutSpec, fusion: str) -> tuple[str, ...] | None:
    """What a pass computes is new. Of any other opcode that does not say, nothing is assumed."""
    if "views" not in entry:
        return () if fusion in ("cell", "aggregate", "product") else None
    for name in entry.texts("views"):
        _lookup(entry, "field", name, {field.name: field for field in layout.inputs})
    return tuple(entry.texts("views"))


def resolve_alias(alias: OpcodeSpec, entry: Entry, opcodes: dict[str, OpcodeSpec]) -> OpcodeSpec:
    """An opcode that is `same_as` another runs that one's kernels, on the fields of the same names."""
    base = _lookup(entry, "opcode", str(alias.same_as), opcodes)
    if base.same_as:
        raise entry.fail(f"{base.opcode} is itself an alias: point at {base.same_as}")
    fields = {field.name for field in alias.layout.inputs}
    kernels = tuple(
        kernel
        for kernel in base.kernels
        if alias.layout.has_parameters or all(each.name in fields for each in kernel.inputs if each.required)
    )
    views, doc = () if base.views == () else alias.views, alias.doc or f"As `{base}`."
    return replace(alias, kernels=kernels, cells=base.cells, effects=base.effects, views=views, doc=doc)


def _lookup(entry: Entry, what: str, name: str, table: dict[str, T], otherwise: str = "") -> T:
    if name not in table:
        raise entry.fail(f"there is no {what} {name!r}; {did_you_mean(name, table) or otherwise}".rstrip("; "))
    return table[name]


def _placements(entry: Entry, layout: LayoutSpec) -> dict[tuple[str, str], OpcodeVariant]:
    """`exec` lists back ends, each perhaps `@dialect`. `types` overrides `type` for a back end or an `@dialect`."""
    types = entry.take("types", Entry, Entry())
    types.allow(*ExecType, *(f"@{dialect}" for dialect in DIALECTS))
    since = entry.take("since", str, DIALECTS[0])
    placements = {}
    for text in entry.texts("exec") or (ExecType.CP,):
        exec_type, _, only = text.partition("@")
        if exec_type not in tuple(ExecType) or (only or since) not in DIALECTS:
            raise entry.fail(f"{text!r} since {since!r} is no back end and dialect")
        for dialect in [only] if only else DIALECTS[DIALECTS.index(since) :]:
            type_name = types.get(exec_type) or types.get(f"@{dialect}") or entry.take("type", str)
            placements[exec_type, dialect] = OpcodeVariant(type_name, layout.variants[exec_type, dialect])
    return placements


def _checked_example(entry: Entry, example: object) -> Entry | None:
    if example is None:
        return None
    if isinstance(example, Entry) and set(example) in _EXAMPLE_KEYS:
        return example
    shared = entry.get("example")
    if isinstance(shared, Entry) and set(shared) == {"given"} and example is not shared:
        return shared.with_items([("given", shared["given"]), ("gives", example)])
    raise entry.fail("an example has 'given' and 'gives', or else 'dml' or 'run' with 'prints' or 'fails'")
