"""Errors of shape, in the words of the kernel that the twin stands in for."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.frames.columns import NumberColumn
from dmlrun_runtime.frames.frame import Frame
from dmlrun_runtime.placement import Call
from dmlrun_runtime.sites.tiles import Federated, FederatedFrame
from dmlrun_runtime.values import Value


def rejected(call: Call) -> Value:
    """For operands that do not fit. The kernel raises that on stand-ins, which take no memory and need no rows."""
    call.kernel(**{name: stand_in(value) for name, value in call.arguments.items()})
    return NotImplemented


def stand_in(value: Value) -> Value:
    if type(value) is tuple:
        return tuple(map(stand_in, value))
    if not isinstance(value, Federated):
        return value
    cells = np.broadcast_to(0.0, value.shape)
    return Frame(map(NumberColumn, cells.T), value.header.given_names) if isinstance(value, FederatedFrame) else cells
