"""Records copies of cells: of a range, into a range, and of parts into one matrix."""

from __future__ import annotations

from collections.abc import Sequence

from dmlrun_runtime.gpu.driver import THREADS
from dmlrun_runtime.gpu.tapes import NOWHERE, Array, Number, Tape
from dmlrun_runtime.gpu.views import StridedView

_CELLS_PER_BLOCK = 4 * THREADS
NONE = Number(NOWHERE, 0.0)


def copy(tape: Tape, source: Array | Number, target: Array, skipped: Number = NONE, shift: Number = NONE) -> Array:
    """The source starts `skipped` cells past its address, and the target `shift` cells. A number fills the target."""
    read, written = source.view if isinstance(source, Array) else StridedView(1, 1, 0, 0), target.view
    if abs(written.down) == 1 < written.cols:
        read, written = read.T, written.T
    start = (source.address, 0.0) if isinstance(source, Array) else source
    blocks = -(-written.rows * written.cols // _CELLS_PER_BLOCK)
    sizes = *written[:2], *read[2:], *written[2:]
    tape.launch(
        tape.kernel_in("copy.cu", "copy_cells"),
        blocks,
        (*start, *skipped, target.address, *shift),
        sizes,
        [target.address],
    )
    return target


def duplicate(tape: Tape, x: Array | Number) -> Array:
    """Records a copy that is stored row by row. A number becomes one cell."""
    return copy(tape, x, tape.array(*(x.shape if isinstance(x, Array) else (1, 1))))


def packed(tape: Tape, x: Array) -> Array:
    return x if x.view.is_packed() else duplicate(tape, x)


def bind(tape: Tape, parts: Sequence[Array], by_column: bool) -> Array:
    """Records the concatenation of parts whose other size is the same."""
    along, across = sum(part.shape[by_column] for part in parts), parts[0].shape[not by_column]
    out, start = tape.array(across, along) if by_column else tape.array(along, across), 0
    for part in parts:
        copy(tape, part, out.part(start * (not by_column), start * by_column, *part.shape))
        start += part.shape[by_column]
    return out
