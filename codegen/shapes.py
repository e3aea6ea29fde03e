"""Shape rules: the sizes of an opcode's results, as expressions of its fields."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from codegen.entries import Entry
from codegen.opcodes import OpcodeSpec
from dmlrun_runtime.core.shapes import Shape

_PRIMITIVES = {"matrix", "dense", "broadcast", "bind", "aggregated", "scalar", "unknown", "min"}
_OF_ALL_OPERANDS = {"matrices", "arity"}


@dataclass(frozen=True)
class ExpressionSpec:
    written: str
    code: str  # with each name under `let` replaced by its value
    matrices: list[str]  # the fields that it reads as sizes
    others: list[str]  # the other fields that it reads, and any of `_OF_ALL_OPERANDS`


@dataclass(frozen=True)
class ShapeSpec:
    shape: ExpressionSpec | None  # None if the entry says what else the sizes depend on
    needs: list[ExpressionSpec]
    opcodes: list[str]

    @property
    def fields(self) -> set[str]:
        return {name for each in (self.shape, *self.needs) if each for name in (*each.matrices, *each.others)}


def read_shapes(documents: list[Entry], opcodes: dict[str, OpcodeSpec]) -> list[ShapeSpec]:
    entries = [entry for document in documents for entry in document.entries("shapes")]
    rules = [*map(_read_rule, entries)]
    chosen: dict[str, int] = {}  # the entry for each opcode or class
    for at, entry in enumerate(entries):
        for key, known in ("of", opcodes), ("class", {_class_of(op) for op in opcodes.values()}):
            for name in entry.texts(key):
                if name not in known or chosen.setdefault(f"{key} {name}", at) != at:
                    raise entry.fail(f"{name!r} under {key!r} is unknown, or already has a shape")
    for op in opcodes.values():
        keys = f"of {op}", f"of {op.same_as}", f"class {_class_of(opcodes[op.same_as or op.opcode])}"
        if (first := next((key for key in keys if key in chosen), None)) is None:
            continue
        rule = rules[chosen[first]]
        fields = {each.name for each in op.layout.inputs}
        fields |= {each.name.rstrip("_") for kernel in op.kernels for each in kernel.inputs}
        if not (stray := rule.fields - fields - _OF_ALL_OPERANDS):
            rule.opcodes.append(op.opcode)
        elif not op.same_as:
            raise entries[chosen[first]].fail(f"the shape reads {min(stray)!r}, which is no field of {op}")
    return rules


def _class_of(op: OpcodeSpec) -> str:
    if op.aggregate and (op.aggregate.fold.partial or op.aggregate.role != "aggregate"):
        return f"{op.aggregate.role}_{op.aggregate.direction}"
    return "cell" if op.cells else ""


def _read_rule(entry: Entry) -> ShapeSpec:
    entry.allow("of", "class", "let", "needs", "shape", "depends_on")
    shape = None if "depends_on" in entry else _read_expression(entry, entry.take("shape", str), is_shape=True)
    return ShapeSpec(shape, [_read_expression(entry, text) for text in entry.texts("needs")], [])


def _read_expression(entry: Entry, text: str, is_shape: bool = False) -> ExpressionSpec:
    tree = _parsed(entry, text)
    results = (tree.elts if isinstance(tree, ast.Tuple) else [tree]) if is_shape else []
    attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    if stray := [node.attr for node in attributes if node.attr not in vars(Shape)]:
        raise entry.fail(f"a matrix has rows, cols, cells, maybe_sparse and flipped(), but no {stray[0]!r}")
    fields = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - _PRIMITIVES
    sized = [*(node.value for node in attributes), *_branches(results)]
    matrices = fields & {node.id for node in sized if isinstance(node, ast.Name)}
    code = ast.unparse(ast.List(results) if is_shape else tree)
    return ExpressionSpec(text, code, sorted(matrices), sorted(fields - matrices))


def _branches(results: list[ast.expr]) -> Iterator[ast.expr]:
    for node in results:
        yield from _branches([node.body, node.orelse]) if isinstance(node, ast.IfExp) else [node]


def _parsed(entry: Entry, text: str) -> ast.expr:
    lets = entry.take("let", Entry, Entry())
    expanded = re.sub(r"(?<![\w.'])\w+", lambda name: f"({lets[name[0]]})" if name[0] in lets else name[0], text)
    try:
        return ast.parse(expanded, mode="eval").body
    except SyntaxError as error:
        raise entry.fail(f"{expanded!r} does not parse: {error.msg}") from None
