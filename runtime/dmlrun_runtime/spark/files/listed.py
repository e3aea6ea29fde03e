"""The text formats that list cells: i-j-v, Matrix Market and LIBSVM. A shuffle takes each cell to its band."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

import numpy as np

from dmlrun_runtime import memory
from dmlrun_runtime.errors import ArgumentError, FileError
from dmlrun_runtime.files import entries, frame_cells, ijv_frame, ijv_matrix, libsvm, matrix_market, notation
from dmlrun_runtime.files.atomic import Location
from dmlrun_runtime.files.chunks import Chunk, chunk_of, chunks_of, parts_of
from dmlrun_runtime.files.entries import Entries
from dmlrun_runtime.files.metadata import Metadata
from dmlrun_runtime.frames.columns import TextColumn, column_of
from dmlrun_runtime.frames.frame import Frame
from dmlrun_runtime.spark import bands
from dmlrun_runtime.spark.back_end import running_jobs
from dmlrun_runtime.spark.files.ranges import Range, cut
from dmlrun_runtime.spark.files.sources import Stamps
from dmlrun_runtime.spark.graph import BlockedFrame, BlockedMatrix, Node
from dmlrun_runtime.spark.layout import Layout
from dmlrun_runtime.spark.moving import Assemble, matrix_of, restacked, shuffled
from dmlrun_runtime.spark.operators import layout_for, of_units, require_room
from dmlrun_runtime.spark.settings import Sizes
from dmlrun_runtime.values import Matrix, Value

_STYLES = [notation.Style(notation.INTEGER, " "), notation.Style(notation.DOUBLE, "\n")]
_ROW_NUMBER = re.compile(rb"^[0-9]+", re.M)


class _Text:
    """A file's lines, from those of the chunk `first` on. One job counts the characters above each range."""

    def __init__(self, location: Location, first: Chunk | None = None) -> None:
        parts = parts_of(location)
        require_room(sum(part.data.stat().st_size for part in parts))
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

    def senders(layout: Layout) -> list[Node]:
        def send(span: slice, unit: Any) -> Iterator[tuple[int, Entries]]:
            found = of_unit(unit)
            for start, each in layout.grouped(found.rows):
                yield start, Entries(found.rows[each] - start, found.cols[each], found.values[each])

        return [Node(send, [units], units.layout, 0)]

    return shuffled(senders, assemble, layout_for(rows, row_bytes), row_bytes)


def _matrix(text: _Text, shape: tuple[int, int], with_values: bool = True, mirror: float = 0.0) -> tuple[Value, int]:
    """Also the number of entries in the file."""
    (rows, cols), units = shape, text.parsed(lambda chunk: entries.parse(chunk, shape, with_values))
    count = sum(running_jobs().shelve(units, lambda span, found: len(found.values)))

    def mirrored(given: Entries) -> Entries:
        off = (given.rows != given.cols) & bool(mirror)
        others = given.cols[off], given.rows[off], given.values[off] * mirror
        return Entries(*map(np.concatenate, zip(others, given, strict=True)))

    def assemble(span: slice, pieces: Iterable[Entries]) -> Matrix:
        return entries.assembled(pieces, (span.stop - span.start, cols))[0]

    row_bytes = min(8.0 * cols, bands.SPARSE_ROW + bands.SPARSE_CELL * count * (1 + abs(mirror)) / rows)
    return matrix_of(_dealt(units, mirrored, assemble, rows, row_bytes), cols), count


def read_ijv(location: Location, known: Metadata) -> Value:
    shape, _ = ijv_matrix.opened(location, known)
    memory.require_shape(*shape)
    if 0 in shape:
        return None
    result, count = _matrix(_Text(location), shape)
    if count < (known.nnz or 0):
        message = f"{location.path} has {count} entries, but is declared to have {known.nnz} non-zeros"
        raise FileError(message, "it may have been cut short")
    return result


