"""Shape rules: the sizes of an opcode's results, as expressions of its fields."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from codegen.entries import Entry
from codegen.opcodes import OpcodeSpec
from dmlrun_runtime.core.shapes import Shape

_PRIMITIVES = {"matrix", "dense", "broadcast", "bind", "scalar"}
_OF_ALL_OPERANDS = {"matrices", "arity"}


@dataclass(frozen=True)
class ShapeSpec:
    lets: dict[str, str]
    needs: str | None
    results: list[str]
    matrices: list[str]  # the fields that it reads as sizes
    others: list[str]  # the other fields that it reads, and any of `_OF_ALL_OPERANDS`
    opcodes: list[str]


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
        if not (stray := {*rule.matrices, *rule.others} - fields - _OF_ALL_OPERANDS):
            rule.opcodes.append(op.opcode)
        elif not op.same_as:
            raise entries[chosen[first]].fail(f"the shape reads {min(stray)!r}, which is no field of {op}")
    return rules


def _class_of(op: OpcodeSpec) -> str:
    if op.aggregate and op.aggregate.fold.partial:
        return f"{op.aggregate.role}_{op.aggregate.direction}"
    return "cell" if op.cells else ""


def _read_rule(entry: Entry) -> ShapeSpec:
    entry.allow("of", "class", "let", "needs", "shape")
    let = entry.take("let", Entry, Entry())
    lets, shape = {name: _parsed(let, name) for name in let}, _parsed(entry, "shape")
    needs = [_parsed(entry, "needs")] if "needs" in entry else []
    results = shape.elts if isinstance(shape, ast.Tuple) else [shape]
    nodes = [node for tree in (*lets.values(), *needs, shape) for node in ast.walk(tree)]
    for node in nodes:
        if isinstance(node, ast.Attribute) and node.attr not in vars(Shape):
            raise entry.fail(f"a matrix has rows, cols, cells, maybe_sparse and flipped(), but no {node.attr!r}")
    fields = {node.id for node in nodes if isinstance(node, ast.Name)} - _PRIMITIVES - lets.keys()
    sized = [*(node.value for node in nodes if isinstance(node, ast.Attribute)), *_branches(results)]
    matrices = fields & {node.id for node in sized if isinstance(node, ast.Name)}
    return ShapeSpec(
        {name: ast.unparse(tree) for name, tree in lets.items()},
        ast.unparse(needs[0]) if needs else None,
        [*map(ast.unparse, results)],
        sorted(matrices),
        sorted(fields - matrices),
        [],
    )


def _branches(results: list[ast.expr]) -> Iterator[ast.expr]:
    for node in results:
        yield from _branches([node.body, node.orelse]) if isinstance(node, ast.IfExp) else [node]


def _parsed(entry: Entry, key: str) -> ast.expr:
    try:
        return ast.parse(entry.take(key, str), mode="eval").body
    except SyntaxError as error:
        raise entry.fail(f"{entry[key]!r} does not parse: {error.msg}") from None
