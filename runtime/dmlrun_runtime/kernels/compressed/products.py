"""Matrix products on the compressed form. Each dictionary row is multiplied once, however often it occurs."""

from __future__ import annotations

from functools import reduce
from operator import add

import numpy as np

from dmlrun_runtime.core import memory, parallel, rates, storage
from dmlrun_runtime.core.values import Dense, Matrix, MatrixView, is_sparse
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.compressed.matrix import CompressedMatrix, slabs
from dmlrun_runtime.kernels.matmul import products
from dmlrun_runtime.numerics.finite import all_finite


def on_left(
    left: CompressedMatrix, right: Matrix, transpose_left: bool = False, transpose_right: bool = False
) -> Matrix:
    other = right.T if transpose_right else right
    if not _can_skip_decompressing(left, other, left.shape[0 if transpose_left else 1]):
        return products.multiply(left.to_block(), right, transpose_left, transpose_right)
    return (_transposed_times if transpose_left else _times)(left, np.ascontiguousarray(other))


def on_right(
    left: Matrix, right: CompressedMatrix, transpose_left: bool = False, transpose_right: bool = False
) -> Matrix:
    other = left if transpose_left else left.T
    if not _can_skip_decompressing(right, other, right.shape[1 if transpose_right else 0]):
        return products.multiply(left, right.to_block(), transpose_left, transpose_right)
    return (_times if transpose_right else _transposed_times)(right, np.ascontiguousarray(other)).T


def self_product(x: CompressedMatrix, side: str) -> Matrix:
    """BLAS on a slab of rows at a time is quicker than counting the pairs of codes of several groups."""
    if side != "LEFT":
        return products.self_product(x.to_block(), side)
    if len(x.groups) == 1 and not len(x.plain_columns):
        (group,) = x.groups
        ordered = group.dictionary[:, np.argsort(group.columns)]
        return products.multiply(ordered, ordered * group.counts[:, None], transpose_left=True)
    return storage.settle(reduce(add, (products.self_product(x.rows(*span), side) for span in slabs(x))))


def chain(x: CompressedMatrix, v: Matrix, kind: str, w: Matrix | None = None) -> Matrix:
    return products.chain_with(on_left, x, v, kind, w)


def _can_skip_decompressing(x: CompressedMatrix, other: MatrixView, inner: int) -> bool:
    """Sizes that do not fit go to the plain kernel, for its error. Infinity * (a + b) is not the sum of products."""
    usable = bool(x.groups) and not is_sparse(other) and other.shape[0] == inner
    return usable and all(all_finite(group.dictionary) for group in x.groups)


def _times(x: CompressedMatrix, v: Dense) -> Dense:
    rows, width = x.shape[0], v.shape[1]
    memory.require_dense(rows, width)
    result = np.zeros((rows, width))
    if len(x.plain_columns):
        result += storage.dense(products.multiply(x.plain, v[x.plain_columns]))
    tables = [group.dictionary @ v[group.columns] for group in x.groups]
    work = result.size * len(tables)
    natively = _add_looked_up.should_compile(work * rates.GATHER)

    def part(start: int, stop: int) -> None:
        for group, table in zip(x.groups, tables, strict=True):
            if natively:
                _add_looked_up(result, table, group.codes, start, stop, width)
            else:
                result[start:stop] += table.take(group.codes[start:stop], axis=0)

    parallel.map_ranges(part, rows, work)
    return result


def _transposed_times(x: CompressedMatrix, v: Dense) -> Dense:
    memory.require_dense(x.shape[1], v.shape[1])
    result = np.empty((x.shape[1], v.shape[1]))
    if len(x.plain_columns):
        result[x.plain_columns] = storage.dense(products.multiply(x.plain, v, transpose_left=True))
    work = v.size * len(x.groups)
    natively = _add_by_code.should_compile(work * rates.GATHER)

    def part(start: int, stop: int) -> None:
        for group in x.groups[start:stop]:
            sums = np.zeros((len(group.counts), v.shape[1]))
            if natively:
                _add_by_code(sums, v, group.codes, *v.shape)
            else:
                for at, column in enumerate(v.T):
                    sums[:, at] = np.bincount(group.codes, column)
            result[group.columns] = group.dictionary.T @ sums

    parallel.map_ranges(part, len(x.groups), work)
    return result


@native
def _add_looked_up(result: Array, table: Array, codes: Array, start: int, stop: int, width: int) -> None:
    if width == 1:
        for row in range(start, stop):
            result[row] += table[codes[row]]
    else:
        for row in range(start, stop):
            source = codes[row] * width
            for col in range(width):
                result[row * width + col] += table[source + col]


@native
def _add_by_code(sums: Array, v: Array, codes: Array, rows: int, width: int) -> None:
    if width == 1:
        for row in range(rows):
            sums[codes[row]] += v[row]
    else:
        for row in range(rows):
            target = codes[row] * width
            for col in range(width):
                sums[target + col] += v[row * width + col]
