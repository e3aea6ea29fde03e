"""Many texts as one array of characters, in which words and n-grams are spans and no strings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.kernels.frames import regex
from dmlrun_runtime.kernels.frames.arrow import Array

# A pattern for one character or a run of them, which can be tried on each distinct character alone.
_CHARACTER_SET = re.compile(
    r"(?:\\[sSdDwWhvtnrf]|\\[pP]\{\w+\}|\\[^A-Za-z0-9]|\[\^?\]?(?:\\.|[^][\\])*\]|[^][\\(){}.*+?^$|])\+?", re.S
)
_ASCII = "".join(map(chr, range(128)))
_BYTES_PER_SPAN = 64  # over all the steps of tokenize
_HASH_BITS = 2**32 - 1
_MIXER = 0x2C1B3C6D


class Spans(NamedTuple):
    starts: Array
    stops: Array

    def take(self, positions: Array) -> Spans:
        return Spans(self.starts[positions], self.stops[positions])

    def cut(self, text: str) -> list[str]:
        return [*map(text.__getitem__, map(slice, self.starts.tolist(), self.stops.tolist()))]

    def grams(self, sizes: range) -> tuple[Spans, Array]:
        """The parts of each span that have these lengths, by length and then by place, and how many each span has."""
        lengths = self.stops - self.starts
        longest = min(sizes.stop - 1, int(lengths.max(initial=0)))
        shortest = min(sizes.start, longest + 1)
        kinds = np.maximum(np.minimum(lengths, longest) - shortest + 1, 0)
        totals = kinds * (lengths - shortest + 1) - kinds * (kinds - 1) // 2
        memory.require(float(totals.sum()) * _BYTES_PER_SPAN, f"a list of {totals.sum():,} n-grams")
        if shortest == longest:
            starts = ranges(self.starts, totals)
            return Spans(starts, starts + shortest), totals
        widths = ranges(np.full(len(kinds), shortest), kinds)
        counts = np.repeat(lengths + 1, kinds) - widths
        starts = ranges(np.repeat(self.starts, kinds), counts)
        return Spans(starts, starts + np.repeat(widths, counts)), totals

    def numbered(self, units: Array) -> tuple[Array, Spans]:
        """A code for each span, equal where their cells of `units` are, and the first span with each code."""
        count = len(self.starts)
        codes, firsts = np.empty(count, np.int32), np.empty((3, count), np.int64)
        slots = np.zeros(1 << (count + count // 2).bit_length(), np.int32)
        found = _number.run(40 * count, units, *self, count, slots, len(slots) - 1, codes, *firsts)
        return codes, Spans(firsts[0, :found].copy(), firsts[1, :found].copy())


class Corpus:
    """`characters` has the code points of `text`, in which a space follows each of the texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self.text = " ".join([*texts, ""])
        if self.text.isascii():
            self.characters = np.frombuffer(self.text.encode("ascii"), np.uint8)
        else:
            self.characters = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        stops = np.cumsum(lengths + 1) - 1
        self.spans = Spans(stops - lengths, stops)

    def split(self, pattern: str) -> tuple[Spans, Spans]:
        """The words between a regular expression's matches, none of them empty, and each text's span of words."""
        if _CHARACTER_SET.fullmatch(pattern):
            between = np.ones(len(self.characters) + 1, np.bool_)
            between[1:] = self._matching(pattern)
            between[self.spans.stops + 1] = True
            edges = np.flatnonzero(between[1:] != between[:-1])
            words = Spans(edges[::2].copy(), edges[1::2].copy())
        else:
            found = [[span for span in regex.spans(text, pattern) if span[0] < span[1]] for text in self._texts]
            offsets = np.repeat(self.spans.starts, [*map(len, found)])
            ends = np.array([span for each in found for span in each], np.int64).reshape(-1, 2)
            words = Spans(ends[:, 0] + offsets, ends[:, 1] + offsets)
        firsts = words.starts.searchsorted(np.append(self.spans.starts, len(self.text)))
        return words, Spans(firsts[:-1], firsts[1:])

    def _matching(self, pattern: str) -> Array:
        """Whether each character matches."""
        if self.characters.dtype == np.uint8:  # `take` would first widen each to an index
            table = _table(pattern, _ASCII).tobytes().ljust(256, b"\0")
            return np.frombuffer(self.characters.tobytes().translate(table), np.bool_)
        present = np.zeros(int(self.characters.max()) + 1, np.bool_)
        present[self.characters] = True
        return _table(pattern, "".join(map(chr, np.flatnonzero(present).tolist())))[self.characters]


@lru_cache(maxsize=8)
def _table(pattern: str, alphabet: str) -> Array:
    """Marks, by code point, the characters of an ascending alphabet that match."""
    table = np.zeros(ord(alphabet[-1]) + 1, np.bool_)
    table[[*map(ord, alphabet)]] = [*map(bool, map(regex.compiled(pattern).fullmatch, alphabet))]
    return table


def ascii_members(pattern: str) -> str:
    """The ASCII characters that a pattern matches, if it is for one character or a run of them."""
    is_set = _CHARACTER_SET.fullmatch(pattern)
    return "".join(compress(_ASCII, _table(pattern, _ASCII))) if is_set else ""


def ranges(starts: Array, counts: Array) -> Array:
    """Gives so many consecutive numbers from each start, one range after another."""
    numbers = np.repeat(starts - np.cumsum(counts) + counts, counts)
    numbers += np.arange(len(numbers))
    return numbers


@native
def _number(
    units: Array, starts: Array, stops: Array, count: int, slots: Array,
    mask: int, codes: Array, first_starts: Array, first_stops: Array,
    hashes: Array,
) -> int:  # fmt: skip
    found = 0
    for span in range(count):
        start, length = starts[span], stops[span] - starts[span]
        mixed = length
        for at in range(start, start + length):
            mixed = ((mixed ^ (mixed >> 15) ^ units[at]) * _MIXER + 1) & _HASH_BITS
        slot = (mixed ^ (mixed >> 15)) & mask
        while slots[slot] != 0:
            code = slots[slot] - 1
            if hashes[code] == mixed and first_stops[code] - first_starts[code] == length:
                differences = 0
                for at in range(length):
                    differences |= units[start + at] ^ units[first_starts[code] + at]
                if differences == 0:
                    break
            slot = (slot + 1) & mask
        if slots[slot] == 0:
            first_starts[found], first_stops[found], hashes[found] = start, start + length, mixed
            found += 1
            slots[slot] = found
        codes[span] = slots[slot] - 1
    return found
