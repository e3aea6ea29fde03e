"""Applies a cell-wise function to stored cells only, when it is zero at every other cell."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, storage
from dmlrun_runtime.core.values import Matrix, Sparse, array_module, is_sparse
from dmlrun_runtime.kernels.cells import sparse_merging

_CHUNK = 2**17  # stored cells whose temporaries stay in the cache


def apply(function: Callable[..., Any], operands: tuple[Any, ...], shape: tuple[int, int]) -> Matrix | None:
    """The sparse result, or None where the result is not sparse. The operands broadcast to `shape`."""
    drivers: list[Sparse] = [x for x in operands if is_sparse(x) and x.shape == shape]
    if not drivers or 0 in shape:
        return None
    operands = tuple(x if not is_sparse(x) or x.shape == shape else storage.dense(x) for x in operands)
    xp = array_module(drivers[0])
    # Evaluating at zero with the other operands as they are also finds the NaN in 0 * NaN.
    if function(*(xp.zeros((1, 1)) if is_sparse(x) else x for x in operands)).any():
        return None
    a = drivers[0]
    b = next((x for x in drivers if x is not a), a)
    is_pair = b is not a and all(type(x) is float or x is a or x is b for x in operands)
    if is_pair and not same_pattern(a, b) and sparse_merging.should_merge_natively(a, b):
        return sparse_merging.merged(
            lambda p, q: function(*(p if x is a else q if x is b else x for x in operands)), a, b
        )
    pattern = reduce(_union, drivers)
    values, nonzeros = _evaluated(function, operands, pattern)
    result = storage.with_values(pattern, values)
    return sparse_merging.without_zeros(result, nonzeros) if nonzeros < 0.75 * len(values) else result


def _evaluated(function: Callable[..., Any], operands: tuple[Any, ...], pattern: Sparse) -> tuple[Any, int]:
    """Gives the function's value at each stored cell of `pattern`, and how many of them are not zero."""
    xp = array_module(pattern)
    if xp is not np or pattern.nnz < 2 * _CHUNK or any(is_sparse(x) and x.nnz != pattern.nnz for x in operands):
        rows = storage.stored_rows(pattern) if any(_needs_rows(x, pattern) for x in operands) else None
        values = function(*(_at_pattern(x, pattern, rows) for x in operands))
        return values, int(xp.count_nonzero(values != 0))
    values = np.empty(pattern.nnz)

    def fill(cells: slice) -> int:
        values[cells] = function(*(_at_cells(x, pattern, cells) for x in operands))
        return int(np.count_nonzero(values[cells] != 0))

    return values, sum(parallel.map_blocks(fill, pattern.nnz, _CHUNK, pattern.nnz))


def _at_cells(x: Any, pattern: Sparse, cells: slice) -> Any:
    """Gives the cells of `x` at some of those that `pattern` stores. A sparse `x` has that pattern."""
    if type(x) is float:
        return x
    if is_sparse(x):
        return x.data[cells]
    if len(x) == 1:
        return x[0, pattern.indices[cells] if x.shape[1] > 1 else 0]
    starts = pattern.indptr
    after_top, bottom = starts.searchsorted(np.array([cells.start + 1, cells.stop], starts.dtype))
    lengths = np.diff(starts[after_top - 1 : bottom + 1].clip(cells.start, cells.stop))
    if x.shape[1] == 1:
        return x[after_top - 1 : bottom, 0].repeat(lengths)
    return x[np.arange(after_top - 1, bottom).repeat(lengths), pattern.indices[cells]]


def same_pattern(a: Sparse, b: Sparse) -> bool:
    if a.nnz != b.nnz:
        return False
    return all(x is y or (x == y).all() for x, y in ((a.indptr, b.indptr), (a.indices, b.indices)))


def _union(a: Sparse, b: Sparse) -> Sparse:
    if same_pattern(a, b):
        return a
    xp = array_module(a)
    return storage.with_values(a, xp.ones(a.nnz)) + storage.with_values(b, xp.ones(b.nnz))


def _needs_rows(x: Any, pattern: Sparse) -> bool:
    return type(x) is not float and x is not pattern and (is_sparse(x) or x.shape[0] > 1)


def _at_pattern(x: Any, pattern: Sparse, rows: Any) -> Any:
    """The cells of `x` where `pattern` stores one, in its order."""
    if type(x) is float:
        return x
    if not is_sparse(x):
        return x[rows if x.shape[0] > 1 else 0, pattern.indices if x.shape[1] > 1 else 0]
    if x.nnz == pattern.nnz:  # the pattern holds that of x, so they are the same
        return x.data
    xp = array_module(x)
    width = xp.int64(x.shape[1])
    values = xp.zeros(pattern.nnz)
    values[xp.searchsorted(rows * width + pattern.indices, storage.stored_rows(x) * width + x.indices)] = x.data
    return values
