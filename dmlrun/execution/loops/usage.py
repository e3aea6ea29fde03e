"""What a loop reads and sets, and roughly what an iteration costs in Python."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from dmlrun.ir import plan
from dmlrun.ir.dataflow import Single, Variable, outputs_of, singles
from dmlrun.ir.graph import updates_in_place
from dmlrun_generated.opcodes import TAGGED
from dmlrun_runtime.core import kinds, rates
from dmlrun_runtime.instructions.operands import Operand

Find: TypeAlias = Callable[[str, str], plan.Function]  # by namespace and name

# Nanoseconds.
SCALAR_STEP = round(0.6 * rates.PYTHON_STEP * 1e9)
CELL_STEP = round(2 * rates.PYTHON_STEP * 1e9)
MATRIX_STEP = round(rates.NUMPY_CALL / 2 * 1e9)
_SLOW_STEP = 2 * MATRIX_STEP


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
    if (
        step.op.link == "kernel"
        and step.op.effects
        and any(each.data_type == "MATRIX" for each in outputs_of(step.instruction))
    ):
        return 2 * _SLOW_STEP  # a draw
    if all(kinds.within(each, kinds.SCALAR) for each in step.kinds.values()):
        return SCALAR_STEP
    if step.op.link == "kernel" and step.op.fusion == "aggregate":
        return _SLOW_STEP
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


def callee_of(step: plan.Step, find: Find) -> plan.Function:
    return find(step.instruction.fields.namespace, step.instruction.fields.function)


def recurses(function: plan.Function, find: Find) -> bool:
    """Whether it calls itself, or a function that calls it. To look further would compile all that it might reach."""

    def calls(caller: plan.Function) -> list[plan.Step]:
        return [step for step in plan.steps(caller.body) if step.op.link == "call"]

    callers = (function, *(callee_of(step, find) for step in calls(function)))
    fields = (step.instruction.fields for caller in callers for step in calls(caller))
    return any((each.namespace, each.function) == (function.namespace, function.name) for each in fields)


class Append(NamedTuple):
    """A step that binds or pushes one piece to the variable that it also sets."""

    variable: str
    piece: Single
    is_in_front: bool
    by_column: bool | None  # None for a list


def append_of(step: plan.Step) -> Append | None:
    if step.op.name not in TAGGED["appends"]:
        return None
    operands = [single for source in step.sources.values() for single in singles(source)]
    target, by_column = Variable(step.outputs[0]), step.op.kernels[0].constants.get("by_column")
    if len(operands) != 2 or operands.count(target) != 1 or (by_column is None and operands[0] != target):
        return None
    at = operands.index(target)
    return Append(target.name, operands[1 - at], at == 1, by_column)


class Usage:
    def __init__(self, body: plan.Body) -> None:
        self.inputs: dict[str, None] = {}  # may be read before the body sets them
        self.assigned: dict[str, None] = {}
        self.updated: set[str] = set()  # in place, perhaps by a function
        self.appended: dict[str, Append] = {}
        self.reshaped: set[str] = set()  # otherwise than by appends at one end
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
                    if updates_in_place(item.op) or item.op.link == "call":
                        self.updated.update(
                            name for name in item.last_use if item.kinds.get(name, 0) & (kinds.BLOCK | kinds.LIST)
                        )
                    append = append_of(item)
                    first = append and self.appended.setdefault(append.variable, append)
                    if not (append and first and first.by_column == append.by_column and not append.is_in_front):
                        self.reshaped.update(item.outputs)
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


def only_read(function: plan.Function) -> set[str]:
    """Gives the parameters that a function neither sets nor returns."""
    changed = {*Usage(function.body).assigned, *(slot.name for slot in function.results)}
    return {slot.name for slot in function.parameters} - changed


class Region(NamedTuple):
    """What may move to machine code: the remaining iterations of a loop, or a call of a recursive function."""

    code: plan.While | plan.For | plan.Function
    usage: Usage
    inputs: list[str]
    outputs: list[str]

    @classmethod
    def of(cls, code: plan.While | plan.For | plan.Function) -> Region:
        if isinstance(code, plan.Function):
            results = [f"result {at}" for at in range(len(code.results))]
            return cls(code, Usage(()), [slot.name for slot in code.parameters], results)
        loop = code._replace(body=repeated(code.body))
        used = Usage((loop._replace(bounds=()) if isinstance(loop, plan.For) else loop,))
        return cls(loop, used, [*used.inputs], [*filter(is_named, used.assigned)])
