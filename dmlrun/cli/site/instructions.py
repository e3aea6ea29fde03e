"""Runs one instruction at a site, if the spec allows its kernel there, and traces the owner's rows through it."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from inspect import signature
from pkgutil import resolve_name
from typing import Any

from dmlrun.execution.link.support import find_operator
from dmlrun.ir import selection
from dmlrun.ir.dataflow import Constant, InputSource, Variable, input_key, inputs_of, outputs_of, untyped_value
from dmlrun_generated.operators import aggregate_unary
from dmlrun_generated.parser import READER
from dmlrun_generated.sites import FLOWS
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import ArgumentError, PrivacyError, UndefinedError
from dmlrun_runtime.core.signatures import union
from dmlrun_runtime.core.values import Value, kind_of
from dmlrun_runtime.instructions.model import ExecType, KernelInput, Opcode
from dmlrun_runtime.sites.traces import FREE, SEALED, Traced

_DIALECT = "3.4"
_NAME = re.compile(r"(?<=°)v\d+(?=·(?!SCALAR))")  # of a variable, as a coordinator makes them
_LONGEST_CACHED = 500  # characters
# No kernel may write to an input here, as what is known of a variable's cells must stay true.
CONTEXT = {"dialect": _DIALECT, "scripted": False, "owned": False, "detach": False}


class SiteInstruction:
    """Its checks look at no cell, so their errors may be told to the coordinator."""

    def __init__(self, text: str, variables: Mapping[str, Traced]) -> None:
        names: dict[str, str] = {}

        def numbered(found: re.Match[str]) -> str:
            names[key := f"_{len(names)}"] = found[0]
            return key

        # A loop's instructions differ only in the names of their variables, so each is parsed once.
        op, sources, result = _cached(_NAME.sub(numbered, text)) if len(text) < _LONGEST_CACHED else _parsed(text)
        self.opcode = op.name
        self._given = {key: _operand(source, variables, names) for key, source in sources.items()}
        self._untyped = {key for key, source in sources.items() if isinstance(source, Constant) and not source.typed}
        given_kinds = tuple((key, (kind_of(each.value),)) for key, each in self._given.items())
        self._kernel = selection.candidates(op, given_kinds)[0]
        if self._kernel.name not in FLOWS:
            raise PrivacyError(f"a site does not run {self.opcode} on such operands")
        self.result_name = names.get(result, result)
        self.has_rows = any(each.trace != FREE for each in self._given.values())

    def run(self, least_rows: int | None) -> Traced:
        kernel = self._kernel
        function = kernel.load()
        arguments = {**defaults_of(function), **kernel.constants, **{name: CONTEXT[name] for name in kernel.context}}
        data: dict[str, Traced] = {}
        for each in kernel.inputs:
            if operand := self._given.get(input_key(each.name)):
                arguments[each.name] = value = self._converted(operand.value, each)
                if not kinds.within(union(each.types).accepts, kinds.SCALAR):
                    data[each.name] = operand if value is operand.value else Traced(value, operand.trace)
        result = function(**arguments)
        if not self.has_rows or least_rows is None:
            return Traced(result)
        rule, names = _rule(kernel.name)
        followed = {input_key(name) for name in data if name in names or "operands" in names}
        if any(each.trace != FREE for key, each in self._given.items() if key not in followed):
            return Traced(result, SEALED)
        known = arguments | data | {"operands": list(data.values()), "result": result, "least": least_rows}
        return Traced(result, rule(*map(known.__getitem__, names)))

    def _converted(self, value: Value, parameter: KernelInput) -> Value:
        if parameter.types == ("AggregateOp",):
            return find_operator(value, aggregate_unary)
        if input_key(parameter.name) in self._untyped:
            value = untyped_value(value, parameter.types)
        convert = union(parameter.types).convert
        return convert(value) if convert else value


def _parsed(text: str) -> tuple[Opcode, dict[str, InputSource], str]:
    instruction = READER.parse(text, _DIALECT)
    if instruction.exec_type != ExecType.CP or not any(each.name in FLOWS for each in instruction.op.kernels):
        raise PrivacyError(f"a site does not run {instruction.exec_type} {instruction.op.name}")
    return instruction.op, inputs_of(instruction, {}), outputs_of(instruction)[0].name


_cached = lru_cache(1024)(_parsed)


def _operand(source: InputSource, variables: Mapping[str, Traced], names: Mapping[str, str]) -> Traced:
    if isinstance(source, Constant):
        return Traced(source.value)
    if not isinstance(source, Variable):
        raise ArgumentError("a site takes only single variables and literals as operands")
    return variable(names.get(source.name, source.name), variables)


def variable(name: str, variables: Mapping[str, Traced]) -> Traced:
    if name not in variables:
        raise UndefinedError(f"the variable {name[:60]} is not defined")
    return variables[name]


@cache
def defaults_of(function: Callable[..., Any]) -> dict[str, Any]:
    return {
        name: each.default for name, each in signature(function).parameters.items() if each.default is not each.empty
    }


@cache
def _rule(kernel: str) -> tuple[Callable[..., Any], tuple[str, ...]]:
    rule = resolve_name(FLOWS[kernel])
    return rule, tuple(signature(rule).parameters)
