"""Many strings as spans of one array of UTF-8 bytes, which native loops read and Arrow shares without a copy."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.jit.loop import Tier, native
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import likely, load_word, store_word
from dmlrun_runtime.kernels.frames import arrow
from dmlrun_runtime.kernels.frames.arrow import Array, Arrow, pa

WORK_PER_STRING = 8  # to copy, hash or parse one, in cells of arithmetic

_SLACK = 16  # bytes past its end that the copy of a string may write
_UNBOUNDED = 2**62
_BLOCK = 4096  # strings
_MOST_PIECES = 64  # of a column that is joined again and again
_LONG_PIECE = 2**15  # rows, which are worth a call of their own

_tier = Tier()


def is_native(count: int, seconds_saved: float = 0.0) -> bool:
    """Whether native loops, and not Arrow or Python, are to work on so many strings."""
    return _tier.should_compile(count * rates.SEARCH + seconds_saved)


class Strings:
    """String i is `data[starts[i]:stops[i]]`. One that `absent` marks is missing, and its span is empty.

    They are packed if each begins where the last one ends, as in Arrow. `offsets` then holds `starts` and `stops`.
    """

    __slots__ = ("absent", "data", "offsets", "starts", "stops")

    def __init__(self, data: Array, starts: Array, stops: Array, absent: Array | None = None) -> None:
        self.data, self.starts, self.stops, self.absent = data, starts, stops, absent
        self.offsets: Array | None = None

    @classmethod
    def from_offsets(cls, data: Array, offsets: Array, absent: Array | None = None) -> Strings:
        strings = cls(data, offsets[:-1], offsets[1:], absent)
        strings.offsets = offsets
        return strings

    @classmethod
    def from_words(cls, words: Sequence[str | None]) -> Strings:
        texts: Sequence[Any] = words
        try:
            return cls.from_offsets(*arrow.encoded(texts))
        except TypeError:  # for a None, which takes longer to look for
            absent = np.array([word is None for word in words])
            return cls.from_offsets(*arrow.encoded([word or "" for word in words]), absent)

    @classmethod
    def from_arrow(cls, chunk: Arrow) -> Strings:
        _, ends, data = chunk.buffers()
        width = 8 if pa.types.is_large_string(chunk.type) else 4
        offsets = np.frombuffer(ends, f"i{width}", len(chunk) + 1, width * chunk.offset).astype(np.int64, copy=False)
        strings = cls.from_offsets(np.frombuffer(data or b"", np.uint8), offsets, absent := arrow.null_mask(chunk))
        if absent is not None and ((strings.stops != strings.starts) & absent).any():
            return strings.without(absent)
        return strings

    @classmethod
    def from_counts(cls, counts: Array) -> Strings:
        """Spells integers that are not negative."""
        width = len(str(largest := counts.max(initial=0)))
        digits, rest = np.empty((len(counts), width), np.uint8), counts.astype(np.min_scalar_type(largest))
        starts = (stops := np.arange(1, len(counts) + 1) * width) - 1
        for place in reversed(range(width)):
            higher = rest // 10
            digits[:, place], rest = rest - higher * 10 + ord("0"), higher
            starts -= rest > 0
        return cls(digits.ravel(), starts, stops)

    @classmethod
    def blank(cls, count: int) -> Strings:
        return cls.from_offsets(np.empty(0, np.uint8), np.zeros(count + 1, np.int64), np.ones(count, bool))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | Array) -> Strings:
        """Picks strings by a range or by positions, and shares their bytes."""
        absent = None if self.absent is None else self.absent[rows]
        if self.offsets is None or not isinstance(rows, slice):
            return Strings(self.data, self.starts[rows], self.stops[rows], absent)
        start, stop, _ = rows.indices(len(self))
        return Strings.from_offsets(self.data, self.offsets[start : max(start, stop) + 1], absent)

    @property
    def spans(self) -> tuple[Array, int, Array, Array]:
        """The arguments by which a native loop reads them."""
        return self.data, len(self.data), self.starts, self.stops

    def lengths(self) -> Array:
        return self.stops - self.starts

    def missing(self) -> Array:
        return np.zeros(len(self), bool) if self.absent is None else self.absent

    def without(self, absent: Array) -> Strings:
        """Makes the marked strings missing too."""
        return Strings(self.data, self.starts, np.where(absent, self.starts, self.stops), absent | self.missing())

    def used_bytes(self) -> Array:
        """The part of `data` in which the strings lie."""
        if self.offsets is not None:
            return self.data[self.offsets[0] : self.offsets[-1]]
        return self.data[self.starts.min(initial=len(self.data)) : self.stops.max(initial=0)]

    def is_ascii(self) -> bool:
        return bool(self.used_bytes().max(initial=0) < 128)

    def equals(self, word: str) -> Array:
        wanted = word.encode(errors="surrogatepass")
        if len(self) >= _BLOCK and is_native(len(self)):
            marks, padded = np.empty(len(self), bool), np.frombuffer(wanted + bytes(8), np.uint8)
            _match(parallel.split(len(self), len(self)), *self.spans, padded, len(wanted), marks)
            return marks if self.absent is None else marks & ~self.absent
        rows = np.flatnonzero(marks := self.lengths() == len(wanted))
        for at, byte in enumerate(wanted):
            same = self.data[self.starts[rows] + at] == byte
            marks[rows], rows = same, rows[same]
        return marks & ~self.missing()  # type: ignore[no-any-return]

    def word(self, row: int) -> str | None:
        if self.absent is not None and self.absent[row]:
            return None
        return self.data[self.starts.item(row) : self.stops.item(row)].tobytes().decode()

    def words(self) -> list[Any]:
        packed = self.packed()
        data, first = packed.used_bytes().tobytes(), packed.starts[:1]
        spans = map(slice, (packed.starts - first).tolist(), (packed.stops - first).tolist())
        words: list[Any] = (
            [*map(data.decode().__getitem__, spans)] if data.isascii() else [data[at].decode() for at in spans]
        )
        for row in np.flatnonzero(self.missing()).tolist():
            words[row] = None
        return words

    def to_arrow(self) -> Arrow:
        packed = self.packed()
        assert packed.offsets is not None
        return arrow.strings_from(packed.data, packed.offsets, packed.absent)

    def packed(self) -> Strings:
        return self if self.offsets is not None else self._gathered(_ALL, self.absent)

    def compact(self) -> Strings:
        """Packs them, and leaves out any bytes before the first and after the last."""
        packed = self.packed()
        assert packed.offsets is not None
        offsets = packed.offsets - packed.offsets[0] if packed.offsets[0] else packed.offsets
        return Strings.from_offsets(packed.used_bytes(), offsets, packed.absent)

    def __reduce__(self) -> tuple[Any, ...]:
        compact = self.compact()
        return Strings.from_offsets, (compact.data, compact.offsets, compact.absent)

    def take(self, rows: Array) -> Strings:
        """Packs the strings at some positions, of which a negative one counts from the end."""
        low, high = (rows.min(), rows.max()) if len(rows) else (0, -1)
        if low < -len(self) or high >= len(self):
            raise IndexError("a position is outside the strings")
        if not is_native(len(rows)):
            positions = arrow.from_numbers(np.where(rows < 0, rows + len(self), rows))
            return Strings.from_arrow(self.to_arrow().take(positions))
        marks = self.absent if self.absent is None or low < 0 or self.absent[low : high + 1].any() else None
        return self._gathered(np.ascontiguousarray(rows), None if marks is None else marks.take(rows))

    def _gathered(self, rows: Array, absent: Array | None) -> Strings:
        count = len(self) if rows is _ALL else len(rows)
        blocks, picks, steps = -(-count // _BLOCK), (rows, rows is not _ALL, count, len(self)), count * 20
        split = parallel.split(blocks, count * WORK_PER_STRING)
        offsets, ends = np.empty(count + 1, np.int64), np.zeros(blocks + 1, np.int64)
        _measure.run(steps, split, self.starts, self.stops, *picks, ends[1:])
        offsets[0], data = 0, np.empty(np.cumsum(ends, out=ends)[-1], np.uint8)
        _gather.run(steps, split, *self.spans, *picks, ends, offsets, data)
        return Strings.from_offsets(data, offsets, absent if absent is None or absent.any() else None)


_ALL = np.empty(0, np.int64)  # in place of positions, for every string in order


def between(pieces: Sequence[Strings], start: int, stop: int) -> list[Strings]:
    """A range of the rows of some pieces, which lie one below another."""
    found, top = [], 0
    for piece in pieces:
        bottom = top + len(piece.starts)
        if max(start, top) < min(stop, bottom):
            found.append(piece if start <= top and bottom <= stop else piece[max(start - top, 0) : stop - top])
        top = bottom
    return found


def filtered(pieces: Sequence[Strings], rows: Array) -> list[Strings]:
    """Gives some rows of the pieces. The caller has checked that the positions are inside, and each above the last."""
    tops = [0, *accumulate(map(len, pieces))]
    cuts = pairwise(rows.searchsorted(tops).tolist())
    runs = [(piece, top, at, end) for piece, top, (at, end) in zip(pieces, tops, cuts, strict=False) if at < end]
    if 4 * len(rows) < tops[-1] or any(piece.offsets is None for piece in pieces) or not is_native(len(rows)):
        return [piece.take(rows[at:end] - top) for piece, top, at, end in runs]
    # One large block gets huge pages, where many small ones would each wait for the system.
    size = 8 * (len(rows) + 1)
    block = np.empty(size + sum(len(piece.used_bytes()) for piece in pieces) + _SLACK, np.uint8)
    offsets, data, rows = block[:size].view(np.int64), block[size:], np.ascontiguousarray(rows)
    offsets[0] = 0
    for piece, top, at, end in runs:
        _filter(piece.data, len(piece.data), piece.offsets, rows, top, at, end, offsets, data)
    has_gaps = any(piece.absent is not None for piece in pieces)
    absent = np.concatenate([piece.missing() for piece in pieces]).take(rows) if has_gaps else None
    return [Strings.from_offsets(data[: offsets[-1]], offsets, absent if absent is None or absent.any() else None)]


def concatenated(pieces: Sequence[Strings]) -> Strings:
    if len(pieces) == 1:
        return pieces[0]
    rows = sum(map(len, pieces))
    has_gaps = any(piece.absent is not None for piece in pieces)
    absent = np.concatenate([piece.missing() for piece in pieces]) if has_gaps else None
    pieces = [piece.packed() for piece in pieces if len(piece)]
    offsets, top = np.zeros(rows + 1, np.int64), 0
    for piece in pieces:
        np.add(piece.stops, offsets[top] - piece.starts[0], out=offsets[top + 1 : (top := top + len(piece)) + 1])
    data = np.concatenate([np.empty(0, np.uint8), *(piece.used_bytes() for piece in pieces)])
    return Strings.from_offsets(data, offsets, absent)


def coalesced(pieces: list[Strings]) -> list[Strings]:
    """Merges neighbours of like size if there are too many pieces, so a loop of appends copies each row few times."""
    if len(pieces) <= _MOST_PIECES:
        return pieces
    runs: list[tuple[int, list[Strings]]] = []
    for piece in pieces:
        rows, run = len(piece), [piece]
        while runs and rows < _LONG_PIECE > runs[-1][0] and runs[-1][0] <= 2 * rows:
            above, earlier = runs.pop()
            rows, run = rows + above, earlier + run
        runs.append((rows, run))
    return [concatenated(run) for _, run in runs]


def glued(columns: Sequence[Strings], endings: Sequence[str]) -> Strings:
    """Joins strings row by row, with each column's ending after its string. A missing string adds nothing."""
    rows, marks = len(columns[0]), Strings.from_words(endings)
    if len(endings) != len(columns) or any(len(column) != rows for column in columns):
        raise ValueError("the columns differ in length")
    cells = concatenated(columns).packed()
    offsets = np.zeros(rows + 1, np.int64)
    data = np.empty(len(cells.used_bytes()) + rows * len(marks.data) + _SLACK, np.uint8)
    _glue.run(len(cells) * 30, *cells.spans, rows, len(columns), marks.data, marks.offsets, offsets, data)
    return Strings.from_offsets(data[:-_SLACK], offsets)


