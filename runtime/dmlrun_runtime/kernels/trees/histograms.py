"""Fills and clears one feature's histogram for a node. These functions are inlined into the grower's native loop."""

from __future__ import annotations

from dmlrun_runtime.jit.primitives import Array, add_pair, bits


def add_row(cells: Array, code: int, at: int, by_pairs: bool, slots: Array, pairs: Array, width: int) -> None:
    if by_pairs:
        add_pair(cells, 2 * code, pairs[2 * at], pairs[2 * at + 1])
    else:
        cells[code * width + slots[at]] += 1.0


def mark_bin(mask: Array, code: int) -> None:
    mask[code >> 5] |= 1 << (code & 31)


def fill_dense(
    rows: Array, begin: int, end: int, codes: Array, column: int, bins: int, by_pairs: bool, slots: Array,
    pairs: Array, width: int, cells: Array, mask: Array, filled: Array,
) -> int:  # fmt: skip
    """Makes a histogram, lists the bins that hold rows, and gives their number."""
    count = 0
    if end - begin < bins * (1 if by_pairs else width):
        for at in range(begin, end):
            code = codes[column + rows[at]]
            add_row(cells, code, at, by_pairs, slots, pairs, width)
            mark_bin(mask, code)
        count = list_marked(mask, bins, filled)
    elif by_pairs:
        for at in range(begin, end):
            add_row(cells, codes[column + rows[at]], at, True, slots, pairs, 2)
        for code in range(bins):
            filled[count] = code
            count += int(cells[2 * code + 1] > 0.0)
    else:
        for at in range(begin, end):
            add_row(cells, codes[column + rows[at]], at, False, slots, pairs, width)
        for code in range(bins):
            held = 0.0
            for each in range(width):
                held += cells[code * width + each]
            filled[count] = code
            count += int(held > 0.0)
    return count


def list_marked(mask: Array, bins: int, filled: Array) -> int:
    """Lists the marked bins in `filled`, and clears the marks."""
    count = 0
    for at in range((bins + 31) >> 5):
        word, mask[at] = mask[at], 0
        while word:
            lowest = word & -word
            filled[count] = 32 * at + (int(bits(float(lowest))) >> 52) - 1023
            count += 1
            word ^= lowest
    return count


def clear_bins(cells: Array, filled: Array, count: int, width: int) -> None:
    if count and 4 * count > filled[count - 1] - filled[0]:
        for at in range(filled[0] * width, (filled[count - 1] + 1) * width):
            cells[at] = 0.0
    else:
        for each in range(width):
            for at in range(count):
                cells[filled[at] * width + each] = 0.0
