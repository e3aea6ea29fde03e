"""The whole spec as one checked, typed model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from codegen.builtins import BuiltinSpec, read_builtin
from codegen.entries import Entry, expand, load
from codegen.gradients import read_gradient
from codegen.idioms import IdiomSpec, read_idiom
from codegen.kernels import KernelSpec, find_function
from codegen.layouts import LayoutSpec, Variant, read_layout
from codegen.library import Family, read_families
from codegen.loops import read_loops
from codegen.opcodes import Definitions, OpcodeSpec, OpcodeVariant, describe_places, read_opcode, resolve_alias
from codegen.operators import CellSpec, FoldSpec, read_cell, read_fold
from codegen.rewrites import RewriteSpec, read_rewrite
from codegen.shapes import ShapeSpec, read_shapes
from codegen.sites import read_flows
from codegen.twins import Twins, read_twins
from dmlrun.frontend.syntax.expressions import parse_pattern
from dmlrun.ir import tree
from dmlrun_runtime.core.builtin import Gradient
from dmlrun_runtime.core.signatures import CONTEXT

ROOT = Path(__file__).resolve().parents[1]
_Rule = TypeVar("_Rule", RewriteSpec, IdiomSpec)
_SECTIONS = (
    "layouts", "cells", "folds", "opcodes", "builtins", "rewrites", "gradients", "twins", "anywhere", "growing",
    "at_sites", "loops", "split", "expands_to", "tiles", "shapes", "classes", "idioms",
)  # fmt: skip


@dataclass(frozen=True)
class Spec:
    titles: dict[str, str]
    layouts: dict[str, LayoutSpec]
    cells: dict[str, CellSpec]
    folds: dict[str, FoldSpec]
    opcodes: dict[str, OpcodeSpec]
    builtins: tuple[BuiltinSpec, ...]
    rewrites: dict[str, RewriteSpec]
    gradients: dict[str, Gradient]
    twins: Twins
    flows: dict[str, str]
    tagged: dict[str, list[str]]  # the opcodes that have each tag
    library: tuple[Family, ...]
    shapes: list[ShapeSpec]
    loops: dict[str, dict[str, tuple[str, str]]]
    idioms: tuple[IdiomSpec, ...]

    def runs_on(self, opcode: OpcodeSpec) -> list[str]:
        return ["CP", *self.twins.back_ends(opcode.kernels)] if opcode.runs else ["none"]

    @property
    def placements(self) -> list[OpcodeVariant]:
        used = (placement for opcode in self.opcodes.values() for placement in opcode.placements.values())
        return list({placement.constant: placement for placement in used}.values())

    @property
    def variants(self) -> list[Variant]:
        return list({placement.variant.name: placement.variant for placement in self.placements}.values())

    @property
    def kernels(self) -> list[KernelSpec]:
        """Lists each kernel once, whatever constants its opcodes give it."""
        used = {kernel.constant: kernel for opcode in self.opcodes.values() for kernel in opcode.kernels}
        return [used[name] for name in sorted(used)]

    @property
    def builtins_by_name(self) -> dict[str, list[BuiltinSpec]]:
        by_name = defaultdict(list)
        for builtin in self.builtins:
            for name in builtin.names:
                by_name[name].append(builtin)
        return dict(sorted(by_name.items()))

    def by_root(self, rules: Iterable[_Rule]) -> dict[str, list[tuple[_Rule, str, list[str]]]]:
        """Lists each pattern of each rewrite or idiom, with the opcodes that it is sure to hold."""
        by_root, builtins = defaultdict(list), self.builtins_by_name
        for rule in rules:
            for pattern in rule.patterns:
                root, *inner = (self._roots(node, builtins) for node in tree.walk(parse_pattern(pattern)))
                for opcode in sorted(root):
                    by_root[opcode].append(
                        (rule, pattern, sorted({opcode}.union(*(each for each in inner if len(each) == 1))))
                    )
        return dict(by_root)

    def _roots(self, node: tree.Expression, builtins: dict[str, list[BuiltinSpec]]) -> set[str]:
        """The opcodes that an expression can become."""
        if isinstance(node, tree.Call) and node.namespace == tree.OPCODES:
            return {node.name}
        if not isinstance(node, tree.Call | tree.Operation):
            return set()
        name, given = (node.name, node.arguments) if isinstance(node, tree.Call) else (node.symbol, node.operands)
        entries = [each for each in builtins[name] if len(each.parameters) == len(given)] or builtins[name]
        return set().union(*(self._roots(parse_pattern(each.into), builtins) for each in entries))

    @staticmethod
    def usages(opcodes: list[OpcodeSpec]) -> dict[str, list[str]]:
        """Maps each way to write these opcodes of one layout to its back ends and dialects."""
        places = defaultdict(set)
        for opcode in opcodes:
            for place, placement in opcode.placements.items():
                places[placement.variant.usage].add(place)
        return {usage: describe_places(where) for usage, where in places.items()}


def load_spec(folder: Path = ROOT / "spec") -> Spec:
    files = {path.stem: load(path, f"{folder.name}/{path.name}") for path in sorted(folder.glob("*.yaml"))}
    documents = list(files.values())
    for document in documents:
        document.allow("title", "defaults", *_SECTIONS)
        _apply_defaults(document)
    entries = [entry for document in documents for entry in document.entries("opcodes")]
    layouts = _named(documents, "layouts")
    for entry in entries:
        if "outputs" in entry:
            _add_kernel_layout(entry, layouts)
    known = Definitions(
        {name: read_layout(name, entry) for name, entry in layouts.items()},
        {name: read_cell(name, entry) for name, entry in _named(documents, "cells").items()},
        {name: read_fold(name, entry) for name, entry in _named(documents, "folds").items()},
        _named(documents, "classes"),
    )
    tagged = _tags(entries)
    opcodes = _opcodes([member for entry in entries for member in expand(entry, "opcode", tagged)], known)
    builtins = tuple(
        read_builtin(member, opcodes)
        for document in documents
        for entry in document.entries("builtins")
        for member in expand(entry, "call", tagged)
    )
    rewrites = {rule.name: rule for rule in (read_rewrite(e, opcodes) for e in _members(documents, "rewrites", tagged))}
    idioms = tuple(read_idiom(entry, opcodes) for entry in _members(documents, "idioms", tagged))
    gradients = {name: read_gradient(name, entry, opcodes) for name, entry in _named(documents, "gradients").items()}
    titles = {name: document.take("title", str) for name, document in files.items()}
    twins = read_twins(documents, opcodes)
    flows = read_flows(documents, opcodes.values())
    loops = read_loops(_named(documents, "loops"), (kernel for op in opcodes.values() for kernel in op.kernels))
    return Spec(
        titles, known.layouts, known.cells, known.folds, opcodes, builtins, rewrites, gradients, twins, flows, tagged,
        read_families(folder / "library"), read_shapes(documents, opcodes), loops, idioms,
    )  # fmt: skip


def _apply_defaults(document: Entry) -> None:
    """Gives each opcode and rewrite of a file the keys under `defaults` that it does not state itself."""
    sections = {"opcodes": document.entries("opcodes"), "rewrites": [*document.named_entries("rewrites").values()]}
    defaults = document.named_entries("defaults")
    defaults.allow(*sections)
    for section, shared in defaults.items():
        for entry in sections[section]:
            entry.update(shared | entry)


def _add_kernel_layout(entry: Entry, layouts: dict[str, Entry]) -> None:
    """Turns an opcode's `outputs` into a layout of its own, which first has an operand for each input of its kernel."""
    name = entry.take("opcode", str).title().replace("_", "")
    if "layout" in entry or name in layouts or not name.isidentifier():
        raise entry.fail(f"'outputs' cannot make a layout {name}: give 'layout' instead")
    parameters = [each.arg for each in find_function(entry, entry.take("kernel", str))[1].args.args]
    fields = [f"{each}: operand" for each in parameters if each not in CONTEXT]
    layouts[name] = entry.with_items([("fields", fields + [f"{each}: result" for each in entry.texts("outputs")])])
    entry["layout"] = name
    del entry["outputs"]