def word_at(data: Array, size: int, at: int) -> int:
    """Eight of `size` bytes, as `load_word` gives them. Those past the end are zero."""
    word = 0
    if at + 8 <= size:
        word = load_word(data, at)
    else:
        for place in range(size - at):
            word |= data[at + place] << 8 * place
    return word


def part_at(data: Array, size: int, at: int, left: int) -> int:
    """The next eight bytes of a string that has `left` more, with zeros after its end."""
    kept = 4 * max(min(left, 8), 0)
    return word_at(data, size, at) & ((1 << kept << kept) - 1)


def copy_string(data: Array, size: int, start: int, length: int, out: Array, room: int, to: int) -> None:
    """Copies 16 bytes at a time where both arrays have them, so a short string takes no branch on its length."""
    if likely((length <= _SLACK) & (start + _SLACK <= size) & (to + _SLACK <= room)):
        store_word(out, to, load_word(data, start))
        store_word(out, to + 8, load_word(data, start + 8))
    elif start + length + _SLACK <= size and to + length + _SLACK <= room:
        at = 0
        while True:
            store_word(out, to + at, load_word(data, start + at))
            store_word(out, to + at + 8, load_word(data, start + at + 8))
            at += 16
            if at >= length:
                break
    else:
        at = 0
        while at < length:
            out[to + at] = data[start + at]
            at += 1


