"""Linear systems and eigenvectors. A singular system is left to the CPU, which knows when SystemDS refuses it."""

from __future__ import annotations

from math import isfinite

import cupy
import cupyx
import numpy as np

from dmlrun_runtime.core.values import Dense, Value
from dmlrun_runtime.gpu import aggregates
from dmlrun_runtime.gpu.recordings import Taped
from dmlrun_runtime.gpu.tapes import Array, Symbol, Tape
from dmlrun_runtime.gpu.views import Unrecordable
from dmlrun_runtime.kernels.linalg.eigen import of_symmetric

_NEARLY_DEPENDENT = 1e-12  # of a column, that it adds to the earlier ones
_MOST_CELLS = 2**31 - 1  # the cuSOLVER calls that CuPy makes count in 32 bits
_MOST_ROWS, _MOST_COLS = 64, 80  # as in solve.cu


def record(tape: Tape, left: Array, right: Array) -> list[Symbol]:
    """The solution of a small square system, and a number that is finite if it is."""
    rows, others = right.shape
    if left.shape != (rows, rows) or rows > _MOST_ROWS or rows + others > _MOST_COLS:
        raise Unrecordable
    out, sizes = tape.array(rows, others), (rows, others, *left.view[2:], *right.view[2:])
    tape.launch(
        tape.kernel_in("solve.cu", "solve"), 1, (left.address, right.address, out.address), sizes, [out.address]
    )
    return [out, aggregates.record_finiteness(tape, out)]


_SMALL = Taped(record)


def solve(left: Dense, right: Dense) -> Value:
    rows, cols = left.shape
    if rows != len(right) or rows < cols or left.size + right.size > _MOST_CELLS:
        return NotImplemented
    if rows > cols:
        r = cupy.linalg.qr(cupy.concatenate([left, right], axis=1), mode="r")[:cols]
        left, right = r[:, :cols], r[:, cols:]
        if not (abs(left.diagonal()) > _NEARLY_DEPENDENT * abs(left).max(axis=0)).all():
            return NotImplemented
    if results := _SMALL(left, right):
        return results[0] if isfinite(results[1]) else NotImplemented
    try:
        with cupyx.errstate(linalg="raise"):  # by default a zero pivot goes unreported
            solution = cupy.linalg.solve(left, right)
    except np.linalg.LinAlgError:
        return NotImplemented
    return solution if aggregates.all_finite(solution) else NotImplemented


def inverse(x: Dense) -> Value:
    return solve(x, cupy.eye(len(x))) if x.shape[0] == x.shape[1] else NotImplemented


def eigen(x: Dense) -> Value:
    """The CPU takes a matrix that is not exactly symmetric."""
    rows, cols = x.shape
    if rows != cols or not 0 < x.size <= _MOST_CELLS:
        return NotImplemented
    if not (aggregates.all_finite(x) and (x == x.T).all()):
        return NotImplemented
    try:
        with cupyx.errstate(linalg="raise"):
            values, vectors = of_symmetric(x)
    except np.linalg.LinAlgError:
        return NotImplemented
    return values.reshape(-1, 1), vectors
