"""Lets the library keep plain DML for the back ends, which have no twins of these kernels."""

from __future__ import annotations

from dmlrun_runtime.core.values import Value
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import Placed


def stays_on_cpu(x: Value) -> bool:
    return not (isinstance(x, Placed) or session.current().places.gpu)
