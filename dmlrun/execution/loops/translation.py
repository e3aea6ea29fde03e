"""Lowers a loop of a script to the loop IR: its control flow, its steps, and the functions that it calls."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from dmlrun.execution.loops import usage
from dmlrun.execution.loops.frame import (
    POLL_EVERY,
    POSITION,
    SPACE,
    WORK,
    Declined,
    Given,
    Large,
    LoopFrame,
    Small,
    TaggedNumber,
    Unsupported,
    kinds_of,
)
from dmlrun.execution.loops.requests import POLL, PYTHON, Requests
from dmlrun.execution.loops.variables import InputType, Variables
from dmlrun.execution.loops.writers import scalars, writer_for
from dmlrun.execution.loops.writers.step import KernelStep, Update
from dmlrun.ir import plan
from dmlrun.ir.dataflow import InputSource, Variable, operand_source, singles, variables_in
from dmlrun_runtime.core import errors, kinds, rates
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.jit.loop_ir import Call, Const, Expr, Function, If, Jump, Name, Op, While, select

_REQUEST_COST = round(rates.ASK_PYTHON * 1e9)  # nanoseconds
_ITERATIONS = 10  # a guess, for an inner loop
_MOST_STEPS = 600
_CASTS = {kinds.FLOAT: scalars.to_double, kinds.BOOL: scalars.to_boolean}
_BOUNDS = Name("first"), Name("stop"), Name("step")
_WORK, _POLL_AT, _POLL_EVERY = Name("work"), Name("poll"), Call("int", SPACE[POLL_EVERY])


class Translation:
    """The function takes `python, space, first, stop, step`, and then each large matrix with its steps and sizes."""

    def __init__(
        self,
        loop: plan.While | plan.For,
        used: usage.Usage,
        inputs: Mapping[str, tuple[InputType, Value]],
        find: Callable[[str, str], plan.Function],
    ) -> None:
        self.frame = frame = LoopFrame()
        self.variables = Variables(frame)
        self.requests = Requests(frame, self.variables)
        self._find = find
        self._calls: tuple[errors.StackEntry, ...] = ()  # that are being inlined, innermost first
        self._steps = 0
        self._always = True  # whether every iteration of the innermost loop comes here
        self._gain = 0  # the nanoseconds that such an iteration saves
        self._position: Expr | None = None  # of the outermost loop
        for name, (input_type, value) in inputs.items():
            self.variables.declare_input(name, input_type, value, is_invariant=name not in used.assigned)
        self.inputs = dict(frame.variables)
        self._loop(loop, _BOUNDS)
        if self._gain <= 0 or self.variables.written & self.variables.shared:
            raise Declined
        self.function = self._function()

    def _function(self) -> Function:
        large = [held.number for held in self.inputs.values() if isinstance(held, Large)]
        outer, slots = LoopFrame(), self.frame.slots
        outer.set((_WORK, _POLL_AT), (0, _POLL_EVERY))
        outer.load(slots.values())
        outer.add(*self.frame.statements)
        outer.save(slot for name, slot in slots.items() if usage.is_named(name))
        outer.set(SPACE[WORK], _WORK)
        arrays = (parameter for number in large for parameter in Large.parameters(number))
        return Function((PYTHON, SPACE, *_BOUNDS, *arrays), outer.statements)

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

    def _range(self, loop: plan.For) -> tuple[Expr, ...]:
        """Gives the bounds that `support.loop_range` would."""
        if loop.parallel:
            raise Declined
        frame, bounds = self.frame, [*map(self.variables.number, loop.bounds)]
        first, last, stride, stop = (frame.fresh("bound") for _ in range(4))
        for name, bound in zip((first, last, stride), bounds, strict=False):
            frame.set(name, Call("int", _nearest_integer(bound)))
        if len(bounds) == 2:
            frame.set(stride, select(first <= last, 1, -1))
        elif not frame.is_fixed(bounds[2].polynomial) or frame.fixed(bounds[2].polynomial) == 0:
            raise Declined  # Python has the error for a step of 0
        frame.set(stop, last + select(stride > 0, 1, -1))
        for bound in bounds[:2]:  # NaN or an infinity leaves no iteration
            with frame.when((bound.value * 0.0).ne(0.0)):
                frame.set(stop, first)
        return first, stop, stride

    def _loop(self, loop: plan.While | plan.For, bounds: tuple[Expr, ...] = ()) -> None:
        frame, always, gain = self.frame, self._always, self._gain
        self._always, self._gain = True, 0
        changed = [self.variables.prefix + name for name in usage.Usage((loop,)).assigned]
        frame.forget(changed)
        counter, stop, stride = (frame.fresh("n") for _ in range(3))
        self._position = self._position or (counter - stride if isinstance(loop, plan.For) else Const(0))
        if isinstance(loop, plan.For):
            frame.set((counter, stop, stride), bounds)
            with frame.inside(While(select(stride > 0, counter < stop, counter > stop), [])):
                self.variables.assign(loop.variable, TaggedNumber(counter, Const(kinds.INT), kinds.INT))
                frame.set(counter, counter + stride)
                self._iteration(loop.body)
        else:
            with frame.inside(While(Const(True), [])):
                frame.add(If(self._test(loop.test).eq(0.0), [Jump("break")]))
                self._iteration(loop.body)
        frame.forget(changed)
        if self._gain < 0:
            raise Declined
        self._always, self._gain = always, gain + _ITERATIONS * self._gain

    def _iteration(self, body: plan.Body) -> None:
        frame = self.frame
        self._body(body)
        frame.set(_WORK, _WORK + usage.iteration_cost(body))
        with frame.when(_WORK > _POLL_AT):
            frame.set(SPACE[POSITION], self._position or 0)
            self.requests.ask(POLL)
            frame.set(_POLL_AT, _WORK + _POLL_EVERY)

    def _if(self, item: plan.If) -> None:
        frame, always = self.frame, self._always
        pending, changed = frame.fresh("pending"), set()
        frame.set(pending, True)
        arms: list[tuple[plan.Test | None, plan.Body]] = [*item.branches, (None, item.otherwise)]
        for test, body in arms:
            before = dict(frame.variables)
            with frame.when(pending), frame.when((self._test(test) if test else Const(1.0)).ne(0.0)):
                frame.set(pending, False)
                self._always = False
                self._body(body)
            changed |= {name for name, held in frame.variables.items() if before.get(name) is not held}
            frame.forget(changed)
        self._always = always

    def _test(self, test: plan.Test) -> Expr:
        self._body(test.steps)
        return self.variables.number(test.value).value

    def _step(self, step: plan.Step) -> None:
        self._steps += 1
        link = step.op.link
        if self._steps > _MOST_STEPS or link == "exists":
            raise Declined
        if step.parts:
            self._body(step.parts)
            return
        sources = step.sources
        if link == "remove":
            self.variables.release(variables_in(sources))
            return
        written = len(self.frame.statements)
        try:
            if link == "call":
                self._call(step)
            elif link in ("copy", "move"):
                self._copy(step, sources["x"], moves=link == "move")
            else:
                self._kernel(step, sources)
            self._gain += usage.step_cost(step)
        except Unsupported:
            del self.frame.statements[written:]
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
        self.variables.assign(step.outputs[0], value)

    def _kernel(self, step: plan.Step, sources: Mapping[str, InputSource]) -> None:
        frame, variables = self.frame, self.variables
        operands = {key: [variables.get(each, step.kinds) for each in singles(sources[key])] for key in sources}
        write = writer_for(step.op, operands)
        fine, before = frame.fresh("fine"), dict(frame.variables)
        frame.set(fine, False)
        with KernelStep(frame) as written:
            result, name = write(written), step.outputs[0]
            if isinstance(result, Update):
                (source,) = variables_in({"x": sources["x"]})
                variables.assign_updated(name, result, source, source in step.last_use)
            else:
                variables.assign_result(name, result)
            frame.set(fine, True)
        if written.is_guarded:
            with frame.when(Op("Not", fine)):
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
        variables.prefix = self.frame.fresh("_").name + ":"
        self._calls = (errors.StackEntry(callee.name, step.place), *step.calls, *self._calls)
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
        for name, value in zip(step.outputs, results, strict=False):
            variables.assign(name, value)

    def _as_declared(self, value: Given, slot: plan.Slot) -> TaggedNumber | Small | Large:
        if isinstance(value, TaggedNumber | Small | Large) and kinds.within(kinds_of(value), slot.declared):
            return value
        if (
            isinstance(value, TaggedNumber) and slot.declared == kinds.INT
        ):  # it never fails, but gives the nearest integer
            return TaggedNumber(_nearest_integer(value), Const(kinds.INT), kinds.INT, value.polynomial)
        if isinstance(value, TaggedNumber) and slot.declared in _CASTS:
            return _CASTS[slot.declared](KernelStep(self.frame), value)
        raise Declined


def _nearest_integer(x: TaggedNumber) -> Expr:
    return Call("truncate", Call("clamped", x.value))


def _native(value: Given) -> TaggedNumber | Small | Large:
    if not isinstance(value, TaggedNumber | Small | Large):
        raise Unsupported
    return value


def _may_read_what_is_unset(function: plan.Function) -> bool:
    used = usage.Usage(function.body)
    needed = {*used.inputs, *(slot.name for slot in function.results if slot.name not in used.sure)}
    return not needed <= {slot.name for slot in function.parameters}
