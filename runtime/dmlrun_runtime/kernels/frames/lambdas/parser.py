"""Reads a Java lambda into a typed term. Whatever is outside the subset is refused before any cell is seen."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from dmlrun_runtime.core.errors import ArgumentError, LimitError, ParseError, UndefinedError, did_you_mean
from dmlrun_runtime.kernels.frames import java
from dmlrun_runtime.kernels.frames.lambdas import methods, numbers, operators, types
from dmlrun_runtime.kernels.frames.lambdas.types import Term, applied, constant, converted

_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\\n]|\\.)*+")|(?P<char>'(?:[^'\\\n]|\\.[0-9a-fA-F]*)')"""
    r"|(?P<number>0[xX][0-9a-fA-F]+[lL]?|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?[lLfFdD]?)"
    r"|(?P<name>(?:[^\W\d]|\$)[\w$]*)|->|>>>|<<|>>|[<>=!]=|&&|\|\||\+\+|--|\S"
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|([0-3][0-7]{2}|[0-7]{1,2})|(.))")
_ESCAPES = dict(zip("btnfr\"'\\", "\b\t\n\f\r\"'\\", strict=True))
_PACKAGE = re.compile(r"(?:java\.lang|java\.util|org\.apache\.sysds\.runtime\.util)\.")
_LITERALS = {"true": constant("boolean", True), "false": constant("boolean", False), "null": constant("null", None)}
_CASTS = (*types.NUMERIC, "String")


class Lambda(NamedTuple):
    arity: int
    body: Term


class _Token(NamedTuple):
    kind: str
    text: str
    offset: int


@lru_cache(maxsize=256)
def parse(code: str, parameter_type: str) -> Lambda:
    return _Parser(code, parameter_type).parse()


def _unescaped(match: re.Match[str]) -> str:
    if match[3] is None:
        return chr(int(match[1], 16) if match[1] else int(match[2], 8))
    if match[3] not in _ESCAPES:
        raise ParseError(f"the lambda has the unknown escape {match[0]}", f"a regular expression needs \\{match[0]}")
    return _ESCAPES[match[3]]


def _number(text: str) -> Term:
    hexadecimal = text[:2].lower() == "0x"
    if not hexadecimal and re.search("[.eEfFdD]", text) and text[-1] not in "lL":
        value = types.parse_double(text)
        return constant("float", types.single(value)) if text[-1] in "fF" else constant("double", value)
    java_type, digits = "long" if text[-1] in "lL" else "int", text.rstrip("lL")
    if not hexadecimal and not re.fullmatch("0[0-7]+", digits):
        return constant(java_type, types.parse_integer(digits, java_type))
    if (bits := int(digits, 16 if hexadecimal else 8)).bit_length() > types.BITS[java_type]:
        raise ArgumentError(f"{text[:60]} is not a valid {java_type}")
    return constant(java_type, types.wrapped(bits, java_type))


