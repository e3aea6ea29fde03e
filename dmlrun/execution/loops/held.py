"""The forms in which a compiled loop holds a value."""

from __future__ import annotations

from math import isfinite
from typing import NamedTuple, TypeAlias

from dmlrun.execution.loops.integers import EXACT, LONGS, Interval
from dmlrun.ir.polynomials import Polynomial, constant
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.values import kind_of
from dmlrun_runtime.jit.loop_ir import Call, Const, Expr, Name, lifted

SPACE = Name("space")
SIZES = Interval(1, 2**40)
Size: TypeAlias = int | Expr


class TaggedNumber(NamedTuple):
    """`value` is an int if it is sure to be an integer or a boolean, and otherwise a double. A tag has its kind."""

    value: Expr
    tag: Expr
    kinds: Kinds
    polynomial: Polynomial | None = None  # if it is sure to be a whole number
    bounds: Interval | None = None  # likewise. Every int has them

    @property
    def is_int(self) -> bool:
        return not self.kinds & kinds.FLOAT

    @property
    def double(self) -> Expr:
        return Call("float", self.value) if self.is_int else self.value

    def truncated(self) -> TaggedNumber:
        """Gives the nearest integer towards zero, as `convert.to_int` does."""
        value = self.value if self.is_int else Call("int" if self.bounds else "to_long", self.value)
        return integer(value, self.bounds or LONGS, self.polynomial)


def integer(value: Expr, bounds: Interval, polynomial: Polynomial | None = None) -> TaggedNumber:
    return TaggedNumber(value, Const(kinds.INT), kinds.INT, polynomial, bounds)


def literal(value: float) -> TaggedNumber:
    kind, whole = kind_of(value), int(value) if isfinite(value) and value == int(value) else None
    number = TaggedNumber(Const(value if kind == kinds.FLOAT else int(value)), Const(kind), kind)
    if whole is None or (kind == kinds.FLOAT and abs(whole) > EXACT.high):
        return number
    return number._replace(polynomial=constant(whole), bounds=Interval(whole, whole))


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

    def at(self, row: Size, col: Size) -> Expr:
        """A single row or column is broadcast."""
        return SPACE[self.offset + (row if self.rows > 1 else 0) * self.cols + (col if self.cols > 1 else 0)]

    def block(self, row: Size = 0, col: Size = 0) -> tuple[Size, ...]:
        """Gives the array, the position of a cell, and the steps down and along."""
        return SPACE, self.offset + row * self.cols + col, self.cols, 1


def parameters_of(number: int) -> list[Name]:
    """Names an input's cells, its sizes, and either its steps or the other arrays of a sparse matrix."""
    return [Name(f"{word}{number}") for word in ("a", "rows", "cols", "down", "along")]


class Large(NamedTuple):
    """An input that stays in its own array. A size or a step may be a parameter, so that the code serves others."""

    number: int
    rows: Size
    cols: Size
    down: Size
    along: Size

    def at(self, row: Size, col: Size) -> Expr:
        array, position, *_ = self.block(row, col)
        return lifted(array)[position]

    def block(self, row: Size = 0, col: Size = 0) -> tuple[Size, ...]:
        return parameters_of(self.number)[0], row * self.down + col * self.along, self.down, self.along


class SparseRows(NamedTuple):
    """A sparse input, with sorted columns. The loop only reads it."""

    number: int
    rows: Size
    cols: Size
    arrays: tuple[Name, Name, Name]  # the stored cells, where each row starts among them, and their columns

    def at(self, row: Size, col: Size) -> Expr:
        return Call("stored_cell", *self.arrays, row, col)


class Window(NamedTuple):
    """A range of another matrix, which is not copied, as its size is large or changes."""

    of: Small | Large
    row: Size
    col: Size
    rows: Size
    cols: Size

    def at(self, row: Size, col: Size) -> Expr:
        return self.of.at(self.row + row, self.col + col)

    def block(self, row: Size = 0, col: Size = 0) -> tuple[Size, ...]:
        return self.of.block(self.row + row, self.col + col)


class Boxed(NamedTuple):
    """A value that only Python holds."""

    name: str


class Growing(NamedTuple):
    """A value that Python holds, and to which the loop appends. The numbers are the positions of cells in `space`."""

    name: str
    rows: int  # with what is staged, or -1 for a scalar
    cols: int
    staged: int  # how many rows, columns or items
    step: int  # which of the steps that append has staged a first piece
    is_checked: int  # whether Python has found that such pieces fit
    tail: Small | None  # where its last rows or columns are staged and can be read, if it only grows at that end
    by_column: bool | None  # None for a list
    is_piece: bool = False  # in a request for an item to append, which stands for an empty list

    @property
    def is_list(self) -> bool:
        return self.by_column is None


HeldMatrix: TypeAlias = Small | Large | SparseRows | Window
Native: TypeAlias = TaggedNumber | HeldMatrix
Held: TypeAlias = Native | Boxed | Growing
Given: TypeAlias = Held | str | None  # an operand. Text stays as it is, and any other that a double cannot hold is None


def kinds_of(value: Given) -> Kinds:
    if isinstance(value, TaggedNumber):
        return value.kinds
    if isinstance(value, Growing) and value.tail:
        return kinds.BLOCK
    return kinds.BLOCK if isinstance(value, HeldMatrix) else kinds.STR if isinstance(value, str) else kinds.ANY


def storage_of(matrix: HeldMatrix) -> Small | Large | SparseRows:
    return matrix.of if isinstance(matrix, Window) else matrix
