"""A few rows of a sorted matrix, such as its top ten, without sorting the others."""

from __future__ import annotations

from math import isqrt
from typing import Any

import numpy as np

from dmlrun_runtime.core import convert, parallel, storage
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.kernels.layout import indexing
from dmlrun_runtime.kernels.layout.reorganise import order, rows_at

_LEAST_ROWS = 2**11
_SAMPLE, _LEAST_STRIDE = 2**12, 16
_MOST_SHARE = 0.25  # of the rows
_CHUNK = 2**17  # keys whose marks stay in the cache


def rows_of_order(
    x: Matrix, by: Dense | int, decreasing: bool, indexes: bool, first_row: int, last_row: int,
    first_col: int = 1, last_col: int | None = None,
) -> Matrix | None:  # fmt: skip
    """Ties stay together, and in their first order, so the sort of the bracketed rows is a stretch of the whole."""
    rows, cols = x.shape
    if rows < _LEAST_ROWS or not 1 <= first_row <= last_row <= min(rows, first_row + _MOST_SHARE * rows):
        return None
    column = by if isinstance(by, int) else convert.to_int(by.item(0)) if by.size else 0
    if not 1 <= column <= cols:
        return None
    ranks = (rows - last_row, rows - first_row) if decreasing else (first_row - 1, last_row - 1)
    lower, kept = _bracketed(storage.dense(x[:, column - 1 : column])[:, 0], *ranks)
    before = rows - lower - len(kept) if decreasing else lower
    if not before < first_row <= last_row <= before + len(kept):
        return None  # the sample has misled us
    positions = order(rows_at(x, kept), by, decreasing, True)[first_row - 1 - before : last_row - before]
    positions = kept[storage.dense(positions)[:, 0].astype(np.intp) - 1]
    chosen = (positions + 1.0).reshape(-1, 1) if indexes else rows_at(x, positions)
    return indexing.read(chosen, 1, len(positions), first_col, chosen.shape[1] if last_col is None else last_col)


def cell_of_order(x: Matrix, by: Dense | int, decreasing: bool, indexes: bool, row: int, col: int) -> float | None:
    cell = rows_of_order(x, by, decreasing, indexes, row, row, col, col)
    return None if cell is None else float(cell[0, 0])


def _bracketed(keys: Dense, first: int, last: int) -> tuple[int, Any]:
    """Finds a range of values that is likely to hold these ranks. Gives how many keys are lower, and where it lies."""
    stride = max(_LEAST_STRIDE, len(keys) // _SAMPLE) | 1  # an odd one misses the common periods
    sample = np.sort(keys[::stride])

    def bound(rank: int, side: int) -> float:
        at = rank // stride
        at += side * (4 * isqrt(min(at, len(sample) - at)) + 6)
        return float(sample[at]) if 0 <= at < len(sample) else np.nan

    low, high = bound(first, -1), bound(last, 1)  # NaN, which is the greatest key, sets no bound

    def chunk(rows: slice) -> tuple[int, Any]:
        cells = keys[rows]
        if low != low:
            return 0, np.flatnonzero(cells <= high if high == high else np.ones(len(cells), bool)) + rows.start
        is_lower = cells < low
        inside = ~is_lower if high != high else (cells <= high) > is_lower
        return int(np.count_nonzero(is_lower)), np.flatnonzero(inside) + rows.start

    lower, kept = zip(*parallel.map_blocks(chunk, len(keys), _CHUNK, len(keys) / 2), strict=True)
    return sum(lower), np.concatenate(kept)
