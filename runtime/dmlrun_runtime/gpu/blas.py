"""Dense products in cuBLAS, on bare addresses. CuPy's own calls take twice as long, and cannot be part of a graph."""

from __future__ import annotations

import ctypes
from ctypes import byref, c_double, c_size_t, c_void_p
from functools import cache
from typing import Any

import cupy

from dmlrun_runtime.gpu.driver import current_stream
from dmlrun_runtime.gpu.views import StridedView, Unrecordable

_PLAIN, _TRANSPOSED = 0, 1  # cublasOperation_t
_LARGEST = 2**31 - 1  # of a size or a step
_ONE, _ZERO = byref(c_double(1.0)), byref(c_double(0.0))
WORKSPACE = 2**22  # bytes


@cache
def library() -> Any:
    from cuda.pathfinder import DynamicLibNotFoundError, load_nvidia_dynamic_lib

    try:
        return ctypes.CDLL(load_nvidia_dynamic_lib("cublas").abs_path)
    except DynamicLibNotFoundError as error:
        raise ImportError(str(error)) from None


def _check(status: int) -> None:
    if status:
        name = library().cublasGetStatusName
        name.restype = ctypes.c_char_p
        raise RuntimeError(name(status).decode())


@cache
def _handle(device: int) -> c_void_p:
    handle = c_void_p()
    _check(library().cublasCreate_v2(byref(handle)))
    return handle


def _operand(x: StridedView) -> tuple[int, int]:
    """How cuBLAS, which goes by columns, reads the transpose of `x`: the operation, and the leading dimension."""
    for operation, (lines, length, step, stride) in (_PLAIN, x), (_TRANSPOSED, x.T):
        leading = step if lines > 1 else length
        if (stride == 1 or length == 1) and length <= leading <= _LARGEST and lines <= _LARGEST:
            return operation, leading
    raise Unrecordable


class Gemm:
    """The product of matrices that lie like `a` and `b`, stored row by row."""

    def __init__(self, a: StridedView, b: StridedView) -> None:
        (a_operation, self._a_step), (b_operation, self._b_step) = _operand(a), _operand(b)
        self._head, self._cols = (b_operation, a_operation, b.cols, a.rows, a.cols, _ONE), b.cols
        self._device = cupy.cuda.Device().id

    def launch(self, a: int, b: int, out: int, workspace: int = 0) -> None:
        """With no workspace, cuBLAS takes its own, which in a graph it would allocate at every replay."""
        cublas, handle = library(), _handle(self._device)
        _check(cublas.cublasSetStream_v2(handle, current_stream()))
        if workspace:
            _check(cublas.cublasSetWorkspace_v2(handle, c_void_p(workspace), c_size_t(WORKSPACE)))
        operands = c_void_p(b), self._b_step, c_void_p(a), self._a_step
        _check(cublas.cublasDgemm_v2(handle, *self._head, *operands, _ZERO, c_void_p(out), self._cols))
