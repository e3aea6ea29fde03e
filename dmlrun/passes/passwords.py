"""Follows a password through a plan, so that `-explain` and lineage can leave it out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from dmlrun.ir import plan
from dmlrun.ir.dataflow import Constant, variables_in, with_fields
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.passwords import MASK, in_url, logs_in_to_store, masked_file_urls, masked_url, may_be_in
from dmlrun_runtime.core.text import scalar_text
from dmlrun_runtime.core.values import Value, kind_of
from dmlrun_runtime.instructions.model import Field, Instruction
from dmlrun_runtime.instructions.operands import PLACEHOLDER, Operand, literal_operand

_PASSWORD, _URL, _PATH = "password", "url", "path"  # the fields that can hold one
_SHORTEST_TOKEN = 8


def _logs_in(step: plan.Step) -> bool:
    return hasattr(step.instruction.fields, _PASSWORD)


def passwords_in(step: plan.Step, operands: Sequence[Value]) -> Iterator[str]:
    """Yields the password that a step is given, where `operands` are the values of the variables that it reads."""
    if _PATH in step.sources:
        for secret in (each for value in operands if isinstance(value, str) for each in in_url(value)):
            yield secret
            yield from (piece for piece in re.split("[&=:]", secret) if len(piece) >= _SHORTEST_TOKEN)
    if _logs_in(step):
        source = step.sources[_PASSWORD]
        values = dict(zip(step.kinds, operands, strict=True))
        for value in [source.value] if isinstance(source, Constant) else map(values.get, variables_in({"": source})):
            if kind_of(value) & kinds.SCALAR and (text := scalar_text(value)):  # type: ignore[arg-type]
                yield text


class Concealer:
    """Masks the literals that can flow into a password or a URL. It goes by names alone, so it may mask more."""

    def __init__(self, functions: Iterable[plan.Function]) -> None:
        self._functions = {(function.namespace, function.name): function for function in functions}
        bodies = [body for function in self._functions.values() for body in function.bodies()]
        loops = (item for body in bodies for item in plan.items(body) if isinstance(item, plan.For))
        workers = [loop.parallel.worker() for loop in loops if loop.parallel and loop.parallel.worker]
        bodies += [function.body for worker in workers for function in (worker.function, *worker.merges)]
        steps = [step for body in bodies for step in plan.steps(body)]
        self._names: set[str] = set()
        texts = {step.place.source.text for step in steps}
        steps = steps if any(map(may_be_in, texts)) else []
        self._hides_paths = any(map(logs_in_to_store, texts))
        known = -1
        while known < len(self._names):
            known = len(self._names)
            for step in reversed(steps):
                self._names.update(self._flowing_from(step))
        every = (each for step in steps for each in step.nested())
        self._shown = {str(step.instruction).strip(): str(self._masked_instruction(step)) for step in every}

    def concealed(self, line: str) -> str:
        """Masks a line of a printed plan."""
        text = line.lstrip("# ").strip()
        return masked_file_urls(line.replace(text, self._shown.get(text, text)))

    def _feeds_a_secret(self, step: plan.Step) -> bool:
        """A call by name could be of any function, and so could set any parameter."""
        if step.op.effects and any(each.many for kernel in step.op.kernels for each in kernel.inputs):
            return True
        return not self._names.isdisjoint(step.outputs)

    def _flowing_from(self, step: plan.Step) -> list[str]:
        fields: Any = step.instruction.fields
        if _logs_in(step):
            return list(variables_in({key: step.sources[key] for key in (_URL, _PASSWORD)}))
        if self._hides_paths and _PATH in step.sources:
            return list(variables_in({_PATH: step.sources[_PATH]}))
        if step.op.link != "call":
            return list(step.kinds) if self._feeds_a_secret(step) else []
        names = [each.operand.name for each in fields.arguments if each.parameter in self._names]
        if callee := self._functions.get((fields.namespace, fields.function)):
            pairs = zip(callee.results, step.outputs, strict=False)
            names += [slot.name for slot, output in pairs if output in self._names]
        return names

    def _masked_instruction(self, step: plan.Step) -> Instruction:
        feeds = not _logs_in(step) and self._feeds_a_secret(step)

        def change(field: Field, value: Any) -> Any:
            if field.kind == "argument":
                return value._replace(operand=_masked(value.operand, value.parameter in self._names))
            if field.kind == "parameter" and feeds:
                is_variable = value.text in step.kinds or PLACEHOLDER.fullmatch(value.text)
                return value if is_variable else value._replace(text=MASK)
            return _masked(value, feeds or field.name == _PASSWORD) if field.kind == "operand" else value

        masked = with_fields(step.instruction, change)
        return step.instruction if masked == step.instruction else masked


def _masked(operand: Operand, wholly: bool) -> Operand:
    if not operand.is_literal or not operand.name:
        return operand
    if wholly:
        return literal_operand(MASK)
    return operand._replace(name=masked_url(operand.name)) if in_url(operand.name) else operand
