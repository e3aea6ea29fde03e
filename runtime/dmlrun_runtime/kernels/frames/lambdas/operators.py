"""Java's operators, on terms of known types."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, BoundsError, KindError
from dmlrun_runtime.kernels.frames.lambdas import columnar, types
from dmlrun_runtime.kernels.frames.lambdas.types import BITS, NUMERIC, TEXT, Term, applied, converted

# From the loosest to the tightest.
_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >> >>>", "+ -", "* / %")
PRECEDENCE = {symbol: level for level, symbols in enumerate(_LEVELS, 1) for symbol in symbols.split()}


def _quotient(left: int, right: int) -> int:
    if right == 0:
        raise ArgumentError("integer division by zero")
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_Table = dict[str, Callable[[Any, Any], Any]]
_EQUALITY: _Table = {"==": operator.eq, "!=": operator.ne}
_COMPARISONS = _EQUALITY | {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_BITWISE: _Table = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
_RING: _Table = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_ON_INTEGERS = _RING | _BITWISE | {"/": _quotient, "%": lambda left, right: left - _quotient(left, right) * right}
_ON_DOUBLES = _RING | {"/": np.divide, "%": np.fmod}


def _in_type(java_type: str, function: Callable[..., Any], *terms: Term) -> Term:
    """Arithmetic, with its result rounded or wrapped to the type."""
    operands = [converted(term, java_type) for term in terms]
    if java_type in BITS:

        def wrapping(*values: Any) -> Any:
            return types.wrapped(function(*values), java_type)

        fits_arrays = java_type == "int" and function in _RING.values()  # no product overflows their 64 bits
        return applied(java_type, wrapping, *operands, for_columns=wrapping if fits_arrays else None)
    rounded, for_columns = (types.single, None) if java_type == "float" else (float, function)
    return applied(java_type, lambda *values: rounded(function(*values)), *operands, for_columns=for_columns)


def unary(symbol: str, term: Term) -> Term:
    if symbol == "!" and term.type == "boolean":
        return applied("boolean", operator.not_, term, for_columns=np.logical_not)
    if symbol != "!" and term.type in NUMERIC and (symbol != "~" or types.promoted(term.type) in BITS):
        functions: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "~": operator.invert}
        return _in_type(types.promoted(term.type), functions[symbol], term)
    raise KindError(f"the lambda applies {symbol} to a {term.type}")


def binary(symbol: str, left: Term, right: Term) -> Term:
    pair = left.type, right.type
    if symbol == "+" and "String" in pair:
        texts = converted(left, TEXT), converted(right, TEXT)
        return applied("String", operator.add, *texts, for_columns=columnar.concatenated)
    if pair == ("boolean", "boolean") and symbol in ("&&", "||"):
        decided = types.constant("boolean", symbol == "||")
        return conditional(left, *((decided, right) if symbol == "||" else (right, decided)))
    if pair == ("boolean", "boolean") and symbol in _BITWISE | _EQUALITY:
        return applied("boolean", (_BITWISE | _EQUALITY)[symbol], left, right)
    if symbol in _EQUALITY and "null" in pair and set(pair) <= {"null", "String"}:
        return applied("boolean", _EQUALITY[symbol], left, right)
    if set(pair) <= set(NUMERIC) and (term := _numeric(symbol, left, right)):
        return term
    hint = "in Java, equals() compares strings" if symbol in _EQUALITY and pair == ("String", "String") else ""
    raise KindError(f"the lambda applies {symbol} to a {left.type} and a {right.type}", hint)


def _numeric(symbol: str, left: Term, right: Term) -> Term | None:
    common = types.promoted(left.type, right.type)
    if symbol in _COMPARISONS:
        test = _COMPARISONS[symbol]
        return applied("boolean", test, converted(left, common), converted(right, common), for_columns=test)
    if symbol in ("<<", ">>", ">>>") and common in BITS:
        bits = BITS[result := types.promoted(left.type)]

        def shifted(value: int, count: int) -> int:
            value = value % (1 << bits) if symbol == ">>>" else value
            return value << count % bits if symbol == "<<" else value >> count % bits

        return _in_type(result, shifted, left, right)
    function = (_ON_INTEGERS if common in BITS else _ON_DOUBLES).get(symbol)
    return _in_type(common, function, left, right) if function else None


def conditional(test: Term, yes: Term, no: Term) -> Term:
    pair = yes.type, no.type
    if yes.type == no.type:
        common = yes.type
    elif set(pair) <= set(NUMERIC):
        common = types.promoted(*pair)
    else:
        common = "String" if set(pair) == {"null", "String"} else TEXT
    test, yes, no = converted(test, "boolean"), converted(yes, common), converted(no, common)
    ask, if_so, if_not = test.run, yes.run, no.run
    depth, on_column = types.above(test, yes, no), types.on_columns(columnar.chosen, columnar.chosen, (test, yes, no))
    return Term(yes.type, lambda values: if_so(values) if ask(values) else if_not(values), depth, None, on_column)


def item(values: Any, at: int) -> Any:
    if not 0 <= at < len(values):
        raise BoundsError(f"the index {at} is outside a length of {len(values)}")
    return values[at]


def indexed(array: Term, position: Term) -> Term:
    if not array.type.endswith("[]") or not types.widens(position.type, "int"):
        raise KindError(f"the lambda indexes a {array.type} with a {position.type}")
    return applied(array.type.removesuffix("[]"), item, array, position, for_columns=columnar.item)
