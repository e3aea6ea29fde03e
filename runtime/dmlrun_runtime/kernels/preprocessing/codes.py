"""Counts and translates the codes, whole numbers from 0, of every column."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, memory, parallel, rates, storage
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, is_sparse, size_text
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.layout.columns import SortedNonzeros, chosen, known_values, strided

_CELLS_AT_A_TIME = 2**16
_MOST_COUNTED_CODES = 2**12  # a column with a greater one is sorted to find its mode
_LARGEST_DENSE_TABLE = 2**22  # cells; beyond it, a table with few codes in use, such as dates, is sparse
_ROWS_PER_PRIVATE_CODE = 4  # each thread has a table of its own, which must be small beside its share of the rows


def _slots(cells: Dense, codes: int) -> Any:
    """The code itself, `codes` for any other number, and one more for a gap."""
    is_code = (cells >= 0) & (cells < codes) & (cells == np.floor(cells))
    return np.where(is_code, cells, np.isnan(cells) + float(codes)).astype(np.intp)


def _slot(cell: float, codes: int) -> int:
    """Does for one cell what `_slots` does."""
    code = int(cell if (cell >= 0.0) & (cell < float(codes)) else -1.0)
    return code if (float(code) == cell) & (code >= 0) else codes + int(cell != cell)


def _bands(rows: int, cols: int) -> list[slice]:
    return parallel.blocks(0, rows, 1 + _CELLS_AT_A_TIME // max(cols, 1))


def _tallies(x: Matrix, columns: Any, codes: int) -> Dense:
    """Gives a row for each of the columns, with how often each slot is met."""
    rows, width, slots = x.shape[0], len(columns), codes + 2
    memory.require_dense(width, slots)
    if is_sparse(x):
        some = x[:, columns]
        bins = some.indices.astype(np.intp) * slots + _slots(some.data, codes)
        tallies = np.bincount(bins, minlength=width * slots).reshape(width, slots).astype(np.float64)
        tallies[:, 0] += rows - tallies.sum(1)
        return tallies
    if _count.should_compile(rows * width * 2 * rates.GATHER) and rows and width:
        split = parallel.split(rows, 2 * rows * width, width * slots, rows // (_ROWS_PER_PRIVATE_CODE * slots))
        parts = PerPart.zeros(split, width, slots)
        _count(split, *strided(x), columns, width, codes, parts)
        return parts.total().reshape(width, slots)
    flat, firsts = np.zeros(width * slots), np.arange(width) * slots
    for band in _bands(rows, width):
        np.add.at(flat, (_slots(x[band, columns], codes) + firsts).ravel(), 1.0)
    return flat.reshape(width, slots)


@parallel_loop
def _count(
    first: int, last: int, x: Array, down: int, along: int, columns: Array, width: int, codes: int, tallies: Array
) -> None:
    for row in range(first, last):
        for column in range(width):
            tallies[column * (codes + 2) + _slot(x[row * down + columns[column] * along], codes)] += 1.0


def _renumbered(x: Matrix, columns: Any, levels: Dense) -> Matrix:
    """In the columns, each of the ascending levels becomes its position, and any other number -1. The first is 0."""

    def positions(cells: Dense) -> Dense:
        places = levels.searchsorted(cells).clip(0, len(levels) - 1)
        return np.where(levels[places] == cells, places, np.where(np.isnan(cells), np.nan, -1.0))

    if is_sparse(x):
        return storage.with_values(x, np.where(np.isin(x.indices, columns), positions(x.data), x.data))
    out = x.copy()
    for column in columns:
        out[:, column] = positions(x[:, column])
    return out


def _sparse_counts(x: Matrix, columns: Any, codes: int) -> Sparse:
    memory.require_shape(x.shape[1], codes)
    levels = np.unique(np.append(x[:, columns].data if is_sparse(x) else x[:, columns], 0.0))
    levels = levels[_slots(levels, codes) < codes]
    tallies = _tallies(_renumbered(x, columns, levels), columns, len(levels))[:, : len(levels)]
    rows, places = tallies.nonzero()
    return storage.sparse((tallies[rows, places], (columns[rows], levels[places].astype(np.intp))), (x.shape[1], codes))


def counts(x: Matrix, codes: int, select: Dense | None = None) -> Matrix:
    """Gives a row for each column, with how often it holds 0, 1 ... `codes` - 1. It is 0 for one not selected."""
    if codes < 1:
        raise ArgumentError(f"colcounts needs at least one code, found {codes}")
    columns = chosen("colcounts", x, select)
    if x.shape[1] * codes > _LARGEST_DENSE_TABLE and storage.prefers_sparse(
        x.shape[1], codes, x.shape[0] * len(columns)
    ):
        return _sparse_counts(x, columns, codes)
    memory.require_dense(x.shape[1], codes)
    out = np.zeros((x.shape[1], codes))
    out[columns] = _tallies(x, columns, codes)[:, :codes]
    return out


def modes(x: Matrix, select: Dense | None = None) -> Dense:
    """Gives the commonest number of each column, and the greatest of several. It is NaN if there is none."""
    columns, out = chosen("colmodes", x, select), np.full((1, x.shape[1]), np.nan)
    if is_sparse(x):
        out[0, columns] = _sparse_modes(x[:, columns])
        return out
    codes = max(2, min(_MOST_COUNTED_CODES, len(x) // 16))
    tallies = _tallies(x, columns, codes)
    has_codes = tallies[:, codes + 1] < len(x)
    out[0, columns[has_codes]] = codes - 1 - tallies[has_codes, codes - 1 :: -1].argmax(1)
    # The other numbers matter only if they could be as common as the commonest code.
    unsettled = columns[has_codes & (tallies[:, codes] >= tallies[:, :codes].max(1))]

    def part(start: int, stop: int) -> None:
        for column in unsettled[start:stop]:
            out[0, column] = _longest_run(known_values(x, column))

    parallel.map_ranges(part, len(unsettled), 8 * len(x) * len(unsettled))
    return out


def _longest_run(values: Dense) -> float:
    values.sort()
    ends = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1], [True]]))
    lengths = ends[1:] - ends[:-1]
    return values.item(ends[len(lengths) - 1 - lengths[::-1].argmax()]) + 0.0


def _sparse_modes(x: Sparse) -> Dense:
    values, columns, zeros = SortedNonzeros.of(x)
    is_first = np.ones(len(values), bool)
    is_first[1:] = (values[1:] != values[:-1]) | (columns[1:] != columns[:-1])
    starts = np.flatnonzero(is_first)
    values, columns, lengths = values[starts], columns[starts], np.diff(starts, append=len(values))
    longest = zeros.copy()
    np.maximum.at(longest, columns, lengths)
    out = np.where((zeros == longest) & (zeros > 0), 0.0, np.nan)
    is_longest = lengths == longest[columns]
    np.fmax.at(out, columns[is_longest], values[is_longest])
    return out


def lookup(x: Matrix, table: Matrix, select: Dense | None = None, other: float = 0.0) -> Matrix:
    """Turns the code k in a selected column j into `table[j, k]`, and any number that is no code into `other`.

    Gaps stay.
    """
    (rows, cols), codes = x.shape, table.shape[1]
    if table.shape[0] != cols or not codes:
        raise ShapeError(f"collookup needs a table with {cols} rows and some columns, found {size_text(table)}")
    columns = chosen("collookup", x, select)
    if is_sparse(table) and cols * codes > _LARGEST_DENSE_TABLE and other == 0:
        levels, places = np.unique(np.append(table.indices, 0), return_inverse=True)
        narrow = storage.sparse((table.data, places[:-1], table.indptr), (cols, len(levels)))
        x, table, codes = _renumbered(x, columns, levels.astype(np.float64)), narrow, len(levels)
    by_slot = np.empty((len(columns), codes + 2))
    by_slot[:, :codes], by_slot[:, codes:] = storage.dense(table)[columns], (other, np.nan)
    if is_sparse(x):
        return _sparse_lookup(x, columns, by_slot)
    out = buffers.empty(x.shape)
    if _translate.should_compile(x.size * 2 * rates.GATHER) and x.size:
        split = parallel.split(rows, 2 * x.size)
        _translate(split, *strided(x), cols, columns, len(columns), by_slot, codes, out)
        return out
    out[:], firsts = x, np.arange(len(columns)) * (codes + 2)
    for band in _bands(rows, len(columns)):
        out[band, columns] = by_slot.take(_slots(x[band, columns], codes) + firsts)
    return out


@parallel_loop
def _translate(
    first: int, last: int, x: Array, down: int, along: int, cols: int, columns: Array, width: int, by_slot: Array,
    codes: int, out: Array,
) -> None:  # fmt: skip
    if cols == 1 and width == 1:
        for row in range(first, last):
            out[row] = by_slot[_slot(x[row * down], codes)]
    else:
        for row in range(first, last):
            for column in range(cols if width < cols else 0):
                out[row * cols + column] = x[row * down + column * along]
            for at in range(width):
                slot = _slot(x[row * down + columns[at] * along], codes)
                out[row * cols + columns[at]] = by_slot[at * (codes + 2) + slot]


def _sparse_lookup(x: Sparse, columns: Any, by_slot: Dense) -> Matrix:
    """Only a column in which 0 becomes another number is filled."""
    places = np.full(x.shape[1], -1)
    places[columns] = np.arange(len(columns))
    fills = by_slot[:, 0] != 0
    stored, values = np.flatnonzero(places[x.indices] >= 0), x.data.copy()
    at = places[x.indices[stored]]
    values[stored] = np.where(fills[at], 0.0, by_slot[at, _slots(values[stored], by_slot.shape[1] - 2)])
    out = storage.with_values(x, values)
    if not fills.any():
        return out
    filled = storage.sparse(lookup(storage.dense(x[:, columns[fills]]), by_slot[fills, :-2], None, by_slot[0, -2]))
    return storage.settle(out + storage.sparse((filled.data, columns[fills][filled.indices], filled.indptr), x.shape))
