"""Joins, updates and rearranges matrices on the device."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import cupy

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Value, is_sparse
from dmlrun_runtime.gpu import copying, csr
from dmlrun_runtime.gpu.csr import GpuMatrix
from dmlrun_runtime.gpu.recordings import Taped
from dmlrun_runtime.kernels.dnn import tensors
from dmlrun_runtime.kernels.layout import indexing, reorganise

_FEW_PARTS = 8  # each is a launch


def append(left: GpuMatrix, right: GpuMatrix, by_column: bool) -> Value:
    return bind((left, right), by_column)


def bind(inputs: Sequence[GpuMatrix], by_column: bool) -> Value:
    axis = int(by_column)
    if len({part.shape[1 - axis] for part in inputs}) != 1:
        return NotImplemented
    *offsets, along = accumulate((part.shape[axis] for part in inputs), initial=0)
    rows, cols = (inputs[0].shape[0], along) if by_column else (along, inputs[0].shape[1])
    if not any(map(is_sparse, inputs)) or not storage.prefers_sparse(rows, cols, sum(map(_nonzeros, inputs))):
        memory.require_dense(rows, cols)
        full = [*map(storage.dense, inputs)]
        return _bound(by_column).one(*full) if len(full) <= _FEW_PARTS else cupy.concatenate(full, axis=axis)
    memory.require_shape(rows, cols)
    parts: list[GpuMatrix] = [part if is_sparse(part) else csr.from_dense(part) for part in inputs]
    keys = []
    for part, offset in zip(parts, offsets, strict=True):
        at_rows, at_cols = part.places()
        keys.append(at_rows * cols + at_cols + (offset if by_column else offset * cols))
    values = cupy.concatenate([part.data for part in parts])
    return csr.from_unsorted_keys(cupy.concatenate(keys), values, (rows, cols))


@cache
def _bound(by_column: bool) -> Taped:
    return Taped(lambda tape, *parts: [copying.bind(tape, parts, by_column)])


def _nonzeros(x: GpuMatrix) -> int:
    return int(x.nnz if is_sparse(x) else cupy.count_nonzero(x))


def write(
    x: GpuMatrix, value: GpuMatrix | float, first_row: int, last_row: int, first_col: int, last_col: int, owned: bool
) -> Value:
    """`owned` already says that nothing else can reach the cells."""
    place = indexing.slices(x, first_row, last_row, first_col, last_col)
    if getattr(value, "shape", (1, 1)) != (last_row - first_row + 1, last_col - first_col + 1):
        return NotImplemented
    if is_sparse(x) and x.shape[0] * x.shape[1] > indexing.DENSE_FOR_UPDATES:
        return NotImplemented
    out = x.toarray() if is_sparse(x) else x if owned else x.copy()
    out[place] = storage.dense(value)
    return out


def write_cell(x: GpuMatrix, value: float, row: int, col: int, owned: bool) -> Value:
    return write(x, value, row, row, col, col, owned)


def roll(x: GpuMatrix, shift: int) -> Value:
    cut = -shift % x.shape[0]
    return bind((x[cut:], x[:cut]), by_column=False) if cut else x


def diagonal(x: GpuMatrix) -> Value:
    rows, cols = x.shape
    if cols != 1 or rows <= reorganise.DENSE_DIAGONAL:
        return reorganise.diagonal(x)
    column = csr.from_dense(storage.dense(x))
    return csr.from_keys(column.keys() * (rows + 1), column.data, (rows, rows))


def swap_axes(x: GpuMatrix, outer: int, inner: int) -> Value:
    return NotImplemented if is_sparse(x) else tensors.swap_axes(x, outer, inner)
