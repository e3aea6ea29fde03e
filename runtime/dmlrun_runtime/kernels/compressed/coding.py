"""Compresses a matrix: finds each column's distinct values, and codes columns together where that is smaller."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, rates, storage
from dmlrun_runtime.core.convert import to_matrix
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, is_sparse, size_text
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.compressed.matrix import ColumnGroup, CompressedMatrix
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.numerics.finite import all_finite

_BYTE_CODES, _MOST_CODES = 2**8, 2**16
_STORED_CELL = 12  # bytes, in a sparse matrix
_COLUMNS_A_PASS = 8  # a cache line of a row
_WORK_PER_CELL = 4
_GOLDEN = 0x61C8864680B583EB  # Fibonacci hashing


def compress(x: Matrix) -> CompressedMatrix:
    rows, cols = x.shape
    by_column = x.tocsc() if is_sparse(x) else x
    plain_bytes = np.diff(by_column.indptr) * _STORED_CELL if is_sparse(by_column) else np.full(cols, rows * 8)
    candidates = np.flatnonzero(plain_bytes > rows)

    def code(some: slice) -> list[ColumnGroup]:
        columns = candidates[some]
        cells = np.ascontiguousarray(storage.dense(by_column[:, columns]).T)
        coded = map(_coded, columns, cells)
        return [group for group in coded if group and _size(group) < plain_bytes[group.columns[0]]]

    parts = parallel.map_blocks(code, len(candidates), _COLUMNS_A_PASS, rows * len(candidates) * _WORK_PER_CELL)
    groups = _joined([group for part in parts for group in part])
    if not groups:
        return CompressedMatrix((), x, np.arange(cols))
    left = np.setdiff1d(np.arange(cols), np.concatenate([group.columns for group in groups]))
    return CompressedMatrix(groups, storage.settle(x[:, left]) if len(left) else np.empty((rows, 0)), left)


def already_compressed(x: CompressedMatrix) -> CompressedMatrix:
    return x


def frame_as_it_is(x: Frame) -> Frame:
    return x


def decompress(x: Matrix) -> Matrix:
    """The linker has done it, as it does for any kernel that asks for a plain matrix."""
    return x


def quantize(left: Matrix, right: Matrix | float) -> CompressedMatrix:
    return compress(floored(left, right))


def floored(left: Matrix, right: Matrix | float) -> Matrix:
    """The factor is one number, one for each row or one for each cell."""
    factor = storage.dense(to_matrix(right))
    if factor.shape not in ((1, 1), (left.shape[0], 1), left.shape):
        hint = f"the factor must be a scalar, {left.shape[0]}x1 or {size_text(left)}"
        raise ShapeError(f"cannot scale a {size_text(left)} matrix by {size_text(factor)} factors", hint)
    if is_sparse(left) and all_finite(factor):
        factors = np.broadcast_to(factor, left.shape)[storage.stored_rows(left), left.indices]
        return storage.with_values(left, np.floor(left.data * factors))
    scaled = storage.dense(left) * factor
    return np.floor(scaled, out=scaled)


def _size(group: ColumnGroup) -> int:
    return group.codes.nbytes + group.dictionary.nbytes + group.counts.nbytes  # type: ignore[no-any-return]


def _coded(column: int, values: Dense) -> ColumnGroup | None:
    """Gives None if the column has too many distinct values."""
    # Cells are told apart by their bits, so NaN is one value and -0.0 is not 0.0.
    keys, limit = values.view(np.int64), min(_MOST_CODES, len(values) // 2)
    if _hash_codes.should_compile(len(keys) * 2 * rates.SEARCH):
        slot_bits = (2 * limit).bit_length()
        found: Any = np.empty(limit, np.int64)
        codes: Any = np.empty(len(keys), np.int32)
        count = _hash_codes(keys, len(keys), np.zeros(1 << slot_bits, np.int32), slot_bits, found, limit, codes)
    else:
        found, codes = np.unique(keys, return_inverse=True)
        count = len(found)
    if count > limit:
        return None
    dictionary = found[:count].view(np.float64).reshape(-1, 1).copy()
    codes = codes.astype(np.uint8 if count <= _BYTE_CODES else np.uint16)
    return ColumnGroup(np.array([column]), dictionary, codes, np.bincount(codes).astype(np.float64))


def _joined(groups: list[ColumnGroup]) -> list[ColumnGroup]:
    """Joins groups greedily, from the fewest values up. Columns that depend on each other cost little more than one."""
    joined: list[ColumnGroup] = []
    for group in sorted(groups, key=lambda each: len(each.counts)):
        both = _both(joined[-1], group) if joined else None
        if both and _size(both) < _size(joined[-1]) + _size(group):
            joined[-1] = both
        else:
            joined.append(group)
    return joined


def _both(first: ColumnGroup, second: ColumnGroup) -> ColumnGroup | None:
    width = len(second.counts)
    if max(len(first.counts), width) > _BYTE_CODES:
        return None
    pairs = first.codes.astype(np.uint16) * width + second.codes
    counts = np.bincount(pairs)
    used = np.flatnonzero(counts)
    if len(used) > _BYTE_CODES:
        return None
    dictionary = np.hstack([first.dictionary[used // width], second.dictionary[used % width]])
    codes = (np.cumsum(counts > 0) - 1).astype(np.uint8).take(pairs)
    return ColumnGroup(
        np.concatenate([first.columns, second.columns]), dictionary, codes, counts[used].astype(np.float64)
    )


@native
def _hash_codes(keys: Array, rows: int, slots: Array, slot_bits: int, found: Array, limit: int, codes: Array) -> int:
    """Numbers the keys in a table with open addressing. A slot holds a code plus one."""
    mask = (1 << slot_bits) - 1
    count = 0
    for row in range(rows):
        key = keys[row]
        slot = ((key ^ (key >> 32)) * _GOLDEN >> (64 - slot_bits)) & mask
        while slots[slot] != 0 and found[slots[slot] - 1] != key:
            slot = (slot + 1) & mask
        if slots[slot] == 0:
            if count == limit:
                return limit + 1
            found[count] = key
            count += 1
            slots[slot] = count
        codes[row] = slots[slot] - 1
    return count
