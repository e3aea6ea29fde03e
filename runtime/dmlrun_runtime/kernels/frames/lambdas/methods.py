"""Finds the method that a call in a lambda means. Nothing but the listed signatures can be reached from one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from dmlrun_runtime.core.errors import KindError, UndefinedError, did_you_mean
from dmlrun_runtime.kernels.frames.lambdas import columnar, helpers, numbers, strings, types
from dmlrun_runtime.kernels.frames.lambdas.types import Term, applied, converted

_VARIADIC = {("String", "format"): "Object", ("String", "join"): "String"}


class _Method(NamedTuple):
    parameters: tuple[str, ...]  # after the receiver, if there is one
    result: str
    function: Callable[..., Any]
    for_columns: Callable[..., Any] | None


def _table() -> dict[tuple[str, str], list[_Method]]:
    table: dict[tuple[str, str], list[_Method]] = {}
    for signature, function in (strings.SIGNATURES | numbers.SIGNATURES | helpers.SIGNATURES).items():
        owner, name, *parameters, result = signature.split()
        method = _Method(tuple(parameters), result, function, columnar.SIGNATURES.get(signature))
        table.setdefault((owner, name), []).append(method)
    return table


_METHODS = _table()
CLASSES = sorted({owner for owner, name in _METHODS if not name.startswith(".")})


def static_call(owner: str, name: str, arguments: Sequence[Term]) -> Term:
    if (element := _VARIADIC.get((owner, name))) and not any("[" in each.type for each in arguments):
        arguments = [*arguments[:1], array_of(element, arguments[1:])]
    return _call(owner, name, [], arguments)


def method_call(receiver: Term, name: str, arguments: Sequence[Term]) -> Term:
    if receiver.type in types.NUMERIC and not arguments and name in (f"{each}Value" for each in types.NUMERIC):
        return converted(receiver, name.removesuffix("Value"))
    return _call(receiver.type, f".{name}", [receiver], arguments)


def array_of(element: str, items: Sequence[Term]) -> Term:
    return applied(f"{element}[]", lambda *values: list(values), *(converted(each, element) for each in items))


def _call(owner: str, name: str, receiver: list[Term], arguments: Sequence[Term]) -> Term:
    shown = f"{owner}.{name.lstrip('.')}"
    if (owner, name) not in _METHODS:
        known = [each.lstrip(".") for its_owner, each in _METHODS if its_owner == owner]
        raise UndefinedError(f"a lambda cannot call {shown}", did_you_mean(name.lstrip("."), known))
    given = [argument.type for argument in arguments]
    for method in _METHODS[owner, name]:
        if len(given) == len(method.parameters) and all(map(types.widens, given, method.parameters)):
            operands = *receiver, *map(converted, arguments, method.parameters)
            return applied(method.result, method.function, *operands, for_columns=method.for_columns)
    forms = " or ".join(f"({', '.join(method.parameters)})" for method in _METHODS[owner, name])
    raise KindError(f"a lambda cannot call {shown}({', '.join(given)})", f"it takes {forms}")
