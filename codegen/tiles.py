"""How a kernel divides among tiles (`split`), and what it is in simpler opcodes (`expands_to`)."""

from __future__ import annotations

import ast
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from codegen.entries import Entry, expand
from codegen.kernels import find_function
from codegen.opcodes import OpcodeSpec
from codegen.patterns import check_pattern
from dmlrun.frontend.syntax.expressions import parse_pattern
from dmlrun.ir import tree


class SplitSpec(NamedTuple):
    rule: str  # a function of tiled/rules.py
    operands: tuple[str, ...]  # the parameters that are cut into tiles
    options: tuple[tuple[str, str], ...]


def read_split(table: Entry, kernel: str, parameters: Collection[str]) -> SplitSpec:
    text = table.take(kernel, str)
    try:
        call: Any = ast.parse(text, mode="eval").body
        options = tuple((each.arg, ast.literal_eval(each.value)) for each in call.keywords)
        split = SplitSpec(call.func.id, tuple(each.id for each in call.args), options)
    except (SyntaxError, AttributeError, ValueError):
        raise table.fail(f"the split of {kernel} must be like cells(left, right), found {text!r}") from None
    taken = [each.arg for each in find_function(table, f"tiled.rules.{split.rule}")[1].args.args]
    if stray := [name for name in split.operands if name not in parameters]:
        raise table.fail(f"the kernel {kernel} has no parameter {stray[0]!r} to split")
    if stray := [name for name, _ in options if name not in taken[3:]]:
        raise table.fail(f"the rule {split.rule} has no option {stray[0]!r}")
    return split


def read_expansion(
    entry: Entry, parameters: Collection[str], opcodes: dict[str, OpcodeSpec], twinned: Collection[str]
) -> dict[str, Any]:
    """Each term is a name, a constant, or a tuple of an opcode and its operands."""
    texts: dict[str, str] = dict(entry.take("where", Entry, Entry()))
    entry.allow("where", "result", "kinds")
    if "result" in entry:
        texts["result"] = entry.take("result", str)
    for family in entry.entries("kinds"):
        for member in expand(family, "kind", {}):
            member.allow("kind", "result")
            texts[member.take("kind", str)] = member.take("result", str)

    def opcode(name: str) -> str:
        if name not in opcodes or not any(each.name in twinned for each in opcodes[name].kernels):
            raise entry.fail(f"an expansion cannot use {name!r}, which is no opcode with a split")
        return name

    def term(node: tree.Expression, known: Mapping[str, Any]) -> Any:
        match node:
            case tree.Name(name=name) if name in parameters or name in known:
                return name
            case tree.Literal(value=bool() | int() | float() as value):
                return value if isinstance(value, bool) else float(value)
            case tree.Operation(symbol="-", operands=(operand,)):
                return "*", term(operand, known), -1.0
            case tree.Operation(symbol=symbol, operands=operands):
                return opcode(symbol), *(term(each, known) for each in operands)
            case tree.Call(name=name, arguments=arguments) if not any(each.name for each in arguments):
                return name if name in parameters else opcode(name), *(term(each.value, known) for each in arguments)
        raise entry.fail(f"an expansion cannot use {getattr(node, 'name', type(node).__name__)!r}")

    terms: dict[str, Any] = {}
    for name, text in texts.items():
        check_pattern(entry, text, opcodes)
        terms[name] = term(parse_pattern(text), terms)
    return terms
