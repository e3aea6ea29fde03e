"""Keeps LAPACK on one thread where more gain nothing. Its threads would spin on the cores of the next kernels."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.thread_pool import pool
from dmlrun_runtime.core.values import Dense

_FEWEST_CELLS, _MOST_CELLS = 2**12, 2**18  # LAPACK takes no threads for fewer
_WORKERS = 3  # with fewer, there is little to lose and one more thread may gain


def lapack_call(function: Callable[..., Any], x: Dense, *others: Any) -> Any:
    if _FEWEST_CELLS <= x.size <= _MOST_CELLS and pool.workers >= _WORKERS:
        with parallel.serial_blas:
            return function(x, *others)
    return function(x, *others)
