"""Renders the loop IR as CUDA, whose primitives are its own or those of `gpu/cuda/formulas.cuh`."""

from __future__ import annotations

from typing import Any, NamedTuple

from dmlrun_runtime.jit.inference import BOOL, FOREIGN, OPERATORS, TypedOp, converted, operation
from dmlrun_runtime.jit.loop_ir import Assign, Call, Const, Declare, Expr, For, If, Jump, Name, Op, Statement

_NAMES = {"abs": "fabs", "inf": "infinity()", "nan": "not_a_number()"}
_SIGNS = {"Add": "+", "Sub": "-", "Mult": "*", "Div": "/", "Mod": "%"}
_SIGNS |= {"Eq": "==", "NotEq": "!=", "Lt": "<", "LtE": "<=", "Gt": ">", "GtE": ">="}
_CONNECTIVES = {"And": " && ", "Or": " || "}


class _Text(NamedTuple):
    """A name, a call or whatever else is printed with no typing of its own."""

    text: str
    base: str = FOREIGN
    wide: bool = False


def statement(node: Statement) -> str:
    """Gives one line. A loop has a constant count, and is unrolled."""
    match node:
        case Expr():
            return f"{expression(node)};"
        case Declare(type_, target, value):
            return f"{type_} {statement(Assign(target, value) if value else target)}"
        case Assign(target, value):
            return f"{expression(target)} = {expression(value)};"
        case If(test, body, ()):
            return f"if ({_test(test)}) {_body(body)}"
        case For(Name(name), Call("range", (count,)), body):
            return f"EACH({name}, {expression(count)}) {_body(body)}"
        case Jump("return", Expr() as result):
            return f"return {expression(result)};"
    raise TypeError(f"{node} has no form in CUDA")


def _body(statements: list[Statement]) -> str:
    text = " ".join(map(statement, statements))
    return text if len(statements) == 1 else f"{{ {text} }}"


def expression(node: Expr) -> str:
    return _rendered(converted(_typed(node), FOREIGN, wide=False))


def _test(node: Expr) -> str:
    return _rendered(_typed(node))


def _rendered(node: Any) -> str:
    """Every number is bracketed, and a truth becomes a double, so that C++ has no precedence or type to choose."""
    if not isinstance(node, TypedOp):
        return str(node.text)
    match node.name, [*map(_rendered, node.operands)]:
        case "Convert", [x]:
            return f"({x} ? 1.0 : 0.0)" if node.operands[0].base == BOOL else x
        case "USub", [x]:
            return f"(-{x})"
        case "IfExp", [test, then, otherwise]:
            return f"({test} ? {then} : {otherwise})"
        case name, [left, right] if name in _SIGNS:
            return f"{left} {_SIGNS[name]} {right}" if node.base == BOOL else f"({left} {_SIGNS[name]} {right})"
    raise TypeError(f"{node.name} has no form in CUDA")


def _typed(node: Expr) -> TypedOp | _Text:
    if isinstance(node, Op) and node.name in OPERATORS:
        return operation(node.name, *map(_typed, node.operands))
    if isinstance(node, Op) and node.name in _CONNECTIVES:
        return _Text(_CONNECTIVES[node.name].join(f"({_test(each)})" for each in node.operands), BOOL)
    return _Text(_foreign(node))


def _foreign(node: Expr) -> str:
    match node:
        case Const() if node.value < 0:
            return f"({node.name})"
        case Name(name):
            return _NAMES.get(name, name)
        case Call(name, arguments):
            return f"{_NAMES.get(name, name)}({', '.join(map(expression, arguments))})"
        case Op("Subscript", (array, index)):
            return f"{expression(array)}[{expression(index)}]"
        case Op("Attribute", (owner, member)):
            return f"{expression(owner)}.{expression(member)}"
        case Op("Tuple", items):
            return f"{{{', '.join(map(expression, items))}}}"
        case Op("Lambda", (parameter, Name(returns), result)):
            return f"[&](int {parameter.name}) -> {returns} {{ return {expression(result)}; }}"
    raise TypeError(f"{node} has no form in CUDA")