def read_matrix_market(location: Location, known: Metadata) -> Value:
    header, first = matrix_market._header(location, chunks_of(location))
    known.check_shape(location.path, *header.shape)
    if not header.entries or 0 in header.shape or not (text := _Text(location, first)).ranges:
        return None
    result, count = _matrix(text, header.shape, header.with_values, header.mirror)
    matrix_market._check_count(location, count, header.entries)
    return result


def read_libsvm(location: Location, known: Metadata) -> Value:
    parser, features = libsvm._Parser(known), known.cols
    if not (text := _Text(location)).ranges:
        return None
    if features is None:
        features = int(max(running_jobs().run(text.parsed(lambda chunk: parser.rows(chunk).indexes.max(initial=0)))))
    memory.require_shape(0, cols := features + 1)

    def band_of(chunk: Chunk) -> Matrix:
        labels, rows, indexes, values = parser.rows(chunk)
        labelled = np.flatnonzero(labels)
        last = Entries(labelled, np.full(len(labelled), features), labels[labelled])
        return entries.assembled([Entries(rows, indexes.astype(np.int32) - 1, values), last], (len(labels), cols))[0]

    if (result := restacked(BlockedMatrix(text.parsed(band_of), cols))) is not None:
        known.check_shape(location.path, result.shape[0], None)
    return result


def read_frame(location: Location, known: Metadata) -> Value:
    """None for the metadata of a transform, which has rows below 1."""
    (rows, cols), _ = ijv_matrix.opened(location, known)
    memory.require_shape(rows, cols)
    schema = frame_cells.schema_of(location.path, known, cols)

    def parse(chunk: Chunk) -> Entries:
        places, texts = [], []
        for line, text in chunk.lines():
            if not (match := ijv_frame._LINE.fullmatch(text)):
                raise chunk.error(line, f"expected a row, a column and a cell, found {text[:60]!r}")
            row, col = int(match[1]), int(match[2])
            if row >= 0 and (row or col) and not (0 < row <= rows and 0 < col <= cols):
                raise chunk.error(line, f"the cell [{row}, {col}] is not inside the declared {rows}x{cols}")
            if row:
                places.append((row - 1, col - 1))
                texts.append((match[3] or "").strip(frame_cells.BLANKS) or None)
        at_rows, at_cols = np.array(places, np.int64).reshape(-1, 2).T
        return Entries(at_rows, at_cols, np.array(texts, object))

    def assemble(span: slice, pieces: Iterable[Entries]) -> Frame:
        cells = np.empty((cols, span.stop - span.start), object)
        for piece in pieces:
            cells[piece.cols, piece.rows] = piece.values
        try:
            return Frame(map(frame_cells.typed, map(TextColumn, cells), schema))
        except ArgumentError:
            raise ijv_frame._misfit(location, known, schema) from None

    units = _Text(location).parsed(parse)
    if not rows * cols or any(running_jobs().shelve(units, lambda span, found: (found.rows < 0).any())):
        return None
    node = _dealt(units, lambda found: found, assemble, rows, bands.FRAME_CELL * cols)
    return node.local if node.inbox is None else BlockedFrame(node, Frame(column_of([], each) for each in schema))


def lines(band: Any, top: int) -> Iterator[bytes | memoryview]:
    """`i j v` for each cell that is not empty, of a band with so many rows above it."""
    if not isinstance(band, Frame):
        rows, cols, values = entries.of_band(band)
        table = np.column_stack([rows + (top + 1.0), cols + 1.0, values])
        if len(table):
            yield notation.text_of(table.ravel(), np.tile(np.array([0, 0, 1], np.uint8), len(table)), _STYLES)
    elif not all(column.missing().all() for column in band.columns):
        for text in ijv_frame.lines(band, Metadata()):
            yield _ROW_NUMBER.sub(lambda match: b"%d" % (int(match[0]) + top), text)
