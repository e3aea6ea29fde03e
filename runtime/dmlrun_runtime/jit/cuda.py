"""Renders the loop IR as CUDA, whose primitives are its own or those of `gpu/cuda/formulas.cuh`."""

from __future__ import annotations

from dmlrun_runtime.jit.loop_ir import Assign, Call, Const, Declare, Expr, For, If, Jump, Name, Op, Statement

_NAMES = {"abs": "fabs", "inf": "infinity()", "nan": "not_a_number()"}
_ARITHMETIC = {"Add": "+", "Sub": "-", "Mult": "*", "Div": "/", "Mod": "%"}
_COMPARISONS = {"Eq": "==", "NotEq": "!=", "Lt": "<", "LtE": "<=", "Gt": ">", "GtE": ">="}
_CONNECTIVES = {"And": " && ", "Or": " || "}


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
    """Every operation is bracketed, and every truth is a double, so that C++ has no precedence or type to choose."""
    match node:
        case Const() if node.value < 0:
            return f"({node.name})"
        case Name(name):
            return _NAMES.get(name, name)
        case Call(name, arguments):
            return f"{_NAMES.get(name, name)}({', '.join(map(expression, arguments))})"
        case Op(op, (left, right)) if op in _ARITHMETIC:
            return f"({expression(left)} {_ARITHMETIC[op]} {expression(right)})"
        case Op(op) if op in _COMPARISONS or op in _CONNECTIVES:
            return f"({_test(node)} ? 1.0 : 0.0)"
        case Op("USub", (operand,)):
            return f"(-{expression(operand)})"
        case Op("IfExp", (test, then, otherwise)):
            return f"({_test(test)} ? {expression(then)} : {expression(otherwise)})"
        case Op("Subscript", (array, index)):
            return f"{expression(array)}[{expression(index)}]"
        case Op("Attribute", (owner, member)):
            return f"{expression(owner)}.{expression(member)}"
        case Op("Tuple", items):
            return f"{{{', '.join(map(expression, items))}}}"
        case Op("Lambda", (parameter, Name(returns), result)):
            return f"[&](int {parameter.name}) -> {returns} {{ return {expression(result)}; }}"
    raise TypeError(f"{node} has no form in CUDA")


def _test(node: Expr) -> str:
    match node:
        case Op(op, operands) if op in _CONNECTIVES:
            return _CONNECTIVES[op].join(f"({_test(each)})" for each in operands)
        case Op(op, (left, right)) if op in _COMPARISONS:
            return f"{expression(left)} {_COMPARISONS[op]} {expression(right)}"
    return expression(node)
