"""Finds the steps of a function that may meet the same operands again in one run, and so reuse their results."""

from __future__ import annotations

from dmlrun.ir import plan
from dmlrun.ir.graph import updates_in_place
from dmlrun_generated.opcodes import TAGGED
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.views import views_of


class Repetition:
    """It only guesses: a wrong guess costs time, and never changes an answer."""

    def __init__(self, function: plan.Function, runs_once: bool) -> None:
        self._lasting: dict[int, frozenset[str]] = {}
        self._fresh: set[str] = set()  # variables whose values are new in every iteration
        self._made: set[str] = set()  # variables whose values may not outlive this iteration or call
        self._follow(function.body, may_repeat=not runs_once)

    def lasting_operands(self, step: plan.Step) -> frozenset[str] | None:
        """Returns the operands that outlive the step's loop or call, or None if the step cannot repeat."""
        return self._lasting.get(id(step))

    def _follow(self, body: plan.Body, may_repeat: bool) -> None:
        for item in body:
            match item:
                case plan.Step():
                    self._step(item, may_repeat)
                case plan.If():
                    for test, branch in item.branches:
                        self._follow(test.steps + branch, may_repeat)
                    self._follow(item.otherwise, may_repeat)
                case plan.While() | plan.For():
                    carried, made = _carried(item), self._made
                    self._fresh |= carried
                    self._made = made if may_repeat else set()
                    self._follow(item.body, may_repeat=True)
                    self._fresh -= carried
                    self._made |= made

    def _step(self, step: plan.Step, may_repeat: bool) -> None:
        data = _data_of(step)
        is_fresh = bool(data & self._fresh) or (step.op.effects and step.op.link != "call")
        if may_repeat and data and not is_fresh and _computes(step):
            self._lasting[id(step)] = frozenset(data - self._made)
        is_made = bool(data & self._made) or step.op.link not in ("copy", "move")
        for names, joins in ((self._fresh, is_fresh), (self._made, is_made)):
            (names.update if joins else names.difference_update)(step.outputs)


def _data_of(step: plan.Step) -> set[str]:
    return {name for name, found in step.kinds.items() if found & ~kinds.SCALAR}


def _computes(step: plan.Step) -> bool:
    """Whether a step makes new values from its operands, and does nothing else."""
    if step.op.link not in ("kernel", "fused") or step.op.effects or _updates(step) or not step.outputs:
        return False
    if step.op.name in TAGGED["picks_cells"]:  # which is quicker than a look-up
        return False
    return step.op.link == "fused" or not any(views_of(kernel.load()) for kernel in step.candidates())


def _updates(step: plan.Step) -> bool:
    return updates_in_place(step.op) or any(map(_updates, step.parts))


def _carried(loop: plan.While | plan.For) -> set[str]:
    """Returns the variables that an iteration reads and then sets."""
    read_first: set[str] = set()
    assigned: set[str] = set()
    for step in plan.steps((loop,)):
        if step.op.link != "remove":
            read_first |= _data_of(step) - assigned
            assigned.update(step.outputs)
    return read_first & assigned
