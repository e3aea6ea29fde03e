"""Lets the library keep plain DML for the back ends, which have no twins of these kernels."""

from __future__ import annotations

from dmlrun_runtime import session
from dmlrun_runtime.placement import Placed
from dmlrun_runtime.values import Value


def stays_on_cpu(x: Value) -> bool:
    return not (isinstance(x, Placed) or session.current().places.gpu)
