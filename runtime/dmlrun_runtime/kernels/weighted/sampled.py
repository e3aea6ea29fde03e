"""Evaluates a formula only where sparse weights store a value, by one dot product of two rows for each."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, rates, storage
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, array_module, is_sparse
from dmlrun_runtime.jit.loop import MOST_GENERATED, Tier
from dmlrun_runtime.jit.parallel_loop import PerPart
from dmlrun_runtime.kernels.cells.sparse_cells import same_pattern
from dmlrun_runtime.kernels.layout import copies
from dmlrun_runtime.kernels.matmul import products, sparse_rows
from dmlrun_runtime.kernels.weighted import loops
from dmlrun_runtime.kernels.weighted.factored import Formula, Sampled

CHUNK_CELLS = 2**16
_LARGEST_NATIVE_RANK = 4096  # the loops keep two rows on the stack


@lru_cache(MOST_GENERATED)
def _tier(rank: int) -> Tier:
    """Loops are compiled for each rank, so each must pay by itself."""
    return Tier()


def suits(operands: Sampled) -> bool:
    """Whether to run the native loops."""
    w, u, v = operands.w, operands.u, operands.v
    if type(u) is not np.ndarray or type(v) is not np.ndarray or not 0 < operands.rank <= _LARGEST_NATIVE_RANK:
        return False
    return _tier(operands.rank).should_compile(w.nnz * (operands.rank + 4) * 2 * rates.CELL)


def values(formula: Formula, operands: Sampled, scripted: bool) -> Dense:
    """Evaluates in the order of the stored weights. An instruction skips a stored zero, and a script does not."""
    w = operands.w
    out, x = _dot_products(operands), _at_weights(w, operands.x)

    def fill(chunk: slice) -> None:
        out[chunk] = formula(w.data[chunk], out[chunk], x if type(x) is float else x[chunk])
        if not scripted:
            array_module(out).copyto(out[chunk], 0.0, where=w.data[chunk] == 0.0)

    parallel.map_blocks(fill, w.nnz, storage.batch_cells(w, CHUNK_CELLS), w.nnz)
    return out


def times_factor(formula: Formula, operands: Sampled, left: bool, scripted: bool) -> Dense:
    """On the left every thread adds into a result of its own, so the weights are never transposed."""
    w, rank = operands.w, operands.rank
    x = _at_weights(w, operands.x)
    rest = (np.ascontiguousarray(w.data), np.ascontiguousarray(x), type(x) is not float, scripted)
    if not left:
        out = np.empty(operands.u.shape)
        split = sparse_rows.split(w, w.nnz * rank)
        loops.compiled(loops.times_right, rank, formula)(split, *_arrays(operands), *rest, out)
        return out
    shape = w.shape[1], loops.width(rank)
    split = sparse_rows.split(w, w.nnz * rank, *shape)
    sums = PerPart.zeros(split, *shape)
    loops.compiled(loops.times_left, rank, formula)(split, *_arrays(operands), *rest, sums)
    return copies.copy_of(sums.total().reshape(shape)[:, :rank])


def _dot_products(operands: Sampled) -> Dense:
    w, u, v = operands.w, operands.u, operands.v
    if is_sparse(u) or is_sparse(v):
        return _at_weights(w, products.multiply(u, v, transpose_right=True)).copy()  # type: ignore[no-any-return]
    if array_module(w) is not np:
        return w.sampled_product(u, v)  # type: ignore[attr-defined, no-any-return]  # the GPU's Csr
    out: Dense = np.empty(w.nnz)
    if suits(operands):
        split = sparse_rows.split(w, w.nnz * operands.rank)
        loops.compiled(loops.dot_products, operands.rank)(split, *_arrays(operands), out)
        return out
    rows = storage.stored_rows(w)
    for chunk in parallel.blocks(0, w.nnz, max(1, CHUNK_CELLS // max(1, operands.rank))):
        out[chunk] = np.einsum("ik,ik->i", u[rows[chunk]], v[w.indices[chunk]])
    return out


def _arrays(operands: Sampled) -> tuple[Any, ...]:
    """Gives the arguments that all the native loops begin with."""
    v = sparse_rows.padded(storage.dense(operands.v), loops.width(operands.rank))
    return *sparse_rows.structure(operands.w), np.ascontiguousarray(operands.u), v


def _at_weights(w: Sparse, x: Matrix | float) -> Any:
    if type(x) is float:
        return x
    if is_sparse(x) and same_pattern(w, x):
        return x.data
    return x[storage.stored_rows(w), w.indices] if w.nnz else w.data  # type: ignore[index]
