"""What is known about each variable at a point of a function: its kinds, and its value if that is a constant."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple, TypeAlias

from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.values import Scalar


class VariableFact(NamedTuple):
    """What the compiler knows of a variable: its kinds, and its value if that is a constant."""

    kinds: Kinds  # 0 if some line sets it, but none that has been seen to run
    value: Scalar | None = None


Changes: TypeAlias = dict[str, VariableFact]


class Scope:
    """The facts at a point. Branches are tried and undone, so one costs what it changes and not what is in scope."""

    def __init__(self) -> None:
        self.facts: dict[str, VariableFact] = {}
        self._undo: list[dict[str, VariableFact | None]] = []

    def set(self, name: str, fact: VariableFact) -> None:
        if self._undo:
            self._undo[-1].setdefault(name, self.facts.get(name))
        self.facts[name] = fact

    def declare(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.facts:
                self.set(name, VariableFact(0))

    def attempt(self, branch: Callable[[], object]) -> Changes:
        """Runs `branch`, and gives what it changed after undoing it."""
        self._undo.append({})
        branch()
        before = self._undo.pop()
        changes = {name: self.facts[name] for name in before}
        for name, fact in before.items():
            if fact is None:
                del self.facts[name]
            else:
                self.facts[name] = fact
        return changes

    def join(self, branches: Sequence[Changes]) -> None:
        """Sets the facts that hold after one of `branches` has run."""
        outcomes: dict[str, list[VariableFact]] = {}
        for changes in branches:
            for name, fact in changes.items():
                outcomes.setdefault(name, []).append(fact)
        for name, facts in outcomes.items():
            if len(facts) < len(branches):
                facts.append(self.facts.get(name, VariableFact(0)))
            agree = len({repr(fact.value) for fact in facts}) == 1
            self.set(name, VariableFact(reduce(or_, (fact.kinds for fact in facts)), facts[0].value if agree else None))
