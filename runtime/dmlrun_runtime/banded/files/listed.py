"""The text formats that list cells: i-j-v, Matrix Market and LIBSVM. A shuffle takes each cell to its band."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.files.ranges import Range, cut
from dmlrun_runtime.banded.files.sources import Stamps
from dmlrun_runtime.banded.graph import BlockedFrame, BlockedMatrix, Node
from dmlrun_runtime.banded.layout import BandLayout
from dmlrun_runtime.banded.moving import Assemble, matrix_of, restacked, shuffled
from dmlrun_runtime.banded.operators import layout_for, of_units, require_room
from dmlrun_runtime.banded.runner import running_jobs
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.core import memory
from dmlrun_runtime.core.values import Matrix, Value
from dmlrun_runtime.io.files import entries, frame_cells, ijv_frame, ijv_matrix, libsvm, matrix_market
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.chunks import Chunk, chunk_of, chunks_of
from dmlrun_runtime.io.files.entries import Entries
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.io.files.parts import parts_of
from dmlrun_runtime.kernels.frames.columns import column_of
from dmlrun_runtime.kernels.frames.frame import Frame


class _Text:
    """A file's lines, from those of the chunk `first` on. One job counts the characters above each range."""

    def __init__(self, location: Location, first: Chunk | None = None) -> None:
        parts = parts_of(location)
        self.size = sum(part.data.stat().st_size for part in parts)
        require_room(self.size)
        cuts = [each for part in parts[parts.index(first.part) if first else 0 :] for each in cut(part)]
        self._stamps = stamps = Stamps(parts)

        def length(unit: int) -> int:
            with stamps.unchanged([cuts[unit].part]):
                return len(cuts[unit].text())

        self.ranges: list[Range] = []
        lengths = running_jobs().run(of_units(length, len(cuts))) if cuts else []
        for part, of_part in groupby(zip(cuts, lengths, strict=True), lambda pair: pair[0].part):
            offset, skipped = 0, first.offset if first and part == first.part else 0
            for each, characters in of_part:
                if offset + characters > max(offset, skipped):
                    self.ranges.append(each._replace(offset=offset, first=max(skipped - offset, 0)))
                offset += characters

    def parsed(self, parse: Callable[[Chunk], Any]) -> Node:
        ranges, stamps = self.ranges, self._stamps

        def of_range(unit: int) -> Any:
            each = ranges[unit]
            with stamps.unchanged([each.part]):
                return parse(chunk_of(each.text()[each.first :], each.part, each.offset + each.first))

        return of_units(of_range, len(ranges), Sizes.band)


def _dealt(units: Node, of_unit: Callable[[Any], Entries], assemble: Assemble, rows: int, row_bytes: float) -> Node:
    """Each band gets its entries in the order of the file, so the last of a repeated cell wins."""

    def senders(layout: BandLayout) -> list[Node]:
        def send(span: slice, unit: Any) -> Iterator[tuple[int, Entries]]:
            found = of_unit(unit)
            for start, each in layout.grouped(found.rows):
                yield start, Entries(found.rows[each] - start, found.cols[each], found.values[each])

        return [Node(send, [units], units.layout, 0)]

    return shuffled(senders, assemble, layout_for(rows, row_bytes), row_bytes)


def _matrix(
    text: _Text, shape: tuple[int, int], with_values: bool = True, mirror: float = 0.0, adds: bool = False
) -> tuple[Value, int]:
    """Also the number of entries in the file."""
    (rows, cols), units = shape, text.parsed(lambda chunk: entries.parse(chunk, shape, with_values))
    count = sum(running_jobs().spill(units, lambda span, found: len(found.values)))

    def assemble(span: slice, pieces: Iterable[Entries]) -> Matrix:
        return entries.assembled(pieces, (span.stop - span.start, cols), adds)[0]

    row_bytes = min(8.0 * cols, bands.SPARSE_ROW + bands.SPARSE_CELL * count * (1 + abs(mirror)) / rows)
    node = _dealt(units, lambda given: matrix_market.mirrored(given, mirror), assemble, rows, row_bytes)
    return matrix_of(node, cols), count


def read_ijv(location: Location, known: Metadata) -> Value:
    shape, _ = ijv_matrix.opened(location, known)
    memory.require_shape(*shape)
    if 0 in shape:
        return None
    result, count = _matrix(_Text(location), shape)
    ijv_matrix.check_count(location, count, known)
    return result


def read_matrix_market(location: Location, known: Metadata) -> Value:
    header, first = matrix_market.header_of(location, chunks_of(location))
    known.check_shape(location.path, *header.shape)
    if not header.entries or 0 in header.shape or not (text := _Text(location, first)).ranges:
        return None
    result, count = _matrix(text, header.shape, header.with_values, header.mirror, adds=True)
    matrix_market.check_count(location, count, header.entries)
    return result


def read_libsvm(location: Location, known: Metadata) -> Value:
    parser, features = libsvm.LibsvmParser(known), known.cols
    if not (text := _Text(location)).ranges:
        return None
    if features is None:
        features = max(running_jobs().run(text.parsed(parser.last_feature)))
    memory.require_shape(0, cols := features + 1)
    if (result := restacked(BlockedMatrix(text.parsed(lambda chunk: parser.band(chunk, cols)), cols))) is not None:
        known.check_shape(location.path, result.shape[0], None)
    return result


def read_frame(location: Location, known: Metadata) -> Value:
    """None for the metadata of a transform, which has rows below 1."""
    (rows, cols), _ = ijv_matrix.opened(location, known)
    memory.require_shape(rows, cols)
    schema = frame_cells.schema_of(location.path, known, cols)

    def assemble(span: slice, pieces: Iterable[Entries]) -> Frame:
        return Frame(ijv_frame.assembled(pieces, (span.stop - span.start, cols), location, known))

    text = _Text(location)
    units = text.parsed(lambda chunk: ijv_frame.parse(chunk, (rows, cols), known))
    if not rows * cols or any(running_jobs().spill(units, lambda span, found: bool(found[1]))):
        return None
    node = _dealt(units, lambda found: found[0], assemble, rows, max(bands.FRAME_CELL * cols, text.size / rows))
    return node.local if node.inbox is None else BlockedFrame(node, Frame(column_of([], each) for each in schema))
