"""What compiled loops call for ranges of matrices that stay where they are, in the native subset.

A window is an array, the position of its first cell, its steps down and along, and its numbers of rows and columns.
"""

from __future__ import annotations

from math import inf
from typing import Any

from dmlrun_runtime.jit.formulas import maximum
from dmlrun_runtime.jit.fusion.blocks import across_exactly, maximum_across
from dmlrun_runtime.jit.primitives import LANES, Array, gather, lane_numbers, lanes, load
from dmlrun_runtime.jit.two_sum import add_exactly, rounded


def _runs(window: Any) -> Any:
    """Gives the number of runs of evenly spaced cells, their length, and the step within them."""
    _, _, down, along, rows, cols = window
    is_one = (cols == 1) | (down == cols * along)
    return 1 if is_one else rows, rows * cols if is_one else cols, down if cols == 1 else along


def _cells(window: Any, run: int, at: int, stride: int, count: int, otherwise: float) -> Any:
    x, first, down, _, _, _ = window
    start = first + run * down + at * stride
    if (stride == 1) & (count >= LANES):
        cells = load(x, start)
    else:
        cells = gather(x, start + lane_numbers() * stride, count) if lane_numbers() < count else otherwise
    return cells


def window_sum(window: Any, squares: bool, centre: float, divisor: int) -> Any:
    """Gives the compensated sum of the cells less `centre`, or of the squares of those."""
    runs, length, stride = _runs(window)
    totals, losses = lanes(0.0), lanes(0.0)
    for run in range(runs):
        for at in range(0, length, LANES):
            cells = _cells(window, run, at, stride, length - at, centre) - centre
            totals, losses = add_exactly(totals, losses, cells * cells if squares else cells)
    total, lost = across_exactly(totals, losses)
    return rounded(total, lost, divisor)


def window_variance(window: Any) -> Any:
    _, _, _, _, rows, cols = window
    mean = window_sum(window, False, 0.0, rows * cols)
    return window_sum(window, True, mean, max(rows * cols - 1, 1))


def window_extreme(window: Any, is_largest: bool) -> Any:
    runs, length, stride = _runs(window)
    best = lanes(-inf)
    for run in range(runs):
        for at in range(0, length, LANES):
            cells = _cells(window, run, at, stride, length - at, -inf if is_largest else inf)
            best = maximum(best, cells if is_largest else -cells)
    return maximum_across(best) if is_largest else -maximum_across(best)


def _first_from(columns: Array, start: int, stop: int, col: int) -> Any:
    """Gives the position of the first stored cell of a row that is not before a column."""
    count = stop - start
    while count > 0:
        half = count >> 1
        is_before = columns[start + half] < col
        start, count = start + half + 1 if is_before else start, count - half - 1 if is_before else half
    return start


def stored_cell(cells: Array, starts: Array, columns: Array, row: int, col: int) -> Any:
    at, value = _first_from(columns, starts[row], starts[row + 1], col), 0.0
    if at < starts[row + 1] and columns[at] == col:
        value = cells[at]
    return value


def scatter_rows(space: Array, out: int, arrays: Any, row: int, col: int, rows: int, cols: int) -> None:
    """Copies the stored cells of a range of a sparse matrix into a matrix of zeros."""
    cells, starts, columns = arrays
    for r in range(rows):
        at, stop = _first_from(columns, starts[row + r], starts[row + r + 1], col), starts[row + r + 1]
        while at < stop and columns[at] < col + cols:
            space[out + r * cols + columns[at] - col] = cells[at]
            at += 1
