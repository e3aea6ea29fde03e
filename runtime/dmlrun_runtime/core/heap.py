"""Tunes glibc's malloc, for a process that is the command's own."""

import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h
_KEPT_BYTES = 2**28
_LARGEST_REUSED = 2**25  # the most that glibc allows


def _set(option: int, value: int) -> None:
    import ctypes

    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(option, value)


def keep_freed_memory(most: int = _KEPT_BYTES) -> None:
    """Stops glibc from handing each freed matrix back to the system, as the next would pay for every page again."""
    _set(_M_MMAP_THRESHOLD, min(most // 8, _LARGEST_REUSED))
    _set(_M_TRIM_THRESHOLD, min(most, _KEPT_BYTES))


def share_among_threads() -> None:
    """A heap for each thread would keep freed memory that no trimming gives back."""
    _set(_M_ARENA_MAX, 1)
