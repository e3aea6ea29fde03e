"""Lowers the statements of a script to the loop IR: its control flow, its steps, and the functions that it inlines."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from dmlrun.execution.loops import usage
from dmlrun.execution.loops.batching import BatchWriter
from dmlrun.execution.loops.frame import Declined, Facts, LoopFrame, Unsupported
from dmlrun.execution.loops.held import Given, Growing, HeldMatrix, Native, Small, TaggedNumber, integer, kinds_of
from dmlrun.execution.loops.integers import EXACT, LONGS, Interval, all_of
from dmlrun.execution.loops.requests import DRAW_SEED, FUEL_LEFT, Requests
from dmlrun.execution.loops.variables import Aliasing, Variables
from dmlrun.execution.loops.writers import scalars, writer_for
from dmlrun.execution.loops.writers.step import KernelStep, Settings, Update
from dmlrun.ir import plan, selection
from dmlrun.ir.dataflow import InputSource, Variable, operand_source, singles, variables_in
from dmlrun.ir.polynomials import Polynomial
from dmlrun_generated.cells import BOTH
from dmlrun_runtime.core import errors, kinds, rates
from dmlrun_runtime.instructions.operands import variable_operand
from dmlrun_runtime.jit.loop_ir import Call, Const, Expr, If, Jump, Op, While, select

_REQUEST_COST = round(rates.ASK_PYTHON * 1e9)  # nanoseconds
_ITERATIONS = 10  # a guess, for an inner loop
_MOST_STEPS = 600
_STRIP_COST = 2**20  # nanoseconds of Python's work, of the iterations of a `for` that run with no thought of polling
_MOST_SELECTED = 8  # steps of an `if` that LLVM might turn into selects
_MODEST = Interval.around(2**48)


class Span(NamedTuple):
    """The values of a `for`."""

    first: Expr
    length: Expr
    step: Expr
    bounds: Interval


class Heads:
    """What is assumed of the numbers at the top of each loop. A translation is repeated until that holds."""

    def __init__(self) -> None:
        self.rounds = 0
        self.have_changed = False
        self._assumed: dict[tuple[int, str], dict[str, Facts]] = {}

    def assume(self, loop: tuple[int, str], found: Mapping[str, Facts], is_entry: bool) -> dict[str, Facts]:
        assumed = self._assumed.setdefault(loop, {})
        for name, (known, bounds) in found.items():
            before = assumed.setdefault(name, (known, bounds)) if is_entry else assumed.get(name)
            if before:
                bounds = before[1] and bounds and (before[1].widened(bounds) if self.rounds < 4 else LONGS)
                assumed[name] = before[0] | known, bounds
                self.have_changed |= not is_entry and assumed[name] != before
        return {name: assumed[name] for name in found if name in assumed}


class Shared:
    """What the frames of one translation have in common."""

    def __init__(self, find: usage.Find, settings: Settings, heads: Heads, call_routine: CallRoutine) -> None:
        self.find, self.settings, self.heads, self.call_routine = find, settings, heads, call_routine
        self.aliasing = Aliasing()
        self.steps = 0
        self.draws = False


CallRoutine = Callable[["StatementWriter", plan.Function, list[Native]], tuple[list[Native], Expr]]


class StatementWriter:
    """Writes into one frame."""

    def __init__(self, shared: Shared, frame: LoopFrame, may_ask: bool) -> None:
        self.frame = frame
        self.variables = Variables(frame, shared.aliasing)
        self.requests = Requests(frame, self.variables, may_ask)
        self.appends = BatchWriter(frame, self.requests)
        self.gain = 0  # the nanoseconds that an iteration of the innermost loop saves
        self.calls: tuple[errors.StackEntry, ...] = ()  # that are being inlined, innermost first
        self.counter: Polynomial | None = None  # the variable of the outermost loop
        self._shared = shared
        self._always = True  # whether every iteration of the innermost loop comes here
        self._position: Expr | None = None  # of the outermost loop
        self._in_parfor = False

    def body(self, body: plan.Body) -> None:
        self.frame.origins.clear()
        for item in body:
            match item:
                case plan.Step():
                    self._step(item)
                case plan.If():
                    self._branches(item)
                case plan.While():
                    self.loop(item)
                case plan.For():
                    self.loop(item, self._span(item))
            if not isinstance(item, plan.Step):
                self.frame.origins.clear()

    def _span(self, loop: plan.For) -> Span:
        """Gives the values that `support.loop_range` would. A parfor runs as the plain loop."""
        frame, given = self.frame, [*map(self.variables.number, loop.bounds)]
        if loop.parallel:
            self._start_parfor(loop, loop.parallel)
        first, last, *others = (each.truncated() for each in given)
        low, high = first.bounds or LONGS, last.bounds or LONGS
        start, stop = frame.named(first.value), frame.named(last.value)
        finite = [(each.value * 0.0).eq(0.0) for each in given if not each.bounds]  # or there is no iteration
        if others:
            step = frame.named(others[0].value)
            self.requests.require(select(all_of([Const(True), *finite]), step.ne(0), True), loop)
        else:
            step = frame.named(
                1 if low.high <= high.low else -1 if low.low > high.high else select(start <= stop, 1, -1)
            )
        count = Call("trip_count", start, stop, step, not EXACT.holds(bounds := low.union(high)))
        return Span(start, frame.named(select(all_of(finite), count, 0) if finite else count), step, bounds)

    def _start_parfor(self, loop: plan.For, parallel: plan.Parallel) -> None:
        if parallel.reset or parallel.restored or parallel.is_worker:
            raise Declined
        if self._shared.settings.is_seeded:  # it takes a seed, and would give each iteration a sequence of its own
            if not self.requests.may_ask or any(step.op.effects for step in plan.steps(loop.body)):
                raise Declined
            if not self._in_parfor:
                self.requests.ask(DRAW_SEED)
                self.requests.has_effects = True

    def loop(self, loop: plan.While | plan.For, span: Span | None = None) -> None:
        frame, heads, around = self.frame, self._shared.heads, (self._always, self.gain, self._in_parfor)
        self._always, self.gain = True, 0
        key = id(loop), self.variables.prefix
        changed = [self.variables.prefix + name for name in usage.Usage((loop,)).assigned]
        for name, facts in heads.assume(key, frame.facts(changed), is_entry=True).items():
            frame.number(name, *facts)
        if isinstance(loop, plan.For):
            assert span
            leaving = dict(frame.variables)
            self._in_parfor |= loop.parallel is not None
            self._counted(loop, span)
        else:
            with frame.inside(While(Const(True), [])):
                for condition in self._conditions(loop.test):
                    frame.add(If(Op("Not", condition), [Call("keep_apart"), Jump("break")]))
                leaving = dict(frame.variables)
                self.body(loop.body)
                self.requests.spend(usage.iteration_cost(loop.body), self._position)
        heads.assume(key, frame.facts(changed), is_entry=False)
        frame.merge([leaving])
        if self.gain < 0:
            raise Declined
        self._always, self.gain, self._in_parfor = around[0], around[1] + _ITERATIONS * self.gain, around[2]

    def _counted(self, loop: plan.For, span: Span) -> None:
        """Runs in strips, so that the inner loop has no call, and LLVM can keep cells in registers."""
        frame, cost = self.frame, usage.iteration_cost(loop.body)
        counter, left, strip = frame.named(span.first), frame.named(span.length), frame.fresh("strip")
        is_outermost, most = frame.depth == 0 and self.requests.may_ask, max(_STRIP_COST // cost, 1)
        self._position = counter if is_outermost else self._position
        with ExitStack() as strips:
            if span.bounds.high - span.bounds.low >= most:
                strips.enter_context(frame.inside(While(left > 0, [])))
            frame.set(strip, Call("min", left, most))
            frame.set(left, left - strip)
            with frame.count(frame.fresh("turn"), strip):
                self.variables.assign(loop.variable, integer(counter, span.bounds))
                outer = frame.counter
                frame.counter = self.variables.number(variable_operand(loop.variable, kinds.INT)).polynomial
                if is_outermost:
                    self.counter = frame.counter
                self.body(loop.body)
                frame.counter = outer
                frame.set(counter, counter + span.step)
            self.requests.spend(strip * cost, self._position)

    def _branches(self, item: plan.If) -> None:
        """A short `if` has a second version for modest integers, with no checks to keep LLVM from using selects."""
        frame, arms = self.frame, (*(body for _, body in item.branches), item.otherwise)
        steps = [*plan.items((item,))][1:]
        is_short = len(steps) <= _MOST_SELECTED and all(map(_is_arithmetic, steps))
        names = dict.fromkeys(
            self.variables.prefix + name for arm in arms * is_short for name in usage.Usage(arm).inputs
        )
        wide = {
            name: (held, held.bounds)
            for name in names
            if isinstance(held := frame.variables.get(name), TaggedNumber) and held.is_int and held.bounds
            if not _MODEST.holds(held.bounds)
        }
        if not wide:
            self._if(item)
            return
        before = dict(frame.variables)
        tests = [test for held, bounds in wide.values() for test in _MODEST.tests(held.value, bounds)]
        with frame.when(Call("likely", all_of(tests))):
            frame.variables |= {name: held._replace(bounds=at.clipped(_MODEST)) for name, (held, at) in wide.items()}
            self._if(item)
            frame.call("keep_apart")
        modest = dict(frame.variables)
        frame.variables |= before
        with frame.otherwise():
            self._if(item)
        frame.merge([modest])

    def _if(self, item: plan.If) -> None:
        frame, always = self.frame, self._always
        pending, ends = frame.named(Const(True)), []
        for branch in item.branches:  # a chain stays flat, as the depth is limited
            with frame.when(pending):
                with frame.when(self._test(branch[0])):
                    untaken, self._always = dict(frame.variables), False
                    frame.set(pending, False)
                    self.body(branch[1])
                ends.append(dict(frame.variables))
                frame.variables |= untaken
                if branch is item.branches[-1]:
                    with frame.otherwise():
                        self.body(item.otherwise)
        frame.merge(ends)
        self._always = always

    def _test(self, test: plan.Test) -> Expr:
        self.body(test.steps)
        return self.variables.number(test.value).value.ne(0)

    def _conditions(self, test: plan.Test) -> list[Expr]:
        """Parts `flag & more`, which is how DML breaks. With an exit for each, a later `if (flag)` needs no branch."""
        last = test.steps[-1] if test.steps else None
        if not (isinstance(last, plan.Step) and last.op.link == "kernel" and last.outputs == [test.value.name]):
            return [self._test(test)]
        self.body(test.steps[:-1])
        sides = [self.variables.get(each, last.kinds) for source in last.sources.values() for each in singles(source)]
        truths = [self.frame.named(each.value.ne(0)) for each in sides if isinstance(each, TaggedNumber)]
        whole = self._test(test._replace(steps=(last,)))
        is_both = len(truths) == len(sides) == 2 and BOTH in map(selection.scalar_cell_op, last.candidates())
        return [*truths] if is_both else [whole]

    def _step(self, step: plan.Step) -> None:
        self._shared.steps += 1
        link = step.op.link
        if self._shared.steps > _MOST_STEPS or link == "exists":
            raise Declined
        if step.parts:
            self.body(step.parts)
            return
        sources = step.sources
        if link == "remove":
            self.variables.release(variables_in(sources))
            return
        written, placed = len(self.frame.statements), step._replace(calls=step.calls + self.calls)
        try:
            if any(
                isinstance(self.frame.variables.get(self.variables.prefix + name), Growing) for name in step.outputs
            ):
                self._append(placed)
            elif link == "call":
                self._call(step, placed)
            elif link in ("copy", "move"):
                self._copy(
                    step,
                    sources["x"],
                    moves=link == "move" and all(self.variables.may_give(name) for name in step.kinds),
                )
            else:
                self._kernel(placed, sources)
            self.gain += usage.step_cost(step)
        except Unsupported:
            del self.frame.statements[written:]
            self.requests.run(placed)
            self.gain -= _REQUEST_COST * self._always

    def _append(self, step: plan.Step) -> None:
        """Writes a step that sets a growing variable."""
        if not (append := usage.append_of(step)):
            raise Unsupported
        target = self.frame.variables[append.variable]
        assert isinstance(target, Growing)
        if target.is_list != (append.by_column is None):
            raise Declined
        if not self.appends.append(step, append, target, self.variables.get(append.piece, step.kinds)):
            if not target.is_list:
                raise Unsupported
            self.appends.push_by_request(step, target)
            self.variables.aliasing.share([self.variables.get(append.piece, step.kinds)])
            self.gain -= _REQUEST_COST * self._always

    def _copy(self, step: plan.Step, source: InputSource, moves: bool) -> None:
        value = _native(self.variables.get(next(singles(source)), step.kinds))
        if moves:
            self.variables.release(step.kinds)
        else:
            self.variables.aliasing.share([value])
        self.variables.assign(step.outputs[0], value)

    def _kernel(self, step: plan.Step, sources: Mapping[str, InputSource]) -> None:
        frame, variables, before = self.frame, self.variables, dict(self.frame.variables)
        operands = {key: [variables.get(each, step.kinds) for each in singles(sources[key])] for key in sources}
        write = writer_for(step.op, sources, operands, self._shared.settings.dialect)
        fine, require = frame.named(Const(False)), partial(self.requests.require, item=step)
        with KernelStep(frame, require, self._draw_seed, self._shared.settings, self.requests.may_ask) as written:
            result, name = write(written), step.outputs[0]
            for matrix in (each for group in operands.values() for each in group if isinstance(each, HeldMatrix)):
                for access in written.accesses.get(matrix, [(None, None)]):
                    frame.touch(matrix, access)
            if isinstance(result, Update):
                (source,) = variables_in({"x": sources["x"]})
                variables.assign_updated(name, result, source, variables.gives_up(source, step))
            else:
                variables.release(step.last_use.intersection(each for each in step.kinds if not usage.is_named(each)))
                variables.assign_result(name, result)
            frame.set(fine, True)
        if written.is_guarded:
            with frame.when(Call("unlikely", Op("Not", fine))):
                self.requests.stand_in(step, before)

    def _draw_seed(self) -> None:
        self._shared.draws = True
        if self._shared.settings.is_seeded:
            if not self.requests.may_ask:
                raise Declined  # were it to give up, Python would draw again
            self.requests.ask(DRAW_SEED)
            self.requests.has_effects = True

    def _call(self, step: plan.Step, placed: plan.Step) -> None:
        """A function's body is written in place, with variables of its own, unless it is recursive."""
        frame, variables, shared = self.frame, self.variables, self._shared
        callee, before = usage.callee_of(step, shared.find), dict(frame.variables)
        sources = {each.parameter: operand_source(each.operand) for each in step.instruction.fields.arguments}
        given = {name: _native(variables.get(source, step.kinds)) for name, source in sources.items()}
        once = {name: source for name, source in sources.items() if [*sources.values()].count(source) == 1}
        moved = {name for name, source in once.items() if variables.gives_up(getattr(source, "name", ""), step)}
        kept = moved | usage.only_read(callee)
        shared.aliasing.share(value for name, value in given.items() if name not in kept)
        variables.release(step.last_use)
        outer = variables.prefix, self.calls
        is_recursive = any(call.function == callee.name for call in self.calls) or usage.recurses(callee, shared.find)
        variables.prefix = f"_{id(step)}:{variables.prefix}"
        self.calls = (errors.StackEntry(callee.name, step.place), *step.calls, *self.calls)
        is_only_passed = is_recursive and len(given) == len(callee.parameters)  # a routine has its own copies
        self.bind(callee, given, given if is_only_passed else moved)
        if is_recursive:
            results, is_done = shared.call_routine(self, callee, self.declared(callee.parameters))
        else:
            frame.set(FUEL_LEFT, FUEL_LEFT - usage.iteration_cost(callee.body))
            results = self.results_of(callee)
        variables.release(usage.Usage(callee.body).assigned.keys() | given.keys())
        variables.prefix, self.calls = outer
        with frame.when(is_done) if is_recursive else ExitStack():
            results = variables.apart_from(step.outputs, results)
            for name, value in zip(step.outputs, results, strict=False):
                variables.assign(name, value)
        if is_recursive:
            with frame.otherwise():
                self.requests.stand_in(placed, before)

    def bind(self, callee: plan.Function, given: Mapping[str, Native], moved: Collection[str]) -> None:
        """Sets a function's parameters. A matrix is not copied if it is `moved`, or if the function only reads it."""
        used, only_read = usage.Usage(callee.body), usage.only_read(callee)
        needed = {*used.inputs, *(slot.name for slot in callee.results if slot.name not in used.sure)}
        if not needed <= {slot.name for slot in callee.parameters}:
            raise Declined  # it may read a variable that is not set
        for slot in sorted(callee.parameters, key=lambda slot: slot.name not in given):
            if slot.name not in given:
                self.body(slot.default or ())
            value = given.get(slot.name) or self.variables.get(Variable(slot.name), {})
            in_place = isinstance(value, Small) and (slot.name in moved or slot.name in only_read)
            self.variables.assign(slot.name, self._as_declared(value, slot), in_place)
            if slot.name in only_read and slot.name not in moved:
                self.variables.lend(slot.name)

    def results_of(self, callee: plan.Function) -> list[Native]:
        self.body(callee.body)
        return self.declared(callee.results)

    def declared(self, slots: Sequence[plan.Slot]) -> list[Native]:
        values = (self.variables.get(Variable(slot.name), {slot.name: slot.found}) for slot in slots)
        return [*map(self._as_declared, values, slots)]

    def _as_declared(self, value: Given, slot: plan.Slot) -> Native:
        if isinstance(value, Native) and kinds.within(kinds_of(value), slot.declared):
            return value
        if isinstance(value, TaggedNumber) and slot.declared in (kinds.FLOAT, kinds.INT, kinds.BOOL):
            return scalars.cast(self.frame, value, slot.declared)
        raise Declined


def _is_arithmetic(item: plan.Item) -> bool:
    if not isinstance(item, plan.Step):
        return isinstance(item, plan.If)
    is_plain = item.op.link in ("kernel", "copy", "move", "remove") and not item.op.effects
    return is_plain and all(each & kinds.NUMBER or item.op.link == "remove" for each in item.kinds.values())


def _native(value: Given) -> Native:
    if not isinstance(value, Native):
        raise Unsupported
    return value
