"""NumPy's memory handler, which is the allocator of the arrays that a context makes."""

from __future__ import annotations

import ctypes
from ctypes import PYFUNCTYPE, c_char_p, c_void_p, py_object, pythonapi
from importlib import import_module

_SET_HANDLER, _DEFAULT_HANDLER = 304, 306  # in the table of NumPy's C API
_CAPSULE = b"mem_handler"
_pointer_in = PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", pythonapi))
_capsule_of = PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(("PyCapsule_New", pythonapi))
_API = ctypes.cast(
    _pointer_in(import_module("numpy._core._multiarray_umath")._ARRAY_API, None), ctypes.POINTER(c_void_p)
)

# It takes a capsule, and returns the one that it replaces. The pool's threads take over the context with each job.
set_handler = PYFUNCTYPE(py_object, py_object)(_API[_SET_HANDLER])


class Handler(ctypes.Structure):
    """NumPy's PyDataMem_Handler. It must outlive every array that it has made."""

    _fields_ = (
        ("name", ctypes.c_char * 127),
        ("version", ctypes.c_uint8),
        *((name, c_void_p) for name in ("context", "malloc", "calloc", "realloc", "free")),
    )

    def capsule(self) -> object:
        return _capsule_of(ctypes.addressof(self), _CAPSULE, None)


def default_handler() -> Handler:
    """Returns a copy of NumPy's own, whose functions ignore the context."""
    capsule = py_object.from_address(_API[_DEFAULT_HANDLER]).value
    return Handler.from_buffer_copy(Handler.from_address(_pointer_in(capsule, _CAPSULE)))
