"""Writes to a sparse matrix. Cells and a few rows or columns wait in `Edits`, and are merged in all at once."""

from __future__ import annotations

from itertools import chain
from math import copysign
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, rates, storage
from dmlrun_runtime.core.values import Matrix, Sparse, is_sparse
from dmlrun_runtime.kernels.layout import sparse_ranges
from dmlrun_runtime.kernels.layout.deferred import deferred
from dmlrun_runtime.kernels.layout.sparse_ranges import Line
from dmlrun_runtime.state.notes import Notes

_MOST_SINGLE_CELLS = 32  # of a range that is written cell by cell
_MOST_LINES = 16  # of one that is written line by line
_CELL_BYTES = 200  # of a waiting cell, or of a line besides its cells
_FEWEST_WAITING_BYTES = 2**23
_CELLS_FOR_A_SLICE = 400  # to copy this many takes as long as Python takes to slice
_EDIT = 10 * rates.PYTHON_STEP
_READS_OF_AN_EDIT = 8  # a loop that reads no more cells than this for each write is as well off in Python
_FILLING = rates.CELL  # of a matrix that turns dense

_SECONDS_LOST = Notes[float]()  # on the updates that led to a matrix, since it is sparse


class Edits:
    """Changes to `base`: whole lines along one axis, and single cells on top of those."""

    def __init__(self, base: Sparse, seconds_lost: float) -> None:
        self.base = base
        self.axis = 0
        self.lines: dict[int, Line] = {}
        self.cells: dict[int, dict[int, float]] = {}  # by line, and then by position in it
        self.seconds_lost = seconds_lost
        self.reads_left = _seconds_to_rebuild(base) / _EDIT  # before it pays to build it, for a compiled loop to read
        self.spare_bytes = max(_FEWEST_WAITING_BYTES, base.data.nbytes + base.indptr.nbytes)

    def cell(self, row: int, col: int) -> float:
        self.reads_left -= 1
        index, position = (col, row) if self.axis else (row, col)
        if (cells := self.cells.get(index)) and position in cells:
            return cells[position]
        if index not in self.lines:
            return sparse_ranges.cell(self.base, row, col)
        positions, values = self.lines[index]
        at = positions.searchsorted(position)
        return values.item(at) if at < len(values) and positions[at] == position else 0.0

    def line(self, index: int) -> Line:
        positions, values = self.lines.get(index) or sparse_ranges.line(self.base, self.axis, index)
        if not (cells := self.cells.get(index)):
            return positions, values
        merged, first = np.unique(np.concatenate(([*cells], positions)), return_index=True)
        return merged, np.concatenate(([*cells.values()], values))[first]

    def set_cell(self, row: int, col: int, value: float) -> None:
        index, position = (col, row) if self.axis else (row, col)
        self.cells.setdefault(index, {})[position] = value
        self.spare_bytes -= _CELL_BYTES
        self.reads_left += _READS_OF_AN_EDIT
        self.seconds_lost += _EDIT

    def set_line(self, index: int, span: slice, new: Line) -> None:
        """Replaces a span of a line. The positions of `new` count from its start."""
        positions, values = new[0] + np.int64(span.start), new[1].copy()
        if span.stop - span.start < self.base.shape[1 - self.axis]:
            old = self.line(index)
            start, stop = old[0].searchsorted((span.start, span.stop))
            positions, values = (
                np.concatenate((a[:start], b, a[stop:])) for a, b in zip(old, (positions, values), strict=True)
            )
        self.lines[index] = positions, values
        self.cells.pop(index, None)
        self.spare_bytes -= _CELL_BYTES + 2 * values.nbytes
        self.seconds_lost += 3 * rates.NUMPY_CALL + len(values) * 5 * rates.SEARCH

    def turn(self) -> None:
        """Changes the axis, which only single cells allow."""
        old, self.cells, self.axis = self.cells, {}, 1 - self.axis
        for index, cells in old.items():
            for position, value in cells.items():
                self.cells.setdefault(position, {})[index] = value

    def build(self) -> Sparse:
        base, lines = self.base, {index: self.line(index) for index in sorted(self.lines)}
        cells = {index: each for index, each in self.cells.items() if index not in lines}
        counts = [*(len(each[1]) for each in lines.values()), *map(len, cells.values())]
        indexes = np.repeat([*lines, *cells], counts)
        single_positions = np.fromiter(chain.from_iterable(cells.values()), np.int64)
        single_values = np.fromiter(chain.from_iterable(map(dict.values, cells.values())), np.float64)
        positions = np.concatenate([*(each[0] for each in lines.values()), single_positions])
        values = np.concatenate([*(each[1] for each in lines.values()), single_values])
        rows, cols = (positions, indexes) if self.axis else (indexes, positions)
        return _replaced(base, _stored_in(base, self.axis, [*lines]), rows, cols, values)


