"""Writes the Python for a function of a plan, with its branches and loops. DML's variables become its locals."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

from dmlrun.execution.link import support
from dmlrun.execution.link.code import Code, LoopSign, Origin
from dmlrun.execution.link.concatenation import chain_at, concatenates, write_chain
from dmlrun.execution.link.context import Clock, LinkContext
from dmlrun.execution.link.kernel_calls import expression_of
from dmlrun.execution.link.owning import Flags
from dmlrun.execution.link.steps import StepWriter, declared_as
from dmlrun.execution.loops.gpu import hand_over
from dmlrun.execution.loops.hot import HotLoop
from dmlrun.execution.loops.linking import timing, write_call_hand_over, write_count, write_hand_over
from dmlrun.execution.loops.usage import MATRIX_STEP, iteration_cost, recurses
from dmlrun.ir import plan
from dmlrun.ir.dataflow import operand_source
from dmlrun.passes.ownership import Ownership
from dmlrun.passes.repetition import Repetition
from dmlrun_runtime.core import kinds, rates
from dmlrun_runtime.core.errors import Place

_SLOW_ITERATION = 2 * MATRIX_STEP
_INNER = 1.25  # how much longer an inner loop waits to be compiled


class FunctionWriter:
    """Writes one function. If it `hands_over`, flags of ownership follow its arguments and its results."""

    def __init__(
        self, linker: LinkContext, function: plan.Function, hands_over: bool = False, reuses: bool = True
    ) -> None:
        self._linker = linker
        self._function = function
        self._code = Code(linker.namespace, function.name)
        self._hands_over = hands_over
        may_detach = not linker.tracing  # a copy would have no trace
        self._flags = Flags(self._code, Ownership(function, hands_over, linker.find), may_detach)
        repetition = Repetition(function, runs_once=not function.name) if reuses and linker.reuse else None
        self._steps = StepWriter(linker, self._code, self._flags, repetition)
        self._clocks: list[Clock | HotLoop] = [linker.clock]
        self._patience = _INNER if function.name else 1.0  # of a loop at the present line

    def define(self, name: str) -> None:
        code, function = self._code, self._function
        with code.block(f"def {name}({self._parameters()})"):
            given = {slot.name: f"owned{at}" for at, slot in enumerate(function.parameters) if self._hands_over}
            for variable in sorted(self._flags.ownership.flagged):
                self._flags.set(variable, given.get(variable, "False"))
            self._begin()
            with self._recursion():
                self._body(function.body)
            for result in function.results:
                self._cast(result, f"the result {result.name} of {function.name}()")
            code.line(f"return {self._results()}")
        code.define()

    @contextmanager
    def _recursion(self) -> Iterator[None]:
        """Opens the body of a function, which may move to machine code at any call if it is recursive."""
        code, linker, function = self._code, self._linker, self._function
        if not (linker.compiles_loops and function.name and function.results and recurses(function, linker.find)):
            yield
            return
        hot = linker.hot_functions.setdefault(id(function), HotLoop(function, 1.0, linker))
        place = next(plan.steps(function.body)).place
        self._clocks.append(hot)  # a deeper call must see the work of those that have not ended
        run = hot if linker.profile is None else linker.profile.loop_counter(place).timed(hot)
        code.origin = Origin(place)
        with timing(code, hot, linker.clock) as spent:
            write_count(code, self._clocks, function.body)
            write_call_hand_over(code, hot, run, spent, self._hands_over)
            yield

    def _parameters(self) -> str:
        slots = self._function.parameters
        flags = (f"owned{at}" for at in range(len(slots) * self._hands_over))
        return ", ".join([*(self._code.local(each.name) for each in slots), *flags])

    def _begin(self) -> None:
        for parameter in self._function.parameters:
            if parameter.default is not None:
                with self._code.block(f"if {self._code.local(parameter.name)} is None"):
                    self._body(parameter.default)
                    self._cast(parameter, f"the default of {parameter.name}")

    def _results(self) -> str:
        names = [result.name for result in self._function.results]
        results = [*map(self._code.local, names), *map(self._flags.of, names * self._hands_over)]
        return f"({''.join(each + ', ' for each in results)})"

    def _cast(self, slot: plan.Slot, what: str) -> None:
        """Emits a slot's cast, which also reports, at the slot's declaration, a result that was never set."""
        code = self._code
        code.origin = Origin(slot.place)
        local = code.local(slot.name)
        if slot.optional:
            code.line(f"try: {local} = {local}")
            code.line(f"except NameError: {local} = None")
        else:
            code.line(f"{local} = {declared_as(code, local, slot.found, slot.declared, what)}")

    def _body(self, body: plan.Body) -> None:
        items = enumerate(body)
        for at, item in items:
            match item:
                case plan.Step() if not self._linker.profile and len(chain := chain_at(body, at)) > 1:
                    self._code.origin = Origin(item.place, item.calls)
                    write_chain(self._code, chain)
                    for _ in chain[1:]:
                        next(items)
                case plan.Step():
                    self._steps.write(item, body[at - 1] if at else None, body[at + 1 : at + 3])
                case plan.If():
                    self._if(item)
                case plan.While():
                    self._while(item)
                case plan.For():
                    self._for(item)

    def _condition(self, test: plan.Test) -> str:
        self._body(test.steps)
        self._code.origin = Origin(test.place)
        value = expression_of(self._code, operand_source(test.value))
        return value if kinds.within(test.kinds, kinds.NUMBER) else self._code.call(support.holds, value)

    def _if(self, item: plan.If) -> None:
        """A chain stays flat, with a flag, since Python limits how deep blocks nest."""
        code = self._code
        (test, body), *others = item.branches
        pending = code.scratch()
        if others:
            code.line(f"{pending} = False")
        with code.block(f"if {self._condition(test)}"):
            self._body(body)
        if others:
            code.line(f"else: {pending} = True")
        for test, body in others:
            with code.block(f"if {pending}"), code.block(f"if {self._condition(test)}"):
                code.line(f"{pending} = False")
                self._body(body)
        with code.block(f"if {pending}" if others else "else"):
            self._body(item.otherwise)

    def _while(self, item: plan.While) -> None:
        """Emits a while loop, which counts its iterations for progress only where they far outweigh the counting."""
        code = self._code
        count, is_slow = code.scratch(), iteration_cost(item.body) >= _SLOW_ITERATION
        header = f"for {count} in {code.call(itertools.count)}" if is_slow else "while True"
        with self._loop(item, header, item.test.place, count):
            code.line(f"if not {self._condition(item.test)}: break")
            self._body(item.body)

    def _for(self, item: plan.For) -> HotLoop | None:
        code = self._code
        if item.parallel:
            from dmlrun.execution.parfor.linking import write_parfor

            if self._linker.tracing:
                item = item._replace(parallel=item.parallel._replace(worker=None))
            write_parfor(code, self._flags, item, self._for, self._linker)
            return None
        code.origin = Origin(item.place)
        bounds = (expression_of(code, operand_source(bound)) for bound in item.bounds)
        variable, span = code.local(item.variable), code.scratch()
        code.line(f"{span} = {code.call(support.loop_range, *bounds)}")
        with self._loop(item, f"for {variable} in ({span}_rest := iter({span}))", item.place, variable, span) as hot:
            self._body(item.body)
        return hot

    @contextmanager
    def _loop(
        self, loop: plan.While | plan.For, header: str, place: Place, variable: str, span: str = ""
    ) -> Iterator[HotLoop | None]:
        """Opens the body of a loop, which may move to machine code before any iteration."""
        code, linker, patience = self._code, self._linker, self._patience
        may_compile = linker.compiles_loops and not _is_mostly_text(loop.body)
        hot = HotLoop(loop, patience, linker) if may_compile else None
        self._patience = max(patience, _INNER)

        def position(variables: Mapping[str, Any]) -> int | None:
            if running := hot and hot.running:
                return running.position if span else None
            return value if type(value := variables.get(variable)) is int else None

        code.origin = Origin(place)
        with (
            timing(code, hot, linker.clock) if hot else nullcontext("") as spent,
            code.inside(LoopSign(place, "for" if span else "while", span, position)),
            code.block(header),
        ):
            if hot and isinstance(loop, plan.For) and not code.namespace.stays_here and hand_over.may_record(loop):
                recorded = hand_over.GpuLoop(hot, loop, linker)
                run = recorded if linker.profile is None else linker.profile.loop_counter(place, "GPU").timed(recorded)
                hand_over.write(code, self._flags, recorded, hot, run, variable, span, f"{span}_rest")
            if hot:
                run = hot if linker.profile is None else linker.profile.loop_counter(place).timed(hot)
                write_count(code, self._clocks, loop.body)
                write_hand_over(code, self._flags, hot, run, spent, loop.body, *((variable, span) if span else ()))
            yield hot
        self._patience = patience


def _is_mostly_text(body: plan.Body) -> bool:
    """Whether machine code would lose more by asking Python for each string than it could gain. It needs no clock."""
    is_flat = all(isinstance(item, plan.Step | plan.If) for item in plan.items(body))
    calls = any(step.op.link == "call" for step in plan.steps(body))
    return is_flat and not calls and sum(map(concatenates, body)) * rates.ASK_PYTHON * 1e9 > iteration_cost(body)
