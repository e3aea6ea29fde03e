"""Shortens a tall matrix by Householder reflections, in bands that stay in the cache (TSQR, by Demmel and others)."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from dmlrun_runtime.core import buffers, parallel
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.kernels.linalg import lapack

T = TypeVar("T")

_BAND_CELLS = 2**16
_LEAST_ASPECT = 8  # rows of a band for each column
_BLOCK = 64  # columns that LAPACK may take together


def _bands(rows: int, cols: int) -> int:
    return (rows - cols) // max(_BAND_CELLS // cols, _LEAST_ASPECT * cols)


def is_tall(rows: int, cols: int) -> bool:
    return cols > 0 and _bands(rows, cols) >= 2


class Shortened:
    """Some tall matrices side by side, as `Q %*% short`, where Q has orthonormal columns.

    `short` has their top rows as they are, and then the triangular factor of each band of the others. So it has the
    same R, singular values and least-squares solutions, and Q turns its Householder vectors and its U into theirs.
    """

    def __init__(self, *sides: Dense, keep_q: bool = False) -> None:
        self._rows = rows = len(sides[0])
        self._cols = cols = sum(side.shape[1] for side in sides)
        count = _bands(rows, cols)
        self._ends = [cols + (rows - cols) * at // count for at in range(count + 1)]
        self._vectors = buffers.empty((rows * cols,)) if keep_q else None
        self._scales = np.empty((count, cols))

        def factored(at: int) -> Dense:
            columns, work, first = self._columns(at), np.empty(_BLOCK * cols), 0
            for side in sides:
                columns[first : (first := first + side.shape[1])] = side[self._ends[at] : self._ends[at + 1]].T
            lapack.run("dgeqrf", columns.shape[1], cols, columns, columns.shape[1], self._scales[at], work, len(work))
            return columns[:, :cols].T.copy()

        factors = np.triu(self._each_band(factored)).reshape(-1, cols)
        self.short = np.vstack([np.hstack([side[:cols] for side in sides]), factors])

    def _columns(self, at: int) -> Dense:
        """Gives the space for a band's transpose, which is the band in LAPACK's layout."""
        start, stop = (end * self._cols for end in self._ends[at : at + 2])
        return (np.empty(stop - start) if self._vectors is None else self._vectors[start:stop]).reshape(self._cols, -1)

    def _each_band(self, function: Callable[[int], T]) -> list[T]:
        count, work = len(self._scales), self._rows * self._cols
        with parallel.serial_blas:
            return parallel.map_blocks(lambda band: function(band.start), count, 1, work)

    def lifted(self, x: Dense) -> Dense:
        """Gives `Q %*% x`, which needs `keep_q`. A band's reflections together are `I - V %*% T %*% t(V)`."""
        assert self._vectors is not None
        cols, out = self._cols, buffers.empty((self._rows, x.shape[1]))
        out[:cols] = x[:cols]
        identity, is_stored = np.eye(cols), np.tri(cols, k=-1, dtype=bool).T

        def lift(at: int) -> None:
            columns, top, t = self._columns(at), x[cols * (at + 1) : cols * (at + 2)], np.zeros((cols, cols))
            columns[:, :cols] = np.where(is_stored, columns[:, :cols], identity)
            height = columns.shape[1]
            lapack.run("dlarft", b"F", b"C", height, cols, columns, height, self._scales[at], t, cols)
            band = np.matmul(columns.T, -t.T @ (columns[:, :cols] @ top), out=out[self._ends[at] : self._ends[at + 1]])
            band[:cols] += top

        self._each_band(lift)
        return out
