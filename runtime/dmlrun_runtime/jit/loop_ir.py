"""The loop IR: the tree of every fused pass, compiled loop, hand-written native loop and formula.

`reader` makes it from Python's syntax, and emitters build it with operators and a `BlockBuilder`. `inference` types its
operators for `translate`, which renders LLVM IR, and for `cuda`. A value is an int, a float or a truth, single or
in lanes. In machine code a variable keeps the type of its first value, and in CUDA it is declared.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias


def _operator(name: str) -> Callable[[Expr, Operand], Expr]:
    return lambda left, right: Op(name, left, right)


def _reflected(name: str) -> Callable[[Expr, Operand], Expr]:
    return lambda right, left: Op(name, left, right)


class Expr:
    """An expression. Python's operators build larger ones, except for `==` and `!=`, which compare two trees."""

    __slots__ = ("name", "operands")
    __match_args__ = ("name", "operands")
    __iter__ = None  # or Python would iterate by `__getitem__`, without end

    def __init__(self, name: str, *operands: Operand) -> None:
        self.name = name
        self.operands = tuple(map(lifted, operands))

    def __repr__(self) -> str:
        return f"{self.name}{self.operands}"

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __neg__(self) -> Expr:
        return Op("USub", self)

    __add__, __sub__, __mul__ = _operator("Add"), _operator("Sub"), _operator("Mult")
    __radd__, __rsub__, __rmul__ = _reflected("Add"), _reflected("Sub"), _reflected("Mult")
    __truediv__, __mod__, __and__, __or__ = _operator("Div"), _operator("Mod"), _operator("BitAnd"), _operator("BitOr")
    __lt__, __le__, __gt__, __ge__ = _operator("Lt"), _operator("LtE"), _operator("Gt"), _operator("GtE")
    eq, ne, __getitem__ = _operator("Eq"), _operator("NotEq"), _operator("Subscript")


class Name(Expr):
    """A variable or an array, or else a number of the function's module."""

    __slots__ = ()

    def __repr__(self) -> str:
        return self.name


class Const(Name):
    __slots__ = ("value",)

    def __init__(self, value: float) -> None:
        self.name, self.operands, self.value = repr(value), (), value


class Op(Expr):
    """An operator, with the name that Python's `ast` gives it: `Add`, `Lt`, `And`, `Subscript`, `Tuple`..."""

    __slots__ = ()


class Call(Expr):
    """A primitive, or a function that is inlined."""

    __slots__ = ()


Operand: TypeAlias = "Expr | float | tuple[Operand, ...]"


def lifted(value: Operand) -> Expr:
    return value if isinstance(value, Expr) else Op("Tuple", *value) if isinstance(value, tuple) else Const(value)


def select(test: Operand, then: Operand, otherwise: Operand) -> Expr:
    """Machine code evaluates both sides."""
    return Op("IfExp", test, then, otherwise)


def member(owner: Expr, of: Expr) -> Expr:
    """A field of a CUDA struct, or the call of a method."""
    return Op("Attribute", owner, of)


class Assign(NamedTuple):
    target: Expr
    value: Expr


class Declare(NamedTuple):
    type: str
    target: Expr  # a name, subscripted by the sizes of an array
    value: Expr | None = None


class If(NamedTuple):
    test: Expr
    body: list[Statement]
    otherwise: Sequence[Statement] = ()


class While(NamedTuple):
    test: Expr
    body: list[Statement]


class For(NamedTuple):
    target: Expr
    items: Expr  # a call of `range`, or a tuple, over which the loop is unrolled
    body: list[Statement]


class Jump(NamedTuple):
    keyword: Literal["break", "continue", "return"]
    value: Expr | None = None


Statement: TypeAlias = Expr | Assign | Declare | If | While | For | Jump


class Function:
    """Equal functions have the same `key`, by which their machine code is found without translating them.

    `routines` are functions that are called and not inlined, so they may recurse. Each returns an int, and takes the
    types of its first call. An array that a routine writes to must not overlap its other arrays.
    """

    def __init__(
        self,
        parameters: Iterable[Expr],
        body: Sequence[Statement],
        returns: str = "None",
        routines: Mapping[str, Function] | None = None,
    ) -> None:
        self.parameters, self.body, self.returns = [each.name for each in parameters], body, returns
        self.routines = routines or {}
        self.key: str = repr((self.parameters, body, returns, *((name, f.key) for name, f in self.routines.items())))

    @cached_property
    def assigned(self) -> set[str]:
        """The variables that its body sets."""
        return {name for node in walk(self.body) if isinstance(node, Assign | For) for name in _names_set(node.target)}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Function) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


def _names_set(target: Expr) -> list[str]:
    if isinstance(target, Op) and target.name in ("Each", "Tuple"):
        return [name for each in target.operands for name in _names_set(each)]
    return [target.name]


def walk(*roots: object) -> Iterator[object]:
    """Yields every statement and expression in the roots."""
    pending = [*roots]
    while pending:
        yield (node := pending.pop())
        pending += node.operands if isinstance(node, Expr) else node if isinstance(node, tuple | list) else ()


def names_in(function: Function) -> set[str]:
    """Gives what a function and its routines read or call."""
    own = {node.name for node in walk(function.body) if type(node) in (Name, Call) and isinstance(node, Expr)}
    return own.union(*map(names_in, function.routines.values()))


class BlockBuilder:
    """Statements under construction. New ones go into the innermost `with`."""

    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self.depth = 0

    def add(self, *statements: Statement) -> None:
        self.statements += statements

    def set(self, target: Operand, value: Operand) -> None:
        self.statements.append(Assign(lifted(target), lifted(value)))

    def call(self, function: str, *arguments: Operand) -> None:
        self.statements.append(Call(function, *arguments))

    def when(self, test: Operand) -> AbstractContextManager[None]:
        return self.inside(If(lifted(test), []))

    def otherwise(self) -> AbstractContextManager[None]:
        """Opens the `else` of the `when` that has just ended."""
        last = self.statements.pop()
        assert isinstance(last, If)
        block: list[Statement] = []
        return self.inside(last._replace(otherwise=block), block)

    def count(self, variable: Expr, *bounds: Operand) -> AbstractContextManager[None]:
        return self.inside(For(variable, Call("range", *bounds), []))

    @contextmanager
    def inside(self, statement: If | While | For, block: list[Statement] | None = None) -> Iterator[None]:
        self.statements.append(statement)
        outer, self.statements, self.depth = self.statements, statement.body if block is None else block, self.depth + 1
        try:
            yield
        finally:
            self.statements, self.depth = outer, self.depth - 1
