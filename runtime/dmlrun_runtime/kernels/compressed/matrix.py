"""The compressed matrix."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import kinds, memory, parallel, storage
from dmlrun_runtime.core.values import Dense, HeldMatrix, Matrix, Sparse, is_sparse

_CACHED_CELLS = 2**16
_SLAB_CELLS, _SLAB_ROWS = 2**20, 1024  # a wide matrix gets more cells, or BLAS would have too few rows


class ColumnGroup(NamedTuple):
    """Columns that are coded together: row `i` of them is `dictionary[codes[i]]`."""

    columns: Any
    dictionary: Dense  # every row of it is used
    codes: Any  # of one or two bytes
    counts: Dense  # how often each code occurs


class CompressedMatrix(HeldMatrix):
    """Coded groups of columns, and in `plain` the columns that coding would not shrink. It never changes."""

    __slots__ = ("groups", "plain", "plain_columns")
    kind = kinds.COMPRESSED

    def __init__(self, groups: Iterable[ColumnGroup], plain: Matrix, plain_columns: Any) -> None:
        self.groups = tuple(groups)
        self.plain = plain
        self.plain_columns = plain_columns  # ascending

    @property
    def shape(self) -> tuple[int, int]:
        return self.plain.shape[0], len(self.plain_columns) + sum(len(group.columns) for group in self.groups)

    @property
    def nbytes(self) -> int:
        plain = (self.plain.data, self.plain.indices, self.plain.indptr) if is_sparse(self.plain) else (self.plain,)
        return sum(array.nbytes for arrays in (*self.groups, plain, (self.plain_columns,)) for array in arrays)

    def arrays(self) -> Iterable[Any]:
        return self.plain, *(group.dictionary for group in self.groups)

    def to_block(self) -> Matrix:
        return self.rows(0, self.shape[0]) if self.groups else self.plain

    def rows(self, start: int, stop: int) -> Matrix:
        """Decompresses a range of rows. It is sparse if the plain columns are."""
        if is_sparse(plain := self.plain):
            return self._sparse_rows(plain, start, stop)
        cols = self.shape[1]
        memory.require_dense(stop - start, cols)
        result = np.empty((stop - start, cols))

        def fill(block: slice) -> None:
            target, source = result[block], slice(start + block.start, start + block.stop)
            target[:, self.plain_columns] = plain[source]
            for group in self.groups:
                target[:, group.columns] = group.dictionary.take(group.codes[source], axis=0)

        parallel.map_blocks(fill, len(result), max(64, _CACHED_CELLS // max(cols, 1)), result.size)
        return result

    def _sparse_rows(self, plain: Sparse, start: int, stop: int) -> Matrix:
        from scipy.sparse import hstack

        parts = [storage.sparse(group.dictionary)[group.codes[start:stop]] for group in self.groups]
        columns = np.concatenate([*(group.columns for group in self.groups), self.plain_columns])
        return storage.settle(hstack([*parts, plain[start:stop]], format="csr")[:, np.argsort(columns)])


def slabs(x: CompressedMatrix) -> list[tuple[int, int]]:
    """Ranges of rows that are small enough to decompress one at a time. There is at least one."""
    rows, cols = x.shape
    stride = max(_SLAB_CELLS // max(cols, 1), min(cols, _SLAB_ROWS)) if x.groups else max(rows, 1)
    return [(start, min(start + stride, rows)) for start in range(0, max(rows, 1), stride)]
