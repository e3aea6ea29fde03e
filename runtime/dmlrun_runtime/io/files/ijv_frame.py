"""Frames in SystemDS's `text` format: a line `i j cell` for each cell that is not missing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import ArgumentError, FileError
from dmlrun_runtime.core.text import parse_integer
from dmlrun_runtime.io.files import frame_cells, ijv_matrix, numbers, pipeline
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.chunks import Chunk
from dmlrun_runtime.io.files.entries import NO_CELLS, Entries
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.kernels.frames import arrow, decimals, strings
from dmlrun_runtime.kernels.frames.columns import ArrowColumn, Column, NumberColumn, TextColumn, blank_column
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.stacking import stacked
from dmlrun_runtime.kernels.frames.strings import Strings

_DISTINCT_ROW, _MISSING_ROW = -1, -2  # these hold the metadata of transforms
_LINE = re.compile(r"\s*(-?[0-9]{1,18})\s+([0-9]{1,18})(?:\s(.*))?")
_Note = tuple[int, int, str | None]  # a line of those rows: its row, its column and its cell


def read(location: Location, metadata: Metadata) -> Frame:
    (rows, cols), chunks = ijv_matrix.opened(location, metadata)
    memory.require(8 * rows * cols, f"a {rows}x{cols} frame")
    distinct, missing = [0] * cols, list[str | None]([None] * cols)

    def cells_of(chunk: Chunk) -> Entries:
        if found := numbers.worth_bulk(chunk) and _in_bulk(chunk, (rows, cols), metadata):
            return found
        cells, notes = parse(chunk, (rows, cols), metadata)
        for row, col, text in notes:
            if row == _DISTINCT_ROW:
                distinct[col - 1] = max(parse_integer(text or "") or 0, 0)
            else:
                missing[col - 1] = None if text == "null" else text
        return cells

    columns = assembled(map(cells_of, chunks), (rows, cols), location, metadata)
    noted = any(distinct) or any(missing)
    return Frame(columns, rows=rows, distinct=distinct if noted else None, missing=missing if noted else None)


def _cell(match: re.Match[str], metadata: Metadata) -> str | None:
    return match[3] if metadata.is_exact else (match[3] or "").strip(frame_cells.BLANKS) or None


def _in_bulk(chunk: Chunk, shape: tuple[int, int], metadata: Metadata) -> Entries | None:
    """Reads lines as they are usually written, or gives None. The values of the entries are a column of text."""
    if not strings.is_native(len(chunk.text) // 4, arrow.load_seconds()):
        return None
    data = np.frombuffer(chunk.text.encode(), np.uint8)
    ends = np.flatnonzero(data == ord("\n"))
    others = np.append(np.flatnonzero(data - np.uint8(ord("0")) > 9), len(data) - 1)  # than digits
    starts = np.append(0, ends + 1)[:-1]
    at = others.searchsorted(starts)
    first, second = others[at], others[at + 1]
    if not len(ends) or (data[first] != ord(" ")).any() or (data[second] != ord(" ")).any():
        return None
    places = [
        decimals.parse(Strings(data, *span), np.empty(len(ends))) for span in ((starts, first), (first + 1, second))
    ]
    if not all(1 <= each.min() <= each.max() <= size for each, size in zip(places, shape, strict=True)):
        return None
    is_padded = (data[second + 1] <= ord(" ")) | (data[ends - 1] <= ord(" "))
    if not metadata.is_exact and is_padded.any():
        return None
    texts: Any = ArrowColumn([Strings(data, second + 1, ends).packed()])
    return Entries(places[0].astype(np.int64) - 1, places[1].astype(np.int64) - 1, texts)


def parse(chunk: Chunk, shape: tuple[int, int], metadata: Metadata) -> tuple[Entries, list[_Note]]:
    """The values of the entries are texts, or None."""
    rows, cols = shape
    at_rows, at_cols, texts, notes = [], [], [], []
    for line, text in chunk.lines():
        if not (match := _LINE.fullmatch(text)):
            raise chunk.error(line, f"expected a row, a column and a cell, found {text[:60]!r}")
        row, col, cell = int(match[1]), int(match[2]), _cell(match, metadata)
        if 0 < row <= rows and 0 < col <= cols:
            at_rows.append(row - 1)
            at_cols.append(col - 1)
            texts.append(cell)
        elif 0 < col <= cols and _is_note(row, cell):
            notes.append((row, col, cell))
        elif row or col:
            raise chunk.error(line, f"the cell [{row}, {col}] is not inside the declared {rows}x{cols}")
    return Entries(np.array(at_rows, np.int64), np.array(at_cols, np.int64), np.array(texts, object)), notes


def _is_note(row: int, cell: str | None) -> bool:
    return row == _MISSING_ROW or (row == _DISTINCT_ROW and parse_integer(cell or "") is not None)


def assembled(
    batches: Iterable[Entries], shape: tuple[int, int], location: Location, metadata: Metadata
) -> list[Column]:
    """Makes typed columns. The last of a repeated cell wins. SystemDS leaves out zeros, and dmlrun only gaps."""
    schema = frame_cells.schema_of(location.path, metadata, shape[1])
    places, parts, count = np.full(shape[::-1], -1), list[Column](), 0
    for rows, cols, texts in batches:
        places[cols, rows] = np.arange(count, count := count + len(texts))
        parts.append(texts if isinstance(texts, Column) else TextColumn(texts))
    cells = stacked([*parts, blank_column(1)])
    try:
        columns = [*map(frame_cells.typed, map(cells.take, places), schema)]
    except ArgumentError:
        raise _type_error(location, metadata, schema) from None
    if metadata.is_exact:
        return columns
    return [NumberColumn(each.values) if isinstance(each, NumberColumn) else each for each in columns]


def _type_error(location: Location, metadata: Metadata, schema: tuple[str, ...]) -> FileError:
    return next(
        chunk.error(line, problem)
        for chunk in ijv_matrix.opened(location, metadata)[1]
        for line, text in chunk.lines()
        if (match := _LINE.fullmatch(text)) and int(match[1]) > 0
        if (problem := frame_cells.type_problem(_cell(match, metadata), schema[int(match[2]) - 1]))
    )


def lines(x: Frame, metadata: Metadata) -> Iterator[bytes | memoryview]:
    for at, (count, value) in enumerate(x.notes(), 1):
        if count or value:
            yield f"{_DISTINCT_ROW} {at} {count or -1}\n{_MISSING_ROW} {at} {value or 'null'}\n".encode()
    yield from [NO_CELLS] if all(column.missing().all() for column in x.columns) else cell_lines(x)


def cell_lines(x: Frame, top: int = 0) -> Iterator[bytes | memoryview]:
    """Writes a line for each cell that is not missing. `top` rows of the file's frame are above these."""
    cols = len(x.columns)

    def band_text(band: slice) -> memoryview:
        rows = band.stop - band.start
        by_column = strings.concatenated([piece for column in x.columns for piece in column.take(band).pieces()])
        row, col = np.nonzero(~by_column.missing().reshape(cols, rows).T)
        cells = by_column.take(col * rows + row)
        if np.isin(cells.used_bytes(), list(b"\r\n\0")).any():
            problem = "the format text cannot hold a cell with a line break or a zero character"
            raise ArgumentError(problem, "use binary or parquet")
        places = [NumberColumn(index + 1).pieces()[0] for index in (top + band.start + row, col)]
        return frame_cells.lines_of([*places, cells], " ")

    return pipeline.in_order(band_text, pipeline.row_ranges(*x.shape))
