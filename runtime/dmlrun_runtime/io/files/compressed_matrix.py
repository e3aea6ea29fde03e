"""Matrices in SystemDS's format `compressed`: a grid of blocks as in `binary`, each compressed or plain.

SystemDS may keep the dictionaries of each column of blocks apart, in the folder NAME.dict. dmlrun never does.
"""

from __future__ import annotations

import shutil
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.core.values import Matrix, is_sparse
from dmlrun_runtime.io.files import binary_blocks, binary_matrix, compressed_groups, pipeline, sequence_file
from dmlrun_runtime.io.files.atomic import Location, dictionaries_of, is_remote
from dmlrun_runtime.io.files.binary_blocks import StoredBlock
from dmlrun_runtime.io.files.compressed_groups import Dictionary
from dmlrun_runtime.io.files.metadata import BLOCK_SIZE, Metadata
from dmlrun_runtime.io.files.sequence_file import Cursor, StoredRecord
from dmlrun_runtime.kernels.compressed.coding import compress

_CLASS = "org.apache.sysds.runtime.compress.io.CompressedWriteBlock"
_DICTIONARY_CLASS = "org.apache.sysds.runtime.compress.io.DictWritable"
_COMPRESSED, _PLAIN = range(2)
_HEAD = struct.Struct(">bii")  # which of the two, rows and columns
_GROUPS = struct.Struct(">q?i")  # the non-zeros, whether the groups add up, and their number


def read(location: Location, metadata: Metadata) -> Matrix:
    records = sequence_file.records_of(location, ">2q", [_CLASS])
    blocks = sorted(map(_described, records), key=lambda block: block.record.key)
    # No block is left out, so the grid shows a missing part. SystemDS may have no count of non-zeros.
    grid = binary_matrix.checked_grid(location.path, blocks, metadata._replace(nnz=None))
    stored_apart = cache(partial(_dictionaries, location))

    def elsewhere(across: int, number: int) -> Dictionary:
        if (found := stored_apart().get((across - 1, number))) is None:
            raise FileError(f"{location.path} needs a dictionary that {dictionaries_of(location.path)} lacks")
        return found

    def cells_of(block: StoredBlock, data: Any) -> Matrix:
        cursor = Cursor(block.record, data)
        if block.kind == _PLAIN:
            cursor.take(1)
            cells = binary_blocks.taken(cursor)
        else:
            cursor.take(_HEAD.size)
            memory.require_dense(block.rows, block.cols)
            cells = compressed_groups.cells_of(cursor, block[1:3], partial(elsewhere, block.record.key[1]))
        if cursor.position != len(data):
            raise block.record.error("a block has bytes left over")
        return cells if is_sparse(cells) else pipeline.compact(cells)

    def band(row: list[StoredBlock]) -> Matrix:
        pieces = [*map(cells_of, row, sequence_file.values_of(block.record for block in row))]
        if not any(map(is_sparse, pieces)):
            return np.hstack([*map(storage.dense, pieces)])
        from scipy.sparse import hstack

        return storage.sparse(hstack([*map(storage.sparse, pieces)], format="csr"))

    rows = [list(run) for _, run in groupby(blocks, lambda block: block.record.key[0])]
    if not grid.rows * grid.cols:
        return np.empty((grid.rows, grid.cols))
    bands, held = [], 0
    for each in pipeline.in_order(band, pipeline.reported(rows)):
        bands.append(each)
        memory.require(held := held + (12 * each.nnz if is_sparse(each) else each.nbytes), "once decompressed, it")
    return pipeline.stacked(bands, grid.cols)


def _described(record: StoredRecord) -> StoredBlock:
    kind, rows, cols = _HEAD.unpack_from(record.preview.ljust(_HEAD.size, b"\xff"))
    if kind not in (_COMPRESSED, _PLAIN) or rows < 0 or cols < 0:
        raise record.error("this is not the start of a block")
    return StoredBlock(record, rows, cols, kind, rows * cols)


def _dictionary_records(location: Location) -> list[StoredRecord]:
    folder = Location(dictionaries_of(location.path), dictionaries_of(location.data), None)
    return sequence_file.records_of(folder, ">i", [_DICTIONARY_CLASS]) if folder.data.exists() else []


def _dictionaries(location: Location) -> dict[tuple[int, int], Dictionary | None]:
    """Reads NAME.dict, by block column and group. A negative count says each has a number, and a repeat no bytes."""
    found, records = {}, _dictionary_records(location)
    for record, data in zip(records, sequence_file.values_of(records), strict=True):
        cursor, distinct = Cursor(record, data), dict[int, Dictionary | None]()
        count = cursor.integer(4)
        for group in range(abs(count)):
            if (number := cursor.integer(4) if count < 0 else group) not in distinct:
                distinct[number] = compressed_groups.dictionary(cursor)
            found[record.key[0], group] = distinct[number]
    return found


def drop_dictionaries(location: Location) -> None:
    """Deletes the old value's dictionaries, which SystemDS would put in the place of the new one's."""
    with suppress(FileError):  # something else has that name
        if _dictionary_records(location) and dictionaries_of(location.data).is_dir():
            folder = dictionaries_of(location.data)
            folder.unlink() if is_remote(folder) else shutil.rmtree(folder)


def write(x: Matrix, target: Path, metadata: Metadata) -> None:
    size = metadata.rows_in_block or BLOCK_SIZE
    lefts = pipeline.reported(range(0, max(x.shape[1], 1), size))
    batches = (batch for left in lefts for batch in _records(x[:, left : left + size], left // size + 1, size))
    sequence_file.write(target, binary_matrix.KEY_CLASS, _CLASS, batches)


def _records(x: Matrix, across: int, size: int) -> Iterator[list[Any]]:
    """Encodes a column of blocks. They share groups and dictionaries, so that SystemDS can keep it compressed."""
    rows, cols = x.shape
    # A longer dictionary would take more room in each block than the cells do.
    coded = [group for group in compress(x).groups if group.codes.itemsize == 1] if rows * cols else []
    encoders = [(compressed_groups.encoder(group.columns, group.dictionary), group.codes) for group in coded]
    plain = np.setdiff1d(np.arange(cols), [column for group in coded for column in group.columns])

    def record(top: int) -> list[Any]:
        band = x[top : top + size]
        groups: list[Any] = [encode(codes[top : top + size]) for encode, codes in encoders]
        if len(plain):
            groups += compressed_groups.plain_group(plain, binary_blocks.from_matrix(band[:, plain]))
        counts = _GROUPS.pack(pipeline.nonzeros(band), False, len(coded) + bool(len(plain)))
        return sequence_file.record((top // size + 1, across), [_HEAD.pack(_COMPRESSED, *band.shape), counts, *groups])

    return map(record, range(0, max(rows, 1), size))
