"""The most iterations of a while loop, found by running only the scalar steps that lead to its test."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from dmlrun.cli.site.approval.facts import UNKNOWN, Fact, constants
from dmlrun.cli.site.approval.steps import Variables, converted, fact_of
from dmlrun.execution.link import support
from dmlrun.ir import plan
from dmlrun.ir.dataflow import operand_source, outputs_of, variables_in
from dmlrun_runtime.core import kinds

_MOST_COUNTED = 2000  # beyond which a loop counts as having no bound


def outcomes(test: plan.Test, variables: Variables) -> set[object]:
    """The values that a condition can have, once its steps have run."""
    return {*converted(fact_of(operand_source(test.value), variables), support.holds).scalars} or {False, True}


class IterationBound:
    """For one loop. What a branch, a call or an inner loop sets is unknown."""

    def __init__(self, loop: plan.While, run: Callable[[plan.Step, Variables], None]) -> None:
        self._loop = loop
        self._run = run
        self._test, self._body = _unfused(loop.test.steps), _unfused(loop.body)
        self._scalar = [item for item in self._test + self._body if isinstance(item, plan.Step) and _is_scalar(item)]
        self._found: dict[tuple[object, ...], float] = {}

    def most(self, variables: Variables) -> float:
        _, names = self._slice(self._scalar)
        state = {name: Fact(variables[name].choices) for name in sorted(names) if name in variables}
        if (key := (*state.items(),)) not in self._found:
            self._found[key] = self._count(state)
        return self._found[key]

    def _slice(self, steps: list[plan.Step]) -> tuple[set[int], set[str]]:
        """Those of the steps, by id, that lead to the test, and the variables that they read."""
        kept, names = set[int](), {self._loop.test.value.name}
        while new := [step for step in steps if id(step) not in kept and names.intersection(step.outputs)]:
            kept.update(map(id, new))
            names.update(name for step in new for name in variables_in(step.sources))
        return kept, names

    def _count(self, state: Variables) -> float:
        # A counter that is only compared with something unknown would be followed to no end.
        trial, useful, scalar = dict(state), [], {*map(id, self._scalar)}
        for item in self._test + self._body:
            if isinstance(item, plan.Step) and id(item) in scalar:
                useful += [item] * all(trial.get(name, UNKNOWN).choices for name in variables_in(item.sources))
                self._run(item, trial)
            else:
                trial.update(_forgotten(item))
        kept, _ = self._slice(useful)
        test, body = ([x if id(x) in kept else _forgotten(x) for x in part] for part in (self._test, self._body))
        for count in range(_MOST_COUNTED):
            before = dict(state)
            self._perform(test, state)
            if True not in outcomes(self._loop.test, state):
                return count
            self._perform(body, state)
            if state == before:
                break
        return inf

    def _perform(self, actions: list[plan.Item | Variables], state: Variables) -> None:
        for action in actions:
            if isinstance(action, plan.Step):
                self._run(action, state)
            elif isinstance(action, dict):
                state.update(action)


def _unfused(body: plan.Body) -> list[plan.Item]:
    return [part for item in body for part in (item.parts if isinstance(item, plan.Step) and item.parts else (item,))]


def _is_scalar(step: plan.Step) -> bool:
    is_plain = step.op.link in ("kernel", "copy", "move") and not step.op.effects
    return is_plain and all(kinds.within(each, kinds.SCALAR) for each in step.kinds.values())


def _forgotten(item: plan.Item) -> Variables:
    """All that an item sets becomes unknown, but a boolean still has only two values."""
    found = {each.variable: UNKNOWN for each in plan.items((item,)) if isinstance(each, plan.For)}
    for step in plan.steps((item,)):
        for output in outputs_of(step.instruction):
            found[output.name] = constants([False, True]) if output.value_type == "BOOLEAN" else UNKNOWN
    return found
