"""The product of a sparse and a dense matrix on the device."""

from __future__ import annotations

from dmlrun_runtime.gpu import launching
from dmlrun_runtime.gpu.copying import packed
from dmlrun_runtime.gpu.driver import THREADS
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.gpu.recordings import Taped
from dmlrun_runtime.gpu.tapes import Array, SparseInput, Symbol, Tape
from dmlrun_runtime.jit.fusion.operations import Aggregate, Cell, Input

_NOT_FINITE = Pass([Input(), Cell("0.0 if abs({0}) < inf else 1.0", (0,)), Aggregate("SUM", "col", (1,))])


def record(tape: Tape, a: SparseInput, b: Array) -> Array:
    """The device finds 0 * NaN by itself, so the program need not wait to hear whether `b` is finite."""
    rows, cols, b = a.shape[0], b.view.cols, packed(tape, b)
    not_finite: Symbol = _NOT_FINITE.record(tape, b)[0]
    assert isinstance(not_finite, Array)
    # Neighbouring threads read neighbouring cells of `b`, unless too few cells would leave the device idle.
    lanes = launching.lanes_for(a.stored / rows) if cols == 1 or rows * cols < launching.BUSY_THREADS else 1
    kernel = tape.kernel_in("sparse.cu", "times_column" if cols == 1 else "times_dense")
    out = tape.array(rows, cols)
    arguments = *tape.parts_of(a), b.address, not_finite.address, out.address
    tape.launch(
        kernel, -(-rows * cols * lanes // THREADS), arguments, (rows, cols, lanes.bit_length() - 1), [out.address]
    )
    return out


multiply = Taped(lambda tape, a, b: [record(tape, a, b)])
