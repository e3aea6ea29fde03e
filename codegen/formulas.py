"""A cell operator's formula, parsed once and printed for arrays, for scalars and for the loop IR.

A formula is a Python expression of `a`, `b` and `c`: arithmetic, comparisons, `and`, `or`, `x if test else y`
and the primitives below.
"""

from __future__ import annotations

import ast
import copy
from dataclasses import dataclass
from functools import reduce

from codegen.entries import Entry

OPERANDS = ("a", "b", "c")
LANE_PRIMITIVES = {"abs", "sqrt", "exp", "log", "floor", "ceil", "truncate", "minimum", "maximum", "tanh"}
_OF_TWO = {"minimum", "maximum", "power", "bit_and", "bit_or", "bit_xor", "shift_left", "shift_right"}
PRIMITIVES = LANE_PRIMITIVES | _OF_TWO | {"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh"}
CONSTANTS = {"nan", "inf"}

_SYNTAX = (ast.BinOp, ast.UnaryOp, ast.USub, ast.Compare, ast.BoolOp, ast.IfExp, ast.Load)
_SIGNS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.And, ast.Or, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)


@dataclass(frozen=True)
class Formula:
    text: str
    arity: int
    tree: ast.expr

    @property
    def parameters(self) -> tuple[str, ...]:
        return OPERANDS[: self.arity]

    @property
    def primitives(self) -> set[str]:
        return {ast.unparse(node.func) for node in ast.walk(self.tree) if isinstance(node, ast.Call)}

    @property
    def reads_one(self) -> bool:
        return not any(isinstance(node, ast.Name) and node.id in OPERANDS[1:] for node in ast.walk(self.tree))

    @property
    def is_test(self) -> bool:
        return _is_truth(self.tree)

    @property
    def closed_on_integers(self) -> bool:
        def closed(node: ast.expr) -> bool:
            match node:
                case ast.BinOp(left, op, right):
                    return not isinstance(op, ast.Div) and closed(left) and closed(right)
                case ast.IfExp(_, then, otherwise):
                    return closed(then) and closed(otherwise)
                case ast.Call(ast.Name("abs" | "minimum" | "maximum"), arguments):
                    return all(map(closed, arguments))
            return isinstance(node, ast.Name) and node.id in OPERANDS

        return closed(self.tree)

    @property
    def in_lanes(self) -> bool:
        return self.primitives <= LANE_PRIMITIVES

    @property
    def costly(self) -> bool:
        divides = any(isinstance(node, ast.Div) for node in ast.walk(self.tree))
        return divides or not self.primitives <= {"abs", "floor", "ceil", "minimum", "maximum"}

    def for_arrays(self) -> str:
        """Gives doubles in a new array, never an operand itself."""
        text = ast.unparse(_ForArrays().visit(copy.deepcopy(self.tree)))
        return f"arrays.doubles({text})" if self.is_test else text

    def for_scalars(self) -> str:
        """Gives a float, or a bool if the formula is a test."""
        return ast.unparse(_ForScalars().visit(copy.deepcopy(self.tree)))

    def inline(self) -> str | None:
        """`for_scalars` as a template, if it calls nothing that could raise or needs importing."""
        text = self.for_scalars()
        return None if "scalars." in text or "np." in text else _template(ast.parse(text, mode="eval").body)

    def template(self) -> str:
        return _template(self.tree)


def read_formula(entry: Entry, arity: int, key: str = "formula") -> Formula:
    text = entry.take(key, str)
    try:
        tree = ast.parse(text, mode="eval").body
    except SyntaxError as error:
        raise entry.fail(f"the formula {text!r} does not parse: {error.msg}") from None
    for node in ast.walk(tree):
        if rule := _broken_rule(node, OPERANDS[:arity]):
            raise entry.fail(f"the formula {text!r} cannot use {ast.unparse(node) or type(node).__name__}; {rule}")
    return Formula(text, arity, tree)


def _broken_rule(node: ast.AST, operands: tuple[str, ...]) -> str | None:
    match node:
        case ast.Call(function, arguments) if (name := ast.unparse(function)) in PRIMITIVES:
            count = 2 if name in _OF_TWO else 1
            return None if len(arguments) == count else f"{name} takes {count}"
        case ast.Call():
            return f"the primitives are {', '.join(sorted(PRIMITIVES))}"
        case ast.Name(name):
            return None if name in {*PRIMITIVES, *CONSTANTS, *operands} else f"its operands are {', '.join(operands)}"
        case ast.Constant(value):
            return None if type(value) is float else "numbers need a decimal point"
    is_known = isinstance(node, (*_SYNTAX, *_SIGNS))
    return None if is_known else "it has + - * /, comparisons, and, or, if-else and primitives such as power(a, b)"


def _is_truth(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare | ast.BoolOp)


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name), list(arguments), [])


def _template(tree: ast.expr) -> str:
    tree = copy.deepcopy(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in OPERANDS:
            node.id = f"{{{OPERANDS.index(node.id)}}}"
    return ast.unparse(tree)


class _Printer(ast.NodeTransformer):
    module = ""
    divide = ""  # a function, as Python's own / raises on zero

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return _call(self.divide, node.left, node.right) if isinstance(node.op, ast.Div) else node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in CONSTANTS:
            return ast.Name(f"np.{node.id}")
        return ast.Name(f"{self.module}.{node.id}") if node.id in PRIMITIVES - {"abs"} else node


class _ForScalars(_Printer):
    module, divide = "scalars", "scalars.divide"


class _ForArrays(_Printer):
    module, divide = "arrays", "np.divide"

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        self.generic_visit(node)
        op = ast.BitAnd() if isinstance(node.op, ast.And) else ast.BitOr()
        return reduce(lambda left, right: ast.BinOp(left, op, right), node.values)

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        self.generic_visit(node)
        return _call("np.where", node.test, node.body, node.orelse)
