"""Indexes as sums of products of unknowns, enough to see that `i:i+3` or `(k-1)*n+1:k*n` has a fixed length."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import TypeAlias

import numpy as np

from dmlrun_runtime.core.cell_op import CellOp

# Each product of unknowns, as their sorted names, with its coefficient. The empty product is the constant.
Polynomial: TypeAlias = dict[tuple[str, ...], int]

# Of a product. With no limits, a script that squares a value line after line would take exponential time.
_MOST_TERMS = 32
_HIGHEST_DEGREE = 8
_LARGEST_COEFFICIENT = 2**53


def constant(value: int) -> Polynomial:
    return {(): value} if value else {}


def unknown(name: str) -> Polynomial:
    return {(name,): 1}


def plus(left: Polynomial, right: Polynomial, sign: int = 1) -> Polynomial:
    return {term: total for term in left | right if (total := left.get(term, 0) + sign * right.get(term, 0))}


def minus(left: Polynomial, right: Polynomial) -> Polynomial:
    return plus(left, right, -1)


def times(left: Polynomial, right: Polynomial) -> Polynomial | None:
    """Returns the product, or None if it is too large to follow."""
    if len(left) * len(right) > _MOST_TERMS:
        return None
    total: Polynomial = {}
    for (one, a), (other, b) in product(left.items(), right.items()):
        if len(one + other) > _HIGHEST_DEGREE or abs(a * b) > _LARGEST_COEFFICIENT:
            return None
        total = plus(total, {tuple(sorted(one + other)): a * b})
    return total


_OF_UFUNC: dict[object, Callable[..., Polynomial | None]] = {np.add: plus, np.subtract: minus, np.multiply: times}


def combined(op: CellOp, left: Polynomial | None, right: Polynomial | None) -> Polynomial | None:
    """Applies an operator, or gives None if a side is unknown or its ufunc does not keep them polynomials."""
    rule = _OF_UFUNC.get(op.array)
    return None if rule is None or left is None or right is None else rule(left, right)


def as_constant(polynomial: Polynomial) -> int | None:
    return None if polynomial.keys() - {()} else polynomial.get((), 0)
