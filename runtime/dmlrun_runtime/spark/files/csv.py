"""CSV, in ranges of bytes. One job finds where rows begin, a second parses them, and a shuffle deals them out."""

from __future__ import annotations

import codecs
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.files import csv_frame, csv_matrix
from dmlrun_runtime.files.atomic import Location
from dmlrun_runtime.files.chunks import Part, chunk_of, parts_of
from dmlrun_runtime.files.csv_table import CsvTable
from dmlrun_runtime.files.metadata import Metadata
from dmlrun_runtime.frames.columns import column_of
from dmlrun_runtime.frames.frame import Frame
from dmlrun_runtime.sources import opened_text, reading
from dmlrun_runtime.spark import bands
from dmlrun_runtime.spark.back_end import running_jobs
from dmlrun_runtime.spark.files.sources import Stamps, of_units
from dmlrun_runtime.spark.graph import BlockedFrame, BlockedMatrix
from dmlrun_runtime.spark.moving import restacked
from dmlrun_runtime.spark.operators import require_room
from dmlrun_runtime.spark.settings import Sizes
from dmlrun_runtime.values import Value


class _Range(NamedTuple):
    """The lines that begin within some bytes of a part."""

    part: Part
    start: int
    stop: int | None  # None for all of a part that cannot be cut
    offset: int = 0  # characters before it in the part
    first: int = 0  # its characters that are parsed
    last: int = 0
    filled: int = 0  # up to the end of its last row that is not empty

    def text(self) -> str:
        with reading(self.part.path), opened_text(self.part.data, self.part.path) as stream:
            if self.stop is None:
                return stream.read()
            with self.part.data.open("rb") as file:
                start, stop = (_line_start(file, position) for position in (self.start, self.stop))
                file.seek(start)
                text = file.read(stop - start).decode("utf-8" if start else "utf-8-sig")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _line_start(file: Any, position: int) -> int:
    file.seek(max(position - 1, 0))
    return position and position - 1 + len(file.readline())


def _cut(part: Part) -> list[_Range]:
    with part.data.open("rb") as file:
        if part.path.suffix.lower() == ".gz" or file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            return [_Range(part, 0, None)]
    size = part.data.stat().st_size
    return [_Range(part, start, min(start + Sizes.band, size)) for start in range(0, size, Sizes.band)]


def _ranges(table: CsvTable, parts: list[Part], stamps: Stamps) -> list[_Range]:
    """From the first row on. One that ends between quotes takes in the next."""
    cuts, blanks = [each for part in parts for each in _cut(part)], table.sep + " \t\n"

    def survey(unit: int) -> tuple[int, int, int]:
        with stamps.unchanged([cuts[unit].part]):
            text = cuts[unit].text()
        filled = len(text.rstrip(blanks))
        return len(text), filled and (text.find("\n", filled) + 1 or len(text)), text.count('"')

    ranges: list[_Range] = []
    surveyed = zip(cuts, running_jobs().run(of_units(survey, len(cuts))), strict=True)
    for _, of_part in groupby(surveyed, lambda pair: pair[0].part):
        offset = quotes = 0
        for cut, (length, filled, more_quotes) in of_part:
            own = ranges.pop() if quotes % 2 else cut._replace(offset=offset)
            filled = own.last + filled if filled else own.filled
            ranges.append(own._replace(stop=cut.stop, last=own.last + length, filled=filled))
            offset, quotes = offset + length, quotes + more_quotes
    assert table.first
    part, offset = table.first.part, table.first.offset
    ranges = [each._replace(first=max(offset - each.offset, 0)) if each.part == part else each for each in ranges]
    return [each for each in ranges if parts.index(each.part) >= parts.index(part) and each.first < each.last]


def read(location: Location, known: Metadata) -> Value:
    table, is_frame = CsvTable(location, known), known.data_type == "frame"
    if table.first is None or table.notes:
        return None
    if is_frame and known.schema is None and known.cols is None:
        table.check_header()
    parts = parts_of(location)
    require_room(sum(part.data.stat().st_size for part in parts))
    stamps, names = Stamps(parts), table.names
    ranges = _ranges(table, parts, stamps)

    def parsed(chosen: list[_Range], most: int | None) -> Value:
        def band_of(unit: int) -> Any:
            each = chosen[unit]
            with stamps.unchanged([parts[0], each.part]):
                own = CsvTable(location, known)
                chunk = own.bare(chunk_of(each.text()[each.first : each.last], each.part, each.offset + each.first))
            if is_frame:
                return Frame(csv_frame.Parser(own).band(chunk).columns, names)
            return csv_matrix.Parser(own).band(chunk) if chunk.text else np.empty((0, own.width))

        node = of_units(band_of, len(chosen), Sizes.band)
        if not is_frame:
            return restacked(BlockedMatrix(node, table.width), most)
        head = Frame([column_of([], cell_type) for cell_type in csv_frame.Parser(table).schema], names)
        return restacked(BlockedFrame(node, bands.taken(head, slice(0))), most)

    # Empty rows at the end count only as far as `rows` declares them.
    if (end := max((at for at, each in enumerate(ranges) if each.filled > each.first), default=None)) is None:
        return None
    result = parsed([*ranges[:end], ranges[end]._replace(last=ranges[end].filled)], None)
    if result is not None and result.shape[0] < (known.rows or 0):
        result = parsed(ranges, known.rows)
    if result is not None:
        known.check_shape(location.path, result.shape[0], None)
    return result
