"""Writes the native source of a loop: its control flow, its steps, and the functions that it calls."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from dmlrun.execution.loops import usage
from dmlrun.execution.loops.frame import (
    POLL_EVERY,
    POSITION,
    WORK,
    Declined,
    Frame,
    Given,
    Large,
    Number,
    Small,
    Unsupported,
    kinds_of,
)
from dmlrun.execution.loops.requests import POLL, Requests
from dmlrun.execution.loops.variables import Likeness, Variables, is_named
from dmlrun.execution.loops.writers import scalars, writer_for
from dmlrun.execution.loops.writers.step import Step, Update
from dmlrun.ir import plan
from dmlrun.ir.dataflow import InputSource, Variable, inputs_of, operand_source, outputs_of, singles, variables_in
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import Call
from dmlrun_runtime.core.values import Value

_REQUEST_COST = 8000  # nanoseconds
_ITERATIONS = 10  # a guess, for an inner loop
_MOST_STEPS = 600
_CASTS = {kinds.FLOAT: scalars.to_double, kinds.BOOL: scalars.to_boolean}


class Translation:
    """The function takes `python, space, first, stop, step`, and then each large matrix with its steps and sizes."""

    def __init__(
        self,
        loop: plan.While | plan.For,
        used: usage.Usage,
        inputs: Mapping[str, tuple[Likeness, Value]],
        find: Callable[[str, str], plan.Function],
    ) -> None:
        self.frame = frame = Frame()
        self.variables = Variables(frame)
        self.requests = Requests(frame, self.variables)
        self._find = find
        self._calls: tuple[Call, ...] = ()  # that are being inlined, innermost first
        self._steps = 0
        self._always = True  # whether every iteration of the innermost loop comes here
        self._gain = 0  # the nanoseconds that such an iteration saves
        self._position = ""  # of the outermost loop
        for name, (likeness, value) in inputs.items():
            self.variables.declare_input(name, likeness, value, is_invariant=name not in used.assigned)
        self.inputs = dict(frame.variables)
        self._loop(loop, "first, stop, step")
        if self._gain <= 0 or self.variables.written & self.variables.shared:
            raise Declined
        self.text = self._function()

    def _function(self) -> str:
        large = [held.number for held in self.inputs.values() if isinstance(held, Large)]
        parameters = "".join(f", a{n}, down{n}, along{n}, rows{n}, cols{n}" for n in large)
        whole, slots = Frame(), self.frame.slots
        whole.line(f"work, poll = 0, int(space[{POLL_EVERY}])")
        whole.load(slots.values())
        whole.lines += self.frame.lines
        whole.save(slot for name, slot in slots.items() if is_named(name))
        whole.line(f"space[{WORK}] = work")
        return "\n ".join([f"def loop(python, space, first, stop, step{parameters}) -> None:", *whole.lines])

    def _body(self, body: plan.Body) -> None:
        for item in body:
            match item:
                case plan.Step():
                    self._step(item)
                case plan.If():
                    self._if(item)
                case plan.While():
                    self._loop(item)
                case plan.For():
                    self._loop(item, self._range(item))

    def _range(self, loop: plan.For) -> str:
        """As `support.loop_range`."""
        if loop.parallel:
            raise Declined
        frame, bounds = self.frame, [*map(self.variables.number, loop.bounds)]
        first, last, stride, stop = (frame.fresh("bound") for _ in range(4))
        for name, bound in zip((first, last, stride), bounds, strict=False):
            frame.line(f"{name} = int(whole(clamped({bound.text})))")
        if len(bounds) == 2:
            frame.line(f"{stride} = 1 if {first} <= {last} else -1")
        elif not frame.is_fixed(bounds[2].whole) or frame.fixed(bounds[2].whole) == 0:
            raise Declined  # Python has the error for a step of 0
        frame.line(f"{stop} = {last} + (1 if {stride} > 0 else -1)")
        for bound in bounds[:2]:  # NaN or an infinity leaves no iteration
            frame.line(f"if ({bound.text}) * 0.0 != 0.0: {stop} = {first}")
        return f"{first}, {stop}, {stride}"

    def _loop(self, loop: plan.While | plan.For, bounds: str = "") -> None:
        frame, always, gain = self.frame, self._always, self._gain
        self._always, self._gain = True, 0
        changed = [self.variables.prefix + name for name in usage.Usage((loop,)).assigned]
        frame.forget(changed)
        counter, stop, stride = (frame.fresh("n") for _ in range(3))
        self._position = self._position or (f"{counter} - {stride}" if isinstance(loop, plan.For) else "0")
        if isinstance(loop, plan.For):
            frame.line(f"{counter}, {stop}, {stride} = {bounds}")
            with frame.block(f"while {counter} < {stop} if {stride} > 0 else {counter} > {stop}"):
                self.variables.assign(loop.variable, Number(counter, str(kinds.INT), kinds.INT))
                frame.line(f"{counter} += {stride}")
                self._iteration(loop.body)
        else:
            with frame.block("while True"):
                frame.line(f"if {self._test(loop.test)} == 0.0: break")
                self._iteration(loop.body)
        frame.forget(changed)
        if self._gain < 0:
            raise Declined
        self._always, self._gain = always, gain + _ITERATIONS * self._gain

    def _iteration(self, body: plan.Body) -> None:
        frame = self.frame
        self._body(body)
        frame.line(f"work += {usage.iteration_cost(body)}")
        with frame.block("if work > poll"):
            frame.line(f"space[{POSITION}] = {self._position}")
            self.requests.ask(POLL)
            frame.line(f"poll = work + int(space[{POLL_EVERY}])")

    def _if(self, item: plan.If) -> None:
        frame, always = self.frame, self._always
        pending, changed = frame.fresh("pending"), set()
        frame.line(f"{pending} = True")
        arms: list[tuple[plan.Test | None, plan.Body]] = [*item.branches, (None, item.otherwise)]
        for test, body in arms:
            before = dict(frame.variables)
            with frame.block(f"if {pending}"), frame.block(f"if {self._test(test) if test else 1.0} != 0.0"):
                frame.line(f"{pending} = False")
                self._always = False
                self._body(body)
            changed |= {name for name, held in frame.variables.items() if before.get(name) is not held}
            frame.forget(changed)
        self._always = always

    def _test(self, test: plan.Test) -> str:
        self._body(test.steps)
        return self.variables.number(test.value).text

    def _step(self, step: plan.Step) -> None:
        self._steps += 1
        link = step.instruction.op.link
        if self._steps > _MOST_STEPS or link == "exists":
            raise Declined
        if step.parts:
            self._body(step.parts)
            return
        sources = inputs_of(step.instruction, step.kinds)
        if link == "remove":
            self.variables.release(variables_in(sources))
            return
        lines = len(self.frame.lines)
        try:
            if link == "call":
                self._call(step)
            elif link in ("copy", "move"):
                self._copy(step, sources["x"], moves=link == "move")
            else:
                self._kernel(step, sources)
            self._gain += usage.step_cost(step)
        except Unsupported:
            del self.frame.lines[lines:]
            self.requests.run(self._with_calls(step))
            self._gain -= _REQUEST_COST * self._always

    def _with_calls(self, step: plan.Step) -> plan.Step:
        return step._replace(calls=step.calls + self._calls)

    def _copy(self, step: plan.Step, source: InputSource, moves: bool) -> None:
        value = _native(self.variables.get(next(singles(source)), step.kinds))
        if moves:
            self.variables.release(step.kinds)
        else:
            self.variables.share([value])
        self.variables.assign(outputs_of(step.instruction)[0].name, value)

    def _kernel(self, step: plan.Step, sources: Mapping[str, InputSource]) -> None:
        frame, variables = self.frame, self.variables
        operands = {key: [variables.get(each, step.kinds) for each in singles(sources[key])] for key in sources}
        write = writer_for(step.instruction.op, operands)
        fine, before = frame.fresh("fine"), dict(frame.variables)
        frame.line(f"{fine} = False")
        with Step(frame) as written:
            result, name = write(written), outputs_of(step.instruction)[0].name
            if isinstance(result, Update):
                (source,) = variables_in({"x": sources["x"]})
                variables.assign_updated(name, result, source, source in step.last_use)
            else:
                variables.assign_result(name, result)
            frame.line(f"{fine} = True")
        if written.is_guarded:
            with frame.block(f"if not {fine}"):
                self.requests.stand_in(self._with_calls(step), before)

    def _call(self, step: plan.Step) -> None:
        """A function's body is written in place, with variables of its own."""
        variables, fields = self.variables, step.instruction.fields
        callee = self._find(fields.namespace, fields.function)
        if any(call.function == callee.name for call in self._calls):
            raise Declined
        given = {
            each.parameter: _native(variables.get(operand_source(each.operand), step.kinds))
            for each in fields.arguments
        }
        if _may_read_what_is_unset(callee):
            raise Declined
        variables.share(given.values())
        outer = variables.prefix, self._calls
        variables.prefix = self.frame.fresh("_") + ":"
        self._calls = (Call(callee.name, step.place), *step.calls, *self._calls)
        for slot in callee.parameters:
            if slot.name in given:
                variables.assign(slot.name, self._as_declared(given[slot.name], slot))
        for slot in callee.parameters:
            if slot.name not in given:
                self._body(slot.default or ())
                variables.assign(slot.name, self._as_declared(variables.get(Variable(slot.name), {}), slot))
        self._body(callee.body)
        results = [
            self._as_declared(variables.get(Variable(slot.name), {slot.name: slot.found}), slot)
            for slot in callee.results
        ]
        variables.prefix, self._calls = outer
        for output, value in zip(outputs_of(step.instruction), results, strict=False):
            variables.assign(output.name, value)

    def _as_declared(self, value: Given, slot: plan.Slot) -> Number | Small | Large:
        if isinstance(value, Number | Small | Large) and kinds.within(kinds_of(value), slot.declared):
            return value
        if isinstance(value, Number) and slot.declared == kinds.INT:  # it never fails, but gives the nearest integer
            return Number(f"whole(clamped({value.text}))", str(kinds.INT), kinds.INT, value.whole)
        if isinstance(value, Number) and slot.declared in _CASTS:
            return _CASTS[slot.declared](Step(self.frame), value)
        raise Declined


def _native(value: Given) -> Number | Small | Large:
    if not isinstance(value, Number | Small | Large):
        raise Unsupported
    return value


def _may_read_what_is_unset(function: plan.Function) -> bool:
    used = usage.Usage(function.body)
    needed = {*used.inputs, *(slot.name for slot in function.results if slot.name not in used.sure)}
    return not needed <= {slot.name for slot in function.parameters}
