"""Makes constant and random matrices on the device. A seed gives the CPU's numbers."""

from __future__ import annotations

import cupy
import numpy as np

from dmlrun_runtime import memory
from dmlrun_runtime.gpu import launching
from dmlrun_runtime.gpu.csr import Csr
from dmlrun_runtime.kernels.draw import seed_for
from dmlrun_runtime.kernels.generate import is_exact, steps_of
from dmlrun_runtime.kernels.reorganise import reshape
from dmlrun_runtime.randomness import lcg
from dmlrun_runtime.randomness.grid import Grid
from dmlrun_runtime.values import Value

_PAIRS_PER_WARP = 512  # enough that finding its place in the stream takes a small share of a thread's time


def fill(value: float, rows: int, cols: int) -> Value:
    if min(rows, cols) < 1 or (value == 0 and not memory.fits(rows * cols * 64)):  # such zeros are sparse
        return NotImplemented
    memory.require_dense(rows, cols)
    return cupy.full((rows, cols), value)


def from_data(data: Value, rows: int, cols: int, by_row: bool) -> Value:
    if type(data) in (float, int, bool):
        return fill(float(data), rows, cols)
    return reshape(data, rows, cols, by_row) if type(data) in (cupy.ndarray, Csr) else NotImplemented


def sequence(first: float, last: float, step: float) -> Value:
    """Of whole numbers. Others are rounded by adding one step after another."""
    step, count = steps_of(first, last, step)
    memory.require_dense(count, 1)
    exact = is_exact(first, last, step)
    return cupy.arange(first, first + (count - 0.5) * step, step).reshape(-1, 1) if exact else NotImplemented


def rand(
    rows: int, cols: int, blocksize: int, low: float, high: float, sparsity: float, seed: int, pdf: str, dialect: str
) -> Value:
    """In other streams each draw decides how many follow, or is no step of this generator. The CPU draws those."""
    is_normal = pdf.lower() == "normal"
    if sparsity != 1 or min(rows, cols, blocksize) < 1 or not (is_normal or pdf.lower() == "uniform"):
        return NotImplemented
    if low == high and not is_normal:
        return fill(low, rows, cols)
    memory.require_dense(rows, cols)
    side, skipped = min(blocksize, max(rows, cols)), int(dialect != "2.0")
    blocks = -(-rows // side) * -(-cols // side)
    # Both are allocated first, since a second attempt would draw another seed.
    out, states = cupy.empty((rows, cols)), cupy.empty(blocks, np.int64)
    states.set(lcg.seeded(Grid(rows, cols, side, seed_for(seed)).seeds))
    pairs = max(launching.WARP, min(_PAIRS_PER_WARP, rows * cols * launching.WARP // launching.BUSY_THREADS))
    warps = -(-(min(rows, side) * min(cols, side) + skipped) // (2 * pairs))
    arguments = states, rows, cols, side, skipped, pairs, warps, is_normal, low, high - low, out
    launching.launch("random.cu", "draw", blocks * warps * launching.WARP, *arguments)
    return out
