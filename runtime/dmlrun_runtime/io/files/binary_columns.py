"""The columns inside a block of a binary frame: their cells from bytes, and their bytes from cells."""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.io.files import frame_cells
from dmlrun_runtime.io.files.sequence_file import Cursor
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.frames import arrow, java
from dmlrun_runtime.kernels.frames.arrow import pa
from dmlrun_runtime.kernels.frames.cells import DTYPES
from dmlrun_runtime.kernels.frames.columns import Column, NumberColumn, arrow_column, column_of

# The byte that begins an array.
_STRINGS, _BOOLEANS, _BIT_SET, _RAGGED, _OPTIONAL = 0, 1, 2, 8, 9
_ARRAYS = {"BOOLEAN": 1, "INT32": 3, "INT64": 4, "FP32": 5, "FP64": 6, "CHARACTER": 7, "HASH64": 11, "HASH32": 12}
_ARRAY_TYPES = {code: name for name, code in _ARRAYS.items()}
_STORED = {"BOOLEAN": "u1", "INT32": ">i4", "INT64": ">i8", "FP32": ">f4", "FP64": ">f8", "CHARACTER": ">u2"}
_STORED |= {"HASH64": ">u8", "HASH32": ">u4"}

_LONGEST_STRING = 2**16 - 1  # bytes


class StoredCells(NamedTuple):
    """A column's cells in one block, before they are joined with the other blocks'."""

    type: str
    values: Any  # big-endian; for strings, the length of each
    present: Any = None
    text: Any = None  # the bytes of the strings, each after its length; the block's buffer may hold them


