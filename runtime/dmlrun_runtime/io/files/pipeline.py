"""Works on the pieces of a file on all cores while the calling thread reads or writes them in order."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, TypeVar

import numpy as np

from dmlrun_runtime.core import memory, parallel, storage
from dmlrun_runtime.core.thread_pool import pool
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, is_sparse
from dmlrun_runtime.io.files import progress

Piece = TypeVar("Piece")
Result = TypeVar("Result")

PIECE_CELLS = 2**17  # written at a time by one thread
_SLAB_CELLS = 2**22  # from 32 MiB, malloc always maps memory apart, and gives it back
_FEWEST_SLABS = 32  # that fill the memory, as a site counts a slab in full


def in_order(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
    """Maps a function over pieces on all cores. Only a few more pieces than threads are held at once."""
    pieces = iter(pieces)
    first = list(islice(pieces, 2))
    threads = parallel.threads_for(sys.maxsize) if len(first) > 1 else 1
    if threads == 1:
        yield from map(work, chain(first, pieces))
        return

    def quietly(piece: Piece) -> Result:
        with np.errstate(all="ignore"), parallel.alone():
            return work(piece)

    # A worker for every core, as the caller may be waiting for the disk.
    yield from pool.stream((partial(quietly, piece) for piece in chain(first, pieces)), threads)


def reported(pieces: Sequence[Piece]) -> Iterator[Piece]:
    for done, piece in enumerate(pieces):
        progress.report(done, len(pieces))
        yield piece


def row_ranges(rows: int, cols: int, multiple: int = 1) -> Iterator[slice]:
    """Cuts rows into ranges of about PIECE_CELLS cells, each but the last a multiple of so many rows."""
    step = max(1, PIECE_CELLS // max(cols * multiple, 1)) * multiple
    return reported([slice(start, min(start + step, rows)) for start in range(0, rows, step)])


def stored_ranges(x: Matrix) -> Iterator[slice]:
    """Cuts rows into ranges as `row_ranges` does, counting only the cells that are stored."""
    if not is_sparse(x):
        return row_ranges(*x.shape)
    work = x.indptr + np.arange(len(x.indptr))
    starts = np.unique(np.searchsorted(work, np.arange(0, work[-1], PIECE_CELLS))).tolist()
    return reported([slice(start, stop) for start, stop in zip(starts, [*starts[1:], x.shape[0]], strict=False)])


def nonzeros(x: Matrix) -> int:
    cells = x.data if is_sparse(x) else x
    return sum(parallel.map_ranges(lambda start, stop: _count(cells[start:stop]), len(cells), cells.size))


def _count(cells: Dense) -> int:
    """Counts the non-zeros. Comparing first is several times as fast, if the mask stays in the cache."""
    step = max(1, PIECE_CELLS * len(cells) // max(cells.size, 1))
    return sum(int(np.count_nonzero(cells[at : at + step] != 0)) for at in range(0, len(cells), step))


def compact(band: Dense) -> Matrix:
    """Makes a band of a matrix that is being read sparse, if that is much smaller."""
    rows, cols = band.shape
    large = band.size >= storage.SPARSE_FROM
    return storage.sparse(band) if large and storage.prefers_sparse(rows, cols, _count(band)) else band


def gathered(bands: Iterable[Matrix], likely_rows: Callable[[], int] = int) -> list[Matrix]:
    """Joins neighbours as they come. The system does not get back the memory of small bands freed later."""
    runs: Iterable[tuple[bool, Iterator[Any]]] = groupby(bands, is_sparse)
    return [band for sparse, run in runs for band in ([_joined_sparse(run)] if sparse else _slabs(run, likely_rows))]


def _slabs(bands: Iterator[Dense], likely_rows: Callable[[], int]) -> Iterator[Dense]:
    """Where all the rows fit the first slab, they are never copied again. What they leave of it takes no memory."""
    first = list(islice(bands, 2))
    if len(first) == 1:  # a small file takes no slab
        yield first[0]
        return
    cols = first[0].shape[1]
    least = -(-min(_SLAB_CELLS, memory.capacity() // (8 * _FEWEST_SLABS)) // max(cols, 1))
    rows = likely_rows()
    slab, used = np.empty((max(rows if memory.fits(16 * rows * cols) else 0, least), cols)), 0
    for band in chain(first, bands):
        if used + len(band) > len(slab):
            yield slab[:used]
            slab, used = np.empty((max(len(band), least), cols)), 0
        slab[used : used + len(band)] = band
        used += len(band)
    yield slab[:used]


def _joined_sparse(bands: Iterable[Sparse]) -> Sparse:
    values, indices, counts = bytearray(), bytearray(), [np.zeros(1, np.int32)]
    for band in bands:
        values.extend(band.data.data)
        indices.extend(band.indices.astype(np.int32, copy=False).data)
        counts.append(np.diff(band.indptr))
    starts = np.concatenate(counts).cumsum(dtype=np.int32 if len(values) // 8 < 2**31 else np.int64)
    shape = len(starts) - 1, band.shape[1]
    return storage.sparse((np.frombuffer(values), np.frombuffer(indices, np.int32), starts), shape)


def stacked(bands: list[Matrix], cols: int) -> Matrix:
    """The bands, one below another. It empties the list as it goes, so that few cells are held twice."""
    rows = sum(band.shape[0] for band in bands)
    if len(bands) == 1 and (not is_sparse(bands[0]) or storage.prefers_sparse(rows, cols, bands[0].nnz)):
        return bands.pop()
    if any(map(is_sparse, bands)) and storage.prefers_sparse(rows, cols, count := sum(map(_stored, bands))):
        return stacked_sparse(_popped(bands), (rows, cols), count)
    memory.require_dense(rows, cols)
    result = np.empty((rows, cols))
    while bands:
        band = bands.pop()
        result[rows - band.shape[0] : rows] = storage.dense(band)
        rows -= band.shape[0]
    return result


def _stored(band: Matrix) -> int:
    return int(band.nnz) if is_sparse(band) else _count(band)


def _popped(bands: list[Matrix]) -> Iterator[tuple[int, Sparse]]:
    bands.reverse()
    top = 0
    while bands:
        band = storage.sparse(bands.pop())
        yield top, band
        top += band.shape[0]


def stacked_sparse(bands: Iterable[tuple[int, Sparse]], shape: tuple[int, int], most: int) -> Sparse:
    """Stacks sparse bands, each given with its first row, which together store no more than `most` cells."""
    index_type = np.int32 if most < 2**31 else np.int64
    values, indices, starts = np.empty(most), np.empty(most, index_type), np.zeros(shape[0] + 1, index_type)
    count = 0
    for top, band in bands:
        values[count : count + band.nnz], indices[count : count + band.nnz] = band.data, band.indices
        starts[top + 1 : top + 1 + band.shape[0]] = np.diff(band.indptr)
        count += band.nnz
    return storage.sparse((values[:count], indices[:count], np.cumsum(starts, out=starts)), shape)
