"""The sizes of a step's results where only some sizes of its operands are known.

The spec's rules take numbers. So each is tried on every choice of likely numbers for the unknown ones, and a size is
known if all the choices that fit agree on it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any, TypeAlias

from dmlrun.cli.site.approval.facts import Axes, Fact, Size
from dmlrun_generated.operators import aggregate_unary
from dmlrun_generated.shapes import SHAPES
from dmlrun_runtime.core.shapes import Expression, Shape, Unknown, unknown

_ODD_SIZES = (1, 10_007, 20_011)
_RECORDS = 1_000_000_007  # stands for the sites' rows
_MOST_TRIALS = 4000

# For each operand: its name, whether it is a matrix, and the choices for it.
_Choices: TypeAlias = tuple[tuple[str, bool, tuple[Any, ...]], ...]
Operands: TypeAlias = list[tuple[str, Fact, bool]]  # the name, what is known, and whether it is a matrix or a frame


def result_sizes(opcode: str, operands: Operands) -> list[Size] | None:
    known = {length for _, fact, _ in operands for length in fact.size or () if length is not None}
    if 0 in known and not all(fact.size and None not in fact.size for _, fact, is_matrix in operands if is_matrix):
        return None  # kernels are more lenient with an empty matrix than the rules say
    likely = (*sorted({*_ODD_SIZES, *known}),)
    found = _results(opcode, _choices(operands, lambda fact, axis, length: likely if length is None else (length,)))
    if not found:
        return None
    return [(_agreed({x[0] for x in each}), _agreed({x[1] for x in each})) for each in zip(*found, strict=True)]


def record_axes(opcode: str, operands: Operands) -> tuple[Axes, bool]:
    """Gives the axes of the first result that grow with the sites' rows, and whether its size depends on cells."""
    known = {length for _, fact, _ in operands for length in fact.size or () if length}

    def lengths(fact: Fact, axis: int, length: int | None) -> tuple[int, ...]:
        if fact.records[axis] and not all(fact.records):
            return (_RECORDS, 1) if length == 1 else (_RECORDS,)
        return (*sorted({1, *known}), _RECORDS) if length is None else (length, _RECORDS)

    found = [each[0] for each in _results(opcode, _choices(operands, lengths))]
    down, across = (bool(found) and all(size[axis] >= _RECORDS for size in found) for axis in (0, 1))
    return (down, across), all(unknown in size for size in found)


def _choices(operands: Operands, lengths: Any) -> _Choices:
    def of(fact: Fact, is_matrix: bool) -> tuple[Any, ...]:
        if not is_matrix:
            return (*fact.scalars,) or _ODD_SIZES
        return (*product(*(lengths(fact, axis, length) for axis, length in enumerate(fact.size or (None, None)))),)

    return tuple((name, is_matrix, of(fact, is_matrix)) for name, fact, is_matrix in operands)


def _agreed(lengths: set[int]) -> int | None:
    return lengths.pop() if len(lengths) == 1 and unknown not in lengths else None


@lru_cache(4096)
def _results(opcode: str, choices: _Choices) -> list[tuple[tuple[int, int], ...]]:
    if not (rule := SHAPES.get(opcode)):
        return []
    used = {name for each in (rule.sizes, *rule.needs.values()) for name in (*each.matrices, *each.others)}
    arity, choices = len(choices), tuple(each for each in choices if each[1] or each[0] in used)
    if prod(len(each[2]) for each in choices) > _MOST_TRIALS:
        return []
    # A bound would leave few of the likely numbers for an unknown index, and they might agree by chance.
    needs = () if any(each[2] == _ODD_SIZES for each in choices) else rule.needs.values()
    found = set()
    for given in _trials(choices, arity):
        try:
            if all(_evaluated(need, given) for need in needs):
                found.add(
                    tuple(each[:2] if isinstance(each, Shape) else (1, 1) for each in _evaluated(rule.sizes, given))
                )
        except (Unknown, ArithmeticError, AttributeError, TypeError, ValueError):
            continue  # the kernel refuses these too
    return [*found]


def _trials(choices: _Choices, arity: int) -> Iterator[dict[str, Any]]:
    for chosen in product(*(each[2] for each in choices)):
        values = [Shape(*value) if each[1] else value for each, value in zip(choices, chosen, strict=True)]
        given = {each[0]: value for each, value in zip(choices, values, strict=True)}
        if isinstance(opcode := given.get("aggregate"), str):
            given["aggregate"] = aggregate_unary.get(opcode)
        yield given | {"arity": arity, "matrices": [value for value in values if isinstance(value, Shape)]}


def _evaluated(expression: Expression, given: Mapping[str, Any]) -> Any:
    return expression.function(*map(given.get, (*expression.matrices, *expression.others)))
