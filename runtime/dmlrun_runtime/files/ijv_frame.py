"""Frames in SystemDS's `text` format: a line `i j cell` for each cell that is not missing."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from dmlrun_runtime import memory
from dmlrun_runtime.errors import ArgumentError, FileError
from dmlrun_runtime.files import frame_cells, ijv_matrix, pipeline
from dmlrun_runtime.files.atomic import Location
from dmlrun_runtime.files.metadata import Metadata
from dmlrun_runtime.frames import arrow
from dmlrun_runtime.frames.columns import TextColumn
from dmlrun_runtime.frames.frame import Frame
from dmlrun_runtime.text import parse_integer

_DISTINCT_ROW, _MISSING_ROW = -1, -2  # these hold the metadata of transforms
_LINE = re.compile(r"\s*(-?[0-9]{1,18})\s+([0-9]{1,18})(?:\s(.*))?")


def read(location: Location, metadata: Metadata) -> Frame:
    (rows, cols), chunks = ijv_matrix.opened(location, metadata)
    memory.require(8 * rows * cols, f"a {rows}x{cols} frame")
    schema = frame_cells.schema_of(location.path, metadata, cols)
    cells = np.empty((cols, rows), object)
    distinct, missing = [0] * cols, list[str | None]([None] * cols)
    for chunk in chunks:
        for line, text in chunk.lines():
            if not (match := _LINE.fullmatch(text)):
                raise chunk.error(line, f"expected a row, a column and a cell, found {text[:60]!r}")
            row, col, cell = int(match[1]), int(match[2]), (match[3] or "").strip(frame_cells.BLANKS) or None
            if 0 < row <= rows and 0 < col <= cols:
                cells[col - 1, row - 1] = cell
            elif row == _DISTINCT_ROW and 0 < col <= cols and (count := parse_integer(cell or "")) is not None:
                distinct[col - 1] = max(count, 0)
            elif row == _MISSING_ROW and 0 < col <= cols:
                missing[col - 1] = None if cell == "null" else cell
            elif row or col:
                raise chunk.error(line, f"the cell [{row}, {col}] is not inside the declared {rows}x{cols}")
    try:
        columns = [frame_cells.typed(TextColumn(texts), kind) for texts, kind in zip(cells, schema, strict=True)]
    except ArgumentError:
        raise _misfit(location, metadata, schema) from None
    noted = any(distinct) or any(missing)
    return Frame(columns, rows=rows, distinct=distinct if noted else None, missing=missing if noted else None)


def _misfit(location: Location, metadata: Metadata, schema: tuple[str, ...]) -> FileError:
    return next(
        chunk.error(line, problem)
        for chunk in ijv_matrix.opened(location, metadata)[1]
        for line, text in chunk.lines()
        if (match := _LINE.fullmatch(text)) and int(match[1]) > 0
        if (problem := frame_cells.misfit((match[3] or "").strip(frame_cells.BLANKS), schema[int(match[2]) - 1]))
    )


def lines(x: Frame, metadata: Metadata) -> Iterator[bytes | memoryview]:
    import pyarrow as pa

    cols = len(x.columns)

    def band_text(band: slice) -> memoryview:
        rows = band.stop - band.start
        by_column = pa.concat_arrays([frame_cells.texts_of(column.take(band)) for column in x.columns])
        row, col = np.nonzero(arrow.values_of(by_column.is_valid(), np.bool_).reshape(cols, rows).T)
        cells = by_column.take(arrow.from_numbers(col * rows + row))
        if np.isin(frame_cells.bytes_of(cells)[0], list(b"\r\n")).any():
            raise ArgumentError("the format text cannot hold a cell with a line break", "use csv, binary or parquet")
        places = [arrow.from_numbers(index + 1).cast(pa.large_string()) for index in (row + band.start, col)]
        return frame_cells.bytes_of(frame_cells.glued(places[0], " ", places[1], " ", cells, "\n"))[0].data

    for at, (count, value) in enumerate(x.notes(), 1):
        if count or value:
            yield f"{_DISTINCT_ROW} {at} {count or -1}\n{_MISSING_ROW} {at} {value or 'null'}\n".encode()
    if all(column.missing().all() for column in x.columns):
        yield b"0 0 0\n"
    else:
        yield from pipeline.in_order(band_text, pipeline.row_ranges(*x.shape))
