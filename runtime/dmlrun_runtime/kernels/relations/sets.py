"""The values that two matrices share, or do not."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Dense, Matrix
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.distinct.hashing import narrow_range
from dmlrun_runtime.kernels.distinct.values import cells_of, run_starts
from dmlrun_runtime.numerics import sorting

# Whether a value is kept if only the left has it, if both do, and if only the right does.
_KEPT = {"intersection": (0, 1, 0), "difference": (1, 0, 0), "symmetric difference": (1, 0, 1)}


def combine(left: Matrix, right: Matrix, operation: str) -> Dense:
    """A column in ascending order. NaN is in no intersection, and comes last."""
    if operation not in _KEPT:
        raise ArgumentError(f"there is no operation {operation!r} on sets", f"there are {', '.join(_KEPT)}")
    kept, sides = _KEPT[operation], [np.ascontiguousarray(cells_of(x)) for x in (left, right)]
    if (found := _by_flags(sides, kept)) is not None:
        return found.reshape(-1, 1)

    def sort(start: int, stop: int) -> list[Dense]:
        return [*map(sorted_distinct, sides[start:stop])]

    a, b = (side for part in parallel.map_ranges(sort, 2, 4 * min(map(len, sides))) for side in part)
    a_count, b_count = (len(side) - int(np.isnan(side[-1:]).sum()) for side in (a, b))
    out = np.empty(len(a) + len(b) + 1)
    count = _merge.run(6 * len(out), a, a_count, b, b_count, *kept, out)
    out[count] = np.nan
    count += bool((kept[0] and a_count < len(a)) or (kept[2] and b_count < len(b)))
    return (out[:count] if 2 * count > len(out) else out[:count].copy()).reshape(-1, 1)


def sorted_distinct(cells: Dense) -> Dense:
    """Sorts the distinct cells, with one zero, and one NaN at the end if there is any."""
    ordered = cells + 0.0
    sorting.sort_in_place(ordered)
    if _drop_repeats.should_compile(len(ordered) * rates.SEARCH / 4):
        return ordered[: _drop_repeats(ordered, len(ordered))]
    return ordered[run_starts(ordered)]  # type: ignore[no-any-return]


def _by_flags(sides: list[Dense], kept: tuple[int, int, int]) -> Dense | None:
    """Combines the sets by a flag for each value. None unless all are whole numbers that lie close together."""
    count = sum(map(len, sides))
    if not _flag.should_compile(count * rates.SEARCH) or (span := narrow_range(*sides)) is None:
        return None
    (low, size), strays = span, np.zeros(2, np.int64)
    flags = np.zeros((2, size), np.bool_)
    _flag(parallel.split(2, count), sides[0], len(sides[0]), sides[1], len(sides[1]), low, flags, size, strays)
    if strays.any():
        return None
    chosen = flags[0] & flags[1] if kept[1] else flags[0] ^ flags[1] if kept[2] else flags[0] > flags[1]
    return np.flatnonzero(chosen).astype(np.float64) + low


def _flag_cells(cells: Array, count: int, low: float, flags: Array, start: int) -> Any:
    strays = 0
    for at in range(count):
        offset = int(cells[at] - low)
        strays += low + offset != cells[at]
        flags[start + offset] = 1
    return strays


@parallel_loop
def _flag(
    first: int, last: int, a: Array, a_count: int, b: Array, b_count: int, low: float, flags: Array, size: int,
    strays: Array,
) -> None:  # fmt: skip
    if first == 0:
        strays[0] = _flag_cells(a, a_count, low, flags, 0)
    if last == 2:
        strays[1] = _flag_cells(b, b_count, low, flags, size)


@native
def _drop_repeats(cells: Array, length: int) -> int:
    count, previous = 0, 0.0
    for at in range(length):
        cell = cells[at]
        cells[count] = cell
        count += int(at == 0) | int(cell != previous) & int(previous == previous)
        previous = cell
    return count


@native
def _merge(a: Array, a_count: int, b: Array, b_count: int, only_a: int, both: int, only_b: int, out: Array) -> int:
    """Merges two sorted sets without branches, which the data would make unpredictable."""
    i, j, count = 0, 0, 0
    while i < a_count and j < b_count:
        below, above = int(a[i] < b[j]), int(a[i] > b[j])
        out[count] = min(a[i], b[j])
        count += below * only_a + above * only_b + (1 - below - above) * both
        i += 1 - above
        j += 1 - below
    for at in range(i, a_count * only_a):
        out[count] = a[at]
        count += 1
    for at in range(j, b_count * only_b):
        out[count] = b[at]
        count += 1
    return count
