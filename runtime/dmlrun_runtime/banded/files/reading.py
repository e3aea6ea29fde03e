"""Chooses who reads a file, and has the executors read Parquet and SystemDS's binary."""

from __future__ import annotations

import os
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.files import csv, listed
from dmlrun_runtime.banded.files.sources import Stamps
from dmlrun_runtime.banded.graph import Blocked, BlockedFrame, BlockedMatrix, Node
from dmlrun_runtime.banded.layout import BandLayout, height_for
from dmlrun_runtime.banded.moving import addressed, assembled, matrix_of, settled, shuffled
from dmlrun_runtime.banded.operators import COSTLY, layout_for, of_units
from dmlrun_runtime.banded.runner import running_jobs
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.banded.twins.frames import frame_of
from dmlrun_runtime.core import memory
from dmlrun_runtime.core.values import Matrix, Value
from dmlrun_runtime.io.files import binary_frame, binary_matrix, formats, frame_cells, parquet, pipeline, store
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.binary_blocks import DENSE
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.io.files.parquet_table import ParquetTable
from dmlrun_runtime.io.files.parts import parts_of
from dmlrun_runtime.kernels.frames.columns import cast_by_digits
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.state.placement import Call


def read(call: Call) -> Value:
    def of_data(location: Location, known: Metadata) -> Value:
        location = location._replace(data=location.data.absolute())
        reader = _READERS.get((known.format or "", known.data_type or "matrix"))
        size = sum(part.data.stat().st_size for part in parts_of(location, known.format == "parquet"))
        is_for_executors = (call.forced or size > Sizes.small) and not location.is_copy
        if reader and is_for_executors and (value := reader(location, known)) is not None:
            if isinstance(value, Blocked):
                value.node.origin = os.path.realpath(location.path)
            return value
        return settled(formats.module_for(location.path, known).read(location, known))

    with store.read_by(of_data):
        return call.kernel(**call.arguments)


def _binary(location: Location, known: Metadata) -> Value:
    """The driver finds the blocks, and each task reads those of its own rows, so nothing is shuffled."""
    grid, blocks = binary_matrix.blocks_of(location, known)
    if not grid.rows * grid.cols:
        return None
    size = sum(block.stored * (8 if block.kind == DENSE else bands.SPARSE_CELL) for block in blocks)
    row_bytes = min(8.0 * grid.cols, bands.SPARSE_ROW + size / grid.rows)
    memory.require(min(grid.size, grid.rows) * row_bytes, f"a row of blocks of {location.path}")
    by_row, stamps = defaultdict(list), Stamps(parts_of(location))
    for block in blocks:
        by_row[block.record.key[0] - 1].append(block)

    def band_of(span: slice) -> Matrix:
        first, stop = span.start // grid.size, -(-span.stop // grid.size)
        own = [block for row in range(first, stop) for block in by_row.get(row, ())]
        with stamps.unchanged({block.record.part for block in own}):
            cells, _ = binary_matrix.cells_of(own, grid.band(first, stop))
        return cells[span.start - first * grid.size : span.stop - first * grid.size]

    layout = layout_for(grid.rows, row_bytes)
    node = Node(band_of, [], layout._replace(height=max(layout.height, grid.size)), row_bytes, COSTLY)
    found = sum(running_jobs().spill(node, lambda span, band: pipeline.nonzeros(band)))
    binary_matrix.check_nonzeros(location.path, found, known)
    return BlockedMatrix(node, grid.cols)


def _binary_frame(location: Location, known: Metadata) -> Value:
    """As for a matrix. The metadata of a transform is left to the driver."""
    path, (records, (rows, cols)) = location.path, binary_frame.blocks_of(location, known)
    first = binary_frame.cells_of(path, records[:1], known)
    if not rows * cols or first.distinct or first.missing:
        return None
    names, stamps = first.given_names, Stamps(parts_of(location))
    tops = [record.key[0] - 1 for record in records]

    def band_of(span: slice) -> Any:
        own = slice(bisect_right(tops, span.start) - 1, bisect_left(tops, span.stop))
        with stamps.unchanged({record.part for record in records[own]}):
            cells = Frame(binary_frame.cells_of(path, records[own], known).columns, names)
        return bands.taken(cells, slice(span.start - tops[own.start], span.stop - tops[own.start]))

    row_bytes = max(bands.FRAME_CELL * cols, sum(record.size for record in records) / rows)
    layout = layout_for(rows, row_bytes)
    node = Node(band_of, [], layout._replace(height=max(layout.height, first.rows)), row_bytes, COSTLY)
    found = set(running_jobs().spill(node, lambda span, band: band.schema))
    x = BlockedFrame(node, bands.taken(first, slice(0)))
    if found == {x.schema}:
        return x
    schema = [binary_frame.joint_type(path, known, at, {*types}) for at, types in enumerate(zip(*found, strict=True))]
    return frame_of(lambda band: band.with_columns(map(cast_by_digits, band.columns, schema)), [x], cols)


def _parquet(location: Location, known: Metadata) -> Value:
    table = ParquetTable(location, is_frame := known.data_type == "frame")
    (rows, cols), groups, size, stamps = table.shape, table.groups, table.size, Stamps(table.parts)
    known.check_shape(location.path, rows, cols)
    if not rows * cols or parquet.has_notes(table):
        return None
    head = parquet.frame_of(table.schema.empty_table(), table.parts[0])
    tops = [*accumulate((count for _, _, count in groups), initial=0)]
    schema = frame_cells.schema_of(location.path, known, cols) if is_frame and known.schema else head.schema
    row_bytes = max(bands.FRAME_CELL * cols, size / rows) if is_frame else 8.0 * cols
    height = height_for(row_bytes)

    def typed(frame: Frame) -> Frame:
        return parquet.typed(frame, schema, location.path)

    def senders(layout: BandLayout) -> list[Node]:
        def send(unit: int) -> Iterator[tuple[int, Any]]:
            (part, group, _), top = groups[unit], tops[unit]
            with stamps.unchanged([part]):
                for piece in table.tables(part, height, group):
                    band = typed(parquet.frame_of(piece, part)) if is_frame else parquet.band_of(piece, part)
                    yield from addressed(layout, band, np.arange(top, top := top + piece.num_rows))

        return [of_units(send, len(groups))]

    def assemble(span: slice, pieces: Iterable[Any]) -> Any:
        return assembled(span, pieces, cols)

    node = shuffled(senders, assemble, layout_for(rows, row_bytes), row_bytes)
    return BlockedFrame(node, typed(head)) if is_frame and node.inbox is not None else matrix_of(node, cols)


_READERS = {
    ("csv", "matrix"): csv.read,
    ("csv", "frame"): csv.read_frame,
    ("parquet", "matrix"): _parquet,
    ("parquet", "frame"): _parquet,
    ("binary", "matrix"): _binary,
    ("binary", "frame"): _binary_frame,
    ("text", "matrix"): listed.read_ijv,
    ("text", "frame"): listed.read_frame,
    ("mm", "matrix"): listed.read_matrix_market,
    ("libsvm", "matrix"): listed.read_libsvm,
}