def java_text(data: bytes | bytearray) -> str:
    """Decodes Java's modified UTF-8, which spells a zero in two bytes and has surrogate pairs."""
    return java.from_units(data.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass"))


def java_bytes(text: str | None) -> bytes:
    """Encodes text in Java's modified UTF-8, with its length first."""
    data = java.to_units(text or "").encode("utf-8", "surrogatepass").replace(b"\0", b"\xc0\x80")
    if len(data) > _LONGEST_STRING:
        message = f"the binary format holds up to {_LONGEST_STRING:,} bytes in a cell, and one has {len(data):,}"
        raise ArgumentError(message, "use csv or parquet")
    return len(data).to_bytes(2) + data


class FrameCursor(Cursor):
    """A cursor that also takes the strings and arrays of a frame."""

    def string(self) -> str:
        return java_text(self.take(int.from_bytes(self.take(2))).tobytes())

    def bare(self, cell_type: str, rows: int) -> StoredCells:
        """Takes values that have nothing before them, as SystemDS 2.0 stores them."""
        if cell_type != "STRING":
            stored = np.dtype(_STORED[cell_type])
            return StoredCells(cell_type, self.take(rows * stored.itemsize).view(stored).copy())
        rest = self.rest
        lengths = np.empty(min(rows, len(rest) // 2), np.uint16)
        size = _walk.run(3 * rows, rest, len(rest), len(lengths), lengths)
        return StoredCells(cell_type, lengths, None, self.take(size if len(lengths) == rows else -1))

    def array(self, rows: int, depth: int = 0) -> StoredCells:
        """An array of 3.4, which says what it is."""
        kind = self.integer(1)
        if kind == _STRINGS:
            self.take(8)
            return self.bare("STRING", rows)
        if kind in _ARRAY_TYPES:
            return self.bare(_ARRAY_TYPES[kind], rows)
        if kind == _BIT_SET:
            self.take(4)
            if len(flags := self.bits()) >= rows:
                return StoredCells("BOOLEAN", flags[:rows])
        elif kind == _OPTIONAL and depth < 2:
            cells, present = self.array(rows, depth + 1), self.array(rows, depth + 1)
            if present.type == "BOOLEAN":
                return cells._replace(present=present.values != 0)
        elif kind == _RAGGED and depth < 2:
            _, filled = self.integer(4), self.integer(4)
            if 0 <= filled <= rows:
                return padded(self.array(filled, depth + 1), rows)
        raise self.record.error(f"a column is stored in a way that is not supported (array kind {kind})")


@native
def _walk(data: Array, size: int, count: int, lengths: Array) -> int:
    """Finds the lengths of strings, each stored in two bytes before it. Gives where the last one ends, or -1."""
    at = 0
    for i in range(count):
        if at + 2 > size:
            return -1
        lengths[i] = data[at] << 8 | data[at + 1]
        at += 2 + lengths[i]
    return at


def no_cells(cell_type: str) -> StoredCells:
    is_text = cell_type == "STRING"
    return StoredCells(
        cell_type, np.empty(0, np.uint16 if is_text else _STORED[cell_type]), None, np.empty(0, np.uint8)
    )


def padded(cells: StoredCells, rows: int) -> StoredCells:
    """Adds missing cells below, up to so many rows."""
    memory.require(rows * 32, f"a column of {rows} rows")
    extra = (0, rows - len(cells.values))
    text = np.pad(cells.text, (0, 2 * extra[1])) if cells.type == "STRING" else None
    return StoredCells(cells.type, np.pad(cells.values, extra), np.pad(_present(cells), extra), text)


def _present(cells: StoredCells) -> Any:
    return np.ones(len(cells.values), bool) if cells.present is None else cells.present


class ColumnRun:
    """A column's cells in neighbouring blocks of one type. Their text grows in place, so none of it is held twice."""

    def __init__(self, cell_type: str) -> None:
        self.type = cell_type
        self.pieces: list[StoredCells] = []
        self.text = bytearray()

    def add(self, cells: StoredCells) -> None:
        if self.type == "STRING":
            heads = np.cumsum(cells.values, dtype=np.int64) - cells.values + 2 * np.arange(len(cells.values))
            is_text = np.ones(len(cells.text), bool)
            is_text[heads] = is_text[heads + 1] = False
            self.text.extend(cells.text[is_text].data)
        self.pieces.append(cells._replace(text=None))


def column_from(run: ColumnRun, in_arrow: bool) -> Column:
    """Decodes a run. `in_arrow` says that Arrow is worth loading for its strings. Bad text raises UnicodeError."""
    cell_type, pieces = run.type, run.pieces
    values = np.concatenate([piece.values for piece in pieces])
    absent = np.zeros(len(values), bool)
    if any(piece.present is not None for piece in pieces):
        absent = ~np.concatenate([*map(_present, pieces)])
    if cell_type in DTYPES:
        values = values.astype(DTYPES[cell_type], copy=False)
        values[absent] = 0
        return NumberColumn(values, absent)
    if cell_type == "STRING":
        return _strings(run.text, values, absent | (values == 0), in_arrow)
    if cell_type == "CHARACTER":
        words = [chr(code) if not 0xD800 <= code < 0xE000 else "?" for code in values.tolist()]
    else:
        words = [f"{code:x}" for code in values.tolist()]
    cells = [None if gap or word == "\0" else word for word, gap in zip(words, absent, strict=True)]
    return column_of(cells, cell_type)


def _strings(text: bytearray, lengths: Any, absent: Any, in_arrow: bool) -> Column:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    offsets[1:] = lengths
    np.cumsum(offsets, out=offsets)
    if in_arrow:
        strings = arrow.strings_from(np.frombuffer(text, np.uint8), offsets, absent)
        try:
            strings.validate(full=True)
            return arrow_column(strings)
        except pa.ArrowInvalid:
            pass  # Java's spelling differs from UTF-8 here
    spans = zip(offsets[:-1].tolist(), offsets[1:].tolist(), absent.tolist(), strict=True)
    return column_of([None if gap else java_text(text[start:stop]) for start, stop, gap in spans])


def storable(column: Column) -> Column:
    """Gives the column, cast to strings if no array of its own type can hold it."""
    if column.type in DTYPES or column.type == "STRING":
        return column
    fits = column.type == "CHARACTER" and all(len(word) == 1 and word <= "\uffff" for word in column.distinct()[1])
    return column if fits else column.cast("STRING")


def encoder(column: Column) -> Callable[[slice], list[Any]]:
    """A function that gives the buffers of the array for some of the rows."""
    if column.type == "STRING":
        return _string_encoder(column)
    stored = _STORED[column.type]
    values = column.values.astype(stored) if isinstance(column, NumberColumn) else column.lookup(ord, 0, stored)
    kind, present = bytes([_ARRAYS[column.type]]), ~column.missing()
    if present.all():
        return lambda rows: [kind, values[rows].data]
    return lambda rows: [bytes([_OPTIONAL]) + kind, values[rows].data, bytes([_BOOLEANS]), present[rows].data]


def _string_encoder(column: Column) -> Callable[[slice], list[Any]]:
    data, starts = arrow.bytes_of(frame_cells.strings_of(column).to_arrow())
    lengths = np.diff(starts)
    if lengths.max(initial=0) > _LONGEST_STRING or data.max(initial=0) >= 0xF0 or not data.all():
        spelt = [*map(java_bytes, column.cells())]
        stored, starts = np.frombuffer(b"".join(spelt), np.uint8), np.cumsum([0, *map(len, spelt)])
    else:
        starts = starts + 2 * np.arange(len(starts))
        stored, is_text = np.empty(starts[-1], np.uint8), np.ones(starts[-1], bool)
        is_text[starts[:-1]] = is_text[starts[:-1] + 1] = False
        stored[starts[:-1]], stored[starts[:-1] + 1], stored[is_text] = lengths >> 8, lengths & 255, data

    def buffers(rows: slice) -> list[Any]:
        part = stored[starts[rows.start] : starts[rows.stop]]
        size_in_java = len(part) + 56 * (rows.stop - rows.start)
        return [struct.pack(">bq", _STRINGS, size_in_java), part.data]

    return buffers
