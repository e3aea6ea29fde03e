"""Products in which one side is diagonal, or repeats one row or column, however it was made.

A few cells rule out most matrices. The others are read once, which is little beside the product that is saved.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, parallel
from dmlrun_runtime.core.values import Dense, Matrix, array_module, is_sparse
from dmlrun_runtime.kernels.cells import sparse_cells
from dmlrun_runtime.kernels.layout import copies
from dmlrun_runtime.kernels.layout.triangles import is_triangular
from dmlrun_runtime.kernels.matmul import dense_products
from dmlrun_runtime.numerics.finite import all_finite

_LEAST_SIDE = 48  # with a shorter one, BLAS multiplies a cell in the time that we would take to test it
_LEAST_MULTIPLICATIONS = 2**22
_CHUNK = 2**15  # cells


def of_dense(a: Dense, b: Dense) -> Dense | None:
    if min(*a.shape, b.shape[1]) < _LEAST_SIDE or a.size * b.shape[1] < _LEAST_MULTIPLICATIONS:
        return None
    if array_module(a) is not np:  # each test would wait for the GPU
        return None
    if (product := _by_left_side(a, b)) is not None:
        return product
    return None if (product := _by_left_side(b.T, a.T)) is None else product.T


def _by_left_side(a: Dense, b: Dense) -> Dense | None:
    rows, inner = a.shape
    if rows == inner and not (a.item(0, 1) or a.item(1, 0)) and is_triangular(a, True) and is_triangular(a, False):
        return _scaled(a.diagonal().reshape(-1, 1), b) if all_finite(b) else None
    if a.item(0, 0) != a.item(-1, 0) or a.item(0, -1) != a.item(1, -1):
        return None
    if not all((a[band] == a[0]).all() for band in parallel.blocks(1, rows, _CHUNK // inner + 1)):
        return None
    out = buffers.empty((rows, b.shape[1]))
    copies.assign(out, np.broadcast_to(dense_products.multiply(np.ascontiguousarray(a[:1]), b), out.shape))
    return out


def _scaled(factors: Dense, x: Dense) -> Dense:
    """Multiplies each row by its factor."""
    by_column = copies.is_by_column(x)
    cells = x.T if by_column else x
    out, spread = buffers.empty(cells.shape), np.broadcast_to(factors.T.copy() if by_column else factors, cells.shape)

    def fill(band: slice) -> None:
        np.multiply(cells[band], spread[band], out=out[band])
        out[band] += 0.0  # a sum of products is never -0

    parallel.map_blocks(fill, len(out), _CHUNK // out.shape[1] + 1, out.size)
    return out.T if by_column else out


def of_sparse(a: Any, b: Any) -> Matrix | None:
    """Scales the stored cells of one sparse side, if the other is diagonal."""
    if not (is_sparse(a) and is_sparse(b)) or array_module(a) is not np:
        return None
    for side, other, shape in ((a, b, (-1, 1)), (b, a, (1, -1))):
        if other.format == "csr" and _is_diagonal(side) and all_finite(side) and all_finite(other):
            return sparse_cells.apply(np.multiply, (other, side.diagonal().reshape(shape)), other.shape)
    return None


def _is_diagonal(x: Any) -> bool:
    """Each stored cell is then the first of the row, or in CSC the column, that its index names."""
    if not 0 < x.nnz <= x.shape[0] == x.shape[1] or x.indptr[x.indices[-1]] != x.nnz - 1:
        return False
    starts, positions = x.indptr, np.arange(x.nnz)
    return bool((starts[x.indices] == positions).all() and (starts[1:][x.indices] > positions).all())
