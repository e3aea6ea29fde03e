"""CSV, in ranges of bytes. One job finds where rows begin, a second parses them, and a shuffle deals them out."""

from __future__ import annotations

from itertools import groupby
from typing import Any

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.files.ranges import Range, cut
from dmlrun_runtime.banded.files.sources import Stamps
from dmlrun_runtime.banded.graph import BlockedFrame, BlockedMatrix
from dmlrun_runtime.banded.moving import restacked
from dmlrun_runtime.banded.operators import of_units, require_room
from dmlrun_runtime.banded.runner import running_jobs
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.io.files import csv_frame, csv_matrix, csv_quoting
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.chunks import chunk_of
from dmlrun_runtime.io.files.csv_table import CsvTable
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.io.files.parts import FilePart, parts_of
from dmlrun_runtime.kernels.frames.columns import column_of
from dmlrun_runtime.kernels.frames.frame import Frame


def _ranges(table: CsvTable, parts: list[FilePart], stamps: Stamps) -> list[Range]:
    """From the first row on. One that ends between quotes takes in the next."""
    cuts, blanks = [each for part in parts for each in cut(part)], table.sep + " \t\n"
    ends_in_quotes = table.fields.ends_in_quotes

    def survey(unit: int) -> tuple[int, int, list[bool]]:
        """The last says whether it ends between quotes, if it does not begin so, and if it does."""
        with stamps.unchanged([cuts[unit].part]):
            text = cuts[unit].text()
        filled = len(text.rstrip(blanks))
        endings = [ends_in_quotes(text), ends_in_quotes('"' + text)] if '"' in text else [False, True]
        return len(text), filled and (text.find("\n", filled) + 1 or len(text)), endings

    ranges: list[Range] = []
    surveyed = zip(cuts, running_jobs().run(of_units(survey, len(cuts))), strict=True)
    for _, of_part in groupby(surveyed, lambda pair: pair[0].part):
        offset, in_quotes = 0, False
        for each, (length, filled, endings) in of_part:
            own = ranges.pop() if in_quotes else each._replace(offset=offset)
            filled = own.last + filled if filled else own.filled
            ranges.append(own._replace(stop=each.stop, last=own.last + length, filled=filled))
            offset, in_quotes = offset + length, endings[in_quotes]
    assert table.first
    part, offset = table.first.part, table.first.offset
    ranges = [each._replace(first=max(offset - each.offset, 0)) if each.part == part else each for each in ranges]
    return [each for each in ranges if parts.index(each.part) >= parts.index(part) and each.first < each.last]


def read_frame(location: Location, known: Metadata) -> Value:
    return csv_quoting.read(location, known, read)


def read(location: Location, known: Metadata) -> Value:
    if known.cols == 0:
        return None
    table, is_frame = CsvTable(location, known), known.data_type == "frame"
    if table.first is None or table.notes:
        return None
    if is_frame and known.schema is None and known.cols is None:
        table.check_header()
    parts = parts_of(location)
    require_room(sum(part.data.stat().st_size for part in parts))
    stamps, names = Stamps(parts), table.names
    ranges = _ranges(table, parts, stamps)

    def parsed(chosen: list[Range], most: int | None) -> Value:
        def band_of(unit: int) -> Any:
            each = chosen[unit]
            with stamps.unchanged([parts[0], each.part]):
                own = CsvTable(location, known)
                chunk = own.bare(chunk_of(each.text()[each.first : each.last], each.part, each.offset + each.first))
            if is_frame:
                return Frame(csv_frame.FrameParser(own).band(chunk).columns, names)
            return csv_matrix.MatrixParser(own).band(chunk) if chunk.text else np.empty((0, own.width))

        node = of_units(band_of, len(chosen), Sizes.band)
        if not is_frame:
            return restacked(BlockedMatrix(node, table.width), most)
        head = Frame([column_of([], cell_type) for cell_type in csv_frame.FrameParser(table).schema], names)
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
