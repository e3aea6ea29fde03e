"""Ways to read the columns of a matrix: by number or by a mask, in place, sampled or sorted."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.errors import BoundsError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, describe, is_sparse, size_text
from dmlrun_runtime.kernels.layout import sparse_moves

_GOLDEN_RATIO = 0.6180339887498949


def require_column(x: Matrix, column: int, purpose: str) -> None:
    if not 0 < column <= x.shape[1]:
        raise BoundsError(f"cannot {purpose} {describe(x)} by column {column}")


def column_of(x: Matrix, column: int) -> Dense:
    """A vector. The column counts from 1."""
    at = slice(column - 1, column)
    return storage.dense(sparse_moves.window(x, slice(0, x.shape[0]), at) if is_sparse(x) else x[:, at])[:, 0]


def chosen(opcode: str, x: Matrix, select: Dense | None) -> Any:
    """The positions of the columns that `select` marks, or of all."""
    if select is None:
        return np.arange(x.shape[1])
    if select.shape != (1, x.shape[1]):
        raise ShapeError(f"{opcode} needs a 1x{x.shape[1]} row to select columns, found {size_text(select)}")
    return np.ascontiguousarray(np.flatnonzero(select))


class Contiguous(NamedTuple):
    """A dense matrix in either layout, for a native loop."""

    array: Dense
    row_step: int
    col_step: int

    @classmethod
    def of(cls, x: Dense) -> Contiguous:
        if x.flags.f_contiguous and not x.flags.c_contiguous:
            return cls(x, 1, x.shape[0])
        return cls(np.ascontiguousarray(x), x.shape[1], 1)


def strided(x: Dense) -> tuple[Dense, int, int]:
    """Gives a native loop the first cell, the step down and the step along, so that no layout needs a copy."""
    x = x if x.flags.aligned else x.copy()
    return x[:1, :1], x.strides[0] // 8, x.strides[1] // 8


def sample_rows(rows: int, count: int) -> Any:
    """Picks one row from each of `count` equal runs, at places that follow no period of the data."""
    runs = np.arange(count)
    return ((runs + runs * _GOLDEN_RATIO % 1) * (rows / count)).astype(np.intp).clip(0, rows - 1)


def known_values(x: Dense, column: int) -> Dense:
    """Gives a copy of a column, without its gaps."""
    values = x[:, column].copy()
    gaps = np.isnan(values)
    return values[~gaps] if gaps.any() else values


class SortedNonzeros(NamedTuple):
    """The non-zero numbers of a sparse matrix, column after column, and ascending in each."""

    values: Dense
    columns: Any  # of each value
    zeros: Any  # how many each column has

    @classmethod
    def of(cls, x: Sparse) -> SortedNonzeros:
        rows, cols = x.shape
        is_gap = np.isnan(x.data)
        kept = np.flatnonzero((x.data != 0) & ~is_gap)
        kept = kept[x.data[kept].argsort()]
        # With a row for each value, the change of format is a stable counting sort by column.
        ordered = storage.sparse((x.data[kept], x.indices[kept], np.arange(len(kept) + 1)), (len(kept), cols)).tocsc()
        counts = np.diff(ordered.indptr)
        zeros = rows - counts.astype(np.int64) - np.bincount(x.indices[is_gap], minlength=cols)
        return cls(ordered.data, np.arange(cols).repeat(counts), zeros)