class _Parser:
    def __init__(self, code: str, parameter_type: str) -> None:
        self._code = code
        self._parameter_type = parameter_type
        self._tokens = [_Token(match.lastgroup or "mark", match[0], match.start()) for match in _TOKEN.finditer(code)]
        self._at = 0
        self._nesting = 0
        self._parameters: list[str] = []

    def _peek(self, ahead: int = 0) -> _Token:
        at = self._at + ahead
        return self._tokens[at] if at < len(self._tokens) else _Token("end", "", len(self._code))

    def _take(self, text: str) -> bool:
        found = self._peek().text == text
        self._at += found
        return found

    def _unexpected(self, wanted: str) -> ParseError:
        token = self._peek()
        found = f"{token.text[:40]!r} at character {token.offset + 1}" if token.text else "its end"
        return ParseError(f"expected {wanted} in the lambda, found {found}")

    def _expect(self, text: str) -> None:
        if not self._take(text):
            raise self._unexpected(repr(text))

    def _name(self) -> str:
        if self._peek().kind != "name":
            raise self._unexpected("a name")
        self._at += 1
        return self._peek(-1).text

    def parse(self) -> Lambda:
        bracketed = self._take("(")
        self._parameters.append(self._name())
        while self._take(","):
            self._parameters.append(self._name())
        if bracketed:
            self._expect(")")
        self._expect("->")
        body = self._expression()
        if self._peek().kind != "end":
            raise self._unexpected("an operator")
        return Lambda(len(self._parameters), body)

    def _deeper(self) -> None:
        self._nesting += 1
        if self._nesting > types.MAX_DEPTH:
            raise LimitError("the lambda is nested too deeply")

    def _expression(self) -> Term:
        self._deeper()
        term = self._binary(1)
        if self._take("?"):
            yes = self._expression()
            self._expect(":")
            term = operators.conditional(term, yes, self._expression())
        self._nesting -= 1
        return term

    def _binary(self, loosest: int) -> Term:
        self._deeper()
        left = self._unary()
        while (level := operators.PRECEDENCE.get(symbol := self._peek().text, 0)) >= loosest:
            self._at += 1
            left = operators.binary(symbol, left, self._binary(level + 1))
        self._nesting -= 1
        return left

    def _unary(self) -> Term:
        symbol, cast = self._peek().text, self._peek(1).text
        is_cast = symbol == "(" and cast in _CASTS and self._peek(2).text == ")"
        if not is_cast and symbol not in ("!", "-", "+", "~"):
            return self._postfix(self._primary())
        self._at += 3 if is_cast else 1
        self._deeper()
        operand = self._unary()
        self._nesting -= 1
        return converted(operand, cast) if is_cast else operators.unary(symbol, operand)

    def _items(self, closing: str) -> list[Term]:
        items: list[Term] = []
        while not self._take(closing):
            if items:
                self._expect(",")
            items.append(self._expression())
        return items

    def _postfix(self, term: Term) -> Term:
        while True:
            if self._take("["):
                term = operators.indexed(term, self._expression())
                self._expect("]")
            elif not self._take("."):
                return term
            elif (name := self._name()) == "length" and term.type.endswith("[]"):
                term = applied("int", len, term)
            else:
                self._expect("(")
                term = methods.method_call(term, name, self._items(")"))

    def _primary(self) -> Term:
        token = self._peek()
        if token.kind == "name":
            return self._named()
        if self._take("("):
            term = self._expression()
            self._expect(")")
            return term
        if token.kind not in ("number", "string", "char"):
            raise self._unexpected("a value")
        self._at += 1
        if token.kind == "number":
            return _number(token.text)
        text = java.to_units(_ESCAPE.sub(_unescaped, token.text[1:-1]))
        if token.kind == "char" and len(text) != 1:
            raise ParseError(f"{token.text} in the lambda is not one character")
        return constant("String", text) if token.kind == "string" else constant("char", ord(text))

    def _class_name(self) -> str:
        if package := _PACKAGE.match(self._code, self._peek().offset):
            self._at += 2 * package[0].count(".")
        return self._name()

    def _named(self) -> Term:
        name = self._class_name()
        if name in self._parameters:
            position = self._parameters.index(name)
            return Term(self._parameter_type, lambda arguments: arguments[position], in_bulk=iter, on_column=types.same)
        if name in _LITERALS:
            return _LITERALS[name]
        if name == "new":
            return self._created(self._class_name())
        if name not in methods.CLASSES:
            hint = did_you_mean(name, self._parameters) or f"it knows the classes {', '.join(methods.CLASSES)}"
            raise UndefinedError(f"a lambda cannot use {name[:60]}", hint)
        self._expect(".")
        member = self._name()
        if self._take("("):
            return methods.static_call(name, member, self._items(")"))
        if (name, member) not in numbers.CONSTANTS:
            raise UndefinedError(f"a lambda cannot use {name}.{member}")
        return numbers.CONSTANTS[name, member]

    def _created(self, name: str) -> Term:
        if name in ("String", "Object", *numbers.PRIMITIVES, *types.NUMERIC) and self._take("["):
            self._expect("]")
            self._expect("{")
            return methods.array_of(numbers.PRIMITIVES.get(name, name), self._items("}"))
        if name not in ("String", "StringBuilder", *numbers.PRIMITIVES):
            raise UndefinedError(f"a lambda cannot use new {name[:60]}")
        self._expect("(")
        arguments = self._items(")") or [constant("String", "")]
        if name == "StringBuilder" and len(arguments) == 1:
            return converted(arguments[0], "String")._replace(type=name)
        return methods.static_call(name, "valueOf", arguments)
