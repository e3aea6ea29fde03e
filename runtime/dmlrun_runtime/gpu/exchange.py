"""A caller's CuPy arrays as values. Float64 cells cross without a copy."""

from __future__ import annotations

from typing import Any

import cupy
import numpy as np

from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.numeric_input import require_real, scalar_or_matrix
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.gpu import csr
from dmlrun_runtime.gpu.residence import OnGpu


def from_cupy(name: str, array: Any) -> Value:
    """`array` is dense, or sparse in any format."""
    require_real(name, array)
    is_dense = isinstance(array, cupy.ndarray)
    holder, current = (array if is_dense else array.data).device.id, cupy.cuda.Device().id
    if holder != current:
        problem = f"the input {name} is on GPU {holder}, but the current one is GPU {current}"
        raise ArgumentError(problem, f"run under `with cupy.cuda.Device({holder})`")
    if array.ndim == 0 or (not is_dense and array.nnz > csr.MOST_STORED):
        return scalar_or_matrix(name, array.get())
    matrix = array.reshape(-1, 1) if array.ndim == 1 else array
    if not is_dense:
        return OnGpu(csr.from_cupyx(matrix), is_shared=True)
    cells = matrix.astype(np.float64, copy=False)
    return OnGpu(cells if type(cells) is cupy.ndarray else cells.view(type=cupy.ndarray), is_shared=True)
