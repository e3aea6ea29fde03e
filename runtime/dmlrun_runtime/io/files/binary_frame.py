"""Frames in SystemDS's binary format: blocks of whole rows, keyed by their first row from 1."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from functools import reduce
from pathlib import Path
from typing import Any

from dmlrun_runtime.core import memory, parallel
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.io.files import binary_columns, pipeline, sequence_file
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.binary_columns import ColumnRun, FrameCursor
from dmlrun_runtime.io.files.metadata import BLOCK_SIZE, Metadata
from dmlrun_runtime.io.files.sequence_file import StoredRecord
from dmlrun_runtime.kernels.frames.cells import DTYPES, common_type
from dmlrun_runtime.kernels.frames.columns import ARROW_FROM, Column, cast_by_digits
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.stacking import stacked

_KEY_CLASS = "org.apache.hadoop.io.LongWritable"
_CLASS = "org.apache.sysds.runtime.frame.data.FrameBlock"
_CLASS_2_0 = "org.apache.sysds.runtime.matrix.data.FrameBlock"
_COMMON_TYPES = ("FP32", "FP64", "INT32", "INT64", "BOOLEAN", "STRING")
_TYPES = {
    _CLASS: dict(enumerate(["INT32", "INT32", *_COMMON_TYPES, "STRING", "HASH64", "HASH32", "CHARACTER"], 1)),
    _CLASS_2_0: dict(enumerate(_COMMON_TYPES, 1)),
}
_CODES = {name: code for code, name in enumerate(_COMMON_TYPES, 3)} | {"CHARACTER": 12}
_HEAD = struct.Struct(">ii?")

_ColumnHead = tuple[str, int, str | None]  # a column's name, and its entry of `Frame.notes`


def read(location: Location, metadata: Metadata) -> Frame:
    records, (rows, cols) = blocks_of(location, metadata)
    memory.require(rows * cols * 8, f"a {rows}x{cols} frame")
    return cells_of(location.path, records, metadata)


def blocks_of(location: Location, metadata: Metadata) -> tuple[list[StoredRecord], tuple[int, int]]:
    """Lists the blocks in order, and gives the frame's shape. Their cells are not read."""
    records = sorted(sequence_file.records_of(location, ">q", _TYPES), key=lambda record: record.key)
    shape = _checked_shape(location.path, records)
    metadata.check_shape(location.path, *shape)
    return records, shape


def cells_of(path: Path, records: list[StoredRecord], metadata: Metadata) -> Frame:
    """Reads some consecutive blocks into a frame, with the names and metadata of the first."""
    rows = sum(_HEAD.unpack_from(record.preview)[0] for record in records)
    cols = _HEAD.unpack_from(records[0].preview)[1]
    pieces: list[list[ColumnRun]] = [[] for _ in range(cols)]
    headings: list[_ColumnHead] = []

    def column(at: int, in_arrow: bool) -> Column:
        cells, pieces[at] = pieces[at], []
        target = joint_type(path, metadata, at, {each.type for each in cells})
        runs = [cast_by_digits(binary_columns.column_from(run, in_arrow), target) for run in cells]
        return runs[0] if len(runs) == 1 else stacked(runs)

    try:
        for record, data in zip(records, sequence_file.values_of(pipeline.reported(records)), strict=True):
            found = _read_block(record, data, pieces)
            headings = found if record is records[0] else headings
        in_arrow = rows * sum(each[0].type == "STRING" for each in pieces) >= ARROW_FROM
        runs = parallel.map_ranges(lambda *ends: [column(at, in_arrow) for at in range(*ends)], cols, rows * cols)
    except UnicodeError:
        raise FileError(f"{path} is damaged: a string in it is not text") from None
    columns = [each for run in runs for each in run]
    names, distinct, missing = zip(*headings, strict=True) if headings else (None, (), ())
    if any(distinct) or any(missing):
        return Frame(columns, names, distinct=distinct, missing=missing)
    return Frame(columns, names, rows=rows)


