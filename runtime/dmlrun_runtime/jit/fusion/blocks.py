"""The parts of a pass that are the same in all of them, in the native subset. A matrix is an array and a base."""

from __future__ import annotations

from typing import Any

from dmlrun_runtime.jit.formulas import maximum, minimum
from dmlrun_runtime.jit.primitives import (
    LANES,
    Array,
    address,
    fma,
    gather,
    lane,
    lane_numbers,
    lanes,
    load,
    prefetch,
    shuffle,
    store,
)
from dmlrun_runtime.jit.two_sum import add_exactly, kahan_step, rounded

_FOUR = (0, 1, 2, 3)
_LATER_LANES = tuple(range(1, LANES))


def _halves(x: Any) -> Any:
    return shuffle(x, x, 4, 5, 6, 7, 0, 1, 2, 3)


def _pairs(x: Any) -> Any:
    return shuffle(x, x, 2, 3, 0, 1, 6, 7, 4, 5)


def _neighbours(x: Any) -> Any:
    return shuffle(x, x, 1, 0, 3, 2, 5, 4, 7, 6)


def across_exactly(total: Any, lost: Any) -> Any:
    total, lost = add_exactly(total, lost + _halves(lost), _halves(total))
    total, lost = add_exactly(total, lost + _pairs(lost), _pairs(total))
    total, lost = add_exactly(total, lost + _neighbours(lost), _neighbours(total))
    return lane(total, 0), lane(lost, 0)


def sum_of(space: Array, first: int, count: int, stride: int, squares: bool, divisor: int) -> Any:
    """The compensated sum of cells in memory, or of their squares."""
    total, lost = 0.0, 0.0
    if stride == 1 and count > LANES:
        totals, losses = lanes(0.0), lanes(0.0)
        for k in range(0, count, LANES):
            cells = load(space, first + k, count - k)
            totals, losses = add_exactly(totals, losses, cells * cells if squares else cells)
        total, lost = across_exactly(totals, losses)
    else:
        for k in range(count):
            cell = space[first + k * stride]
            total, lost = add_exactly(total, lost, cell * cell if squares else cell)
    return rounded(total, lost, divisor)


def short_sum(cells: Any, count: int) -> Any:
    total, carry, plain = lane(cells, 0), 0.0, lane(cells, 0)
    for k in _LATER_LANES:
        if k < count:
            total, carry = kahan_step(total, carry, lane(cells, k))
            plain += lane(cells, k)
    return total if total == total else plain


def minimum_across(x: Any) -> Any:
    x = minimum(x, _halves(x))
    x = minimum(x, _pairs(x))
    return lane(minimum(x, _neighbours(x)), 0)


def maximum_across(x: Any) -> Any:
    x = maximum(x, _halves(x))
    x = maximum(x, _pairs(x))
    return lane(maximum(x, _neighbours(x)), 0)


def _pair(a: Any, b: Any) -> Any:
    return shuffle(a, b, 0, 8, 2, 10, 4, 12, 6, 14), shuffle(a, b, 1, 9, 3, 11, 5, 13, 7, 15)


def _quarters(a: Any, b: Any) -> Any:
    return shuffle(a, b, 0, 1, 8, 9, 4, 5, 12, 13), shuffle(a, b, 2, 3, 10, 11, 6, 7, 14, 15)


def _swapped_halves(a: Any, b: Any) -> Any:
    return shuffle(a, b, 0, 1, 2, 3, 8, 9, 10, 11), shuffle(a, b, 4, 5, 6, 7, 12, 13, 14, 15)


def _four_rows(x: Array, at: int, stride: int) -> Any:
    a, b = _pair(load(x, at), load(x, at + stride))
    c, d = _pair(load(x, at + 2 * stride), load(x, at + 3 * stride))
    return _quarters(a, c), _quarters(b, d)


def _transposed(x: Array, at: int, stride: int) -> Any:
    """Gives the columns of eight rows of eight cells."""
    (a0, a2), (a1, a3) = _four_rows(x, at, stride)
    (b0, b2), (b1, b3) = _four_rows(x, at + 4 * stride, stride)
    (c0, c4), (c1, c5) = _swapped_halves(a0, b0), _swapped_halves(a1, b1)
    (c2, c6), (c3, c7) = _swapped_halves(a2, b2), _swapped_halves(a3, b3)
    return c0, c1, c2, c3, c4, c5, c6, c7


