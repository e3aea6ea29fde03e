"""Writes the native source of a loop: its control flow, its variables, and its requests to Python."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from inspect import signature
from typing import Any, NamedTuple

from dmlrun import plan, selection
from dmlrun.compiler.polynomials import unknown
from dmlrun.loops import usage
from dmlrun.loops.frame import (
    MOST_CELLS,
    POLL_EVERY,
    POSITION,
    Boxed,
    Declined,
    Frame,
    Held,
    Large,
    Number,
    Small,
    Unsupported,
    literal,
)
from dmlrun.loops.steps import WRITERS, Result, StepWriter, Update
from dmlrun.sources import Constant, Single, Source, Variable, input_key, inputs_of, operand_source, outputs_of, singles
from dmlrun_runtime import kinds
from dmlrun_runtime.errors import Call, DMLError
from dmlrun_runtime.instructions.operands import Operand
from dmlrun_runtime.values import Value

POLL = -1  # the request that only lets Python see a Ctrl-C and show progress
REQUEST_COST = 8000  # nanoseconds
_MOST_STEPS = 600
_CASTS = {kinds.FLOAT: StepWriter.to_double, kinds.INT: StepWriter.to_integer, kinds.BOOL: StepWriter.to_boolean}

# Of an input: its kind, or the shape of a dense matrix with None for a size above MOST_CELLS.
Likeness = int | tuple[int | None, int | None]


class Request(NamedTuple):
    """A step for Python to run. Each variable comes with its slot."""

    step: plan.Step
    inputs: dict[str, tuple[Held, int]]
    outputs: list[tuple[Held, int]]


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
        self.requests: list[Request] = []
        self.written: set[Large] = set()
        self._find = find
        self._prefix = ""  # of the variables of the function that is being inlined
        self._calls: tuple[Call, ...] = ()
        self._shared: set[Large] = set()  # seen under a second name, or by Python
        self._borrowed: dict[Small | Large, str] = {}  # storage that a temporary has taken over from a variable
        self._steps = 0
        self._always = True  # whether every iteration of the innermost loop comes here
        self._gain = 0
        self._position = ""  # of the outermost loop
        for at, (name, (likeness, value)) in enumerate(inputs.items()):
            self._declare_input(name, likeness, value, at, name not in used.assigned)
        self.inputs = dict(frame.variables)
        self._loop(loop, "first, stop, step")
        if self._gain <= 0 or self.written & self._shared:
            raise Declined
        self.text = self._function()

    def _declare_input(self, name: str, likeness: Likeness, value: Value, at: int, invariant: bool) -> None:
        frame = self.frame
        frame.slot(name)
        if isinstance(likeness, tuple):
            rows, cols = likeness
            if rows and cols and rows * cols <= MOST_CELLS:
                frame.matrix(name, rows, cols)
            else:
                frame.variables[name] = Large(
                    at, *(f"{n}{at}" if s is None else s for n, s in (("rows", rows), ("cols", cols)))
                )
        elif not likeness & kinds.NUMBER:
            frame.variables[name] = Boxed(name)
        elif invariant and likeness != kinds.FLOAT:
            frame.invariants[name] = int(value)
            frame.number(name, likeness, unknown(name))
        else:
            frame.number(name, likeness if invariant else kinds.NUMBER)

    def _function(self) -> str:
        frame = self.frame
        large = [held.number for held in self.inputs.values() if isinstance(held, Large)]
        parameters = "".join(f", a{n}, down{n}, along{n}, rows{n}, cols{n}" for n in large)
        entry = [f"x{slot}, t{slot} = space[{slot}], int(space[{slot + 1}])" for slot in frame.slots.values()]
        leave = [
            f"space[{slot}], space[{slot + 1}] = x{slot}, t{slot}"
            for name, slot in frame.slots.items()
            if _is_named(name)
        ]
        lines = [f"work, poll = 0, int(space[{POLL_EVERY}])", *entry, *frame.lines, *leave, "space[1] = work"]
        return "\n ".join([f"def loop(python, space, first, stop, step{parameters}) -> None:", *lines])

    def _body(self, body: plan.Body) -> None:
        for item in body:
            if isinstance(item, plan.Step):
                self._step(item)
            elif isinstance(item, plan.If):
                self._if(item.branches, item.otherwise)
            elif isinstance(item, plan.While):
                self._loop(item, "")
            elif item.parallel:
                raise Declined
            else:
                self._loop(item, self._range(item))

    def _range(self, loop: plan.For) -> str:
        frame, names = self.frame, []
        for bound in loop.bounds:
            names.append(frame.fresh("bound"))
            frame.line(f"{names[-1]} = int(whole(clamped({self._number(bound).text})))")
        if len(names) == 2:
            names.append(frame.fresh("bound"))
            frame.line(f"{names[2]} = 1 if {names[0]} <= {names[1]} else -1")
        else:
            try:
                stride = frame.fixed(self._number(loop.bounds[2]).whole)
            except Unsupported:
                stride = 0
            if stride == 0:
                raise Declined  # Python has the error for it
        stop = frame.fresh("bound")
        frame.line(f"{stop} = {names[1]} + (1 if {names[2]} > 0 else -1)")
        for bound in loop.bounds[:2]:  # NaN or an infinity leaves no iteration
            frame.line(f"if ({self._number(bound).text}) * 0.0 != 0.0: {stop} = {names[0]}")
        return f"{names[0]}, {stop}, {names[2]}"

    def _loop(self, loop: plan.While | plan.For, bounds: str) -> None:
        frame, (always, gain) = self.frame, (self._always, self._gain)
        self._always, self._gain = True, 0
        changed = [self._prefix + name for name in usage.Usage((loop,)).assigned]
        self._forget(changed)
        counter, stop, stride = (frame.fresh("n") for _ in range(3))
        self._position = self._position or (f"{counter} - {stride}" if isinstance(loop, plan.For) else "0")
        if isinstance(loop, plan.For):
            frame.line(f"{counter}, {stop}, {stride} = {bounds}")
        more = f"{counter} < {stop} if {stride} > 0 else {counter} > {stop}" if isinstance(loop, plan.For) else True
        with frame.block(f"while {more}"):
            if isinstance(loop, plan.For):
                self._assign(loop.variable, Number(counter, str(kinds.INT), kinds.INT))
                frame.line(f"{counter} += {stride}")
            else:
                frame.line(f"if {self._test(loop.test)} == 0.0: break")
            self._body(loop.body)
            frame.line(f"work += {usage.iteration_cost(loop.body)}")
            with frame.block("if work > poll"):
                frame.line(f"space[{POSITION}] = {self._position}")
                self._ask(POLL)
                frame.line(f"poll = work + int(space[{POLL_EVERY}])")
        self._forget(changed)
        if self._gain < 0:
            raise Declined
        self._always, self._gain = always, gain + 10 * self._gain

    def _if(self, branches: Iterable[tuple[plan.Test, plan.Body]], otherwise: plan.Body) -> None:
        frame, always = self.frame, self._always
        pending, changed = frame.fresh("pending"), set()
        frame.line(f"{pending} = True")
        arms: list[tuple[plan.Test | None, plan.Body]] = [*branches, (None, otherwise)]
        for test, body in arms:
            before = dict(frame.variables)
            with frame.block(f"if {pending}"), frame.block(f"if {self._test(test) if test else 1.0} != 0.0"):
                frame.line(f"{pending} = False")
                self._always = False
                self._body(body)
            changed |= {name for name, held in frame.variables.items() if before.get(name) is not held}
            self._forget(changed)
        self._always = always

    def _forget(self, names: Iterable[str]) -> None:
        """Where paths meet, a number is no longer known to be what one of them set."""
        for name in names:
            if isinstance(self.frame.variables.get(name), Number):
                self.frame.number(name, kinds.NUMBER)

    def _test(self, test: plan.Test) -> str:
        self._body(test.steps)
        return self._number(test.value).text

    def _number(self, operand: Operand) -> Number:
        if not isinstance(held := self._held(operand_source(operand), {}), Number):
            raise Declined
        return held

    def _held(self, source: Single, known: Mapping[str, kinds.Kinds]) -> Any:
        """With what the compiler knows of a number's kind. Text stays as it is."""
        if isinstance(source, Constant) and not isinstance(source.value, str):
            return (
                literal(source.value) if float(source.value) == source.value or source.value != source.value else None
            )
        if not isinstance(source, Variable):
            return source.value if isinstance(source, Constant) else None
        name = self._prefix + source.name
        if (held := self.frame.variables.get(name)) is None:
            raise Declined
        if isinstance(held, Number) and (narrowed := held.kinds & known.get(source.name, kinds.ANY)) not in (
            0,
            held.kinds,
        ):
            held = self.frame.number(name, narrowed, held.whole)
        return (
            held._replace(tag=str(held.kinds))
            if isinstance(held, Number) and not held.kinds & (held.kinds - 1)
            else held
        )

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
            self._release(single.name for single in singles(sources["names"]) if isinstance(single, Variable))
            return
        lines = len(self.frame.lines)
        try:
            if link == "call":
                self._call(step)
            elif link in ("copy", "move"):
                self._copy(step, self._held(next(singles(sources["x"])), step.kinds), moves=link == "move")
            else:
                self._kernel(step, sources)
            self._gain += usage.step_cost(step)
        except Unsupported:
            del self.frame.lines[lines:]
            self._request(step, None)
            self._gain -= REQUEST_COST * self._always

    def _release(self, names: Iterable[str]) -> None:
        released = {self._prefix + name for name in names}
        self._borrowed = {held: name for held, name in self._borrowed.items() if name not in released}

    def _copy(self, step: plan.Step, value: Any, moves: bool) -> None:
        if not isinstance(value, Number | Small | Large):
            raise Unsupported
        if moves:
            self._release(step.kinds)
        elif isinstance(value, Large):
            self._shared.add(value)
        self._assign(outputs_of(step.instruction)[0].name, value)

    def _kernel(self, step: plan.Step, sources: Mapping[str, Source]) -> None:
        values = {
            key: [self._held(single, step.kinds) for single in singles(source)] for key, source in sources.items()
        }
        try:
            given = tuple((key, tuple(map(_kinds, each))) for key, each in values.items())
            kernel = selection.candidates(step.instruction.op, given)[0]
        except DMLError:
            raise Unsupported from None
        writer = WRITERS.get(f"{kernel.module.rpartition('.')[2]}.{kernel.function}")
        if writer is None:
            raise Unsupported
        arguments = dict(kernel.constants)
        for each in kernel.inputs:
            if (found := values.get(input_key(each.name))) is not None:
                arguments[each.name] = found if each.many else found[0]
        try:
            signature(writer).bind(None, **arguments)
        except TypeError:
            raise Unsupported from None
        fine, before = self.frame.fresh("fine"), dict(self.frame.variables)
        self.frame.line(f"{fine} = False")
        with ExitStack() as guards:
            guarded: list[None] = []

            def guard(condition: str) -> None:
                guarded.append(guards.enter_context(self.frame.block(f"if {condition}")))

            result = writer(StepWriter(self.frame, guard), **arguments)
            self._store(step, result, sources)
            self.frame.line(f"{fine} = True")
        if guarded:
            with self.frame.block(f"if not {fine}"):
                self._request(step, before)

    def _store(self, step: plan.Step, result: Result, sources: Mapping[str, Source]) -> None:
        name = outputs_of(step.instruction)[0].name
        if not isinstance(result, Update):
            if isinstance(result, Small):
                self.frame.variables.setdefault(self._prefix + name, result)  # a new variable needs no copy
            self._assign(name, result)
            return
        target, (source,) = result.target, singles(sources["x"])
        assert isinstance(source, Variable)
        given_up = source.name in step.last_use
        if given_up:
            self._release([source.name])
        # A variable keeps its own place. A temporary has none yet, and takes over that of the matrix.
        if given_up and self.frame.variables.get(self._prefix + name, None if _is_named(name) else target) == target:
            result.write(target)
            if isinstance(target, Large):
                self.written.add(target)
            self._assign(name, target, in_place=True)
        elif isinstance(target, Small):
            copy = self.frame.new_matrix(target.rows, target.cols)
            self._copy_cells(copy, target)
            result.write(copy)
            self._assign(name, copy)
        else:
            raise Declined

    def _assign(self, variable: str, value: Number | Small | Large, in_place: bool = False) -> None:
        frame, name = self.frame, self._prefix + variable
        slot = frame.slot(name)
        if isinstance(value, Number):
            frame.line(f"x{slot}, t{slot} = {value.text}, {value.tag}")
            frame.number(name, value.kinds, value.whole)
            return
        frame.line(f"t{slot} = {kinds.BLOCK}")
        if in_place or isinstance(value, Large):
            if frame.variables.setdefault(name, value) != value:
                raise Declined
            if not _is_named(variable):
                self._borrowed[value] = name
        elif (target := frame.matrix(name, value.rows, value.cols)) != value:
            if target in self._borrowed:
                raise Declined
            self._copy_cells(target, value)

    def _copy_cells(self, target: Small, source: Small) -> None:
        with self.frame.block(f"for k in range({source.rows * source.cols})"):
            self.frame.line(f"space[{target.offset} + k] = space[{source.offset} + k]")

    def _call(self, step: plan.Step) -> None:
        """A function's body is written in place, with variables of its own."""
        fields, outer = step.instruction.fields, (self._prefix, self._calls)
        callee = self._find(fields.namespace, fields.function)
        given = {each.parameter: self._held(operand_source(each.operand), step.kinds) for each in fields.arguments}
        if any(call.function == callee.name for call in self._calls):
            raise Declined
        if not all(isinstance(value, Number | Small | Large) for value in given.values()):
            raise Unsupported
        self._shared.update(value for value in given.values() if isinstance(value, Large))
        self._prefix, self._calls = (
            self.frame.fresh("_") + ":",
            (Call(callee.name, step.place), *step.calls, *self._calls),
        )
        for slot in callee.parameters:
            if slot.name in given:
                self._assign(slot.name, self._as_declared(given[slot.name], slot))
        for slot in callee.parameters:
            if slot.name not in given:
                self._body(slot.default or ())
                self._assign(slot.name, self._as_declared(self._held(Variable(slot.name), {}), slot))
        inner, parameters = usage.Usage(callee.body), {slot.name for slot in callee.parameters}
        if not {*inner.inputs, *(slot.name for slot in callee.results if slot.name not in inner.sure)} <= parameters:
            raise Declined  # a variable might be read before it is set
        self._body(callee.body)
        results = [self._as_declared(self._held(Variable(s.name), {s.name: s.found}), s) for s in callee.results]
        self._prefix, self._calls = outer
        for output, value in zip(outputs_of(step.instruction), results, strict=False):
            self._assign(output.name, value)

    def _as_declared(self, value: Any, slot: plan.Slot) -> Any:
        if kinds.within(_kinds(value), slot.declared) and not isinstance(value, Boxed):
            return value
        if not isinstance(value, Number) or slot.declared not in _CASTS:
            raise Declined
        if slot.declared == kinds.INT:  # a cast never fails: it gives the nearest integer
            return Number(f"whole(clamped({value.text}))", str(kinds.INT), kinds.INT, value.whole)
        return _CASTS[slot.declared](StepWriter(self.frame, lambda condition: None), value)

    def _request(self, step: plan.Step, before: Mapping[str, Held] | None) -> None:
        """With `before`, Python stands in for a step that is compiled too, and whose results have their places."""
        frame = self.frame
        if before is None and "owned" in (name for kernel in step.instruction.op.kernels for name in kernel.context):
            raise Declined  # Python would copy what it should update in place
        inputs = {}
        for variable in step.kinds:
            name = self._prefix + variable
            if (held := (before or frame.variables).get(name)) is None:
                raise Declined
            inputs[variable] = held, (slot := frame.slot(name))
            frame.line(f"space[{slot}], space[{slot + 1}] = x{slot}, t{slot}")
            if isinstance(held, Large) and before is None:
                self._shared.add(held)
        outputs = []
        for output in outputs_of(step.instruction):
            name = self._prefix + output.name
            if before is None and output.data_type == "SCALAR" and output.value_type in _NUMBER_TYPES:
                frame.number(name, _NUMBER_TYPES[output.value_type])
            elif before is None and frame.variables.setdefault(name, Boxed(name)) != Boxed(name):
                raise Declined
            outputs.append((frame.variables[name], frame.slot(name)))
        self.requests.append(Request(step._replace(calls=step.calls + self._calls), inputs, outputs))
        self._ask(len(self.requests) - 1)
        for _, slot in outputs:
            frame.line(f"x{slot}, t{slot} = space[{slot}], int(space[{slot + 1}])")

    def _ask(self, request: int) -> None:
        self.frame.line("space[0] = 0.0")
        self.frame.line(f"call_back(python, {request})")
        self.frame.line("if space[0] == 0.0: return")


_NUMBER_TYPES = {word: kind for kind, word in kinds.VALUE_TYPES.items() if kind & kinds.NUMBER}


def _is_named(name: str) -> bool:
    return not name.startswith("_")


def _kinds(value: Any) -> kinds.Kinds:
    if isinstance(value, Number):
        return value.kinds
    return kinds.BLOCK if isinstance(value, Small | Large) else kinds.STR if isinstance(value, str) else kinds.ANY
