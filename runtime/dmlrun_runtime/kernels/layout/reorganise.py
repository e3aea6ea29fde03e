"""Moves the rows or cells of a matrix without changing them."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import convert, memory, storage
from dmlrun_runtime.core.errors import BoundsError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, array_module, describe, is_sparse
from dmlrun_runtime.core.views import View, inline
from dmlrun_runtime.kernels.layout import copies, sparse_moves
from dmlrun_runtime.kernels.layout.columns import column_of
from dmlrun_runtime.numerics import ordering, sorting

# Up to this size a diagonal matrix is mostly added to a dense one, which takes less time than loading SciPy.
DENSE_DIAGONAL = 1024


def rows_at(x: Matrix, positions: Any) -> Matrix:
    return sparse_moves.rows_at(x, positions) if is_sparse(x) else sorting.taken(x, positions)


@inline(View("{x}[::-1]", ("{x}.size < 2048",)))  # a larger one is copied, for kernels that need its rows in order
def reverse(x: Matrix) -> Matrix:
    if is_sparse(x):
        return storage.sparse(x[::-1, :])
    return copies.copy_of(x[::-1].T).T if type(x) is np.ndarray and copies.is_by_column(x) else copies.copy_of(x[::-1])


def roll(x: Matrix, shift: int) -> Matrix:
    xp, rows = array_module(x), x.shape[0]
    cut = -shift % rows if rows else 0
    if cut == 0:
        return x
    return rows_at(x, xp.roll(xp.arange(rows), -cut)) if is_sparse(x) else xp.concatenate([x[cut:], x[:cut]])


def diagonal(x: Matrix) -> Matrix:
    """A column becomes a diagonal matrix, and a square matrix gives its diagonal."""
    xp, (rows, cols) = array_module(x), x.shape
    if cols != 1:
        if rows != cols:
            hint = "t() turns a row into a column" if rows == 1 else ""
            raise ShapeError(f"diag needs a column or a square matrix, found {describe(x)}", hint)
        return x.diagonal().copy().reshape(rows, 1)
    values = storage.dense(x)[:, 0]
    if rows <= DENSE_DIAGONAL:
        square: Matrix = xp.diag(values)
        return square
    places = xp.flatnonzero(values).astype(np.int32)
    starts = xp.zeros(rows + 1, np.int32)
    xp.cumsum(values != 0, out=starts[1:])
    return storage.sparse((values[places], places, starts), (rows, rows))


@inline(
    *(
        View("{x}.reshape({rows}, {cols})", ("by_row", (0, "<", "rows"), "0 < {rows} * {cols} == {x}.size" + limit))
        for limit in (f" < {copies.THREADED_FROM}", " < 2**31 and {x}.flags.c_contiguous")
    )
)
def reshape(x: Matrix, rows: int, cols: int, by_row: bool) -> Matrix:
    """Reads and writes the cells row by row, or else column by column."""
    memory.require_shape(rows, cols)
    old_rows, old_cols = x.shape
    if rows * cols != old_rows * old_cols:
        hint = "as.scalar() gives a value to fill with" if x.shape == (1, 1) else ""
        raise ShapeError(f"cannot reshape {describe(x)} to {rows}x{cols}: the numbers of cells differ", hint)
    if rows == old_rows and cols == old_cols:
        return x
    if is_sparse(x) and (rows * cols < storage.SPARSE_FROM or cols == 1):
        x = storage.dense(x)
    elif is_sparse(x):
        memory.require(rows * 8, f"a sparse {rows}x{cols} matrix")
        return sparse_moves.reshaped(x, rows, cols, by_row)
    if 1 not in x.shape and not (x if by_row else x.T).flags.c_contiguous:  # NumPy would copy it, on one core
        x = copies.copy_of(x) if by_row else copies.copy_of(x.T).T
    return x.reshape((rows, cols), order="C" if by_row else "F")


def order(x: Matrix, by: Dense | int, decreasing: bool, indexes: bool) -> Matrix:
    """Sorts the rows, stably in both directions. NaN counts as the greatest value."""
    if not isinstance(by, int) and min(by.shape) != 1:
        raise ShapeError(f"order needs a column number or a vector of them for by, found {describe(by)}")
    columns = [by] if isinstance(by, int) else [*map(convert.to_int, by.ravel().tolist())]
    for column in columns:
        if not 0 < column <= x.shape[1]:
            raise BoundsError(f"cannot order {describe(x)} by column {column}")
    if x.shape[1] == 1 and not indexes:
        ordered = copies.copy_of(storage.dense(x))
        sorting.sort_in_place(ordered[:, 0])
        return copies.copy_of(ordered[::-1]) if decreasing else ordered
    keys = [column_of(x, column) for column in columns]
    positions = ordering.stable_order(*keys, decreasing=decreasing)
    return np.add(positions, 1.0).reshape(-1, 1) if indexes else rows_at(x, positions)