def _picked(rows: Array, picks: int, at: int, count: int) -> int:
    row = at
    if picks:
        row = rows[at] + (count if rows[at] < 0 else 0)
    return row


@parallel_loop
def _measure(
    first: int, last: int, starts: Array, stops: Array, rows: Array, picks: int, count: int, known: int, sizes: Array
) -> None:
    for block in range(first, last):
        size = 0
        for at in range(block * _BLOCK, min(block * _BLOCK + _BLOCK, count)):
            row = _picked(rows, picks, at, known)
            size += stops[row] - starts[row]
        sizes[block] = size


@parallel_loop
def _gather(
    first: int, last: int, data: Array, size: int, starts: Array, stops: Array, rows: Array, picks: int, count: int,
    known: int, ends: Array, offsets: Array, out: Array,
) -> None:  # fmt: skip
    to, room = ends[first], ends[last]
    for at in range(first * _BLOCK, min(last * _BLOCK, count)):
        row = _picked(rows, picks, at, known)
        start = starts[row]
        length = stops[row] - start
        copy_string(data, size, start, length, out, room, to)
        to += length
        offsets[at + 1] = to


@native
def _filter(
    data: Array, size: int, known: Array, rows: Array, top: int, first: int, last: int, offsets: Array, out: Array
) -> None:
    """`out` has room for all the strings and some slack, so none is measured first."""
    to = offsets[first]
    for at in range(first, last):
        row = rows[at] - top
        start = known[row]
        length = known[row + 1] - start
        copy_string(data, size, start, length, out, _UNBOUNDED, to)
        to += length
        offsets[at + 1] = to


@parallel_loop
def _match(
    first: int, last: int, data: Array, size: int, starts: Array, stops: Array, wanted: Array, length: int, marks: Array
) -> None:
    for row in range(first, last):
        start, at = starts[row], 8
        differences = (stops[row] - start - length) | (part_at(data, size, start, length) ^ load_word(wanted, 0))
        while at < length and differences == 0:
            differences, at = part_at(data, size, start + at, length - at) ^ load_word(wanted, at), at + 8
        marks[row] = differences == 0


@native
def _glue(
    data: Array, size: int, starts: Array, stops: Array, rows: int, cols: int, marks: Array, mark_offsets: Array,
    offsets: Array, out: Array,
) -> None:  # fmt: skip
    to = 0
    for row in range(rows):
        for col in range(cols):
            start = starts[col * rows + row]
            length = stops[col * rows + row] - start
            copy_string(data, size, start, length, out, to + length + _SLACK, to)
            to += length
            at = mark_offsets[col]
            while at < mark_offsets[col + 1]:
                out[to] = marks[at]
                to, at = to + 1, at + 1
        offsets[row + 1] = to
