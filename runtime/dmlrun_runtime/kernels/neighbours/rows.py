"""Fetches the rows that a search has found."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime import memory
from dmlrun_runtime.errors import BoundsError
from dmlrun_runtime.values import Dense, Matrix, is_sparse


def at(left: Matrix, right: Dense) -> Matrix:
    numbers = right.ravel()
    if numbers.size and not (numbers.min() >= 1 and numbers.max() <= left.shape[0]):
        raise BoundsError(f"row numbers must be from 1 to {left.shape[0]}")
    if is_sparse(left):
        return left[numbers.astype(np.intp) - 1]
    memory.require_dense(len(numbers), left.shape[1])
    return left.take(numbers.astype(np.intp) - 1, axis=0)
