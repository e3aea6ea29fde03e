"""The allocators of NumPy, Python and Arrow, as tables of functions that a site replaces. Each survives a refusal."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from ctypes import CFUNCTYPE, PYFUNCTYPE, c_size_t, c_void_p, pythonapi
from importlib import import_module
from math import prod
from typing import Any, NamedTuple

from dmlrun.cli.site.guards import LARGE, Guard, Signature, keep_for_ever
from dmlrun_runtime.core import locks, numpy_handler

_NAME_WORDS = 16  # with which NumPy's PyDataMem_Handler begins
_MEMORY_DOMAIN, _OBJECT_DOMAIN = 1, 2  # Python's. Its third also serves code that cannot take a refusal

# The tables of NumPy and Python have a context, malloc, calloc, realloc and free.
_WORDS = 5
_SLOTS = {1: Signature(2, (1,)), 2: Signature(3, (1, 2)), 3: Signature(3, (2,))}

# The names of C++ functions spell out their arguments, so an Arrow whose pools differ does not have these.
_ARROW_POOL, _ARROW_TABLE = "_ZN5arrow19default_memory_poolEv", "_ZTVN5arrow17LoggingMemoryPoolE"
_ARROW_METHODS = {
    "_ZN5arrow17LoggingMemoryPool8AllocateEllPPh": Signature(4, (1,), True),
    "_ZN5arrow17LoggingMemoryPool10ReallocateElllPPh": Signature(5, (2,), True),
}
_ARROW_WORDS, _BEFORE_METHODS = 32, 2  # more than its table of virtual functions has, and those that name the class


class Allocator(NamedTuple):
    table: Any  # a copy of the library's own
    guards: dict[int, Guard]  # for the slots that allocate
    install: Callable[[], object]


def of_numpy() -> Allocator:
    """It is installed in one thread's context, which the pool's threads take over with each job."""
    keep_for_ever(handler := numpy_handler.default_handler())
    table, capsule = (c_void_p * (_NAME_WORDS + _WORDS)).from_buffer(handler), handler.capsule()
    guards = {_NAME_WORDS + slot: Guard(signature, may_reclaim=True) for slot, signature in _SLOTS.items()}
    return Allocator(table, guards, lambda: numpy_handler.set_handler(capsule))


def of_python() -> list[Allocator]:
    def of_domain(domain: int) -> Allocator:
        pythonapi.PyMem_GetAllocator(domain, table := (c_void_p * _WORDS)())
        guards = {slot: Guard(signature) for slot, signature in _SLOTS.items()}
        return Allocator(table, guards, lambda: pythonapi.PyMem_SetAllocator(domain, table))

    return [*map(of_domain, (_MEMORY_DOMAIN, _OBJECT_DOMAIN))]


def of_arrow() -> list[Allocator]:
    """PyArrow cannot cap a pool. One class of pool shows where all of them have their methods."""
    library = ctypes.CDLL(import_module("pyarrow.lib").__file__)
    if not all(hasattr(library, name) for name in (_ARROW_POOL, _ARROW_TABLE, *_ARROW_METHODS)):
        return []
    known, before = (
        [*(c_void_p * _ARROW_WORDS).in_dll(library, _ARROW_TABLE)],
        _BEFORE_METHODS * ctypes.sizeof(c_void_p),
    )
    slots = {known.index(ctypes.cast(library[name], c_void_p).value): each for name, each in _ARROW_METHODS.items()}
    methods = c_void_p.from_address(CFUNCTYPE(c_void_p)((_ARROW_POOL, library))())
    own = (c_void_p * _ARROW_WORDS).from_address((methods.value or 0) - before)
    keep_for_ever(table := type(own).from_buffer_copy(own))
    guards = {slot: Guard(signature, serves_flight=True) for slot, signature in slots.items()}
    return [Allocator(table, guards, lambda: setattr(methods, "value", ctypes.addressof(table) + before))]


def asking(address: int, signature: Signature, has_room: Callable[[int], bool]) -> int:
    """A guard in Python for one of NumPy's functions, where there is no machine code. It lets small arrays pass."""
    types = (c_void_p, *[c_size_t] * signature.words)
    allocate = PYFUNCTYPE(*types)(address)

    def ask(*arguments: int) -> Any:
        size = prod(arguments[at] for at in signature.factors)
        try:
            with locks.settings:  # so that two threads are not promised the same room
                return allocate(*arguments) if size < LARGE or has_room(size) else None
        except MemoryError:  # ctypes would return an arbitrary address
            return None

    return address_of(CFUNCTYPE(*types)(ask))


def address_of(callback: Any) -> int:
    keep_for_ever(callback)
    return ctypes.cast(callback, c_void_p).value or 0
