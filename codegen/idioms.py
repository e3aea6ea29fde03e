"""Idioms: a DML pattern, and a kernel that gives its value at once."""

from __future__ import annotations

from dataclasses import dataclass

from codegen.entries import Entry
from codegen.kernels import find_function
from codegen.opcodes import OpcodeSpec
from codegen.patterns import check_pattern
from dmlrun_runtime.core.builtin import parameter_for


@dataclass(frozen=True)
class IdiomSpec:
    name: str
    patterns: tuple[str, ...]
    kernel: str
    constants: dict[str, object]
    results: tuple[int, ...]  # those that the kernel gives, from 1; the script must use no other
    outside_chains: bool  # its product must be no part of a longer chain, which may have a better bracketing
    in_short_loops: bool  # what is inside it is not hoisted from a loop of a few iterations
    doc: str

    def __str__(self) -> str:
        return self.name


def read_idiom(entry: Entry, opcodes: dict[str, OpcodeSpec]) -> IdiomSpec:
    entry.allow("name", "match", "kernel", "with", "results", "outside_chains", "in_short_loops", "doc")
    module, kernel = find_function(entry, entry.take("kernel", str))
    patterns, constants = entry.texts("match"), dict(entry.take("with", Entry, Entry()))
    parameters = [each.arg for each in kernel.args.args]
    required = parameters[: len(parameters) - len(kernel.args.defaults)]
    if not patterns:
        raise entry.fail("'match' is missing")
    for pattern in patterns:
        given = {*map(parameter_for, check_pattern(entry, pattern, opcodes)), *constants}
        if stray := given.difference(parameters):
            raise entry.fail(f"the kernel {kernel.name} has no parameter {min(stray)!r}")
        if unbound := set(required) - given:
            raise entry.fail(f"{pattern!r} does not bind {', '.join(sorted(unbound))}")
    name, results, doc = entry.take("name", str), tuple(entry.take("results", list, [1])), entry.take("doc", str)
    outside_chains, in_short_loops = (entry.take(key, bool, False) for key in ("outside_chains", "in_short_loops"))
    return IdiomSpec(name, patterns, f"{module}:{kernel.name}", constants, results, outside_chains, in_short_loops, doc)
