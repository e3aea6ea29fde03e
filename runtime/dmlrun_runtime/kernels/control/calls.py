"""Calls a DML function by a name that is known only at run time, and records the writes of a parfor's worker."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.convert import to_matrix, to_str
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.ownership import lend, lend_items
from dmlrun_runtime.core.values import DMLList, Value
from dmlrun_runtime.kernels.control import lists
from dmlrun_runtime.state import session


def evaluate(inputs: Sequence[Value], data_type: str) -> Value:
    if not inputs:
        raise ArgumentError("eval needs the name of a function")
    name, arguments, named = to_str(inputs[0]), inputs[1:], {}
    packed = arguments[0] if len(arguments) == 1 and isinstance(arguments[0], DMLList) else None
    function = session.current().find_function(name, packed.items if packed else arguments)
    if packed and function.kinds != (kinds.LIST,):
        arguments = packed.items
        if packed.names:
            items = [*zip(packed.names, packed.items, strict=True)]
            arguments, named = [item for key, item in items if not key], {key: item for key, item in items if key}
    results = function.call(arguments, named)
    if data_type == "LIST":
        return DMLList(map(lend, results), function.results)
    if not results:
        return to_matrix(0.0)
    return results[0] if type(results[0]) is np.ndarray else lists.to_matrix(DMLList(results[:1]))


def with_first(left: Value, right: DMLList) -> DMLList:
    """A list of arguments for `eval`, with one more before them. The others keep their names."""
    return DMLList((lend(left), *lend_items(right).items), right.names and ("", *right.names), lends=True)


def defer(inputs: Sequence[Value]) -> None:
    journal = session.current().journal
    if journal is None:
        raise ArgumentError("defer runs only in a worker of a parfor")
    number, value, *bounds = inputs
    if type(value) is np.ndarray and getattr(value.base, "size", 0) > 1.01 * value.size:
        value = value.copy()  # or the record would keep all of a temporary alive
    journal.append((number, lend(value), *bounds))
