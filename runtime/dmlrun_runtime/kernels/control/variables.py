"""Casts between kinds of value, and the opcodes that act on the run itself."""

from __future__ import annotations

from time import perf_counter_ns
from typing import NoReturn

import numpy as np

from dmlrun_runtime.core.errors import ShapeError, StopError
from dmlrun_runtime.core.values import Matrix, Scalar, Value, describe


def identity(x: Value) -> Value:
    return x


def identity_matrix(x: Matrix) -> Matrix:
    return x


def scalar_to_matrix(x: float) -> Matrix:
    return np.full((1, 1), x)


def matrix_to_scalar(x: Matrix) -> float:
    if x.shape != (1, 1):
        raise ShapeError(f"as.scalar needs a 1x1 matrix, found {describe(x)}", "index one cell, or aggregate")
    return float(x[0, 0])


def identity_scalar(x: Scalar) -> Scalar:
    return x


def to_double(x: float) -> float:
    return x


def to_integer(x: int) -> int:
    return x


def to_boolean(x: bool) -> bool:
    return x


def time() -> int:
    return perf_counter_ns()


def stop(x: str) -> NoReturn:
    raise StopError(x)


def check(x: bool) -> bool:
    if not x:
        raise StopError("assertion failed")
    return x
