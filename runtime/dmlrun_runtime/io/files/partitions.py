"""A matrix that is kept in a temporary file, by row or by column, so that indexing reads only the part it needs."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from dmlrun_runtime.core import kinds, storage
from dmlrun_runtime.core.errors import ArgumentError, FileError, did_you_mean
from dmlrun_runtime.core.values import HeldMatrix, Matrix, is_sparse
from dmlrun_runtime.io.files import pipeline
from dmlrun_runtime.kernels.layout.indexing import slices

_BY_COLUMN = {
    f"{axis}{blocks}": axis == "COLUMN"
    for axis in ("ROW", "COLUMN")
    for blocks in ("_WISE", "_BLOCK_WISE", "_BLOCK_WISE_N")
} | {"BLOCK_WISE_M_N": False, "NONE": False}


class PartitionedMatrix(HeldMatrix):
    """Its lines, which are rows or columns, lie one after another in mapped files. These vanish with it."""

    __slots__ = ("_by_column", "_indices", "_shape", "_starts", "_values")
    kind = kinds.PARTITIONED

    def __init__(self, x: Matrix, by_column: bool) -> None:
        self._shape: tuple[int, int] = x.shape
        self._by_column = by_column
        lines = x.T if by_column else x
        self._starts = self._indices = None
        if is_sparse(x):
            lines = storage.sparse(lines)
            self._starts, self._indices = lines.indptr, _spilled([lines.indices], lines.indices.dtype)
            self._values = _spilled([lines.data], np.float64)
        else:
            bands = (lines[band] for band in pipeline.row_ranges(*lines.shape))
            self._values = _spilled(bands, np.float64).reshape(lines.shape)

    @property
    def shape(self) -> tuple[int, int]:
        return self._shape

    def to_block(self) -> Matrix:
        return self.part(slice(0, self._shape[0]), slice(0, self._shape[1]))

    def part(self, rows: slice, cols: slice) -> Matrix:
        lines, within = (cols, rows) if self._by_column else (rows, cols)
        if self._starts is None or self._indices is None:
            cells = np.array(self._values[lines, within])
            return cells.T if self._by_column else cells
        starts = self._starts[lines.start : lines.stop + 1]
        stored = slice(starts[0], starts[-1])
        arrays = np.array(self._values[stored]), np.array(self._indices[stored]), starts - starts[0]
        band = storage.sparse(arrays, (len(starts) - 1, self._shape[not self._by_column]))[:, within]
        return storage.settle(band.T if self._by_column else band)


def _spilled(pieces: Iterable[Any], dtype: Any) -> Any:
    import tempfile

    try:
        with tempfile.TemporaryFile(prefix="dmlrun-") as file:
            file.writelines(piece.ravel().data for piece in pieces)
            file.flush()
            return np.memmap(file, dtype, "r") if file.tell() else np.empty(0, dtype)
    except OSError as error:
        message = f"cannot write partitions to {Path(tempfile.gettempdir())}: {error.strerror}"
        raise FileError(message, "TMPDIR names another folder") from None


def partition(x: Matrix, scheme: str) -> PartitionedMatrix:
    """A scheme's block size, after a comma, is not needed: any range can be read."""
    if (name := scheme.partition(",")[0].upper()) not in _BY_COLUMN:
        raise ArgumentError(f"there is no partition scheme {scheme!r}", did_you_mean(name, _BY_COLUMN))
    return PartitionedMatrix(x, _BY_COLUMN[name])


def read(x: PartitionedMatrix, first_row: int, last_row: int, first_col: int, last_col: int) -> Matrix:
    return x.part(*slices(x, first_row, last_row, first_col, last_col))
