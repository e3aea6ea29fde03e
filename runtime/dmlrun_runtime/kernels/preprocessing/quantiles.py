"""The quantiles of every column. Each is what `quantile` gives for the column without its gaps.

Tall columns are read once. A sample brackets each quantile, as in Floyd and Rivest's selection, and only the values
inside the brackets are kept and partitioned.
"""

from __future__ import annotations

from math import nan
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, is_sparse
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, bits, lane, lane_sum, lanes, load, prefetch, scratch
from dmlrun_runtime.kernels.layout.columns import SortedNonzeros, chosen, known_values, sample_rows, strided
from dmlrun_runtime.kernels.statistics.quantiles import checked_probabilities

_SORT_UP_TO = 2**13  # rows; one call sorts many such columns sooner than a call for each selects
_SORTED_CELLS = 2**17  # at a time
_MOST_BRACKETS = 8
_DEVIATIONS = 4.0  # of a rank in the sample, that a bracket reaches on each side
_SPARE_ROOM = 1.5  # times what a bracket is expected to hold
_BRACKETED_COLUMNS = 64  # in one pass, which bounds its space
_BAND = 32 * LANES  # rows, for which a lane's marks fit a float exactly

# Each part tallies a column's known values and zeros, and then these for each bracket.
_KNOWN, _ZEROS, _HEADER = 0, 1, 2
_BELOW_LOW, _UP_TO_LOW, _INSIDE, _UP_TO_HIGH, _TALLIES = 0, 1, 2, 3, 4


class _Found(NamedTuple):
    """Holds what was found in some columns, which are the last axis."""

    known: Any
    nonzeros: Any
    pairs: Dense  # the values at `_ranks`


def of_columns(x: Matrix, p: Dense, averages: bool, select: Dense | None = None) -> Dense:
    """Gives a row for each probability. A column that is not selected, or has only gaps, gives NaN."""
    p, columns = checked_probabilities(p), chosen("colquantiles", x, select)
    out = np.full((len(p), x.shape[1]), nan)
    if not (len(p) and len(columns) and x.shape[0]):
        return out
    if is_sparse(x):
        known, nonzeros, (values, following) = _of_sparse(x[:, columns] if select is not None else x, p)
    else:
        known, nonzeros, (values, following) = _of_dense(x, columns, p)
    if averages:
        ranks = np.ceil(p * known)
        halfway = (known % 2 == 0) & (ranks > 0) & (values != following) & ((p == 0.5) | (ranks < nonzeros))
        values = np.where(halfway, (values + following) / 2, values)
    out[:, columns] = np.where(known > 0, values + 0.0, nan)
    return out


def _ranks(p: Dense, known: Any) -> Any:
    """Gives the ranks of the quantiles, from 0, and the ranks after them."""
    ranks = np.maximum(np.ceil(p * known).astype(np.intp) - 1, 0)
    return np.array([ranks, np.minimum(ranks + 1, np.maximum(known - 1, 0))])


def _joined(parts: list[_Found]) -> _Found:
    return parts[0] if len(parts) == 1 else _Found(*(np.concatenate(each, -1) for each in zip(*parts, strict=True)))


def _of_dense(x: Dense, columns: Any, p: Dense) -> _Found:
    rows, cells = len(x), len(x) * len(columns)
    if rows > _SORT_UP_TO and len(p) <= _MOST_BRACKETS and _scan.should_compile(cells * rates.SEARCH):
        groups = parallel.blocks(0, len(columns), _BRACKETED_COLUMNS)
        return _joined([_by_brackets(x, columns[some], p) for some in groups])
    if rows <= _SORT_UP_TO or len(p) > _MOST_BRACKETS:
        step = 1 + _SORTED_CELLS // rows
        return _joined(parallel.map_blocks(lambda at: _by_sorting(x, columns[at], p), len(columns), step, 4 * cells))
    return _joined(parallel.map_blocks(lambda at: _by_partitions(x, columns[at.start], p), len(columns), 1, 4 * cells))


