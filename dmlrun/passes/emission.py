"""Turns a function's regions into a plan's body. It works backwards, so it knows what is read later."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from math import isfinite
from typing import NamedTuple

from dmlrun.ir import control, plan
from dmlrun.ir.graph import Block, Const, Node, SourcePosition
from dmlrun.passes.hoisting import FirstTime, Hoisting
from dmlrun.passes.rewriting import rewritten
from dmlrun.passes.scheduling import BlockSchedule, freeing
from dmlrun_generated.factory import cp_instruction
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.convert import to_int
from dmlrun_runtime.core.errors import Place
from dmlrun_runtime.instructions.operands import literal_operand, variable_operand

Live = int  # a set of variables, as bits


class UseDef(NamedTuple):
    reads: Live  # before they are set
    sets: Live  # on every path


class Emitter:
    def __init__(self, numbers: Iterator[int], applied: Counter[str], keep_all: bool) -> None:
        self._numbers = numbers
        self._applied = applied
        self._keep_all = keep_all
        self._bits: dict[str, Live] = {}
        self._names: list[str] = []
        self._data: Live = 0  # the variables that are worth freeing
        self._summaries: dict[int, UseDef] = {}
        self._hoistings: dict[Block, Hoisting] = {}

    def live_set(self, names: Iterable[str]) -> Live:
        live = 0
        for name in names:
            if name not in self._bits:
                self._bits[name] = 1 << len(self._names)
                self._names.append(name)
            live |= self._bits[name]
        return live

    def body(self, regions: control.Regions, live: Live) -> tuple[plan.Body, Live]:
        """Returns the plan's items for some regions, and what is live before them."""
        backwards: list[plan.Body] = []
        for region in reversed(regions):
            items: plan.Body
            if isinstance(region, Block) and (name := next(filter(self._is_in(live), region.spare), None)):
                raise region.spare[name]
            match region:
                case Block() if region in self._hoistings:
                    items, live = self._hoisted_from(region, live, self._hoistings.pop(region))
                case Block():
                    schedule, live = self._block(region, live)
                    items = tuple(schedule.steps)
                case control.If():
                    items, live = self._if(region, live)
                case control.While():
                    items, live = self._while(region, live)
                case control.For():
                    items, live = self._for(region, live)
            backwards.append(items)
        return tuple(item for items in reversed(backwards) for item in items), live

    def _is_in(self, live: Live) -> Callable[[str], bool]:
        return lambda name: bool(live & self._bits.get(name, 0))

    def _is_kept(self, live: Live) -> Callable[[str], bool]:
        return (lambda name: True) if self._keep_all else self._is_in(live)

    def _block(self, block: Block, live: Live) -> tuple[BlockSchedule, Live]:
        return self._scheduled(rewritten(block, self._is_kept(live), self._applied), live)

    def _scheduled(self, block: Block, live: Live) -> tuple[BlockSchedule, Live]:
        schedule = BlockSchedule(block, self._is_kept(live), self._numbers)
        self._applied.update(step.group.idiom for step in schedule.steps if step.group and step.group.idiom)
        self._data |= self.live_set(name for name, known in schedule.reads.items() if known & ~kinds.SCALAR)
        return schedule, live & ~self.live_set(block.assigns) | self.live_set(schedule.reads)

    def _hoisted_from(self, block: Block, live: Live, hoisting: Hoisting) -> tuple[plan.Body, Live]:
        known = len(hoisting.variables)
        rest, first_times = hoisting.without_invariants(block, rewritten(block, self._is_kept(live), self._applied))
        live |= self.live_set(hoisting.variables[known:])
        schedule, before = self._scheduled(rest, live)
        items: list[plan.Item] = [*schedule.steps]
        after_effects = [0, *(at + 1 for at, step in enumerate(schedule.steps) if step.op.effects)]
        for each in reversed(first_times):
            items.insert(after_effects[each.effects_before], self._once(each, live))
        return tuple(items), before

    def _once(self, work: FirstTime, live: Live) -> plan.Once:
        test = plan.Test((), variable_operand(work.flag, kinds.BOOL), kinds.BOOL, work.position.place)
        return plan.Once(((test, tuple(self._block(work.block, live)[0].steps)),), ())

    def _test(self, test: control.Test, live: Live) -> tuple[plan.Test, Live]:
        schedule, live = self._block(test.block, live)
        return plan.Test(tuple(schedule.steps), schedule.outs[0], test.block.outs[0].kinds, test.place), live

    def _freed(self, before: Live, after: Live, place: Place) -> plan.Body:
        """Frees what only another path reads."""
        dead, names = 0 if self._keep_all else before & ~after & self._data, []
        while dead:
            names.append(self._names[dead.bit_length() - 1])
            dead ^= self._bits[names[-1]]
        return tuple(freeing(names, SourcePosition(place)))

    def _if(self, region: control.If, live: Live) -> tuple[plan.Body, Live]:
        otherwise, if_untaken = self.body(region.otherwise, live)
        branches: list[tuple[plan.Test, plan.Body]] = []
        for test, regions in reversed(region.branches):
            body, if_taken = self.body(regions, live)
            either = if_taken | if_untaken
            if not branches:
                otherwise = self._freed(either, if_untaken, test.place) + otherwise
            emitted, if_untaken = self._test(test, either)
            branches.append((emitted, self._freed(either, if_taken, test.place) + body))
        return (plan.If(tuple(reversed(branches)), otherwise),), if_untaken

    def _while(self, region: control.While, live: Live) -> tuple[plan.Body, Live]:
        at_head = live | self._summary([region]).reads
        # A test with no effects can be made twice, the first time to learn that the loop will run.
        hoisted, body, in_loop = self._loop_body(region, at_head, not region.test.block.has_effects)
        test, _ = self._test(region.test, in_loop)
        if hoisted:
            hoisted = (plan.If(((self._test(region.test, in_loop)[0], hoisted),), ()),)
        freed = self._freed(in_loop, live, test.place)
        return (*hoisted, *_raising_flags(body), plan.While(test, body), *freed), at_head

    def _loop_body(
        self, loop: control.While | control.For, at_head: Live, is_sure_to_run: bool
    ) -> tuple[plan.Body, plan.Body, Live]:
        """Returns what runs once before the first iteration, the body, and what is live throughout."""
        header = loop.test.block if isinstance(loop, control.While) else loop.bounds
        if not header.optimise or self._keep_all:
            return (), self.body(loop.body, at_head)[0], at_head
        hoisting = Hoisting(loop, is_sure_to_run, self._numbers, self._applied)
        self._hoistings |= dict.fromkeys(hoisting.blocks, hoisting)
        body, _ = self.body(loop.body, at_head)
        in_loop = at_head | self.live_set(hoisting.variables)
        return tuple(self._block(hoisting.before, in_loop)[0].steps), body, in_loop

    def _for(self, region: control.For, live: Live) -> tuple[plan.Body, Live]:
        statement = region.statement
        at_head = live | self._summary(region.body).reads & ~self.live_set([statement.variable])
        parallel = region.parallel(self._is_in(live)) if region.parallel else None
        at_head |= self.live_set(parallel.inputs if parallel else ())
        hoisted, body, in_loop = self._loop_body(region, at_head, _is_sure_to_run(region.bounds.outs))
        bounds, before = self._block(region.bounds, at_head)
        loop = plan.For(statement.variable, tuple(bounds.outs), body, statement.place, parallel)
        freed = self._freed(in_loop, live, statement.place)
        return (*bounds.steps, *hoisted, *_raising_flags(body), loop, *freed), before

    def _summary(self, regions: control.Regions) -> UseDef:
        reads = sets = 0
        for region in regions:
            if id(region) not in self._summaries:
                self._summaries[id(region)] = self._summarise(region)
            summary = self._summaries[id(region)]
            reads, sets = reads | summary.reads & ~sets, sets | summary.sets
        return UseDef(reads, sets)

    def _summarise(self, region: control.Region) -> UseDef:
        match region:
            case Block():
                return UseDef(self.live_set(region.reads), self.live_set(region.assigns))
            case control.While():
                return UseDef(self._summary([region.test.block, *region.body]).reads, 0)
            case control.For():
                inner = self._summary(region.body).reads & ~self.live_set([region.statement.variable])
                return UseDef(self._summary([region.bounds]).reads | inner, 0)
        reads, sets = self._summary(region.otherwise)
        for test, body in region.branches:
            branch = self._summary([test.block, *body])
            reads, sets = reads | branch.reads, sets & branch.sets
        return UseDef(reads, sets)


def _raising_flags(body: plan.Body) -> Iterator[plan.Step]:
    """Sets the flags of first iterations even if the loop will not run, as linked code reads them before its test."""
    for item in body:
        if isinstance(item, plan.Once):
            test, _ = item.branches[0]
            yield plan.Step(cp_instruction("assignvar", x=literal_operand(True), out=test.value), test.place, {})


def _is_sure_to_run(bounds: list[Node]) -> bool:
    """A loop with no step counts down if it must, but a bound that is not finite leaves it no iteration."""
    numbers = [float(each.value) for each in bounds if isinstance(each, Const) and each.kinds & kinds.NUMBER]
    if not all(map(isfinite, numbers)):
        return False
    if len(bounds) == 2:
        return all(isinstance(each, Const) or each.kinds == kinds.INT for each in bounds)
    if len(numbers) < 3:
        return False
    first, last, step = map(to_int, numbers)
    return (last - first) * step > 0
