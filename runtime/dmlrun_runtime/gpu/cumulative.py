"""Running sums, products and extremes on the device."""

from __future__ import annotations

from math import isqrt

import cupy

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import AggregateOp
from dmlrun_runtime.core.values import Dense, Value, is_sparse
from dmlrun_runtime.gpu import launching
from dmlrun_runtime.gpu.csr import GpuMatrix

_SHORTEST_CHUNK = 16
_LEFT_SPARSE_FROM = 2**24  # cells, of which fewer than one in a hundred are stored
_PHASES = _TOTALS, _CARRIES, _CELLS = range(3)


def accumulate(op: AggregateOp, x: GpuMatrix) -> Value:
    reducer, cells = op.fold.reducer, x.shape[0] * x.shape[1]
    if (reducer == "SUM_PROD" and x.shape[1] != 2) or (is_sparse(x) and cells > max(_LEFT_SPARSE_FROM, 100 * x.nnz)):
        return NotImplemented
    x = storage.dense(x)
    return down(reducer, x) if op.direction == "col" else down(reducer, x.T).T


def down(reducer: str, x: Dense) -> Dense:
    """Chunks of rows are folded side by side. A product that then overflows or cancels elsewhere than it would in
    turn is computed again, in one chunk.
    """
    rows, cols = len(x), 1 if reducer == "SUM_PROD" else x.shape[1]
    name = f"scan_{launching.fold_type(reducer)}"
    out: Dense = cupy.empty((rows, cols))

    def scan(length: int) -> Dense:
        chunks = -(-rows // length)
        parts, strayed = cupy.empty(2 * chunks * cols), cupy.zeros(1)
        arguments = x, *launching.steps_of(x), rows, cols, length, chunks, parts, out, strayed
        for phase in _PHASES if chunks > 1 else [_CELLS]:
            launching.launch("scan.cu", name, cols * (1 if phase == _CARRIES else chunks), phase, *arguments)
        return strayed  # type: ignore[no-any-return]

    length = max(_SHORTEST_CHUNK, isqrt(rows), -(-rows * cols // launching.BUSY_THREADS))
    strayed = scan(length)
    if "PROD" in reducer and length < rows and strayed[0]:
        scan(rows)
    return out
