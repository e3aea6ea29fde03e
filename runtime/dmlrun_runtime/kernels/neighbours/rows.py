"""Reads the rows of a dense or sparse matrix."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.errors import BoundsError
from dmlrun_runtime.core.values import Dense, Matrix, Shaped, is_sparse
from dmlrun_runtime.kernels.layout.reorganise import rows_at

_NO_INDEXES = np.zeros(0, np.int32)


def stored(x: Matrix) -> tuple[Any, Any, Any]:
    """Gives a native loop the cells row by row, and for a sparse matrix their rows' starts and their columns."""
    if is_sparse(x):
        return np.ascontiguousarray(x.data), np.ascontiguousarray(x.indptr), np.ascontiguousarray(x.indices)
    return np.ascontiguousarray(x), _NO_INDEXES, _NO_INDEXES


def squared_norms(x: Matrix) -> Any:
    return np.bincount(storage.stored_rows(x), x.data**2, x.shape[0]) if is_sparse(x) else np.einsum("ij,ij->i", x, x)


def indexes_into(x: Shaped, numbers: Dense) -> Any:
    if numbers.size and not (numbers.min() >= 1 and numbers.max() <= x.shape[0]):
        raise BoundsError(f"row numbers must be from 1 to {x.shape[0]}")
    return numbers.ravel().astype(np.intp) - 1


def at(left: Matrix, right: Dense) -> Matrix:
    indexes = indexes_into(left, right)
    if not is_sparse(left):
        memory.require_dense(len(indexes), left.shape[1])
    return rows_at(left, indexes)
