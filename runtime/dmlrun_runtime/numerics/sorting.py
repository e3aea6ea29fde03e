"""Sorts on all cores. NumPy sorts values far faster than it finds their order, so positions ride in the low bits."""

from __future__ import annotations

from math import isqrt
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel

_PACKED_FROM = 2**10  # keys
_SEARCHED_BELOW = 2**12  # cells; NumPy sets up a search for an extreme sooner than a reduction
_SAMPLED_FROM = 6  # threads, from which sorting twice is quicker than the first partitions on few of them
_SAMPLES_PER_CUT = 4  # of each run
_BRACKETED_FROM = 4  # threads
_SAMPLE = 2**14  # values


def extremes(x: Any) -> tuple[float, float]:
    """The least and the greatest cell of a dense array. Both are NaN if any cell is."""
    if 0 < x.size < _SEARCHED_BELOW:
        return x.item(x.argmin()), x.item(x.argmax())
    least, greatest = _extremes_of_parts(x, np.inf)
    return float(least), float(greatest)


def _extremes_of_parts(x: Any, beyond: float) -> tuple[Any, Any]:
    def part(start: int, stop: int) -> tuple[Any, Any]:
        return x[start:stop].min(initial=beyond), x[start:stop].max(initial=-beyond)

    parts = parallel.map_ranges(part, len(x), x.size / 2 if type(x) is np.ndarray else 0)
    return parts[0] if len(parts) == 1 else (np.min(parts, 0)[0], np.max(parts, 0)[1])


def sort_in_place(values: Any) -> None:
    """Sorts a contiguous vector, with NaN last. For a few threads, partitions halve it until each has a piece."""
    pieces, threads = [values], parallel.threads_for(len(values))
    if threads == 1:
        values.sort()
        return
    if threads >= _SAMPLED_FROM:
        _sort_by_sampling(values, threads)
        return

    def halve(start: int, stop: int) -> None:
        for piece in pieces[start:stop]:
            piece.partition(len(piece) // 2)

    def finish(start: int, stop: int) -> None:
        for piece in pieces[start:stop]:
            piece.sort()

    while len(pieces) < threads:
        parallel.map_ranges(halve, len(pieces), len(values))
        pieces = [half for piece in pieces for half in np.split(piece, [len(piece) // 2])]
    parallel.map_ranges(finish, len(pieces), len(values))


def _sort_by_sampling(values: Any, threads: int) -> None:
    """Each thread sorts a run. A regular sample of the runs cuts them all, and each thread sorts one cut of them."""
    count, out = len(values), np.empty_like(values)

    def sort_run(start: int, stop: int) -> Any:
        run = out[start:stop]
        run[:] = values[start:stop]
        run.sort()
        return run

    runs = parallel.map_ranges(sort_run, count, count)
    sample = np.sort(np.concatenate([run[:: max(1, len(run) // (_SAMPLES_PER_CUT * threads))] for run in runs]))
    splitters = sample[np.arange(1, threads) * len(sample) // threads]
    cuts = np.array([[0, *run.searchsorted(splitters), len(run)] for run in runs])
    starts = cuts.sum(0)

    def sort_cuts(first: int, last: int) -> None:
        target = values[starts[first] : starts[last]]
        np.concatenate([run[at[first] : at[last]] for run, at in zip(runs, cuts, strict=True)], out=target)
        target.sort()

    parallel.map_ranges(sort_cuts, threads, count)


def partitioned(values: Any, position: int) -> tuple[Any, int]:
    """Gives some of the values, partitioned at the one that sorts to `position`, and that one's place among them.

    The next in order is among them too, if there is one. On many cores they are those that a sample brackets.
    """
    count = len(values)
    if parallel.threads_for(count) >= _BRACKETED_FROM:
        sample = np.sort(values[:: max(1, count // _SAMPLE)])
        middle, margin = position * len(sample) // count, 2 * isqrt(len(sample))
        low = sample[middle - margin] if middle >= margin else -np.inf
        high = sample[middle + margin] if middle + margin < len(sample) else np.inf

        def part(start: int, stop: int) -> tuple[int, Any]:
            cells = values[start:stop]
            return int(np.count_nonzero(cells < low)), cells[(cells >= low) & (cells <= high)]

        lower, between = zip(*parallel.map_ranges(part, count, count), strict=True)
        if 0 <= position - sum(lower) < sum(map(len, between)) - 1:
            values, position = np.concatenate(between), position - sum(lower)
    return np.partition(values, position), position


def taken(x: Any, positions: Any) -> Any:
    """`x[positions]` of a vector or a dense matrix. The positions must be valid."""
    if not x.flags.c_contiguous or positions.size * x[:1].size < 2 * parallel.WORK_PER_THREAD:
        return x.take(positions, axis=0) if x.flags.c_contiguous else x[positions]
    out = np.empty((len(positions), *x.shape[1:]), x.dtype)

    def part(start: int, stop: int) -> None:
        x.take(positions[start:stop], axis=0, out=out[start:stop], mode="clip")

    parallel.map_ranges(part, len(positions), out.size)
    return out


def ranks(values: Any, decreasing: bool = False) -> Any:
    """Integers that are ordered as the doubles are. The two zeros are equal, and NaN is the greatest."""
    keys = np.empty(len(values), np.int64)

    def part(start: int, stop: int) -> None:
        cells, bits = keys[start:stop].view(np.float64), keys[start:stop]
        np.add(values[start:stop], 0.0, out=cells)
        cells[np.isnan(cells)] = np.nan
        bits ^= (bits >> 63) & (2**63 - 1)
        if decreasing:
            np.invert(bits, out=bits)

    parallel.map_ranges(part, len(values), len(values))
    return keys


def stable_order(keys: Any) -> Any:
    """The positions of 64-bit integers from the least to the greatest, with equal ones in their first order."""
    count = len(keys)
    if count < _PACKED_FROM:
        return keys.argsort(kind="stable")
    (least, greatest), position_bits = _extremes_of_parts(keys, 2**63 - 1), (count - 1).bit_length()
    dropped = max(0, (int(greatest) - int(least)).bit_length() + position_bits - 63)
    packed = np.empty(count, np.int64)

    def pack(start: int, stop: int) -> None:
        part = np.subtract(keys[start:stop], least, out=packed[start:stop])
        unsigned = part.view(np.uint64)
        unsigned >>= dropped
        part <<= position_bits
        part |= np.arange(start, stop)

    parallel.map_ranges(pack, count, count)
    sort_in_place(packed)
    order, mask = np.empty_like(packed), 2**position_bits - 1
    parallel.map_ranges(lambda start, stop: np.bitwise_and(packed[start:stop], mask, order[start:stop]), count, count)
    if dropped:
        _settle_near_ties(order, taken(keys, order), packed, position_bits)
    return order


def _settle_near_ties(order: Any, keys: Any, packed: Any, position_bits: int) -> None:
    """Sorts again each run of keys that differ only in the bits that were dropped."""

    def descents(start: int, stop: int) -> Any:
        return packed[start:stop][keys[start + 1 : stop + 1] < keys[start:stop]]

    prefixes = np.concatenate(parallel.map_ranges(descents, len(keys) - 1, len(keys))) >> position_bits
    prefixes = prefixes[np.diff(prefixes, prepend=-1) != 0] << position_bits
    starts = np.searchsorted(packed, prefixes)
    lengths = np.searchsorted(packed, prefixes | (2**position_bits - 1), side="right") - starts
    places = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
    order[places] = order[places[keys[places].argsort(kind="stable")]]
