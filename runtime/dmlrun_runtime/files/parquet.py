"""Frames and matrices in the Parquet format."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from dmlrun_runtime import memory, storage
from dmlrun_runtime.errors import ArgumentError, FileError, KindError
from dmlrun_runtime.files import frame_cells, pipeline, progress
from dmlrun_runtime.files.atomic import Location
from dmlrun_runtime.files.chunks import Part, parts_of
from dmlrun_runtime.files.metadata import Metadata
from dmlrun_runtime.frames import arrow
from dmlrun_runtime.frames.columns import NumberColumn
from dmlrun_runtime.frames.frame import Frame, default_names
from dmlrun_runtime.values import Matrix, Value

_NOTES_KEY = b"dmlrun"  # in the schema's metadata: that of transforms
_GROUP_CELLS = 2**20
_BATCH_ROWS = 2**10  # at least, as each column of a batch has a cost of its own


def read(location: Location, metadata: Metadata) -> Value:
    parts = parts_of(location)
    if metadata.data_type == "frame":
        return _read_frame(location, parts, metadata)
    return pipeline.stacked_parts(location, metadata, [*map(_read_matrix, parts)])


@contextmanager
def _opened(part: Part) -> Iterator[Any]:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        with part.data.open("rb") as stream, parquet.ParquetFile(stream, pre_buffer=False) as file:
            rows, cols = file.metadata.num_rows, file.metadata.num_columns
            memory.require(rows * cols * 8, f"a table of {rows}x{cols}")
            yield file
    except (pa.ArrowException, ArgumentError, KindError, ValueError, TypeError) as error:
        raise FileError(f"cannot read {part.path} as Parquet: {error}") from None


def _read_matrix(part: Part) -> Matrix:
    with _opened(part) as file:
        rows, cols = file.metadata.num_rows, len(file.schema_arrow)
        bands = [np.empty((0, cols))]
        for batch in file.iter_batches(max(_BATCH_ROWS, storage.SPARSE_FROM // max(cols, 1) + 1)):
            frame = Frame.from_arrow(batch)
            for name, column in zip(frame.names, frame.columns, strict=True):
                if not isinstance(column, NumberColumn) and not column.missing().all():
                    raise FileError(f"{part.path}: the column {name!r} is not numeric", 'give data_type="frame"')
            bands.append(pipeline.compact(np.array([column.numbers() for column in frame.columns]).T))
            progress.report(sum(band.shape[0] for band in bands), rows)
        return pipeline.stacked(bands, cols)


def _read_frame(location: Location, parts: list[Part], metadata: Metadata) -> Frame:
    frames = []
    for part in pipeline.reported(parts):
        with _opened(part) as file:
            frames.append(Frame.from_arrow(table := file.read()))
            distinct, missing = _notes(table)
        if (frames[-1].names, frames[-1].schema) != (frames[0].names, frames[0].schema):
            raise FileError(f"{part.path} has other columns than {parts[0].path}")
    first = frames[0]
    metadata.check_shape(location.path, sum(frame.rows for frame in frames), len(first.columns))
    columns = [
        frame_cells.joined([frame.columns[at] for frame in frames], kind) for at, kind in enumerate(first.schema)
    ]
    result = Frame(columns, first.names, distinct=distinct, missing=missing)
    schema = frame_cells.schema_of(location.path, metadata, len(columns)) if metadata.schema else first.schema
    return result.with_columns(result.per_column(lambda at, column: column.cast(schema[at])))


def _notes(table: Any) -> tuple[list[int] | None, list[str | None] | None]:
    if not (text := (table.schema.metadata or {}).get(_NOTES_KEY)):
        return None, None
    pairs = [pair for pair, _ in zip(json.loads(text), table.columns, strict=True)]
    return [int(count) for count, _ in pairs], [None if value is None else str(value) for _, value in pairs]


def write(x: Value, target: Path, metadata: Metadata) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    rows, cols = x.shape
    if cols == 0:
        raise ArgumentError("the format parquet needs at least one column")

    def table_of(band: slice) -> Any:
        if isinstance(x, Frame):
            return whole.slice(band.start, band.stop - band.start)
        return pa.Table.from_arrays([*map(arrow.from_numbers, storage.dense(x[band]).T.copy())], schema=whole.schema)

    if isinstance(x, Frame):
        whole = x.to_arrow()
        if x.distinct or x.missing:
            notes = zip(x.distinct or [0] * cols, x.missing or [None] * cols, strict=True)
            whole = whole.replace_schema_metadata({_NOTES_KEY: json.dumps([*notes])})
    else:
        whole = Frame([NumberColumn(np.empty(0))] * cols, default_names(cols)).to_arrow()
    with (
        target.open("wb") as stream,
        parquet.ParquetWriter(stream, whole.schema, use_dictionary=isinstance(x, Frame)) as writer,
    ):
        for band in pipeline.row_ranges(rows, cols, multiple=max(_BATCH_ROWS, _GROUP_CELLS // cols)):
            writer.write_table(table_of(band))
