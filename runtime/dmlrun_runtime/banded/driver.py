"""The driver's state during one run, which operators and twins share."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.banded.working import at_work
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import BackEnd

T = TypeVar("T")

_REMEMBERED = 8  # values of the driver's, which a loop would otherwise send again in each iteration

TAKING_EMPTY: set[object] = set()


def takes_empty(twin: T) -> T:
    """Marks a twin that may meet an operand with no cells beside one in bands. Any other leaves that to CP."""
    TAKING_EMPTY.add(twin)
    return twin


class Driver(BackEnd):
    def __init__(self) -> None:
        self._sent: OrderedDict[Hashable, tuple[Value, Any]] = OrderedDict()

    def once(self, form: str, value: Value, send: Callable[[], T]) -> T:
        """`send()`, or what it gave for the same cells. These cannot change while they are held here."""
        is_dense = type(value) is np.ndarray
        key = form, (value.ctypes.data, value.shape, value.strides) if is_dense else id(value)
        if key not in self._sent:
            self._sent[key] = value, send()
        self._sent.move_to_end(key)
        if len(self._sent) > _REMEMBERED:
            self._sent.popitem(last=False)
        return self._sent[key][1]  # type: ignore[no-any-return]

    def close(self) -> None:
        self._sent.clear()


def current() -> Driver:
    back_end = session.current().places.start(at_work.get().home)
    assert isinstance(back_end, Driver)
    return back_end


def is_small_vector(rows: int, cols: int) -> bool:
    return min(rows, cols) <= 1 and 8 * rows * cols <= Sizes.small
