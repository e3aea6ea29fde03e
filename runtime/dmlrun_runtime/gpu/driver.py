"""Launches kernels through CUDA's driver. CuPy converts each argument anew, which doubles the time of a launch."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Sequence
from functools import cache
from struct import Struct, pack
from typing import Any

import cupy

THREADS = 256  # of every block, as in formulas.cuh
_BUFFER, _BUFFER_SIZE, _END = 1, 2, 0  # CU_LAUNCH_PARAM_ in cuda.h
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
        stream = ctypes.c_void_p(cupy.cuda.get_current_stream().ptr)
        call = self._function, blocks, 1, 1, THREADS, 1, 1, 0, stream, None, self._extra
        if (status := self._launch(*call)) == _INVALID_CONTEXT:  # a new thread has none until it chooses a device
            cupy.cuda.Device().use()
            status = self._launch(*call)
        if status:
            raise cupy.cuda.driver.CUDADriverError(status)
