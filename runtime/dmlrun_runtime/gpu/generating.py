"""Makes constant and random matrices on the device. A seed gives the CPU's numbers."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import cupy

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.gpu.csr import Csr
from dmlrun_runtime.gpu.driver import THREADS
from dmlrun_runtime.gpu.launching import BUSY_THREADS, WARP
from dmlrun_runtime.gpu.recordings import Taped
from dmlrun_runtime.gpu.residence import OnGpu
from dmlrun_runtime.gpu.tapes import Array, Number, Tape
from dmlrun_runtime.kernels.generators.draw import seed_for
from dmlrun_runtime.kernels.generators.generate import is_exact, steps_of
from dmlrun_runtime.kernels.layout.reorganise import reshape

_SEED_BITS = 2**48 - 1
_PAIRS_PER_WARP = 512  # enough that finding its place in the stream takes a small share of a thread's time


def fill(value: float, rows: int, cols: int) -> Value:
    if min(rows, cols) < 1 or (value == 0 and not memory.fits(rows * cols * 64)):  # such zeros are sparse
        return NotImplemented
    memory.require_dense(rows, cols)
    return OnGpu(constant=value or 0.0, shape=(rows, cols))


def from_data(data: Value, rows: int, cols: int, by_row: bool) -> Value:
    if type(data) in (float, int, bool):
        return fill(float(data), rows, cols)
    return reshape(data, rows, cols, by_row) if type(data) in (cupy.ndarray, Csr) else NotImplemented


def sequence(first: float, last: float, step: float) -> Value:
    """Makes a sequence of whole numbers. The CPU makes others, which are rounded by adding step after step."""
    step, count = steps_of(first, last, step)
    memory.require_dense(count, 1)
    exact = is_exact(first, last, step)
    return cupy.arange(first, first + (count - 0.5) * step, step).reshape(-1, 1) if exact else NotImplemented


def rand(
    rows: int, cols: int, blocksize: int, low: float, high: float, sparsity: float, seed: int, pdf: str, dialect: str
) -> Value:
    is_normal = pdf.lower() == "normal"
    if not can_draw(rows, cols, blocksize, sparsity, pdf):
        return NotImplemented
    if low == high and not is_normal:
        return fill(low, rows, cols)
    recording, words = _taped(rows, cols, blocksize, is_normal, dialect).bind([low, high, 0.0])
    assert recording

    def enqueue(words: list[float], outputs: list[int]) -> None:
        """Draws the seed once all the memory is in hand, since a second attempt would draw another."""
        scratch = cupy.cuda.alloc(recording.scratch)
        recording.enqueue([*words[:-1], seed_number(seed)], outputs, scratch.ptr)

    return recording.run([None] * 3, words, enqueue)[0]


def can_draw(rows: int, cols: int, blocksize: int, sparsity: float, pdf: str) -> bool:
    """In other streams each draw decides how many follow, or is no step of this generator. The CPU draws those."""
    return sparsity == 1 and min(rows, cols, blocksize) > 0 and pdf.lower() in ("uniform", "normal")


def seed_number(seed: int) -> float:
    """The bits that count, of the given seed or a fresh one."""
    return float(seed_for(seed) & _SEED_BITS)


@lru_cache
def _taped(*sizes: Any) -> Taped:
    return Taped(lambda tape, *numbers: [record_rand(tape, *numbers, *sizes)])


def record_rand(
    tape: Tape,
    low: Number,
    high: Number,
    seed: Number,
    rows: int,
    cols: int,
    blocksize: int,
    is_normal: bool,
    dialect: str,
) -> Array:
    side, skipped = min(blocksize, max(rows, cols)), int(dialect != "2.0")
    blocks = -(-rows // side) * -(-cols // side)
    out, states = tape.array(rows, cols), tape.space(blocks)
    tape.launch(tape.kernel_in("random.cu", "seed_blocks"), 1, (*seed, states), [blocks], [states])
    pairs = max(WARP, min(_PAIRS_PER_WARP, rows * cols * WARP // (2 * BUSY_THREADS)) // WARP * WARP)
    warps = -(-(min(rows, side) * min(cols, side) + skipped) // (2 * pairs))
    sizes = rows, cols, side, skipped, pairs, warps, is_normal
    kernel, arguments = tape.kernel_in("random.cu", "draw"), (states, *low, *high, out.address)
    tape.launch(kernel, -(-blocks * warps * WARP // THREADS), arguments, sizes, [out.address])
    return out
