"""A block of SystemDS's format `compressed`: groups of columns, each with a dictionary of rows and a code for each row.

A group begins with the byte of its encoding, and its columns. DDC has a code for every row. SDC has one only for some
rows, and the others hold a default. FOR adds a reference row to all. Each part begins with a byte that says its form.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.io.files import binary_blocks
from dmlrun_runtime.io.files.sequence_file import Cursor

Dictionary: TypeAlias = Callable[[Any, int], Dense]  # gives the rows of some codes, in so many columns

# By the byte that stands for each.
_ENCODINGS = (
    *("UNCOMPRESSED", "RLE", "OLE", "DDC", "CONST", "EMPTY", "SDC", "SDCSingle", "SDCSingleZeros", "SDCZeros"),
    *("SDCFOR", "DDCFOR", "DDCLZW", "DeltaDDC", "LinearFunctional"),
)
_COLUMNS = ("one", "two", "list", "range", "two ranges", "joined")
_DICTIONARIES = ("doubles", "matrix", "INT8", "identity", "part of an identity", "elsewhere", "DELTA")
_CODES = ("zeros", "bits", "7 bits", "1 byte", "2 bytes", "3 bytes", "4 bytes")
_OFFSETS = ("bytes with skips", "2 bytes", "one", "two", "none", "7 bits", "bytes")

_READ = frozenset(_ENCODINGS) - {"RLE", "OLE", "DDCLZW", "DeltaDDC", "LinearFunctional"}
_CODE_TYPES = {"7 bits": "u1", "1 byte": "u1", "2 bytes": ">u2", "3 bytes": ">u2", "4 bytes": ">u4"}
_DEEPEST_JOIN = 100


def _form(cursor: Cursor, forms: Sequence[str]) -> str:
    if not 0 <= (code := cursor.integer(1)) < len(forms):
        raise cursor.record.error(f"a group of columns has a part of the unknown form {code}")
    return forms[code]


def _refused(cursor: Cursor, what: str) -> FileError:
    problem = f"{cursor.record.part.path} is compressed with {what}, which dmlrun does not read"
    return FileError(problem, 'have SystemDS write it with format="binary"')


def _numbers(cursor: Cursor, dtype: str, count: int | None = None) -> Any:
    """Takes an array of numbers. Unless `count` is given, it is stored before them."""
    stored = np.dtype(dtype)
    data = cursor.take(stored.itemsize * (cursor.integer(4) if count is None else count))
    return data.view(stored).astype(np.float64 if stored.kind == "f" else np.int64)


def cells_of(cursor: Cursor, shape: tuple[int, int], elsewhere: Callable[[int], Dictionary]) -> Dense:
    """Decodes a block. `elsewhere` gives the dictionary of a group, by its number, if the block does not hold it."""
    cursor.take(8)  # the number of non-zeros, if it was known
    overlap, result = cursor.integer(1), np.zeros(shape)
    for number in range(cursor.integer(4)):
        if (encoding := _form(cursor, _ENCODINGS)) not in _READ:
            raise _refused(cursor, f"the encoding {encoding}")
        columns = _columns(cursor, shape[1])
        if encoding == "EMPTY":
            continue
        if encoding == "UNCOMPRESSED":
            cells = storage.dense(binary_blocks.taken(cursor))
        else:
            cells = _decoded(cursor, encoding, dictionary(cursor) or elsewhere(number), shape[0], len(columns))
        if cells.shape != (shape[0], len(columns)):
            raise cursor.record.error("a group of columns does not fit its block")
        result[:, columns] = result[:, columns] + cells if overlap else cells
    return result


def _columns(cursor: Cursor, width: int, depth: int = 0) -> Any:
    def span(first: int, stop: int) -> Any:
        return np.arange(max(first, -1), min(stop, width + 1))

    form = _form(cursor, _COLUMNS)
    if form == "joined" and depth < _DEEPEST_JOIN:
        columns = np.concatenate([_columns(cursor, width, depth + 1) for _ in range(2)])
    elif form == "range":
        columns = span(cursor.integer(4), cursor.integer(4))
    elif form == "two ranges":
        columns = np.concatenate([span(at, at + count) for at, count in _numbers(cursor, ">i4", 4).reshape(2, 2)])
    else:
        columns = _numbers(cursor, ">i4", {"one": 1, "two": 2}.get(form))
    if not 0 < len(columns) <= width or columns.min() < 0 or columns.max() >= width:
        raise cursor.record.error("a group has columns outside its block")
    return columns


def dictionary(cursor: Cursor) -> Dictionary | None:
    """Takes a group's dictionary, or gives None if it is in another file."""
    record, form = cursor.record, _form(cursor, _DICTIONARIES)
    if form == "elsewhere":
        cursor.take(4)
        return None
    if form in ("identity", "part of an identity"):
        cursor.take(4)
        first = 0 if form == "identity" else int(cursor.take(9)[1:5].view(">i4")[0])
        return lambda codes, width: np.equal.outer(codes, first + np.arange(width)).astype(np.float64)
    if form not in ("doubles", "matrix"):
        raise _refused(cursor, f"dictionaries of the kind {form}")
    values = _numbers(cursor, ">f8") if form == "doubles" else storage.dense(binary_blocks.taken(cursor)).ravel()

    def rows_of(codes: Any, width: int) -> Dense:
        if len(values) % width or codes.max(initial=-1) >= len(values) // width:
            raise record.error("a code is not in its dictionary")
        return values.reshape(-1, width)[codes]  # type: ignore[no-any-return]

    return rows_of


