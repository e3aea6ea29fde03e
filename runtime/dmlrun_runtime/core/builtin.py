"""The rows of the compiler's generated tables. Their texts are DML, in which `opcode`(...) applies an opcode."""

from __future__ import annotations

from typing import NamedTuple

from dmlrun_runtime.core.kinds import ANY, Kinds


class BuiltinParameter(NamedTuple):
    name: str
    mark: str = ""  # "?" if optional, "..." for the remaining arguments, "=..." for the remaining named ones
    default: str | None = None
    kinds: Kinds = ANY  # the entry applies only to an argument that is sure to be of these
    literal: str | None = None  # ...or only to this very string


class Builtin(NamedTuple):
    parameters: tuple[BuiltinParameter, ...]
    into: str


class Rewrite(NamedTuple):
    name: str
    pattern: str
    needs: set[str]  # opcodes without which it cannot match, so it need not even be parsed
    into: str
    when: tuple[str, ...] = ()
    sized: bool = False


class Idiom(NamedTuple):
    name: str
    pattern: str
    needs: set[str]
    kernel: str
    constants: dict[str, object]
    results: tuple[int, ...]  # from 1
    outside_chains: bool
    in_short_loops: bool


def parameter_for(hole: str) -> str:
    """Returns the parameter of an idiom's kernel that takes a name of its pattern."""
    return hole.removeprefix("any_").lower()


class Gradient(NamedTuple):
    """Each text is DML that sets `g`, from the opcode's fields, its result `out` and the result's gradient `d`."""

    fields: dict[str, str]
    gives: dict[str, str]  # what autoDiff reports: a field, or DML
    has_weights: bool  # what comes before the first such opcode is data
