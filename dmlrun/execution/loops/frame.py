"""The variables of a compiled loop or of a recursive function, and its IR under construction."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import isfinite, prod
from typing import TypeAlias, TypeGuard

from dmlrun.execution.loops.held import SPACE, Held, HeldMatrix, Size, Small, TaggedNumber, Window, literal, storage_of
from dmlrun.execution.loops.integers import EXACT, LONGS, TRUTHS, Interval
from dmlrun.ir.polynomials import Polynomial, unknown
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.jit.loop_ir import BlockBuilder, Call, Const, Expr, For, If, Name, Statement, While
from dmlrun_runtime.jit.primitives import LANES

MOST_CELLS = 2**15  # of a matrix that the loop keeps in its own space
# The ints of `control`: whether Python has served a request, the nanoseconds of Python's work that are left until the
# next poll, where a `for` was at the last poll, whether the loop has ended well, the request that has failed if not,
# a seed, and space for a random generator.
ANSWERED, FUEL, POSITION, ENDED, FAILED, SEED, GENERATOR = range(7)
CONTROL_WORDS = 64
# The cells of a variable's slot: its number, with an int as its bits, its kind or 0 if it is not set, and a window.
NUMBER, TAG, CORNER, SLOT_CELLS = 0, 1, 2, 6
_LEAST_IN_LANES = 3 * LANES  # cells; LLVM follows fewer one by one
_DEEPEST_NESTING = 90  # the translator recurses through them
CONTROL, ROW, COL, K = map(Name, ("control", "r", "c", "k"))

Facts: TypeAlias = tuple[Kinds, Interval | None]  # what is known of a number
Access: TypeAlias = tuple[Polynomial | None, Polynomial | None]  # its one row and its one column, if it has such


class Declined(Exception):
    """The loop cannot be compiled for these inputs."""


class Unsupported(Exception):
    """Python must run this step."""


def registers(slot: int) -> tuple[Name, Name, Name]:
    """The variables that hold a slot's number as a double and as an int, and its tag. LLVM drops those not read."""
    return Name(f"x{slot}"), Name(f"n{slot}"), Name(f"t{slot}")


def window_registers(slot: int) -> list[Name]:
    """The variables that hold a window's corner and sizes."""
    return [Name(f"w{at}") for at in range(slot + CORNER, slot + SLOT_CELLS)]


def saved(number: TaggedNumber, slot: Size) -> TaggedNumber:
    """Gives the number as its slot has it."""
    cell = SPACE[slot + NUMBER]
    return number._replace(value=Call("bits", cell) if number.is_int else cell, tag=Call("int", SPACE[slot + TAG]))


