"""Chooses how to evaluate a formula: at the stored weights, in dense blocks, or as the script wrote it.

An instruction leaves out the cells whose weight is zero, and a script's expression only where they would give zero.
The last way is for scripts alone, whose rewrites cannot see sizes.
"""

from __future__ import annotations

from collections.abc import Callable
from math import fsum, isfinite
from typing import Any, TypeGuard, TypeVar

import numpy as np

from dmlrun_runtime.core import memory, parallel, storage
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, array_module, is_sparse, size_text
from dmlrun_runtime.kernels.cells.broadcast import combined
from dmlrun_runtime.kernels.layout import append
from dmlrun_runtime.kernels.matmul import products
from dmlrun_runtime.kernels.weighted import sampled, zero_weights
from dmlrun_runtime.kernels.weighted.factored import Factored, Formula, Sampled

T = TypeVar("T")

BLOCK_CELLS = 2**16
SMALL_FACTOR = 2**22  # cells; a sparse factor up to this size is made dense
_ROWS_TO_PACK_FOR = 256  # BLAS packs v again for each block
_BYTES_PER_STORED_CELL = 12
_LEAST_UNCANCELLED = 1e-5  # of the terms of a difference, for it to keep ten digits


def cells(formula: Formula, operands: Factored, scripted: bool) -> Matrix:
    if not (prepared := _prepared(operands, scripted)):
        return plain(formula, operands)
    if _can_sample(prepared, formula, scripted):
        return storage.with_values(prepared.w, sampled.values(formula, prepared, scripted))
    if is_sparse(prepared.w) and array_module(prepared.w) is np and prepared.w.shape[0]:
        return _sparse_by_blocks(formula, prepared)
    out: Dense = array_module(prepared.w).empty(prepared.w.shape)
    _by_blocks(formula, prepared, scripted, out.__setitem__)
    return out


def total(formula: Formula, operands: Factored, scripted: bool) -> float:
    if not (prepared := _prepared(operands, scripted)):
        return float(plain(formula, operands).sum())
    if _can_sample(prepared, formula, scripted):
        return float(sampled.values(formula, prepared, scripted).sum())
    return _sum(_by_blocks(formula, prepared, scripted, lambda _, block: float(block.sum())))


def times_factor(formula: Formula, operands: Factored, left: bool, scripted: bool) -> Matrix:
    """`t(cells) %*% u` if `left`, or else `cells %*% v`."""
    prepared, factor = _prepared(operands, scripted), operands.u if left else operands.v
    if prepared and _can_sample(prepared, formula, scripted):
        if sampled.suits(prepared):
            return sampled.times_factor(formula, prepared, left, scripted)
        return products.multiply(
            storage.with_values(prepared.w, sampled.values(formula, prepared, scripted)), factor, left
        )
    if not prepared or is_sparse(prepared.u) or is_sparse(prepared.v):
        return products.multiply(cells(formula, operands, scripted), factor, left)
    _, u, v, _ = prepared
    xp = array_module(u)
    if not left:
        out: Dense = xp.empty(u.shape)
        _by_blocks(formula, prepared, scripted, lambda rows, block: xp.matmul(block, v, out=out[rows]))
        return out

    def part(blocks: list[slice]) -> Any:
        return sum((_block(formula, prepared, rows, scripted).T @ u[rows] for rows in blocks), xp.zeros(v.shape))

    first, *others = _by_threads(prepared, part)
    result: Dense = sum(others, first)
    return result


def _has_sparse_weights(operands: Factored) -> TypeGuard[Sampled]:
    return is_sparse(operands.w)


def _can_sample(operands: Factored, formula: Formula, scripted: bool) -> TypeGuard[Sampled]:
    return is_sparse(operands.w) and (not scripted or zero_weights.give_zero(formula, operands))


