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
    """A matrix whose rows, or columns, lie one after another in mapped files. These vanish with it."""

    __slots__ = ("_mapped",)
    kind = kinds.PARTITIONED

    def __init__(self, x: Matrix, by_column: bool) -> None:
        lines = x.T if by_column else x
        if is_sparse(x):
            lines = storage.sparse(lines)
            arrays = _spilled([lines.data], np.float64), _spilled([lines.indices], lines.indices.dtype), lines.indptr
            mapped: Any = storage.sparse(arrays, lines.shape)
        else:
            bands = (lines[band] for band in pipeline.row_ranges(*lines.shape))
            mapped = _spilled(bands, np.float64).reshape(lines.shape)
        self._mapped = mapped.T if by_column else mapped

    @property
    def shape(self) -> tuple[int, int]:
        return self._mapped.shape  # type: ignore[no-any-return]

    def to_block(self) -> Matrix:
        return self.part(slice(None), slice(None))

    def part(self, rows: slice, cols: slice) -> Matrix:
        """Copies a range of cells into memory."""
        cells = self._mapped[rows, cols]
        return np.array(cells) if isinstance(cells, np.ndarray) else storage.settle(cells)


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
