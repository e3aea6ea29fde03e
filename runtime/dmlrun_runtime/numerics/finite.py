"""Whether a matrix holds only finite numbers."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.values import MatrixView, is_sparse
from dmlrun_runtime.jit.fusion.kernel_pass import KernelPass
from dmlrun_runtime.jit.fusion.operations import Aggregate, Input

_THREADED_FROM = 2**18  # cells
_TOTAL = KernelPass(Input(), Aggregate("SUM", "all", (0,)))


def all_finite(x: MatrixView) -> bool:
    """What a sparse shortcut must check of its other operand, as 0 * NaN is NaN."""
    cells = x.data if is_sparse(x) else x
    total = None
    if type(cells) is np.ndarray and cells.size >= _THREADED_FROM and parallel.available() > 1:
        total = _TOTAL.run(cells.size * rates.READ, cells.reshape(len(cells), -1))
    return bool(np.isfinite(cells.sum() if total is None else total)) or bool(np.isfinite(cells).all())
