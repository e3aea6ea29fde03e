"""Writes a Python function for each function of a plan. DML's variables become its locals."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from dmlrun import plan
from dmlrun.link import support
from dmlrun.link.code import Code, LoopSign, Namespace, Origin
from dmlrun.link.fused import LEAST_CELLS, FusedOperator
from dmlrun.link.kernel_calls import KernelCall, Setting, expression_of
from dmlrun.link.profile import Counter, Profile
from dmlrun.loops.hot import Clock, HotLoop
from dmlrun.loops.linking import write_hand_over
from dmlrun.loops.usage import MATRIX_STEP, iteration_cost
from dmlrun.sources import (
    Single,
    Variable,
    input_key,
    inputs_of,
    kinds_of,
    operand_source,
    outputs_of,
    singles,
    variables_in,
)
from dmlrun_runtime import kinds
from dmlrun_runtime.errors import DMLError, Place
from dmlrun_runtime.session import no_function

FindFunction = Callable[[str, str], plan.Function]

_SLOW_ITERATION = 2 * MATRIX_STEP


class Linker:
    """Links each function when it is first called."""

    def __init__(
        self,
        dialect: str,
        scripted: bool,
        find: FindFunction = lambda namespace, name: no_function(name),
        profile: Profile | None = None,
        tracing: bool = False,
        compiles_loops: bool = False,
    ) -> None:
        self.dialect = dialect
        self.scripted = scripted
        self.find = find
        self.profile = profile
        self.tracing = tracing  # of lineage: each instruction then runs by itself, on the one thread
        self.compiles_loops = compiles_loops and not tracing
        self.namespace = Namespace()
        self._names: dict[tuple[str, str], str] = {}

    def link(self, function: plan.Function, starts_run: bool = False) -> Callable[..., Any]:
        """It takes the parameters in order, with None for a default, and gives a tuple of the results."""
        name = self._names.get((function.namespace, function.name)) or self.name_of(function)
        linked: Callable[..., Any] = self.namespace.values[name]
        if self.tracing and (starts_run or not function.name):
            from dmlrun.link.tracing import traced_run

            return traced_run(function, linked, self.dialect, self.scripted)
        return linked

    def link_now(self, function: plan.Function) -> Callable[..., Any]:
        """For a function that no call names."""
        with self.namespace.lock:
            name = f"g{len(self.namespace.listings)}"
            FunctionWriter(self, function).define(name)
            return self.namespace.values[name]  # type: ignore[no-any-return]

    def name_of(self, function: plan.Function) -> str:
        key = (function.namespace, function.name)
        with self.namespace.lock:
            if key not in self._names:
                name = f"f{len(self._names)}"
                self.namespace.values[name] = self._linking_first(function, name)
                self._names[key] = name  # last, as `link` reads it without the lock
            return self._names[key]

    def _linking_first(self, function: plan.Function, name: str) -> Callable[..., Any]:
        def first_call(*arguments: Any) -> Any:
            with self.namespace.lock:
                if self.namespace.values[name] is first_call:
                    FunctionWriter(self, function).define(name)
            return self.namespace.values[name](*arguments)

        return first_call


class FunctionWriter:
    def __init__(self, linker: Linker, function: plan.Function) -> None:
        self._linker = linker
        self._function = function
        self._code = Code(linker.namespace, function.name)
        self._setting = Setting(linker.dialect, linker.scripted, _updated_in_place(function.body))
        self._clock: Clock | None = None  # of the loops around the present line
        self._counter: Counter | None = None  # of the present step
        self._links: dict[str, Callable[[plan.Step], None]] = {
            "kernel": self._kernel,
            "declare": self._kernel,
            "copy": self._copy,
            "move": self._move,
            "remove": self._remove,
            "call": self._call,
            "exists": self._exists,
            "fused": (lambda step: self._body(step.parts)) if linker.tracing else self._fused,
        }

    def define(self, name: str) -> None:
        code, function = self._code, self._function
        with code.block(f"def {name}({', '.join(code.local(each.name) for each in function.parameters)})"):
            for parameter in function.parameters:
                if parameter.default is not None:
                    with code.block(f"if {code.local(parameter.name)} is None"):
                        self._body(parameter.default)
                        self._cast(parameter, f"the default of {parameter.name}")
            self._body(function.body)
            for result in function.results:
                self._cast(result, f"the result {result.name} of {function.name}()")
            code.line(f"return ({''.join(code.local(result.name) + ', ' for result in function.results)})")
        code.define()

    def _cast(self, slot: plan.Slot, what: str) -> None:
        """It also finds, at the slot's declaration, a result that was never set."""
        code = self._code
        code.origin = Origin(slot.place)
        local = code.local(slot.name)
        if slot.optional:
            code.line(f"try: {local} = {local}")
            code.line(f"except NameError: {local} = None")
        else:
            code.line(f"{local} = {self._as_declared(local, slot.found, slot.declared, what)}")

    def _as_declared(self, text: str, have: kinds.Kinds, declared: kinds.Kinds, what: str) -> str:
        if kinds.within(have, declared):
            return text
        return self._code.call(support.as_declared, text, str(declared), self._code.constant(what))

    def _body(self, body: plan.Body) -> None:
        for item in body:
            match item:
                case plan.Step():
                    self._step(item)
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
        with code.block("else"):
            if others:
                code.line(f"{pending} = True")
            else:
                self._body(item.otherwise)
        for test, body in others:
            with code.block(f"if {pending}"), code.block(f"if {self._condition(test)}"):
                code.line(f"{pending} = False")
                self._body(body)
        if others:
            with code.block(f"if {pending}"):
                self._body(item.otherwise)

    def _while(self, item: plan.While) -> None:
        """It counts its iterations, for progress, only where they far outweigh that."""
        code = self._code
        count, is_slow = code.scratch(), iteration_cost(item.body) >= _SLOW_ITERATION
        header = f"for {count} in {code.call(itertools.count)}" if is_slow else "while True"
        with self._loop(item, header, item.test.place, count):
            code.line(f"if not {self._condition(item.test)}: break")
            self._body(item.body)

    def _for(self, item: plan.For) -> None:
        code = self._code
        if item.parallel:
            from dmlrun.parfor.linking import write_parfor

            if self._linker.tracing:
                item = item._replace(parallel=item.parallel._replace(worker=None))
            write_parfor(code, item, self._for, self._linker.link_now, self._linker.profile is not None)
            return
        code.origin = Origin(item.place)
        bounds = (expression_of(code, operand_source(bound)) for bound in item.bounds)
        variable, span = code.local(item.variable), code.scratch()
        code.line(f"{span} = {code.call(support.loop_range, *bounds)}")
        with self._loop(item, f"for {variable} in {span}", item.place, variable, span):
            self._body(item.body)

    @contextmanager
    def _loop(
        self, loop: plan.While | plan.For, header: str, place: Place, variable: str, span: str = ""
    ) -> Iterator[None]:
        """Around the body of a loop, which may move to machine code before any iteration."""
        code, linker, outer = self._code, self._linker, self._clock
        clock = self._clock = outer or Clock()
        hot = HotLoop(loop, clock, outer is None, linker.find, linker.link_now) if linker.compiles_loops else None

        def position(variables: Mapping[str, Any]) -> int | None:
            if running := hot and hot.running:
                return running.position if span else None
            return value if type(value := variables.get(variable)) is int else None

        code.origin = Origin(place)
        with code.inside(LoopSign(place, "for" if span else "while", span, position)), code.block(header):
            if hot:
                run = hot if linker.profile is None else linker.profile.loop_counter(place).timed(hot)
                write_hand_over(code, hot, run, clock, iteration_cost(loop.body), *((variable, span) if span else ()))
            yield
        self._clock = outer

    def _step(self, step: plan.Step) -> None:
        code, profile = self._code, self._linker.profile
        code.origin = Origin(step.place, step.calls)
        timed = step.instruction.op.link not in ("remove", "call", "fused")
        counter = self._counter = profile.counter(step) if profile and timed else None
        if counter:
            code.line(f"started = {code.call(perf_counter)}")
        try:
            self._links[step.instruction.op.link](step)
        except DMLError as error:
            code.line(code.call(support.fail, code.constant(error)))
        if counter:
            code.line(code.call(counter.add, "started"))

    def _kernel(self, step: plan.Step) -> None:
        call = KernelCall(self._code, step, self._setting, self._counter)
        if self._linker.tracing:
            from dmlrun.link.tracing import write_traced

            write_traced(self._code, step, call.write)
        else:
            call.write()

    def _fused(self, step: plan.Step) -> None:
        """Small inputs, and those that the fused form declines, take the unfused parts."""
        code, group, profile = self._code, step.group, self._linker.profile
        assert group is not None
        inputs = [code.local(operand.name) for operand in step.instruction.fields.inputs]
        outputs = "".join(f"{code.local(output.name)}, " for output in outputs_of(step.instruction))
        if group.run:
            run = group.run if profile is None else profile.counter(step, group.home).timed(group.run)
            code.line(f"fused = {code.call(run, *inputs)}")
        else:
            sizes = (
                f"{name}.size" if node.kinds == kinds.BLOCK else code.call(support.stored_cells, name)
                for name, node in zip(inputs, group.inputs, strict=True)
                if node.kinds & ~kinds.SCALAR
            )
            operator = FusedOperator(group, self._linker.link_now)
            small = code.namespace.switched(None, lambda: operator.small)
            is_large, otherwise = f"{' + '.join(sizes) or 0} >= {LEAST_CELLS}", f"{small}({', '.join(inputs)})"
            code.line(f"fused = {code.call(operator, *inputs)} if {is_large} else {small} and {otherwise}")
        with code.block("if fused"):
            code.line(f"{outputs} = fused")
            code.line("fused = None")
        with code.block("else"):
            self._body(step.parts)

    def _copy(self, step: plan.Step) -> None:
        (output,) = outputs_of(step.instruction)
        self._code.line(f"{self._code.local(output.name)} = {expression_of(self._code, _sole_input(step))}")

    def _move(self, step: plan.Step) -> None:
        outputs = [output.name for output in outputs_of(step.instruction)]
        if outputs:
            self._copy(step)
        else:  # to a file
            self._kernel(step)
        (moved,) = variables_in({"x": _sole_input(step)})
        if moved not in outputs:
            self._code.line(f"{self._code.local(moved)} = None")

    def _remove(self, step: plan.Step) -> None:
        # Not `del`, which fails on a variable that a branch has left unset.
        names = variables_in(inputs_of(step.instruction, step.kinds))
        self._code.line("".join(f"{self._code.local(name)} = " for name in names) + "None")

    def _exists(self, step: plan.Step) -> None:
        code, source = self._code, _sole_input(step)
        (output,) = outputs_of(step.instruction)
        unset = isinstance(source, Variable) and source.name not in step.kinds
        value = "None" if unset else expression_of(code, source)
        found = code.call(support.is_set, value, code.constant(code.listing.variables), "locals()")
        code.line(f"{code.local(output.name)} = {found}")

    def _call(self, step: plan.Step) -> None:
        code, fields = self._code, step.instruction.fields
        callee = self._linker.find(fields.namespace, fields.function)
        given = {argument.parameter: operand_source(argument.operand) for argument in fields.arguments}
        order = [parameter.name for parameter in callee.parameters]
        arguments = []
        for parameter in callee.parameters:
            if (source := given.get(parameter.name)) is None:
                arguments.append("None")
                continue
            text, (have,) = expression_of(code, source), kinds_of(source, step.kinds)
            if isinstance(source, Variable) and source.name in step.last_use and have & ~kinds.SCALAR:
                later = order[order.index(parameter.name) + 1 :]
                if not any(given.get(name) == source for name in later):
                    text = f"({text}, {text} := None)[0]"  # so that the callee can update it in place
            what = f"the argument {parameter.name} of {callee.name}()"
            arguments.append(self._as_declared(text, have, parameter.declared, what))
        targets = "".join(f"{code.local(output.name)}, " for output in outputs_of(step.instruction))
        call = f"{self._linker.name_of(callee)}({', '.join(arguments)})"
        wanted = f"[:{len(fields.results)}]" if len(fields.results) < len(callee.results) else ""
        code.line(f"{targets} = {call}{wanted}" if targets else call)


def _sole_input(step: plan.Step) -> Single:
    (source,) = singles(inputs_of(step.instruction, step.kinds)["x"])
    return source


def _updated_in_place(body: plan.Body) -> set[str]:
    """The variables that a kernel may write to, with those that its results go to."""
    updated = set()
    for step in plan.steps(body):
        kernel = next((each for each in step.instruction.op.kernels if "owned" in each.context), None)
        if kernel:
            target = inputs_of(step.instruction, step.kinds)[input_key(kernel.inputs[0].name)]
            updated |= {*variables_in({"": target}), *(output.name for output in outputs_of(step.instruction))}
    return updated
