"""Changes the layout of a tall dense matrix whose columns are read or written one after another.

A column of a matrix that is stored by rows takes a cache line for each cell, so each would cost a pass over many more.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dmlrun_runtime.core import buffers, memory, parallel
from dmlrun_runtime.core.ownership import lend
from dmlrun_runtime.core.values import Dense, Value
from dmlrun_runtime.kernels.layout import copies
from dmlrun_runtime.state.notes import Notes

FEWEST_ROWS = 2**14  # the lines of a shorter column stay in the cache for its neighbours

_FEWEST_CELLS = 2**19
_FEWEST_COLUMNS = 4  # that are still to come
_BAND = 16  # columns that are gathered in one pass
_COLUMNS_PER_WRITE = 8  # that change their layout in the time of one strided write


class _Reads(NamedTuple):
    missed: int  # the last column that was read where it lies
    first: int = 0
    band: Dense = np.empty((0, 0))  # the transpose of the columns from `first` on


class _Writes(NamedTuple):
    last: int
    neighbours: int  # that were written in turn, up to `last`
    is_turned: bool  # whether the matrix was stored by rows


_READS = Notes[_Reads]()
_WRITES = Notes[_Writes]()


def is_tall_column(x: Value, rows: slice, cols: slice) -> bool:
    """Whether a range is most of one column of such a matrix. Threads that share the cores keep no order."""
    return (
        rows.stop - rows.start >= FEWEST_ROWS
        and cols.stop - cols.start == 1
        and type(x) is np.ndarray
        and 2 * (rows.stop - rows.start) > len(x)
        and x.size >= _FEWEST_CELLS
        and x.shape[1] > _FEWEST_COLUMNS
        and not parallel.is_busy()
        and memory.fits(4 * x.nbytes)
    )


def column(x: Dense, at: int) -> Dense:
    """Gives a column. One that follows the last that was read is gathered together with the next few."""
    if copies.is_by_column(x):
        return x[:, at : at + 1]
    missed, first, band = _READS.get(x) or _Reads(-2)
    if not first <= at < first + len(band):
        if (at != missed + 1 and not at == first + len(band) > 0) or x.shape[1] - at < _FEWEST_COLUMNS:
            _READS.put(x, _Reads(at, first, band))
            return x[:, at : at + 1]
        # Nothing updates memory that NumPy does not own. To lend the band would keep its buffer from being reused.
        first, band = at, np.asarray(copies.copy_of(lend(x)[:, at : at + _BAND].T).data)
        _READS.put(x, _Reads(-2, first, band))
    return band[at - first, :, None]


def with_column(x: Dense, value: Dense | float, rows: slice, at: int, in_place: bool) -> Dense:
    """Writes to a column. A matrix is stored by columns once that would have paid, and by rows again after the last."""
    last, count, is_turned = _WRITES.get(x) or _Writes(-2, 0, False)
    count = count + at - last if last <= at <= last + 1 else 1
    width, by_column = x.shape[1], copies.is_by_column(x)
    if not by_column and count > max(width // _COLUMNS_PER_WRITE, 1) and width - at >= _FEWEST_COLUMNS:
        by_column, is_turned, in_place = True, True, False
    if not in_place:
        source, x = x, buffers.empty(x.shape, "F" if by_column else "C")
        copies.assign(x, source)
    copies.assign(x[rows, at : at + 1], value)
    if is_turned and at == width - 1:
        return copies.copy_of(x)
    _WRITES.put(x, _Writes(at, count, is_turned))
    return x
