"""The stable order of rows by some keys.

NumPy sorts values far faster than it finds their order, so each row becomes one integer: as many bits of its keys as
fit, and then its position. Rows that tie in those bits are sorted again by the rest.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import compress
from typing import Any, NamedTuple, TypeVar

import numpy as np

from dmlrun_runtime.core import buffers, parallel
from dmlrun_runtime.numerics.sorting import sort_in_place, taken

T = TypeVar("T")

_PACKED_FROM = 2**10  # rows
_BLOCK = 2**16  # rows whose temporaries stay in the cache
_BITS = 63


class _Remainder(NamedTuple):
    """What is left to sort by of a key: the bits of `mask` in its rank above `least`, or with no mask all of it."""

    key: Any
    least: int = 0
    mask: int | None = None

    def at(self, positions: Any, decreasing: bool) -> Any:
        keys = ranks(taken(self.key, positions), decreasing)
        return keys if self.mask is None else (keys - self.least) & self.mask


def ranks(values: Any, decreasing: bool = False, out: Any = None) -> Any:
    """Integers that are ordered as the doubles or integers are. The two zeros are equal, and NaN is the greatest."""
    keys = np.empty(len(values), np.int64) if out is None else out
    if values.dtype.kind == "f":
        cells = np.add(values, 0.0, out=keys.view(np.float64))
        if not cells.min(initial=0.0) >= 0:  # otherwise the bits are in order as they are
            cells[np.isnan(cells)] = np.nan
            keys ^= (keys >> 63) & (2**63 - 1)
    else:
        keys[:] = values
    return np.invert(keys, out=keys) if decreasing else keys


def stable_order(*keys: Any, decreasing: bool = False) -> Any:
    """The positions of the rows from the least to the greatest, with equal ones in their first order."""
    count = len(keys[0])
    position_bits = (count - 1).bit_length()
    if count < _PACKED_FROM or 2 * position_bits > _BITS:
        if len(keys) == 1 and (order := _order_if_distinct(keys[0], decreasing)) is not None:
            return order
        return np.lexsort([ranks(key, decreasing) for key in reversed(keys)])
    packed, free, remainders = None, _BITS - position_bits, []
    for key in keys:
        if free == 0:
            remainders.append(_Remainder(key))
            continue
        field, least, zeros, width = _ranked(key, decreasing)
        dropped = max(0, width - free)
        free -= width - dropped
        packed = _with_field(packed, field, least, zeros + dropped, free + position_bits)
        if dropped:
            remainders.append(_Remainder(key, least, 2 ** (zeros + dropped) - 1))
    sort_in_place(packed)
    return _unpacked(packed, position_bits, remainders, decreasing)


def _order_if_distinct(values: Any, decreasing: bool) -> Any:
    """NumPy's quickest sort is not stable, which matters only if there are ties."""
    order = values.argsort()
    ordered = values[order]
    return (order[::-1].copy() if decreasing else order) if (ordered[:-1] < ordered[1:]).all() else None


def _by_blocks(function: Callable[[slice], T], count: int) -> list[T]:
    return parallel.map_blocks(function, count, _BLOCK, 2 * count)


def _ranked(key: Any, decreasing: bool) -> tuple[Any, int, int, int]:
    """The ranks, their least, the low bits in which none differs, and the bits that their range takes above those."""
    field = buffers.empty((len(key),)).view(np.int64)

    def fill(block: slice) -> tuple[int, int, int, int]:
        part = ranks(key[block], decreasing, field[block])
        return int(part.min()), int(part.max()), int(np.bitwise_or.reduce(part)), int(np.bitwise_and.reduce(part))

    lows, highs, in_some, in_all = zip(*_by_blocks(fill, len(key)), strict=True)
    varying = int(np.bitwise_or.reduce(in_some) ^ np.bitwise_and.reduce(in_all))
    zeros = max(0, (varying & -varying).bit_length() - 1)
    return field, min(lows), zeros, ((max(highs) - min(lows)) >> zeros).bit_length()


def _with_field(packed: Any, field: Any, least: int, dropped: int, shift: int) -> Any:
    """Moves a key's bits to their place, and adds the earlier keys, or for the first the positions."""
    steps = np.arange(min(len(field), _BLOCK))

    def fill(block: slice) -> None:
        part = field[block]
        part -= least
        unsigned = part.view(np.uint64)
        unsigned >>= dropped
        part <<= shift
        if packed is None:
            part += block.start
        part += steps[: len(part)] if packed is None else packed[block]

    _by_blocks(fill, len(field))
    return field


def _unpacked(packed: Any, position_bits: int, remainders: list[_Remainder], decreasing: bool) -> Any:
    """Leaves only the positions, and sorts again the runs of ties that the remainders put out of order."""
    count, mask = len(packed), 2**position_bits - 1
    varies = np.zeros(len(remainders), bool)  # among ties

    def descents(block: slice) -> Any:
        part = packed[block.start : block.stop + 1]
        ties = (part[:-1] ^ part[1:]) <= mask
        tied = part.compress(np.append(ties, False) | np.append(False, ties))
        ties = (tied[:-1] ^ tied[1:]) <= mask
        falls = np.zeros_like(ties)
        for at, each in enumerate(remainders):
            keys = each.at(tied & mask, decreasing)
            if (ties & (keys[1:] != keys[:-1])).any():
                varies[at] = True
                falls |= keys[1:] < keys[:-1]
        prefixes = tied[1:].compress(falls & ties) & ~mask
        return prefixes[np.diff(prefixes, prepend=-1) != 0]

    prefixes = np.concatenate(_by_blocks(descents, count)) if remainders else packed[:0]
    prefixes = prefixes[np.diff(prefixes, prepend=-1) != 0]
    starts = packed.searchsorted(prefixes)
    lengths = packed.searchsorted(prefixes | mask, side="right") - starts
    _by_blocks(lambda block: np.bitwise_and(packed[block], mask, packed[block]), count)
    if len(starts):
        places = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        positions, runs = taken(packed, places), np.arange(len(starts)).repeat(lengths)
        keys = (each.at(positions, decreasing) for each in compress(remainders, varies))
        packed[places] = taken(positions, stable_order(runs, *keys))
    return packed