class LoopFrame(BlockBuilder):
    """`space` has the slots, which carry numbers to and from Python, and the small matrices."""

    def __init__(self, takes_constants: bool = False) -> None:
        super().__init__()
        self.variables: dict[str, Held] = {}
        self.slots: dict[str, int] = {}
        self.constants: dict[str, float] = {}  # by name
        self.cells = 0
        self.invariants: dict[str, int] = {}  # whole inputs that the loop never sets, with their present values
        self.pinned: dict[str, int] = {}  # those that the code is only right for
        self.accesses: dict[Held, list[Access]] = defaultdict(list)  # to the cells of each matrix
        self.counter: Polynomial | None = None  # the variable of the innermost `for`
        self.origins: dict[Expr, Expr] = {}  # how doubles come from cells, since the last branch or loop
        self.read_from: dict[Expr, tuple[Held, Access]] = {}  # those cells
        self._takes_constants = takes_constants
        self._count = 0

    @contextmanager
    def inside(self, statement: If | While | For, block: list[Statement] | None = None) -> Iterator[None]:
        if self.depth > _DEEPEST_NESTING:
            raise Declined
        with super().inside(statement, block):
            yield

    @contextmanager
    def each_cell(self, rows: Size, cols: Size) -> Iterator[None]:
        with self.count(ROW, rows), self.count(COL, cols):
            yield

    def fresh(self, prefix: str) -> Name:
        self._count += 1
        return Name(f"{prefix}_{self._count}")

    def named(self, value: Size) -> Name:
        """Works out a value now, as its variables may change."""
        self.set(name := self.fresh("y"), value)
        self._copy_origin(name, value)
        return name

    def _copy_origin(self, name: Name, value: Size) -> None:
        if isinstance(value, Name) and value in self.origins:
            self.origins[name] = self.origins[value]
        else:
            self.origins.pop(name, None)

    def slot(self, name: str) -> int:
        if name not in self.slots:
            self.slots[name] = self.cells
            self.cells += SLOT_CELLS
        return self.slots[name]

    def constant(self, value: float) -> TaggedNumber:
        """A fraction comes in a slot, so that one compiled loop serves a sweep over it. A half may be a square root."""
        if not self._takes_constants or not isfinite(value) or value == int(value) or abs(value) == 0.5:
            return literal(value)
        self.constants[name := f"_{value!r}"] = value
        return TaggedNumber(registers(self.slot(name))[0], Const(kinds.FLOAT), kinds.FLOAT)

    def put(self, slot: int, number: TaggedNumber) -> None:
        self.set(registers(slot), (number.double, Call("int", number.value), number.tag))
        self._copy_origin(registers(slot)[0], number.value)
        if number.kinds & kinds.FLOAT and number.kinds != kinds.FLOAT and not number.bounds:
            self.set(registers(slot)[1], Call("to_long", registers(slot)[0]))

    def load(self, held: Held, slot: int) -> None:
        if isinstance(held, TaggedNumber):
            self.put(slot, saved(held, slot))
        else:
            self.set(registers(slot)[2], Call("int", SPACE[slot + TAG]))
        for at, register in enumerate(window_registers(slot) if isinstance(held, Window) else ()):
            self.set(register, Call("int", SPACE[slot + CORNER + at]))

    def save(self, held: Held, slot: int) -> None:
        self.set(SPACE[slot + TAG], registers(slot)[2])
        if isinstance(held, TaggedNumber):
            self.set(SPACE[slot + NUMBER], Call("from_bits", held.value) if held.is_int else held.value)
        for at, size in enumerate(held[1:] if isinstance(held, Window) else ()):
            self.set(SPACE[slot + CORNER + at], size)

    def touch(self, matrix: HeldMatrix, access: Access = (None, None)) -> None:
        self.accesses[storage_of(matrix)].append((None, None) if isinstance(matrix, Window) else access)

    def copy_cells(self, target: Small, source: Small) -> None:
        self.touch(target)
        self.touch(source)
        self.fill(target, lambda cells_of: cells_of(source))

    def fill(self, target: Small, cell: Callable[[Callable[[Small], Expr]], Expr]) -> None:
        """Sets each cell from those in the same place of other matrices, which `cell` reads with its argument.

        LLVM would vectorise it too, but only after the passes that keep one step's result in registers for the next.
        """
        in_lanes = target.cells // LANES * LANES if target.cells >= _LEAST_IN_LANES else 0
        if in_lanes:
            with self.count(K, 0, in_lanes, LANES):
                cells = Call("float", cell(lambda x: Call("load", SPACE, x.offset + K)))
                self.call("store", SPACE, target.offset + K, cells)
        if in_lanes < target.cells:
            with self.count(K, in_lanes, target.cells):
                self.set(SPACE[target.offset + K], cell(lambda x: SPACE[x.offset + K]))

    def new_matrix(self, rows: int, cols: int) -> Small:
        if not 0 < rows * cols <= MOST_CELLS or rows < 0:
            raise Unsupported
        offset = self.cells + -self.cells % 8  # on a cache line
        self.cells = offset + rows * cols
        return Small(offset, rows, cols)

    def number(
        self, name: str, known: Kinds, bounds: Interval | None = None, polynomial: Polynomial | None = None
    ) -> TaggedNumber:
        """Makes `name` a number. What is known of it holds until it is set again."""
        if not isinstance(self.variables.get(name, literal(0)), TaggedNumber):
            raise Declined
        if polynomial is None and known == kinds.INT:
            polynomial = unknown(self.fresh("?").name)
        double, whole, tag = registers(self.slot(name))
        if known & kinds.FLOAT:
            number = TaggedNumber(double, tag, known, polynomial, bounds if bounds and EXACT.holds(bounds) else None)
        else:
            number = TaggedNumber(whole, tag, known, polynomial, TRUTHS if known == kinds.BOOL else bounds or LONGS)
        self.variables[name] = number
        return number

    def facts(self, names: Iterable[str]) -> dict[str, Facts]:
        numbers = ((name, self.variables.get(name)) for name in names)
        return {name: (held.kinds, held.bounds) for name, held in numbers if isinstance(held, TaggedNumber)}

    def merge(self, paths: Iterable[dict[str, Held]]) -> None:
        """Where paths meet, a number is known only to be what one of them left."""
        for path in paths:
            for name, held in path.items():
                now = self.variables[name]
                if now is not held and isinstance(held, TaggedNumber) and isinstance(now, TaggedNumber):
                    bounds = held.bounds and now.bounds and held.bounds.union(now.bounds)
                    polynomial = held.polynomial if held.polynomial == now.polynomial else None
                    self.number(name, held.kinds | now.kinds, bounds, polynomial)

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
