"""Replays a recording as one CUDA graph, where launching its kernels would take longer than running them.

A graph's addresses are fixed. So it has its own copy of each output, each number and each input that moves between
calls, and one kernel before it and one after it copy those.
"""

from __future__ import annotations

import cupy

from dmlrun_runtime.gpu.graphs import Graph
from dmlrun_runtime.gpu.pieces import MOST_PIECES, Pieces
from dmlrun_runtime.gpu.recordings import Recording
from dmlrun_runtime.gpu.tapes import Array, Number

CALLS_BEFORE_CAPTURE = 12  # which together lose about as much time as a capture takes
_MOST_CAPTURES = 4
_MOST_SCRATCH = 2**24  # bytes, which a graph holds to the end of the run
_LAUNCHES_PER_PRODUCT = 2  # besides its own, that a call of cuBLAS takes as long as
_OWN_LAUNCHES = 4  # that a replay takes as long as
_CELLS_PER_LAUNCH = 2**17  # that the device copies in the time of one


def launches_saved(recording: Recording) -> int:
    saved = len(recording.launches) + _LAUNCHES_PER_PRODUCT * recording.products - _OWN_LAUNCHES
    return saved if recording.scratch <= _MOST_SCRATCH else 0


class Replayer:
    """Stands in for `Recording.enqueue`, on one stream."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._graph: _Staged | None = None
        self._calls = 0
        self._last: list[float] = []
        self._moving: set[int] = set()  # the words that have changed

    def enqueue(self, words: list[float], outputs: list[int]) -> None:
        if self._graph and self._graph.replay(words, outputs):
            return
        self._graph = None
        self._recording.enqueue(words, outputs)
        self._calls += 1
        if self._calls <= CALLS_BEFORE_CAPTURE * _MOST_CAPTURES:
            self._moving.update(at for at, last in enumerate(self._last) if words[at] != last)
            self._last = words
            if self._calls % CALLS_BEFORE_CAPTURE == 0:
                self._graph = self._captured(words)

    def _captured(self, words: list[float]) -> _Staged | None:
        staged: dict[int, int] = {}  # the cells at each word, or 0 for a number
        at = 0
        for x in self._recording.inputs:
            if isinstance(x, Number):
                staged[at + 1] = 0
            elif isinstance(x, Array) and at in self._moving and (x.view.is_packed() or x.view.is_packed("F")):
                staged[at] = x.view.rows * x.view.cols
            at += 2 if isinstance(x, Number) else isinstance(x, Array)
        outputs = [rows * cols for (rows, cols), _ in self._recording.outputs]
        is_quicker = sum(staged.values()) + sum(outputs) < _CELLS_PER_LAUNCH * launches_saved(self._recording)
        fits = self._moving <= staged.keys() and max(len(staged), len(outputs)) <= MOST_PIECES
        return _Staged(self._recording, words, staged, outputs) if is_quicker and fits else None


class _Staged:
    def __init__(self, recording: Recording, words: list[float], staged: dict[int, int], outputs: list[int]) -> None:
        self._fixed = [(at, word) for at, word in enumerate(words) if at not in staged]
        self._staged = [*staged]
        self._before, self._after = Pieces("stage", [*staged.values()]), Pieces("unstage", outputs)
        self._scratch = cupy.cuda.alloc(recording.scratch)
        words = words.copy()
        for (at, cells), address in zip(staged.items(), self._before.addresses, strict=True):
            words[at if cells else at - 1] = address
        self._graph = Graph(recording.bound(words, self._after.addresses, self._scratch.ptr))

    def replay(self, words: list[float], outputs: list[int]) -> bool:
        """False if an input has moved that it took to be fixed."""
        for at, word in self._fixed:
            if words[at] != word:
                return False
        self._before.copy([words[at] for at in self._staged])
        self._graph.launch()
        self._after.copy(outputs)
        return True
