"""A NumPy allocator that can put a large array in a mapped scratch file, which the system pages out and in.

Only making a large array calls into Python. The rest is machine code, since small arrays are many, and NumPy frees
arrays while an exception is pending and while the interpreter ends.
"""

from __future__ import annotations

import ctypes
import errno
import fcntl
import mmap
import os
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, c_int, c_size_t, c_uint64, c_void_p

from dmlrun_runtime.core import footprint, locks, memory, numpy_handler
from dmlrun_runtime.disk import scratch
from dmlrun_runtime.jit import machine

# A mapping starts with its tag and its length. The tag is the array's address, XORed with a random key.
_HEADER = 64  # bytes, so that the array starts on a cache line
_IN_MEMORY = 1  # in place of an address
_LEFT_FREE = 2**26  # bytes of the disk
_F_GET_SEALS = 1034  # Linux's; a Python built against old headers lacks the name
# The handler's context. It starts with NumPy's own functions, and `allocate` is this allocator's malloc.
_SLOTS = ("malloc", "calloc", "realloc", "free", "allocate", "place", "munmap", "memcpy", "key", "unmapped")

_LOAD = "\n".join(
    f"%at_{name} = getelementptr i64, ptr %context, i64 {at}\n"
    f"%{name} = load {'i64' if name in ('key', 'unmapped') else 'ptr'}, ptr %at_{name}"
    for at, name in enumerate(_SLOTS)
)
# The answer is left in memory, as ctypes returns an arbitrary value from a callback that Ctrl-C has interrupted.
_ALLOCATE = f"""
    %answer = alloca ptr
    %size = mul i64 {{factors}}
    %is_large = icmp uge i64 %size, {memory.LARGE}
    br i1 %is_large, label %ask, label %plain
ask:
    store ptr null, ptr %answer
    call void %place(i64 %size, ptr %answer)
    %placed = load ptr, ptr %answer
    %is_plain = icmp eq ptr %placed, inttoptr (i64 {_IN_MEMORY} to ptr)
    br i1 %is_plain, label %plain, label %done
done:
    ret ptr %placed
"""
# The header is read only if it is in the array's own page.
_IF_MAPPED = f"""
    %address = ptrtoint ptr %array to i64
    %offset = and i64 %address, 4095
    %may_be = icmp eq i64 %offset, {_HEADER}
    br i1 %may_be, label %look, label %plain
look:
    %start = getelementptr i8, ptr %array, i64 -{_HEADER}
    %tag = load i64, ptr %start
    %wanted = xor i64 %address, %key
    %is_mapped = icmp eq i64 %tag, %wanted
    br i1 %is_mapped, label %mapped, label %plain
mapped:
    %at_length = getelementptr i64, ptr %start, i64 1
    %length = load i64, ptr %at_length
"""
_UNMAP = """
    call i32 %munmap(ptr %start, i64 %length)
    atomicrmw add ptr %at_unmapped, i64 1 seq_cst
"""
_MOVE = f"""
    %moved = call ptr %allocate(ptr %context, i64 %size)
    %has_failed = icmp eq ptr %moved, null
    br i1 %has_failed, label %done, label %move
move:
    %held = sub i64 %length, {_HEADER}
    %shrinks = icmp ult i64 %size, %held
    %kept = select i1 %shrinks, i64 %size, i64 %held
    call void %memcpy(ptr %moved, ptr %array, i64 %kept)
    {_UNMAP}
    br label %done
done:
    ret ptr %moved
"""
# Each function's parameters, and what it does before it falls back on NumPy's own. A new file is all zeros.
_FUNCTIONS = {
    "malloc": ("i64 %bytes", _ALLOCATE.format(factors="%bytes, 1")),
    "calloc": ("i64 %count, i64 %each", _ALLOCATE.format(factors="%count, %each")),
    "realloc": ("ptr %array, i64 %size", _IF_MAPPED + _MOVE),
    "free": ("ptr %array, i64 %size", _IF_MAPPED + _UNMAP + "ret ptr null"),
}


class PagingAllocator:
    """It is never freed, as it must outlive every array that it has made."""

    def __init__(self, place: Callable[[int], int | None]) -> None:
        """`place` gives the address from `in_scratch`, None for an array in memory, or 0 to refuse it."""
        libc = footprint.libc()
        self._map = CFUNCTYPE(c_void_p, c_void_p, c_size_t, c_int, c_int, c_int, ctypes.c_long, use_errno=True)(
            ("mmap", libc)
        )
        self._key = int.from_bytes(os.urandom(8))
        self._made = 0

        def answer(size: int, where: ctypes._Pointer[c_void_p]) -> None:
            where[0] = _IN_MEMORY if (address := place(size)) is None else address

        self._callback = CFUNCTYPE(None, c_size_t, POINTER(c_void_p))(answer)
        self._handler = handler = numpy_handler.default_handler()
        own = [getattr(handler, name) for name in _FUNCTIONS]
        self._code = {name: _compiled(name) for name in _FUNCTIONS}
        for name, entry in self._code.items():
            setattr(handler, name, entry.address)
        called = [ctypes.cast(each, c_void_p).value or 0 for each in (self._callback, libc.munmap, libc.memcpy)]
        self._context = (c_uint64 * len(_SLOTS))(*own, handler.malloc, *called, self._key)
        handler.context, handler.name = ctypes.addressof(self._context), b"dmlrun"
        self.capsule = handler.capsule()
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self))

    def has_mappings(self) -> bool:
        return bool(self._made > self._context[_SLOTS.index("unmapped")])

    def in_scratch(self, size: int) -> int | None:
        """Maps a new file, which keeps no descriptor. Returns None if the folder's files would take memory too."""
        length = _HEADER + size
        with scratch.new_file() as file, scratch.reported():
            if _is_in_memory(descriptor := file.fileno()):
                return None
            disk = os.fstatvfs(descriptor)
            if length + _LEFT_FREE > disk.f_bavail * disk.f_frsize:
                raise OSError(errno.ENOSPC, "")
            os.posix_fallocate(descriptor, 0, length)  # or a full disk would kill the process at a store
            start: int = self._map(None, length, mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_SHARED, descriptor, 0)
            if start == c_void_p(-1).value:
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        self._made += 1
        footprint.libc().madvise(c_void_p(start), c_size_t(length), mmap.MADV_HUGEPAGE)  # for fewer faults
        (c_uint64 * 2).from_address(start)[:] = [(start + _HEADER) ^ self._key, length]
        return start + _HEADER


def _is_in_memory(descriptor: int) -> bool:
    """Only the files of a tmpfs have seals."""
    try:
        fcntl.fcntl(descriptor, _F_GET_SEALS)
    except OSError:
        return False
    return True


def _compiled(name: str) -> machine.EntryPoint:
    parameters, body = _FUNCTIONS[name]
    ir = f"""define ptr @{machine.SYMBOL}(ptr %context, {parameters}) {{
        {_LOAD}
        {body}
    plain:
        %own = call ptr %{name}(ptr %context, {parameters})
        ret ptr %own
    }}"""
    with locks.compiling:
        return machine.entry_of(ir, lambda: ir)
