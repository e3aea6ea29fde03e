"""Lays out a CSR array for native loops. Threads share its rows, so that each has as many cells and rows together."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.parallel import Split
from dmlrun_runtime.core.values import Csc, Dense, Sparse
from dmlrun_runtime.jit.loop import aligned
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.layout import copies

_CELLS_PER_PRIVATE_ROW = 2  # that a thread must scatter for a result of its own to pay


def split(x: Sparse | Csc, work: float, private_rows: int = 0, width: int = 1) -> Split:
    """A native loop turns a part of this into rows with `rows_of`. Each part may need a result of its own."""
    most = x.nnz // (_CELLS_PER_PRIVATE_ROW * private_rows) if private_rows else parallel.MOST_THREADS
    return parallel.split(x.nnz + len(x.indptr) - 1, work, private_rows * width, most)


def structure(x: Sparse | Csc) -> tuple[int, Any, Any]:
    """Gives a native loop the number of rows, where each starts, and the columns."""
    return len(x.indptr) - 1, np.ascontiguousarray(x.indptr), np.ascontiguousarray(x.indices)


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
