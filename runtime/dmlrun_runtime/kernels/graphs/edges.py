"""An adjacency matrix as lists of edges."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, describe, is_sparse


class Edges(NamedTuple):
    """As in a CSR array, but a small graph needs no SciPy. One whose weight is 0 is stored, and is no edge."""

    nodes: int
    starts: Any
    targets: Any
    weights: Dense

    @classmethod
    def of(cls, graph: Matrix) -> Edges:
        nodes = graph.shape[0]
        if graph.shape[1] != nodes:
            raise ShapeError(f"a graph needs a square adjacency matrix, found {describe(graph)}")
        if is_sparse(graph):
            x = graph.tocsr()
            return cls(nodes, *map(np.ascontiguousarray, (x.indptr, x.indices, x.data)))
        cells = graph.ravel()
        (places,) = (cells != 0).nonzero()
        starts = places.searchsorted(np.arange(nodes + 1) * nodes)
        return cls(nodes, starts, places - np.repeat(np.arange(nodes) * nodes, np.diff(starts)), cells[places])

    def without_zeros(self) -> Edges:
        if self.weights.all():
            return self
        (kept,) = self.weights.nonzero()
        return Edges(self.nodes, kept.searchsorted(self.starts), self.targets[kept], self.weights[kept])
