"""Coordinate descent on the non-negative least squares problems of a factor's rows, which share one Gram matrix."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime import parallel
from dmlrun_runtime.errors import ShapeError
from dmlrun_runtime.native.formulas import maximum
from dmlrun_runtime.native.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.native.primitives import LANES, Array, fma, gather, lane_numbers, lanes, load, store
from dmlrun_runtime.values import Dense, size_text

_SECONDS_SAVED_PER_CELL = 5e-9
_SECONDS_SAVED_PER_COLUMN = 4e-6


def descend(start: Dense, targets: Dense, gram: Dense, sweeps: int) -> Dense:
    """Each row w lowers `w . gram . w / 2 - w . target` over w >= 0. A cell with 0 on the diagonal stays."""
    rows, rank = start.shape
    if targets.shape != start.shape or gram.shape != (rank, rank):
        sizes = ", ".join(map(size_text, (start, targets, gram)))
        raise ShapeError(f"coordinate descent needs two n x k matrices and one of k x k, found {sizes}")
    # A step sets a cell to max(0, target * scale + w . weights), where its own weight is 0.
    is_used = gram.diagonal() > 0
    scales = is_used / np.where(is_used, gram.diagonal(), 1.0)
    weights = np.ascontiguousarray(-gram * scales[:, None])
    np.fill_diagonal(weights, ~is_used)
    if _sweep.pays(sweeps * rank * (rows * _SECONDS_SAVED_PER_CELL + _SECONDS_SAVED_PER_COLUMN)):
        out = np.empty(start.shape)
        split = parallel.split(-(-rows // LANES), start.size * (2 + sweeps * rank / LANES))
        space = [PerPart(split, rank * LANES) for _ in range(2)]
        _sweep(split, *map(np.ascontiguousarray, (start, targets)), scales, weights, rows, rank, sweeps, *space, out)
        return out
    columns, scaled = start.T.copy(), (targets * scales).T
    for k in [*range(rank)] * sweeps:
        np.maximum(scaled[k] + weights[k] @ columns, 0.0, out=columns[k])
    return columns.T.copy()


@parallel_loop
def _sweep(
    first: int, last: int, start: Array, targets: Array, scales: Array, weights: Array, rows: int, rank: int,
    sweeps: int, cells: Array, scaled: Array, out: Array,
) -> None:  # fmt: skip
    """Each lane is a row, as the steps within one row must wait for one another."""
    for top in range(first * LANES, last * LANES, LANES):
        for k in range(rank):
            positions = (top + lane_numbers()) * rank + k
            store(cells, k * LANES, gather(start, positions, rows - top))
            store(scaled, k * LANES, gather(targets, positions, rows - top) * scales[k])
        for _ in range(sweeps):
            for k in range(rank):
                even, odd = load(scaled, k * LANES), lanes(0.0)
                for j in range(0, rank - 1, 2):
                    even = fma(weights[k * rank + j], load(cells, j * LANES), even)
                    odd = fma(weights[k * rank + j + 1], load(cells, (j + 1) * LANES), odd)
                if rank % 2 == 1:
                    even = fma(weights[k * rank + rank - 1], load(cells, (rank - 1) * LANES), even)
                store(cells, k * LANES, maximum(even + odd, lanes(0.0)))
        for row in range(min(LANES, rows - top)):
            for k in range(rank):
                out[(top + row) * rank + k] = cells[k * LANES + row]
