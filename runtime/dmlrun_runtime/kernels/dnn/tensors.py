"""Operations on a batch of tensors, each of which is stored as one row."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import memory, parallel, storage
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse, size_text
from dmlrun_runtime.kernels.matmul.dense_products import THREADED_FROM

_WORK_PER_MULTIPLICATION = 0.1


def swap_axes(x: Matrix, outer: int, inner: int) -> Matrix:
    """Turns each row from the shape (outer, inner, rest) into (inner, outer, rest). Sparse stays sparse."""
    if min(outer, inner) < 1 or x.shape[1] % (outer * inner):
        raise ShapeError(f"the rows of a {size_text(x)} matrix do not split evenly into {outer} by {inner} parts")
    rest = x.shape[1] // (outer * inner)
    if not is_sparse(x):
        return x.reshape(len(x), outer, inner, rest).swapaxes(1, 2).reshape(x.shape)
    part, cell = np.divmod(x.indices.astype(np.int64), max(rest, 1))
    columns = (part % inner * outer + part // inner) * rest + cell
    return storage.sparse((x.data.copy(), columns, x.indptr.copy()), x.shape)


def batch_product(left: Dense, right: Dense, inner: int, transpose_left: bool, transpose_right: bool) -> Dense:
    """Multiplies the matrix in each row of `left` by that in the same row of `right`, over `inner` terms."""
    a, b = stacks(left, right, inner, transpose_left, transpose_right)
    (count, rows, _), cols = a.shape, b.shape[2]
    out = np.empty((count, rows, cols))
    work = out.size * inner * _WORK_PER_MULTIPLICATION
    with parallel.serial_blas_for(count, work if rows * inner * cols >= THREADED_FROM else 0):
        parallel.map_ranges(lambda i, j: np.matmul(a[i:j], b[i:j], out=out[i:j]), count, work)
    return out.reshape(count, rows * cols)


def stacks(left: Dense, right: Dense, inner: int, transpose_left: bool, transpose_right: bool) -> tuple[Dense, Dense]:
    """The operands of `batch_product`, with three axes."""
    if len(left) != len(right) or inner < 1 or left.shape[1] % inner or right.shape[1] % inner:
        raise ShapeError(
            f"cannot multiply the matrices in the rows of {size_text(left)} by those of {size_text(right)} "
            f"with an inner size of {inner}"
        )
    count, rows, cols = len(left), left.shape[1] // inner, right.shape[1] // inner
    memory.require_dense(count, rows * cols)
    a = left.reshape(count, inner, rows).swapaxes(1, 2) if transpose_left else left.reshape(count, rows, inner)
    b = right.reshape(count, cols, inner).swapaxes(1, 2) if transpose_right else right.reshape(count, inner, cols)
    return a, b
