"""Matrices in SystemDS's binary format: a grid of blocks, keyed by block row and block column from 1."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, is_sparse
from dmlrun_runtime.io.files import binary_blocks, entries, pipeline, sequence_file
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.binary_blocks import DENSE, EMPTY, HEAD, StoredBlock
from dmlrun_runtime.io.files.metadata import BLOCK_SIZE, Metadata

KEY_CLASS = "org.apache.sysds.runtime.matrix.data.MatrixIndexes"
_VALUE_CLASS = "org.apache.sysds.runtime.matrix.data.MatrixBlock"
_BATCH_CELLS = 2**19


class Grid(NamedTuple):
    rows: int
    cols: int
    size: int  # of a block, both ways
    above: int = 0  # rows of blocks, if it is a band of a larger grid

    def band(self, first: int, stop: int) -> Grid:
        """Gives the grid of some of its rows of blocks."""
        return self._replace(rows=min(stop * self.size, self.rows) - first * self.size, above=first)

    def key(self, top: int, left: int) -> tuple[int, int]:
        return self.above + top // self.size + 1, left // self.size + 1

    def corner(self, block: StoredBlock) -> tuple[int, int]:
        down, across = block.record.key
        return (down - 1 - self.above) * self.size, (across - 1) * self.size


def read(location: Location, metadata: Metadata) -> Matrix:
    grid, blocks = blocks_of(location, metadata)
    result, found = cells_of(blocks, grid)
    check_nonzeros(location.path, found, metadata)
    return result


def blocks_of(location: Location, metadata: Metadata) -> tuple[Grid, list[StoredBlock]]:
    """Finds the grid, and lists the blocks that have cells, in order. Their cells are not read."""
    records = sequence_file.records_of(location, ">2q", [_VALUE_CLASS])
    blocks = sorted(map(binary_blocks.described, records), key=lambda block: block.record.key)
    grid = checked_grid(location.path, blocks, metadata)
    return grid, [block for block in blocks if block.stored]


def cells_of(blocks: list[StoredBlock], grid: Grid, counts: bool = True) -> tuple[Matrix, int]:
    """The matrix, and if it `counts` them, its number of non-zeros."""
    if storage.prefers_sparse(grid.rows, grid.cols, stored := sum(block.stored for block in blocks)):
        sparse = _read_sparse(blocks, grid, stored)
        return sparse, pipeline.nonzeros(sparse) if counts else 0
    memory.require_dense(grid.rows, grid.cols)
    is_full = sum(block.stored for block in blocks if block.kind == DENSE) == grid.rows * grid.cols
    result, batches = (np.empty if is_full else np.zeros)((grid.rows, grid.cols)), pipeline.reported(_batches(blocks))
    return result, sum(pipeline.in_order(lambda batch: _fill(result, batch, grid, counts), batches))


def check_nonzeros(path: Path, found: int, metadata: Metadata) -> None:
    if metadata.nnz not in (None, found):
        message = f"{path} has {found} non-zeros, but is declared to have {metadata.nnz}"
        raise FileError(message, "a part may be missing or damaged")


def checked_grid(path: Path, blocks: list[StoredBlock], metadata: Metadata) -> Grid:
    """Finds the grid, which each block must fit. Empty blocks may be left out, if `nnz` shows that no other is."""
    size = metadata.rows_in_block or max((max(block.rows, block.cols) for block in blocks), default=0) or BLOCK_SIZE
    rows = max(((block.record.key[0] - 1) * size + block.rows for block in blocks), default=0)
    cols = max(((block.record.key[1] - 1) * size + block.cols for block in blocks), default=0)
    if metadata.nnz is None:
        metadata.check_shape(path, rows, cols)
    grid = Grid(
        rows if metadata.rows is None else metadata.rows, cols if metadata.cols is None else metadata.cols, size
    )
    previous = None
    for block in blocks:
        key, (top, left) = block.record.key, grid.corner(block)
        if min(key) < 1 or (block.rows, block.cols) != (min(size, grid.rows - top), min(size, grid.cols - left)):
            message = f"{path} has a {block.rows}x{block.cols} block at {list(key)}, which does not fit"
            raise FileError(f"{message} the declared {grid.rows}x{grid.cols} in blocks of {size}")
        if key == previous:
            raise FileError(f"{path} has the block {list(key)} twice")
        previous = key
    memory.require_shape(grid.rows, grid.cols)
    expected = -(-grid.rows // size) * -(-grid.cols // size)
    if metadata.nnz is None and (len(blocks) < expected or not blocks):
        raise FileError(f"{path} has {len(blocks)} of its {max(expected, 1)} blocks", "a part may be missing")
    return grid


def _batches(blocks: list[StoredBlock]) -> list[list[StoredBlock]]:
    batches: list[list[StoredBlock]] = []
    cells = _BATCH_CELLS
    for block in blocks:
        if cells >= _BATCH_CELLS:
            batches.append([])
            cells = 0
        batches[-1].append(block)
        cells += block.stored
    return batches


def _bodies(blocks: list[StoredBlock]) -> Iterator[tuple[StoredBlock, Any]]:
    return zip(blocks, sequence_file.values_of([block.record for block in blocks], HEAD.size), strict=True)


def _fill(result: Dense, blocks: list[StoredBlock], grid: Grid, counts: bool) -> int:
    """Swaps the bytes straight into the result. Gives the number of non-zeros, if it `counts` them."""
    found = 0
    for block, body in _bodies(blocks):
        top, left = grid.corner(block)
        place = result[top : top + block.rows, left : left + block.cols]
        if block.kind == DENSE:
            place[...] = binary_blocks.dense_cells(block, body)
            found += int(np.count_nonzero(place != 0)) if counts else 0
        else:
            rows, cols, values = binary_blocks.entries_of(block, body)
            place[rows, cols] = values
            found += int(np.count_nonzero(values)) if counts else 0
    return found


def _read_sparse(blocks: list[StoredBlock], grid: Grid, stored: int) -> Matrix:
    memory.require(grid.rows * 16 + 12 * stored, f"a sparse {grid.rows}x{grid.cols} matrix")

    def band(row_of_blocks: list[StoredBlock]) -> tuple[int, Sparse]:
        pieces = []
        for block, body in _bodies(row_of_blocks):
            top, left = grid.corner(block)
            rows, cols, values = binary_blocks.entries_of(block, body)
            pieces.append((rows.astype(np.int32), cols.astype(np.int32) + left, values))
        rows, cols, values = map(np.concatenate, zip(*pieces, strict=True))
        return top, storage.sparse((values, (rows, cols)), (block.rows, grid.cols))

    rows_of_blocks = [list(run) for _, run in groupby(blocks, lambda block: block.record.key[0])]
    bands = pipeline.in_order(band, pipeline.reported(rows_of_blocks))
    return pipeline.stacked_sparse(bands, (grid.rows, grid.cols), stored)


def write(x: Matrix, target: Path, metadata: Metadata) -> None:
    write_bands([(0, x)], target, metadata)


def write_bands(bands: Iterable[tuple[int, Matrix]], target: Path, metadata: Metadata) -> None:
    """Writes bands of whole rows of blocks, each given with its first row."""
    size = metadata.rows_in_block or BLOCK_SIZE
    batches = (batch for top, x in bands for batch in _records(x, Grid(x.shape[0], x.shape[1], size, top // size)))
    sequence_file.write(target, KEY_CLASS, _VALUE_CLASS, batches)


def _records(x: Matrix, grid: Grid) -> Iterable[list[Any]]:
    if 0 in x.shape:
        empty = HEAD.pack(min(grid.rows, grid.size), min(grid.cols, grid.size), EMPTY)
        return [sequence_file.record((1, 1), [empty])]
    tops = range(0, grid.rows, grid.size)
    if is_sparse(x):
        return pipeline.in_order(lambda top: _sparse_records(x, top, grid), pipeline.reported(tops))
    corners = [(top, left) for top in tops for left in range(0, grid.cols, grid.size)]
    step = max(1, _BATCH_CELLS // (min(grid.rows, grid.size) * min(grid.cols, grid.size)))
    starts = pipeline.reported(range(0, len(corners), step))
    return pipeline.in_order(lambda at: _dense_records(x, corners[at : at + step], grid), starts)


def _dense_records(x: Dense, corners: list[tuple[int, int]], grid: Grid) -> list[Any]:
    size, buffers = grid.size, []
    for top, left in corners:
        block = binary_blocks.from_matrix(x[top : top + size, left : left + size])
        buffers += sequence_file.record(grid.key(top, left), block)
    return buffers


def _sparse_records(x: Matrix, top: int, grid: Grid) -> list[Any]:
    """Encodes one row of blocks."""
    size, buffers = grid.size, []
    rows, cols, values = entries.of_band(x[top : top + size])
    across = -(-grid.cols // size)
    owners = (cols // size).astype(np.min_scalar_type(across))  # narrow keys are sorted by radix
    order = np.argsort(owners, kind="stable")
    rows, cols, values = rows[order], cols[order] % size, values[order]
    start = 0
    for at, stop in enumerate(np.cumsum(np.bincount(owners, minlength=across)).tolist()):
        cells = entries.Entries(rows[start:stop], cols[start:stop], values[start:stop])
        block = binary_blocks.from_entries(min(size, grid.rows - top), min(size, grid.cols - at * size), cells)
        buffers += sequence_file.record(grid.key(top, at * size), block)
        start = stop
    return buffers
