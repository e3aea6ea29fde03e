"""One block of a binary matrix: its bytes, and its cells from them."""

from __future__ import annotations

import struct
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse
from dmlrun_runtime.io.files.entries import Entries, assembled, of_band
from dmlrun_runtime.io.files.sequence_file import Cursor, StoredRecord
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array

EMPTY, ULTRA_SPARSE, SPARSE, DENSE = range(4)
HEAD = struct.Struct(">iib")

_COUNT = struct.Struct(">i")
_PAIR = np.dtype([("index", ">i4"), ("value", ">f8")])
_TRIPLE = np.dtype([("row", ">i4"), ("index", ">i4"), ("value", ">f8")])


class StoredBlock(NamedTuple):
    record: StoredRecord
    rows: int
    cols: int
    kind: int
    stored: int  # cells


def _body_size(kind: int, rows: int, cols: int, stored: int) -> int:
    if kind == ULTRA_SPARSE:
        return _COUNT.size + stored * (_PAIR if cols == 1 else _TRIPLE).itemsize
    if kind == SPARSE:
        return _COUNT.size * (1 + rows) + stored * _PAIR.itemsize
    return 8 * stored


def _declared(record: StoredRecord, head: bytes) -> StoredBlock:
    rows, cols, kind = HEAD.unpack_from(head.ljust(HEAD.size, b"\xff"))
    if rows < 0 or cols < 0 or not EMPTY <= kind <= DENSE:
        raise record.error("this is not the start of a block")
    stored = {EMPTY: 0, DENSE: rows * cols}.get(kind, int.from_bytes(head[HEAD.size :]))
    return StoredBlock(record, rows, cols, kind, stored)


def described(record: StoredRecord) -> StoredBlock:
    """The sizes that a block declares, which must account for its bytes exactly."""
    _, rows, cols, kind, stored = block = _declared(record, record.preview)
    if stored > rows * cols or record.size != HEAD.size + _body_size(kind, rows, cols, stored):
        raise record.error(f"a {rows}x{cols} block with {stored:,} cells cannot have {record.size:,} bytes")
    return block


def taken(cursor: Cursor) -> Matrix:
    """A block that is part of a larger value."""
    _, rows, cols, kind, stored = block = _declared(cursor.record, cursor.rest[: HEAD.size + _COUNT.size].tobytes())
    body = cursor.take(HEAD.size + _body_size(kind, rows, cols, stored))[HEAD.size :]
    if kind == DENSE:
        cells: Dense = dense_cells(block, body).astype(np.float64)
        return cells
    memory.require_dense(rows, cols)
    return assembled([entries_of(block, body)] if stored else [], (rows, cols))[0]


def dense_cells(block: StoredBlock, body: Any) -> Any:
    """A view of the bytes, still big-endian."""
    return body.view(">f8").reshape(block.rows, block.cols)


def entries_of(block: StoredBlock, body: Any) -> Entries:
    """Gives the non-zeros of a dense block, or the cells that a sparse or ultra-sparse one stores."""
    if block.kind == DENSE:
        return of_band(dense_cells(block, body).astype(np.float64))
    body = body[_COUNT.size :]
    if block.kind == SPARSE:
        words = body.view(">i4")
        counts_at = np.empty(block.rows, np.int64)
        if _walk.run(2 * block.rows, words.astype(np.int32), len(words), block.rows, counts_at) != len(words):
            raise block.record.error("the rows of a sparse block do not add up to its size")
        rows = np.repeat(np.arange(block.rows, dtype=np.int32), words[counts_at])
        cells = np.delete(words, counts_at).view(_PAIR)
        cols = cells["index"].astype(np.int32)
    elif block.cols == 1:
        cells = body.view(_PAIR)
        rows, cols = cells["index"].astype(np.int32), np.zeros(block.stored, np.int32)
    else:
        cells = body.view(_TRIPLE)
        rows, cols = cells["row"].astype(np.int32), cells["index"].astype(np.int32)
    if block.stored and (rows.view(np.uint32).max() >= block.rows or cols.view(np.uint32).max() >= block.cols):
        raise block.record.error(f"a cell lies outside its {block.rows}x{block.cols} block")
    return Entries(rows, cols, cells["value"].astype(np.float64))


@native
def _walk(words: Array, size: int, rows: int, starts: Array) -> int:
    """A row is its count, then three words for each cell. Gives where the last row ends, or -1."""
    at = 0
    for row in range(rows):
        if at >= size or words[at] < 0:
            return -1
        starts[row] = at
        at += 1 + 3 * words[at]
    return at


def from_matrix(x: Matrix) -> list[Any]:
    """Gives the buffers of a block. Dense cells are stored in whichever kind is smallest."""
    rows, cols = x.shape
    if not is_sparse(x):
        count = int(np.count_nonzero(x != 0))
        if count and _body_size(SPARSE, rows, cols, count) >= 8 * x.size:
            return [HEAD.pack(rows, cols, DENSE), x.astype(">f8", order="C").data]
    return from_entries(rows, cols, of_band(x))


def from_entries(rows: int, cols: int, entries: Entries) -> list[Any]:
    """The buffers of a block, from its non-zeros by row."""
    count = len(entries.values)
    if count == 0:
        return [HEAD.pack(rows, cols, EMPTY)]
    kind = ULTRA_SPARSE if count < rows else SPARSE
    cells = np.empty(count, _TRIPLE if kind == ULTRA_SPARSE and cols > 1 else _PAIR)
    cells["index"] = entries.rows if kind == ULTRA_SPARSE and cols == 1 else entries.cols
    cells["value"] = entries.values
    if cells.dtype == _TRIPLE:
        cells["row"] = entries.rows
    words = cells.view(">i4")
    if kind == SPARSE:
        counts = np.bincount(entries.rows, minlength=rows)
        words = np.insert(words, 3 * (np.cumsum(counts) - counts), counts)
    return [HEAD.pack(rows, cols, kind) + _COUNT.pack(count), words.data]
