"""Decides which updates may write in place, from what the spec says that each opcode views and updates.

A variable *owns* its value if nothing outside its function's variables can reach the cells: no caller, and no table
that a kernel keeps. That depends on the path taken, so linked code has a flag for each variable that an update may
depend on. Which other variables *may* share the cells is found here, and only those are compared at run time.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from dmlrun.ir import plan
from dmlrun.ir.dataflow import input_key, variables_in
from dmlrun.ir.graph import producer, updates_in_place
from dmlrun_runtime.core import kinds

_Aliases: TypeAlias = frozenset[tuple[str, str]]  # each pair of variables that may share cells, in both orders


class ResultOrigin(Enum):
    """Where a step's result comes from, which says whether its variable then owns it."""

    NEW = auto()  # it does
    VIEW = auto()  # if the variables that it views do
    JOIN = auto()  # if it is a dense matrix, and each operand whose cells it turns out to share does
    CALL = auto()  # the callee says
    UNKNOWN = auto()  # it does not


_VIEWING = ResultOrigin.VIEW, ResultOrigin.JOIN


class Effect(NamedTuple):
    """What a step does to the variables that hold more than a scalar."""

    results: dict[str, ResultOrigin]
    viewed: tuple[str, ...] = ()  # whose cells the results may share
    given_up: tuple[str, ...] = ()  # which the step, or the function that it calls, may write to
    freed: Collection[str] = ()


class Ownership:
    """What one function owns. If it `hands_over`, flags travel with its arguments and its results."""

    def __init__(self, function: plan.Function, hands_over: bool, find: Callable[[str, str], plan.Function]) -> None:
        self._find = find
        self._effects: dict[int, Effect] = {}
        self._aliases: dict[int, _Aliases] = defaultdict(frozenset)  # before a step, and at the top of a loop's body
        self.flagged: set[str] = {slot.name for slot in function.results} if hands_over else set()
        items = [item for body in function.bodies() for item in plan.items(body)]
        steps = [item for item in items if isinstance(item, plan.Step)]
        updates = [step for step in steps if updates_in_place(step.op)]
        self.updated = {name for step in updates for name in (*_variables_of(step, ["x"]), *step.outputs)}  # in place
        self.flagged.update(name for step in steps for name in self._written_by(step))
        self.flagged.update(*(item.parallel.results for item in items if isinstance(item, plan.For) and item.parallel))
        if not self.flagged:
            return
        self._effects = {id(step): _effect_of(step) for step in steps}
        # A flag is made from those of what its variable views, and of what its function was given.
        sources: dict[str, set[str]] = defaultdict(set)
        neighbours: dict[str, set[str]] = defaultdict(set)
        for results, viewed, given_up, _ in self._effects.values():
            for name, origin in results.items():
                sources[name].update(given_up if origin is ResultOrigin.CALL else viewed if origin in _VIEWING else ())
            for name in (*results, *viewed):
                neighbours[name].update(results, viewed)
        self.flagged = _reached(self.flagged, sources)
        self._watched = _reached(self.flagged, neighbours)  # which could ever share cells with a flagged variable
        aliases: _Aliases = frozenset()
        for body in function.bodies():
            aliases |= self._after(body, aliases)

    def effect(self, step: plan.Step) -> Effect | None:
        """Returns a step's effect on the ownership flags, or None if it sets no flag and needs none."""
        effect = self._effects.get(id(step))
        return effect if effect and not self.flagged.isdisjoint([*effect.results, *effect.given_up]) else None

    def aliases(self, name: str, where: plan.Step | plan.Body) -> list[str]:
        """Returns the variables that may share a variable's cells before a step, or at the top of a loop's body."""
        return sorted(other for each, other in self._aliases[id(where)] if each == name)

    def _written_by(self, step: plan.Step) -> Iterable[str]:
        """A callee that calls others counts too, since to look further would compile all that it might reach."""
        op, fields = step.op, step.instruction.fields
        if not step.last_use or not (op.link == "call" or updates_in_place(op)):
            return ()
        if op.link == "call":
            inner = (each.op for each in plan.steps(self._find(fields.namespace, fields.function).body))
            if not any(each.link == "call" or updates_in_place(each) for each in inner):
                return ()
        return _effect_of(step).given_up

    def _after(self, body: plan.Body, aliases: _Aliases) -> _Aliases:
        for item in body:
            if isinstance(item, plan.Step):
                aliases = self._after_step(item, aliases)
            elif isinstance(item, plan.If):
                ends = []
                for test, branch in item.branches:
                    aliases = self._after(test.steps, aliases)
                    ends.append(self._after(branch, aliases))
                aliases = self._after(item.otherwise, aliases).union(*ends)
            else:
                aliases = self._after_loop(item.test.steps if isinstance(item, plan.While) else (), item.body, aliases)
        return aliases

    def _after_loop(self, test: plan.Body, body: plan.Body, aliases: _Aliases) -> _Aliases:
        top = self._aliases[id(body)] | aliases
        while not (end := self._after(body, tested := self._after(test, top))) <= top:
            top |= end
        self._aliases[id(body)] = top
        return top | tested

    def _after_step(self, step: plan.Step, aliases: _Aliases) -> _Aliases:
        results, viewed, given_up, freed = self._effects[id(step)]
        if given_up:
            self._aliases[id(step)] |= aliases
        if self._watched.isdisjoint(results) and self._watched.isdisjoint(freed):
            return aliases
        gone = {*results, *freed}
        shared = {*viewed, *(other for each, other in aliases if each in viewed)} - gone | results.keys()
        pairs = {(name, other) for name in results for other in shared if other != name}
        return frozenset(pair for pair in aliases if gone.isdisjoint(pair)) | pairs | {pair[::-1] for pair in pairs}