def _sorted_columns(x: Dense, columns: Any) -> tuple[Dense, Any]:
    """Gives each as a row, with its gaps last, and how many other values it has."""
    ordered = np.ascontiguousarray(x.T[columns])
    ordered.sort()
    if not np.isnan(ordered[:, -1]).any():
        return ordered, np.full(len(columns), len(x))
    return ordered, len(x) - np.isnan(ordered).sum(1)


def _by_sorting(x: Dense, columns: Any, p: Dense) -> _Found:
    ordered, known = _sorted_columns(x, columns)
    nonzeros = known if ordered.all() else known - (ordered == 0).sum(1)
    return _Found(known, nonzeros, ordered[np.arange(len(columns)), _ranks(p, known)])


def _selected(values: Dense, ranks: list[int]) -> list[float]:
    """Reorders the values. NumPy partitions with vector instructions only at one rank a call."""
    done = 0
    for rank in sorted(set(ranks)):
        rest = values[done:]
        if rank == done:
            least = rest.argmin()
            rest[0], rest[least] = rest[least], rest[0]
        else:
            rest.partition(rank - done)
        done = rank + 1
    return [values.item(rank) for rank in ranks]


def _by_partitions(x: Dense, column: int, p: Dense) -> _Found:
    """Selects from one column, without sorting it."""
    values = known_values(x, column)
    known = np.array([len(values)])
    ranks = _ranks(p, known)
    pairs = np.reshape(_selected(values, ranks.ravel().tolist()), ranks.shape) if len(values) else ranks * nan
    return _Found(known, np.array([np.count_nonzero(values != 0)]), pairs)


def _of_sparse(x: Sparse, p: Dense) -> _Found:
    values, columns, zeros = SortedNonzeros.of(x)
    nonzeros, negatives = (np.bincount(each, minlength=x.shape[1]) for each in (columns, columns[values < 0]))
    ranks = _ranks(p, nonzeros + zeros)
    places = np.cumsum(nonzeros) - nonzeros + np.where(ranks < negatives, ranks, ranks - zeros)
    is_zero = (negatives <= ranks) & (ranks < negatives + zeros)
    return _Found(nonzeros + zeros, nonzeros, np.where(is_zero, 0.0, np.append(values, nan).take(places, mode="clip")))


def _brackets(x: Dense, columns: Any, p: Dense) -> tuple[Dense, float]:
    """Gives a low and a high value for each column and probability, and the share of the rows that they may hold."""
    count = int(len(x) ** (2 / 3))
    sample, known = _sorted_columns(x[sample_rows(len(x), count)[:, None], columns], np.arange(len(columns)))
    margin = _DEVIATIONS * np.sqrt(known * p * (1 - p)) + _DEVIATIONS
    ends = np.array([np.floor(p * known - margin), np.ceil(p * known + margin)]).astype(np.intp)
    values = sample[np.arange(len(columns)), ends.clip(0, count - 1)]
    brackets = np.where(ends < 0, -np.inf, np.where(ends >= known, np.inf, values))
    return np.ascontiguousarray(brackets.T), 2 * (float(margin.max()) + 1) / count


