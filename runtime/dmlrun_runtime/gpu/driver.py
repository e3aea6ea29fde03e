"""Launches and captures kernels through CUDA's driver.

CuPy converts each argument anew, which doubles the time of a launch.
"""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Sequence
from ctypes import byref
from functools import cache
from struct import Struct, pack
from typing import Any

import cupy

THREADS = 256  # of every block, as in formulas.cuh
_BUFFER, _BUFFER_SIZE, _END = 1, 2, 0  # CU_LAUNCH_PARAM_ in cuda.h
_SET_DEPENDENCIES = 1
_INVALID_CONTEXT = 201


@cache
def library() -> Any:
    return ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")


class Launcher:
    """Starts one kernel on the current stream. The threads of a process must take turns with it.

    `varying` has a letter of `struct` for each of the kernel's first parameters: P for an address, q for an integer
    and d for a double. `fixed` are the integers for the others.
    """

    def __init__(self, kernel: Any, varying: str, fixed: Sequence[int] = ()) -> None:
        self._compiled = kernel.kernel  # for the current device, which unloads it when nothing holds it
        head = Struct(varying)
        cells = bytes(head.size) + pack(f"{len(fixed)}q", *fixed)
        self._buffer, self._size = ctypes.create_string_buffer(cells, len(cells)), ctypes.c_size_t(len(cells))
        places = _BUFFER, ctypes.addressof(self._buffer), _BUFFER_SIZE, ctypes.addressof(self._size), _END
        self._extra = (ctypes.c_void_p * len(places))(*places)
        self._function = ctypes.c_void_p(self._compiled.ptr)
        self._pack, self._launch = head.pack_into, library().cuLaunchKernel

    def launch(self, blocks: int, *arguments: float) -> None:
        self._pack(self._buffer, 0, *arguments)
        call = self._function, blocks, 1, 1, THREADS, 1, 1, 0, current_stream(), None, self._extra
        if (status := self._launch(*call)) == _INVALID_CONTEXT:  # a new thread has none until it chooses a device
            cupy.cuda.Device().use()
            status = self._launch(*call)
        _check(status)


def _check(status: int) -> None:
    if status:
        raise cupy.cuda.driver.CUDADriverError(status)


def current_stream() -> ctypes.c_void_p:
    return ctypes.c_void_p(cupy.cuda.get_current_stream().ptr)


def capture_after(nodes: Sequence[int]) -> None:
    """The next launch that the current stream captures waits for these nodes of its graph, and no others."""
    array, count = (ctypes.c_void_p * len(nodes))(*nodes), ctypes.c_size_t(len(nodes))
    _check(library().cuStreamUpdateCaptureDependencies(current_stream(), array, count, _SET_DEPENDENCIES))


def last_captured() -> list[int]:
    """The nodes that the next launch would wait for."""
    state, nodes, count = ctypes.c_int(), ctypes.POINTER(ctypes.c_void_p)(), ctypes.c_size_t()
    _check(library().cuStreamGetCaptureInfo_v2(current_stream(), byref(state), None, None, byref(nodes), byref(count)))
    return nodes[: count.value]
