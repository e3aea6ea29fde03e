"""Measures the memory of this process, on Linux with glibc 2.33 or later."""

from __future__ import annotations

import ctypes
import mmap
import os
from functools import cache
from typing import Any, NamedTuple

STATM = "/proc/self/statm"


class _Mallinfo(ctypes.Structure):
    _fields_ = tuple(
        (name, ctypes.c_size_t)
        for name in "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost".split()  # noqa: SIM905
    )


class Sizes(NamedTuple):
    mapped: int  # private and writable, touched or not, which is what RLIMIT_DATA bounds
    resident: int  # without the pages of files, which the system can drop


class Heap(NamedTuple):
    allocated: int
    holes: int  # that malloc can fill without asking the system


@cache
def libc() -> Any:
    return ctypes.CDLL(None, use_errno=True)


@cache
def is_measurable() -> bool:
    return os.path.exists(STATM) and hasattr(libc(), "mallinfo2")


def sizes_in(statm: int) -> Sizes:
    """Reads an open STATM."""
    _, resident, of_files, _, _, mapped, _ = map(int, os.pread(statm, 200, 0).split())
    return Sizes(mapped * mmap.PAGESIZE, (resident - of_files) * mmap.PAGESIZE)


def sizes() -> Sizes:
    with open(STATM, "rb", buffering=0) as file:
        return sizes_in(file.fileno())


def heap() -> Heap:
    libc().mallinfo2.restype = _Mallinfo
    found = libc().mallinfo2()
    return Heap(found.uordblks + found.hblkhd, found.fordblks)
