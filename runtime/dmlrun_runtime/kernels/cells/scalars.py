"""Cell operators on scalars whose types are not known until they run."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.convert import to_bool, to_float
from dmlrun_runtime.core.errors import ArgumentError, KindError
from dmlrun_runtime.core.text import LONG_MAX, LONG_MIN, double_text, parse_double, scalar_text
from dmlrun_runtime.core.values import Scalar, describe, kind_of


def integer_result(exact: float) -> int:
    """Integer arithmetic rounds to a double, as SystemDS's does."""
    rounded = float(exact)
    if rounded != rounded or abs(rounded) == float("inf"):
        hint = "as.double() on either side gives NaN or Infinity instead"
        raise ArgumentError("no integer results from a division by zero, or from a shift to the sign bit alone", hint)
    if not LONG_MIN <= rounded <= LONG_MAX + 1:
        raise ArgumentError(f"integer overflow: {double_text(rounded)} needs more than 64 bits", "use as.double()")
    return min(int(rounded), LONG_MAX)


def _apply(op: CellOp, operands: tuple[Scalar, ...], value_type: str) -> Scalar:
    operand_kinds = tuple(map(kind_of, operands))
    kind = op.result_kind(operand_kinds, value_type)
    if kinds.STR in operand_kinds:
        if op.on_text:
            return op.scalar(*map(scalar_text, operands))  # type: ignore[no-any-return]
        for operand in operands:
            if isinstance(operand, str) and parse_double(operand) is None:
                raise KindError(f"cannot apply {op.opcode} to {describe(operand)}")
    if kind == kinds.INT:
        return integer_result(op.scalar(*operands))
    if op.scalar_rule == "comparison":
        return bool(op.scalar(*operands))
    result = op.scalar(*map(to_float, operands))
    return bool(result) if kind == kinds.BOOL else float(result)


def unary(op: CellOp, x: Scalar, value_type: str = "UNKNOWN") -> Scalar:
    return _apply(op, (x,), value_type)


def binary(op: CellOp, left: Scalar, right: Scalar, value_type: str = "UNKNOWN") -> Scalar:
    if type(left) is float and type(right) is float and op.scalar_rule != "comparison":
        return float(op.scalar(left, right))
    return _apply(op, (left, right), value_type)


def ternary(op: CellOp, first: Scalar, second: Scalar, third: Scalar, value_type: str = "UNKNOWN") -> Scalar:
    if op.scalar_rule != "choice":
        return _apply(op, (first, second, third), value_type)
    chosen = op.scalar(to_bool(first), second, third)
    kind = op.result_kind((kinds.BOOL, kind_of(second), kind_of(third)))
    if kind == kinds.STR:
        return scalar_text(chosen)
    return float(chosen) if kind == kinds.FLOAT else int(chosen) if kind == kinds.INT else bool(chosen)


def nary(op: CellOp, inputs: Sequence[Scalar]) -> Scalar:
    return reduce(lambda left, right: binary(op, left, right), inputs)
