"""Follows one iteration of a loop through its branches, inner loops and calls, and records each step."""

from __future__ import annotations

from dmlrun.execution.fusion import gpu_group
from dmlrun.execution.link import support
from dmlrun.execution.link.context import LinkContext
from dmlrun.execution.loops.gpu.host import HostValue
from dmlrun.execution.loops.gpu.state import State, Traced, on_host
from dmlrun.execution.loops.requests import alone
from dmlrun.execution.loops.stand_ins import stand_in
from dmlrun.ir import plan, selection
from dmlrun.ir.dataflow import (
    Constant,
    Single,
    Variable,
    input_key,
    operand_source,
    singles,
    untyped_value,
    variables_in,
)
from dmlrun_generated.loops import RECORDERS
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.signatures import union
from dmlrun_runtime.core.values import kind_of
from dmlrun_runtime.gpu.tapes import Array, Number, SparseInput
from dmlrun_runtime.gpu.views import Unrecordable
from dmlrun_runtime.instructions.model import KernelInput
from dmlrun_runtime.instructions.operands import Operand
from dmlrun_runtime.state.placement import Work

_MOST_STEPS = 1000
_MOST_UNROLLED = 8  # iterations of an inner loop; a longer one is recorded by itself
_DEEPEST_CALL = 8


