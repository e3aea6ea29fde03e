"""Moves the stored cells of sparse matrices on all cores. SciPy does so while machine code would not pay."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import buffers, memory, parallel, rates, storage
from dmlrun_runtime.core.values import Sparse, array_module
from dmlrun_runtime.jit.parallel_loop import ParallelLoop, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, load, prefetch, store
from dmlrun_runtime.kernels.layout import sparse_building
from dmlrun_runtime.kernels.layout.sparse_building import index_type_for, of_cells, of_rows
from dmlrun_runtime.kernels.matmul import sparse_rows
from dmlrun_runtime.kernels.matmul.sparse_rows import rows_of
from dmlrun_runtime.numerics.sorting import copy_cells, taken

_AHEAD = 16  # rows by which those that are met at random are fetched early


class _Runs(NamedTuple):
    """For each row of a result, some stored cells of `x`, whose columns move by `shift`."""

    x: Sparse
    begins: Any
    ends: Any
    shift: int = 0


def rows_at(x: Sparse, positions: Any) -> Sparse:
    """The positions must be valid, and count from 0."""
    if not _pays(_copy_runs, x, len(positions) * (1 + x.nnz / max(1, x.shape[0]))):
        return storage.sparse(x[positions, :])
    begins, ends = taken(x.indptr, positions), taken(x.indptr[1:], positions)
    if begins[0] == 0 and ends[-1] == x.nnz and (begins[1:] == ends[:-1]).all():  # only empty rows come or go
        return of_rows(x.data, x.indices, np.append(begins, ends[-1:]), x.shape[1])
    return _of_runs([_Runs(x, begins, ends)], x.shape[1])


def columns_at(x: Sparse, positions: Any) -> Sparse:
    """The positions must be valid, count from 0 and ascend."""
    if array_module(x) is not np or x.nnz < sparse_building.NATIVE_FROM:
        return storage.sparse(x[:, positions])
    numbers = np.full(x.shape[1], -1, x.indices.dtype)
    numbers[positions] = np.arange(len(positions), dtype=numbers.dtype)
    columns = taken(numbers, x.indices)
    if columns.min() >= 0:
        return of_rows(x.data, columns, x.indptr, len(positions))
    kept = np.flatnonzero(columns >= 0)
    return of_rows(taken(x.data, kept), taken(columns, kept), kept.searchsorted(x.indptr), len(positions))


def window(x: Sparse, rows: slice, cols: slice) -> Sparse:
    """`x[rows, cols]`, for ranges inside it."""
    height = rows.stop - rows.start
    if cols.stop - cols.start == x.shape[1] or not _pays(_find, x, x.nnz * height / max(1, x.shape[0])):
        return x[rows, cols]
    begins, ends = (_places(x, rows.start * x.shape[1] + col, x.shape[1], height) for col in (cols.start, cols.stop))
    return _of_runs([_Runs(x, begins, ends, -cols.start)], cols.stop - cols.start)


def joined(parts: Sequence[Sparse], by_column: bool) -> Sparse:
    """`cbind` or `rbind` of matrices whose sizes fit."""
    stored = sum(x.nnz for x in parts)
    if not by_column:
        offsets = np.cumsum([0] + [x.nnz for x in parts[:-1]]).astype(index_type_for(stored))
        starts = np.concatenate([offsets[:1], *(x.indptr[1:] + at for x, at in zip(parts, offsets, strict=True))])
        values, columns = _stacked([x.data for x in parts]), _stacked([x.indices for x in parts])
        return of_rows(values, columns, starts, parts[0].shape[1])
    if not _pays(_copy_runs, parts[0], stored / len(parts)):
        from scipy.sparse import hstack

        return storage.sparse(hstack(parts, format="csr"))
    *lefts, cols = np.cumsum([0] + [x.shape[1] for x in parts]).tolist()
    return _of_runs([_Runs(x, x.indptr[:-1], x.indptr[1:], at) for x, at in zip(parts, lefts, strict=True)], cols)


def transposed(x: Sparse) -> Sparse:
    if not _pays(sparse_rows.number_cells, x, x.nnz):
        return storage.sparse(x.T)
    return of_cells(x.indices, sparse_rows.of_each_cell(x), x.data, x.shape[::-1])


def reshaped(x: Sparse, rows: int, cols: int, by_row: bool) -> Sparse:
    if not _pays(_renumber, x, x.nnz):
        return storage.sparse(x.reshape((rows, cols), order="C" if by_row else "F"))
    if not by_row:
        return transposed(reshaped(transposed(x), cols, rows, True))
    result = of_rows(x.data, np.empty(x.nnz, index_type_for(x.nnz, cols)), _places(x, 0, cols, rows + 1), cols)
    old, new = (sparse_rows.of_each_cell(each) for each in (x, result))
    _renumber(parallel.split(x.nnz, x.nnz), old, np.ascontiguousarray(x.indices), x.shape[1], new, cols, result.indices)
    return result


def _pays(loop: ParallelLoop, x: Sparse, cells: float) -> bool:
    is_large = cells >= sparse_building.NATIVE_FROM and array_module(x) is np and x.format == "csr"
    return is_large and loop.should_compile(cells * rates.GATHER / 2)


def _stacked(vectors: list[Any]) -> Any:
    count = sum(map(len, vectors))
    if parallel.threads_for(count / len(vectors)) == 1:
        return np.concatenate(vectors)
    out = buffers.empty((count,)) if vectors[0].dtype == np.float64 else np.empty(count, np.result_type(*vectors))
    targets = np.split(out, np.cumsum([*map(len, vectors[:-1])], dtype=np.int64))

    def copy(start: int, stop: int) -> None:  # an equal share of each
        for target, source in zip(targets, vectors, strict=True):
            share = slice(len(source) * start // count, len(source) * stop // count)
            target[share] = source[share]

    parallel.map_ranges(copy, count, count)
    return out


def _of_runs(pieces: list[_Runs], cols: int) -> Sparse:
    """Each row has a run from each piece in turn."""
    rows = len(pieces[0].begins)
    starts = np.zeros(rows + 1, np.int64)
    for each in pieces:
        starts[1:] += each.ends - each.begins
    count = int(np.cumsum(starts, out=starts)[-1])
    memory.require(count * 12, f"a sparse {rows}x{cols} matrix with {count:,} non-zeros")
    columns, values, filled = np.empty(count, index_type_for(count, cols)), buffers.empty((count,)), starts[:-1].copy()
    split = parallel.split(count + rows, (count + 4 * rows) / len(pieces))
    for x, begins, ends, shift in pieces:
        arrays = map(np.ascontiguousarray, (begins, ends, x.indices, x.data))
        _copy_runs(split, rows, starts, filled, *arrays, shift, columns, values)
    return of_rows(values, columns, starts, cols)


def _places(x: Sparse, position: int, step: int, count: int) -> Any:
    """How many stored cells come before each of a series of positions, which count all cells by row."""
    out = np.empty(count, x.indptr.dtype)
    _find(parallel.split(count, count * 10), *sparse_rows.structure(x), x.shape[1], position, step, out)
    return out


@parallel_loop
def _find(
    first: int, last: int, rows: int, starts: Array, columns: Array, cols: int, position: int, step: int, out: Array
) -> None:
    for at in range(first, last):
        row, col = (position + at * step) // cols, (position + at * step) % cols
        low = starts[row]
        length = starts[min(row + 1, rows)] - low
        while length > 0:  # no branch depends on a column, so the searches of several rows overlap
            half = length // 2
            low += (length - half) * int(columns[low + half] < col)
            length = half
        out[at] = low


@parallel_loop
def _copy_runs(
    first: int, last: int, rows: int, starts: Array, filled: Array, begins: Array, ends: Array,
    columns: Array, values: Array, shift: int, out_columns: Array, out_values: Array,
) -> None:  # fmt: skip
    top, bottom = rows_of(first, last, rows, starts)
    for row in range(top, bottom):
        ahead, to, length = begins[min(row + _AHEAD, rows - 1)], filled[row], ends[row] - begins[row]
        prefetch(columns, ahead)
        prefetch(values, ahead)
        copy_cells(out_values, to, values, begins[row], length)
        for at in range(0, max(length, 1), LANES):
            store(out_columns, to + at, load(columns, begins[row] + at, length - at) + shift, length - at)
        filled[row] = to + length


@parallel_loop
def _renumber(
    first: int, last: int, rows: Array, columns: Array, cols: int, new_rows: Array, new_cols: int, out: Array
) -> None:
    for at in range(first, last):
        out[at] = rows[at] * cols + columns[at] - new_rows[at] * new_cols