def _decoded(cursor: Cursor, encoding: str, rows_of: Dictionary, rows: int, width: int) -> Dense:
    listed = _offsets(cursor, rows) if encoding.startswith("SDC") else np.arange(rows)
    has_one_row = encoding == "CONST" or encoding.startswith("SDCSingle")
    codes = np.zeros(len(listed), np.int64) if has_one_row else _codes(cursor, len(listed))
    result = np.zeros((rows + 1, width))  # SystemDS may also list the first row of the next block
    if encoding in ("SDC", "SDCSingle"):
        result[:] = _numbers(cursor, ">f8", width)
    result[listed] = rows_of(codes, width)
    if encoding.endswith("FOR"):
        result += _numbers(cursor, ">f8", width)
    return result[:rows]


def _codes(cursor: Cursor, count: int) -> Any:
    form, _ = _form(cursor, _CODES), cursor.take(4)
    if form == "zeros":
        return np.zeros(count, np.int64)
    codes = cursor.bits()[:count].astype(np.int64) if form == "bits" else _numbers(cursor, _CODE_TYPES[form])
    if form == "3 bytes":
        codes += _numbers(cursor, "u1", len(codes)) << 16
    if len(codes) != count:
        raise cursor.record.error(f"a group has {len(codes)} codes for {count} rows")
    return codes


def _offsets(cursor: Cursor, rows: int) -> Any:
    """The rows that have a code: the first, and the steps from each to the next. A step of 0 skips as far as it can."""
    form = _form(cursor, _OFFSETS)
    if form in ("none", "one", "two"):
        offsets = _numbers(cursor, ">i4", ("none", "one", "two").index(form))
    else:
        first, count, *_ = _numbers(cursor, ">i4", 4 if form == "bytes with skips" else 3).tolist()
        steps = _numbers(cursor, dtype := ">u2" if form == "2 bytes" else "u1", count)
        offsets = first + np.append(0, np.where(steps, steps, np.iinfo(dtype).max).cumsum()[steps != 0])
    if len(offsets) and (offsets.min() < 0 or offsets.max() > rows):
        raise cursor.record.error("a group has rows outside its block")
    return offsets


def _start(encoding: str, columns: Any) -> bytes:
    head = struct.pack(">bbi", _ENCODINGS.index(encoding), _COLUMNS.index("list"), len(columns))
    return head + columns.astype(">i4").tobytes()  # type: ignore[no-any-return]


def plain_group(columns: Any, block: list[Any]) -> list[Any]:
    """The buffers of a group, from those of a binary block."""
    return [_start("UNCOMPRESSED", columns), *block]


def encoder(columns: Any, entries: Dense) -> Callable[[Any], bytes]:
    """Gives the bytes of a group for the codes of some rows. The dictionary has up to 256 entries."""
    order, count = np.argsort(columns), len(entries)
    start = _start("DDC" if count > 1 else "CONST", columns[order])
    start += (
        struct.pack(">bi", _DICTIONARIES.index("doubles"), entries.size) + entries[:, order].astype(">f8").tobytes()
    )

    def group(codes: Any) -> bytes:
        if count > 2:
            return start + struct.pack(">bii", _CODES.index("1 byte"), count, len(codes)) + bytes(codes.data)
        if count == 1:
            return start
        words = len(codes) // 64 + 1
        bits = np.packbits(np.pad(codes, (0, 64 * words - len(codes))), bitorder="little").view("<u8").astype(">u8")
        return start + struct.pack(">bii", _CODES.index("bits"), len(codes), words) + bits.tobytes()

    return group
