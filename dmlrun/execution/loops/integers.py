"""Bounds of whole numbers, and the formulas of cell operators in integer instructions.

DML's integer arithmetic is that of doubles, so the two agree only up to 2^53. A form says when they do.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from operator import and_
from typing import NamedTuple

from dmlrun_runtime.core.text import LONG_MAX, LONG_MIN
from dmlrun_runtime.jit.loop_ir import Call, Const, Expr, Op, select


class Interval(NamedTuple):
    low: int
    high: int

    @classmethod
    def around(cls, magnitude: int) -> Interval:
        return cls(-magnitude, magnitude)

    @property
    def magnitude(self) -> int:
        return max(-self.low, self.high)

    def holds(self, other: Interval) -> bool:
        return self.low <= other.low and other.high <= self.high

    def union(self, other: Interval) -> Interval:
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def clipped(self, to: Interval) -> Interval:
        return Interval(*(min(max(end, to.low), to.high) for end in self))

    def widened(self, later: Interval) -> Interval:
        """Gives bounds that a loop is unlikely to leave, if its iteration has led from these to `later`."""
        low = self.low if later.low >= self.low else 0 if later.low >= 0 else LONG_MIN
        return Interval(low, self.high if later.high <= self.high else LONG_MAX)

    def tests(self, x: Expr, known: Interval) -> list[Expr]:
        """Gives the comparisons that show `x` to be inside."""
        return [*[x >= self.low] * (known.low < self.low), *[x <= self.high] * (known.high > self.high)]


LONGS = Interval(LONG_MIN, LONG_MAX)
EXACT = Interval.around(2**53)
TRUTHS = Interval(0, 1)
_DIVIDENDS = Interval.around(2**52)  # above them, the quotient of doubles may round up to a whole number
_FACTORS = Interval.around(2**31)
_WORDS = Interval(-(2**31), 2**31 - 1)
_ROUNDING = 2**12  # the most that doubles can be out by, in a remainder
_TESTS = ("Eq", "NotEq", "Lt", "LtE", "Gt", "GtE", "And", "Or")
_EXTREMES = {"minimum": min, "maximum": max}
_ON_BITS = {"bit_and": "BitAnd", "bit_or": "BitOr", "bit_xor": "BitXor"}


class IntegerForm(NamedTuple):
    value: Expr
    bounds: Interval  # of the formula's result, whether or not `value` gives it
    conditions: tuple[Expr, ...] = ()  # under which it does. They must hold before `value` is worked out
    may_fail: bool = False  # the formula may give what is no integer


def all_of(conditions: list[Expr] | tuple[Expr, ...]) -> Expr:
    return reduce(and_, conditions)


def integer_form(formula: Expr, operands: Mapping[Expr, Interval]) -> IntegerForm | None:
    """Gives None if the formula may give a fraction for whole operands."""
    if formula in operands:
        return IntegerForm(formula, operands[formula])
    parts: tuple[Expr, ...]
    match formula:
        case Const():
            whole = int(formula.value)
            return IntegerForm(Const(whole), Interval(whole, whole)) if whole == formula.value else None
        case Op("Sub", (a, Op("Mult", (Call("truncate", (Op("Div", (x, y)),)), b)))) if (a, b) == (x, y):
            name, parts = "remainder", (a, b)
        case Call("truncate", (Op("Div", parts),)):
            name = "quotient"
        case _:
            name, parts = formula.name, formula.operands
    forms = [form for each in parts if (form := integer_form(each, operands)) and not form.conditions]
    return _applied(name, forms) if forms and len(forms) == len(parts) else None


def _applied(name: str, operands: list[IntegerForm]) -> IntegerForm | None:
    values, a, b = [each.value for each in operands], operands[0], operands[-1]
    match name:
        case "Add" | "Sub" | "Mult":
            return _arithmetic(name, a, b)
        case "quotient" | "remainder":
            return _division(name, a, b)
        case "IfExp":
            return IntegerForm(select(*values), operands[1].bounds.union(b.bounds))
        case "floor" | "ceil":
            return a
        case "abs":
            conditions = tuple(EXACT.tests(a.value, a.bounds))
            return IntegerForm(Call(name, a.value), Interval(0, min(a.bounds.magnitude, LONG_MAX)), conditions)
        case _ if name in _TESTS:
            return IntegerForm(Op(name, *values), TRUTHS)
        case _ if pick := _EXTREMES.get(name):
            return IntegerForm(Call(pick.__name__, *values), Interval(*map(pick, a.bounds, b.bounds)))
        case _ if name in _ON_BITS or name == "shift_right":
            x, y = (Call("min", Call("max", each, _WORDS.low), _WORDS.high) for each in values)
            value = Op(_ON_BITS[name], x, y) if name in _ON_BITS else Op("RShift", x, y & 31)
            return IntegerForm(value, _WORDS if min(a.bounds.low, b.bounds.low) < 0 else Interval(0, _WORDS.high))
    return None


def _arithmetic(name: str, a: IntegerForm, b: IntegerForm) -> IntegerForm:
    value = Op(name, a.value, b.value)
    ends = [x * y if name == "Mult" else x + y if name == "Add" else x - y for x in a.bounds for y in b.bounds]
    exact = Interval(min(ends), max(ends))
    if EXACT.holds(exact):
        return IntegerForm(value, exact)
    lesser, greater = sorted((a, b), key=lambda each: each.bounds.magnitude)
    conditions = EXACT.tests(value, exact)
    if name != "Mult" and _DIVIDENDS.holds(lesser.bounds):
        conditions = Interval.around(EXACT.high - lesser.bounds.magnitude).tests(greater.value, greater.bounds)
    elif not LONGS.holds(exact):  # the result may wrap round
        if name != "Mult":
            conditions = [*EXACT.tests(lesser.value, lesser.bounds), *EXACT.tests(value, LONGS)]
        elif isinstance(lesser.value, Const):
            conditions = Interval.around(EXACT.high // lesser.bounds.magnitude).tests(greater.value, greater.bounds)
        else:
            conditions += (test for each in (a, b) for test in _FACTORS.tests(each.value, each.bounds))
    rounded = Interval(*(int(float(end)) for end in exact))
    return IntegerForm(value, rounded.clipped(LONGS), tuple(conditions), not LONGS.holds(exact))


def _division(name: str, a: IntegerForm, b: IntegerForm) -> IntegerForm:
    may_be_zero, divisor = b.bounds.low <= 0 <= b.bounds.high, b.bounds.magnitude
    conditions = [*_DIVIDENDS.tests(a.value, a.bounds), *[b.value.ne(0)] * may_be_zero]
    is_positive = min(a.bounds.low, b.bounds.low) >= 0
    if name == "quotient":
        most = min(int(float(a.bounds.magnitude) / max(b.bounds.low, 1)) + 1, a.bounds.magnitude)
        bounds = Interval(0 if is_positive else -most, most)
    elif _DIVIDENDS.holds(a.bounds) or (b.bounds.low == divisor < 2**50 and divisor.bit_count() == 1):
        most = max(divisor - 1, 0)
        bounds = Interval(min(0, max(a.bounds.low, -most)), max(0, min(a.bounds.high, most)))
    else:
        bounds = Interval.around(divisor + _ROUNDING)
    unsigned = Op("FloorDiv" if name == "quotient" else "Mod", a.value, b.value)
    value = unsigned if is_positive else Call(name, a.value, b.value)
    return IntegerForm(value, bounds.clipped(LONGS), tuple(conditions), may_be_zero)