def _reached(start: Iterable[str], edges: dict[str, set[str]]) -> set[str]:
    found, pending = set(start), [*start]
    while pending:
        pending += (new := edges[pending.pop()] - found)
        found |= new
    return found


def _effect_of(step: plan.Step) -> Effect:
    op, outputs, freed = step.op, step.outputs, step.last_use
    if op.link == "remove":
        return Effect({}, freed=[*variables_in(step.sources)])
    held = tuple(name for name, known in step.kinds.items() if not kinds.within(known, kinds.SCALAR))
    if step.group:
        are_new = (producer(out).op.views == () or not out.kinds & ~kinds.SCALAR for out in step.group.outputs)  # type: ignore[attr-defined]
        origins = [ResultOrigin.NEW if is_new else ResultOrigin.UNKNOWN for is_new in are_new]
        return Effect(dict(zip(outputs, origins, strict=False)), held if ResultOrigin.UNKNOWN in origins else ())
    if op.link == "call":
        passed = [argument.operand.name for argument in step.instruction.fields.arguments]
        once = tuple(name for name in held if name in freed and passed.count(name) == 1)
        return Effect(dict.fromkeys(outputs, ResultOrigin.CALL), held, once, freed)
    if op.link in ("copy", "move"):
        return Effect(dict.fromkeys(outputs, ResultOrigin.VIEW), held, freed=held if op.link == "move" else freed)
    if op.kernels and all(kinds.within(each, kinds.SCALAR) for kernel in op.kernels for each in kernel.results):
        return Effect({}, freed=[*outputs, *freed])
    if updates_in_place(op):  # a frame's result still views its other columns, whereas a list lends its items
        target = _variables_of(step, ["x"])
        is_apart = all(kinds.within(step.kinds[name], kinds.MATRIX | kinds.LIST) for name in target)
        given_up = tuple(name for name in target if name in freed)
        return Effect(dict.fromkeys(outputs, ResultOrigin.NEW), () if is_apart else held, given_up, freed)
    if op.views is None:
        return Effect(dict.fromkeys(outputs, ResultOrigin.UNKNOWN), held, freed=freed)
    viewed = tuple(name for name in _variables_of(step, op.views) if name in held)
    if any(isinstance(step.sources.get(input_key(name)), list) for name in op.views):
        return Effect(dict.fromkeys(outputs, ResultOrigin.JOIN), viewed, freed=freed)
    return Effect(dict.fromkeys(outputs, ResultOrigin.VIEW if viewed else ResultOrigin.NEW), viewed, freed=freed)


def _variables_of(step: plan.Step, fields: Iterable[str]) -> list[str]:
    sources = step.sources if fields else {}
    return [*variables_in({key: sources[key] for key in map(input_key, fields) if key in sources})]
