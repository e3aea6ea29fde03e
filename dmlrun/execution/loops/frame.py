"""The variables of a compiled loop, and its IR under construction."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import isfinite, prod
from typing import NamedTuple, TypeAlias, TypeGuard

from dmlrun.ir.polynomials import Polynomial, constant, unknown
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.values import kind_of
from dmlrun_runtime.jit.loop_ir import BlockBuilder, Call, Const, Expr, For, If, Name, While

MOST_CELLS = 2**15  # of a matrix that the loop keeps in its own space
# The first cells of that space: whether Python has served a request, the nanoseconds that Python would have needed
# for the loop, how many of those lie between two polls, and where a `for` was at the last poll.
ANSWERED, WORK, POLL_EVERY, POSITION = range(4)
_DEEPEST_NESTING = 90  # the translator recurses through them
SPACE, ROW, COL, K = map(Name, ("space", "r", "c", "k"))


class Declined(Exception):
    """The loop cannot be compiled for these inputs."""


class Unsupported(Exception):
    """Python must run this step."""


class TaggedNumber(NamedTuple):
    """Every number is a double, as SystemDS's integers are too when they meet an operator. A tag has its kind."""

    value: Expr
    tag: Expr
    kinds: Kinds
    polynomial: Polynomial | None = None  # if it is sure to be a whole number


class Small(NamedTuple):
    """A matrix in `space`, row by row."""

    offset: int
    rows: int
    cols: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.cols

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    def at(self, row: Expr | int, col: Expr | int) -> Expr:
        """A single row or column is broadcast."""
        return SPACE[self.offset + (row if self.rows > 1 else 0) * self.cols + (col if self.cols > 1 else 0)]


class Large(NamedTuple):
    """An input that stays in its own array. A size above MOST_CELLS is a parameter, so the code serves others."""

    number: int
    rows: int | Expr
    cols: int | Expr

    @staticmethod
    def parameters(number: int) -> list[Name]:
        return [Name(f"{word}{number}") for word in ("a", "down", "along", "rows", "cols")]

    def at(self, row: Expr | int, col: Expr | int) -> Expr:
        array, down, along, *_ = self.parameters(self.number)
        return array[row * down + col * along]


class Boxed(NamedTuple):
    """A value that only Python holds."""

    name: str


Held: TypeAlias = TaggedNumber | Small | Large | Boxed
Given: TypeAlias = Held | str | None  # an operand. Text stays as it is, and any other that a double cannot hold is None


def kinds_of(value: Given) -> Kinds:
    if isinstance(value, TaggedNumber):
        return value.kinds
    return kinds.BLOCK if isinstance(value, Small | Large) else kinds.STR if isinstance(value, str) else kinds.ANY


def literal(value: float) -> TaggedNumber:
    polynomial = constant(int(value)) if isfinite(value) and value == int(value) else None
    return TaggedNumber(Const(float(value)), Const(kind_of(value)), kind_of(value), polynomial)


def registers(slot: int) -> tuple[Name, Name]:
    """The variables that hold the value and the tag of a slot while the loop runs."""
    return Name(f"x{slot}"), Name(f"t{slot}")


class LoopFrame(BlockBuilder):
    """`space` starts with the cells that carry numbers to and from Python."""

    def __init__(self) -> None:
        super().__init__()
        self.variables: dict[str, Held] = {}
        self.slots: dict[str, int] = {}  # of each variable's value and, after it, its tag: 0 while it is not set
        self.constants: dict[int, float] = {}  # by slot
        self.cells = POSITION + 1
        self.invariants: dict[str, int] = {}  # whole inputs that the loop never sets, with their present values
        self.pinned: dict[str, int] = {}  # those that the code is only right for
        self._count = 0

    @contextmanager
    def inside(self, statement: If | While | For) -> Iterator[None]:
        if self.depth > _DEEPEST_NESTING:
            raise Declined
        with super().inside(statement):
            yield

    @contextmanager
    def each_cell(self, rows: int, cols: int) -> Iterator[None]:
        with self.count(ROW, rows), self.count(COL, cols):
            yield

    def fresh(self, prefix: str) -> Name:
        self._count += 1
        return Name(f"{prefix}{self._count}")

    def slot(self, name: str) -> int:
        if name not in self.slots:
            self.slots[name] = self.cells
            self.cells += 2
        return self.slots[name]

    def constant(self, value: float) -> TaggedNumber:
        """A fraction comes in a slot, so that one compiled loop serves a sweep over it. A half may be a square root."""
        if not isfinite(value) or value == int(value) or abs(value) == 0.5:
            return literal(value)
        slot = self.slot(f"_{value!r}")
        self.constants[slot] = value
        return TaggedNumber(registers(slot)[0], Const(kinds.FLOAT), kinds.FLOAT)

    def load(self, slots: Iterable[int]) -> None:
        for slot in slots:
            self.set(registers(slot), (SPACE[slot], Call("int", SPACE[slot + 1])))

    def save(self, slots: Iterable[int]) -> None:
        for slot in slots:
            self.set((SPACE[slot], SPACE[slot + 1]), registers(slot))

    def copy_cells(self, target: Small, source: Small) -> None:
        with self.count(K, source.cells):
            self.set(SPACE[target.offset + K], SPACE[source.offset + K])

    def new_matrix(self, rows: int, cols: int) -> Small:
        if not 0 < rows * cols <= MOST_CELLS or rows < 0:
            raise Unsupported
        self.cells += rows * cols
        return Small(self.cells - rows * cols, rows, cols)

    def number(self, name: str, known: Kinds, polynomial: Polynomial | None = None) -> TaggedNumber:
        """Makes `name` a number. What is known of it holds until it is set again."""
        if not isinstance(self.variables.get(name, literal(0)), TaggedNumber):
            raise Declined
        if polynomial is None and known == kinds.INT:
            polynomial = unknown(self.fresh("?").name)
        slot = self.slot(name)
        number = self.variables[name] = TaggedNumber(*registers(slot), known, polynomial)
        return number

    def forget(self, names: Iterable[str]) -> None:
        """Where paths meet, a number is no longer known to be what one of them set."""
        for name in names:
            if isinstance(self.variables.get(name), TaggedNumber):
                self.number(name, kinds.NUMBER)

    def matrix(self, name: str, rows: int, cols: int) -> Small:
        """Makes `name` a small matrix. A variable has one shape throughout the loop."""
        held = self.variables.get(name) or self.new_matrix(rows, cols)
        if not isinstance(held, Small) or held.shape != (rows, cols):
            raise Declined
        self.variables[name] = held
        return held

    def is_fixed(self, polynomial: Polynomial | None) -> TypeGuard[Polynomial]:
        """Whether a whole number is the same in every iteration."""
        return polynomial is not None and all(name in self.invariants for term in polynomial for name in term)

    def fixed(self, polynomial: Polynomial | None) -> int:
        """The value of such a number. The code is then only right for the inputs that decide it."""
        if not self.is_fixed(polynomial):
            raise Unsupported
        self.pinned |= {name: self.invariants[name] for term in polynomial for name in term}
        return sum(
            coefficient * prod(self.invariants[name] for name in term) for term, coefficient in polynomial.items()
        )
