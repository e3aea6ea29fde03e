"""Conversions of a value to the type that a kernel's parameter asks for."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import kinds, storage
from dmlrun_runtime.core.errors import ArgumentError, KindError
from dmlrun_runtime.core.scalar_math import truncate
from dmlrun_runtime.core.text import LONG_MAX, LONG_MIN, parse_boolean, parse_double, parse_integer, scalar_text
from dmlrun_runtime.core.values import Dense, HeldMatrix, Matrix, Scalar, Value, describe, kind_of


def wrong_kind(value: Value, wanted: str) -> KindError:
    hint = "as.scalar() takes the cell out of a 1x1 matrix" if kind_of(value) & kinds.MATRIX else ""
    return KindError(f"expected {wanted}, found {describe(value)}", hint if "scalar" in wanted else "")


def to_scalar(value: Value) -> Scalar:
    """A scalar as it is, or the cell of a 1x1 matrix."""
    kind = kind_of(value)
    if kind & kinds.SCALAR:
        return value  # type: ignore[no-any-return]
    if kind & kinds.MATRIX and value.shape == (1, 1):
        return float(to_matrix(value)[0, 0])
    raise wrong_kind(value, "a scalar")


def to_float(value: Value) -> float:
    if type(value) is float:
        return value
    scalar = to_scalar(value)
    if not isinstance(scalar, str):
        return float(scalar)
    text = scalar.strip()
    if (number := parse_double(text)) is not None:
        return number
    if (truth := parse_boolean(text)) is not None:
        return float(truth)
    raise ArgumentError(f"expected a number, found {describe(scalar)}")


def to_int(value: Value) -> int:
    """Towards zero. As in Java, NaN gives 0 and what is too large gives the nearest 64-bit integer."""
    if type(value) is int:
        return value
    if type(value) is float and 2 <= value < 2.0**63:  # `truncate` lifts the last doubles below 1 and 2
        return int(value)
    if type(value) is str and (exact := parse_integer(value.strip())) is not None:
        return exact
    number = to_float(value)
    return int(min(max(truncate(number), LONG_MIN), LONG_MAX)) if number == number else 0


def to_bool(value: Value) -> bool:
    if type(value) is bool:
        return value
    scalar = to_scalar(value)
    return scalar.lower() == "true" if isinstance(scalar, str) else scalar != 0


def to_str(value: Value) -> str:
    if kind_of(value) & kinds.SCALAR:
        return scalar_text(value)
    raise KindError(f"expected a scalar to use as text, found {describe(value)}", "toString() turns it into text")


def to_matrix(value: Value) -> Matrix:
    """A dense or sparse block. A number stands for a 1x1 matrix."""
    if type(value) is np.ndarray:
        return value
    if isinstance(value, HeldMatrix):
        return value.to_block()
    kind = kind_of(value)
    if kind == kinds.BLOCK:
        block: Matrix = value
        return block
    if kind & kinds.NUMBER:
        return np.full((1, 1), float(value))
    raise KindError(f"expected a matrix, found {describe(value)}", "as.matrix() converts it")


def to_dense(value: Value) -> Dense:
    return value if type(value) is np.ndarray else storage.dense(to_matrix(value))
