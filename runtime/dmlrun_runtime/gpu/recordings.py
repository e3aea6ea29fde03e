"""Records a function once for each layout of its inputs, so that later calls only allocate and launch.

The function takes a `Tape` and symbols for its inputs, and gives symbols for its results. Its temporaries share one
allocation, and a number that one kernel finds reaches the next without coming to the host.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

import cupy
import numpy as np

from dmlrun_runtime.gpu.tapes import (
    NOWHERE,
    Argument,
    Array,
    Launch,
    Number,
    SparseInput,
    Symbol,
    Tape,
    TapeSlot,
    sparse_input,
)
from dmlrun_runtime.gpu.views import StridedView, Unrecordable

_MOST_REPORTED = 512  # numbers
_MOST_LAYOUTS = 64
_ALIGNMENT = 256


@cache
def _mailbox() -> tuple[int, Any]:
    """Memory on the host that kernels write to, which saves a copy after the wait. Its address, and its numbers."""
    pinned = cupy.cuda.alloc_pinned_memory(8 * _MOST_REPORTED)
    return pinned.ptr, np.frombuffer(pinned, np.float64, _MOST_REPORTED).data


class Recording:
    """A finished tape. Its inputs come as words: an address for an array, and an address and a value for a number."""

    def __init__(self, tape: Tape, inputs: Sequence[Symbol], results: Sequence[Symbol]) -> None:
        self.inputs = inputs
        kept = [*dict.fromkeys(x.address for x in results if isinstance(x, Array) and x.address in tape.arrays)]
        self.outputs = [tape.arrays[address] for address in kept]
        reported = [*dict.fromkeys(x.address for x in results if isinstance(x, Number))]
        if len(reported) > _MOST_REPORTED:
            raise Unrecordable
        spaces, self._offsets, self.scratch = tape.temporaries(kept) | tape.spaces, [], 0
        for size in spaces.values():
            self._offsets.append(self.scratch)
            self.scratch += -(-size // _ALIGNMENT) * _ALIGNMENT
        self._sparse = [*tape.sparse]
        self.products = sum(each.is_product for each in tape.launches)
        mailbox, self._numbers = _mailbox()
        fixed = {NOWHERE: 0} | {tape.reports[total]: mailbox + 8 * n for n, total in enumerate(reported)}
        words: list[Argument] = [word for x in inputs if not isinstance(x, SparseInput) for word in _words_of(x)]
        words += [*(slot for parts in tape.sparse.values() for slot in parts), *kept, *spaces, *fixed]
        places = {word: at for at, word in enumerate(words)}
        places |= {report: places[total] for total, report in tape.reports.items() if total not in reported}
        parts = {x for each in tape.launches for x in each.arguments if isinstance(x, TapeSlot) and x.root is not x}
        self._parts = [(places[part.root], part.offset) for part in parts]
        places |= {part: -1 - at for at, part in enumerate(reversed([*parts]))}
        self._constants: list[float] = [*fixed.values()]

        def place(argument: Argument) -> int:
            if isinstance(argument, TapeSlot):
                return places[argument]
            self._constants.append(argument)
            return len(words) + len(self._constants) - len(fixed) - 1

        self.launches = [(each.function, itemgetter(*map(place, each.arguments))) for each in tape.launches]
        self._accesses = [
            ([*map(place, each.reads)], [*map(place, each.writes)], each.is_product) for each in tape.launches
        ]
        owners: list[object] = [*(None if isinstance(x, SparseInput) else x.address for x in inputs), *kept, *reported]
        self._results = [(owners.index(x[0]), isinstance(x, Array) and x.is_turned) for x in results]
        self._reported = len(reported)

    def _all_words(self, words: list[float], outputs: list[int], scratch: int) -> list[float]:
        words = [*words, *outputs, *[scratch + offset for offset in self._offsets], *self._constants]
        if self._parts:
            words += [words[at] + offset for at, offset in self._parts]
        return words

    def enqueue(self, words: list[float], outputs: list[int], scratch: int = 0) -> None:
        if self.scratch and not scratch:
            held = cupy.cuda.alloc(self.scratch)  # the pool gives it out again only to later work on this stream
            scratch = held.ptr
        words = self._all_words(words, outputs, scratch)
        for function, pick in self.launches:
            function(*pick(words))

    def bound(self, words: list[float], outputs: list[int], scratch: int) -> Iterator[Launch]:
        """What `enqueue` would launch."""
        words = self._all_words(words, outputs, scratch)
        for (function, pick), (reads, writes, is_product) in zip(self.launches, self._accesses, strict=True):
            yield Launch(function, pick(words), [words[at] for at in reads], [words[at] for at in writes], is_product)

    def sparse_words(self, inputs: Sequence[Any]) -> list[float]:
        """They follow those of the other inputs."""
        matrices = (inputs[position].T if is_turned else inputs[position] for position, is_turned in self._sparse)
        return [part.data.ptr for x in matrices for part in (x.indptr, x.indices, x.data)]

    def run(self, inputs: Sequence[Any], words: list[float], enqueue: Callable[..., None]) -> list[Any]:
        if self._sparse:
            words += self.sparse_words(inputs)
        outputs = [cupy.ndarray(shape, order=order) for shape, order in self.outputs]
        enqueue(words, [x.data.ptr for x in outputs])
        values = [*inputs, *outputs]
        if self._reported:
            cupy.cuda.get_current_stream().synchronize()
            values += self._numbers[: self._reported]
        return [values[at].T if is_turned else values[at] for at, is_turned in self._results]


def _words_of(x: Array | Number) -> tuple[Argument, ...]:
    return (x.address,) if isinstance(x, Array) else x


class Taped:
    """Takes numbers and device matrices with cells. It gives the function's results, or None if it is unrecordable."""

    def __init__(self, function: Callable[..., Sequence[Symbol]]) -> None:
        self._function = function
        self._recordings: dict[tuple[Any, ...], Recording | None] = {}

    def __call__(self, *inputs: Any) -> list[Any] | None:
        recording, words = self.bind(inputs)
        return recording.run(inputs, words, recording.enqueue) if recording else None

    def one(self, *inputs: Any) -> Any:
        """The only result of a function that suits any input."""
        results = self(*inputs)
        assert results is not None
        return results[0]

    def bind(self, inputs: Sequence[Any]) -> tuple[Recording | None, list[float]]:
        layouts: list[Any] = [cupy.cuda.runtime.getDevice()]
        words: list[float] = []
        for x in inputs:
            if type(x) is cupy.ndarray:
                layouts += x.shape, x.strides
                words.append(x.data.ptr)
            elif type(x) is float:
                layouts.append(None)
                words += 0, x
            else:
                layouts += x.shape, x.nnz.bit_length()
        try:
            return self._recordings[key := tuple(layouts)], words
        except KeyError:
            if len(self._recordings) == _MOST_LAYOUTS:
                del self._recordings[next(iter(self._recordings))]
        return self._recordings.setdefault(key, self._record(inputs)), words

    def _record(self, inputs: Sequence[Any]) -> Recording | None:
        tape, symbols = Tape(), [_symbol(at, x) for at, x in enumerate(inputs)]
        try:
            results = self._function(tape, *symbols)
            if not all(isinstance(x, Array) or x[0] in tape.reports for x in results):
                raise Unrecordable
            return Recording(tape, symbols, results)
        except Unrecordable:
            return None


def _symbol(position: int, x: Any) -> Symbol:
    if type(x) is cupy.ndarray:
        return Array(TapeSlot(), StridedView.of(x.shape, x.strides))
    if type(x) is float:
        return Number(TapeSlot(), TapeSlot("d"))
    return sparse_input(position, x.shape, x.nnz.bit_length())
