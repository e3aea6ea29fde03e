"""Operators: the objects that opcodes hand to their kernels, and that the public factories give out."""

from __future__ import annotations

from dataclasses import dataclass

from codegen.entries import Entry
from codegen.formulas import Formula, read_formula
from dmlrun_runtime.core.aggregate_op import Reducer

SCALAR_RULES = ("number", "double", "comparison", "logical", "choice")
DIRECTIONS = ("all", "row", "col", "diagonal")
AGGREGATE_ROLES = ("aggregate", "ternary", "cumulative", "cumulative_aggregate", "cumulative_offset")
_OF_VALUES = (Reducer.SUM, Reducer.MEAN, Reducer.VAR, Reducer.PROD, Reducer.MIN, Reducer.MAX)
_CORRECTIONS = {Reducer.SUM: 1, Reducer.MEAN: 2, Reducer.VAR: 4, Reducer.MININDEX: 1, Reducer.MAXINDEX: 1}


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

    @property
    def factory(self) -> str:
        return ("unary", "binary", "ternary")[self.formula.arity - 1]

    @property
    def lookup(self) -> str:
        """The expression by which an opcode gets this operator from its factory."""
        return f"operators.{self.factory}({self.opcode!r})"


@dataclass(frozen=True)
class FoldSpec:
    name: str
    function: str
    reducer: Reducer
    corrections: int
    partial: str | None
    term: CellSpec | None
    finish: CellSpec | None

    @property
    def formulas(self) -> list[CellSpec]:
        return [each for each in (self.term, self.finish) if each]

    @property
    def power(self) -> int:
        """The power of the cells that it sums, if that is all it does and the power is 1 or 2. Otherwise 0."""
        if self.reducer is not Reducer.SUM or self.finish:
            return 0
        return 2 * (self.term.formula.inline() == "{0} * {0}") if self.term else 1


@dataclass(frozen=True)
class AggregateSpec:
    opcode: str
    role: str
    fold: FoldSpec
    direction: str
    cell: CellSpec | None

    @property
    def factory(self) -> str:
        return {"aggregate": "aggregate_unary", "ternary": "aggregate_ternary"}.get(self.role, "cumulative")

    @property
    def kernel_class(self) -> str:
        """The class whose kernels run the aggregate, unless its entry names others."""
        return f"{self.role}_{self.direction}" if self.fold.reducer in _OF_VALUES else ""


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
    entry.allow("reducer", "term", "finish", "function", "partial", "corrected")
    reducer = Reducer(entry.one_of("reducer", [each.lower() for each in Reducer]).upper())
    term, finish = (
        CellSpec(f"{name}_{key}", f"{name}_{key}", read_formula(entry, 1, key), None, "double", False, {}, None)
        if key in entry
        else None
        for key in ("term", "finish")
    )
    if (term or finish) and reducer not in _OF_VALUES:
        raise entry.fail(f"'term' and 'finish' need one of the reducers {', '.join(_OF_VALUES).lower()}")
    if finish and reducer is Reducer.VAR:
        raise entry.fail("a partial variance has no room for 'finish': apply it in the builtin, as sd does")
    # A partial result starts with the finished value, so the reducer's own value is one more correction.
    corrections = _CORRECTIONS.get(reducer, 0) * entry.take("corrected", bool, True) + bool(finish)
    partial = entry.take("partial", str, f"a{name}" if reducer in _OF_VALUES else "") or None
    return FoldSpec(name, entry.take("function", str, name.upper()), reducer, corrections, partial, term, finish)


def read_aggregate(opcode: str, entry: Entry, folds: dict[str, FoldSpec], cells: dict[str, CellSpec]) -> AggregateSpec:
    entry.allow("role", "fold", "direction", "cell")
    fold = folds[entry.one_of("fold", folds)]
    role = entry.one_of("role", AGGREGATE_ROLES, "aggregate")
    direction = entry.one_of("direction", DIRECTIONS, "col")
    if fold.formulas and (role != "aggregate" or direction == "diagonal"):
        raise entry.fail(f"the fold {fold.name} has formulas, so it aggregates all cells, each row or each column")
    cell = cells[entry.one_of("cell", cells)] if role == "ternary" else None
    return AggregateSpec(opcode, role, fold, direction, cell)
