"""Cell operators and indexing on the compressed form."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.values import Matrix
from dmlrun_runtime.kernels.cells import cellwise
from dmlrun_runtime.kernels.compressed.matrix import ColumnGroup, CompressedMatrix
from dmlrun_runtime.kernels.layout import indexing


def _mapped(x: CompressedMatrix, function: Callable[[Matrix, Any], Matrix]) -> CompressedMatrix:
    """`function(cells, their columns)` makes new dictionaries. The codes are shared."""
    groups = (group._replace(dictionary=storage.dense(function(group.dictionary, group.columns))) for group in x.groups)
    plain = function(x.plain, x.plain_columns) if len(x.plain_columns) else x.plain
    return CompressedMatrix(groups, plain, x.plain_columns)


def unary(op: CellOp, x: CompressedMatrix) -> CompressedMatrix:
    return _mapped(x, lambda cells, _: cellwise.unary(op, cells))


def scalar_on_left(op: CellOp, left: float, right: CompressedMatrix) -> CompressedMatrix:
    return _mapped(right, lambda cells, _: cellwise.binary(op, left, cells))


def binary(
    op: CellOp, left: CompressedMatrix, right: Matrix | float, scripted: bool = False
) -> CompressedMatrix | Matrix:
    """It stays compressed with a scalar or a row."""
    if isinstance(right, float):
        return _mapped(left, lambda cells, _: cellwise.binary(op, cells, right))
    if right.shape in ((1, 1), (1, left.shape[1])):
        row = np.broadcast_to(storage.dense(right), (1, left.shape[1]))
        return _mapped(left, lambda cells, columns: cellwise.binary(op, cells, row[:, columns]))
    return cellwise.binary(op, left.to_block(), right, scripted)


def read(x: CompressedMatrix, first_row: int, last_row: int, first_col: int, last_col: int) -> Matrix:
    """Decompresses only the range."""
    rows, cols = indexing.slices(x, first_row, last_row, first_col, last_col)

    def inside(columns: Any) -> Any:
        return (cols.start <= columns) & (columns < cols.stop)

    groups = [
        ColumnGroup(group.columns[kept] - cols.start, group.dictionary[:, kept], group.codes[rows], group.counts)
        for group in x.groups
        if (kept := inside(group.columns)).any()
    ]
    start, stop = np.searchsorted(x.plain_columns, (cols.start, cols.stop))
    return CompressedMatrix(groups, x.plain[rows, start:stop], x.plain_columns[start:stop] - cols.start).to_block()
