"""DML's builtin functions and operators: a signature, and the opcodes that a call becomes."""

from __future__ import annotations

import re
from dataclasses import dataclass

from codegen.entries import Entry
from codegen.opcodes import OpcodeSpec
from codegen.patterns import check_pattern
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.builtin import BuiltinParameter

GUARDS = {
    "scalar": kinds.SCALAR,
    "string": kinds.STR,
    "number": kinds.NUMBER,
    "matrix": kinds.MATRIX,
    "frame": kinds.FRAME,
    "list": kinds.LIST,
}

_CALL = re.compile(r"(?:`(?P<symbol>[^`]+)`|(?P<name>[\w.]+))\((?P<parameters>.*)\)", re.S)
_PARAMETER = re.compile(
    r"""\s*(?P<name>\w+(?:\.\w+)*)(?P<mark>\?|\.\.\.|=\.\.\.)?"""
    r"""(?::\ (?:"(?P<literal>[^"]*)"|(?P<guard>[\w|]+)))?"""
    r"""(?:\ =\ (?P<default>"[^"]*"|\[[^]]*\]|[^,]+))?\s*(?:,|$)"""
)


@dataclass(frozen=True)
class BuiltinSpec:
    """`call` is `name(parameter, ...)`. A parameter is a name, then `?` if optional, `...` for the rest or `=...`
    for the named rest, then `: kind` or `: "literal"` if it selects this entry, then `= default`.
    """

    names: tuple[str, ...]
    area: str
    call: str
    parameters: tuple[BuiltinParameter, ...]
    into: str
    doc: str


def read_builtin(entry: Entry, opcodes: dict[str, OpcodeSpec]) -> BuiltinSpec:
    entry.allow("call", "aliases", "into", "doc")
    call, into = entry.take("call", str), entry.take("into", str)
    if not (match := _CALL.fullmatch(call)):
        raise entry.fail(f"{call!r} is not a signature")
    parameters, position = [], 0
    while position < len(match["parameters"]):
        if not (written := _PARAMETER.match(match["parameters"], position)):
            raise entry.fail(f"cannot read the parameter at {match['parameters'][position:]!r}")
        parameters.append(_parameter(entry, written))
        position = written.end()
    names = {parameter.name for parameter in parameters}
    for text in [into, *(parameter.default for parameter in parameters if parameter.default)]:
        if unknown := check_pattern(entry, text, opcodes) - names:
            raise entry.fail(f"{text!r} uses {', '.join(sorted(unknown))}, which is no parameter")
    all_names = (match["symbol"] or match["name"], *entry.texts("aliases"))
    return BuiltinSpec(all_names, entry.area, call, tuple(parameters), into, entry.take("doc", str, ""))


def _parameter(entry: Entry, written: re.Match[str]) -> BuiltinParameter:
    guards = written["guard"].split("|") if written["guard"] else []
    if not set(guards) <= set(GUARDS):
        raise entry.fail(f"{written['guard']!r} is none of {', '.join(GUARDS)}")
    accepted = sum(GUARDS[guard] for guard in guards) or kinds.ANY
    return BuiltinParameter(written["name"], written["mark"] or "", written["default"], accepted, written["literal"])
