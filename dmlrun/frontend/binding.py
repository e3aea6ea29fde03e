"""Matches the arguments of a call to the parameters of a builtin or a function."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Generic, NamedTuple, TypeVar

from dmlrun_runtime.core.errors import ArgumentError, Place, did_you_mean

T = TypeVar("T")


class GivenArgument(NamedTuple, Generic[T]):
    name: str | None
    value: T
    place: Place | None = None


def bind(
    function: str, parameters: Sequence[str], required: Collection[str], given: Sequence[GivenArgument[T]]
) -> dict[str, T]:
    """Maps parameters to values. Named arguments take theirs, and the others take those that are left, in order."""
    bound: dict[str, T] = {}
    for name, value, place in given:
        if name is None:
            continue
        if name not in parameters:
            hint = did_you_mean(name, parameters) or f"it takes {', '.join(parameters) or 'none'}"
            raise ArgumentError(f"{function}() has no parameter {name}", hint, place)
        if name in bound:
            raise ArgumentError(f"{function}() is given {name} twice", place=place)
        bound[name] = value
    positional = [argument.value for argument in given if argument.name is None]
    free = [name for name in parameters if name not in bound]
    if len(positional) > len(free):
        takes = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
        raise ArgumentError(f"{function}() takes {takes}, but is given {len(given)}", ", ".join(parameters))
    bound |= zip(free, positional, strict=False)
    if missing := [name for name in parameters if name in required and name not in bound]:
        raise ArgumentError(f"{function}() needs the argument{'s' * (len(missing) > 1)} {', '.join(missing)}")
    return bound
