"""Frames and matrices in the Parquet format."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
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
    parts, cells = parts_of(location), 0
    for part in parts:
        with opened(part) as file:
            cells += file.metadata.num_rows * file.metadata.num_columns
    memory.require(cells * 8, f"a table of {cells:,} cells")
    if metadata.data_type == "frame":
        return _read_frame(location, parts, metadata)
    return pipeline.stacked_parts(location, metadata, [*map(_read_matrix, parts)])


@contextmanager
def opened(part: Part) -> Iterator[Any]:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        with part.data.open("rb") as stream, parquet.ParquetFile(stream, pre_buffer=False) as file:
            yield file
    except (pa.ArrowException, ArgumentError, KindError, ValueError, TypeError) as error:
        raise FileError(f"cannot read {part.path} as Parquet: {error}") from None


def _read_matrix(part: Part) -> Matrix:
    with opened(part) as file:
        cols = len(file.schema_arrow) - len(arrow.row_labels(file.schema_arrow))
        bands, rows = [np.empty((0, cols))], 0
        for batch in file.iter_batches(max(_BATCH_ROWS, storage.SPARSE_FROM // max(cols, 1) + 1)):
            bands.append(band_of(batch, part))
            progress.report(rows := rows + batch.num_rows, file.metadata.num_rows)
        return pipeline.stacked(bands, cols)


def band_of(batch: Any, part: Part) -> Matrix:
    frame = Frame.from_arrow(batch)
    for name, column in zip(frame.names, frame.columns, strict=True):
        if not isinstance(column, NumberColumn) and not column.missing().all():
            raise FileError(f"{part.path}: the column {name!r} is not numeric", 'give data_type="frame"')
    return pipeline.compact(np.array([column.numbers() for column in frame.columns]).T)


def has_notes(file: Any) -> bool:
    return _NOTES_KEY in (file.schema_arrow.metadata or {})


def _read_frame(location: Location, parts: list[Part], metadata: Metadata) -> Frame:
    frames = []
    for part in pipeline.reported(parts):
        with opened(part) as file:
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
    if x.shape[1] == 0:
        raise ArgumentError("the format parquet needs at least one column")
    write_bands([x], target)


def write_bands(bands: Iterable[Value], target: Path) -> None:
    """Matrices or frames, one below another."""
    from pyarrow import parquet

    with target.open("wb") as stream, ExitStack() as stack:
        writer = None
        for x in bands:
            schema, tables = _tables(x)
            if writer is None:
                writer = stack.enter_context(parquet.ParquetWriter(stream, schema, use_dictionary=isinstance(x, Frame)))
            for table in tables:
                writer.write_table(table if table.schema == writer.schema else table.cast(writer.schema))


def _tables(x: Value) -> tuple[Any, Iterator[Any]]:
    """The schema, and a table for each row group."""
    import pyarrow as pa

    def table_of(band: slice) -> Any:
        if isinstance(x, Frame):
            return whole.slice(band.start, band.stop - band.start)
        return pa.Table.from_arrays([*map(arrow.from_numbers, storage.dense(x[band]).T.copy())], schema=whole.schema)

    rows, cols = x.shape
    if isinstance(x, Frame):
        whole = x.to_arrow()
        if x.distinct or x.missing:
            whole = whole.replace_schema_metadata({_NOTES_KEY: json.dumps(x.notes())})
    else:
        whole = Frame([NumberColumn(np.empty(0))] * cols, default_names(cols)).to_arrow()
    return whole.schema, map(table_of, pipeline.row_ranges(rows, cols, max(_BATCH_ROWS, _GROUP_CELLS // cols)))
