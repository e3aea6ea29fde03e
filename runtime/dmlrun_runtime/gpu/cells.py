"""Cell operators on the device. The CPU's kernels take them in place of their own, so all of those are shared."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import cupy
import numpy as np

from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.storage import dense
from dmlrun_runtime.gpu.csr import GpuMatrix
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.jit.fusion.operations import Cell, Input
from dmlrun_runtime.kernels.cells import sparse_cells


def array_function(formula: str, arity: int) -> Callable[..., Any]:
    """Makes a `CellOp.array`, for floats and arrays that broadcast. A sparse matrix's values have one dimension."""
    run = Pass([*[Input()] * arity, Cell(formula, tuple(range(arity)))]).one

    def apply(*operands: Any) -> Any:
        if all(type(x) is float or (x.ndim == 2 and x.size) for x in operands):
            return run(*operands)
        shape = np.broadcast_shapes(*(x.shape for x in operands if type(x) is not float))
        if 0 in shape:
            return cupy.empty(shape)
        return run(*(x if type(x) is float else x.reshape(-1, 1) for x in operands)).reshape(shape)

    return apply


@cache
def on_device(op: CellOp) -> CellOp:
    return op._replace(array=array_function(op.formula, op.arity), in_lanes=False)


MATCHES = "{0} == {1} or ({0} != {0} and {1} != {1})"
_replaced = array_function(f"{{2}} if {MATCHES} else {{0}}", 3)


def replace(target: GpuMatrix, pattern: float, replacement: float) -> GpuMatrix:
    if pattern == replacement:
        return target
    result = sparse_cells.apply(_replaced, (target, pattern, replacement), target.shape)
    return _replaced(dense(target), pattern, replacement) if result is None else result
