"""Who may write to a buffer: only a variable that is being given up and is the last reference to it.

Every other holder, be it a variable, a view, a list or the caller, shows in the reference count.
"""

from __future__ import annotations

from sys import getrefcount

import numpy as np

from dmlrun_runtime.values import Dense


def _count_of_a_local() -> int:
    value = object()
    return getrefcount(value)


def _count_of_a_base() -> int:
    view = np.empty(2)[:1]
    base = view.base
    return getrefcount(base)


# Measured, because Python versions differ in the references that a call itself holds.
SOLE_LOCAL = _count_of_a_local()
_SOLE_BASE = _count_of_a_base()


def is_private(x: Dense) -> bool:
    """Whether the cells of `x`, to which there is one reference, can be reached in no other way."""
    base = x.base
    if base is None:
        return x.flags.writeable
    return type(base) is np.ndarray and base.base is None and getrefcount(base) == _SOLE_BASE and x.flags.writeable


def writable(x: Dense, owned: bool) -> Dense:
    return x if owned and is_private(x) else x.copy()
