"""Readers of the text formats. Tasks parse ranges of the file, and a shuffle takes each row or cell to its band.

A reader gives None for a file that it leaves to the driver.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.files.ranges import TextFile
from dmlrun_runtime.banded.graph import blocked
from dmlrun_runtime.banded.moving import addressed, restacked, shuffled
from dmlrun_runtime.banded.operators import layout_for
from dmlrun_runtime.banded.runner import current_runner
from dmlrun_runtime.core import memory
from dmlrun_runtime.core.values import Matrix, Value
from dmlrun_runtime.io.files import (
    csv_frame,
    csv_matrix,
    csv_quoting,
    entries,
    frame_cells,
    ijv_frame,
    ijv_matrix,
    libsvm,
    matrix_market,
)
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.chunks import Chunk, chunks_of
from dmlrun_runtime.io.files.csv_table import CsvTable
from dmlrun_runtime.io.files.entries import Entries
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.kernels.frames.columns import column_of
from dmlrun_runtime.kernels.frames.frame import Frame


def read_csv_frame(location: Location, known: Metadata) -> Value:
    return csv_quoting.read(location, known, read_csv)


def read_csv(location: Location, known: Metadata) -> Value:
    if known.cols == 0:
        return None
    table, is_frame = CsvTable(location, known), known.data_type == "frame"
    if table.first is None or table.notes:
        return None
    if is_frame and known.schema is None and known.cols is None:
        table.check_header()
    text, names = TextFile(location, table.first, table.fields), table.names

    def band_of(chunk: Chunk) -> Any:
        own = CsvTable(location, known)
        chunk = own.bare(chunk)
        if is_frame:
            return Frame(csv_frame.FrameParser(own).band(chunk).columns, names)
        return csv_matrix.MatrixParser(own).band(chunk) if chunk.text else np.empty((0, own.width))

    # Empty rows at the end count only as far as `rows` declares them.
    if (end := max((at for at, each in enumerate(text.ranges) if each.filled > each.first), default=None)) is None:
        return None
    columns = _header(csv_frame.FrameParser(table).schema, names) if is_frame else table.width
    filled = [*text.ranges[:end], text.ranges[end]._replace(last=text.ranges[end].filled)]
    result = restacked(blocked(text.parsed(band_of, filled), columns))
    if result is not None and result.shape[0] < (known.rows or 0):
        result = restacked(blocked(text.parsed(band_of), columns), known.rows)
    return _checked(result, location, known)


def _header(schema: Iterable[str], names: list[str] | None = None) -> Frame:
    return Frame([column_of([], cell_type) for cell_type in schema], names)


def _checked(result: Value, location: Location, known: Metadata) -> Value:
    if result is not None:
        known.check_shape(location.path, result.shape[0], None)
    return result


def _matrix(
    text: TextFile, shape: tuple[int, int], with_values: bool = True, mirror: float = 0.0, adds: bool = False
) -> tuple[Value, int]:
    """The matrix, and the number of entries in the file. Each band gets its own in the order of the file."""
    (rows, cols), units = shape, text.parsed(lambda chunk: entries.parse(chunk, shape, with_values))
    count = sum(current_runner().spill(units, lambda span, found: len(found.values)))

    def assemble(span: slice, pieces: Iterable[Any]) -> Matrix:
        return entries.assembled(map(Entries._make, pieces), (span.stop - span.start, cols), adds)[0]

    row_bytes = bands.matrix_row_bytes(cols, count * (1 + abs(mirror)) / rows)
    sender = lambda layout, span, found: addressed(layout, *matrix_market.mirrored(found, mirror)), [units]
    return shuffled([sender], assemble, layout_for(rows, row_bytes), cols, row_bytes), count


def read_ijv(location: Location, known: Metadata) -> Value:
    shape, _ = ijv_matrix.opened(location, known)
    memory.require_shape(*shape)
    if 0 in shape:
        return None
    result, count = _matrix(TextFile(location), shape)
    ijv_matrix.check_count(location, count, known)
    return result


def read_matrix_market(location: Location, known: Metadata) -> Value:
    header, first = matrix_market.header_of(location, chunks_of(location))
    known.check_shape(location.path, *header.shape)
    if not header.entries or 0 in header.shape or not (text := TextFile(location, first)).ranges:
        return None
    result, count = _matrix(text, header.shape, header.with_values, header.mirror, adds=True)
    matrix_market.check_count(location, count, header.entries)
    return result


def read_libsvm(location: Location, known: Metadata) -> Value:
    parser, features = libsvm.LibsvmParser(known), known.cols
    if not (text := TextFile(location)).ranges:
        return None
    if features is None:
        features = max(current_runner().run(text.parsed(parser.last_feature)))
    memory.require_shape(0, cols := features + 1)
    return _checked(restacked(blocked(text.parsed(lambda chunk: parser.band(chunk, cols)), cols)), location, known)


def read_ijv_frame(location: Location, known: Metadata) -> Value:
    """The metadata of a transform, which has rows below 1, is left to the driver."""
    (rows, cols), _ = ijv_matrix.opened(location, known)
    memory.require_shape(rows, cols)
    schema = frame_cells.schema_of(location.path, known, cols)

    def assemble(span: slice, pieces: Iterable[Entries]) -> Frame:
        return Frame(ijv_frame.assembled(pieces, (span.stop - span.start, cols), location, known))

    text = TextFile(location)
    units = text.parsed(lambda chunk: ijv_frame.parse(chunk, (rows, cols), known))
    if not rows * cols or any(current_runner().spill(units, lambda span, found: bool(found[1]))):
        return None
    row_bytes = max(bands.FRAME_CELL * cols, text.size / rows)
    sender = lambda layout, span, found: addressed(layout, *found[0]), [units]
    return shuffled([sender], assemble, layout_for(rows, row_bytes), _header(schema), row_bytes)
