"""Runs the recording of a loop's body again and again, with the host only giving each iteration its numbers.

A value that one iteration leaves to the next has two places, which take turns. So every address repeats, and a few
iterations make one graph.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import cupy

from dmlrun_runtime.gpu.graphs import Graph
from dmlrun_runtime.gpu.pieces import MOST_PIECES, Pieces
from dmlrun_runtime.gpu.recordings import Recording
from dmlrun_runtime.gpu.tapes import Array, Launch

_UNROLLED = 2  # iterations in a graph; an even number, so that it ends in the places where it began
_MOST_SCRATCH_TO_REPEAT = 2**24  # bytes
_GRAPH_FROM = 32  # iterations


class Body(NamedTuple):
    """The recording's inputs are matrices and then numbers, and its results are all new arrays."""

    recording: Recording
    carried: dict[int, int]  # for an input, the result that takes its place in the next iteration
    updated: Sequence[int]  # the inputs that it writes to
    same_patterns: Sequence[tuple[int, int]]  # sparse inputs that it takes to store the same cells


def iterate(body: Body, numbers: Iterator[list[float]], most: int, *given: Any) -> tuple[Any, ...] | None:
    """Runs an iteration for each list of `numbers`, of which there are from 1 to `most`.

    An input that the body does not read may be None. It gives the updated inputs, which are copies, and then the last
    results. None if the inputs do not suit the body.
    """
    recording = body.recording
    if not all(given[a].shares_pattern_with(given[b]) for a, b in body.same_patterns):
        return None
    inputs = [_as_recorded(x, recording.inputs[at], at in body.updated) for at, x in enumerate(given)]
    turns = [[cupy.ndarray(shape) for shape, _ in recording.outputs]]
    turns.append([cupy.ndarray(x.shape) if at in body.carried.values() else x for at, x in enumerate(turns[0])])
    addresses = [[x.data.ptr for x in outputs] for outputs in turns]
    scratch, sparse = cupy.cuda.alloc(recording.scratch), recording.sparse_words(inputs)

    def words_after(outputs: list[Any] | None) -> list[float]:
        current = (outputs[body.carried[at]] if outputs and at in body.carried else x for at, x in enumerate(inputs))
        return [
            0 if x is None else x.data.ptr
            for x, symbol in zip(current, recording.inputs, strict=False)
            if isinstance(symbol, Array)
        ]

    words, turn = [words_after(turns[1]), words_after(turns[0])], 0

    def launch(matrices: list[float], row: list[float]) -> None:
        nonlocal turn
        given = [word for number in row for word in (0, number)]
        recording.enqueue([*matrices, *given, *sparse], addresses[turn], scratch.ptr)
        turn = 1 - turn

    first = next(numbers)
    launch(words_after(None), first)  # it also loads the kernels, which a capture must not
    rows = [*islice(numbers, _UNROLLED)]
    if most >= _GRAPH_FROM and len(rows) == _UNROLLED:
        steps = [(words[(turn + n) % 2], addresses[(turn + n) % 2]) for n in range(_UNROLLED)]
        unrolled = _Unrolled(recording, steps, len(first), sparse, scratch)
        while len(rows) == _UNROLLED:
            unrolled.launch([number for row in rows for number in row])
            rows = [*islice(numbers, _UNROLLED)]
    for row in chain(rows, numbers):
        launch(words[turn], row)
    return *(inputs[at] for at in body.updated), *turns[1 - turn]


class _Unrolled:
    """Iterations as one graph. `steps` has the addresses of each one's dense inputs, and of its results."""

    def __init__(
        self,
        recording: Recording,
        steps: Sequence[tuple[list[float], list[int]]],
        count: int,
        sparse: list[float],
        scratch: Any,
    ) -> None:
        # The numbers go as a kernel's arguments, as a copy from the host would wait for the last replay.
        starts = range(0, count * len(steps), MOST_PIECES)
        self._numbers = [(start, Pieces("stage", [0] * min(MOST_PIECES, starts.stop - start))) for start in starts]
        places = (address for _, pieces in self._numbers for address in pieces.addresses)
        apart = recording.scratch <= _MOST_SCRATCH_TO_REPEAT  # an iteration may then start before the last has ended
        self._rooms = [cupy.cuda.alloc(recording.scratch) if n and apart else scratch for n in range(len(steps))]
        launches: list[Launch] = []
        for (inputs, results), room in zip(steps, self._rooms, strict=True):
            held = [word for address in islice(places, count) for word in (address, 0.0)]
            launches += recording.bound([*inputs, *held, *sparse], results, room.ptr)
        self._graph = Graph(launches)

    def launch(self, numbers: list[float]) -> None:
        for start, pieces in self._numbers:
            pieces.copy(numbers[start : start + MOST_PIECES])
        self._graph.launch()


def _as_recorded(x: Any, symbol: object, is_updated: bool) -> Any:
    if x is None or not isinstance(symbol, Array):
        return x
    if type(x) is float:
        return cupy.full((1, 1), x)
    if symbol.view.is_packed():
        return x.copy() if is_updated else cupy.ascontiguousarray(x)
    return cupy.ascontiguousarray(x.T).T
