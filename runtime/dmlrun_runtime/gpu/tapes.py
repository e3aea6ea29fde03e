"""Records the launches of a function once for each layout of its inputs, so that later calls only allocate and launch.

The function takes a `Tape` and symbols for its inputs, and gives symbols for its results. Its temporaries share one
allocation, and a number that one kernel finds reaches the next without coming to the host.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

import cupy
import numpy as np

from dmlrun_runtime import memory
from dmlrun_runtime.gpu import launching
from dmlrun_runtime.gpu.driver import Launcher
from dmlrun_runtime.gpu.views import Misfit, View

_MOST_TEMPORARY = 2**28  # bytes; they all live to the end, and more work than this hides the host's time anyway
_MOST_REPORTED = 512  # numbers
_MOST_LAYOUTS = 64
_ALIGNMENT = 256


class Slot:
    """An argument that is known only when the tape runs: an address, or with the letter d a number."""

    def __init__(self, letter: str = "P", base: Slot | None = None, offset: int = 0) -> None:
        """An address may lie `offset` bytes past another."""
        self.letter = letter
        self.root: Slot = base.root if base else self
        self.offset: int = base.offset + offset if base else 0


NOWHERE = Slot()  # the null address


class Array(NamedTuple):
    address: Slot
    view: View
    is_turned: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.view[:2]

    @property
    def T(self) -> Array:
        return Array(self.address, self.view.T, not self.is_turned)

    def part(self, top: int, left: int, rows: int, cols: int) -> Array:
        """A view, which cannot be a result."""
        _, _, down, across = self.view
        address = Slot(base=self.address, offset=8 * (top * down + left * across))
        return Array(address, View.of((rows, cols), (8 * down, 8 * across)))


class SparseInput(NamedTuple):
    position: int
    shape: tuple[int, int]
    stored: int  # within a factor of two
    is_turned: bool = False

    @property
    def T(self) -> SparseInput:
        return SparseInput(self.position, self.shape[::-1], self.stored, not self.is_turned)


class Number(NamedTuple):
    """A kernel reads it at `address`, or where that is null takes `value`."""

    address: Slot
    value: Slot | float


Symbol: TypeAlias = Array | SparseInput | Number
Argument: TypeAlias = Slot | float


class Tape:
    """A dry one compiles nothing and cannot run. It tells whether work can be recorded, and in how many launches."""

    def __init__(self, is_dry: bool = False) -> None:
        self._is_dry = is_dry
        self.launches: list[tuple[Callable[..., None], tuple[Argument, ...]]] = []
        self.arrays: dict[Slot, tuple[tuple[int, int], str]] = {}  # the shape and the order
        self.spaces: dict[Slot, int] = {}  # bytes
        self.reports: dict[Slot, Slot] = {}  # for a total's place on the device, its second one
        self.sparse: dict[tuple[int, bool], tuple[Slot, ...]] = {}
        self.workspace = Slot()  # cuBLAS's

    def array(self, rows: int, cols: int, order: str = "C") -> Array:
        memory.require_dense(rows, cols)
        self.arrays[address := Slot()] = (rows, cols), order
        return Array(address, View.packed(rows, cols, order))

    def space(self, cells: int) -> Slot:
        self.spaces[address := Slot()] = 8 * cells
        return address

    def total(self) -> tuple[Number, Slot]:
        """A kernel writes it at both addresses. If it is a result, the second is on the host."""
        self.reports[address := self.space(1)] = report = Slot()
        return Number(address, 0.0), report

    def parts_of(self, x: SparseInput) -> tuple[Slot, ...]:
        """The addresses of its rows' starts, its columns and its values."""
        return self.sparse.setdefault((x.position, x.is_turned), (Slot(), Slot(), Slot()))

    def temporaries(self, results: Collection[Slot]) -> dict[Slot, int]:
        """The bytes of each other array. Raises Misfit if they are too many."""
        sizes = {at: 8 * rows * cols for at, ((rows, cols), _) in self.arrays.items() if at not in results}
        if sum(sizes.values()) > _MOST_TEMPORARY:
            raise Misfit
        return sizes

    def kernel(self, source: str, name: str) -> Any:
        return None if self._is_dry else launching.kernel(source, name)

    def kernel_in(self, file: str, name: str) -> Any:
        return self.kernel(launching.source_of(file), name)

    def call(self, function: Callable[..., None], *arguments: Argument) -> None:
        self.launches.append((function, arguments))

    def launch(self, kernel: Any, blocks: int, arguments: Sequence[Argument], sizes: Sequence[int]) -> None:
        letters = "".join(each.letter if isinstance(each, Slot) else "d" for each in arguments)
        self.call(kernel and partial(Launcher(kernel, letters, sizes).launch, blocks), *arguments)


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
            raise Misfit
        spaces, self._offsets, self.scratch = tape.temporaries(kept) | tape.spaces, [], 0
        for size in spaces.values():
            self._offsets.append(self.scratch)
            self.scratch += -(-size // _ALIGNMENT) * _ALIGNMENT
        self._sparse = [*tape.sparse]
        self.products = sum(tape.workspace in arguments for _, arguments in tape.launches)
        mailbox, self._numbers = _mailbox()
        fixed = {NOWHERE: 0} | {tape.reports[total]: mailbox + 8 * n for n, total in enumerate(reported)}
        words: list[Argument] = [word for x in inputs if not isinstance(x, SparseInput) for word in _words_of(x)]
        words += [*(slot for parts in tape.sparse.values() for slot in parts), *kept, *spaces, tape.workspace, *fixed]
        places = {word: at for at, word in enumerate(words)}
        places |= {report: places[total] for total, report in tape.reports.items() if total not in reported}
        parts = {x for _, arguments in tape.launches for x in arguments if isinstance(x, Slot) and x.root is not x}
        self._parts = [(places[part.root], part.offset) for part in parts]
        places |= {part: -1 - at for at, part in enumerate(reversed([*parts]))}
        self._constants: list[float] = [*fixed.values()]

        def place(argument: Argument) -> int:
            if isinstance(argument, Slot):
                return places[argument]
            self._constants.append(argument)
            return len(words) + len(self._constants) - len(fixed) - 1

        self.launches = [(function, itemgetter(*map(place, arguments))) for function, arguments in tape.launches]
        owners: list[object] = [*(None if isinstance(x, SparseInput) else x.address for x in inputs), *kept, *reported]
        self._results = [(owners.index(x[0]), isinstance(x, Array) and x.is_turned) for x in results]
        self._reported = len(reported)

    def enqueue(self, words: list[float], outputs: list[int], scratch: int = 0, workspace: int = 0) -> None:
        if self.scratch and not scratch:
            held = cupy.cuda.alloc(self.scratch)  # the pool gives it out again only to later work on this stream
            scratch = held.ptr
        words = [*words, *outputs, *[scratch + offset for offset in self._offsets], workspace, *self._constants]
        if self._parts:
            words += [words[at] + offset for at, offset in self._parts]
        for function, pick in self.launches:
            function(*pick(words))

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
    """Takes numbers and device matrices with cells. It gives the function's results, or None if that raised Misfit."""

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
                raise Misfit
            return Recording(tape, symbols, results)
        except Misfit:
            return None


def _symbol(position: int, x: Any) -> Symbol:
    if type(x) is cupy.ndarray:
        return Array(Slot(), View.of(x.shape, x.strides))
    if type(x) is float:
        return Number(Slot(), Slot("d"))
    return sparse_input(position, x.shape, x.nnz.bit_length())


def sparse_input(position: int, shape: tuple[int, int], stored_bits: int) -> SparseInput:
    return SparseInput(position, shape, 3 << stored_bits >> 2)
