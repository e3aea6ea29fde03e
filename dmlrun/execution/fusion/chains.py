"""Brackets a chain of products in the way that takes the fewest multiplications."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from dmlrun.ir.graph import Apply, Node
from dmlrun.ir.shapes import Shapes, operands_of, setting


class Side(NamedTuple):
    node: Node
    transposed: bool


Bracketing: TypeAlias = "Side | list[Bracketing]"  # a list has two items


def bracketing_of(node: Apply, is_inner: Callable[[Node], bool], transposed: bool = False) -> Bracketing:
    """Gives a chain as it was written. `is_inner` accepts the products that nothing else needs."""
    sides: list[Bracketing] = []
    for name in ("left", "right"):
        (operand,), flipped = operands_of(node, name), bool(setting(node, f"transpose_{name}")) != transposed
        if isinstance(operand, Apply) and is_inner(operand):
            sides.append(bracketing_of(operand, is_inner, flipped))
        else:
            sides.append(Side(operand, flipped))
    return sides[::-1] if transposed else sides


def factors_of(bracketing: Bracketing) -> list[Side]:
    return [bracketing] if isinstance(bracketing, Side) else [side for half in bracketing for side in factors_of(half)]


def cost_of(bracketing: Bracketing, shapes: Shapes) -> tuple[int, int, int]:
    """Counts a chain's rows, columns and multiplications."""
    if isinstance(bracketing, Side):
        return *shapes[bracketing.node].flipped(bracketing.transposed)[:2], 0
    (rows, inner, left), (_, cols, right) = (cost_of(half, shapes) for half in bracketing)
    return rows, cols, left + right + rows * inner * cols


def cheapest(factors: Sequence[Side], shapes: Shapes) -> Bracketing:
    sizes = [cost_of(factors[0], shapes)[0], *(cost_of(factor, shapes)[1] for factor in factors)]

    @cache
    def best(start: int, stop: int) -> tuple[int, Bracketing]:
        if stop - start == 1:
            return 0, factors[start]
        splits = ((best(start, at), best(at, stop), sizes[at]) for at in range(start + 1, stop))
        outer = sizes[start] * sizes[stop]
        options = [(left[0] + right[0] + outer * inner, [left[1], right[1]]) for left, right, inner in splits]
        return min(options, key=lambda option: option[0])

    return best(0, len(factors))[1]
