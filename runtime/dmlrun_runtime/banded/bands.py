"""Functions that treat a band of a matrix and one of a frame alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.values import Composite, is_sparse
from dmlrun_runtime.kernels.layout import append

SPARSE_CELL, SPARSE_ROW, FRAME_CELL = 12, 4, 16  # bytes
_SAMPLED = 16


def matrix_row_bytes(cols: int, stored: float) -> float:
    """The size of a row with so many stored cells, in the smaller of its two forms."""
    return min(8.0 * cols, SPARSE_ROW + SPARSE_CELL * stored)


def size_of(band: Any) -> float:
    rows, cols = band.shape
    if is_sparse(band):
        return float(SPARSE_CELL * band.nnz + SPARSE_ROW * rows)
    if not isinstance(band, Composite):
        return float(8 * rows * cols)
    frame: Any = band
    return float(rows * sum(_cell_size(column) for column in frame.columns))


def _cell_size(column: Any) -> float:
    """The bytes of a cell. Those of text are estimated from a few cells."""
    if column.type != "STRING" or not len(column):
        return FRAME_CELL
    rows = range(0, len(column), -(-len(column) // _SAMPLED))
    return max(FRAME_CELL, sum(len(column.cell(row) or "") for row in rows) / len(rows))


def normal(band: Any) -> Any:
    """The band in the form that the spill store gives back, as the order in memory decides the order of a sum."""
    if type(band) is np.ndarray:
        return np.ascontiguousarray(band)
    return storage.sparse(band) if is_sparse(band) else band


def taken(band: Any, rows: Any) -> Any:
    """`rows` is a slice, or positions."""
    if not isinstance(band, Composite):
        return band[rows]
    frame: Any = band
    if isinstance(rows, slice):  # a slice of an Arrow column would be pickled with all that it was cut from
        rows = np.arange(*rows.indices(frame.rows))
    return frame.with_columns(column.take(rows) for column in frame.columns)


def stacked(parts: Sequence[Any]) -> Any:
    if len(parts) == 1:
        return parts[0]
    if isinstance(parts[0], Composite):
        from dmlrun_runtime.kernels.frames.append import bind

        return bind(parts, by_column=False)
    return append.bind(parts, by_column=False)


def zeros(rows: int, cols: int) -> Any:
    return storage.sparse((rows, cols)) if storage.prefers_sparse(rows, cols, 0) else np.zeros((rows, cols))
