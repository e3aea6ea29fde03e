"""The product by which the library picks and adds up rows."""

from __future__ import annotations

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Matrix, is_sparse
from dmlrun_runtime.kernels.matmul.products import multiply
from dmlrun_runtime.numerics.finite import all_finite


def product(left: Matrix, right: Matrix) -> Matrix:
    """A zero of `left` leaves its row of `right` out, even if that holds NaN or an infinity."""
    if left.shape[1] != right.shape[0] or all_finite(right):
        return multiply(left, right)
    picks = storage.sparse(left).copy()
    picks.eliminate_zeros()
    if not is_sparse(right):
        memory.require_dense(left.shape[0], right.shape[1])
    return storage.settle(picks @ right)
