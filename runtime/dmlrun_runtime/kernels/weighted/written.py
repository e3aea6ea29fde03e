"""Holds a weighted operator to the rules of broadcasting of the expression that it replaces."""

from __future__ import annotations

import re
from typing import NamedTuple

from dmlrun_runtime.core.values import Shaped
from dmlrun_runtime.kernels.cells.cellwise import broadcast_shape

_OPERATION = re.compile(r"\(([xwpr])([-+*/])([xwpr])\)")


class _Sized(NamedTuple):
    shape: tuple[int, int]


def check_sizes(written: str, x: Shaped, u: Shaped, v: Shaped, w: Shaped | float = 0.0) -> None:
    """`written` is an expression such as `x*(p-w)`, in which `p` is `u %*% t(v)`. If it is empty, any sizes pass."""
    shape = u.shape[0], v.shape[0]
    if not written or (x.shape == shape and (isinstance(w, float) or w.shape in (shape, (1, 1)))):
        return
    if u.shape[1] != v.shape[1]:  # the product fails first
        return
    operands = {"x": x, "w": w, "p": _Sized(shape), "r": _Sized(shape)}  # r is the result so far
    rest = f"({written})"
    while found := _OPERATION.search(rest):
        left, opcode, right = found.groups()
        operands["r"] = _Sized(broadcast_shape(opcode, operands[left], operands[right], scripted=True))
        rest = rest.replace(found.group(), "r")
