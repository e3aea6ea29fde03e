"""A sparse matrix on the device, with the part of SciPy's interface that the shared kernels use.

CuPy's own class waits for the device whenever one is made, and sorts a copy to become dense. Here each stored cell
has a key, `row * cols + column`, and every change of layout is arithmetic on the keys.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import cupy
import numpy as np

from dmlrun_runtime.core.errors import TooLargeError
from dmlrun_runtime.core.locks import cached_property
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.gpu import launching, sparse_products
from dmlrun_runtime.kernels.cells.sparse_cells import same_pattern

GpuMatrix: TypeAlias = Any  # a CuPy array or a Csr. Shared kernels take it for a Matrix, and CuPy has no types.

MOST_STORED = 2**31 - 1


class Pattern:
    """Where a matrix stores its cells. The indices are 32 bits wide, contiguous, sorted and distinct.

    What follows from them is kept, as a loop tends to put new values in the same places.
    """

    def __init__(self, indices: Any, indptr: Any, shape: tuple[int, int]) -> None:
        self.indices, self.indptr, self.shape = indices, indptr, shape

    @staticmethod
    def of(keys: Any, shape: tuple[int, int]) -> Pattern:
        require_storable(len(keys))
        starts = cupy.searchsorted(keys, cupy.arange(shape[0] + 1) * shape[1])
        return Pattern((keys % max(1, shape[1])).astype(np.int32), starts.astype(np.int32), shape)

    @cached_property
    def rows(self) -> Any:
        stored = cupy.arange(len(self.indices), dtype=np.int32)
        return (cupy.searchsorted(self.indptr, stored, "right") - 1).astype(np.int32)

    @cached_property
    def transposed(self) -> tuple[Pattern, Any]:
        """Gives the transposed pattern, and for each of its cells the position in this one."""
        keys = self.indices.astype(np.int64) * self.shape[0] + self.rows
        order = _sorting(keys).astype(np.int32)
        return Pattern.of(keys[order], self.shape[::-1]), order


class Csr:
    format = "csr"

    def __init__(self, data: Any, pattern: Pattern) -> None:
        self.data, self._pattern = data, pattern
        self.indices, self.indptr, self.shape = pattern.indices, pattern.indptr, pattern.shape
        self.nnz = self.size = len(data)

    def with_values(self, values: Any) -> Csr:
        return Csr(values, self._pattern)

    def copy(self) -> Csr:
        """The arrays never change, so it shares them."""
        return self.with_values(self.data)

    def shares_pattern_with(self, other: Any) -> bool:
        """Patterns that prove equal become one, so a loop compares and transposes them once."""
        if type(other) is Csr and other._pattern is not self._pattern and same_pattern(self, other):  # type: ignore[arg-type]
            other._pattern = self._pattern
        return type(other) is Csr and other._pattern is self._pattern

    def stored_rows(self) -> Any:
        return self._pattern.rows

    def places(self) -> tuple[Any, Any]:
        """The row and the column of each stored cell, wide enough for keys."""
        return self.stored_rows().astype(np.int64), self.indices.astype(np.int64)

    def keys(self) -> Any:
        return self.stored_rows().astype(np.int64) * self.shape[1] + self.indices

    def toarray(self) -> Dense:
        out: Dense = cupy.zeros(self.shape)
        out.reshape(-1)[self.keys()] = self.data
        return out

    def eliminate_zeros(self) -> None:
        kept = cupy.flatnonzero(self.data != 0.0)
        self.__dict__ = from_keys(self.keys()[kept], self.data[kept], self.shape).__dict__

    @cached_property
    def T(self) -> Csr:
        pattern, order = self._pattern.transposed
        return Csr(self.data[order], pattern)

    def reshape(self, shape: tuple[int, int], order: str) -> Csr:
        return from_keys(self.keys(), self.data, shape) if order == "C" else self.T.reshape(shape[::-1], "C").T

    def diagonal(self) -> Any:
        places = cupy.arange(min(self.shape))
        return self[places, places]

    def sum(self, axis: int | None = None) -> Any:
        return self.data.sum() if axis is None else (self if axis else self.T).fold_rows("SUM")[:, 0]

    def fold_rows(self, reducer: str, squared: bool = False) -> Dense:
        (rows, cols), name = self.shape, f"rows_{'Squares' if squared else launching.fold_type(reducer)}"
        lanes = 1 if reducer == "PROD" else launching.lanes_for(self.nnz / rows)  # a product keeps its order
        out: Dense = cupy.empty((rows, 1))
        launching.launch("sparse.cu", name, rows * lanes, self.indptr, self.data, rows, cols, lanes, out)
        return out

    def __getitem__(self, index: Any) -> Any:
        """Takes slices that lie inside it, a reversal of its rows, one cell, or arrays of cells."""
        rows, cols = index if type(index) is tuple else (index, slice(None))
        if type(rows) is slice:
            return self._part(range(self.shape[0])[rows], range(*cols.indices(self.shape[1])))
        if type(rows) is int:
            row, col = range(self.shape[0])[rows], range(self.shape[1])[cols]
            return self._part(range(row, row + 1), range(col, col + 1)).toarray()[0, 0]
        if not self.nnz:
            return cupy.zeros(len(rows))
        keys, wanted = self.keys(), rows.astype(np.int64) * self.shape[1] + cols
        nearest = cupy.minimum(cupy.searchsorted(keys, wanted), self.nnz - 1)
        return cupy.where(keys[nearest] == wanted, self.data[nearest], 0.0)

    def _part(self, rows: range, cols: range) -> Csr:
        if rows.step < 0:
            at_rows, at_cols = self.places()
            return from_unsorted_keys((rows.start - at_rows) * self.shape[1] + at_cols, self.data, self.shape)
        starts = self.indptr[rows.start : rows.stop + 1]
        first, stop = int(starts[0]), int(starts[-1])
        band = Csr(self.data[first:stop], Pattern(self.indices[first:stop], starts - first, (len(rows), self.shape[1])))
        if len(cols) == self.shape[1]:
            return band
        at_rows, at_cols = band.places()
        kept = cupy.flatnonzero((at_cols >= cols.start) & (at_cols < cols.stop))
        return from_keys((at_rows * len(cols) + (at_cols - cols.start))[kept], band.data[kept], (len(rows), len(cols)))

    def __add__(self, other: Csr) -> Csr:
        own, others = self.keys(), other.keys()
        keys = cupy.unique(cupy.concatenate([own, others]))
        values = cupy.zeros(len(keys))
        values[cupy.searchsorted(keys, own)] = self.data
        values[cupy.searchsorted(keys, others)] += other.data
        return from_keys(keys, values, self.shape)

    def __matmul__(self, other: Any) -> Any:
        if type(other) is not Csr:
            return sparse_products.multiply.one(self, other)
        if not (self.nnz and other.nnz):
            return from_keys(cupy.empty(0, np.int64), cupy.empty(0), (self.shape[0], other.shape[1]))
        try:
            return from_cupyx(self.to_cupyx() @ other.to_cupyx())
        except RuntimeError as error:
            # cuSPARSE bounds the work of one product. CuPy then tries another algorithm, which fails in other words.
            if "CUSPARSE_STATUS" in str(error) and "ALLOC_FAILED" not in str(error):
                raise TooLargeError(f"cuSPARSE cannot multiply these matrices: {error}") from None
            raise

    def sampled_product(self, u: Dense, v: Dense) -> Any:
        """The cells of `u %*% t(v)` at the stored places."""
        rank, out = u.shape[1], cupy.empty(self.nnz)
        lanes, factors = launching.lanes_for(rank), map(cupy.ascontiguousarray, (u, v))
        arguments = self.stored_rows(), self.indices, *factors, self.nnz, rank, lanes, out
        launching.launch("sparse.cu", "sampled_product", self.nnz * lanes, *arguments)
        return out

    def to_cupyx(self) -> Any:
        from cupyx.scipy.sparse import csr_array

        matrix = csr_array((self.data, self.indices, self.indptr), shape=self.shape)
        matrix.has_canonical_format = True
        return matrix


def _sorting(keys: Any) -> Any:
    """Thrust is never asked to sort nothing."""
    return cupy.argsort(keys) if len(keys) else keys


def require_storable(count: int) -> None:
    if count > MOST_STORED:
        raise TooLargeError(f"a sparse matrix on the GPU can store {MOST_STORED:,} cells, not {count:,}")


def from_keys(keys: Any, values: Any, shape: tuple[int, int]) -> Csr:
    return Csr(values, Pattern.of(keys, shape))


def from_unsorted_keys(keys: Any, values: Any, shape: tuple[int, int]) -> Csr:
    order = _sorting(keys)
    return from_keys(keys[order], values[order], shape)


def from_dense(x: Dense) -> Csr:
    cells = x.reshape(-1)
    keys = cupy.flatnonzero(cells != 0.0)
    return from_keys(keys, cells[keys], x.shape)


def from_cupyx(x: Any) -> Csr:
    """The result shares the arrays of a canonical float64 CSR matrix. `x` is not changed."""
    x = x.tocsr()
    require_storable(x.nnz)
    if not x.has_canonical_format:
        x = x.copy()
        x.sum_duplicates()
    indices, starts = (cupy.ascontiguousarray(each, np.int32) for each in (x.indices, x.indptr))
    return Csr(cupy.ascontiguousarray(x.data, np.float64), Pattern(indices, starts, x.shape))
