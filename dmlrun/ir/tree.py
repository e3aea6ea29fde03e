"""The syntax tree."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from dmlrun_runtime.core.errors import Place
from dmlrun_runtime.core.kinds import Kinds

OPCODES = "`"  # the namespace of `opcode`(...) in the spec's patterns and our own library


class Literal(NamedTuple):
    place: Place
    value: float | int | bool | str


class Name(NamedTuple):
    place: Place
    name: str


class CommandArgument(NamedTuple):
    """An argument of the command: `$name` or `$1`."""

    place: Place
    name: str


class Operation(NamedTuple):
    place: Place
    symbol: str
    operands: tuple[Expression, ...]


class Argument(NamedTuple):
    place: Place
    name: str | None
    value: Expression


class Call(NamedTuple):
    place: Place
    namespace: str | None
    name: str
    arguments: tuple[Argument, ...]


class Span(NamedTuple):
    """A range in an index: `first:last`, or `first` alone."""

    first: Expression
    last: Expression | None


class Index(NamedTuple):
    place: Place
    target: Expression
    rows: Span | None
    cols: Span | None


class Vector(NamedTuple):
    """A list written as `[a, b, ...]`."""

    place: Place
    items: tuple[Expression, ...]


Expression: TypeAlias = Literal | Name | CommandArgument | Operation | Call | Index | Vector


class Assign(NamedTuple):
    """An assignment. With no target it is a call for its effects, and with several a call with several results."""

    place: Place
    targets: tuple[Name | Index, ...]
    value: Expression
    accumulates: bool = False


class If(NamedTuple):
    """A whole `if ... else if ... else` chain."""

    place: Place
    branches: tuple[tuple[Expression, Body], ...]
    otherwise: Body


class While(NamedTuple):
    place: Place
    test: Expression
    body: Body


class For(NamedTuple):
    place: Place
    variable: str
    first: Expression
    last: Expression
    step: Expression | None
    body: Body
    parallel: bool
    options: tuple[Argument, ...]


class Import(NamedTuple):
    place: Place
    path: str
    namespace: str
    folder: str  # that of the last setwd before it

    @property
    def file(self) -> str:
        return os.path.join(self.folder, self.path)


class Parameter(NamedTuple):
    place: Place
    name: str
    kinds: Kinds
    default: Expression | None = None


class Function(NamedTuple):
    place: Place
    name: str
    parameters: tuple[Parameter, ...]
    results: tuple[Parameter, ...]
    body: Body


Statement: TypeAlias = Assign | If | While | For
Body: TypeAlias = tuple[Statement, ...]


class Script(NamedTuple):
    imports: dict[str, Import]  # by namespace
    functions: dict[str, Function]
    body: Body


def children(node: Expression) -> list[Expression]:
    """Returns the children of a node. Those of an index are its target and then its bounds."""
    match node:
        case Operation():
            return [*node.operands]
        case Call():
            return [argument.value for argument in node.arguments]
        case Vector():
            return [*node.items]
        case Index():
            return [node.target, *(bound for span in (node.rows, node.cols) if span for bound in span if bound)]
    return []


def walk(root: Expression) -> Iterator[Expression]:
    """Yields an expression and all those inside it."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += children(node)


def expressions_of(statement: Statement) -> list[Expression]:
    """Returns a statement's value and targets, conditions or bounds, and nothing of the statements inside it."""
    match statement:
        case Assign():
            return [statement.value, *statement.targets]
        case If():
            return [test for test, _ in statement.branches]
        case While():
            return [statement.test]
    return [bound for bound in (statement.first, statement.last, statement.step) if bound]


def asks_for_variables(statement: Statement) -> bool:
    """Whether it calls exists(), which needs every variable to be set when the script says."""
    return any(
        isinstance(node, Call) and node.name == "exists" for each in expressions_of(statement) for node in walk(each)
    )


def bodies_of(statement: Statement) -> list[Body]:
    """Returns the branches of an if, or the body of a loop."""
    if isinstance(statement, If):
        return [*(branch for _, branch in statement.branches), statement.otherwise]
    return [] if isinstance(statement, Assign) else [statement.body]


def statements(body: Body) -> Iterator[Statement]:
    """Yields every statement of a body, at any depth."""
    for statement in body:
        yield statement
        for inner in bodies_of(statement):
            yield from statements(inner)


def variable_of(target: Name | Index) -> str:
    whole = target.target if isinstance(target, Index) else target
    assert isinstance(whole, Name)
    return whole.name


def targets_in(body: Body) -> Iterator[Name | Index]:
    """Yields what a body assigns to at any depth, its loops' variables included, in the order of the text."""
    for statement in statements(body):
        if isinstance(statement, For):
            yield Name(statement.place, statement.variable)
        elif isinstance(statement, Assign):
            yield from statement.targets


def assigned_in(body: Body) -> set[str]:
    return set(map(variable_of, targets_in(body)))
