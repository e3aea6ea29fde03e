"""Types the operators of the loop IR, and makes their conversions explicit. Both renderers print what it gives."""

from __future__ import annotations

from typing import NamedTuple, Protocol

# The base types, under LLVM's names. A value that CUDA's own code declares is foreign, and C++ converts it.
BOOL, INT, FLOAT, FOREIGN = _PROMOTIONS = "i1", "i64", "double", "foreign"
_COMPARISONS = ("Eq", "NotEq", "Lt", "LtE", "Gt", "GtE")
_FOR_INTEGERS = dict.fromkeys(("FloorDiv", "Mod", "LShift", "RShift"), INT)
_FOR_INTEGERS |= dict.fromkeys(("BitAnd", "BitOr", "BitXor"), BOOL)
# For each operator, the type to which its operands are promoted at least.
OPERATORS = dict.fromkeys(("Add", "Sub", "Mult", "USub", *_COMPARISONS), INT) | _FOR_INTEGERS
OPERATORS |= {"Div": FLOAT, "IfExp": BOOL}


class Typed(Protocol):
    @property
    def base(self) -> str: ...

    @property
    def wide(self) -> bool:
        """Whether it has a value in each lane."""


class TypedOp(NamedTuple):
    """An operator whose operands have the types that it needs, or a `Convert` of its one operand."""

    name: str
    base: str
    wide: bool
    operands: tuple[Typed, ...]


def operation(name: str, *operands: Typed) -> TypedOp:
    """Types an operator. Its operands are a renderer's own values."""
    wide = any(each.wide for each in operands)
    tests = [converted(operands[0], BOOL, operands[0].wide)] if name == "IfExp" else []
    values = operands[len(tests) :]
    base = max(OPERATORS[name], *(each.base for each in values), key=_PROMOTIONS.index)
    if base == FLOAT and name in _FOR_INTEGERS:
        raise TypeError(f"{name} is for integers")
    promoted = (converted(each, base, wide) for each in values)
    return TypedOp(name, BOOL if name in _COMPARISONS else base, wide, (*tests, *promoted))


def converted(x: Typed, base: str, wide: bool) -> Typed:
    return x if (x.base, x.wide) == (base, wide) else TypedOp("Convert", base, wide, (x,))
