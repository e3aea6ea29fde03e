"""Joins sparse matrices. To append a small one to a large one costs about as much as the small one."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Matrix, Sparse
from dmlrun_runtime.kernels.layout import headroom, sparse_moves
from dmlrun_runtime.kernels.layout.deferred import deferred, is_csr

_PART_OVERHEAD = 128  # in stored cells, for the objects of a matrix
_WAITING_SHARE = 4  # how many times its own size a matrix may spend on the row pointers of parts that wait


class _SideBySide:
    """Parts that wait to be joined, since a new column moves all of a CSR matrix. One may itself be waiting."""

    def __init__(self, parts: Sequence[Sparse], stored: int) -> None:
        self.parts, self.stored = parts, stored
        self.overhead: int = sum(
            waiting.overhead if (waiting := _waiting(part)) else _PART_OVERHEAD + len(part.indptr) for part in parts
        )

    def build(self) -> Sparse:
        found, stack = [], [*reversed(self.parts)]
        while stack:
            if waiting := _waiting(part := stack.pop()):
                stack += reversed(waiting.parts)
            else:
                found.append(part)
        return sparse_moves.joined(found, True)


def _waiting(x: Matrix) -> _SideBySide | None:
    return pending if isinstance(pending := getattr(x, "pending", None), _SideBySide) else None


def _stored(x: Matrix) -> int:
    if not is_csr(x):
        return int(np.count_nonzero(x))
    return waiting.stored if (waiting := _waiting(x)) else len(x.data)


def joined(parts: Sequence[Matrix], by_column: bool, shape: tuple[int, int]) -> Sparse | None:
    """Returns None if the result should be dense."""
    if not storage.prefers_sparse(*shape, stored := sum(map(_stored, parts))):
        return None
    memory.require(12 * stored, f"a sparse {shape[0]}x{shape[1]} matrix")
    blocks = [x if is_csr(x) else storage.sparse(x) for x in parts]
    axis = int(by_column)
    if 4 * max(x.shape[axis] for x in blocks) < 3 * shape[axis] or max(stored, *shape) > memory.MAX_DIMENSION:
        return sparse_moves.joined(blocks, by_column)
    if not by_column:
        return _stacked(blocks, shape)
    pending = _SideBySide(blocks, stored)
    is_wasteful = pending.overhead > _WAITING_SHARE * (stored + 8 * shape[0]) + storage.SPARSE_FROM
    return pending.build() if is_wasteful else deferred(shape, pending)


def _stacked(parts: Sequence[Sparse], shape: tuple[int, int]) -> Sparse:
    index = max(parts, key=lambda x: x.shape[0]).indices.dtype
    starts, stored = [parts[0].indptr.astype(index, copy=False)], len(parts[0].data)
    for part in parts[1:]:
        starts.append(np.add(part.indptr[1:], stored, dtype=index))
        stored += len(part.data)
    data = headroom.joined([x.data for x in parts], 0)
    indices = headroom.joined([x.indices.astype(index, copy=False) for x in parts], 0)
    return storage.from_arrays(data, indices, headroom.joined(starts, 0), shape)
