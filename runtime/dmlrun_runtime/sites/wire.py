"""What a coordinator and a site send each other on an Arrow Flight exchange.

A message is a JSON body and a run of flat arrays. Its first batch carries the body as metadata, with the type and
length of each array. Nothing else is ever decoded, and each side checks what it decodes.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.errors import LimitError
from dmlrun_runtime.core.values import DMLList, HeldMatrix, Value, is_sparse
from dmlrun_runtime.kernels.frames import arrow, cells
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.columns import Column, DecimalColumn, NumberColumn, column_of
from dmlrun_runtime.kernels.frames.frame import Frame

PROTOCOL = b"dmlrun site 2"
SCHEMA = pa.schema([("bytes", pa.uint8())])

_BATCH_BYTES = 2**21
TYPES = {name: np.dtype(name) for name in ("<f8", "<f4", "<i8", "<i4", "|b1")}


class Message(NamedTuple):
    body: Any
    arrays: list[Array]
    size: int  # bytes


def send(writer: Any, body: Any, arrays: Sequence[Array] = ()) -> int:
    """Gives the number of bytes."""
    head = json.dumps([body, [(each.dtype.str, len(each)) for each in arrays]], separators=(",", ":")).encode()
    flat = [np.ascontiguousarray(each).view(np.uint8) for each in arrays]
    pieces = [each[start : start + _BATCH_BYTES] for each in flat for start in range(0, len(each), _BATCH_BYTES)]
    for at, piece in enumerate(pieces or [np.empty(0, np.uint8)]):
        batch = pa.RecordBatch.from_arrays([arrow.from_numbers(piece)], schema=SCHEMA)
        writer.write_batch(batch) if at else writer.write_with_metadata(batch, pa.py_buffer(head))
    return len(head) + sum(map(len, flat))


def receive(reader: Any, most: int) -> Message:
    """A message past `most` bytes is read to its end without being kept. StopIteration says that no more will come."""
    first, head = reader.read_chunk()
    if head.size > most:
        raise ValueError(f"the head of a message is past the limit of {most:,} bytes")
    body, layout = json.loads(head.to_pybytes())
    sizes = [TYPES[name].itemsize * _count(length) for name, length in layout]
    size = head.size + sum(sizes)
    pieces, arrays = _pieces(first, reader), []
    for (name, _), length in zip(layout, sizes, strict=True):
        flat, filled = np.empty(length if size <= most else 0, np.uint8), 0
        while filled < length:
            piece = next(pieces)
            if size <= most:
                flat[filled : filled + len(piece)] = piece
            filled += len(piece)
        arrays.append(flat.view(TYPES[name]))
    if size > most:
        raise LimitError(f"a message of {size:,} bytes is past the limit of {most:,}")
    return Message(body, arrays, size)


def _pieces(batch: Any, reader: Any) -> Iterator[Array]:
    while batch.schema == SCHEMA:
        batch.validate()
        yield arrow.values_of(batch.column(0), np.uint8)
        batch = reader.read_chunk().data
    raise ValueError("a batch has another schema")


def _count(number: Any) -> int:
    if type(number) is not int or number < 0:
        raise ValueError("a size is not a whole number")
    return number


def is_constant(x: Any) -> bool:
    """Of a dense matrix: whether all its cells have the same bits."""
    bits = x.view(np.int64)
    return bool(x.size and bits[0, 0] == bits[-1, -1] and (bits == bits[0, 0]).all())


def packed(value: Value, arrays: list[Array]) -> Any:
    """The value for a body. Its cells are added to `arrays`."""
    if isinstance(value, float | int | str):
        return value
    rows, cols = map(int, value.shape)
    if isinstance(value, DMLList):
        return ["list", rows, cols, [[packed(item, arrays) for item in value.items], value.names]]
    if isinstance(value, HeldMatrix):
        value = value.to_block()
    if isinstance(value, Frame):
        columns = [_packed_column(column, arrays) for column in value.columns]
        return ["frame", rows, cols, [columns, value.given_names, value.distinct, value.missing]]
    if is_sparse(value):
        arrays += value.data, value.indices, value.indptr
        return ["sparse", rows, cols, None]
    if is_constant(value):
        return ["constant", rows, cols, value.item(0)]
    arrays.append(value.reshape(-1))
    return ["dense", rows, cols, None]


def _packed_column(column: Column, arrays: list[Array]) -> Any:
    if isinstance(column, NumberColumn):
        arrays += column.values, column.missing()
        return isinstance(column, DecimalColumn)
    codes, words = column.distinct()
    arrays.append(codes)
    return [column.type, words]


def unpacked(description: Any, arrays: Iterator[Array]) -> Value:
    """Takes its cells from `arrays`. Raises if they do not make a sound value, as native loops check no index."""
    if isinstance(description, float | int | str):
        return description
    form, rows, cols, details = description
    memory.require_shape(_count(rows), _count(cols))
    if form == "list":
        items, names = details
        if len(items) != rows or (names is not None and len(names) != rows):
            raise ValueError("a list's items do not fit its size")
        return DMLList([unpacked(item, arrays) for item in items], names and map(str, names))
    if form == "frame":
        described, names, distinct, missing = details
        columns = [_unpacked_column(each, arrays) for each in described]
        if {*map(len, columns)} - {rows} or {len(each) for each in details if each is not None} != {cols}:
            raise ValueError("a frame's columns do not fit its size")
        return Frame(columns, names and map(str, names), rows=rows, distinct=distinct, missing=missing)
    if form == "sparse":
        from scipy.sparse import csr_array

        matrix = csr_array((next(arrays), next(arrays), next(arrays)), shape=(rows, cols))
        matrix.check_format(full_check=True)
        if (np.diff(matrix.indptr) < 0).any():  # SciPy looks only if something is stored
            raise ValueError("the rows of a sparse matrix are out of order")
        return storage.sparse(matrix)
    if form == "constant":
        memory.require_dense(rows, cols)
        return np.full((rows, cols), float(details))
    return next(arrays).astype(np.float64, copy=False).reshape(rows, cols)


def _unpacked_column(description: Any, arrays: Iterator[Array]) -> Column:
    if isinstance(description, bool):
        values = next(arrays)
        return (DecimalColumn if description else NumberColumn)(values, next(arrays).astype(bool).reshape(values.shape))
    cell_type, words = description
    return column_of([*map(str, words), None], cells.type_named(cell_type)).take(next(arrays))
