"""Whole numbers as sums of unknowns, enough to see that `i:i+3` or `(k-1)*n+1:k*n` has a fixed length."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

# Each product of unknowns, as their sorted names, with its coefficient. The empty product is the constant.
Polynomial: TypeAlias = Mapping[tuple[str, ...], int]

_MOST_TERMS = 8


def constant(value: int) -> Polynomial:
    return {(): value}


def unknown(name: str) -> Polynomial:
    return {(name,): 1}


def added(a: Polynomial, b: Polynomial, sign: int = 1) -> Polynomial:
    terms = {term: a.get(term, 0) + sign * b.get(term, 0) for term in {**a, **b}}
    return {term: coefficient for term, coefficient in terms.items() if coefficient}


def multiplied(a: Polynomial, b: Polynomial) -> Polynomial:
    product: Polynomial = {}
    for term, coefficient in a.items():
        product = added(product, {tuple(sorted(term + other)): coefficient * each for other, each in b.items()})
    return product


def of_formula(formula: str | None, operands: list[Polynomial | None]) -> Polynomial | None:
    if len(operands) != 2 or operands[0] is None or operands[1] is None:
        return None
    a, b = operands[0], operands[1]
    results = {
        "{0} + {1}": lambda: added(a, b),
        "{0} - {1}": lambda: added(a, b, -1),
        "{0} * {1}": lambda: multiplied(a, b),
    }
    result = results[formula]() if formula in results else None
    return result if result is None or sum(map(len, result)) <= _MOST_TERMS else None
