"""Lists. Indexing one gives a list, which a cast unwraps."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from dmlrun_runtime.core import convert, kinds
from dmlrun_runtime.core.errors import BoundsError, KindError, ShapeError, did_you_mean
from dmlrun_runtime.core.ownership import lend
from dmlrun_runtime.core.values import DMLList, Matrix, Scalar, Value, describe, kind_of
from dmlrun_runtime.state.placement import Placed, local


def make(inputs: Sequence[Value]) -> DMLList:
    return DMLList(map(_as_item, inputs))


def make_named(parameters: Mapping[str, Value]) -> DMLList:
    return DMLList(map(_as_item, parameters.values()), parameters)


def _as_item(value: Value) -> Value:
    """Lists can nest to any depth, so an update looks into the outermost alone."""
    return lend(value) if isinstance(value, DMLList) else value


def _position(x: DMLList, index: Scalar) -> int:
    if not isinstance(index, str):
        position = convert.to_int(index)
        if not 1 <= position <= len(x.items):
            raise BoundsError(f"there is no item {position} in {describe(x)}", "indexes start at 1" * (position < 1))
        return position - 1
    if x.names is None:
        raise BoundsError(f"there is no item {index!r} in a list without names")
    if index not in x.names:
        hint = did_you_mean(index, x.names) or f"it has {', '.join(x.names[:20])}"
        raise BoundsError(f"there is no item {index!r} in the list", hint)
    return x.names.index(index)


def _span(x: DMLList, first: Scalar, last: Scalar) -> slice:
    start, stop = _position(x, first), _position(x, last) + 1
    if stop <= start:
        raise BoundsError(f"the range {first}:{last} runs backwards")
    return slice(start, stop)


def read(x: DMLList, first_row: Scalar, last_row: Scalar) -> DMLList:
    if type(first_row) is int and first_row is last_row and 0 < first_row <= len(x.items):  # the usual case
        span = slice(first_row - 1, first_row)
    else:
        span = _span(x, first_row, last_row)
    return DMLList(x.items[span], x.names and x.names[span], x.lends)


def write(x: DMLList, value: Value, first_row: Scalar, last_row: Scalar) -> DMLList:
    """A list of the range's length gives its items, and their names. Any other value is the one new item."""
    span = _span(x, first_row, last_row)
    count = span.stop - span.start
    new = value.items if isinstance(value, DMLList) and len(value.items) == count else (value,)
    if len(new) != count:
        raise ShapeError(f"cannot put {describe(value)} into {count} places of a list")
    names = x.names
    if isinstance(value, DMLList) and new is value.items and value.names and (names or count == len(x.items)):
        names = (*(names or ())[: span.start], *value.names, *(names or ())[span.stop :])
    lend(value)
    return DMLList(lend(x).items[: span.start] + new + x.items[span.stop :], names, lends=True)


def append(left: DMLList, right: Value) -> DMLList:
    """A list of one gives its item, and its name if it has one. Any other value is the new item."""
    if isinstance(right, DMLList) and len(right.items) == 1:
        item, name = right.items[0], right.names and right.names[0]
    else:
        item, name = right, None
    items = (*lend(left).items, lend(item))
    if left.names is None and (left.items or name is None):
        return DMLList(items, lends=True)
    return DMLList(items, (*(left.names or ()), name or ""), lends=True)


def remove(x: DMLList, position: Scalar) -> tuple[DMLList, DMLList]:
    at = _position(x, position)
    rest = DMLList(x.items[:at] + x.items[at + 1 :], x.names and x.names[:at] + x.names[at + 1 :], x.lends)
    return rest, DMLList([x.items[at]])


def only_item(x: DMLList, wanted: str) -> Value:
    if len(x.items) != 1:
        raise KindError(f"expected a list of one {wanted}, found {describe(x)}", "index the list first")
    return x.items[0]


def to_scalar(x: DMLList) -> Scalar:
    item = only_item(x, "scalar")
    if kind_of(item) == kinds.FRAME:
        from dmlrun_runtime.kernels.frames import casts

        return casts.to_scalar(item)
    return to_scalar(item) if isinstance(item, DMLList) else convert.to_scalar(item)


def to_matrix(x: DMLList) -> Matrix:
    """The one matrix or frame in a list, or a column of its scalars."""
    if len(x.items) == 1 and type(x.items[0]) is np.ndarray:
        return x.items[0]
    if len(x.items) == 1 and kind_of(x.items[0]) == kinds.FRAME:
        from dmlrun_runtime.kernels.frames import casts

        return casts.to_matrix(local(x.items[0]))
    if len(x.items) == 1 and isinstance(x.items[0], Placed):
        return x.items[0]  # type: ignore[return-value]  # it stays where it is
    if len(x.items) == 1 and not kind_of(x.items[0]) & kinds.SCALAR:
        return to_matrix(x.items[0]) if isinstance(x.items[0], DMLList) else convert.to_matrix(x.items[0])
    return np.array([convert.to_float(item) for item in x.items], dtype=np.float64).reshape(-1, 1)


def to_list(x: DMLList) -> DMLList:
    return x.items[0] if len(x.items) == 1 and isinstance(x.items[0], DMLList) else x
