"""Calls the routines of BLAS and LAPACK that `numpy.linalg` lacks, in place and without the interpreter lock.

NumPy's wheels for Linux export them all. Elsewhere they come from SciPy, which is slow to load.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.thread_pool import pool
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import address_of

_FEWEST_CELLS, _MOST_CELLS = 2**12, 2**18  # LAPACK takes no threads for fewer
_WORTH_THE_LOOK_UP = 10**4  # cells, for finding the BLAS libraries in a process that has needed no threads yet
_ANY_THREADS = nullcontext()


def threads_for(x: Dense) -> AbstractContextManager[object]:
    """Keeps LAPACK on one thread where more gain nothing.

    Its threads would spin on the cores of the next kernels, and on a busy machine wait for each other at every column.
    """
    fewest = _FEWEST_CELLS if pool.workers else _WORTH_THE_LOOK_UP
    return parallel.serial_blas if fewest <= x.size <= _MOST_CELLS else _ANY_THREADS


def lapack_call(function: Callable[..., Any], x: Dense, *others: Any) -> Any:
    if x.size < _FEWEST_CELLS:
        return function(x, *others)
    with threads_for(x):
        return function(x, *others)


def run(name: str, *arguments: bytes | int | float | np.ndarray[Any, Any]) -> int:
    """Gives the routine's `info`, which is not among the arguments. Nothing checks the arrays' layouts or sizes."""
    function, integer = _routine(name)

    def reference(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return ctypes.c_void_p(address_of(value))
        if isinstance(value, bytes):
            return value
        return ctypes.byref(ctypes.c_double(value) if isinstance(value, float) else integer(value))

    info = integer(0)
    function(*map(reference, arguments), ctypes.byref(info))
    return int(info.value)


def integer_type() -> Any:
    return _routine("dgetrf")[1]


def in_numpy(symbol: str) -> int:
    """Finds the address of a routine for 64-bit integers in NumPy's own OpenBLAS. With another BLAS it gives 0."""
    with suppress(OSError, AttributeError):
        library = ctypes.CDLL(np._core._multiarray_umath.__file__)  # type: ignore[attr-defined]
        return ctypes.cast(library[f"scipy_{symbol}64_"], ctypes.c_void_p).value or 0
    return 0


@cache
def _routine(name: str) -> tuple[Callable[..., None], Any]:
    """Gives the function, and the type of its integers."""
    if address := in_numpy(f"{name}_"):
        return ctypes.CFUNCTYPE(None)(address), ctypes.c_int64
    from scipy.linalg import cython_blas, cython_lapack

    exported: dict[str, Any] = {**cython_blas.__pyx_capi__, **cython_lapack.__pyx_capi__}
    capsule = exported[name]
    name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
    pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    signature = name_of(capsule)
    address = pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, signature)
    return ctypes.CFUNCTYPE(None)(address), ctypes.c_int64 if b"int64" in signature else ctypes.c_int
