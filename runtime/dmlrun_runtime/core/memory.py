"""Refuses at once a matrix that cannot fit in memory, and announces the large ones that can."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from functools import cache

from dmlrun_runtime.core import cgroups
from dmlrun_runtime.core.errors import ArgumentError, LimitError, TooLargeError

MAX_DIMENSION = 2**31 - 1
_NEVER_CHECKED = 2**26  # bytes
LARGE = 2**18  # bytes, from which an array may be put in a scratch file

_chosen_limit = sys.maxsize
# It is told the size of a large value that is being made. It may take any lock.
on_large_value: Callable[[float], None] = lambda size: None  # noqa: E731


def limit_to(size: int) -> None:
    """From now on, the process acts as if it had no more memory than this."""
    global _chosen_limit
    _chosen_limit = size
    capacity.cache_clear()


def is_confined() -> bool:
    """Whether `limit_to` has set the limit, which scratch files must then not get around."""
    return _chosen_limit < sys.maxsize


def _budget() -> int:
    if not (text := os.environ.get("DMLRUN_MEMORY", "").strip()):
        return sys.maxsize
    if not (size := re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([mgt])(?:i?b)?", text.lower())):
        raise ArgumentError(f"DMLRUN_MEMORY must be a size such as 500m or 8g, found {text!r}")
    return max(int(float(size[1]) * 1024 ** ("mgt".index(size[2]) + 2)), _NEVER_CHECKED)


@cache
def capacity() -> int:
    """Bytes of memory that this process could ever have, or its budget if that is less."""
    return min(_chosen_limit, _budget(), installed())


def installed() -> int:
    """Returns the bytes of memory that the machine or the container has."""
    if not hasattr(os, "sysconf"):
        return sys.maxsize
    return min(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), cgroups.memory_bytes())


def fits(size: float) -> bool:
    return size < _NEVER_CHECKED or size <= capacity()


def in_units(size: float, limit: float) -> tuple[str, str]:
    """Words a size and the limit that it exceeds, with enough digits to tell them apart."""

    def worded(count: float, digits: int) -> str:
        return f"{count / 2**30:,.{digits}f} GiB" if count >= 2**30 else f"{count / 2**20:,.{digits}f} MiB"

    digits = next((digits for digits in range(1, 10) if worded(size, digits) != worded(limit, digits)), 1)
    return worded(size, digits), worded(limit, digits)


def require(size: float, what: str) -> None:
    """Call before taking `size` bytes, where a script or a file chose the size."""
    if not fits(size):
        needed, present = in_units(size, capacity())
        error = TooLargeError(f"{what} needs {needed} of memory, and there are {present}")
        error.size = size
        raise error
    if size >= LARGE:
        on_large_value(size)


def require_shape(rows: int, cols: int) -> None:
    if rows < 0 or cols < 0:
        raise ArgumentError(f"a matrix cannot have a negative size: {rows}x{cols}")
    if rows > MAX_DIMENSION or cols > MAX_DIMENSION:
        raise LimitError(f"a {rows}x{cols} matrix is past the limit of {MAX_DIMENSION:,} rows or columns in memory")


def require_dense(rows: int, cols: int) -> None:
    require_shape(rows, cols)
    if rows * cols * 8 >= _NEVER_CHECKED:
        require(rows * cols * 8, f"a dense {rows}x{cols} matrix")
    elif rows * cols * 8 >= LARGE:
        on_large_value(rows * cols * 8)
