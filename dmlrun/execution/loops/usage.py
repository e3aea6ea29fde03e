"""What a loop reads and sets, and roughly what an iteration costs in Python."""

from __future__ import annotations

from collections.abc import Iterable

from dmlrun.ir import plan
from dmlrun.ir.dataflow import outputs_of
from dmlrun.ir.graph import updates_in_place
from dmlrun_runtime.core import kinds, rates
from dmlrun_runtime.instructions.operands import Operand

# Nanoseconds.
SCALAR_STEP = round(0.6 * rates.PYTHON_STEP * 1e9)
CELL_STEP = round(2 * rates.PYTHON_STEP * 1e9)
MATRIX_STEP = round(rates.NUMPY_CALL / 2 * 1e9)


def is_named(name: str) -> bool:
    """Whether the script has this variable, and not only the plan."""
    return not name.startswith("_")


def repeated(body: plan.Body) -> plan.Body:
    """What is left of a loop's body after the first iteration."""
    return tuple(item for item in body if not isinstance(item, plan.Once))


def step_cost(step: plan.Step) -> int:
    if step.parts:
        return sum(map(step_cost, step.parts))
    if step.op.link not in ("kernel", "call"):
        return 0
    if all(kinds.within(each, kinds.SCALAR) for each in step.kinds.values()):
        return SCALAR_STEP
    return CELL_STEP if all(each.data_type == "SCALAR" for each in outputs_of(step.instruction)) else MATRIX_STEP


def iteration_cost(body: plan.Body) -> int:
    """Estimates an iteration without its inner loops, which count for themselves."""
    cost = SCALAR_STEP
    for item in repeated(body):
        if isinstance(item, plan.Step):
            cost += step_cost(item)
        elif isinstance(item, plan.If):
            bodies = [item.otherwise, *(test.steps + branch for test, branch in item.branches)]
            cost += sum(map(iteration_cost, bodies)) // len(bodies)
    return cost


class Usage:
    def __init__(self, body: plan.Body) -> None:
        self.inputs: dict[str, None] = {}  # may be read before the body sets them
        self.assigned: dict[str, None] = {}
        self.updated: set[str] = set()  # in place
        self._is_set: set[str] = set()  # at the present line. A branch is undone, so it costs what it sets
        self.sure = self._branch(body)  # set on every path

    def _read(self, operand: Operand) -> None:
        if not operand.is_literal and operand.name not in self._is_set:
            self.inputs[operand.name] = None

    def _branch(self, body: plan.Body, test: plan.Test | None = None, counter: Iterable[str] = ()) -> set[str]:
        """Gives the further variables that are sure to be set after it."""
        added = self._set(counter)
        if test:
            added |= self._visit(test.steps)
            self._read(test.value)
        added |= self._visit(body)
        self._is_set -= added
        return added

    def _set(self, names: Iterable[str]) -> set[str]:
        added = set(names) - self._is_set
        self._is_set |= added
        return added

    def _visit(self, body: plan.Body) -> set[str]:
        added: set[str] = set()
        for item in body:
            match item:
                case plan.Step():
                    self.inputs |= dict.fromkeys(name for name in item.kinds if name not in self._is_set)
                    if updates_in_place(item.op):
                        self.updated |= item.last_use
                    outputs = item.outputs
                    self.assigned |= dict.fromkeys(outputs)
                    added |= self._set(outputs)
                case plan.Once(branches=[(test, work)]):
                    self._read(test.value)
                    added |= self._visit(work)
                case plan.If():
                    outcomes = [self._branch(branch, test) for test, branch in item.branches]
                    added |= self._set(self._branch(item.otherwise).intersection(*outcomes))
                case plan.While():
                    self._branch(item.body, item.test)
                case plan.For():
                    for bound in item.bounds:
                        self._read(bound)
                    self.assigned[item.variable] = None
                    self._branch(item.body, counter=[item.variable])
        return added
