"""Copies an instruction with other operands."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dmlrun.ir.dataflow import OUTPUT_FIELDS, Variable, input_key, inputs_of
from dmlrun.ir.plan import Step
from dmlrun_runtime.instructions.model import Field, Instruction
from dmlrun_runtime.instructions.operands import PART_SEPARATOR, PLACEHOLDER, Operand, placeholder


def with_fields(instruction: Instruction, change: Callable[[Field, Any], Any]) -> Instruction:
    """Maps `change` over each field of an instruction that is present, and each member of a run of fields."""
    values = {
        field.name: tuple(change(field, each) for each in value) if field.many else change(field, value)
        for field, value in instruction.present()
    }
    op = instruction.op
    return Instruction(instruction.exec_type, instruction.opcode, op, instruction.type, op.layout.record(**values))


def renamed(
    step: Step,
    name_of: Callable[[str], str],
    operand_for: Callable[[Operand], Operand],
    text_for: Callable[[str], str],
    outputs: Sequence[str],
) -> Instruction:
    """`operand_for` replaces operands, `name_of` variables in other fields, and `text_for` the texts of `key=text`."""
    sources, pending = inputs_of(step.instruction, step.kinds), iter(outputs)

    def filled(text: str) -> str:
        return PLACEHOLDER.sub(lambda found: placeholder(name_of(found[1])), text)

    def change(field: Field, value: Any) -> Any:
        if field.kind in OUTPUT_FIELDS:
            return value._replace(name=next(pending)) if isinstance(value, Operand) else next(pending)
        if field.kind == "operand":
            has_placeholder = value.literal == "true" and PLACEHOLDER.search(value.name)
            return value._replace(name=filled(value.name)) if has_placeholder else operand_for(value)
        if field.kind == "variable":
            return name_of(value.partition(PART_SEPARATOR)[0])
        if field.kind == "size":
            return value._replace(name=filled(value.name) if value.is_literal else name_of(value.name))
        if field.kind == "parameter":
            together = sources.get(field.name)
            source = together[value.key] if isinstance(together, Mapping) else sources.get(input_key(value.key))
            if source == Variable(value.text) and isinstance(source, Variable):
                return value._replace(text=name_of(value.text))
            return value._replace(text=value.text if source is None else text_for(filled(value.text)))
        return filled(value) if isinstance(value, str) else value

    return with_fields(step.instruction, change)
