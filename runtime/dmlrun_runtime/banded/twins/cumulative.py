"""Running folds. Across the stored rows they are narrow; along them each band starts from an offset."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from dmlrun_runtime.banded.graph import AnyMatrix, BlockedMatrix
from dmlrun_runtime.banded.layout import BandLayout, bounds_for, height_for
from dmlrun_runtime.banded.moving import broadcast, by_rows, is_flipped, restacked, scattered, shifted
from dmlrun_runtime.banded.operators import gathered_at, in_turn, mapped, mapped_at, node_of
from dmlrun_runtime.banded.runner import current_runner
from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.aggregate_op import PROD, AggregateOp
from dmlrun_runtime.core.values import Dense, Matrix, Value
from dmlrun_runtime.kernels.aggregates import blocks, cumulative
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel

_WORK = 6.0


def scan(op: AggregateOp, x: AnyMatrix) -> Value:
    if is_flipped(x) and not blocks.is_recurrence(op):
        return scan(op._replace(direction="row" if op.direction == "col" else "col"), x.T).T
    x = by_rows(x)
    if op.direction == "row":
        return mapped(lambda band: cumulative.accumulate(op, band), [x], x.width, work=_WORK)
    return running(op, x)


def running(op: AggregateOp, x: BlockedMatrix) -> BlockedMatrix:
    """Scans down the columns: each band goes on from where the one above it ends."""
    layout = x.node.layout._replace(height=min(x.node.layout.height, height_for(8.0 * x.width)))
    numbers = {band.start: number for number, band in enumerate(layout.bands())}
    memory.require_dense(len(numbers), x.width)

    def band_of(span: slice, band: Matrix, offsets: Dense) -> Matrix:
        number = numbers[span.start]
        return blocks.continued(op, band, offsets[number - 1] if number else op.fold.initial)

    result = mapped_at(band_of, [x, broadcast(_ends_of_bands(op, x))], x.width, work=_WORK)
    result.width = 1 if blocks.is_recurrence(op) else x.width
    return result


def _ends_of_bands(op: AggregateOp, x: BlockedMatrix) -> Dense:
    """One job gives each band's own fold, and the driver accumulates these.

    A band's own product may overflow or vanish where the running one does not, so such bands are taken in turn.
    """
    if op.fold.reducer is not PROD:
        folds = np.concatenate(gathered_at(lambda span, band: blocks.fold_of(op, band), [x], 8.0 * x.width))
        ends = storage.dense(cumulative.accumulate(op, folds))
        if not blocks.is_recurrence(op) or np.isfinite(ends).all():
            return ends
    first = np.full(1, op.fold.initial)
    return np.array(in_turn(lambda start, band: blocks.continued(op, band, start)[-1].copy(), first, x))


def in_blocks(x: AnyMatrix, size: int) -> BlockedMatrix:
    """The matrix in bands of whole blocks. Its partitions may differ from those of other matrices."""
    x = by_rows(x)
    rows, row_bytes = x.shape[0], x.node.row_bytes
    height = size * max(1, height_for(row_bytes) // size)
    if any(bound % size for bound in x.node.layout.bounds[:-1]):
        layout = BandLayout(bounds_for(rows, current_runner().parallelism, size), height)
        x = scattered([shifted(x, 0)], rows, layout=layout)
    node = node_of(lambda span, band: band, [x], row_bytes)
    node.layout = node.layout._replace(height=height)
    return BlockedMatrix(node, x.width)


def _by_blocks(function: Callable[..., Matrix], x: BlockedMatrix, others: Sequence[AnyMatrix], cols: int) -> Value:
    node = node_of(function, [x, *map(broadcast, others)], 8.0 * cols)
    node.layout = x.node.layout
    return restacked(BlockedMatrix(node, cols))


def block_folds(call: Call, op: AggregateOp, x: Matrix) -> Value:
    if blocks.is_recurrence(op) and x.shape[1] != 2:
        return raise_in_kernel(call)
    size = session.current().places.blocksize
    return _by_blocks(lambda span, band: blocks.folds_by(op, band, size), in_blocks(x, size), [], x.shape[1])


def from_offsets(op: AggregateOp, x: AnyMatrix, offsets: AnyMatrix, initial: float) -> Value:
    size = session.current().places.blocksize
    blocks.check_offsets(op, x, offsets, size)
    if op.direction == "row":
        operands = [by_rows(x), by_rows(offsets)]
        return mapped(lambda band, own: blocks.offset_by(op, band, own, initial, size), operands, x.shape[1])

    def band_of(span: slice, band: Matrix, every: Matrix) -> Matrix:
        first = span.start // size
        start = storage.dense(every[first - 1 : first])[0] if first else initial
        return blocks.offset_by(op, band, every[first:], start, size)

    return _by_blocks(band_of, in_blocks(x, size), [offsets], 1 if blocks.is_recurrence(op) else x.shape[1])
