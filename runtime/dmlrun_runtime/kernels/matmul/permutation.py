"""The product with a permutation or selection matrix that is given as a column of target rows."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.errors import BoundsError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse, size_text
from dmlrun_runtime.numerics import array_math


def move_rows(targets: Dense, x: Matrix, rows: int) -> Matrix:
    """A row whose target is not positive is dropped. Of rows with one target, the last stays."""
    if targets.shape != (x.shape[0], 1):
        raise ShapeError(f"pmm needs a target for each row of a {size_text(x)} matrix, found {size_text(targets)}")
    memory.require_dense(rows, 1 if is_sparse(x) else x.shape[1])
    positions = places_of(targets, rows)
    (kept,) = np.nonzero(positions)
    filled, from_end = np.unique(positions[kept[::-1]] - 1, return_index=True)
    sources = kept[::-1][from_end]
    if is_sparse(x):
        return storage.sparse(storage.sparse((np.ones(len(filled)), (filled, sources)), (rows, x.shape[0])) @ x)
    out = np.zeros((rows, x.shape[1]))
    out[filled] = x[sources]
    return out


def places_of(targets: Dense, rows: int) -> Any:
    """Gives the targets as integers from 1, with 0 for a row that is dropped."""
    positions = array_math.truncate(targets[:, 0])
    positions = np.where(positions > 0, positions, 0.0)
    if (positions > rows).any():
        raise BoundsError(f"pmm cannot move a row to position {positions.max():.0f} of {rows}")
    return positions.astype(np.int64)
