"""What an update in place must know at run time. The rest the compiler decides, in `dmlrun/passes/ownership.py`.

The compiler follows values through variables only. Whatever else keeps one, such as a back end, must `lend` it, and
its cells are then never written to. A list that may grow long lends its items, so that no update has to search it.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any
from weakref import ref

import numpy as np

from dmlrun_runtime.core.values import Composite, Dense, DMLList, Value, is_sparse

_ARRAY = np.ndarray
_SCALARS = frozenset({float, int, bool, str, type(None)})
LENT: dict[int, ref[Any]] = {}  # by id


def _root(array: Any) -> Any:
    """The array whose memory it views, on the host or on a GPU."""
    while isinstance(base := array.base, type(array)):
        array = base
    return array


def _arrays_in(value: Value) -> Iterable[Any]:
    if isinstance(value, Composite):
        return (each.data if is_sparse(each) else each for each in value.arrays() if each is not None)
    return () if type(value) in _SCALARS else (value.data if is_sparse(value) else value,)


def lend(value: Value) -> Value:
    """Gives the value."""
    if type(value) is _ARRAY:
        _mark(_root(value))
    elif type(value) is DMLList:
        lend_items(value).is_lent = True
    elif type(value) not in _SCALARS:
        for each in (value,) if isinstance(value, Composite) else ():
            _mark(each)
        for array in _arrays_in(value):
            _mark(_root(array))
    return value


def lend_items(x: DMLList) -> DMLList:
    """Gives the list, which its owner may still change."""
    for item in () if x.lends else x.items:
        lend(item)
    x.lends = True
    return x


def _mark(holder: Any) -> None:
    if id(holder) not in LENT:  # the callback is no Python code, in which a Ctrl-C would be lost
        LENT[id(holder)] = ref(holder, partial(LENT.pop, id(holder)))


def holder_of(value: Value) -> Any:
    """Returns what lives as long as a value's cells: the array that a dense matrix views, or else the value."""
    return value if isinstance(value, Composite) or is_sparse(value) else _root(value)


def is_lent(value: Value) -> bool:
    return id(holder_of(value.data if is_sparse(value) else value)) in LENT


def overlap(x: Value, other: Value) -> bool:
    """Whether writing to `x` in place could change `other`."""
    if x is other:
        return True
    if type(other) is DMLList:
        return not other.lends and type(x) is not DMLList and any(overlap(x, item) for item in other.items)
    if type(x) is not _ARRAY:
        if not isinstance(x, Composite):
            return False  # a sparse matrix is never written to
        roots = {id(_root(array)) for array in x.written_arrays() if array is not None and not is_sparse(array)}
        return bool(roots) and any(id(_root(array)) in roots for array in _arrays_in(other))
    if type(other) is _ARRAY:
        return np.may_share_memory(x, other)
    return any(type(array) is _ARRAY and np.may_share_memory(x, array) for array in _arrays_in(other))


def is_apart(x: Dense, other: Value) -> bool:
    """Whether `other` is sure to share no cells with `x`."""
    return type(other) in _SCALARS or (type(other) is _ARRAY and not np.may_share_memory(x, other))


def detached(other: Value, x: Value) -> Value:
    """Gives `other`, or a copy if it is a small view of `x`, so that an update need not copy all of `x`."""
    is_small = type(other) is _ARRAY and type(x) is _ARRAY and 4 * other.size < x.size
    return other.copy() if is_small and np.may_share_memory(x, other) else other


def is_private(x: Dense) -> bool:
    """Whether an array that no other variable overlaps may be written to: NumPy owns its memory, and none is lent."""
    root = x if x.base is None else _root(x)
    return root.base is None and x.flags.writeable and id(root) not in LENT


def writable(x: Dense, owned: bool) -> Dense:
    return x if owned and is_private(x) else x.copy()
