"""The grower's steps on a sparse feature. Each searches for the node's rows, or scans the stored cells if fewer."""

from __future__ import annotations

from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.trees.cuts import partition
from dmlrun_runtime.kernels.trees.histograms import add_row, mark_bin

_SEARCH_COST = 16  # of finding a row in a sparse column, in stored cells read


def fill_sparse(
    rows: Array, begin: int, end: int, codes: Array, stored_rows: Array, start: int, stop: int, zero: int,
    positions: Array, by_pairs: bool, slots: Array, pairs: Array, width: int, totals: Array, cells: Array, mask: Array,
    others: Array,
) -> None:  # fmt: skip
    """The bin of zero gets what the stored cells leave of the totals. `positions` has 1 + each row's place."""
    met = 0
    for each in range(width):
        others[each] = 0.0
    searching = (end - begin) * _SEARCH_COST < stop - start
    for step in range(end - begin if searching else stop - start):
        entry, at = start + step, begin + step
        if searching:
            entry = _find(stored_rows, start, stop, rows[at])
        else:
            at = positions[stored_rows[entry]] - 1
        if entry >= 0 and at >= 0:
            add_row(cells, codes[entry], at, by_pairs, slots, pairs, width)
            add_row(others, 0, at, by_pairs, slots, pairs, width)
            mark_bin(mask, codes[entry])
            met += 1
    if met > 0 and met < end - begin:
        for each in range(width):
            cells[zero * width + each] += totals[each] - others[each]
        mark_bin(mask, zero)


def _find(stored_rows: Array, start: int, stop: int, row: int) -> int:
    """Gives the place of a row in a column that has cells, or -1."""
    count = stop - start
    while count > 1:
        half = count >> 1
        start += half * int(stored_rows[start + half] <= row)
        count -= half
    return start if stored_rows[start] == row else -1


def partition_sparse(
    rows: Array, spare: Array, begin: int, end: int, codes: Array, stored_rows: Array, start: int, stop: int, zero: int,
    by_row: Array, low: int, high: int,
) -> int:  # fmt: skip
    """`by_row` is all zeros, but meanwhile has the distance of each row's code from that of zero."""
    searching = (end - begin) * _SEARCH_COST < stop - start
    for step in range(end - begin if searching else stop - start):
        entry = start + step
        if searching:
            entry = _find(stored_rows, start, stop, rows[begin + step])
        if entry >= 0:
            by_row[stored_rows[entry]] = codes[entry] - zero
    middle = partition(rows, spare, begin, end, by_row, 0, low - zero, high - zero)
    if searching:
        for at in range(begin, end):
            by_row[rows[at]] = 0
    else:
        for entry in range(start, stop):
            by_row[stored_rows[entry]] = 0
    return middle
