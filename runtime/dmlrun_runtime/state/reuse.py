"""The results that a run keeps, for steps that meet the same operands again.

A kept result is given back as the same object, so the steps that follow from it are found by identity too: identity
stands for lineage. Two computations of one value are never taken for each other, as their tiers may round differently.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple
from weakref import ref

import numpy as np

from dmlrun_runtime.core import locks, memory
from dmlrun_runtime.core.ownership import holder_of, is_lent, lend
from dmlrun_runtime.core.values import Composite, DMLList, Value, is_sparse
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import Placed

_SHARE_OF_MEMORY = 1 / 8
_MOST_ENTRIES = 1024
_MINOR = 16  # an operand or result is minor if the step's operands have this many times its cells
_SAMPLES = 3  # along each axis
# After so many misses in a row, a step stops keeping results, and then stops looking. It tries again now and then.
_MISSES_TO_KEEP, _MISSES_TO_LOOK = 8, 64


class _Entry(NamedTuple):
    results: tuple[Value, ...]
    majors: list[ref[Any]]  # the holders of the operands that are known by identity
    minors: list[Value]  # the operands that are compared cell by cell
    size: int

    def is_alive(self) -> bool:
        return all(each() is not None for each in self.majors)


class ResultCache:
    """The kept results of one run, within a share of its memory."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}  # the one used longest ago comes first
        self._seen: set[int] = set()  # hashes of the keys whose results were not kept
        self._misses: dict[object, int] = {}  # by step
        self._size = 0

    def look_up(self, step: object, operands: Sequence[Value], lasting: Sequence[bool], eager: bool) -> Lookup | None:
        """Returns None if there is nothing to reuse or to keep.

        `lasting` marks the operands that probably outlive the step. An `eager` step keeps every result.
        """
        misses = self._misses.get(step, 0)
        self._misses[step] = misses + (not eager)
        is_probe = misses % _MISSES_TO_LOOK < 2
        if not (misses < _MISSES_TO_LOOK or is_probe) or not all(map(_is_plain, operands)):
            return None
        lookup = Lookup(self, step, operands, lasting, eager)
        with locks.settings:
            if entry := self._entries.pop(lookup.key, None):
                self._entries[lookup.key] = entry
        if entry and entry.is_alive() and all(map(_same_bits, entry.minors, lookup.minors)):
            self._misses[step], lookup.results = 0, entry.results
            return lookup
        return lookup if misses < _MISSES_TO_KEEP or is_probe else None

    def has_seen(self, key: Hashable) -> bool:
        """Whether this was asked before. A wrong answer only keeps a result in vain."""
        if len(self._seen) > _MOST_ENTRIES:
            self._seen.clear()
        count = len(self._seen)
        self._seen.add(hash(key))
        return len(self._seen) == count

    def store(self, key: Hashable, entry: _Entry) -> None:
        room = memory.capacity() * _SHARE_OF_MEMORY
        with locks.settings:
            entries = self._entries
            stale = (
                [at for at, old in entries.items() if not old.is_alive()] if entry.size > room / _MOST_ENTRIES else []
            )
            for at in {key, *stale} & entries.keys():
                self._size -= entries.pop(at).size
            if entry.size <= room:
                entries[key] = entry
                self._size += entry.size
            while self._size > room or len(entries) > _MOST_ENTRIES:
                self._size -= entries.pop(next(iter(entries))).size


class Lookup:
    """One step on certain operands. It has the `results` if they were kept, and is otherwise offered them."""

    results: tuple[Value, ...] = ()

    def __init__(
        self, cache: ResultCache, step: object, operands: Sequence[Value], lasting: Sequence[bool], eager: bool
    ) -> None:
        self._cache, self._eager = cache, eager
        self._minor_cells = sum(map(cells_of, operands)) / _MINOR
        self._majors: list[Value] = []
        self.minors: list[Value] = []
        self._is_lasting = True
        parts: list[Hashable] = [step]
        for value, lasts in zip(operands, lasting, strict=True):
            if type(value) is np.ndarray and value.size <= self._minor_cells:
                self.minors.append(value)
                parts.append(_sample(value))
            elif cells_of(value) or isinstance(value, Composite) or is_sparse(value):
                self._majors.append(value)
                self._is_lasting &= lasts or is_lent(value)
                parts.append(_identity(value))
            else:
                parts.append(repr(value))  # which tells 1 from 1.0 and TRUE, and 0.0 from -0.0
        self.key = tuple(parts)

    def offer(self, *results: Value) -> None:
        """Keeping costs a copy if an operand is later updated, so a doubtful step must first show that it repeats."""
        if not all(map(_is_plain, results)):
            return
        is_cheap_to_keep = self._is_lasting and sum(map(cells_of, results)) <= self._minor_cells
        if self._eager or is_cheap_to_keep or self._cache.has_seen(self.key):
            majors = [ref(holder_of(lend(value))) for value in self._majors]
            held = [*map(lend, (*results, *self.minors))]
            self._cache.store(self.key, _Entry(results, majors, self.minors, sum(map(_bytes_held_by, held))))


def cache_of_run() -> ResultCache:
    active = session.of_this_run()
    if active.kept_results is None:
        active.kept_results = ResultCache()
    cache: ResultCache = active.kept_results
    return cache


def cells_of(value: Value) -> int:
    """Counts the cells that a matrix or frame stores, and none for any other value."""
    if isinstance(value, Composite):
        return 0 if isinstance(value, DMLList) else value.shape[0] * value.shape[1]
    return getattr(value, "size", 0)


def _is_plain(value: Value) -> bool:
    return not isinstance(value, Placed | DMLList)


def _identity(value: Value) -> Hashable:
    """A view is made anew at each use, so it is known by its place in its buffer."""
    if type(value) is not np.ndarray:
        return id(value), value.shape
    return id(holder_of(value)), value.__array_interface__["data"][0], value.strides, _sample(value)


def _sample(x: Any) -> Hashable:
    """A few cells tell most matrices apart, such as the temporaries that follow each other at one address."""
    rows, cols = x.shape
    return rows, cols, x[:: rows // _SAMPLES + 1, :: cols // _SAMPLES + 1].tobytes()


def _same_bits(a: Any, b: Any) -> bool:
    return a is b or np.array_equal(a.view(np.int64), b.view(np.int64))


def _bytes_held_by(value: Value) -> int:
    return holder_of(value).nbytes if type(value) is np.ndarray else 16 * cells_of(value)  # with an index or some text
