"""The calls that dmlrun makes of CUDA's driver and of cuBLAS, on bare addresses."""

import ctypes
from functools import partial
from types import SimpleNamespace

import numpy as np

from tests.runtime.gpu.double.arrays import THREAD, Memory, Stream
from tests.runtime.gpu.double.kernels import RawKernel

_BLAS = SimpleNamespace(stream=None, workspace=None)


def _launch(function, blocks, grid_y, grid_z, threads, block_y, block_z, shared, stream, parameters, extra):
    assert (grid_y, grid_z, threads, block_y, block_z, shared, parameters) == (1, 1, 256, 1, 1, 0, None)
    assert (extra[0], extra[2], extra[4]) == (1, 2, None) and stream.value == Stream.current().ptr
    if not THREAD.has_context:
        return 201
    values = ctypes.string_at(extra[1], ctypes.c_size_t.from_address(extra[3]).value)
    Stream.current().submit(partial(RawKernel.by_address[function.value].run, blocks, values))
    return 0


def _matrix(address, rows, cols, leading, is_transposed=False):
    """cuBLAS goes by columns. NumPy refuses a view that would reach outside the memory."""
    rows, cols = (cols, rows) if is_transposed else (rows, cols)
    assert leading >= rows
    memory = Memory.at(address.value)
    inside = memory.bytes[memory.ptr - memory.bytes.ctypes.data :][: memory.size]
    cells = np.ndarray((rows, cols), np.float64, inside, address.value - memory.ptr, (8, 8 * leading))
    return cells.T if is_transposed else cells


def _gemm(handle, a_operation, b_operation, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc):
    """It adds from the last term to the first, as cuBLAS does not round like the host's BLAS."""
    stream = Stream.current()
    assert (alpha._obj.value, beta._obj.value, _BLAS.stream) == (1, 0, stream.ptr)
    assert stream.captured is None or _BLAS.workspace

    def multiply():
        left, right = _matrix(a, m, k, lda, a_operation), _matrix(b, k, n, ldb, b_operation)
        with np.errstate(all="ignore"):
            _matrix(c, m, n, ldc)[:] = left[:, ::-1].copy() @ right[::-1].copy()

    stream.submit(multiply)
    return 0


def _set_stream(handle, stream):
    _BLAS.stream, _BLAS.workspace = stream.value, None


def _set_workspace(handle, address, size):
    _BLAS.workspace = Memory.at(address.value + size.value)


def _set_dependencies(stream, nodes, count, flags):
    assert (stream.value, count.value, flags) == (Stream.current().ptr, len(set(nodes)), 1)
    Stream.current().last = [*nodes]


def _capture_info(stream, state, number, graph, nodes, count):
    last = Stream.current().last
    array = (ctypes.c_void_p * len(last))(*last)
    nodes._obj.contents, count._obj.value = ctypes.c_void_p.from_buffer(array), len(last)


_DRIVER = SimpleNamespace(
    cuLaunchKernel=_launch, cuStreamUpdateCaptureDependencies=_set_dependencies, cuStreamGetCaptureInfo_v2=_capture_info
)
_CUBLAS = SimpleNamespace(
    cublasCreate_v2=lambda handle: 0,
    cublasSetStream_v2=_set_stream,
    cublasSetWorkspace_v2=_set_workspace,
    cublasDgemm_v2=_gemm,
)


def install(monkeypatch):
    """It also holds each launcher's types to its kernel's, as a wrong one would reach the device as other bits."""
    from dmlrun_runtime.gpu import blas, driver

    plain = driver.Launcher.__init__

    def checked(self, kernel, varying, fixed=()):
        wanted = "".join("P" if each.isupper() else each.replace("l", "q") for each in kernel.letters)
        assert wanted in ("?", varying + "q" * len(fixed)), f"{kernel.name} takes {wanted}, not {varying}"
        plain(self, kernel, varying, fixed)

    monkeypatch.setattr(driver.Launcher, "__init__", checked)
    monkeypatch.setattr(driver, "library", lambda: _DRIVER)
    monkeypatch.setattr(blas, "library", lambda: _CUBLAS)
