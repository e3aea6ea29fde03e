"""Finds, keeps or replaces the cells of a matrix by their values or places."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, memory, parallel, rates, storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, Shaped, describe, is_sparse, size_text
from dmlrun_runtime.jit.fusion.kernel_pass import KernelPass
from dmlrun_runtime.jit.fusion.operations import Cell, Input
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, prefetch, scratch
from dmlrun_runtime.kernels.layout import sparse_moves
from dmlrun_runtime.kernels.layout.reorganise import rows_at
from dmlrun_runtime.kernels.layout.triangles import triangle_of
from dmlrun_runtime.numerics import sorting
from dmlrun_runtime.numerics.sorting import copy_cells

_CHUNK = 2**16  # cells whose mask stays in the cache
_BAND = 2**9  # rows whose positions are listed together
_AHEAD = 2**6  # rows
_REPLACE = KernelPass(*[Input()] * 3, Cell("{2} if {0} == {1} or {0} != {0} and {1} != {1} else {0}", (0, 1, 2)))


def axis_of(margin: str) -> int:
    if margin not in ("rows", "cols"):
        raise ArgumentError(f'expected "rows" or "cols", found {describe(margin)}')
    return int(margin == "cols")


def remove_empty(target: Matrix, margin: str, select: Dense | None = None, empty_return: bool = True) -> Matrix:
    """Keeps the rows or columns that have a non-zero, or those that `select` marks with one."""
    axis = axis_of(margin)
    length = target.shape[axis]
    if select is None and axis == 0 and type(target) is np.ndarray and target.shape[1] == 1:
        select = target
    is_plain = axis == 0 and select is not None and select.size == length
    if (
        is_plain
        and type(target) is np.ndarray
        and target.flags.forc
        and _copy_marked.should_compile(length * rates.GATHER)
    ):
        rows = _marked_rows(target, np.ascontiguousarray(select))
        return rows if len(rows) else nothing_kept(target, margin, empty_return)
    if select is None:
        marks = occupied(target, axis)
    else:
        marks = select.ravel() != 0
        if select.size < length or marks[length:].any():
            raise ShapeError(f"select is {size_text(select)}, but {describe(target)} has {length} {margin}")
    kept = marks.nonzero()[0]
    if len(kept) == 0:
        return nothing_kept(target, margin, empty_return)
    if len(kept) == length:
        return target
    if is_sparse(target):
        return storage.settle((sparse_moves.columns_at if axis else sparse_moves.rows_at)(target, kept))
    if axis == 0:
        return rows_at(target, kept)
    columns: Dense = sorting.taken(target.T, kept).T if target.flags.forc else target.take(kept, axis=1)
    return columns


def _marked_rows(x: Dense, marks: Dense) -> Dense:
    """Copies them in the layout of `x`. A first pass counts each band's marks, so the bands are copied at once."""
    rows, cols = x.shape
    bands = -(-rows // _BAND)
    starts = np.zeros(bands + 1, np.int64)
    _count_marks(parallel.split(bands, rows / 2), marks, rows, starts)
    kept = int(np.cumsum(starts, out=starts)[-1])
    if kept == rows:
        return x
    by_row = x.flags.c_contiguous and cols > 1
    out = buffers.empty((kept, cols), order="C" if by_row else "F")
    _copy_marked(parallel.split(bands, rows + out.size), marks, rows, starts, x, cols, by_row, kept, out)
    return out


@parallel_loop
def _count_marks(first: int, last: int, marks: Array, rows: int, counts: Array) -> None:
    for band in range(first, last):
        count = 0
        for row in range(band * _BAND, min(rows, (band + 1) * _BAND)):
            count += marks[row] != 0.0
        counts[band + 1] = count


@parallel_loop
def _copy_marked(
    first: int, last: int, marks: Array, rows: int, starts: Array, x: Array, cols: int, by_row: int, kept: int,
    out: Array,
) -> None:  # fmt: skip
    listed = scratch(_BAND)
    for band in range(first, last):
        count, start = 0, starts[band]
        for row in range(band * _BAND, min(rows, (band + 1) * _BAND)):
            listed[count] = row
            count += marks[row] != 0.0
        count = min(count, starts[band + 1] - start)
        if by_row:
            for at in range(count):
                for col in range(0, min(cols, _AHEAD), LANES):  # the gaps mislead the processor's own prefetching
                    prefetch(x, (int(listed[at]) + _AHEAD) * cols + col)
                copy_cells(out, (start + at) * cols, x, int(listed[at]) * cols, cols)
        else:
            for col in range(cols):
                for at in range(count):
                    out[col * kept + start + at] = x[col * rows + int(listed[at])]


def nothing_kept(target: Shaped, margin: str, empty_return: bool) -> Matrix:
    """What is left when every row or column has been removed."""
    rows, cols = target.shape
    return storage.zeros(rows, int(empty_return)) if axis_of(margin) else storage.zeros(int(empty_return), cols)


def occupied(x: Matrix, axis: int) -> Any:
    if is_sparse(x):
        nonzero = x.data != 0
        kept = slice(None) if nonzero.all() else nonzero
        if axis == 0 and kept is not nonzero:
            return x.indptr[:-1] < x.indptr[1:]
        marks = np.zeros(x.shape[axis], bool)
        marks[(x.indices if axis else storage.stored_rows(x))[kept].astype(np.intp)] = True
        return marks
    if x.shape[1 - axis] == 1:
        return x.ravel() != 0
    parts = parallel.map_ranges(lambda start, stop: (x[start:stop] != 0).any(axis=1 - axis), len(x), x.size)
    return np.stack(parts).any(axis=0) if axis else np.concatenate(parts)


def _matching(cells: Any, pattern: float) -> Any:
    return cells == pattern if pattern == pattern else cells != cells


def _band_height(x: Any) -> int:
    """Gives the number of rows that fit the cache."""
    return max(1, _CHUNK * len(x) // max(1, x.size))


def replace(target: Matrix, pattern: float, replacement: float) -> Matrix:
    if pattern == replacement:
        return target
    if not is_sparse(target) or pattern == 0:
        return _replaced(storage.dense(target), pattern, replacement)
    return storage.with_values(target, _replaced(target.data, pattern, replacement))


def _replaced(cells: Dense, pattern: float, replacement: float) -> Dense:
    if cells.size <= _CHUNK:
        return np.where(_matching(cells, pattern), replacement, cells)
    if cells.flags.f_contiguous and not cells.flags.c_contiguous:
        return _replaced(cells.T, pattern, replacement).T
    if parallel.available() > 1:
        matrix = cells.reshape(len(cells), -1)
        if (replaced := _REPLACE.run(cells.size * rates.CELL / 2, matrix, pattern, replacement)) is not None:
            result: Dense = replaced.reshape(cells.shape)
            return result
    out = buffers.empty(cells.shape)

    def fill(band: slice) -> None:
        out[band] = cells[band]
        np.putmask(out[band], _matching(out[band], pattern), replacement)

    parallel.map_blocks(fill, len(cells), _band_height(cells), cells.size)
    return out


def contains_value(target: Matrix, pattern: float) -> bool:
    if is_sparse(target):
        cells = target.data
        if pattern == 0 and len(cells) < target.shape[0] * target.shape[1]:
            return True
    else:
        cells = target.T.reshape(-1) if target.flags.f_contiguous else target

    def part(start: int, stop: int) -> bool:
        return any(_matching(cells[band], pattern).any() for band in parallel.blocks(start, stop, _band_height(cells)))

    return any(parallel.map_ranges(part, len(cells), cells.size))


def contains_row(target: Matrix, pattern: Dense) -> bool:
    if pattern.shape != (1, target.shape[1]):
        raise ShapeError(f"contains needs a scalar or a 1x{target.shape[1]} row to find, found {describe(pattern)}")
    row = pattern[0]
    if not is_sparse(target):
        bands = parallel.blocks(0, len(target), _band_height(target))
        return any(_same(target[band], row).all(axis=1).any() for band in bands)
    # A row matches if all its non-zeros do, and they are as many as the pattern's.
    rows, nonzero = storage.stored_rows(target), target.data != 0
    counts, agreeing = (
        np.bincount(rows[marks], minlength=target.shape[0])
        for marks in (nonzero, nonzero & _same(target.data, row[target.indices]))
    )
    return bool(((counts == agreeing) & (counts == np.count_nonzero(row))).any())


def _same(a: Any, b: Any) -> Any:
    return (a == b) | ((a != a) & (b != b))


def triangle(target: Matrix, lower: bool, diag: bool = False, values: bool = False) -> Matrix:
    """The cells below or above the diagonal, or ones in their places."""
    return triangle_below(target, 0, lower, diag, values)


def triangle_below(band: Matrix, above: int, lower: bool, diag: bool, values: bool) -> Matrix:
    """Takes the triangle from some rows of a matrix that has so many more `above` them."""
    rows, cols = band.shape
    if values and is_sparse(band):
        from scipy.sparse import tril, triu

        return storage.sparse(tril(band, above + diag - 1) if lower else triu(band, above + 1 - diag))
    memory.require_dense(rows, cols)
    cells = storage.dense(band) if values else np.broadcast_to(1.0, (rows, cols))
    return triangle_of(cells, lower, above + diag - 1 if lower else above + 1 - diag)
