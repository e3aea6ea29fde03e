"""Gathers the rows that share a key into one row."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import Array, prefetch
from dmlrun_runtime.kernels.distinct.values import first_appearances
from dmlrun_runtime.kernels.layout.columns import Contiguous, column_of, require_column
from dmlrun_runtime.kernels.relations.keys import AHEAD, KeyTable


def group_rows(x: Matrix, column: int) -> Matrix:
    """A row for each key, in order of appearance: the key, the other cells of its rows, and zeros to fill up."""
    require_column(x, column, "group")
    (rows, cols), cells = x.shape, np.ascontiguousarray(column_of(x, column))
    keys = first_appearances(cells)
    labels = KeyTable(keys).label(Contiguous.of(cells.reshape(-1, 1)), 1)
    shape = len(keys), 1 + int(labels.sizes.max()) * (cols - 1)
    memory.require_shape(*shape)
    if is_sparse(x) or storage.prefers_sparse(*shape, x.size):
        (starts, members), ranks = labels.members(), np.empty(rows, np.int64)
        ranks[members[:-1]] = np.arange(rows) - starts[:-1].repeat(labels.sizes)
        return _scattered(storage.sparse(x), column, keys, labels.groups - 1, ranks, shape)
    memory.require_dense(*shape)
    out, chunks, ranks = np.zeros(shape), labels.chunks, labels.before
    out[:, 0] = keys
    grouped = rows, labels.groups, ranks, ranks.shape[1]
    _write_rows.run(4 * x.size, chunks, chunks.length, *grouped, *Contiguous.of(x), cols, column - 1, out, shape[1])
    return out


def _scattered(x: Any, column: int, keys: Dense, groups: Any, ranks: Any, shape: tuple[int, int]) -> Matrix:
    others = x.indices != column - 1
    rows, cols = storage.stored_rows(x)[others], x.indices[others]
    places = ranks[rows] * (x.shape[1] - 1) + cols + (cols < column)
    (named,) = keys.nonzero()
    at = np.concatenate([named, groups[rows]]), np.concatenate([np.zeros_like(named), places])
    return storage.settle(storage.sparse((np.concatenate([keys[named], x.data[others]]), at), shape))


@parallel_loop
def _write_rows(
    first: int, last: int, chunks: int, rows: int, groups: Array, ranks: Array, stride: int,
    x: Array, row_step: int, col_step: int, cols: int, key: int, out: Array, width: int,
) -> None:  # fmt: skip
    for chunk in range(first, last):
        mine = chunk * stride
        for row in range(rows * chunk // chunks, rows * (chunk + 1) // chunks):
            soon, group = groups[min(row + AHEAD, rows - 1)], groups[row]
            prefetch(out, (soon - 1) * width + (ranks[mine + soon] + 1) * (cols - 1))
            target = (group - 1) * width + 1 + ranks[mine + group] * (cols - 1)
            ranks[mine + group] += 1
            for col in range(cols - 1):
                out[target + col] = x[row * row_step + (col + int(col >= key)) * col_step]