def _seconds_to_rebuild(x: Sparse) -> float:
    return 50 * rates.NUMPY_CALL + 2 * rates.CELL * (x.nnz + x.shape[0])


def edits_of(x: Matrix) -> Edits | None:
    return pending if type(pending := getattr(x, "pending", None)) is Edits else None


def write(x: Sparse, value: Matrix | float, rows: slice, cols: slice, owned: bool, may_fill: bool) -> Sparse | None:
    """Returns None if `x` should become dense: if it `may_fill`, once its updates have cost as much as that would."""
    height, width = rows.stop - rows.start, cols.stop - cols.start
    axis, is_small = int(height > width), height * width <= _MOST_SINGLE_CELLS
    if height == x.shape[0] or width == x.shape[1]:
        axis = int(width < x.shape[1])
    is_large = not is_small and (width if axis else height) > _MOST_LINES
    edits = edits_of(x)
    lost = edits.seconds_lost if edits else _SECONDS_LOST.get(x) or 0.0
    if may_fill and (lost > x.shape[0] * x.shape[1] * _FILLING or _has_negative_zero(value)):
        return None
    fits = edits and edits.spare_bytes > 0 and (is_small or edits.axis == axis or not edits.lines)
    if is_large or not (edits and owned and fits):
        lost += _seconds_to_rebuild(x)
        if is_large:
            return _with_block(x, value, rows, cols, lost, may_fill)  # type: ignore[arg-type]
        x = deferred(x.shape, edits := Edits(x, lost))
        _SECONDS_LOST.put(x, lost)
    if isinstance(value, float):
        edits.set_cell(rows.start, cols.start, value + 0.0)
    elif is_small:
        for (row, col), number in np.ndenumerate(storage.dense(value)):
            edits.set_cell(rows.start + row, cols.start + col, float(number) + 0.0)
    else:
        if edits.axis != axis:
            edits.turn()
        across, along = (cols, rows) if axis else (rows, cols)
        for at in range(across.stop - across.start):
            edits.set_line(across.start + at, along, _line_of(value, axis, at))
    return x


def _has_negative_zero(value: Matrix | float) -> bool:
    """A sparse matrix would lose its sign."""
    if isinstance(value, float):
        return value == 0 and copysign(1.0, value) < 0
    return not is_sparse(value) and bool((value.view(np.int64) == np.iinfo(np.int64).min).any())


def _line_of(x: Matrix, axis: int, index: int) -> Line:
    if is_sparse(x):
        return sparse_ranges.line(x, axis, index)
    cells = x[:, index] if axis else x[index]
    return (positions := np.flatnonzero(cells != 0)), cells[positions]


def _with_block(x: Sparse, value: Matrix, rows: slice, cols: slice, lost: float, may_fill: bool) -> Sparse | None:
    stored = value.nnz if is_sparse(value) else np.count_nonzero(value)
    lost += stored * 5 * rates.SEARCH
    if may_fill and lost > x.shape[0] * x.shape[1] * _FILLING:
        return None
    new = storage.sparse(value)
    start, stop = x.indptr[rows.start], x.indptr[rows.stop]
    columns = x.indices[start:stop]
    gone = start + np.flatnonzero((columns >= cols.start) & (columns < cols.stop))
    places = storage.stored_rows(new) + np.int64(rows.start), new.indices + np.int64(cols.start)
    _SECONDS_LOST.put(result := _replaced(x, gone, *places, new.data), lost)
    return result


