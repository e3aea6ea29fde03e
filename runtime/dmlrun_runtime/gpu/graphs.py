"""Captures launches as a CUDA graph, in which those that share no memory may run side by side."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import cycle

import cupy

from dmlrun_runtime.gpu import blas, driver
from dmlrun_runtime.gpu.tapes import Launch

_WORKSPACES = 4  # and so the products that may run at once


class Graph:
    """The launches must be bound, and their kernels loaded. They do not run as it is made."""

    def __init__(self, launches: Iterable[Launch]) -> None:
        launches = [*launches]
        products = sum(each.is_product for each in launches)
        self._workspaces = [cupy.cuda.alloc(blas.WORKSPACE) for _ in range(min(products, _WORKSPACES))]
        stream = cupy.cuda.Stream(non_blocking=True)  # the default one cannot be captured
        with stream:
            stream.begin_capture()
            try:
                self._capture(launches)
            finally:
                self._graph = stream.end_capture()

    def _capture(self, launches: list[Launch]) -> None:
        """A launch follows the last that wrote to any of its memory, and those that have read what it writes."""
        writers: dict[object, int] = {}
        readers: dict[object, list[int]] = defaultdict(list)
        ancestors: list[set[int]] = []
        ends: list[list[int]] = []  # the last nodes of each launch
        workspaces = cycle(self._workspaces)
        for n, (function, arguments, reads, writes, is_product) in enumerate(launches):
            if is_product:
                workspace = next(workspaces).ptr
                arguments, writes = (*arguments, workspace), (*writes, workspace)
            earlier = {writers[at] for at in (*reads, *writes) if at in writers}
            earlier.update(*(readers.pop(at, ()) for at in writes))
            implied = set[int]().union(*(ancestors[each] for each in earlier))  # each edge would cost time at a replay
            driver.capture_after([node for each in sorted(earlier - implied) for node in ends[each]])
            function(*arguments)
            ancestors.append(earlier | implied)
            ends.append(driver.last_captured())
            for at in reads:
                readers[at].append(n)
            writers.update(dict.fromkeys(writes, n))

    def launch(self) -> None:
        self._graph.launch()
