"""The statements with which a compiled loop has Python run a step."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from dmlrun.execution.loops.frame import ANSWERED, SPACE, Boxed, Declined, Held, LoopFrame
from dmlrun.execution.loops.variables import Variables
from dmlrun.ir import plan
from dmlrun.ir.dataflow import outputs_of
from dmlrun.ir.graph import updates_in_place
from dmlrun_runtime.core import kinds
from dmlrun_runtime.jit.loop_ir import If, Jump, Name

PYTHON = Name("python")  # the address of the function that serves requests
POLL = -1  # the request that only lets Python see a Ctrl-C and show progress
_NUMBER_TYPES = {word: kind for kind, word in kinds.VALUE_TYPES.items() if kind & kinds.NUMBER}


class Request(NamedTuple):
    """A step for Python to run. Each variable comes with its slot."""

    step: plan.Step
    inputs: dict[str, tuple[Held, int]]
    outputs: list[tuple[Held, int]]


def alone(step: plan.Step) -> plan.Function:
    """It takes the variables that the step reads, and gives its outputs."""
    parameters = tuple(plan.Slot(name, kinds.ANY) for name in step.kinds)
    results = tuple(plan.Slot(name, kinds.ANY, found=kinds.ANY) for name in step.outputs)
    return plan.Function("", "", parameters, results, (step._replace(last_use=frozenset()),))


class Requests:
    def __init__(self, frame: LoopFrame, variables: Variables) -> None:
        self.by_number: list[Request] = []
        self._frame = frame
        self._variables = variables

    def run(self, step: plan.Step) -> None:
        """Has Python run a step that has no native form."""
        if updates_in_place(step.op):
            raise Declined  # Python would copy what it should update in place
        frame, before = self._frame, dict(self._frame.variables)
        for output in outputs_of(step.instruction):
            name = self._variables.prefix + output.name
            if output.data_type == "SCALAR" and output.value_type in _NUMBER_TYPES:
                frame.number(name, _NUMBER_TYPES[output.value_type])
            elif frame.variables.setdefault(name, Boxed(name)) != Boxed(name):
                raise Declined
        self.stand_in(step, before)
        self._variables.share(held for held, _ in self.by_number[-1].inputs.values())

    def stand_in(self, step: plan.Step, before: Mapping[str, Held]) -> None:
        """Has Python run a step whose results already have their places. `before` are the variables that it reads."""
        frame, prefix = self._frame, self._variables.prefix
        if not all(prefix + name in before for name in step.kinds):
            raise Declined
        inputs = {name: (before[prefix + name], frame.slot(prefix + name)) for name in step.kinds}
        names = [prefix + name for name in step.outputs]
        outputs = [(frame.variables[name], frame.slot(name)) for name in names]
        self.by_number.append(Request(step, inputs, outputs))
        frame.save(slot for _, slot in inputs.values())
        self.ask(len(self.by_number) - 1)
        frame.load(slot for _, slot in outputs)

    def ask(self, number: int) -> None:
        """The loop ends if Python has failed."""
        self._frame.set(SPACE[ANSWERED], 0.0)
        self._frame.call("call_back", PYTHON, number)
        self._frame.add(If(SPACE[ANSWERED].eq(0.0), [Jump("return")]))