def _stored_in(x: Sparse, axis: int, lines: list[int]) -> Any:
    """Returns where the cells of some sorted lines are stored."""
    if not lines:
        return np.zeros(0, np.int64)
    if not axis:
        return np.concatenate([np.arange(x.indptr[row], x.indptr[row + 1]) for row in lines])
    if len(lines) == 1:
        return np.flatnonzero(x.indices == lines[0])
    return np.flatnonzero(np.isin(x.indices, lines))


def _search(x: Sparse, rows: Any, cols: Any) -> tuple[Any, Any]:
    """Returns where each cell is stored or would be, and whether it is. All the binary searches advance together."""
    low, end = x.indptr[rows].astype(np.int64), x.indptr[rows + 1]
    if not x.nnz:
        return low, low < 0
    for power in reversed(range(int((end - low).max(initial=0)).bit_length())):
        probe = low + (2**power - 1)
        low += ((probe < end) & (x.indices.take(probe, mode="clip") < cols)) * 2**power
    return low, (low < end) & (x.indices.take(low, mode="clip") == cols)


def _replaced(x: Sparse, gone: Any, rows: Any, cols: Any, values: Any) -> Sparse:
    """Returns `x` without what is stored at `gone`, and with some distinct cells set."""
    order = np.argsort(rows * x.shape[1] + cols, kind="stable")
    rows, cols, values = rows[order], cols[order], values[order]
    at, is_stored = _search(x, rows, cols)
    gone = _merged(gone, at[is_stored])
    rows, cols, values, at = (each[values != 0] for each in (rows, cols, values, at))
    memory.require(12 * (stored := x.nnz + len(at) - len(gone)), f"a sparse {x.shape[0]}x{x.shape[1]} matrix")
    index = x.indices.dtype if stored <= np.iinfo(x.indices.dtype).max else np.dtype(np.int64)

    changed = np.concatenate((rows + 1, x.indptr.searchsorted(gone.astype(x.indptr.dtype), "right")))
    order = np.argsort(changed, kind="stable")
    shifts = np.concatenate(((0,), np.where(order < len(rows), 1, -1).cumsum())).astype(index)
    starts = np.repeat(shifts, np.diff(np.concatenate(((0,), changed[order], (len(x.indptr),)))))
    starts += x.indptr

    old, new = (x.data, x.indices.astype(index, copy=False)), (values, cols.astype(index))
    data, indices = _spliced(old, gone, at - gone.searchsorted(at), new)
    return storage.from_arrays(data, indices, starts, x.shape)


def _spliced(old: tuple[Any, ...], gone: Any, at: Any, new: tuple[Any, ...]) -> list[Any]:
    """Deletes from each array, and then inserts. Few changes leave long runs, which are copied whole."""
    gaps = gone - np.arange(len(gone))
    cuts = _merged(np.zeros(1, np.int64), at, gaps)
    if len(cuts) * _CELLS_FOR_A_SLICE > len(old[0]):
        return [np.insert(np.delete(a, gone), at, b) for a, b in zip(old, new, strict=True)]
    skipped, inserted = gaps.searchsorted(cuts, "right"), at.searchsorted(cuts, "right").tolist()
    starts, stops = (cuts + skipped).tolist(), [*(cuts[1:] + skipped[:-1]).tolist(), len(old[0])]
    runs = [*zip([0, *inserted], inserted, starts, stops, strict=False)]
    return [
        np.concatenate([run for first, last, start, stop in runs for run in (b[first:last], a[start:stop])])
        for a, b in zip(old, new, strict=True)
    ]


def _merged(*runs: Any) -> Any:
    """Returns the distinct numbers of some sorted arrays, in order."""
    numbers = np.sort(np.concatenate(runs), kind="stable")
    return np.delete(numbers, np.flatnonzero(numbers[1:] == numbers[:-1]))