def joint_type(path: Path, metadata: Metadata, at: int, types: set[str]) -> str:
    """Picks one type for a column's blocks. On Spark, SystemDS narrows each block of a column declared FP64 alone."""
    if len(types) == 1:
        return next(iter(types))
    if not types <= DTYPES.keys():
        raise FileError(f"{path} is damaged: its blocks differ on the type of column {at + 1}")
    is_declared_wide = (metadata.schema or ())[at : at + 1] == ("FP64",)
    return "FP64" if is_declared_wide or "FP32" in types else reduce(common_type, types)


def _checked_shape(path: Path, records: list[StoredRecord]) -> tuple[int, int]:
    if not records:
        raise FileError(f"{path} has no blocks", "it may have been cut short")
    total, widths = 0, set()
    for record in records:
        rows, cols, _ = _HEAD.unpack_from(record.preview.ljust(_HEAD.size, b"\xff"))
        widths.add(cols)
        if rows < 0 or not 0 <= cols <= record.size - _HEAD.size or len(widths) > 1:
            raise record.error(f"a block of {record.size:,} bytes cannot be {rows}x{cols} here")
        if record.key != (total + 1,):
            raise FileError(f"{path} goes on at row {record.key[0]} after {total} rows", "a part may be missing")
        total += rows
    return total, widths.pop()


def _read_block(record: StoredRecord, data: Any, pieces: list[list[ColumnRun]]) -> list[_ColumnHead]:
    """Adds to the pieces of each column."""
    cursor, headings = FrameCursor(record, data), []
    rows, _, is_plain = _HEAD.unpack(cursor.take(_HEAD.size))
    for column in pieces:
        code = cursor.integer(1)  # negative for a column that was never filled
        if (cell_type := _TYPES[record.value_class].get(abs(code))) is None:
            raise record.error(f"there is no column type {code}")
        if not is_plain:
            name, distinct, missing = cursor.string(), cursor.integer(8), cursor.string()
            # SystemDS keeps the "null" of a CSV's #Meta line as text.
            headings.append((name, max(distinct, 0), None if missing in ("", "null") else missing))
        if code < 0 or rows == 0:
            cells = binary_columns.padded(binary_columns.no_cells(cell_type), rows)
        else:
            cells = cursor.array(rows) if record.value_class == _CLASS else cursor.bare(cell_type, rows)
        if not column or column[-1].type != cells.type:
            column.append(ColumnRun(cells.type))
        column[-1].add(cells)
    if cursor.position != len(data):
        raise record.error("a block of the frame has bytes left over")
    return headings


def write(x: Frame, target: Path, metadata: Metadata) -> None:
    write_bands([(0, x.with_columns(map(binary_columns.storable, x.columns)))], target)


def write_bands(bands: Iterable[tuple[int, Frame]], target: Path) -> None:
    """Writes bands, each given with its first row. Their columns must be `storable`, in the same types."""
    sequence_file.write(target, _KEY_CLASS, _CLASS, (batch for top, x in bands for batch in _batches(x, top)))


def _batches(x: Frame, top: int) -> Iterable[list[Any]]:
    (rows, cols), columns = x.shape, x.columns
    is_plain = not (x.given_names or x.distinct or x.missing)
    named = zip(x.names, x.notes(), strict=True)
    headings = [b"" if is_plain else _heading_bytes(name, *notes) for name, notes in named]
    leads = [bytes([_CODES[column.type]]) + heading for column, heading in zip(columns, headings, strict=True)]

    def records(band: slice) -> list[Any]:
        encoders = [binary_columns.encoder(column.take(band)) for column in columns]
        buffers = []
        for start in range(0, band.stop - band.start, BLOCK_SIZE):
            part = slice(start, min(start + BLOCK_SIZE, band.stop - band.start))
            block = [_HEAD.pack(part.stop - start, cols, is_plain)]
            for lead, encode in zip(leads, encoders, strict=True):
                block += [lead, *encode(part)]
            buffers += sequence_file.record([top + band.start + start + 1], block)
        return buffers

    if not rows:
        return [sequence_file.record([1], [_HEAD.pack(0, cols, is_plain), *leads])]
    return pipeline.in_order(records, pipeline.row_ranges(rows, cols, BLOCK_SIZE))


def _heading_bytes(name: str, distinct: int, missing: str | None) -> bytes:
    return binary_columns.java_bytes(name) + struct.pack(">q", distinct or -1) + binary_columns.java_bytes(missing)
