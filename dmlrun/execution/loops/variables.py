"""What each variable of a compiled loop holds, and which of them may write to their cells in place."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from dmlrun.execution.loops.frame import (
    MOST_CELLS,
    Boxed,
    Declined,
    Given,
    Large,
    LoopFrame,
    Small,
    TaggedNumber,
    registers,
)
from dmlrun.execution.loops.usage import is_named
from dmlrun.execution.loops.writers.step import Update
from dmlrun.ir.dataflow import Constant, Single, Variable, operand_source
from dmlrun.ir.polynomials import unknown
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.instructions.operands import Operand
from dmlrun_runtime.jit.loop_ir import Const

# An input has a kind, or else the shape of a dense matrix with None for a size above MOST_CELLS.
InputType = int | tuple[int | None, int | None]


class Variables:
    """The loop's variables, by the names that the plan has. The frame has them after `prefix`."""

    def __init__(self, frame: LoopFrame) -> None:
        self.prefix = ""  # of the function that is being inlined
        self.written: set[Large] = set()
        self.shared: set[Large] = set()  # seen under a second name, or by Python
        self._frame = frame
        self._borrowed: dict[Small | Large, str] = {}  # storage that a temporary has taken over from a variable

    def declare_input(self, name: str, input_type: InputType, value: Value, is_invariant: bool) -> None:
        frame, at = self._frame, len(self._frame.variables)
        frame.slot(name)
        if isinstance(input_type, tuple):
            rows, cols = input_type
            if rows and cols and rows * cols <= MOST_CELLS:
                frame.matrix(name, rows, cols)
            else:
                *_, any_rows, any_cols = Large.parameters(at)
                frame.variables[name] = Large(at, rows or any_rows, cols or any_cols)
        elif not input_type & kinds.NUMBER:
            frame.variables[name] = Boxed(name)
        elif is_invariant and input_type != kinds.FLOAT:
            frame.invariants[name] = int(value)
            frame.number(name, input_type, unknown(name))
        else:
            frame.number(name, input_type if is_invariant else kinds.NUMBER)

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
            held = self._frame.number(name, narrowed, held.polynomial)
        return held._replace(tag=Const(held.kinds)) if held.kinds.bit_count() == 1 else held

    def number(self, operand: Operand) -> TaggedNumber:
        """Gives an operand of control flow, which Python cannot stand in for."""
        if not isinstance(held := self.get(operand_source(operand), {}), TaggedNumber):
            raise Declined
        return held

    def assign(self, variable: str, value: TaggedNumber | Small | Large, in_place: bool = False) -> None:
        frame, name = self._frame, self.prefix + variable
        slot = frame.slot(name)
        if isinstance(value, TaggedNumber):
            frame.set(registers(slot), (value.value, value.tag))
            frame.number(name, value.kinds, value.polynomial)
            return
        frame.set(registers(slot)[1], kinds.BLOCK)
        if in_place or isinstance(value, Large):
            if frame.variables.setdefault(name, value) != value:
                raise Declined
            if not is_named(variable):
                self._borrowed[value] = name
        elif (target := frame.matrix(name, value.rows, value.cols)) != value:
            if target in self._borrowed:
                raise Declined
            frame.copy_cells(target, value)

    def assign_result(self, variable: str, result: TaggedNumber | Small) -> None:
        """Nothing else holds a result, so a new variable needs no copy."""
        if isinstance(result, Small):
            self._frame.variables.setdefault(self.prefix + variable, result)
        self.assign(variable, result)

    def assign_updated(self, variable: str, update: Update, source: str, is_last_use: bool) -> None:
        """`source` is the variable that holds the update's target."""
        target = update.target
        if is_last_use:
            self.release([source])
        # A variable keeps its own place. A temporary has none yet, and takes over that of the matrix.
        place = self._frame.variables.get(self.prefix + variable, None if is_named(variable) else target)
        if is_last_use and place == target:
            update.write(target)
            if isinstance(target, Large):
                self.written.add(target)
            self.assign(variable, target, in_place=True)
        elif isinstance(target, Small):
            copy = self._frame.new_matrix(target.rows, target.cols)
            self._frame.copy_cells(copy, target)
            update.write(copy)
            self.assign(variable, copy)
        else:
            raise Declined

    def release(self, variables: Iterable[str]) -> None:
        released = {self.prefix + variable for variable in variables}
        self._borrowed = {held: name for held, name in self._borrowed.items() if name not in released}

    def share(self, values: Iterable[Given]) -> None:
        self.shared.update(value for value in values if isinstance(value, Large))
