"""What compiled loops call for small matrices, in the native subset. A matrix is an offset into `space`."""

from __future__ import annotations

from math import inf

from dmlrun_runtime.jit.primitives import LANES, Array, fma, lane_sum, lanes, load, store

_SAFE_PIVOT = 1e-6  # of the largest cell. Below it, the kernel judges whether the matrix is singular


def last_largest(space: Array, first: int, count: int, sign: float) -> float:
    best, column = -inf, 1.0
    for k in range(count):
        if sign * space[first + k] >= best:
            best, column = sign * space[first + k], k + 1.0
    return column


def times(space: Array, out: int, a: int, b: int, rows: int, inner: int, cols: int) -> None:
    for r in range(rows):
        if cols < LANES:
            for c in range(cols):
                total = 0.0
                for k in range(inner):
                    total = fma(space[a + r * inner + k], space[b + k * cols + c], total)
                space[out + r * cols + c] = total
        else:
            for c in range(0, cols, LANES):
                totals = lanes(0.0)
                for k in range(inner):
                    totals = fma(space[a + r * inner + k], load(space, b + k * cols + c, cols - c), totals)
                store(space, out + r * cols + c, totals, cols - c)


def times_transposed(space: Array, out: int, a: int, b: int, rows: int, inner: int, cols: int) -> None:
    for r in range(rows):
        for c in range(cols):
            total = 0.0
            if inner < LANES:
                for k in range(inner):
                    total = fma(space[a + r * inner + k], space[b + c * inner + k], total)
            else:
                totals = lanes(0.0)
                for k in range(0, inner, LANES):
                    row = load(space, a + r * inner + k, inner - k)
                    totals = fma(row, load(space, b + c * inner + k, inner - k), totals)
                total = lane_sum(totals)
            space[out + r * cols + c] = total


def _swap(space: Array, first: int, second: int, count: int) -> None:
    for k in range(count):
        space[first + k], space[second + k] = space[second + k], space[first + k]


def _subtract(space: Array, target: int, source: int, factor: float, count: int) -> None:
    for k in range(count):
        space[target + k] -= factor * space[source + k]


def eliminate(space: Array, a: int, b: int, size: int, cols: int) -> bool:
    """Solves with partial pivoting, leaving the solution in `b`. False unless every pivot is safely far from 0."""
    largest = 1e-3
    for k in range(size * size):
        largest = abs(space[a + k]) if not abs(space[a + k]) <= largest else largest
    safe = True
    for c in range(size):
        pivot = c
        for r in range(c + 1, size):
            pivot = r if abs(space[a + r * size + c]) > abs(space[a + pivot * size + c]) else pivot
        _swap(space, a + c * size, a + pivot * size, size)
        _swap(space, b + c * cols, b + pivot * cols, cols)
        safe &= abs(space[a + c * size + c]) > _SAFE_PIVOT * largest
        for r in range(c + 1, size):
            factor = space[a + r * size + c] / space[a + c * size + c]
            _subtract(space, a + r * size, a + c * size, factor, size)
            _subtract(space, b + r * cols, b + c * cols, factor, cols)
    for r in range(size - 1, -1, -1):
        for c in range(r + 1, size):
            _subtract(space, b + r * cols, b + c * cols, space[a + r * size + c], cols)
        for k in range(cols):
            space[b + r * cols + k] /= space[a + r * size + r]
    return safe
