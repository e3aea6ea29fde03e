"""What every writer uses: a place for its statements, and checks of its operands."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple, TypeAlias

from dmlrun.execution.loops.frame import COL, ROW, Given, Large, LoopFrame, Small, TaggedNumber, Unsupported
from dmlrun.ir.polynomials import Polynomial
from dmlrun_runtime.core import kinds
from dmlrun_runtime.jit.loop_ir import Call, Const, Expr


class Update(NamedTuple):
    """The result is `target` once `write` has run on it, or on its copy."""

    target: Small | Large
    write: Callable[[Small | Large], None]


Result: TypeAlias = TaggedNumber | Small | Update


class KernelStep(ExitStack):
    """The statements of one kernel. Leaving the `with` ends its guards."""

    def __init__(self, frame: LoopFrame) -> None:
        super().__init__()
        self.frame = frame
        self.is_guarded = False

    def guard(self, condition: Expr) -> None:
        """What is written after it runs only if the condition holds. If not, Python runs the step."""
        self.is_guarded = True
        self.enter_context(self.frame.when(condition))

    def value(
        self,
        value: Expr,
        known: kinds.Kinds = kinds.FLOAT,
        tag: Expr | None = None,
        polynomial: Polynomial | None = None,
    ) -> TaggedNumber:
        name = self.frame.fresh("y")
        self.frame.set(name, Call("float", value))
        return TaggedNumber(name, tag or Const(known), known, polynomial)

    def mapped(self, rows: int, cols: int, cell: Expr) -> Small:
        """A new matrix. `cell` is in terms of ROW and COL."""
        result = self.frame.new_matrix(rows, cols)
        with self.frame.each_cell(rows, cols):
            self.frame.set(result.at(ROW, COL), cell)
        return result

    def copied(self, x: Small) -> Small:
        return self.mapped(x.rows, x.cols, x.at(ROW, COL))

    def fixed(self, x: Given) -> int:
        return self.frame.fixed(number(x).polynomial)


def number(x: Given) -> TaggedNumber:
    if not isinstance(x, TaggedNumber):
        raise Unsupported
    return x


def scalar(x: Given) -> Expr:
    """The value of a number, or the cell of a 1x1 matrix."""
    return x.at(0, 0) if isinstance(x, Small) and x.shape == (1, 1) else number(x).value


def matrix(x: Given) -> Small | Large:
    if not isinstance(x, Small | Large):
        raise Unsupported
    return x


def small(x: Given) -> Small:
    if not isinstance(x, Small):
        raise Unsupported
    return x


def square(x: Given) -> Small:
    x = small(x)
    if x.rows != x.cols:
        raise Unsupported
    return x
