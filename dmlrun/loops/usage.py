"""What a loop reads and sets, and roughly what an iteration costs in Python."""

from __future__ import annotations

from dmlrun import plan
from dmlrun.sources import outputs_of
from dmlrun_runtime import kinds
from dmlrun_runtime.instructions.operands import Operand

# Nanoseconds.
SCALAR_STEP = 60
MATRIX_STEP = 1000
CELL_STEP = 200


def step_cost(step: plan.Step) -> int:
    if step.parts:
        return sum(map(step_cost, step.parts))
    if step.instruction.op.link not in ("kernel", "call"):
        return 0
    if all(kinds.within(each, kinds.SCALAR) for each in step.kinds.values()):
        return SCALAR_STEP
    return CELL_STEP if all(each.data_type == "SCALAR" for each in outputs_of(step.instruction)) else MATRIX_STEP


def iteration_cost(body: plan.Body) -> int:
    """Without its inner loops, which count for themselves."""
    cost = SCALAR_STEP
    for item in body:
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
        self.sure = self._visit(body, set())  # set on every path

    def _read(self, operand: Operand, is_set: set[str]) -> None:
        if not operand.is_literal and operand.name not in is_set:
            self.inputs[operand.name] = None

    def _visit(self, body: plan.Body, before: set[str]) -> set[str]:
        """Gives the variables that are sure to be set afterwards."""
        is_set = set(before)
        for item in body:
            match item:
                case plan.Step():
                    self.inputs |= dict.fromkeys(name for name in item.kinds if name not in is_set)
                    if any("owned" in kernel.context for kernel in item.instruction.op.kernels):
                        self.updated |= item.last_use
                    outputs = [output.name for output in outputs_of(item.instruction)]
                    self.assigned |= dict.fromkeys(outputs)
                    is_set.update(outputs)
                case plan.If():
                    outcomes = [self._visit(branch, self._test(test, is_set)) for test, branch in item.branches]
                    is_set = self._visit(item.otherwise, is_set).intersection(*outcomes)
                case plan.While():
                    self._visit(item.body, self._test(item.test, is_set))
                case plan.For():
                    for bound in item.bounds:
                        self._read(bound, is_set)
                    self.assigned[item.variable] = None
                    self._visit(item.body, is_set | {item.variable})
        return is_set

    def _test(self, test: plan.Test, before: set[str]) -> set[str]:
        is_set = self._visit(test.steps, before)
        self._read(test.value, is_set)
        return is_set