# Each of these ends the folds of eight rows at once. `at` has their lanes, and `second` the other accumulator's.


def minima_of_rows(work: Array, at: int) -> Any:
    a, b, c, d, e, f, g, h = _transposed(work, at, LANES)
    return minimum(minimum(minimum(a, e), minimum(c, g)), minimum(minimum(b, f), minimum(d, h)))


def maxima_of_rows(work: Array, at: int) -> Any:
    a, b, c, d, e, f, g, h = _transposed(work, at, LANES)
    return maximum(maximum(maximum(a, e), maximum(c, g)), maximum(maximum(b, f), maximum(d, h)))


def last_best_of_rows(work: Array, at: int, second: int) -> Any:
    best, last = maxima_of_rows(work, at), lanes(1.0)
    a, b, c, d, e, f, g, h = _transposed(work, at, LANES)
    i, j, k, m, n, o, p, q = _transposed(work, second, LANES)
    for value, column in ((a, i), (b, j), (c, k), (d, m), (e, n), (f, o), (g, p), (h, q)):
        last = column if (value == best) & (column > last) else last
    return last


def means_of_rows(work: Array, at: int, second: int, count: int) -> Any:
    a, b, c, d, e, f, g, h = _transposed(work, second, LANES)
    lost = ((a + e) + (c + g)) + ((b + f) + (d + h))
    total, b, c, d, e, f, g, h = _transposed(work, at, LANES)
    for each in (b, c, d, e, f, g, h):
        total, lost = add_exactly(total, lost, each)
    return rounded(total, lost, count)


def short_sums_of_rows(work: Array, at: int, count: int) -> Any:
    total, b, c, d, e, f, g, h = _transposed(work, at, LANES)
    carry, plain = lanes(0.0), total
    for k, each in ((1, b), (2, c), (3, d), (4, e), (5, f), (6, g), (7, h)):
        if k < count:
            total, carry = kahan_step(total, carry, each)
            plain += each
    return total if total == total else plain


def fill_lanes(work: Array, base: int, cells: int, value: float) -> None:
    for at in range(base, base + cells, LANES):
        store(work, at, lanes(value))


def copy_block(
    out: Array, to: int, stride: int, x: Array, base: int, down: int, along: int, rows: int, width: int
) -> None:
    """Copies a block of a view, whose steps are `down` and `along`, into rows that are `stride` apart."""
    if width == 1 and stride != 1:
        for r in range(rows):
            out[to + r * stride] = x[base + r * down]
    elif width == 1:
        _copy_run(out, to, x, base, down, rows)
    elif along == 1:
        for r in range(rows):
            _copy_run(out, to + r * stride, x, base + r * down, 1, width)
    else:
        tiled = rows - rows % LANES if down == 1 and width >= LANES else 0
        for column in range(0, width if tiled > 0 else 0, LANES):
            j = min(column, width - LANES)  # the last tile moves back
            for r in range(0, tiled, LANES):
                at = to + r * stride + j
                for cells in _transposed(x, base + r + j * along, along):
                    store(out, at, cells)
                    at += stride
        for r in range(tiled, rows):
            _copy_run(out, to + r * stride, x, base + r * down, along, width)


def _copy_run(out: Array, to: int, x: Array, base: int, step: int, count: int) -> None:
    whole = count - count % LANES
    if step == 1:
        for j in range(0, whole, LANES):
            store(out, to + j, load(x, base + j))
        store(out, to + whole, load(x, base + whole, count - whole), count - whole)
    else:
        for j in range(0, count, LANES):
            store(out, to + j, gather(x, base + (j + lane_numbers()) * step, count - j), count - j)


