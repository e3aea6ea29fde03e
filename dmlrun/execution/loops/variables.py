"""What each variable of a compiled loop holds, and which of them may write to their cells in place."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from dmlrun.execution.loops.frame import COL, ROW, Declined, LoopFrame, registers, window_registers
from dmlrun.execution.loops.held import Given, Held, Large, Native, Small, TaggedNumber, Window
from dmlrun.execution.loops.usage import is_named
from dmlrun.execution.loops.writers.step import Update
from dmlrun.ir import plan
from dmlrun.ir.dataflow import Constant, Single, Variable, operand_source
from dmlrun_runtime.core import kinds
from dmlrun_runtime.instructions.operands import Operand
from dmlrun_runtime.jit.loop_ir import Const


class Aliasing:
    """The large matrices that a loop writes to in place. That is right only if none of them is shared."""

    def __init__(self) -> None:
        self.written: set[Held] = set()
        self.shared: set[Held] = set()  # seen under a second name, or by Python

    def share(self, values: Iterable[Given]) -> None:
        matrices = (value.of if isinstance(value, Window) else value for value in values)
        self.shared.update(matrix for matrix in matrices if isinstance(matrix, Large))


class Variables:
    """The variables of a frame, by the names that the plan has. The frame has them after `prefix`."""

    def __init__(self, frame: LoopFrame, aliasing: Aliasing) -> None:
        self.prefix = ""  # of the function that is being inlined
        self.aliasing = aliasing
        self.writes_in_place = False  # to a large matrix
        self._frame = frame
        self._borrowed: dict[Held, str] = {}  # storage that a temporary has taken over from a variable
        self._lent: set[str] = set()  # parameters that read their caller's storage
        self._viewed: dict[str, Small | Large] = {}  # by the temporary windows that are live

    def get(self, source: Single, known: Mapping[str, kinds.Kinds]) -> Given:
        """Gives an operand, with what the compiler knows of a number's kind."""
        if isinstance(source, Constant):
            value = source.value
            if isinstance(value, str):
                return value
            return None if isinstance(value, int) and float(value) != value else self._frame.constant(value)
        if not isinstance(source, Variable):
            return None
        name = self.prefix + source.name
        if (held := self._frame.variables.get(name)) is None:
            raise Declined
        if not isinstance(held, TaggedNumber):
            return held
        narrowed = held.kinds & known.get(source.name, kinds.ANY)
        if narrowed and narrowed != held.kinds:
            held = self._frame.number(name, narrowed, held.bounds, held.polynomial)
        return held._replace(tag=Const(held.kinds)) if held.kinds.bit_count() == 1 else held

    def number(self, operand: Operand) -> TaggedNumber:
        """Gives an operand of control flow, which Python cannot stand in for."""
        if not isinstance(held := self.get(operand_source(operand), {}), TaggedNumber):
            raise Declined
        return held

    def assign(self, variable: str, value: Native, in_place: bool = False) -> None:
        frame, name = self._frame, self.prefix + variable
        slot = frame.slot(name)
        if isinstance(value, TaggedNumber):
            frame.put(slot, value)
            frame.number(name, value.kinds, value.bounds, value.polynomial)
            return
        frame.set(registers(slot)[2], kinds.BLOCK)
        if isinstance(value, Window):
            value = self._window(name, value, lasts=is_named(variable))
        if in_place or not isinstance(value, Small):
            if frame.variables.setdefault(name, value) != value:
                raise Declined
            if not is_named(variable):
                self._borrowed[value] = name
        elif (target := frame.matrix(name, value.rows, value.cols)) != value:
            if target in self._borrowed:
                raise Declined
            self._change(target)
            frame.copy_cells(target, value)

    def _window(self, name: str, value: Window, lasts: bool) -> Window:
        """Gives a variable registers of its own for the corner, and for each size that is not constant.

        One that `lasts` may outlive a change to its matrix, so it has a copy of a small one and shares a large one.
        """
        frame = self._frame
        if lasts and isinstance(value.of, Small):
            held = frame.variables.get(name)
            own = held.of if isinstance(held, Window) else frame.new_matrix(*value.of.shape)
            if not isinstance(own, Small) or own.shape != value.of.shape:
                raise Declined
            self._change(own)
            frame.touch(value)
            with frame.each_cell(value.rows, value.cols):
                frame.set(own.at(ROW, COL), value.at(ROW, COL))
            value = Window(own, 0, 0, value.rows, value.cols)
        elif lasts:
            self.aliasing.share([value])
        else:
            self._viewed[name] = value.of
        row, col, *sizes = window_registers(frame.slot(name))
        frame.set((row, col, *sizes), value[1:])
        rows, cols = (size if isinstance(size, int) else place for size, place in zip(value[3:], sizes, strict=True))
        return Window(value.of, row, col, rows, cols)

    def _change(self, matrix: Small | Large) -> None:
        if matrix in self._viewed.values():
            raise Declined
        if isinstance(matrix, Large):
            self.aliasing.written.add(matrix)
            self.writes_in_place = True

    def assign_result(self, variable: str, result: TaggedNumber | Small | Window) -> None:
        """Nothing else holds a result, so a new variable needs no copy."""
        if isinstance(result, Small):
            self._frame.variables.setdefault(self.prefix + variable, result)
        self.assign(variable, result)

    def assign_updated(self, variable: str, update: Update, source: str, is_last_use: bool) -> None:
        """`source` is the variable that holds the update's target."""
        target = update.target
        if is_last_use:
            self.release([source])
        # A variable keeps its own place. One that has none yet takes over that of the matrix, if it will not last.
        may_take_over = isinstance(target, Large) or not is_named(variable)
        place = self._frame.variables.get(self.prefix + variable, target if may_take_over else None)
        if is_last_use and place == target:
            self._change(target)
            update.write(target)
            self.assign(variable, target, in_place=True)
        elif isinstance(target, Small):
            copy = self._frame.new_matrix(target.rows, target.cols)
            self._frame.copy_cells(copy, target)
            update.write(copy)
            self.assign(variable, copy)
        else:
            raise Declined

    def lend(self, variable: str) -> None:
        self._lent.add(self.prefix + variable)

    def gives_up(self, variable: str, step: plan.Step) -> bool:
        """Whether a step may take over a variable's cells."""
        return variable in step.last_use and self.may_give(variable)

    def may_give(self, variable: str) -> bool:
        return self.prefix + variable not in self._lent

    def apart_from(self, variables: Sequence[str], values: Sequence[Native]) -> list[Native]:
        """Copies each value that assigning those before it to these variables would overwrite."""
        frame, apart = self._frame, [*values]
        for at, value in enumerate(values):
            if isinstance(value, Small) and value in (frame.variables.get(self.prefix + v) for v in variables[:at]):
                apart[at] = copy = frame.new_matrix(*value.shape)
                frame.copy_cells(copy, value)
        return apart

    def release(self, variables: Iterable[str]) -> None:
        released = {self.prefix + variable for variable in variables}
        self._borrowed = {held: name for held, name in self._borrowed.items() if name not in released}
        self._viewed = {name: held for name, held in self._viewed.items() if name not in released}
