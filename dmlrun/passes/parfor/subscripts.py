"""Whether two iterations of a loop can touch one cell."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from dmlrun.ir import tree
from dmlrun.ir.polynomials import Polynomial, as_constant, combined, constant, minus, plus
from dmlrun_generated import operators

# The unknown for the loop's variable, which sorts first in a product. The others are values that the loop leaves alone.
VARIABLE = "#"
SIZES = frozenset(("nrow", "ncol", "length"))
_FAR = 2**64
_NEVER, _ALWAYS = range(0), range(-_FAR, _FAR)


def polynomial(expression: tree.Expression, value_of: Callable[[str], Polynomial | None]) -> Polynomial | None:
    """Reads a sum of products, or gives None. `value_of` is also asked for sizes, as in `nrow X`."""
    match expression:
        case tree.Literal(value=int(number) | float(number)) if float(number).is_integer():
            return constant(int(number))
        case tree.Name():
            return value_of(expression.name)
        case tree.Call(_, None, size, (tree.Argument(value=tree.Name(name=name)),)) if size in SIZES:
            return value_of(f"{size} {name}")
        case tree.Operation(symbol="+" | "-" | "*"):
            *first, right = (polynomial(operand, value_of) for operand in expression.operands)
            return combined(operators.binary(expression.symbol), first[0] if first else constant(0), right)
    return None


class Extent(NamedTuple):
    """The rows or columns from `slope * i + first` to `slope * i + last`."""

    slope: Polynomial
    first: Polynomial
    last: Polynomial


WHOLE = Extent({}, constant(-_FAR), constant(_FAR))
Region: TypeAlias = tuple[Extent | None, Extent | None]  # None where it is not known


def extent(first: Polynomial | None, last: Polynomial | None) -> Extent | None:
    """Returns the extent between two indexes, or None unless both move with the loop at one slope."""
    if first is None or last is None or any(key.count(VARIABLE) > 1 for key in (*first, *last)):
        return None
    slopes = [{key[1:]: factor for key, factor in each.items() if VARIABLE in key} for each in (first, last)]
    starts = [{key: factor for key, factor in each.items() if VARIABLE not in key} for each in (first, last)]
    return Extent(slopes[0], *starts) if slopes[0] == slopes[1] else None


class Iterations(NamedTuple):
    """What is known of a loop's iterations before the run."""

    step: int | None
    values: range | None


def collide(one: Region, other: Region, iterations: Iterations) -> bool | None:
    """Whether one iteration's region meets the other region of another iteration. None if that cannot be told."""
    if iterations.values is not None and not iterations.values[1:]:
        return False
    axes = [*zip(one, other, strict=True)]
    distances = [_distances(a, b) if a and b else None for a, b in axes]
    known = [each for each in distances if each is not None]
    if known:
        farthest = abs(iterations.values[-1] - iterations.values[0]) if iterations.values else _FAR
        low, high = max(-farthest, *(each.start for each in known)), min(farthest + 1, *(each.stop for each in known))
        step = abs(iterations.step or 1)
        if not any(range(low + -low % step, high, step)[:2]):
            return False
    if len(known) == len(axes):
        return True if iterations.step else None
    reached = [_reaches(a, b, iterations.values) for a, b in axes if a and b and iterations.values]
    return False if False in reached else True if True in reached and _ALWAYS in known else None


def _distances(one: Extent, other: Extent) -> range | None:
    """The differences between two values of the loop's variable at which the extents meet."""
    if WHOLE in (one, other):
        return _ALWAYS
    if one.slope != other.slope:
        return None
    low, high = minus(one.first, other.last), minus(one.last, other.first)  # of slope * difference
    slope, least, most = map(as_constant, (one.slope, low, high))
    if slope is None:  # blocks as wide as the slope, such as (i-1)*k+1 : i*k
        gaps = as_constant(minus(one.slope, high)), as_constant(plus(one.slope, low))
        return range(1) if one == other and all(gap is not None and gap > 0 for gap in gaps) else None
    if least is None or most is None:
        return None
    if slope == 0:
        return _ALWAYS if least <= 0 <= most else _NEVER
    least, most = (least, most) if slope > 0 else (-most, -least)
    return range(-(-least // abs(slope)), most // abs(slope) + 1)


def _reaches(one: Extent, other: Extent, values: range) -> bool | None:
    """Whether a single position that moves with the loop ever comes to one that stays."""
    moving, fixed = (one, other) if one.slope else (other, one)
    slope, distance = as_constant(moving.slope), as_constant(minus(fixed.first, moving.first))
    if fixed.slope or not slope or distance is None or moving.first != moving.last or fixed.first != fixed.last:
        return None
    return distance % slope == 0 and distance // slope in values
