"""A sparse matrix as runs of equal cells along its rows, for work in which a stretch of zeros counts as one."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Dense, Matrix, Sparse


class Runs(NamedTuple):
    """The runs cover every cell, in row order. No run goes past the end of its row."""

    starts: Any  # as row * columns + column
    values: Dense
    shape: tuple[int, int]

    def rows(self) -> Any:
        return self.starts // self.shape[1]

    def matrix(self) -> Matrix:
        rows, cols = self.shape
        lengths, is_set = np.diff(self.starts, append=rows * cols), self.values != 0
        count = int(lengths[is_set].sum())
        if not storage.prefers_sparse(rows, cols, count):
            memory.require_dense(rows, cols)
            return np.repeat(self.values, lengths).reshape(rows, cols)
        memory.require(count * 32, f"a {rows}x{cols} matrix with {count:,} non-zeros")
        starts, lengths = self.starts[is_set], lengths[is_set]
        before = np.append(0, np.cumsum(lengths))
        indices = np.arange(count) + np.repeat(starts % cols - before[:-1], lengths)
        pointers = before[np.searchsorted(starts, np.arange(rows + 1, dtype=np.int64) * cols)]
        return storage.sparse((np.repeat(self.values[is_set], lengths), indices, pointers), self.shape)


def runs_of(x: Sparse) -> Runs:
    """A run for each stored cell, and one for each gap. `x` must have cells."""
    rows, cols = x.shape
    stored = storage.stored_rows(x).astype(np.int64) * cols + x.indices
    edges = np.concatenate([np.arange(rows + 1, dtype=np.int64) * cols, stored, stored + 1])
    edges.sort(kind="stable")  # which merges the three ascending parts
    starts = edges[:-1][edges[:-1] != edges[1:]]
    values = np.zeros(len(starts))
    values[np.searchsorted(starts, stored)] = x.data
    return Runs(starts, values, (rows, cols))
