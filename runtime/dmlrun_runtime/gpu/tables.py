"""Contingency tables on the device. Sorting brings equal pairs together, so they are added in one order."""

from __future__ import annotations

from functools import cache

import cupy
import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Dense, Value
from dmlrun_runtime.gpu import csr
from dmlrun_runtime.gpu.csr import Csr, GpuMatrix, Pattern
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.jit.fusion.operations import Aggregate, Cell, Input

_UNKNOWN = -1
_EXACT = 2**53
_LONGEST_RUN = 2**14  # of equal pairs with weights, on average, as one warp adds each
_KEYS = Pass([*[Input()] * 3, Cell("((truncate({0}) - 1.0) * {2} + (truncate({1}) - 1.0))", (0, 1, 2))])


@cache
def _extent() -> Pass:
    """The least index, or NaN if an index or a weight is; the last row; and the last column."""
    indexes = (Cell(f"truncate({{{at}}})", (0, 1, 2)) for at in (0, 1))  # of all, so that a number is broadcast
    least = Cell("minimum({0}, {1}) if {2} == {2} else {2}", (0, 1, 2))
    folds = (Aggregate(function, "all", (at,)) for function, at in (("MIN", 5), ("MAX", 3), ("MAX", 4)))
    return Pass([*[Input()] * 3, *indexes, least, *folds], (6, 7, 8))


def table(a: GpuMatrix | float, b: GpuMatrix | float, weights: GpuMatrix | float, rows: int, cols: int) -> Value:
    """The CPU takes pairs that must be skipped or refused."""
    matrices: list[GpuMatrix] = [x for x in (a, b, weights) if type(x) is not float]
    if (
        not matrices
        or any(type(x) is Csr or x.shape != matrices[0].shape for x in matrices)
        or type(a) is type(b) is float
    ):
        return NotImplemented
    least, last_row, last_col = _extent()(a, b, weights) or (0, 0, 0)
    if not (least >= 1 and last_row * last_col < _EXACT):
        return NotImplemented
    if _UNKNOWN in (rows, cols):
        rows, cols = int(last_row), int(last_col)
    if last_row > rows or last_col > cols or rows * cols > _EXACT:
        return NotImplemented
    memory.require_shape(rows, cols)
    keys = _KEYS.one(a, b, float(cols)).reshape(-1).astype(np.int64)
    csr.require_storable(count := len(keys))
    order = cupy.argsort(keys, kind="stable")
    keys = keys[order]
    starts = cupy.concatenate([cupy.zeros(1, np.int64), cupy.flatnonzero(keys[1:] != keys[:-1]) + 1])
    bounds = cupy.concatenate([starts, cupy.full(1, count)]).astype(np.int32)
    if isinstance(weights, float):
        sums = cupy.diff(bounds) * (weights + 0.0)
    elif count <= _LONGEST_RUN * len(starts):
        sums = Csr(weights.reshape(-1)[order], Pattern(None, bounds, (len(starts), count))).fold_rows("SUM")[:, 0]
    else:
        return NotImplemented
    if storage.prefers_sparse(rows, cols, count):
        memory.require(rows * 16, f"a sparse {rows}x{cols} matrix")
        return csr.from_keys(keys[starts], sums, (rows, cols))
    memory.require_dense(rows, cols)
    out = cupy.zeros((rows, cols))
    out.reshape(-1)[keys[starts]] = sums
    return out


def table_of_rows(b: Dense, weights: Dense | float, rows: int, cols: int) -> Value:
    return table(cupy.arange(1.0, len(b) + 1).reshape(-1, 1), b, weights, rows, cols)
