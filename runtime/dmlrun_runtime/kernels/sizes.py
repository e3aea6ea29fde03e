"""The sizes of a matrix, frame or list."""

from __future__ import annotations

from math import prod

from numpy import ndarray

from dmlrun_runtime.convert import wrong_kind
from dmlrun_runtime.values import Value


def _shape(x: Value) -> tuple[int, int]:
    try:
        return x.shape  # type: ignore[no-any-return]
    except AttributeError:
        raise wrong_kind(x, "a matrix, frame or list") from None


def rows(x: Value) -> int:
    return len(x) if type(x) is ndarray else _shape(x)[0]


def cols(x: Value) -> int:
    return x.shape[1] if type(x) is ndarray else _shape(x)[1]


def length(x: Value) -> int:
    return x.size if type(x) is ndarray else prod(_shape(x))
