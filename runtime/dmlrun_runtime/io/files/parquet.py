"""Frames and matrices in the Parquet format."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, memory, storage
from dmlrun_runtime.core.errors import ArgumentError, FileError, KindError
from dmlrun_runtime.core.values import Matrix, Value, is_sparse
from dmlrun_runtime.io.files import frame_cells, pipeline
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.io.files.parquet_table import ParquetTable
from dmlrun_runtime.io.files.parts import FilePart
from dmlrun_runtime.kernels.frames import arrow
from dmlrun_runtime.kernels.frames.arrow import pa, pq
from dmlrun_runtime.kernels.frames.columns import Column, NumberColumn
from dmlrun_runtime.kernels.frames.frame import Frame, default_names

_NOTES_KEY = b"dmlrun"  # in the schema's metadata: that of transforms
_GROUP_CELLS = 2**20
_SAMPLE = 2**12  # rows
_BATCH_ROWS = 2**10  # at least, as each column of a batch has a cost of its own


def read(location: Location, metadata: Metadata) -> Value:
    table = ParquetTable(location, metadata.data_type == "frame")
    rows, cols = table.shape
    metadata.check_shape(location.path, rows, cols)
    memory.require(rows * cols * 8, f"a table of {rows * cols:,} cells")
    return _read_frame(location, table, metadata) if metadata.data_type == "frame" else _read_matrix(table)


def _read_matrix(table: ParquetTable) -> Matrix:
    rows, cols = table.shape
    height = max(_BATCH_ROWS, storage.SPARSE_FROM // max(cols, 1) + 1)
    if not (rows and cols) or rows <= height or _begins_sparse(table, height):
        bands = table.map_pieces(lambda piece, part, _: band_of(piece, part), height) if cols else []
        return pipeline.stacked([np.empty((0 if cols else rows, cols)), *bands], cols)
    result = buffers.empty((rows, cols), order="F")

    def fill(piece: Any, part: FilePart, top: int) -> int:
        for at, values in enumerate(_numbers_of(piece, part)):
            result[top : top + len(values), at] = values
        return int(piece.num_rows)

    if sum(table.map_pieces(fill, height)) != rows:
        raise FileError(f"cannot read {table.parts[0].path} as Parquet: it has fewer rows than it declares")
    return result


def _begins_sparse(table: ParquetTable, height: int) -> bool:
    part, group, _ = next(each for each in table.groups if each[2])
    with closing(table.tables(part, height, group)) as pieces:
        return any(is_sparse(band_of(piece, part)) for piece in islice(pieces, 1))


def frame_of(piece: Any, part: FilePart) -> Frame:
    try:
        return Frame.from_arrow(piece)
    except (ArgumentError, KindError) as error:
        raise FileError(f"cannot read {part.path} as Parquet: {error}") from None


def band_of(piece: Any, part: FilePart) -> Matrix:
    return pipeline.compact(np.array(_numbers_of(piece, part)).T)


def _numbers_of(piece: Any, part: FilePart) -> list[arrow.Array]:
    frame = frame_of(piece, part)
    for name, column in zip(frame.names, frame.columns, strict=True):
        if not isinstance(column, NumberColumn) and not column.missing().all():
            raise FileError(f"{part.path}: the column {name!r} is not numeric", 'give data_type="frame"')
    return [column.numbers() for column in frame.columns]


def has_notes(table: ParquetTable) -> bool:
    return _NOTES_KEY in table.notes


def _read_frame(location: Location, table: ParquetTable, metadata: Metadata) -> Frame:
    frames = table.map_pieces(lambda piece, part, _: frame_of(piece, part))
    frames = frames or [frame_of(piece, table.parts[0]) for piece in table.tables(table.parts[0])]
    first, (distinct, missing) = frames[0], _notes(location, table)
    columns = [
        frame_cells.joined([frame.columns[at] for frame in frames], kind) for at, kind in enumerate(first.schema)
    ]
    result = Frame(columns, first.names, distinct=distinct, missing=missing)
    schema = frame_cells.schema_of(location.path, metadata, len(columns)) if metadata.schema else first.schema
    return typed(result, schema, location.path)


def typed(frame: Frame, schema: Sequence[str], path: Path) -> Frame:
    """Converts a frame to the declared types, which must hold its cells, as for a CSV file."""

    def column_in(at: int, column: Column) -> Column:
        try:
            return column if column.type == schema[at] else frame_cells.typed(column, schema[at])
        except ArgumentError as error:
            problem = f"{path}: the column {frame.names[at]!r} cannot be {schema[at]}: {error.message}"
            raise FileError(problem, "correct the schema") from None

    return frame.with_columns(frame.per_column(column_in))


def _notes(location: Location, table: ParquetTable) -> tuple[list[int] | None, list[str | None] | None]:
    if not (text := table.notes.get(_NOTES_KEY)):
        return None, None
    try:
        pairs = [pair for pair, _ in zip(json.loads(text), table.schema, strict=True)]
        return [int(count) for count, _ in pairs], [None if value is None else str(value) for _, value in pairs]
    except (ValueError, TypeError) as error:
        raise FileError(f"cannot read the metadata of a transform in {location.path}: {error}") from None


def write(x: Value, target: Path, metadata: Metadata) -> None:
    if x.shape[1] == 0:
        raise ArgumentError("the format parquet needs at least one column")
    write_bands([x], target)


def write_bands(bands: Iterable[Value], target: Path) -> None:
    """Writes matrices or frames into one file, one below another."""
    with target.open("wb") as stream, ExitStack() as stack:
        writer = None
        for x in bands:
            schema, tables = _tables(x)
            if writer is None:
                writer = stack.enter_context(pq.ParquetWriter(stream, schema, use_dictionary=_repetitive(x)))
            for table in tables:
                writer.write_table(table if table.schema == writer.schema else table.cast(writer.schema))


def _repetitive(x: Value) -> list[str]:
    """Names the columns that a dictionary will shorten, judging by their first cells."""
    if not isinstance(x, Frame):
        return []
    samples = [column.take(slice(_SAMPLE)).to_arrow() for column in x.columns]
    return [name for name, cells in zip(x.names, samples, strict=True) if 10 * len(cells.unique()) <= 9 * len(cells)]


def _tables(x: Value) -> tuple[Any, Iterator[Any]]:
    """The schema, and a table for each row group."""
    rows, cols = x.shape
    groups = pipeline.row_ranges(rows, cols, max(_BATCH_ROWS, _GROUP_CELLS // cols))
    if isinstance(x, Frame):
        table = x.to_arrow()
        if x.distinct or x.missing:
            table = table.replace_schema_metadata({_NOTES_KEY: json.dumps(x.notes())})
        return table.schema, (table[group] for group in groups)
    schema = pa.schema([(name, pa.float64()) for name in default_names(cols)])
    by_column = pipeline.in_order(lambda group: np.ascontiguousarray(storage.dense(x[group]).T), groups)
    return schema, (pa.Table.from_arrays([*map(arrow.from_numbers, cells)], schema=schema) for cells in by_column)
