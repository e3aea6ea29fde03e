"""Mends `SystemDSContext.source` for Python 3.13 and later.

The package defines each sourced function with `exec`, and then looks for it among its locals. Since PEP 667 it is
not there.
"""

from __future__ import annotations

import sys
from types import FunctionType
from typing import Any

from systemds.operator.nodes import source

_GET_FUNC = source.Func.get_func


def _in_own_globals(*arguments: Any) -> Any:
    names = dict(vars(source))
    names["exec"] = lambda text: exec(text, names)
    return FunctionType(_GET_FUNC.__code__, names)(*arguments)


def mend() -> None:
    if sys.version_info >= (3, 13):
        source.Func.get_func = _in_own_globals