class IterationTracer:
    """Raises Unrecordable, or a DMLError, if the iteration cannot be recorded."""

    def __init__(self, state: State, linker: LinkContext, is_hot: bool) -> None:
        self._state = state
        self._linker = linker
        self._is_hot = is_hot
        self._steps = 0

    @property
    def _scope(self) -> dict[str, Traced]:
        return self._state.scopes[-1]

    def body(self, body: plan.Body) -> None:
        for item in body:
            match item:
                case plan.Step():
                    self._step(item)
                case plan.If():
                    self.body(next((branch for test, branch in item.branches if self._holds(test)), item.otherwise))
                case plan.While():
                    if self._holds(item.test):
                        raise Unrecordable
                case plan.For():
                    self._for(item)

    def _holds(self, test: plan.Test) -> bool:
        self.body(test.steps)
        return bool(self._state.host.fixed(self._state.host.computed(support.holds, self._on_host(test.value))))

    def _for(self, loop: plan.For) -> None:
        host = self._state.host
        span = host.fixed(host.computed(support.loop_range, *map(self._on_host, loop.bounds)))
        if loop.parallel or span[_MOST_UNROLLED:]:
            raise Unrecordable
        for value in span:
            self._scope[loop.variable] = host.register(value)
            self.body(loop.body)

    def _on_host(self, operand: Operand) -> HostValue:
        return on_host(self._value(operand_source(operand)))

    def _value(self, source: Single, parameter: KernelInput | None = None) -> Traced:
        if isinstance(source, Constant):
            value = source.value if source.typed or not parameter else untyped_value(str(source.value), parameter.types)
            return self._state.host.register(value)
        if not isinstance(source, Variable) or source.name not in self._scope:
            raise Unrecordable
        return self._scope[source.name]

    def _step(self, step: plan.Step) -> None:
        self._steps += 1
        link, scope, sources = step.op.link, self._scope, step.sources
        names = step.outputs
        if link == "remove":
            for name in variables_in(sources):
                scope.pop(name, None)
            return None
        if self._steps > _MOST_STEPS or not names or not all(name in scope for name in step.kinds):
            raise Unrecordable
        if link == "fused":
            results = None if step.group and step.group.idiom else self._group(step)
            if results is None:
                return self.body(step.parts)
        elif link == "call":
            results = self._call(step)
        elif link in ("copy", "move"):
            results = [self._value(next(singles(sources["x"])))]
            for name in step.kinds if link == "move" else ():
                del scope[name]
        elif link == "kernel":
            results = [self._kernel(step)]
        else:
            raise Unrecordable
        if len(results) < len(names):
            raise Unrecordable
        scope.update(zip(names, results, strict=False))
        return None

    def _group(self, step: plan.Step) -> list[Traced] | None:
        """Records a fused group, or gives None if it is wide or has only scalars."""
        state, group = self._state, step.group
        assert group is not None
        given = [self._scope[operand.name] for operand in step.instruction.fields.inputs]
        if group.is_wide or not any(isinstance(x, Array | SparseInput) for x in given):
            return None
        if any(isinstance(x, HostValue) and type(x.value) is str for x in given):
            raise Unrecordable
        inputs = [*map(state.symbol, given)]
        specialised = gpu_group.plan_for(group, inputs, self._is_hot)
        results = gpu_group.record(state.tape, specialised, inputs)
        state.work.append(
            specialised.work_with(max((x.stored for x in inputs if isinstance(x, SparseInput)), default=0))
        )
        state.checks += results[len(group.outputs) :]  # type: ignore[arg-type]
        return [*results[: len(group.outputs)]]

    def _kernel(self, step: plan.Step) -> Traced:
        state, op, scope = self._state, step.op, self._scope
        sources = step.sources
        given = selection.given_by(sources, {name: _kind_of(scope[name]) for name in step.kinds})
        kernel, used = selection.candidates(op, given)[0], [scope[name] for name in step.kinds]
        registers = [x for x in used if isinstance(x, HostValue)]
        gives_scalars = kernel.results and all(kinds.within(each, kinds.SCALAR) for each in kernel.results)
        if gives_scalars and len(registers) == len(used):
            if op.effects or len(kernel.results) > 1:
                raise Unrecordable
            linked = self._linker.link_now(alone(step))
            return state.host.computed(lambda *values: linked(*values)[0], *registers)

        def operands(each: KernelInput) -> list[Traced] | None:
            if (source := sources.get(input_key(each.name))) is None:
                return None
            return [self._converted(self._value(single, each), each) for single in singles(source)]

        if not (recorder := stand_in(RECORDERS, kernel, operands, dialect=self._linker.dialect)):
            raise Unrecordable
        first = sources.get(input_key(kernel.inputs[0].name))
        state.given_up = first.name if isinstance(first, Variable) and first.name in step.last_use else ""
        launches, state.moved = len(state.tape.launches), 0
        result: Traced = recorder(state)
        if len(state.tape.launches) > launches:
            cells = sum(x.view.rows * x.view.cols for x in (*used, result) if isinstance(x, Array))
            state.work.append(Work(state.moved or cells))
        return result

    def _converted(self, value: Traced, parameter: KernelInput) -> Traced:
        wanted = union(parameter.types)
        if _kind_of(value) & wanted.gives:
            if isinstance(value, HostValue) and value.changes and wanted.convert:  # another iteration's kind may differ
                return self._state.host.computed(wanted.convert, value)
            return value
        if not (isinstance(value, HostValue) and wanted.convert and wanted.gives & kinds.SCALAR):
            raise Unrecordable
        return self._state.host.computed(wanted.convert, value)

    def _call(self, step: plan.Step) -> list[Traced]:
        scopes, fields = self._state.scopes, step.instruction.fields
        callee = self._linker.find(fields.namespace, fields.function)
        given = {each.parameter: self._value(operand_source(each.operand)) for each in fields.arguments}
        if len(scopes) > _DEEPEST_CALL:
            raise Unrecordable
        for name in step.last_use:
            if not isinstance(self._scope.get(name), HostValue | Number):
                self._scope.pop(name, None)
        scopes.append(
            {slot.name: self._as_declared(given[slot.name], slot) for slot in callee.parameters if slot.name in given}
        )
        for slot in callee.parameters:
            if slot.name not in given:
                self.body(slot.default or ())
                self._scope[slot.name] = self._as_declared(self._value(Variable(slot.name)), slot)
        self.body(callee.body)
        results = [self._as_declared(self._value(Variable(slot.name)), slot) for slot in callee.results]
        scopes.pop()
        return results

    def _as_declared(self, value: Traced, slot: plan.Slot) -> Traced:
        if isinstance(value, HostValue):
            return self._state.host.computed(lambda scalar: support.as_declared(scalar, slot.declared, ""), value)
        if not _kind_of(value) & slot.declared:
            raise Unrecordable
        return value


def _kind_of(value: Traced) -> kinds.Kinds:
    if isinstance(value, HostValue):
        return kind_of(value.value)
    return kinds.FLOAT if isinstance(value, Number) else kinds.BLOCK
