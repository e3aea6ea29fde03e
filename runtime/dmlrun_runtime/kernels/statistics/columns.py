"""The columns of values that statistics are taken of."""

from __future__ import annotations

from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Shaped, size_text


def sample(function: str, x: Dense) -> Dense:
    """The cells of a column, in one dimension."""
    rows, cols = x.shape
    if cols != 1 or not rows:
        hint = "t() turns a row into a column" if rows == 1 else ""
        raise ShapeError(f"{function} needs one column with at least one row, found {size_text(x)}", hint)
    return x[:, 0]


def companion(function: str, what: str, x: Dense, count: int) -> Dense:
    """The cells of a column that has one for each of `count` values."""
    if x.shape != (count, 1):
        raise ShapeError(f"{function} needs {what} of size {count}x1, found {size_text(x)}")
    return x[:, 0]


def are_columns(x: Shaped, *others: Shaped | None) -> bool:
    """Whether those that are given are columns of one length. It reads only shapes, so they may live anywhere."""
    return all(each is None or each.shape == (x.shape[0], 1) for each in (x, *others))
