"""Spells out coded text. A short string has a slot of 16 bytes that ends in its length, so one fetch finds it all."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import prefetch, store_word
from dmlrun_runtime.kernels.frames import strings
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.strings import WORK_PER_STRING, Strings, word_at

_SLOT = 16  # bytes
_MISSING = 16  # a bit above the length
_LOW_56 = 2**56 - 1
_AHEAD = 32  # rows


def taken(entries: Sequence[Strings], codes: Array) -> list[Strings]:
    """Gives the entry for each code, of which a negative one counts from the end, in a piece for each thread."""
    count = sum(map(len, entries))
    is_native = 0 < count <= len(codes) and strings.is_native(len(codes))
    longest = max(int(piece.lengths().max(initial=0)) for piece in entries) if is_native else _SLOT
    if longest >= _SLOT:
        return [strings.concatenated(entries).take(codes)]
    slots, top = np.empty(2 * count, np.int64), 0
    for piece in entries:
        _fill(parallel.split(len(piece), 2 * len(piece)), *piece.spans, piece.missing(), slots[2 * top :])
        top += len(piece)
    parts = parallel.split(len(codes), len(codes) * WORK_PER_STRING).threads
    cuts = np.arange(parts + 1) * len(codes) // parts
    offsets, data = np.empty(len(codes) + parts, np.int64), np.empty(len(codes) * longest + parts * _SLOT, np.uint8)
    seen, codes = np.empty(parts, np.int64), np.ascontiguousarray(codes)
    _spell(parallel.Split(parts, parts, parts), slots, count, codes, cuts, longest, offsets, data, seen)
    gaps = np.concatenate([piece.missing() for piece in entries]) if seen.any() else None
    return [
        Strings.from_offsets(data, offsets[top + at : end + at + 1], None if gaps is None else gaps[codes[top:end]])
        for at, (top, end) in enumerate(pairwise(cuts.tolist()))
    ]


@parallel_loop
def _fill(
    first: int, last: int, data: Array, size: int, starts: Array, stops: Array, absent: Array, slots: Array
) -> None:
    for row in range(first, last):
        start = starts[row]
        tag = stops[row] - start + (_MISSING if absent[row] else 0)
        slots[2 * row] = word_at(data, size, start)
        slots[2 * row + 1] = word_at(data, size, start + 8) & _LOW_56 | tag << 56


@parallel_loop
def _spell(
    first: int, last: int, slots: Array, count: int, codes: Array, cuts: Array, longest: int, offsets: Array,
    out: Array, seen: Array,
) -> None:  # fmt: skip
    """`seen` marks the parts that have a missing string."""
    for part in range(first, last):
        top, bottom, tags = cuts[part], cuts[part + 1], 0
        to = top * longest + part * _SLOT
        offsets[top + part] = to
        for row in range(top, bottom):
            prefetch(slots, 2 * codes[min(row + _AHEAD, bottom - 1)])
            code = codes[row]
            at = 2 * max(min(code + (count if code < 0 else 0), count - 1), 0)
            head, tail = slots[at], slots[at + 1]
            store_word(out, to, head)
            store_word(out, to + 8, tail)
            to, tags = to + (tail >> 56 & (_SLOT - 1)), tags | tail
            offsets[row + part + 1] = to
        seen[part] = tags >> 56 & _MISSING
