"""Builds the CP instruction for one node of a graph."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dmlrun.ir.dataflow import OUTPUT_FIELDS, input_key, parameter_kinds
from dmlrun.ir.graph import Argument, Const, Node, nodes_in
from dmlrun_generated.factory import cp_instruction
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.text import parse_scalar, scalar_text
from dmlrun_runtime.instructions import operands
from dmlrun_runtime.instructions.model import Field, Instruction, Opcode

_FIXED_FIELDS = {"int": int, "bool": bool, "choice": str}


def operand_of(node: Node, variable: Callable[[Node], str]) -> operands.Operand:
    if isinstance(node, Const):
        return operands.literal_operand(node.value)
    return operands.variable_operand(variable(node), node.kinds)


class InstructionEncoder:
    """Turns nodes into instructions. `variable` names the variable that holds a node, and makes one for a constant."""

    def __init__(self, op: Opcode, variable: Callable[[Node], str]) -> None:
        self._op = op
        self._variable = variable

    def instruction(self, arguments: Mapping[str, Argument], outputs: Sequence[operands.Operand]) -> Instruction:
        fields: dict[str, Any] = {}
        unclaimed, pending = dict(arguments), list(outputs)
        counted = "result_count" in arguments  # then a run of fields takes all the results
        for field in self._op.layout.fields:
            if field.kind in OUTPUT_FIELDS:
                count = len(pending) if field.many else min(len(pending), not counted)
                taken = [pending.pop(0) for _ in range(count)]
                written = [each if field.kind == "result" else each.name for each in taken]
                fields[field.name] = tuple(written) if field.many else next(iter(written), None)
            elif field.kind == "parameter":
                together = unclaimed.get(field.name)
                named = together if isinstance(together, dict) else unclaimed
                fields[field.name] = tuple(self._parameter(key, nodes_in(each)[0]) for key, each in named.items())
            elif field.name in unclaimed:
                fields[field.name] = self._field(field, unclaimed.pop(field.name))
        return cp_instruction(self._op.name, **fields)

    def _field(self, field: Field, argument: Argument) -> object:
        if isinstance(argument, dict):
            return tuple(operands.Argument(name, operand_of(node, self._variable)) for name, node in argument.items())
        if isinstance(argument, list):
            return tuple(self._field(field, node) for node in argument)
        if field.kind == "operand":
            return operand_of(argument, self._variable)
        if field.kind == "variable":
            return self._variable(argument)
        if field.kind in _FIXED_FIELDS:
            if not isinstance(argument, Const) or type(argument.value) is not _FIXED_FIELDS[field.kind]:
                raise ArgumentError(f"the {field.name} of {self._op.name} must be a constant {field.kind}")
            return argument.value
        numeric = field.kind in ("size", "number")
        text = self._text(field.name, argument) if not numeric or argument.kinds & (kinds.INT | kinds.FLOAT) else None
        if field.kind == "size":
            return operands.Size(text or self._variable(argument), text is not None)
        return operands.placeholder(self._variable(argument)) if text is None else text

    def _parameter(self, key: str, node: Node) -> operands.KeyValue:
        accepted = parameter_kinds(self._op).get(input_key(key), kinds.ANY)
        data = accepted & ~kinds.SCALAR
        if kinds.within(node.kinds, data):
            return operands.KeyValue(key, self._variable(node))
        could_be_a_name = data and node.kinds & kinds.STR
        text = None if could_be_a_name or not accepted & kinds.SCALAR else self._text(key, node)
        return operands.KeyValue(key, operands.placeholder(self._variable(node)) if text is None else text)

    def _text(self, name: str, node: Node) -> str | None:
        """Returns a constant as bare text, if it reads back as the same value."""
        if not isinstance(node, Const) or operands.RESERVED.search(text := scalar_text(node.value)):
            return None
        inputs = (each for kernel in self._op.kernels for each in kernel.inputs)
        types = [each.types for each in inputs if input_key(each.name) == input_key(name)]
        if all(each == ("str",) for each in types) and (types or self._op.link != "kernel"):
            return text
        read_as_text = any("str" in each for each in types)
        if isinstance(node.value, str):
            return text if isinstance(parse_scalar(text), str) else None
        return None if read_as_text else operands.literal_text(node.value)
