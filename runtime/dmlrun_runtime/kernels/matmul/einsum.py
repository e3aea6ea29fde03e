"""Einstein summation over matrices and vectors.

Indexes are summed out one at a time, the cheapest first, by cell-wise and matrix products that keep sparse operands
sparse. NumPy takes over only where every choice would leave more than two indexes.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from math import prod
from operator import mul
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from dmlrun_runtime.core import convert, memory, storage
from dmlrun_runtime.core.errors import ArgumentError, LimitError, ShapeError
from dmlrun_runtime.core.values import Matrix, Value, size_text
from dmlrun_runtime.kernels.cells.broadcast import combined
from dmlrun_runtime.kernels.matmul import products

_times = partial(combined, mul)


class _Term(NamedTuple):
    indexes: str  # all different: two for a matrix, one for a column, none for a 1x1 matrix
    cells: Matrix

    def by(self, index: str) -> Matrix:
        """The cells, with a row for each value of `index`."""
        return self.cells if self.indexes[0] == index else products.transpose(self.cells)


def einsum(inputs: Sequence[Value]) -> Matrix | float:
    """The first input is the equation. With no index after its arrow, the result is a scalar."""
    if len(inputs) < 2 or not isinstance(inputs[0], str):
        raise ArgumentError("einsum needs an equation and then its matrices", "as in einsum('ij,jk->ik', A, B)")
    subscripts, result = _parsed(inputs[0], len(inputs) - 1)
    sizes: dict[str, int] = {}
    terms = [_term(each, convert.to_matrix(x), sizes) for each, x in zip(subscripts, inputs[1:], strict=True)]
    while summed := [index for index in sizes if index not in result and _neighbours(terms, index)]:
        simple = [index for index in summed if len(_neighbours(terms, index)) <= 3]
        if not simple:
            terms = [_contracted_at_once(terms, result, sizes)]
            break
        index = min(simple, key=lambda index: prod(sizes[each] for each in _neighbours(terms, index)))
        new = _summed_over(index, [term for term in terms if index in term.indexes])
        terms = [new, *(term for term in terms if index not in term.indexes)]
    cells = _joined(terms, result)
    return cells if result else float(cells[0, 0])


def _parsed(equation: str, operands: int) -> tuple[list[str], str]:
    left, arrow, result = equation.replace(" ", "").partition("->")
    subscripts, shown = left.split(","), repr(equation[:60])
    if not arrow or not all(len(each) <= 2 and all(map(str.isalpha, each)) for each in (*subscripts, result)):
        raise ArgumentError(f"cannot read the equation {shown}", "each matrix has up to two letters, as in 'ij,jk->ik'")
    if len(subscripts) != operands:
        raise ArgumentError(f"the equation {shown} is for {len(subscripts)} matrices, found {operands}")
    if len(set(result)) < len(result) or not set(result) <= set(left):
        raise ArgumentError(f"the result's indexes in {shown} must differ, and each must occur before the arrow")
    return subscripts, result


def _term(indexes: str, x: Matrix, sizes: dict[str, int]) -> _Term:
    if len(indexes) == 1 and x.shape[1] != 1 == x.shape[0]:
        x = products.transpose(x)
    if any(size != 1 for size in x.shape[len(indexes) :]):
        raise ShapeError(f"a {size_text(x)} matrix needs two indexes in einsum, found {indexes!r}")
    for index, size in zip(indexes, x.shape, strict=False):
        if sizes.setdefault(index, size) != size:
            raise ShapeError(f"the index {index} of einsum has the sizes {sizes[index]} and {size}")
    if len(set(indexes)) < len(indexes):
        return _Term(indexes[0], x.diagonal().reshape(-1, 1).copy())
    return _Term(indexes, x if len(indexes) == 2 else storage.dense(x))


def _neighbours(terms: list[_Term], index: str) -> set[str]:
    """The indexes of the terms that have `index`, with that one too."""
    return {each for term in terms if index in term.indexes for each in term.indexes}


def _summed_over(index: str, terms: list[_Term]) -> _Term:
    merged: dict[str, Matrix] = {}  # by the other index
    for term in terms:
        other = term.indexes.replace(index, "")
        merged[other] = _times(merged[other], term.by(index)) if other in merged else term.by(index)
    if len(merged) == 3:
        column = merged.pop("")
        smaller = min(merged, key=lambda other: merged[other].shape[1])
        merged[smaller] = _times(merged[smaller], column)
    others = sorted(merged, reverse=True)  # a column comes last
    if len(others) == 1:
        return _Term(others[0], merged[others[0]].sum(axis=0).reshape(-1, 1))
    return _Term("".join(others), products.multiply(merged[others[0]], merged[others[1]], transpose_left=True))


def _contracted_at_once(terms: list[_Term], result: str, sizes: dict[str, int]) -> _Term:
    numbers = {index: at for at, index in enumerate(dict.fromkeys("".join(term.indexes for term in terms)))}
    if len(numbers) > len(ascii_letters):
        raise LimitError(f"einsum cannot contract {len(numbers)} entangled indexes, only {len(ascii_letters)}")
    rows, cols, *_ = *(sizes[index] for index in result), 1, 1
    memory.require_dense(rows, cols)
    arguments: list[Value] = []
    for indexes, cells in terms:
        arguments += [storage.dense(cells).reshape(cells.shape[: len(indexes)]), [numbers[each] for each in indexes]]
    cells = np.einsum(*arguments, [numbers[each] for each in result], optimize="greedy")
    return _Term(result, cells.reshape(rows, cols))


def _joined(terms: list[_Term], result: str) -> Matrix:
    """The product of terms that have the result's indexes only."""
    factors = []
    for term in sorted(terms, key=lambda term: -len(term.indexes)):
        factors.append(term.cells if term.indexes[:1] in ("", result[:1]) else products.transpose(term.cells))
    if len(result) < 2 or any(len(term.indexes) == 2 for term in terms):
        return reduce(_times, factors)
    column = reduce(_times, [term.cells for term in terms if term.indexes != result[1]])
    row = reduce(_times, [term.cells for term in terms if term.indexes == result[1]])
    return products.multiply(column, row, transpose_right=True)
