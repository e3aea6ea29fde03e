"""The script's update, aggregation and validation functions, and arithmetic on the lists that they exchange."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from dmlrun_runtime.core import kinds, storage
from dmlrun_runtime.core.convert import to_matrix
from dmlrun_runtime.core.errors import ArgumentError, KindError, ShapeError
from dmlrun_runtime.core.values import DMLList, Value, describe, kind_of
from dmlrun_runtime.state import session


class Callback:
    """A DML function. Of the values that a call offers, it takes by name those that it declares."""

    def __init__(self, role: str, name: str, required: Sequence[str], hyperparams: DMLList, results: int = 1) -> None:
        self.function = session.current().find_function(name, ())
        self._title = f"paramserv's {role} function {self.function.name}()"
        self.hyperparams = hyperparams
        if missing := [each for each in required if each not in self.function.parameters]:
            hint = f"it is given {', '.join(required)} and hyperparams, by name"
            raise ArgumentError(f"{self._title} has no parameter {missing[0]}", hint)
        if len(self.function.results) != results:
            wanted = "one list" if results == 1 else "the loss and the accuracy"
            raise ArgumentError(f"{self._title} must give {wanted}, but has {len(self.function.results)} results")

    def call(self, **values: Value) -> tuple[Value, ...]:
        values["hyperparams"] = self.hyperparams
        return self.function.call((), {name: values[name] for name in self.function.parameters if name in values})

    def list_for(self, **values: Value) -> DMLList:
        (result,) = self.call(**values)
        if not isinstance(result, DMLList):
            raise KindError(f"{self._title} must give a list, found {describe(result)}")
        return result


def total(lists: Sequence[DMLList]) -> DMLList:
    """Item by item, in the order given, so that the rounding is the same in every run."""
    return reduce(_add_lists, lists)


def mean(lists: Sequence[DMLList]) -> DMLList:
    if len(lists) == 1:
        return lists[0]
    summed = total(lists)
    return DMLList((item / len(lists) for item in summed.items), summed.names)


def scaled(values: DMLList, factor: float) -> DMLList:
    if others := [item for item in values.items if not kind_of(item) & (kinds.NUMBER | kinds.MATRIX)]:
        raise KindError(f"paramserv cannot weight {describe(others[0])}")
    items = (factor * (item if kind_of(item) & kinds.NUMBER else to_matrix(item)) for item in values.items)
    return DMLList(items, values.names)


def _add_lists(left: DMLList, right: DMLList) -> DMLList:
    if len(left.items) != len(right.items):
        raise ShapeError(f"paramserv cannot add {describe(left)} to {describe(right)}")
    return DMLList(map(_add, left.items, right.items), left.names)


def _add(left: Value, right: Value) -> Value:
    if kind_of(left) & kinds.NUMBER and kind_of(right) & kinds.NUMBER:
        return float(left + right)
    problem = f"paramserv cannot add {describe(left)} to {describe(right)}"
    hint = "every batch must give matrices of the same sizes"
    if not (kind_of(left) & kinds.MATRIX and kind_of(right) & kinds.MATRIX):
        raise KindError(problem, hint)
    if left.shape != right.shape:
        raise ShapeError(problem, hint)
    return storage.settle(to_matrix(left) + to_matrix(right))
