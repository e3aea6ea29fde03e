"""Java's types as a lambda sees them, and its conversions between them.

A `char` is held as its number, a `String` as a str or None, and an array as a list.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, KindError, LimitError
from dmlrun_runtime.kernels.frames.cells import cell_text, shortest_single
from dmlrun_runtime.kernels.frames.lambdas import columnar
from dmlrun_runtime.kernels.frames.lambdas.columnar import BLANKS
from dmlrun_runtime.kernels.frames.strings import Strings

MAX_DEPTH = 100
NUMERIC = ("char", "int", "long", "float", "double")  # each widens to those after it
BITS = {"int": 32, "long": 64}
TEXT = "text"  # a parameter that takes any value but an array, as `String.valueOf` writes it

_INTEGER = re.compile(r"[-+]?0*[0-9]{1,19}")
_DOUBLE = re.compile(r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)[dDfF]?|([-+]?(?:NaN|Infinity))")

# Methods, each as "owner name parameters result". With a dot before the name, the owner is the type of the receiver.
# Of the entries for one name, the first that the arguments fit is taken.
Signatures = dict[str, Callable[..., Any]]


class Term(NamedTuple):
    """An expression, ready to run on the lambda's arguments."""

    type: str
    run: Callable[[tuple[Any, ...]], Any]
    depth: int = 1
    in_bulk: Callable[[Sequence[str]], Iterable[Any]] | None = None  # as `on_each`, with fewer calls in Python
    on_column: Callable[[Strings], Any] | None = None  # gives a value as `columnar` holds it

    def on_each(self, cells: Sequence[str]) -> Iterable[Any]:
        """Evaluates a lambda of one parameter on each cell."""
        return self.in_bulk(cells) if self.in_bulk else map(self.run, zip(cells))


def same(value: Any) -> Any:
    return value


def constant(java_type: str, value: Any) -> Term:
    return Term(java_type, lambda _: value, 1, lambda cells: repeat(value, len(cells)), lambda _: _plain(value))


def _plain(value: Any) -> Any:
    """Refuses a constant that the functions of columns do not expect."""
    columnar.require(isinstance(value, int | float) or (isinstance(value, str) and value.isascii()))
    return value


def on_columns(
    function: Callable[..., Any], for_columns: Callable[..., Any] | None, terms: Sequence[Term]
) -> Callable[[Strings], Any] | None:
    """Makes a term's `on_column`, from what it does with constants and with columns."""
    operands = [term.on_column for term in terms if term.on_column]

    def on_column(cells: Strings) -> Any:
        values = [operand(cells) for operand in operands]
        if not any(map(columnar.is_column, values)):
            return _plain(function(*values))
        if for_columns is None:
            raise columnar.NotColumnar
        return for_columns(*values)

    return on_column if len(operands) == len(terms) else None


def above(*terms: Term) -> int:
    depth = 1 + max((term.depth for term in terms), default=0)
    if depth > 3 * MAX_DEPTH:
        raise LimitError("the lambda chains too many operations")
    return depth


def applied(
    java_type: str, function: Callable[..., Any], *terms: Term, for_columns: Callable[..., Any] | None = None
) -> Term:
    runs, depth, on_column = [term.run for term in terms], above(*terms), on_columns(function, for_columns, terms)

    def in_bulk(cells: Sequence[str]) -> Iterable[Any]:
        return map(function, *[term.on_each(cells) for term in terms])

    if len(runs) == 1:
        (only,) = runs
        return Term(java_type, lambda arguments: function(only(arguments)), depth, in_bulk, on_column)
    if len(runs) == 2:
        first, second = runs
        return Term(
            java_type, lambda arguments: function(first(arguments), second(arguments)), depth, in_bulk, on_column
        )
    each = in_bulk if terms else None
    return Term(java_type, lambda arguments: function(*[run(arguments) for run in runs]), depth + 1, each, on_column)


def wrapped(value: int, java_type: str) -> int:
    """The low bits, as integer arithmetic leaves them."""
    if java_type == "char":
        return value & 0xFFFF
    half = 1 << (BITS[java_type] - 1)
    return (value + half) % (2 * half) - half


def truncated(value: float, java_type: str) -> int:
    half = 1 << (BITS.get(java_type, 32) - 1)
    return wrapped(int(min(max(value, -half), half - 1)), java_type) if value == value else 0


def single(value: float) -> float:
    return float(np.float32(value))


def parse_integer(text: str, java_type: str) -> int:
    if not _INTEGER.fullmatch(text) or wrapped(int(text), java_type) != int(text):
        raise ArgumentError(f"{text[:60]!r} is not a valid {java_type}")
    return int(text)


def parse_double(text: str) -> float:
    if not (match := _DOUBLE.fullmatch(text.strip(BLANKS))):
        raise ArgumentError(f"{text[:60]!r} is not a valid double")
    return float(match[1] or match[2])


def widens(source: str, target: str) -> bool:
    """Whether a value can be passed without a cast."""
    if source in NUMERIC and target in NUMERIC:
        return NUMERIC.index(source) <= NUMERIC.index(target)
    return source == target or (source, target) == ("null", "String") or (target == TEXT and "[" not in source)


def writer(java_type: str) -> Callable[[Any], str]:
    """`String.valueOf` for a type."""
    if "[" in java_type:
        raise KindError(f"the lambda uses a {java_type} as text", "index it, or use String.join")
    if java_type == "String":
        return lambda value: "null" if value is None else value
    if java_type == "float":
        return lambda value: cell_text(shortest_single(value))
    return chr if java_type == "char" else lambda value: "null" if value is None else cell_text(value)


def converted(term: Term, target: str) -> Term:
    if target == "Object" and term.type in ("int", "long", "double", "boolean"):
        return term
    if target in (TEXT, "Object"):
        return applied("String", writer(term.type), term, for_columns=partial(columnar.written, term.type))
    if term.type not in NUMERIC or target not in NUMERIC or term.type == target:
        if not widens(term.type, target):
            raise KindError(f"the lambda has a {term.type} where it needs a {target}")
        return term._replace(type=target)
    if target == "double":
        return applied(target, float, term, for_columns=lambda values: values.astype(np.float64))
    if target == "float":
        return applied(target, single, term)
    if widens(term.type, target):
        return term._replace(type=target)
    narrow = truncated if term.type in ("float", "double") else wrapped
    return applied(target, lambda value: narrow(value, target), term)  # type: ignore[operator,unused-ignore]


def promoted(*types: str) -> str:
    """The type in which arithmetic on these is done."""
    return max("int", *types, key=NUMERIC.index)
