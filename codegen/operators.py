"""Operators: the objects that opcodes hand to their kernels, and that the public factories give out."""

from __future__ import annotations

from dataclasses import dataclass

from codegen.entries import Entry
from codegen.formulas import Formula, read_formula

SCALAR_RULES = ("number", "double", "comparison", "logical", "choice")
DIRECTIONS = ("all", "row", "col", "diagonal")
AGGREGATE_ROLES = ("aggregate", "ternary", "cumulative", "cumulative_aggregate", "cumulative_offset")


@dataclass(frozen=True)
class CellSpec:
    name: str
    opcode: str
    formula: Formula
    ufunc: str | None
    scalar_rule: str
    on_text: bool
    examples: dict[str, str]
    scalar_first: str | None  # another name for it, which puts a scalar on its left

    @property
    def constant(self) -> str:
        return self.name.upper()


@dataclass(frozen=True)
class FoldSpec:
    name: str
    function: str
    initial: float
    corrections: int
    partial: str | None


@dataclass(frozen=True)
class AggregateSpec:
    opcode: str
    role: str
    fold: FoldSpec
    direction: str


def read_cell(name: str, entry: Entry) -> CellSpec:
    entry.allow("opcode", "arity", "formula", "ufunc", "scalar", "text", "examples", "scalar_first")
    return CellSpec(
        name,
        entry.take("opcode", str),
        read_formula(entry, entry.take("arity", int)),
        entry.take("ufunc", str, "") or None,
        entry.one_of("scalar", SCALAR_RULES, "double"),
        entry.take("text", bool, False),
        entry.take("examples", Entry, Entry()),
        entry.take("scalar_first", str, "") or None,
    )


def read_fold(name: str, entry: Entry) -> FoldSpec:
    entry.allow("function", "initial", "corrections", "partial")
    function, initial = entry.take("function", str), entry.take("initial", float)
    return FoldSpec(name, function, initial, entry.take("corrections", int, 0), entry.take("partial", str, "") or None)


def read_aggregate(opcode: str, entry: Entry, folds: dict[str, FoldSpec]) -> AggregateSpec:
    entry.allow("role", "fold", "direction")
    fold = folds[entry.one_of("fold", folds)]
    role = entry.one_of("role", AGGREGATE_ROLES, "aggregate")
    return AggregateSpec(opcode, role, fold, entry.one_of("direction", DIRECTIONS, "col"))