def _sparse_by_blocks(formula: Formula, operands: Factored) -> Matrix:
    """Every cell of a script's expression, of which those that are not zero may be too many to hold."""
    counts: list[int] = []

    def stored(_: slice, block: Dense) -> Matrix:
        part = storage.sparse(block)
        counts.append(part.nnz)
        memory.require(_BYTES_PER_STORED_CELL * sum(counts), f"a sparse {size_text(operands.w)} matrix")
        return part

    return append.bind(_by_blocks(formula, operands, True, stored), by_column=False)


def squared_distance(operands: Factored, scripted: bool) -> float:
    """`sum((w - u %*% t(v))^2)`, in which zeros count too."""
    if not (prepared := _prepared(operands, scripted)):
        return float(plain(_squared_difference, operands).sum())
    w, u, v, _ = prepared
    if _has_sparse_weights(prepared) and prepared.rank < min(w.shape):
        grams = [storage.dense(products.self_product(factor, "LEFT")) for factor in (u, v)]
        terms = grams[0] * grams[1]  # they add up to the squares of all cells of the product
        result = float(terms.sum() + sampled.values(lambda w, p, _: w * (w - 2.0 * p), prepared, scripted).sum())
        if isfinite(result) and result > _LEAST_UNCANCELLED * abs(terms).sum():
            return result

    def part(blocks: list[slice]) -> float:
        return _sum([float(_squared_difference(*_block_operands(prepared, rows)).sum()) for rows in blocks])

    return _sum(_by_threads(prepared, part))


def _squared_difference(w: Any, p: Any, _: Any) -> Any:
    return (w - p) ** 2


def _sum(parts: list[float]) -> float:
    return fsum(parts) if isfinite(sum(map(abs, parts))) else sum(parts)


def _prepared(operands: Factored, scripted: bool) -> Factored | None:
    """The operands with small factors dense, or None where the script's own computation must run."""
    w, u, v, x = operands
    if type(x) is not float and x.shape == (1, 1):
        x = float(x[0, 0])
    if not Factored(w, u, v, x).aligned:
        if scripted:
            return None
        sizes = ", ".join(size_text(each) for each in operands if type(each) is not float)
        raise ShapeError(
            f"a weighted operator needs m x n weights and data, and m x k and n x k factors: found {sizes}"
        )
    u, v = (storage.dense(each) if each.shape[0] * each.shape[1] <= SMALL_FACTOR else each for each in (u, v))
    return Factored(w, u, v, x)


def plain(formula: Formula, operands: Factored) -> Matrix:
    w, u, v, x = operands
    return combined(formula, w, products.multiply(u, v, transpose_right=True), x)


def _block_operands(operands: Factored, rows: slice) -> tuple[Dense, Dense, Any]:
    w, u, v, x = operands
    p = products.multiply(u[rows], v, transpose_right=True)
    return storage.dense(w[rows]), storage.dense(p), x if type(x) is float else storage.dense(x[rows])


def _block(formula: Formula, operands: Factored, rows: slice, scripted: bool) -> Dense:
    w, p, x = _block_operands(operands, rows)
    block: Dense = formula(w, p, x)
    if not scripted and not isfinite(block.sum()):  # a zero weight gives zero or NaN
        block[w == 0.0] = 0.0
    return block


def _by_blocks(formula: Formula, operands: Factored, scripted: bool, use: Callable[[slice, Dense], T]) -> list[T]:
    def part(blocks: list[slice]) -> list[T]:
        return [use(rows, _block(formula, operands, rows, scripted)) for rows in blocks]

    return [result for results in _by_threads(operands, part) for result in results]


def _by_threads(operands: Factored, part: Callable[[list[slice]], T]) -> list[T]:
    rows, cols = operands.w.shape
    step = max(1, storage.batch_cells(operands.w, BLOCK_CELLS) // max(1, cols), min(operands.rank, _ROWS_TO_PACK_FOR))
    work = rows * cols * (1 + operands.rank / 32)
    with parallel.serial_blas_for(rows, work):
        return parallel.map_ranges(lambda start, stop: part(parallel.blocks(start, stop, step)), rows, work)
