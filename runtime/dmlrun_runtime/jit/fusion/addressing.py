"""Where a pass's values lie, as expressions of the loop IR.

Value 3 is the lanes `x3`, and the array `a3` if it is an input or an output. `work` is a part's own space.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from dmlrun_runtime.jit.fusion.operations import Stack, Window
from dmlrun_runtime.jit.fusion.schedule import Layout, PassSchedule, padded
from dmlrun_runtime.jit.loop_ir import BlockBuilder, Const, Expr, Name, Operand, lifted
from dmlrun_runtime.jit.primitives import LANES

WIDEST_CONSTANT = 128  # a wider matrix gains nothing from code for its own width
FIRST, LAST, SIZES, WORK, START, ROWS = map(Name, ("first", "last", "sizes", "work", "start", "rows"))
R, C, K, J, Y, FULL, COUNT = map(Name, (*"rckjy", "full", "count"))
TARGET, SLOT = Name("target"), Name("slot")


def named(letter: str, *numbers: int) -> Name:
    return Name(letter + "_".join(map(str, numbers)))


class Addressing(BlockBuilder):
    """A block under construction that can find the cells of the rows from `start` on."""

    def __init__(self, schedule: PassSchedule) -> None:
        super().__init__()
        self._schedule = schedule
        self._operations = schedule.computed
        self._sizes: dict[tuple[str, int], Name] = {}
        self._entry = BlockBuilder()

    def sizes(self, schedule: PassSchedule, steps: Mapping[int, Sequence[int]]) -> list[int]:
        """The numbers that the code reads when it starts, for any schedule with the same `code_key`.

        `steps` has those down and along each input, and the target of a write-back, in cells.
        """
        readers: dict[str, Callable[[int], int]] = {
            "number": lambda n: n,
            "offset": schedule.offsets.__getitem__,
            "folds": schedule.folds.__getitem__,
            "fold_cells": lambda _: padded(schedule.block_rows) * LANES,
            "block": lambda _: schedule.block_rows,
            "halo": lambda _: schedule.write_back.halo if schedule.write_back else 0,
            "rows": lambda at: schedule.forms[at].rows,
            "down": lambda at: steps[at][0],
            "along": lambda at: steps[at][1],
        }
        return [readers[kind](n) for kind, n in self._sizes]

    def _size(self, kind: str, n: int = 0) -> Expr:
        if (kind, n) not in self._sizes:
            position = len(self._sizes)
            self._sizes[kind, n] = named("n", position)
            self._entry.set(self._sizes[kind, n], SIZES[position])
        return self._sizes[kind, n]

    def _number(self, value: int) -> Expr:
        return Const(value) if value <= WIDEST_CONSTANT else self._size("number", value)

    def _width(self, at: int) -> Expr:
        return self._number(self._schedule.widths[at])

    def _offset(self, at: int) -> Expr:
        return self._size("offset", at)

    def _matrix(self, at: int) -> tuple[Expr, Expr]:
        """The array, and the position in it of the block's first cell."""
        schedule = self._schedule
        if schedule.write_back and at == schedule.write_back.output:
            return WORK, self._offset(at) + SLOT
        if at in schedule.in_place:
            return self._view(at)[:2]
        return (WORK, self._offset(at)) if at in schedule.offsets else (named("a", at), START * self._width(at))

    def _stride(self, at: int) -> Expr:
        return self._view(at)[2] if at in self._schedule.strided else self._width(at)

    def _view(self, at: int) -> tuple[Expr, Expr, Expr, Expr]:
        """Where the cells of an input, a window or a stack lie: as `_matrix` gives, and the steps down and along."""
        operation = self._operations.get(at)
        if isinstance(operation, Window):
            (whole,) = operation.operands
            return *self._address(whole, self._number(operation.first)), self._stride(whole), Const(1)
        if isinstance(operation, Stack):
            return named("a", operation.operands[0]), named("base", at), named("down", at), named("along", at)
        down, along = self._steps(at)
        return named("a", at), START * down, down, along

    def _steps(self, at: int) -> tuple[Expr, Expr]:
        form = self._schedule.forms[at]
        down = self._number(form.cols) if form.layout is Layout.CONTIGUOUS else self._size("down", at)
        return down, self._size("along", at) if form.layout is Layout.SCATTERED else Const(1)

    def _address(self, at: int, *terms: Operand) -> tuple[Expr, Expr]:
        """The terms are added from the left, so that LLVM can hoist the first ones out of a loop."""
        array, base = self._matrix(at)
        return array, lifted(sum(terms, base))

    def _cell(self, at: int, *terms: Operand) -> Expr:
        array, position = self._address(at, *terms)
        return array[position]
