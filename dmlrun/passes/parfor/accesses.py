"""Finds where the body of a loop reads and writes each variable."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from dmlrun.frontend.scope import VariableFact
from dmlrun.ir import tree
from dmlrun.ir.polynomials import Polynomial, constant, unknown
from dmlrun.passes.parfor import subscripts
from dmlrun.passes.parfor.subscripts import SIZES, VARIABLE, WHOLE, Extent, Region
from dmlrun_runtime.core.errors import Place


class Access(NamedTuple):
    region: Region
    place: Place
    adds: bool = False  # a write by +=
    in_header: bool = False  # a read by a condition or by the bounds of a loop


class Accesses:
    def __init__(self, loop: tree.For, facts: Mapping[str, VariableFact], own_functions: Collection[str]) -> None:
        self.reads: dict[str, list[Access]] = defaultdict(list)
        self.writes: dict[str, list[Access]] = defaultdict(list)  # into a range, or by +=
        self.replaced: dict[str, Place] = {}  # assigned as a whole
        self.counters: set[str] = set()  # of inner loops
        self.inherited: dict[str, Place] = {}  # used where the iteration may not have assigned them
        self.read_back: set[str] = set()  # read where the iteration may have written into them
        self.measured: set[str] = set()  # by nrow() and the like
        self.summed: set[str] = set()  # by += as a whole
        self._facts = facts
        self._sizes = {name for name in SIZES if name not in own_functions}  # which would hide the builtin
        self._changing = tree.assigned_in((loop,))
        self._reassigned = {target.name for target in tree.targets_in(loop.body) if isinstance(target, tree.Name)}
        # The variables that the iteration is sure to have assigned.
        self._values: dict[str, Polynomial | None] = {loop.variable: unknown(VARIABLE)}
        self._body(loop.body)

    def _body(self, body: tree.Body) -> None:
        for statement in body:
            match statement:
                case tree.Assign():
                    self._assign(statement)
                case tree.If():
                    self._if(statement)
                case tree.While() | tree.For():
                    self._loop(statement)

    def _assign(self, statement: tree.Assign) -> None:
        self._read(statement.value)
        for target in statement.targets:
            name = tree.variable_of(target)
            if isinstance(target, tree.Name) and not statement.accumulates:
                self.replaced.setdefault(name, target.place)
                self._values[name] = subscripts.polynomial(statement.value, self._value_of)
                continue
            if isinstance(target, tree.Name):
                self.summed.add(name)
            for bound in tree.children(target)[1:]:
                self._read(bound)
            self._use(name, target.place)
            self.writes[name].append(Access(self._region(target), target.place, adds=statement.accumulates))
            if name in self._values:
                self._values[name] = None

    def _if(self, statement: tree.If) -> None:
        before, outcomes = self._values, []
        for test, _ in statement.branches:
            self._read(test, in_header=True)
        for body in tree.bodies_of(statement):
            self._values = dict(before)
            self._body(body)
            outcomes.append(self._values)
        self._values = {
            name: value if all(each[name] == value for each in outcomes) else None
            for name, value in outcomes[0].items()
            if all(name in each for each in outcomes)
        }

    def _loop(self, statement: tree.While | tree.For) -> None:
        reads_before = {name: len(reads) for name, reads in self.reads.items()}
        assigned = tree.assigned_in((statement,))
        self._values |= dict.fromkeys(assigned & self._values.keys())
        after = dict(self._values)
        for expression in tree.expressions_of(statement):
            self._read(expression, in_header=True)
        if isinstance(statement, tree.For):
            self.counters.add(statement.variable)
            self._values[statement.variable] = None
        self._body(statement.body)
        self._values = after
        self.read_back |= {name for name in assigned if len(self.reads.get(name, ())) > reads_before.get(name, 0)}

    def _read(self, root: tree.Expression, in_header: bool = False) -> None:
        pending = [root]
        while pending:
            match node := pending.pop():
                case tree.Call(_, None, size, (tree.Argument(value=tree.Name(place, name)),)) if size in self._sizes:
                    self._use(name, place)
                    self.measured.add(name)
                case tree.Name(name=name) | tree.Index(target=tree.Name(name=name)):
                    self._use(name, node.place)
                    self.reads[name].append(Access(self._region(node), node.place, in_header=in_header))
                    if name in self.writes:
                        self.read_back.add(name)
                    pending += tree.children(node)[1:]
                case _:
                    pending += tree.children(node)

    def _use(self, name: str, place: Place) -> None:
        if name not in self._values:
            self.inherited.setdefault(name, place)

    def _region(self, node: tree.Expression) -> Region:
        return (self._extent(node.rows), self._extent(node.cols)) if isinstance(node, tree.Index) else (WHOLE, WHOLE)

    def _extent(self, span: tree.Span | None) -> Extent | None:
        if span is None:
            return WHOLE
        first, last = (subscripts.polynomial(bound, self._value_of) for bound in (span.first, span.last or span.first))
        return subscripts.extent(first, last)

    def _value_of(self, text: str) -> Polynomial | None:
        size, _, name = text.rpartition(" ")
        if size:
            return None if name in self._reassigned or size not in self._sizes else unknown(text)
        if name in self._changing:
            return self._values.get(name)
        value = self._facts[name].value if name in self._facts else None
        return constant(value) if type(value) is int else unknown(name)
