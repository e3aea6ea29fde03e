"""What every writer uses: a place for its lines, and checks of its operands."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple, TypeAlias

from dmlrun.execution.loops.frame import Frame, Given, Large, Number, Small, Unsupported
from dmlrun.ir.polynomials import Polynomial
from dmlrun_runtime.core import kinds


class Update(NamedTuple):
    """The result is `target` once `write` has run on it, or on its copy."""

    target: Small | Large
    write: Callable[[Small | Large], None]


Result: TypeAlias = Number | Small | Update


class Step(ExitStack):
    """The lines of one kernel. Leaving the `with` ends its guards."""

    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self.frame = frame
        self.is_guarded = False

    def guard(self, condition: str) -> None:
        """What is written after it runs only if the condition holds. If not, Python runs the step."""
        self.is_guarded = True
        self.enter_context(self.frame.block(f"if {condition}"))

    def value(
        self, text: str, known: kinds.Kinds = kinds.FLOAT, tag: str = "", whole: Polynomial | None = None
    ) -> Number:
        name = self.frame.fresh("y")
        self.frame.line(f"{name} = float({text})")
        return Number(name, tag or str(known), known, whole)

    def mapped(self, rows: int, cols: int, cell: str) -> Small:
        """A new matrix. `cell` is in terms of the row `r` and the column `c`."""
        result = self.frame.new_matrix(rows, cols)
        with self.frame.each_cell(rows, cols):
            self.frame.line(f"{result.at('r', 'c')} = {cell}")
        return result

    def copied(self, x: Small) -> Small:
        return self.mapped(x.rows, x.cols, x.at("r", "c"))

    def fixed(self, x: Given) -> int:
        return self.frame.fixed(number(x).whole)


def number(x: Given) -> Number:
    if not isinstance(x, Number):
        raise Unsupported
    return x


def scalar_text(x: Given) -> str:
    """Of a number, or of the cell of a 1x1 matrix."""
    return x.at(0, 0) if isinstance(x, Small) and x.shape == (1, 1) else number(x).text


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
