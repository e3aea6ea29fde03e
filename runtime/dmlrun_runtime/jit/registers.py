"""Four vectors at a time, for native loops that keep a tile of sums in registers."""

from __future__ import annotations

from typing import Any

from dmlrun_runtime.jit.primitives import LANES, Array, fma, load, store

STRIP = 4 * LANES  # neighbouring cells


def tile(first: int, count: int) -> Any:
    """Gives four neighbours. Past the end the last one repeats, and is merely computed again."""
    return first, min(first + 1, count - 1), min(first + 2, count - 1), min(first + 3, count - 1)


def added(sums: Any, factor: Any, cells: Any) -> Any:
    s0, s1, s2, s3 = sums
    x0, x1, x2, x3 = cells
    return fma(factor, x0, s0), fma(factor, x1, s1), fma(factor, x2, s2), fma(factor, x3, s3)


def load_strip(array: Array, at: int, count: int) -> Any:
    return (
        load(array, at, count),
        load(array, at + LANES, count - LANES),
        load(array, at + 2 * LANES, count - 2 * LANES),
        load(array, at + 3 * LANES, count - 3 * LANES),
    )


def store_strip(array: Array, at: int, strip: Any, count: int) -> None:
    a, b, c, d = strip
    store(array, at, a, count)
    store(array, at + LANES, b, count - LANES)
    store(array, at + 2 * LANES, c, count - 2 * LANES)
    store(array, at + 3 * LANES, d, count - 3 * LANES)


def load_four(x: Array, at: int, offsets: Any, count: int) -> Any:
    """Loads `count` cells from each of four places."""
    a, b, c, d = offsets
    return load(x, at + a, count), load(x, at + b, count), load(x, at + c, count), load(x, at + d, count)


def store_four(array: Array, at: int, step: int, vectors: Any, count: int) -> None:
    """Stores `count` cells at each of four places that lie `step` apart."""
    a, b, c, d = vectors
    for vector in (a, b, c, d):
        store(array, at, vector, count)
        at += step
