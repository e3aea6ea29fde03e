"""Rewrites: a DML pattern, and the DML that replaces it."""

from __future__ import annotations

from dataclasses import dataclass

from codegen.entries import Entry
from codegen.opcodes import OpcodeSpec
from codegen.patterns import check_pattern


@dataclass(frozen=True)
class RewriteSpec:
    """In a pattern, a capital name stands for a matrix and a lower-case one for a number.

    A name that starts with `any` stands for a value of any kind.
    """

    name: str
    patterns: tuple[str, ...]
    into: str
    when: tuple[str, ...]
    exact: bool  # otherwise it changes the rounding
    sized: bool  # for a fused group whose shapes are known to fit, since the replacement would hide a mismatch
    doc: str
    tested_on: Entry  # for each name that must fit the others, a number, `frame`, or a matrix's rows and columns

    def __str__(self) -> str:
        return self.name


def read_rewrite(entry: Entry, opcodes: dict[str, OpcodeSpec]) -> RewriteSpec:
    name = entry.take("name", str).lower()
    entry.allow("name", "match", "into", "when", "exact", "sized", "doc", "tested_on")
    patterns, into, when = entry.texts("match"), entry.take("into", str), entry.texts("when")
    used = set().union(*(check_pattern(entry, text, opcodes) for text in (into, *when)))
    if not patterns:
        raise entry.fail("'match' is missing")
    for pattern in patterns:
        if unbound := used - check_pattern(entry, pattern, opcodes):
            raise entry.fail(f"{pattern!r} does not bind {', '.join(sorted(unbound))}")
    exact, sized = entry.take("exact", bool, True), entry.take("sized", bool, False)
    doc, tested_on = entry.take("doc", str, ""), entry.take("tested_on", Entry, Entry())
    return RewriteSpec(name, patterns, into, when, exact, sized, doc, tested_on)
