"""Ways to read the columns of a matrix: chosen by a mask, in place, or sorted."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, size_text


def chosen(opcode: str, x: Matrix, select: Dense | None) -> Any:
    """The positions of the columns that `select` marks, or of all."""
    if select is None:
        return np.arange(x.shape[1])
    if select.shape != (1, x.shape[1]):
        raise ShapeError(f"{opcode} needs a 1x{x.shape[1]} row to select columns, found {size_text(select)}")
    return np.ascontiguousarray(np.flatnonzero(select))


def strided(x: Dense) -> tuple[Dense, int, int]:
    """Gives a native loop the first cell, the step down and the step along, so that no layout needs a copy."""
    x = x if x.flags.aligned else x.copy()
    return x[:1, :1], x.strides[0] // 8, x.strides[1] // 8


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
