"""The statements with which a compiled loop has Python run a step, or leaves it to Python to fail."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from dmlrun.execution.loops.frame import ANSWERED, CONTROL, FAILED, FUEL, POSITION, Declined, LoopFrame
from dmlrun.execution.loops.held import SPACE, Boxed, Growing, Held, Large, Size, SparseRows
from dmlrun.execution.loops.variables import Variables
from dmlrun.ir import plan
from dmlrun.ir.dataflow import outputs_of
from dmlrun.ir.graph import updates_in_place
from dmlrun_runtime.core import kinds
from dmlrun_runtime.jit.loop_ir import Call, Const, Expr, If, Jump, Name, Op

PYTHON = Name("python")  # the address of the function that serves requests
FUEL_LEFT = Name("fuel")  # a routine takes it and gives it back, or gives less than 0 if it has given up
POLL = -1  # the request that only lets Python see a Ctrl-C and show progress
DRAW_SEED = -2
GIVE_UP = Jump("return", Const(-1))
_NUMBER_TYPES = {word: kind for kind, word in kinds.VALUE_TYPES.items() if kind & kinds.NUMBER}


class Request(NamedTuple):
    """Work for Python. Each variable comes with its slot."""

    function: plan.Function
    inputs: list[tuple[Held, int]]
    outputs: list[tuple[Held, int]]


def alone(step: plan.Step) -> plan.Function:
    """It takes the variables that the step reads, and gives its outputs."""
    return _function(step._replace(last_use=frozenset()), step.kinds, step.outputs)


def _function(item: plan.Item, inputs: Iterable[str], outputs: Iterable[str] = ()) -> plan.Function:
    parameters = tuple(plan.Slot(name, kinds.ANY) for name in inputs)
    return plan.Function(
        "", "", parameters, tuple(plan.Slot(name, kinds.ANY, found=kinds.ANY) for name in outputs), (item,)
    )


class Requests:
    """A recursive function makes none. It gives up instead, and Python then runs its outermost call."""

    def __init__(self, frame: LoopFrame, variables: Variables, may_ask: bool) -> None:
        self.by_number: list[Request] = []
        self.has_effects = False  # whether the order of the requests may matter
        self.may_ask = may_ask
        self._frame = frame
        self._variables = variables

    def run(self, step: plan.Step) -> None:
        """Has Python run a step that has no native form."""
        if updates_in_place(step.op) or not self.may_ask:
            raise Declined  # Python would copy what it should update in place
        frame, before = self._frame, dict(self._frame.variables)
        touched = (before.get(self._variables.prefix + name) for name in (*step.kinds, *step.outputs))
        if any(isinstance(held, Growing) and held.is_list for held in touched):
            raise Declined  # it would no longer be the loop's own
        for output in outputs_of(step.instruction):
            name = self._variables.prefix + output.name
            if output.data_type == "SCALAR" and output.value_type in _NUMBER_TYPES:
                frame.number(name, _NUMBER_TYPES[output.value_type])
            elif not isinstance(frame.variables.setdefault(name, Boxed(name)), Boxed | Growing):
                raise Declined
        self.stand_in(step, before)
        self.has_effects = True
        self._variables.aliasing.share(held for held, _ in self.by_number[-1].inputs)

    def stand_in(self, step: plan.Step, before: Mapping[str, Held]) -> None:
        """Has Python run a step whose results already have their places. `before` are the variables that it reads."""
        frame = self._frame
        if not self.may_ask:
            frame.add(GIVE_UP)
            return
        names = [self._variables.prefix + name for name in step.outputs]
        outputs = [(frame.variables[name], frame.slot(name)) for name in names]
        if any(isinstance(getattr(held, "of", held), Large | SparseRows) for held, _ in outputs):
            raise Declined
        self.ask(self._prepared(alone(step), before, outputs))
        for output in outputs:
            frame.load(*output)

    def touch(self, growing: Growing) -> None:
        """Has Python read a variable, for which it appends what is staged."""
        reading = plan.Function("", "", (plan.Slot(growing.name, kinds.ANY),), (), ())
        self.ask(self._prepared(reading, self._frame.variables, []))
        self.has_effects = True

    def require(self, condition: Expr, item: plan.Step | plan.For) -> None:
        """Ends the loop unless a condition holds. Python then runs the step, or starts the loop, for the error."""
        frame = self._frame
        with frame.when(Call("unlikely", Op("Not", condition))):
            if self.may_ask:
                if isinstance(item, plan.Step):
                    function = alone(item)
                else:
                    names = dict.fromkeys(bound.name for bound in item.bounds if not bound.is_literal)
                    function = _function(item._replace(body=(), parallel=None), names)
                frame.set(CONTROL[FAILED], self._prepared(function, frame.variables, []))
            frame.add(GIVE_UP)

    def _prepared(self, function: plan.Function, variables: Mapping[str, Held], outputs: list[tuple[Held, int]]) -> int:
        names = [self._variables.prefix + slot.name for slot in function.parameters]
        if not all(name in variables for name in names):
            raise Declined
        inputs = [(variables[name], self._frame.slot(name)) for name in names]
        for each in inputs:
            self._frame.save(*each)
        self.by_number.append(Request(function, inputs, outputs))
        return len(self.by_number) - 1

    def ask(self, number: int) -> None:
        """The loop ends if Python has failed. The addresses only tell LLVM that Python uses these arrays."""
        self._frame.set(CONTROL[ANSWERED], 0)
        arrays = (CONTROL,) if number < 0 else (CONTROL, SPACE)
        self._frame.call("call_back", PYTHON, number, *(Call("address", array, 0) for array in arrays))
        self._frame.add(If(CONTROL[ANSWERED].eq(0), [GIVE_UP]))

    def spend(self, nanoseconds: Size, position: Expr | None = None) -> None:
        """Counts work that Python would have done, and polls now and then."""
        frame = self._frame
        frame.set(FUEL_LEFT, FUEL_LEFT - nanoseconds)
        with frame.when(Call("unlikely", FUEL_LEFT < 0)):
            frame.set(CONTROL[FUEL], FUEL_LEFT)
            if position:
                frame.set(CONTROL[POSITION], position)
            self.ask(POLL)
            frame.set(FUEL_LEFT, CONTROL[FUEL])
