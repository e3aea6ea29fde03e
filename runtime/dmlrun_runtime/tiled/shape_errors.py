"""Errors of shape, in the words of the kernel that a twin stands in for."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.values import Value, kind_of
from dmlrun_runtime.state.placement import Call, Placed


def raise_in_kernel(call: Call) -> Value:
    """Raises the kernel's own error for operands that do not fit, by calling it on stand-ins that take no memory."""
    call.kernel(**{name: stand_in(value) for name, value in call.arguments.items()})
    return NotImplemented


def stand_in(value: Value) -> Value:
    """Returns ones in the shape of a placed value, under its names if it is a frame."""
    if type(value) is tuple:
        return tuple(map(stand_in, value))
    if not isinstance(value, Placed):
        return value
    cells = np.broadcast_to(1.0, value.shape)
    if kind_of(value) != kinds.FRAME:
        return cells
    from dmlrun_runtime.kernels.frames.columns import NumberColumn
    from dmlrun_runtime.kernels.frames.frame import Frame

    return Frame(map(NumberColumn, cells.T), value.names)  # type: ignore[attr-defined]
