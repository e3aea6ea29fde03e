"""A NumPy allocator that asks before it makes a large array. NumPy raises MemoryError if the answer is no."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from ctypes import CFUNCTYPE, PYFUNCTYPE, c_char_p, c_size_t, c_void_p, py_object, pythonapi
from importlib import import_module
from typing import Any

from dmlrun_runtime.core import locks
from dmlrun_runtime.jit.loop import JitPolicy, can_compile

_LARGE = 2**18  # bytes
_SET_HANDLER, _GET_HANDLER = 304, 305  # in the table of NumPy's C API
_CAPSULE = b"mem_handler"
_pointer_in = PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", pythonapi))
_capsule_of = PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(("PyCapsule_New", pythonapi))

# Each function takes a context and then so many words. The last `factors` of those multiply to the size.
_FUNCTIONS = {"malloc": (1, 1), "calloc": (2, 2), "realloc": (2, 1)}


class _Handler(ctypes.Structure):
    """NumPy's PyDataMem_Handler."""

    _fields_ = (
        ("name", ctypes.c_char * 127),
        ("version", ctypes.c_uint8),
        *((name, c_void_p) for name in ("context", *_FUNCTIONS, "free")),
    )


class AskingAllocator:
    """It must outlive every array that it has made."""

    def __init__(self, has_room: Callable[[int], bool]) -> None:
        table = _pointer_in(import_module("numpy._core._multiarray_umath")._ARRAY_API, None)
        api = ctypes.cast(table, ctypes.POINTER(c_void_p))
        self._set_handler = PYFUNCTYPE(py_object, py_object)(api[_SET_HANDLER])
        self._has_room = has_room
        self._code: list[Any] = []  # that the handler points to
        default = _Handler.from_address(_pointer_in(PYFUNCTYPE(py_object)(api[_GET_HANDLER])(), _CAPSULE))
        self._handler = _Handler.from_buffer_copy(default)
        self._targets = (c_void_p * (2 * len(_FUNCTIONS)))()  # for each function: NumPy's own, and the one that asks
        self._handler.context = ctypes.addressof(self._targets)  # NumPy's own functions ignore it
        for at, (name, (words, factors)) in enumerate(_FUNCTIONS.items()):
            own = getattr(default, name)
            self._targets[2 * at : 2 * at + 2] = [own, asking := self._asking(own, words, factors)]
            is_native = JitPolicy.mode != "never" and can_compile()
            setattr(self._handler, name, self._dispatcher(2 * at, words, factors) if is_native else asking)
        self._capsule = _capsule_of(ctypes.addressof(self._handler), _CAPSULE, None)

    def install(self) -> None:
        """It serves this thread's context, which the pool's threads take over with each job."""
        self._set_handler(self._capsule)

    def _asking(self, address: int, words: int, factors: int) -> int:
        types = (c_void_p, c_void_p, *[c_size_t] * words)
        allocate = PYFUNCTYPE(*types)(address)

        def ask(*arguments: int) -> Any:
            size = arguments[-1] * (arguments[-2] if factors == 2 else 1)
            try:
                with locks.settings:  # so that two threads are not promised the same room
                    return allocate(*arguments) if size < _LARGE or self._has_room(size) else None
            except MemoryError:  # ctypes would return an arbitrary address
                return None

        self._code.append(callback := CFUNCTYPE(*types)(ask))
        return ctypes.cast(callback, c_void_p).value or 0

    def _dispatcher(self, target: int, words: int, factors: int) -> int:
        """Machine code that picks one of two targets by the size, so that a small array costs no call into Python."""
        from dmlrun_runtime.jit import machine

        parameters = ", ".join(["ptr %targets", *(f"i64 %word{at}" for at in range(words))])
        ir = f"""define ptr @{machine.SYMBOL}({parameters}) {{
            %size = mul i64 %word{words - 1}, {"%word0" if factors == 2 else 1}
            %is_small = icmp ult i64 %size, {_LARGE}
            %at = select i1 %is_small, i64 {target}, i64 {target + 1}
            %slot = getelementptr ptr, ptr %targets, i64 %at
            %target = load ptr, ptr %slot
            %memory = call ptr %target({parameters})
            ret ptr %memory
        }}"""
        with locks.compiling:
            self._code.append(entry := machine.entry_of(ir, lambda: ir))
        return entry.address
