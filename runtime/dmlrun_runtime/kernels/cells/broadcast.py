"""Applies an array function to operands that stretch to the largest of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Matrix, size_text
from dmlrun_runtime.kernels.cells import sparse_cells
from dmlrun_runtime.kernels.cells.cellwise import stretches


def combined(function: Callable[..., Any], *operands: Any) -> Matrix:
    """The operands are matrices and floats. The result is sparse where it can be."""
    matrices = [x for x in operands if type(x) is not float]
    for largest in matrices:
        if all(stretches(x.shape, largest.shape) for x in matrices):
            result = sparse_cells.apply(function, operands, largest.shape)
            return function(*map(storage.dense, operands)) if result is None else result
    raise ShapeError(f"cannot combine {' and '.join(map(size_text, matrices))} cell by cell")
