"""Coordinate descent on the non-negative least squares problems of a factor's rows, which share one Gram matrix."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import buffers, parallel, rates
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, size_text
from dmlrun_runtime.jit.formulas import maximum
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, lanes
from dmlrun_runtime.jit.registers import STRIP, load_strip, store_strip

_ROWS = STRIP  # that descend together
_MOST_SWEEPS = 1000  # in one call, which Ctrl-C cannot stop


def descend(start: Dense, targets: Dense, gram: Dense, sweeps: int) -> Dense:
    """Each row w lowers `w . gram . w / 2 - w . target` over w >= 0. A cell with 0 on the diagonal stays."""
    rows, rank = start.shape
    if targets.shape != start.shape or gram.shape != (rank, rank):
        sizes = ", ".join(map(size_text, (start, targets, gram)))
        raise ShapeError(f"coordinate descent needs two n x k matrices and one of k x k, found {sizes}")
    if not 0 <= sweeps <= _MOST_SWEEPS:
        raise ArgumentError(f"coordinate descent takes 0 to {_MOST_SWEEPS} sweeps at a time, not {sweeps}")
    # A step sets a cell to max(0, target * scale + w . weights), where its own weight is 0.
    is_used = gram.diagonal() > 0
    scales = is_used / np.where(is_used, gram.diagonal(), 1.0)
    weights = np.ascontiguousarray(-gram * scales[:, None])
    np.fill_diagonal(weights, ~is_used)
    if _sweep.should_compile(sweeps * rank * (rows * 5 * rates.CELL + 2 * rates.NUMPY_CALL)):
        out = buffers.empty(start.shape)
        split = parallel.split(-(-rows // _ROWS), start.size * (2 + sweeps * rank / LANES))
        space = [PerPart(split, rank * _ROWS) for _ in range(2)]
        _sweep(split, *map(np.ascontiguousarray, (start, targets)), scales, weights, rows, rank, sweeps, *space, out)
        return out
    columns, scaled, terms = start.T.copy(), (targets * scales).T, np.empty((rank + 1, rows))
    for k in [*range(rank)] * sweeps:
        # In the order of the native loop, so that a seeded call repeats exactly whichever of them runs.
        terms[0] = scaled[k]
        np.multiply(weights[k, :, None], columns, out=terms[1:])
        np.maximum(terms.sum(axis=0) if rows > 1 else terms.cumsum()[-1:], 0.0, out=columns[k])
    return columns.T.copy()


@parallel_loop
def _sweep(
    first: int, last: int, start: Array, targets: Array, scales: Array, weights: Array, rows: int, rank: int,
    sweeps: int, cells: Array, scaled: Array, out: Array,
) -> None:  # fmt: skip
    """Each lane is a row, as the steps within one row must wait for one another."""
    for top in range(first * _ROWS, last * _ROWS, _ROWS):
        for row in range(_ROWS):
            source = min(top + row, rows - 1) * rank
            for k in range(rank):
                cells[k * _ROWS + row], scaled[k * _ROWS + row] = start[source + k], targets[source + k] * scales[k]
        for _ in range(sweeps):
            for k in range(rank):
                a, b, c, d = load_strip(scaled, k * _ROWS, STRIP)
                for j in range(rank):
                    weight = weights[k * rank + j]
                    p, q, r, s = load_strip(cells, j * _ROWS, STRIP)
                    a, b, c, d = a + weight * p, b + weight * q, c + weight * r, d + weight * s
                zero = lanes(0.0)
                clipped = maximum(a, zero), maximum(b, zero), maximum(c, zero), maximum(d, zero)
                store_strip(cells, k * _ROWS, clipped, STRIP)
        for row in range(min(_ROWS, rows - top)):
            for k in range(rank):
                out[(top + row) * rank + k] = cells[k * _ROWS + row]
