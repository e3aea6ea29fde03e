"""Sorts on all cores. NumPy sorts values far faster than it finds their order, so positions ride in the low bits."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime import parallel

_PACKED_FROM = 2**10  # keys
_SEARCHED_BELOW = 2**12  # cells; NumPy sets up a search for an extreme sooner than a reduction


def extremes(x: Any) -> tuple[float, float]:
    """The least and the greatest cell of a dense array. Both are NaN if any cell is."""
    if 0 < x.size < _SEARCHED_BELOW:
        return x.item(x.argmin()), x.item(x.argmax())
    return float(x.min(initial=np.inf)), float(x.max(initial=-np.inf))


def sort_in_place(values: Any) -> None:
    """Of a contiguous vector, with NaN last. Partitions halve it until each thread has a piece to sort."""
    pieces, threads = [values], parallel.threads_for(len(values))
    if threads == 1:
        values.sort()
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
    least, position_bits = keys.min(), (count - 1).bit_length()
    dropped = max(0, (int(keys.max()) - int(least)).bit_length() + position_bits - 63)
    packed = np.empty(count, np.int64)

    def pack(start: int, stop: int) -> None:
        part = np.subtract(keys[start:stop], least, out=packed[start:stop])
        unsigned = part.view(np.uint64)
        unsigned >>= dropped
        part <<= position_bits
        part |= np.arange(start, stop)

    parallel.map_ranges(pack, count, count)
    sort_in_place(packed)
    order = packed & (2**position_bits - 1)
    if dropped:
        _settle_near_ties(order, taken(keys, order), packed, position_bits)
    return order


def _settle_near_ties(order: Any, keys: Any, packed: Any, position_bits: int) -> None:
    """Sorts again each run of keys that differ only in the bits that were dropped."""
    prefixes = packed[np.flatnonzero(keys[1:] < keys[:-1])] >> position_bits
    prefixes = prefixes[np.diff(prefixes, prepend=-1) != 0] << position_bits
    starts = np.searchsorted(packed, prefixes)
    lengths = np.searchsorted(packed, prefixes | (2**position_bits - 1), side="right") - starts
    places = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
    order[places] = order[places[keys[places].argsort(kind="stable")]]
