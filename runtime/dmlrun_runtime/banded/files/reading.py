"""Chooses who reads a file, and has the executors read Parquet and SystemDS's binary."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.files import in_place, text
from dmlrun_runtime.banded.files.stamps import Stamps, origin_of
from dmlrun_runtime.banded.graph import Blocked
from dmlrun_runtime.banded.layout import BandLayout, height_for
from dmlrun_runtime.banded.moving import addressed, assembled, settled, shuffled
from dmlrun_runtime.banded.operators import COSTLY, layout_for, of_units, require_room, source
from dmlrun_runtime.banded.runner import current_runner
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.banded.twins.frames import frame_of
from dmlrun_runtime.core import memory
from dmlrun_runtime.core.values import Matrix, Value
from dmlrun_runtime.io.files import binary_frame, binary_matrix, formats, frame_cells, parquet, pipeline, store
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.binary_blocks import DENSE, StoredBlock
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
            if isinstance(value, Blocked) and not value.node.is_in_file:
                value.node.origin = origin_of(location.data if location.matches else location.path)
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
    by_row, stamps = defaultdict(list), Stamps(parts := parts_of(location))
    for block in blocks:
        by_row[block.record.key[0] - 1].append(block)
    held = in_place.OpenParts(parts) if current_runner().is_local and in_place.OpenParts.can_hold(parts) else None
    counts: dict[int, int] = {}  # of non-zeros, by the first row of a band

    def blocks_in(first: int, stop: int) -> list[StoredBlock]:
        return [block for row in range(first, stop) for block in by_row.get(row, ())]

    def band_of(span: slice) -> Matrix:
        first, stop = span.start // grid.size, -(-span.stop // grid.size)
        if held:
            held.prefetch(blocks_in(stop, 2 * stop - first))
            own = held.located(blocks_in(first, stop))
        else:
            own = blocks_in(first, stop)
            stamps.check(*{block.record.part for block in own})
        cells = binary_matrix.cells_of(own, grid.band(first, stop), counts=False)[0]
        return cells[span.start - first * grid.size : span.stop - first * grid.size]

    def checked(span: slice) -> Matrix:
        """The file's count of non-zeros is checked once every band has been read."""
        band = band_of(span)
        if span.start not in counts:
            counts[span.start] = pipeline.nonzeros(band)
        if len(counts) == count:
            binary_matrix.check_nonzeros(location.path, sum(counts.values()), known)
        return band

    if not held:
        x = source(band_of, grid.rows, grid.cols, row_bytes, COSTLY, grain=grid.size)
        found = sum(current_runner().spill(x.node, lambda span, band: pipeline.nonzeros(band)))
        binary_matrix.check_nonzeros(location.path, found, known)
        return x
    if lacks_blocks := len(blocks) < -(-grid.rows // grid.size) * -(-grid.cols // grid.size):
        require_room(bands.SPARSE_ROW * grid.rows)  # so a size that is only declared cannot start an endless pass
    x = in_place.in_file(checked, grid.rows, grid.cols, row_bytes, grain=grid.size)
    count = sum(1 for _ in x.node.layout.bands())
    if lacks_blocks:  # they are empty, or in a part that is missing
        current_runner().spill(x.node)
    return x


def _binary_frame(location: Location, known: Metadata) -> Value:
    """Tasks read their own blocks, as for a matrix. The metadata of a transform is left to the driver."""
    path, (records, (rows, cols)) = location.path, binary_frame.blocks_of(location, known)
    first = binary_frame.cells_of(path, records[:1], known)
    if not rows * cols or first.distinct or first.missing:
        return None
    names, stamps = first.given_names, Stamps(parts_of(location))
    tops = [record.key[0] - 1 for record in records]

    def band_of(span: slice) -> Any:
        own = slice(bisect_right(tops, span.start) - 1, bisect_left(tops, span.stop))
        stamps.check(*{record.part for record in records[own]})
        cells = Frame(binary_frame.cells_of(path, records[own], known).columns, names)
        return bands.taken(cells, slice(span.start - tops[own.start], span.stop - tops[own.start]))

    row_bytes = max(bands.FRAME_CELL * cols, sum(record.size for record in records) / rows)
    x = source(band_of, rows, bands.taken(first, slice(0)), row_bytes, COSTLY, grain=first.rows)
    found = set(current_runner().spill(x.node, lambda span, band: band.schema))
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
    header = parquet.frame_of(table.schema.empty_table(), table.parts[0])
    tops = [*accumulate((count for _, _, count in groups), initial=0)]
    schema = frame_cells.schema_of(location.path, known, cols) if is_frame and known.schema else header.schema
    row_bytes = max(bands.FRAME_CELL * cols, size / rows) if is_frame else 8.0 * cols
    height, typed = height_for(row_bytes), partial(parquet.typed, schema=schema, path=location.path)

    def send(layout: BandLayout, span: slice, unit: int) -> Iterator[tuple[int, Any]]:
        (part, group, _), top = groups[unit], tops[unit]
        stamps.check(part)
        for piece in table.tables(part, height, group):
            band = typed(parquet.frame_of(piece, part)) if is_frame else parquet.band_of(piece, part)
            yield from addressed(layout, np.arange(top, top := top + piece.num_rows), band)

    sender, columns = (send, [of_units(int, len(groups))]), typed(header) if is_frame else cols
    return shuffled([sender], partial(assembled, columns), layout_for(rows, row_bytes), columns, row_bytes)


_READERS = {
    ("csv", "matrix"): text.read_csv,
    ("csv", "frame"): text.read_csv_frame,
    ("parquet", "matrix"): _parquet,
    ("parquet", "frame"): _parquet,
    ("npy", "matrix"): in_place.read_npy,
    ("binary", "matrix"): _binary,
    ("binary", "frame"): _binary_frame,
    ("text", "matrix"): text.read_ijv,
    ("text", "frame"): text.read_ijv_frame,
    ("mm", "matrix"): text.read_matrix_market,
    ("libsvm", "matrix"): text.read_libsvm,
}
