"""Where each input of an instruction comes from, and where its results go."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import ArgumentError, did_you_mean
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.signatures import union
from dmlrun_runtime.core.text import parse_scalar
from dmlrun_runtime.core.values import Scalar, kind_of
from dmlrun_runtime.instructions.model import Field, Instruction, Opcode
from dmlrun_runtime.instructions.operands import PART_SEPARATOR, PLACEHOLDER, Operand


class Variable(NamedTuple):
    name: str


class Constant(NamedTuple):
    value: Scalar
    typed: bool = True  # if not, it is the text of a field, which the kernel's parameter gives a type


class Joined(NamedTuple):
    """Text with placeholders: its pieces alternate between text and the names of variables."""

    pieces: tuple[str, ...]


Single: TypeAlias = Variable | Constant | Joined
InputSource: TypeAlias = Single | list[Single] | dict[str, Single]

OUTPUT_FIELDS = ("result", "result_name")


@cache
def input_key(name: str) -> str:
    """Normalises a name, so that a field, a key such as `empty.return` and a kernel's parameter can match."""
    return name.lower().replace(".", "").replace("_", "")


def inputs_of(instruction: Instruction, known: Mapping[str, Kinds]) -> dict[str, InputSource]:
    """Maps each `input_key` to its source. `known` has the variables in scope, since `key=text` may name one."""
    sources: dict[str, InputSource] = {}
    for field, value in instruction.present():
        if field.kind in OUTPUT_FIELDS:
            continue
        if field.kind == "parameter":
            sources |= _parameters(instruction.op, field.name, value, known)
        elif field.kind == "argument":
            sources[input_key(field.name)] = {each.parameter: operand_source(each.operand) for each in value}
        elif field.many:
            sources[input_key(field.name)] = [_source(field.kind, each) for each in value]
        else:
            sources[input_key(field.name)] = _source(field.kind, value)
    return sources


def outputs_of(instruction: Instruction) -> list[Operand]:
    outputs = []
    for field, value in instruction.present():
        if field.kind in OUTPUT_FIELDS:
            for each in value if field.many else (value,):
                outputs.append(each if isinstance(each, Operand) else Operand(_bare(each), "UNKNOWN", "UNKNOWN"))
    return outputs


def with_fields(instruction: Instruction, change: Callable[[Field, Any], Any]) -> Instruction:
    """Maps `change` over each field of an instruction that is present, and each member of a run of fields."""
    values = {
        field.name: tuple(change(field, each) for each in value) if field.many else change(field, value)
        for field, value in instruction.present()
    }
    op = instruction.op
    return Instruction(instruction.exec_type, instruction.opcode, op, instruction.type, op.layout.record(**values))


def singles(source: InputSource) -> Iterator[Single]:
    """Yields each of the values that an input holds."""
    if isinstance(source, dict):
        return iter(source.values())
    return iter(source if isinstance(source, list) else (source,))


def variables_in(sources: Mapping[str, InputSource]) -> Iterator[str]:
    for source in sources.values():
        for single in singles(source):
            if isinstance(single, Variable):
                yield single.name
            elif isinstance(single, Joined):
                yield from single.pieces[1::2]


def kinds_of(source: InputSource, known: Mapping[str, Kinds]) -> tuple[Kinds, ...]:
    """Returns the kinds of each value that the source holds."""
    return tuple(_kinds_of_single(single, known) for single in singles(source))


def _kinds_of_single(single: Single, known: Mapping[str, Kinds]) -> Kinds:
    if isinstance(single, Variable):
        return known.get(single.name) or kinds.ANY
    return kind_of(single.value) if isinstance(single, Constant) else kinds.STR


def operand_source(operand: Operand) -> Single:
    if not operand.is_literal:
        return Variable(operand.name)
    if operand.literal == "true" and PLACEHOLDER.search(operand.name):
        return _text(operand.name) if operand.value_type != "STRING" else Joined(_pieces(operand.name))
    value = operand.value()
    assert value is not None  # the parser has checked it
    return Constant(value)


def _source(kind: str, value: Any) -> Single:
    if kind == "operand":
        return operand_source(value)
    if kind == "variable":
        return Variable(_bare(value))
    if kind == "size":
        return _text(value.name) if value.is_literal else Variable(value.name)
    return _text(value) if isinstance(value, str) else Constant(value)


def _bare(name: str) -> str:
    return name.partition(PART_SEPARATOR)[0]


def _pieces(text: str) -> tuple[str, ...]:
    return tuple(PLACEHOLDER.split(text))


def _text(text: str) -> Single:
    pieces = _pieces(text)
    if len(pieces) == 1:
        return Constant(text, typed=False)
    return Variable(pieces[1]) if pieces[::2] == ("", "") else Joined(pieces)


def untyped_value(text: str, types: tuple[str, ...]) -> Scalar:
    """Reads the text of a field for a parameter of these types."""
    return text if "str" in types else parse_scalar(text)


@cache
def parameter_kinds(op: Opcode) -> dict[str, Kinds]:
    """Returns, for each input of an opcode, the kinds that any of its kernels accepts."""
    accepted: dict[str, Kinds] = {}
    for kernel in op.kernels:
        for each in kernel.inputs:
            accepted[input_key(each.name)] = accepted.get(input_key(each.name), 0) | union(each.types).accepts
    return accepted


def _parameters(op: Opcode, field: str, parameters: Any, known: Mapping[str, Kinds]) -> dict[str, InputSource]:
    """Each `key=text` is an input of its own, unless a kernel takes them all together under the field's name."""
    accepted = parameter_kinds(op)

    def source(text: str, allowed: Kinds) -> Single:
        names_data = known.get(text, 0) & allowed & ~kinds.SCALAR
        return Variable(text) if names_data or not allowed & kinds.SCALAR else _text(text)

    if field in accepted:
        return {field: {key: source(text, kinds.ANY) for key, text in parameters}}
    sources: dict[str, InputSource] = {}
    for key, text in parameters:
        if input_key(key) in accepted:
            sources[input_key(key)] = _text(text) if "¶" in text else source(text, accepted[input_key(key)])
        elif key not in op.layout.hints and op.kernels:
            names = {each.name.rstrip("_") for kernel in op.kernels for each in kernel.inputs}
            hint = did_you_mean(key, names) or f"it takes {', '.join(sorted(names))}"
            raise ArgumentError(f"{op.name} has no parameter {key}", hint)
    return sources
