"""A Pratt parser for DML's expressions."""

from __future__ import annotations

import math
import re
from functools import cache

from dmlrun.frontend.syntax.tokens import Token, Tokens
from dmlrun.ir import tree
from dmlrun_runtime.core.errors import LimitError, ParseError, Source
from dmlrun_runtime.core.text import parse_integer

MAX_NESTING = 200  # brackets and prefix operators inside one another
MAX_OPERATORS = 10_000  # in one expression

_INFIX = {
    "|": 1, "||": 1, "&": 2, "&&": 2,
    "<": 4, "<=": 4, ">": 4, ">=": 4, "==": 4, "!=": 4,
    "+": 5, "-": 5, "*": 6, "/": 6, "%%": 7, "%/%": 7, "%*%": 8, "^": 10,
}  # fmt: skip
_PREFIX = {"!": 3, "-": 9, "+": 9}
_CONTINUES = {*_INFIX, ")", ",", "]"}
CONSTANTS = {"pi": math.pi, "Inf": math.inf, "NaN": math.nan}
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "b": "\b", "f": "\f", '"': '"', "'": "'"}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


def string_value(token: Token) -> str:
    """Unescapes a string. Any other escape stays, `\\\\` too, since `map` passes them on to its lambda."""
    return _ESCAPE.sub(lambda escape: _ESCAPES.get(escape[1], escape[0]), token.text[1:-1])


class ExpressionParser:
    def __init__(self, source: Source, opcodes: bool = False) -> None:
        self.tokens = Tokens(source)
        self._opcodes = opcodes
        self._depth = 0
        self._operators = 0

    def expression(self, tighter_than: int = 0) -> tree.Expression:
        tokens = self.tokens
        if self._depth == 0:
            self._operators = 0
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise LimitError(f"this expression nests more than {MAX_NESTING} deep", place=tokens.place(tokens.next))
        left = self._prefixed()
        while (power := _INFIX.get(tokens.next.kind, 0)) > tighter_than:
            symbol = tokens.take()
            self._count_operator(symbol)
            right = self.expression(power - 1 if symbol.kind == "^" else power)
            left = tree.Operation(tokens.place(symbol), symbol.kind, (left, right))
        self._depth -= 1
        return left

    def _count_operator(self, symbol: Token) -> None:
        self._operators += 1
        if self._operators > MAX_OPERATORS:
            problem = f"this expression has more than {MAX_OPERATORS:,} operators"
            raise LimitError(problem, "split it into several statements", self.tokens.place(symbol))

    def _prefixed(self) -> tree.Expression:
        tokens = self.tokens
        if tokens.next.kind in _PREFIX:
            symbol = tokens.take()
            operand = self.expression(_PREFIX[symbol.kind])
            if symbol.kind == "-" and isinstance(operand, tree.Literal) and not isinstance(operand.value, bool | str):
                return tree.Literal(tokens.place_from(symbol.offset), -operand.value)
            return tree.Operation(tokens.place(symbol), symbol.kind, (operand,))
        start = tokens.next.offset
        node = self._atom()
        while tokens.next.kind == "[" and self._starts_an_index():
            self._count_operator(tokens.next)
            node = self.index(node, start)
        return node

    def _starts_an_index(self) -> bool:
        """The `[` here may also start the next statement, `[a, b] = f(...)`."""
        ahead, depth = 0, 0
        while (kind := self.tokens.peek(ahead).kind) != "end":
            depth += (kind == "[") - (kind == "]")
            ahead += 1
            if depth == 0:
                return self.tokens.peek(ahead).kind not in ("=", "<-")
        return True

    def _atom(self) -> tree.Expression:
        tokens = self.tokens
        token = tokens.next
        place = tokens.place(token)
        match token.kind:
            case "name" if tokens.peek(1).kind == "(":
                return self.call()
            case "opcode" if self._opcodes:
                return self.call()
            case "name":
                tokens.take()
                constant = CONSTANTS.get(token.text)
                return tree.Name(place, token.text) if constant is None else tree.Literal(place, constant)
            case "number":
                return tree.Literal(place, self._number(tokens.take()))
            case "string":
                return tree.Literal(place, string_value(tokens.take()))
            case "TRUE" | "FALSE":
                return tree.Literal(place, tokens.take().kind == "TRUE")
            case "argument":
                return tree.CommandArgument(place, tokens.take().text[1:])
            case "(":
                tokens.take()
                inner = self.expression()
                tokens.close(")", token)
                return inner
            case "[":
                tokens.take()
                items = [self.expression()]
                while tokens.skip(","):
                    items.append(self.expression())
                tokens.close("]", token)
                return tree.Vector(tokens.place_from(token.offset), tuple(items))
        raise tokens.unexpected("an expression")

    def _number(self, token: Token) -> int | float:
        text = token.text.rstrip("Ll")
        if not text.isdigit():
            return float(text)
        if (value := parse_integer(text.lstrip("0") or "0")) is None:
            problem = "this integer needs more than 64 bits"
            raise ParseError(problem, "a decimal point makes it a double", self.tokens.place(token))
        return value

    def call(self) -> tree.Call:
        tokens = self.tokens
        token = tokens.take()
        opener = tokens.expect("(")
        arguments = []
        while tokens.next.kind not in (")", "end"):
            arguments.append(self.argument())
            if not tokens.skip(","):
                break
            if tokens.next.kind == ")":
                raise tokens.unexpected("an argument")
        tokens.close(")", opener)
        if self._depth and tokens.next.kind == ";" and tokens.peek(1).kind in _CONTINUES:
            tokens.take()  # as in SystemDS, a semicolon after a call does not end the expression
        if token.kind == "opcode":
            return tree.Call(tokens.place(token), tree.OPCODES, token.text[1:-1], tuple(arguments))
        namespace, _, name = token.text.rpartition("::")
        return tree.Call(tokens.place(token), namespace or None, name, tuple(arguments))

    def argument(self) -> tree.Argument:
        tokens = self.tokens
        place, name = tokens.place(tokens.next), None
        if tokens.next.kind == "name" and tokens.peek(1).kind == "=":
            name = tokens.take().text
            tokens.take()
        return tree.Argument(place, name, self.expression())

    def index(self, target: tree.Expression, start: int) -> tree.Index:
        tokens = self.tokens
        opener = tokens.take()
        rows = self._span()
        cols = self._span() if tokens.skip(",") else None
        tokens.close("]", opener)
        return tree.Index(tokens.place_from(start), target, rows, cols)

    def _span(self) -> tree.Span | None:
        if self.tokens.next.kind in (",", "]"):
            return None
        first = self.expression()
        return tree.Span(first, self.expression() if self.tokens.skip(":") else None)


@cache
def parse_pattern(text: str) -> tree.Expression:
    """Parses an expression of the spec."""
    parser = ExpressionParser(Source("<spec>", text), opcodes=True)
    expression = parser.expression()
    parser.tokens.expect("end", "the end")
    return expression
