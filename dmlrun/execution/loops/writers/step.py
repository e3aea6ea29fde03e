"""What every writer uses: a place for its statements, and checks of its operands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import NamedTuple, TypeAlias

from dmlrun.execution.loops.frame import COL, ROW, Access, LoopFrame, Unsupported
from dmlrun.execution.loops.held import Given, Held, HeldMatrix, Large, Size, Small, TaggedNumber, Window, storage_of
from dmlrun_runtime.core import kinds
from dmlrun_runtime.jit.loop_ir import Call, Const, Expr


class Settings(NamedTuple):
    """What a run's draws depend on."""

    dialect: str
    is_seeded: bool


class Update(NamedTuple):
    """The result is `target` once `write` has run on it, or on its copy."""

    target: Small | Large
    write: Callable[[Small | Large], None]


Result: TypeAlias = TaggedNumber | Small | Window | Update


class KernelStep(ExitStack):
    """The statements of one kernel. Leaving the `with` ends its guards.

    `require` takes a condition without which the kernel is sure to fail, and `draw_seed` puts a seed in `control`.
    """

    def __init__(
        self,
        frame: LoopFrame,
        require: Callable[[Expr], None],
        draw_seed: Callable[[], None],
        settings: Settings,
        may_ask: bool,
    ) -> None:
        super().__init__()
        self.frame, self.require, self.draw_seed, self.settings, self.may_ask = (
            frame,
            require,
            draw_seed,
            settings,
            may_ask,
        )
        self.is_guarded = False
        self.accesses: dict[Held, list[Access]] = {}  # to the operands that it does not read in full

    def guard(self, condition: Expr) -> None:
        """What is written after it runs only if the condition holds. If not, Python runs the step."""
        self.is_guarded = True
        self.enter_context(self.frame.when(Call("likely", condition)))

    def value(self, value: Expr) -> TaggedNumber:
        return TaggedNumber(self.frame.named(Call("float", value)), Const(kinds.FLOAT), kinds.FLOAT)

    def mapped(self, rows: int, cols: int, cell: Expr) -> Small:
        """A new matrix. `cell` is in terms of ROW and COL."""
        result = self.frame.new_matrix(rows, cols)
        with self.frame.each_cell(rows, cols):
            self.frame.set(result.at(ROW, COL), cell)
        return result

    def ranged(self, rows: Size, cols: Size, most: Sequence[int]) -> Small | Window:
        """A new matrix whose sizes may vary, up to `most`."""
        whole = self.frame.new_matrix(*most)
        return whole if isinstance(rows, int) and isinstance(cols, int) else Window(whole, 0, 0, rows, cols)

    def copied(self, x: Small) -> Small:
        self.frame.fill(result := self.frame.new_matrix(*x.shape), lambda cells_of: cells_of(x))
        return result

    def fixed(self, x: Given) -> int:
        return self.frame.fixed(number(x).polynomial)


def number(x: Given) -> TaggedNumber:
    if not isinstance(x, TaggedNumber):
        raise Unsupported
    return x


def scalar(x: Given) -> Expr:
    """The value of a number, or the cell of a 1x1 matrix."""
    return x.at(0, 0) if isinstance(x, Small) and x.shape == (1, 1) else number(x).double


def matrix(x: Given) -> HeldMatrix:
    if not isinstance(x, HeldMatrix):
        raise Unsupported
    return x


def small(x: Given) -> Small:
    if not isinstance(x, Small):
        raise Unsupported
    return x


def bounded(x: Given) -> tuple[Small | Window, list[int]]:
    """Gives a small matrix or a window, and the most rows and columns that it can have."""
    if isinstance(x, Small | Window):
        whole = storage_of(x)
        most = [
            size if isinstance(size, int) else limit for size, limit in ((x.rows, whole.rows), (x.cols, whole.cols))
        ]
        if len(known := [size for size in most if isinstance(size, int)]) == 2:
            return x, known
    raise Unsupported


def square(x: Given) -> Small:
    x = small(x)
    if x.rows != x.cols:
        raise Unsupported
    return x
