"""Lists. Indexing one gives a list, which a cast unwraps."""

from __future__ import annotations

import struct
from collections.abc import Mapping, Sequence

import numpy as np

from dmlrun_runtime.core import convert, kinds
from dmlrun_runtime.core.errors import BoundsError, KindError, ShapeError, did_you_mean
from dmlrun_runtime.core.ownership import lend, lend_items
from dmlrun_runtime.core.values import DMLList, Matrix, Scalar, Value, describe, kind_of
from dmlrun_runtime.state.placement import Placed, local

_LONG = 32  # items, from which a search for a name or a copy is worth avoiding
_NUMBERS = frozenset({float, int, bool})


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
        if not 1 <= position <= len(x.store) - x.start:
            raise BoundsError(f"there is no item {position} in {describe(x)}", "indexes start at 1" * (position < 1))
        return position - 1
    if x.names is None:
        raise BoundsError(f"there is no item {index!r} in a list without names")
    if x.positions is None and len(x.names) >= _LONG:
        x.positions = dict(zip(reversed(x.names), reversed(range(len(x.names))), strict=True))  # the first one wins
    if index not in (x.positions or x.names):
        hint = did_you_mean(index, x.names) or f"it has {', '.join(x.names[:20])}"
        raise BoundsError(f"there is no item {index!r} in the list", hint)
    return x.positions[index] if x.positions else x.names.index(index)


def _span(x: DMLList, first: Scalar, last: Scalar) -> slice:
    start, stop = _position(x, first), _position(x, last) + 1
    if stop <= start:
        raise BoundsError(f"the range {first}:{last} runs backwards")
    return slice(start, stop)


def read(x: DMLList, first_row: Scalar, last_row: Scalar) -> DMLList:
    if type(first_row) is int and first_row is last_row and 0 < first_row <= len(x.store) - x.start:  # the usual case
        span = slice(first_row - 1, first_row)
    else:
        span = _span(x, first_row, last_row)
        if x.names is None and span.stop == x.shape[0] and 2 * (x.start + span.start) < len(x.store) >= _LONG:
            return _tail(x, span.start)
    return DMLList(x.store[x.start + span.start : x.start + span.stop], x.names and x.names[span], x.lends)


def _tail(x: DMLList, start: int) -> DMLList:
    """Gives the items from `start` on, in the same store, so that to consume a list takes linear time."""
    tail = lend(DMLList())
    tail.store, tail.start = lend(x).store, x.start + start
    return tail  # type: ignore[no-any-return]


def _writable(x: DMLList, owned: bool) -> DMLList:
    """Gives the list or its copy. Its items are lent, as it may grow long."""
    if not x.lends:
        lend_items(x)
    return x if owned and not x.is_lent else DMLList(x.items, x.names, lends=True)


def write(x: DMLList, value: Value, first_row: Scalar, last_row: Scalar, owned: bool = False) -> DMLList:
    """A list of the range's length gives its items, and their names. Any other value is the one new item."""
    span = _span(x, first_row, last_row)
    count = span.stop - span.start
    is_spread = isinstance(value, DMLList) and value.shape[0] == count
    if not is_spread and count != 1:
        raise ShapeError(f"cannot put {describe(value)} into {count} places of a list")
    lend(value)
    x = _writable(x, owned)
    x.store[x.start + span.start : x.start + span.stop] = value.items if is_spread else (value,)
    if is_spread and value.names and (x.names or count == x.shape[0]):
        x.names = x.names or []
        if x.names[span] != value.names:
            x.names[span], x.positions = value.names, None
    return x


def append(left: DMLList, right: Value) -> DMLList:
    return push(left, right)


def push(x: DMLList, value: Value, owned: bool = False) -> DMLList:
    """A list of one gives its item, and its name if it has one. Any other value is the new item."""
    name = None
    if type(value) not in _NUMBERS:
        if type(value) is DMLList and value.shape[0] == 1:
            value, name = value.store[-1], value.names and value.names[0]
        lend(value)
    if not (owned and x.lends) or x.is_lent:
        x = _writable(x, owned)
    if x.names is not None or (name is not None and not x.shape[0]):
        x.names = x.names or []
        x.names.append(name or "")
        if x.positions:
            x.positions.setdefault(x.names[-1], len(x.names) - 1)
    x.store.append(value)
    return x


def extended(x: DMLList, items: list[Value], owned: bool) -> DMLList:
    """Pushes many items, which are numbers or lent matrices."""
    x = _writable(x, owned)
    x.store += items
    if x.names is not None:
        x.names += [""] * len(items)
        x.positions = None
    return x


def remove(x: DMLList, position: Scalar, owned: bool = False) -> tuple[DMLList, DMLList]:
    at = _position(x, position)
    x = _writable(x, owned)
    if x.names:
        del x.names[at]
        x.positions = None
    if at:
        item = x.store.pop(x.start + at)
    else:
        item, x.store[x.start] = x.store[x.start], None
        x.start += 1
    if 2 * x.start > len(x.store):
        x.store, x.start = x.items, 0
    return x, DMLList([item], lends=True)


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
    return _column(x.items)


def _column(items: list[Value]) -> Matrix:
    cells = np.empty((len(items), 1))
    try:
        is_numeric = type(sum(items)) in _NUMBERS  # the quickest way to test them all
    except (TypeError, ValueError):
        is_numeric = False
    # Several times as fast as NumPy's conversion, which looks at each item for a shape and a type.
    struct.pack_into(f"{len(items)}d", cells.data, 0, *(items if is_numeric else map(convert.to_float, items)))
    return cells


def to_list(x: DMLList) -> DMLList:
    return x.items[0] if len(x.items) == 1 and isinstance(x.items[0], DMLList) else x