def _named(documents: list[Entry], section: str) -> dict[str, Entry]:
    seen: dict[str, Entry] = {}
    for document in documents:
        for name, entry in document.named_entries(section).items():
            if name in seen:
                raise entry.fail(f"{name} is already declared at {seen[name].where}")
            seen[name] = entry
    return seen


def _members(documents: list[Entry], section: str, tagged: dict[str, list[str]]) -> list[Entry]:
    """Expands the families of a section. Each member has its key as its `name`."""
    families = (
        entry.with_items([("name", name), *entry.items()]) for name, entry in _named(documents, section).items()
    )
    return [member for family in families for member in expand(family, "name", tagged)]


def _tags(entries: list[Entry]) -> dict[str, list[str]]:
    tagged: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        for tag in entry.texts("tags"):
            tagged[tag] += [member.take("opcode", str) for member in expand(entry, "opcode", {})]
    return dict(tagged)


def _opcodes(entries: list[Entry], known: Definitions) -> dict[str, OpcodeSpec]:
    opcodes: dict[str, OpcodeSpec] = {}
    declared_at: dict[str, str] = {}
    for entry in entries:
        opcode = read_opcode(entry, known)
        if (key := opcode.opcode.lower()) in declared_at:
            raise entry.fail(f"the opcode {opcode} is already declared at {declared_at[key]}")
        declared_at[key] = entry.where
        opcodes[opcode.opcode] = opcode
    return {
        name: resolve_alias(opcode, entry, opcodes) if opcode.same_as else opcode
        for (name, opcode), entry in zip(opcodes.items(), entries, strict=True)
    }
