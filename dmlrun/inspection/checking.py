"""For `--check`: finds the lines of a plan that are sure to fail on the kind of a value, if they run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from dmlrun.execution.link import support
from dmlrun.ir import plan
from dmlrun.ir.dataflow import Constant, input_key, kinds_of, operand_source, singles
from dmlrun.passes.compilation import Compilation
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import DMLError, KindError, Place
from dmlrun_runtime.core.signatures import union
from dmlrun_runtime.core.values import Composite, DMLList, Value
from dmlrun_runtime.instructions.model import Kernel


class _SomeFrame(Composite):
    kind = kinds.FRAME

    @property
    def shape(self) -> tuple[int, int]:
        return 1, 1


# Of each kind, the value that converts to the most others. What refuses it refuses all of its kind.
_SAMPLES = {kinds.NUMBER: 1.0, kinds.STR: "1", kinds.MATRIX: np.ones((1, 1)), kinds.FRAME: _SomeFrame(),
            kinds.LIST: DMLList([1.0])}  # fmt: skip


def check_kinds(compilation: Compilation) -> None:
    """Raises the mistake that comes first in the script or its own functions."""
    own = [each for each in compilation.functions.values() if not compilation.modules[each.namespace].in_library]
    errors = [error for function in (compilation.main, *own) for error in _in_function(function, compilation)]
    if errors:
        raise min(errors, key=lambda error: error.place.offset if error.place else 0)


def _in_function(function: plan.Function, compilation: Compilation) -> Iterator[DMLError]:
    for item in plan.items(function.body):
        if isinstance(item, plan.If | plan.While):
            for test in (item.test,) if isinstance(item, plan.While) else (test for test, _ in item.branches):
                if refusal := _refusal(support.holds, test.kinds):
                    problem = f"a condition must be a scalar, found {kinds.in_words(test.kinds)}"
                    yield KindError(problem, refusal.hint, test.place)
        elif isinstance(item, plan.Step):
            for step in (each for each in item.nested() if not each.parts):
                for error in _in_step(step, compilation):
                    error.place, error.calls = step.place, list(step.calls)
                    yield error
    for result in function.results:
        yield from _in_slot(result, result.found, f"the result {result.name} of {function.name}()", result.place)


def _in_slot(slot: plan.Slot, have: kinds.Kinds, what: str, place: Place | None = None) -> Iterator[DMLError]:
    if refusal := _refusal(partial(support.as_declared, declared=slot.declared, what=what), have):
        problem = f"{what} must be {kinds.in_words(slot.declared)}, found {kinds.in_words(have)}"
        yield KindError(problem, refusal.hint, place)


def _in_step(step: plan.Step, compilation: Compilation) -> Iterator[DMLError]:
    op, fields = step.op, step.instruction.fields
    if op.link == "call":
        slots = {slot.name: slot for slot in compilation.function(fields.namespace, fields.function).parameters}
        for name, operand in fields.arguments:
            (have,) = kinds_of(operand_source(operand), step.kinds)
            yield from _in_slot(slots[name], have, f"the argument {name} of {fields.function}()")
    elif op.link == "kernel":
        refusals = [next(_in_kernel(kernel, step), None) for kernel in step.candidates()]
        if all(refusals) and refusals[-1]:
            yield refusals[-1]


def _in_kernel(kernel: Kernel, step: plan.Step) -> Iterator[DMLError]:
    for parameter in kernel.inputs:
        wanted = union(parameter.types)
        for source in singles(step.sources.get(input_key(parameter.name), [])):
            (have,) = kinds_of(source, step.kinds)
            if not wanted.convert or kinds.within(have, wanted.gives):
                continue
            if isinstance(source, Constant):
                if source.typed and (refusal := _raised(wanted.convert, source.value)):
                    yield refusal
            elif not have & wanted.accepts and (refusal := _refusal(wanted.convert, have)):
                needed = kinds.in_words(wanted.accepts)
                yield KindError(f"expected {needed}, found {kinds.in_words(have)}", refusal.hint)


def _refusal(convert: Callable[[Value], object], have: kinds.Kinds) -> DMLError | None:
    """What `convert` raises, if it takes no value of these kinds."""
    refusals = [_raised(convert, sample) for kind, sample in _SAMPLES.items() if kind & have]
    return refusals[0] if refusals and all(refusals) else None


def _raised(convert: Callable[[Value], object], value: Value) -> DMLError | None:
    try:
        convert(value)
    except DMLError as error:
        return error
    return None
