"""Gives a graph, whose addresses are fixed, the arrays and numbers that change between its replays."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

import cupy

from dmlrun_runtime.gpu import launching
from dmlrun_runtime.gpu.driver import THREADS, Launcher

MOST_PIECES = 24  # as in pieces.cu
_CELLS_PER_BLOCK = 4 * THREADS


class Pieces:
    """Room for several arrays and numbers, and one launch that copies them all.

    The kernel `stage` copies them in, and `unstage` out. A number has 0 `cells`.
    """

    def __init__(self, kernel: str, cells: list[int]) -> None:
        unused = [0] * (MOST_PIECES - len(cells))
        *firsts, self._blocks = accumulate((max(1, -(-each // _CELLS_PER_BLOCK)) for each in cells), initial=0)
        self._room = cupy.cuda.alloc(8 * _CELLS_PER_BLOCK * self._blocks)
        self.addresses = [self._room.ptr + 8 * _CELLS_PER_BLOCK * first for first in firsts]
        fixed = [*unused, *cells, *unused, *firsts, *[self._blocks] * len(unused), self._room.ptr]
        letters = "".join("P" if each else "d" for each in cells)
        self._launcher = Launcher(launching.kernel(launching.source_of("pieces.cu"), kernel), letters, fixed)

    def copy(self, words: Sequence[float]) -> None:
        if words:
            self._launcher.launch(self._blocks, *words)
