"""The product by which the library picks and adds up rows."""

from __future__ import annotations

from typing import TypeGuard

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Matrix, Sparse, is_sparse
from dmlrun_runtime.kernels.layout.reorganise import rows_at
from dmlrun_runtime.kernels.matmul.products import multiply
from dmlrun_runtime.numerics.finite import all_finite


def product(left: Matrix, right: Matrix) -> Matrix:
    """A zero of `left` leaves its row of `right` out, even if that holds NaN or an infinity."""
    if left.shape[1] == right.shape[0] and _only_picks(left):
        if is_sparse(right):
            return storage.settle(rows_at(right, left.indices))
        memory.require_dense(left.shape[0], right.shape[1])
        return rows_at(right, left.indices)
    if left.shape[1] != right.shape[0] or all_finite(right):
        return multiply(left, right)
    picks = storage.sparse(left).copy()
    picks.eliminate_zeros()
    if not all_finite(picks):
        right = storage.dense(right)  # the zeros that it leaves out give NaN too
    if not is_sparse(right):
        memory.require_dense(left.shape[0], right.shape[1])
    return storage.settle(picks @ right)


def _only_picks(left: Matrix) -> TypeGuard[Sparse]:
    """Whether each row stores a single 1, so that no other row of the right side need be read."""
    return is_sparse(left) and left.nnz == left.shape[0] and bool((left.data == 1).all() & np.diff(left.indptr).all())
