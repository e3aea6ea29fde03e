"""What linked code calls, besides kernels."""

from __future__ import annotations

from collections.abc import Mapping
from math import isfinite
from typing import NoReturn

from dmlrun_runtime.core import convert, kinds
from dmlrun_runtime.core.errors import ArgumentError, DMLError, KindError, did_you_mean
from dmlrun_runtime.core.kinds import Kinds
from dmlrun_runtime.core.values import Value, describe, kind_of

_CASTS = {
    kinds.FLOAT: convert.to_float,
    kinds.INT: convert.to_int,
    kinds.INT | kinds.FLOAT: convert.to_int,
    kinds.BOOL: convert.to_bool,
    kinds.STR: convert.to_str,
}


def joined(*pieces: Value) -> str:
    return "".join(map(convert.to_str, pieces))


def number_as_matrix(value: Value) -> Value:
    """Turns a number into a 1x1 matrix, for an instruction whose output operand asks for a matrix."""
    return convert.to_matrix(value) if kind_of(value) & kinds.NUMBER else value


def stored_cells(value: Value) -> int:
    """Counts the cells of a plain matrix, and none for any other value."""
    return value.size if kind_of(value) == kinds.BLOCK else 0


def find_operator(name: Value, table: Mapping[str, object]) -> object:
    if (text := convert.to_str(name)) not in table:
        raise ArgumentError(f"there is no operator {text!r}", did_you_mean(text, table))
    return table[text]


def fail(error: DMLError) -> NoReturn:
    """Raises what linking a step found, if the step is reached."""
    raise type(error)(error.message, error.hint)


def holds(value: Value) -> bool:
    """Evaluates the condition of an if or a while."""
    if not kind_of(value) & kinds.SCALAR:
        hint = "as.scalar() takes a cell, and min() or max() test them all"
        raise KindError(f"a condition must be a scalar, found {describe(value)}", hint)
    return convert.to_bool(value)


def loop_range(first: Value, last: Value, step: Value = None) -> range:
    """Returns a loop's values. Bounds and step are truncated, and with no step it counts up or down to `last`.

    As in SystemDS, a loop with NaN or an infinity in its header runs no iteration.
    """
    for bound in (first, last, step):
        if type(bound) is float and not isfinite(bound):
            return range(0)
    start, stop = convert.to_int(first), convert.to_int(last)
    stride = (1 if start <= stop else -1) if step is None else convert.to_int(step)
    if stride == 0:
        raise ArgumentError(f"the step of a loop must be at least 1 in size, found {describe(step)}")
    return range(start, stop + (1 if stride > 0 else -1), stride)


def as_declared(value: Value, declared: Kinds, what: str) -> Value:
    """Checks a function's argument or result, and casts a scalar to the declared type."""
    kind = kind_of(value)
    if kind & declared:
        return value
    if kind & kinds.HELD and declared & kinds.BLOCK:
        return convert.to_matrix(value)
    if kind & kinds.SCALAR and declared in _CASTS:
        return _CASTS[declared](value)
    hint = "as.scalar() takes the cell out of a 1x1 matrix" if kind & kinds.MATRIX and declared & kinds.SCALAR else ""
    raise KindError(f"{what} must be {kinds.in_words(declared)}, found {describe(value)}", hint)


def is_set(name: Value, variables: Mapping[str, str], frame: Mapping[str, Value]) -> bool:
    """Implements `exists`: a string names the variable, and any other value is that of a variable which is set."""
    return frame.get(variables.get(name, "")) is not None if isinstance(name, str) else name is not None
