"""Reads hand-written native loops, and formulas, into the loop IR. Both are in a subset of Python.

The subset has assignments, `if`, `while`, `for ... in range()`, `break`, `continue` and `return`; arithmetic, bit
operators and comparisons; indexing of arrays; and calls. `//` and `%` are for operands that are not negative. A name
that is not local is a number, a tuple of numbers (which a `for` unrolls) or a function of the module.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from dmlrun_runtime.jit import loop_ir as ir


@cache
def _definitions(filename: str) -> dict[str, ast.FunctionDef]:
    module = ast.parse(Path(filename).read_bytes())
    return {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}


@cache
def function_of(code: Callable[..., Any]) -> ir.Function:
    return read_function(_definitions(code.__code__.co_filename)[code.__name__])


def read_function(definition: ast.FunctionDef) -> ir.Function:
    returns = ast.unparse(definition.returns or ast.Constant(None))
    return ir.Function([ir.Name(each.arg) for each in definition.args.args], _block(definition.body), returns)


@cache
def _parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def formula(text: str, *operands: ir.Operand) -> ir.Expr:
    """Applies a formula, such as `CellOp.formula`, to the operands that it calls {0}, {1}..."""
    return _expression(_parsed(text), operands)


@cache
def is_costly(text: str) -> bool:
    """Whether a formula divides or calls a function."""
    return any(isinstance(node, ast.Call | ast.Div) for node in ast.walk(_parsed(text)))


def _block(nodes: Sequence[ast.stmt]) -> list[ir.Statement]:
    block: list[ir.Statement] = []
    for node in nodes:
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case ast.Expr(value):
                block.append(_expression(value))
            case ast.Assign(targets, value):
                block.append(ir.Assign(ir.Op("Each", *map(_expression, targets)), _expression(value)))
            case ast.AugAssign(target, op, value):
                block.append(ir.Assign(_expression(target), _expression(ast.BinOp(target, op, value))))
            case ast.If(test, body, otherwise):
                block.append(ir.If(_expression(test), _block(body), _block(otherwise)))
            case ast.While(test, body):
                block.append(ir.While(_expression(test), _block(body)))
            case ast.For(target, items, body):
                block.append(ir.For(_expression(target), _expression(items), _block(body)))
            case ast.Break() | ast.Continue():
                block.append(ir.Jump("break" if isinstance(node, ast.Break) else "continue"))
            case ast.Return(result):
                block.append(ir.Jump("return", _expression(result) if result else None))
            case _:
                raise TypeError(f"the statement in line {node.lineno} is not in the subset")
    return block


def _expression(root: ast.expr, operands: Sequence[ir.Operand] = ()) -> ir.Expr:
    def read(node: ast.expr) -> ir.Expr:
        match node:
            case ast.Set([ast.Constant(int(position))]):
                return ir.lifted(operands[position])
            case ast.Name(name):
                return ir.Name(name)
            case ast.Constant(int(value) | float(value)):
                return ir.Const(value)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(value) | float(value))):
                return ir.Const(-value)
            case ast.UnaryOp(ast.USub() | ast.Not() as sign, operand):
                return ir.Op(type(sign).__name__, read(operand))
            case ast.BinOp(left, op, right):
                return ir.Op(type(op).__name__, read(left), read(right))
            case ast.Compare(left, signs, others):
                pairs = zip(signs, pairwise(map(read, (left, *others))), strict=True)
                first, *more = (ir.Op(type(sign).__name__, *pair) for sign, pair in pairs)
                return ir.Op("And", first, *more) if more else first
            case ast.BoolOp(connective, values):
                return ir.Op(type(connective).__name__, *map(read, values))
            case ast.IfExp(test, then, otherwise):
                return ir.select(read(test), read(then), read(otherwise))
            case ast.Tuple(items):
                return ir.Op("Tuple", *map(read, items))
            case ast.Subscript(array, index):
                return read(array)[read(index)]
            case ast.Call(ast.Name(name), arguments, []):
                return ir.Call(name, *map(read, arguments))
        raise TypeError(f"{ast.unparse(node)}, in line {node.lineno}, is not in the subset")

    return read(root)
