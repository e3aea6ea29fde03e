"""A cell-wise operator: one formula from the spec, printed for arrays, for scalars, and for the loop IR."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from dmlrun_runtime.core.kinds import BOOL, FLOAT, INT, STR, Kinds
from dmlrun_runtime.core.values import Dense


class CellOp(NamedTuple):
    opcode: str
    arity: int
    array: Callable[..., Dense]  # on arrays and floats that broadcast; gives a new array of doubles
    scalar: Callable[..., Any]  # on floats; never raises
    inline: str | None  # `scalar` as a Python expression of {0}, {1}..., where it needs no function
    formula: str  # for the loop IR, and so for machine code and CUDA, as an expression of {0}, {1}...
    scalar_rule: str  # which type scalars give: see `result_kind`
    in_lanes: bool = False  # `formula` works on several cells at once, so fusing it pays
    costly: bool = False  # computing a cell takes longer than reading one from memory
    is_test: bool = False  # `scalar` gives a bool
    closed_on_integers: bool = False  # `scalar` gives an int for ints
    on_text: bool = False  # with a string on either side, both count as text
    reads_one: bool = False  # the formula reads only its first operand, as that of `^2` does

    def __repr__(self) -> str:
        return f"<cell operator {self.opcode}>"

    def result_kind(self, operands: tuple[Kinds, ...], value_type: str = "UNKNOWN") -> Kinds:
        """The kind of the result, for scalars of one kind each and an output operand of `value_type`."""
        rule = self.scalar_rule
        if rule == "comparison":
            return BOOL
        if rule == "choice":
            then, otherwise = operands[1:]
            return then if then == otherwise else next(k for k in (STR, FLOAT, INT) if k in (then, otherwise))
        if STR in operands and self.on_text:
            return STR
        if rule == "double" or FLOAT in operands or STR in operands:
            return FLOAT
        if rule == "logical":
            return FLOAT if operands == (INT,) else BOOL
        widened = value_type == "FP64" or (self.arity == 1 and value_type not in ("INT64", "UNKNOWN"))
        return INT if INT in operands and not widened else FLOAT
