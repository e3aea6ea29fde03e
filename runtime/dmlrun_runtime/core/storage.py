"""Dense or sparse: the choice, and the moves between them. Storage never changes an answer."""

from __future__ import annotations

from functools import cache
from typing import Any, TypeVar, overload

import numpy as np

from dmlrun_runtime.core import buffers, memory
from dmlrun_runtime.core.extras import scipy_sparse
from dmlrun_runtime.core.values import Dense, Matrix, MatrixView, Sparse, array_module, is_sparse

_Other = TypeVar("_Other", bound=float | None)

SPARSE_BELOW = 0.2  # share of non-zero cells
SPARSE_FROM = 2**18  # cells; below this, dense kernels win at any sparsity and SciPy need not load


def prefers_sparse(rows: int, cols: int, nonzeros: float) -> bool:
    """Whether a new matrix should be built sparse."""
    return cols > 1 and rows * cols >= SPARSE_FROM and nonzeros + rows < SPARSE_BELOW * rows * cols


@overload
def dense(x: MatrixView) -> Dense: ...
@overload
def dense(x: _Other) -> _Other: ...
def dense(x: object) -> object:
    if is_sparse(x):
        memory.require_dense(*x.shape)
        x = x.toarray()
    return x


def sparse(x: Any, shape: tuple[int, int] | None = None) -> Sparse:
    """A CSR array with sorted indices and no duplicates, from all that `csr_array` takes. `x` is not changed."""
    if is_sparse(x) and array_module(x) is not np:
        return x  # the GPU's Csr
    csr_array = scipy_sparse().csr_array
    result: Sparse = (
        x if type(x) is csr_array and x.dtype == np.float64 else csr_array(x, shape=shape, dtype=np.float64)
    )
    if not result.has_canonical_format:
        result = result.copy()
        result.sum_duplicates()
    if result is not x:
        _announce(result.data)
    return result


def _announce(values: Any) -> None:
    if values.nbytes >= memory.LARGE:
        memory.on_large_value(values.nbytes)


@cache
def csr_state() -> dict[str, Any]:
    """Returns what SciPy keeps in a canonical CSR array besides its arrays."""
    x = sparse((1, 1))
    x.has_canonical_format = True
    return {name: value for name, value in vars(x).items() if not isinstance(value, np.ndarray)}


def from_arrays(data: Any, indices: Any, indptr: Any, shape: tuple[int, int]) -> Sparse:
    """A CSR array of canonical arrays, with one type of index. SciPy's checks would take longer than a small kernel."""
    result: Sparse = object.__new__(scipy_sparse().csr_array)
    vars(result).update(csr_state(), _shape=shape, data=data, indices=indices, indptr=indptr)
    _announce(data)
    return result


def settle(x: Any) -> Matrix:
    """The result of a SciPy operation as a matrix: dense if it has filled up."""
    if not hasattr(x, "nnz"):
        cells: Dense = x
        return cells
    rows, cols = x.shape
    if 8 * x.nnz >= memory.LARGE:
        memory.on_large_value(8 * x.nnz)
    return x.toarray() if x.nnz > 2 * SPARSE_BELOW * rows * cols or cols == 1 else sparse(x)


def built(x: Any) -> Any:
    """Gives any value, once a sparse matrix has made the changes that it had deferred."""
    is_sparse(x)
    return x


def with_values(x: Sparse, values: Any) -> Sparse:
    """A matrix with the pattern of `x`, whose index arrays it shares, and other stored values."""
    if array_module(x) is not np:
        return x.with_values(values)  # type: ignore[attr-defined, no-any-return]  # the GPU's Csr
    result = type(x)((values, x.indices, x.indptr), shape=x.shape)
    result.indices = x.indices  # SciPy took a view, and `is` could not tell that the pattern is the same
    result.has_canonical_format = True
    _announce(result.data)
    return result


def stored_rows(x: Sparse) -> Any:
    """The row of each stored value."""
    if array_module(x) is not np:
        return x.stored_rows()  # type: ignore[attr-defined]  # the GPU's Csr
    return np.repeat(np.arange(x.shape[0], dtype=x.indices.dtype), np.diff(x.indptr))


def batch_cells(x: Matrix, in_cache: int) -> int:
    """How many cells a kernel should take at a time. A GPU needs far more of them to be busy."""
    return in_cache if array_module(x) is np else 2**25


def zeros(rows: int, cols: int) -> Matrix:
    """Dense, since the system maps untouched pages lazily and cell updates are quick; sparse only when huge."""
    if rows > 0 and 0 < rows * cols < SPARSE_FROM:
        return np.zeros((rows, cols))
    memory.require_shape(rows, cols)
    if cols > 1 and not memory.fits(rows * cols * 8 * 8):
        memory.require(rows * 8, f"a sparse {rows}x{cols} matrix")
        return sparse((rows, cols))
    memory.require_dense(rows, cols)
    return buffers.zeros((rows, cols))
