"""Lays out a CSR array for native loops. Threads share its rows, so that each has as many cells and rows together."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.parallel import Split
from dmlrun_runtime.core.values import Csc, Dense, Sparse
from dmlrun_runtime.jit.loop import aligned
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, lanes, store
from dmlrun_runtime.kernels.layout import copies

_CELLS_PER_PRIVATE_ROW = 2  # that a thread must scatter for a result of its own to pay


def split(x: Sparse | Csc, work: float, private_rows: int = 0, width: int = 1) -> Split:
    """A native loop turns a part of this into rows with `rows_of`. Each part may need a result of its own."""
    most = x.nnz // (_CELLS_PER_PRIVATE_ROW * private_rows) if private_rows else parallel.MOST_THREADS
    return parallel.split(x.nnz + len(x.indptr) - 1, work, private_rows * width, most)


def structure(x: Sparse | Csc) -> tuple[int, Any, Any]:
    """Gives a native loop the number of rows, where each starts, and the columns."""
    return len(x.indptr) - 1, np.ascontiguousarray(x.indptr), np.ascontiguousarray(x.indices)


def of_each_cell(x: Sparse | Csc) -> Any:
    """The row of each stored cell, found natively."""
    rows, starts, _ = structure(x)
    out = np.empty(x.nnz, np.int32 if rows < 2**31 else np.int64)
    number_cells(split(x, x.nnz / 2 + rows), rows, starts, out)
    return out


def padded(b: Dense, width: int) -> Dense:
    """The dense side, with zeros up to `width`. Its rows are met at random, so they straddle few cache lines."""
    if width == 1:
        return np.ascontiguousarray(b)
    copy: Dense = aligned(len(b) * width).reshape(len(b), width)
    copies.assign(copy[:, : b.shape[1]], b)
    copies.assign(copy[:, b.shape[1] :], 0.0)
    return copy


def _row_at(position: int, rows: int, starts: Array) -> Any:
    low, high = 0, rows
    while low < high:
        middle = (low + high) // 2
        if starts[middle] + middle < position:
            low = middle + 1
        else:
            high = middle
    return low


def rows_of(first: int, last: int, rows: int, starts: Array) -> Any:
    """The first row of a part, and the one after its last."""
    return _row_at(first, rows, starts), _row_at(last, rows, starts)


@parallel_loop
def number_cells(first: int, last: int, rows: int, starts: Array, out: Array) -> None:
    """No branch depends on the length of a short row."""
    top, bottom = rows_of(first, last, rows, starts)
    for row in range(top, bottom):
        start, stop = starts[row], starts[row + 1]
        for at in range(start, max(stop, start + 1), LANES):
            store(out, at, lanes(row), stop - at)
