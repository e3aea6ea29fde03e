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
        writers: dict[object, list[int]] = defaultdict(list)
        readers: dict[object, list[int]] = defaultdict(list)
        workspaces = cycle(self._workspaces)
        for function, arguments, reads, writes, is_product in launches:
            if is_product:
                workspace = next(workspaces).ptr
                arguments, writes = (*arguments, workspace), (*writes, workspace)
            earlier = [node for at in (*reads, *writes) for node in writers[at]]
            earlier += [node for at in writes for node in readers.pop(at, ())]
            driver.capture_after([*dict.fromkeys(earlier)])
            function(*arguments)
            nodes = driver.last_captured()
            for at in reads:
                readers[at] += nodes
            writers.update(dict.fromkeys(writes, nodes))

    def launch(self) -> None:
        self._graph.launch()
