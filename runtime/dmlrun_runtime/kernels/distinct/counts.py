"""How many distinct values a matrix has, or each of its rows or columns."""

from __future__ import annotations

from functools import cache
from math import floor
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel, storage
from dmlrun_runtime.core.aggregate_op import AggregateOp
from dmlrun_runtime.core.values import Dense, Matrix, Sparse, is_sparse
from dmlrun_runtime.kernels.distinct.hashing import few_distinct
from dmlrun_runtime.kernels.distinct.values import canonical, cells_of, run_starts

_BLOCK = 2**18  # cells that are sorted together

# The parameters of SystemDS's estimate. Bit 31 - i of a hash is the parity of the bits that mask i selects.
ESTIMATED_FROM = 1024  # non-zero cells
_KEPT_HASHES = 64
_HASH_MASKS = (
    0xFFFFFFFF, 0xB7825CBC, 0x10FA23F2, 0xD54E1532, 0x7590E53C, 0xECE6F631, 0x8954BF60, 0x5BE38B88,
    0xCA1D3AC0, 0xB2726F8E, 0xBADE7E7A, 0xCACD1184, 0xFB32BDAD, 0x2936C9D7, 0xB5B88D37, 0xD272D353,
    0xE139A063, 0xDACF6B87, 0x3568D521, 0x75C619EA, 0x7C2B8CBD, 0x012C3C7F, 0x0A621C37, 0x77274A12,
    0x731D379A, 0xE45E0D3B, 0xEAB4AE13, 0x10C440C7, 0x50CF2899, 0xD865BD46, 0xAABDF34F, 0x218FA0C3,
)  # fmt: skip


def of_all(x: Matrix) -> int:
    cells = x.ravel("K") if type(x) is np.ndarray else cells_of(x)
    few = few_distinct(cells)
    return int(np.count_nonzero(run_starts(np.sort(cells)))) if few is None else len(few)


def estimate(x: Matrix) -> int:
    """Estimates the count from the k least of the cells' hashes, which lie closer together the more there are."""
    cells = cells_of(x)
    most = int(np.count_nonzero(cells)) + 1
    if most <= ESTIMATED_FROM:
        return of_all(x)
    return estimate_from(smallest_hashes(cells, most), most)


def _span(most: int) -> int:
    return min(most * most, 2**31 - 1)


def smallest_hashes(cells: Dense, most: int) -> Any:
    few = few_distinct(cells)
    hashes = np.sort(np.abs(_hashes(cells if few is None else few).astype(np.int64)) % (_span(most) - 1) + 1)
    return hashes[run_starts(hashes)][:_KEPT_HASHES]


def estimate_from(smallest: Any, most: int) -> int:
    """`smallest` ascends, and there are no more than `most` values."""
    if len(smallest) < _KEPT_HASHES:
        return len(smallest)
    return floor(min((_KEPT_HASHES - 1) / (int(smallest[_KEPT_HASHES - 1]) / _span(most)), most) + 0.5)


def _hashes(cells: Dense) -> Any:
    patterns = canonical(cells).view(np.uint64)
    folded = (patterns ^ patterns >> 32).astype(np.uint32)
    hashes = np.zeros_like(folded)
    for byte, table in enumerate(_byte_hashes()):
        hashes ^= table[(folded >> 8 * byte) & 255]
    return hashes.view(np.int32)


@cache
def _byte_hashes() -> Any:
    """The hash is linear, so it is the exclusive or of the hashes of a value's four bytes."""
    words = np.arange(256) << np.arange(0, 32, 8)[:, None]
    parities = np.bitwise_count(words[..., None] & np.array(_HASH_MASKS)) & 1
    return (parities @ 2 ** np.arange(31, -1, -1)).astype(np.uint32)


def of_each(op: AggregateOp, x: Matrix) -> Dense:
    by_row = op.direction == "row"
    lines = x if by_row else x.T
    counts = _of_sparse_rows(storage.sparse(lines)) if is_sparse(lines) else _of_dense_rows(lines)
    return counts.reshape((-1, 1) if by_row else (1, -1))


def _of_dense_rows(x: Dense) -> Dense:
    counts = np.empty(len(x))

    def count(rows: slice) -> None:
        block = np.array(x[rows], order="C")
        block.sort(axis=1)
        counts[rows] = run_starts(block).sum(axis=1)

    parallel.map_blocks(count, len(x), max(1, _BLOCK // max(x.shape[1], 1)), 4 * x.size)
    return counts


def _of_sparse_rows(x: Sparse) -> Dense:
    nonzero = x.data != 0
    rows, cells = storage.stored_rows(x)[nonzero], x.data[nonzero]
    starts = run_starts(cells[np.lexsort((cells, rows))]) | run_starts(rows)
    has_zero = np.bincount(rows, minlength=x.shape[0]) < x.shape[1]
    return has_zero.astype(np.float64) + np.bincount(rows[starts], minlength=x.shape[0])
