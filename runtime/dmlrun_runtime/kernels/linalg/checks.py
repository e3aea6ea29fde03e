"""What solvers and decompositions ask of their input."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.text import double_text
from dmlrun_runtime.core.values import Dense, size_text
from dmlrun_runtime.kernels.layout.triangles import is_symmetric


def require_cells(function: str, x: Dense) -> None:
    if not x.size:
        raise ShapeError(f"{function} needs a matrix with cells, found {size_text(x)}")


def require_square(function: str, x: Dense) -> None:
    if x.shape[0] != x.shape[1]:
        raise ShapeError(f"{function} needs a square matrix, found {size_text(x)}")
    require_cells(function, x)


def require_symmetric(function: str, x: Dense, tolerance: float) -> None:
    """Mirrored cells may differ by `tolerance` times the larger, or by the rounding of the matrix's largest cell."""
    if is_symmetric(x):
        return
    sizes = np.abs(x)
    uneven = np.abs(x - x.T) > np.maximum(tolerance * np.maximum(sizes, sizes.T), 2.0**-50 * sizes.max())
    if uneven.any():
        row, col = map(int, np.argwhere(uneven)[0])
        raise ArgumentError(
            f"{function} needs a symmetric matrix, but cell [{row + 1}, {col + 1}] is {double_text(float(x[row, col]))}"
            f" and cell [{col + 1}, {row + 1}] is {double_text(float(x[col, row]))}"
        )