def write_back(
    target: Array, down: int, work: Array, base: int, start: int, rows: int, width: int,
    ends: int, first: int, last: int, halo: int,
) -> None:  # fmt: skip
    """Writes a block to its target, but for the `halo` rows at either end of the part, which go to `ends` in `work`."""
    low = min(max(first + halo, start), start + rows)
    high = min(max(last - halo, low), start + rows)
    if width < LANES:
        copy_block(target, low * down, down, work, base + (low - start) * width, width, 1, high - low, width)
    else:
        for r in range(low, high):
            for j in range(0, width, LANES):
                prefetch(target, (r + 2 * rows + halo) * down + j)  # for the next block, or memory would stand idle
                store(target, r * down + j, load(work, base + (r - start) * width + j, width - j), width - j)
    _copy_run(work, ends + (start - first) * width, work, base, 1, (low - start) * width)
    rest = (start + rows - high) * width
    _copy_run(work, ends + (high - last + 2 * halo) * width, work, base + (high - start) * width, 1, rest)


def cells_between(origin: Array, other: Array) -> Any:
    """The position of `other`'s first cell, as an index into `origin`."""
    return (address(other, 0) - address(origin, 0)) >> 3


def _two_dots(a: Array, first: int, second: int, inner: int, v: Array, v_base: int) -> Any:
    """Partial sums of two rows times `v`, in alternate lanes."""
    x, y = lanes(0.0), lanes(0.0)
    whole = inner - inner % LANES
    for j in range(0, whole, LANES):
        cells = load(v, v_base + j)
        x, y = fma(load(a, first + j), cells, x), fma(load(a, second + j), cells, y)
    if whole < inner:
        rest = load(v, v_base + whole, inner - whole)
        x, y = fma(load(a, first + whole, inner - whole), rest, x), fma(load(a, second + whole, inner - whole), rest, y)
    return shuffle(x, y, 0, 8, 2, 10, 4, 12, 6, 14) + shuffle(x, y, 1, 9, 3, 11, 5, 13, 7, 15)


def _four_dots(a: Array, base: int, r: int, last: int, inner: int, v: Array, v_base: int) -> Any:
    x = _two_dots(a, base + min(r, last) * inner, base + min(r + 1, last) * inner, inner, v, v_base)
    y = _two_dots(a, base + min(r + 2, last) * inner, base + min(r + 3, last) * inner, inner, v, v_base)
    return shuffle(x, y, 0, 1, 8, 9, 4, 5, 12, 13) + shuffle(x, y, 2, 3, 10, 11, 6, 7, 14, 15)


def tile_dots(a: Array, base: int, r: int, last: int, inner: int, v: Array, v_base: int) -> Any:
    """Four rows times `v`, in the first four lanes. Row `last` stands in for those after it."""
    x = _four_dots(a, base, r, last, inner, v, v_base)
    return x + _halves(x)


def times_vector(out: Array, out_base: int, a: Array, base: int, rows: int, inner: int, v: Array) -> None:
    for r in range(0, rows, LANES):
        x, y = _four_dots(a, base, r, rows - 1, inner, v, 0), _four_dots(a, base, r + 4, rows - 1, inner, v, 0)
        dots = shuffle(x, y, 0, 1, 2, 3, 8, 9, 10, 11) + shuffle(x, y, 4, 5, 6, 7, 12, 13, 14, 15)
        store(out, out_base + r, dots, rows - r)


def add_weighted_rows(
    out: Array, out_base: int, a: Array, base: int, rows: int, width: int, w: Array, w_base: int, ahead: int
) -> None:
    """`out` is padded to whole lanes. It fetches the cells that are `ahead` of those that it reads."""
    whole = rows - rows % 4
    for r in range(0, whole, 4):
        at = base + r * width
        w0, w1, w2, w3 = w[w_base + r], w[w_base + r + 1], w[w_base + r + 2], w[w_base + r + 3]
        for j in range(0, width, LANES):
            count = width - j
            for k in _FOUR:
                prefetch(a, at + ahead + 4 * j + k * LANES)
            low = fma(w0, load(a, at + j, count), w1 * load(a, at + width + j, count))
            high = fma(w2, load(a, at + 2 * width + j, count), w3 * load(a, at + 3 * width + j, count))
            store(out, out_base + j, load(out, out_base + j) + (low + high))
    for r in range(whole, rows):
        for j in range(0, width, LANES):
            cells = load(a, base + r * width + j, width - j)
            store(out, out_base + j, fma(w[w_base + r], cells, load(out, out_base + j)))