def _by_brackets(x: Dense, columns: Any, p: Dense) -> _Found:
    brackets, share = _brackets(x, columns, p)
    split = parallel.split(len(x), 2 * len(x) * len(columns))
    parts, count = split.parts, len(p)
    room = int(_SPARE_ROOM * share * len(x) / parts) + 2 * _BAND
    tallies = np.zeros((parts, len(columns), _HEADER + _TALLIES * count), np.int64)
    inside = np.empty((parts, len(columns), count, room))
    _scan(
        split._replace(length=parts),
        *strided(x),
        len(x),
        parts,
        columns,
        len(columns),
        brackets,
        count,
        tallies,
        inside,
        room,
    )
    totals = tallies.sum(0)
    known = totals[:, _KNOWN]
    ranks = _ranks(p, known)
    pairs = np.empty(ranks.shape)

    def pair(at: int, which: int) -> list[float] | None:
        """Gives the values at both ranks, or None if the bracket missed."""
        first = _HEADER + _TALLIES * which
        below_low, up_to_low, between, up_to_high = totals[at, first : first + _TALLIES].tolist()
        wanted, lengths = ranks[:, which, at].tolist(), tallies[:, at, first + _INSIDE].tolist()
        if wanted[0] < below_low or wanted[1] >= up_to_high or max(lengths) > room:
            return None
        low, high = brackets[at, which]
        values = np.concatenate([inside[part, at, which, :length] for part, length in enumerate(lengths)])
        places = [rank - up_to_low for rank in wanted]
        found = iter(_selected(values, [place for place in places if 0 <= place < between]))
        return [low if place < 0 else next(found) if place < between else high for place in places]

    def finish(start: int, stop: int) -> None:
        for at in range(start, stop):
            found = [pair(at, which) for which in range(count)]
            missed = None in found
            pairs[:, :, at] = _by_partitions(x, columns[at], p).pairs[:, :, 0] if missed else np.array(found).T

    parallel.map_ranges(finish, len(columns), share * len(x) * count * len(columns))
    return _Found(known, known - totals[:, _ZEROS], pairs)


def _bracket_band(
    band: Array, low: float, high: float, tallies: Array, at: int, inside: Array, to: int, room: int
) -> None:
    """Counts a band's values against a bracket, and keeps those strictly inside. Ties at its ends take no room."""
    below_low, up_to_low, up_to_high, marks = lanes(0), lanes(0), lanes(0), lanes(0)
    for step in range(_BAND // LANES):
        values = load(band, step * LANES)
        below_low += int(values < low)
        up_to_low += int(values <= low)
        up_to_high += int(values <= high)
        marks = marks | (int((values > low) & (values < high)) << step)
    tallies[at + _BELOW_LOW] += lane_sum(below_low)
    tallies[at + _UP_TO_LOW] += lane_sum(up_to_low)
    tallies[at + _UP_TO_HIGH] += lane_sum(up_to_high)
    kept = tallies[at + _INSIDE]
    for number in range(LANES):
        left = lane(marks, number)
        while left != 0:
            step = (bits(float(left & -left)) >> 52) - 1023  # of the lowest mark
            inside[to + min(kept, room - 1)] = band[step * LANES + number]
            kept += 1
            left = left & (left - 1)
    tallies[at + _INSIDE] = kept


@parallel_loop
def _scan(
    first: int, last: int, x: Array, down: int, along: int, rows: int, parts: int, columns: Array, width: int,
    brackets: Array, count: int, tallies: Array, inside: Array, room: int,
) -> None:  # fmt: skip
    """The parts take the bands in turn, so that even in sorted data each meets an equal share of a bracket."""
    band = scratch(_BAND)
    for part in range(first, last):
        for top in range(part * _BAND, rows, parts * _BAND):
            height = min(_BAND, rows - top)
            for row in range(height, _BAND):
                band[row] = nan
            for column in range(width):
                start = top * down + columns[column] * along
                for row in range(height):
                    band[row] = x[start + row * down]
                # The columns that share cache lines share the work of fetching the next band's.
                for row in range(column % LANES, _BAND, LANES):
                    prefetch(x, start + (parts * _BAND + row) * down)
                known, zeros = lanes(0), lanes(0)
                for row in range(0, _BAND, LANES):
                    values = load(band, row)
                    known += int(values == values)
                    zeros += int(values == 0.0)
                at = (part * width + column) * (_HEADER + _TALLIES * count)
                tallies[at + _KNOWN] += lane_sum(known)
                tallies[at + _ZEROS] += lane_sum(zeros)
                for which in range(count):
                    low, high = brackets[2 * (column * count + which)], brackets[2 * (column * count + which) + 1]
                    to = ((part * width + column) * count + which) * room
                    _bracket_band(band, low, high, tallies, at + _HEADER + _TALLIES * which, inside, to, room)
