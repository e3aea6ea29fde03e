# Generated from spec/ by `make generate`. Do not edit.
"""The cell operators. Each formula is printed once for arrays and once for scalars."""

from typing import Any

import numpy as np

from dmlrun_runtime.core import scalar_math as scalars
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.numerics import array_math as arrays


def _plus_of_scalars(a: Any, b: Any) -> Any:
    return a + b


PLUS = CellOp(
    opcode="+",
    arity=2,
    array=np.add,
    scalar=_plus_of_scalars,
    inline="{0} + {1}",
    formula="{0} + {1}",
    scalar_rule="number",
    on_text=True,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=True,
    reads_one=False,
)


def _minus_of_scalars(a: Any, b: Any) -> Any:
    return a - b


MINUS = CellOp(
    opcode="-",
    arity=2,
    array=np.subtract,
    scalar=_minus_of_scalars,
    inline="{0} - {1}",
    formula="{0} - {1}",
    scalar_rule="number",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=True,
    reads_one=False,
)


def _times_of_scalars(a: Any, b: Any) -> Any:
    return a * b


TIMES = CellOp(
    opcode="*",
    arity=2,
    array=np.multiply,
    scalar=_times_of_scalars,
    inline="{0} * {1}",
    formula="{0} * {1}",
    scalar_rule="number",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=True,
    reads_one=False,
)


def _divide_of_scalars(a: Any, b: Any) -> Any:
    return scalars.divide(a, b)


DIVIDE = CellOp(
    opcode="/",
    arity=2,
    array=np.divide,
    scalar=_divide_of_scalars,
    inline=None,
    formula="{0} / {1}",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=False,
)


def _modulus_of_arrays(a: Any, b: Any) -> Any:
    return a - arrays.truncate(np.divide(a, b)) * b


def _modulus_of_scalars(a: Any, b: Any) -> Any:
    return a - scalars.truncate(scalars.divide(a, b)) * b


MODULUS = CellOp(
    opcode="%%",
    arity=2,
    array=_modulus_of_arrays,
    scalar=_modulus_of_scalars,
    inline=None,
    formula="{0} - truncate({0} / {1}) * {1}",
    scalar_rule="number",
    on_text=False,
    in_lanes=True,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=False,
)


def _integer_divide_of_arrays(a: Any, b: Any) -> Any:
    return arrays.truncate(np.divide(a, b))


def _integer_divide_of_scalars(a: Any, b: Any) -> Any:
    return scalars.truncate(scalars.divide(a, b))


INTEGER_DIVIDE = CellOp(
    opcode="%/%",
    arity=2,
    array=_integer_divide_of_arrays,
    scalar=_integer_divide_of_scalars,
    inline=None,
    formula="truncate({0} / {1})",
    scalar_rule="number",
    on_text=False,
    in_lanes=True,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=False,
)


def _power_of_arrays(a: Any, b: Any) -> Any:
    return arrays.power(a, b)


def _power_of_scalars(a: Any, b: Any) -> Any:
    return scalars.power(a, b)


POWER = CellOp(
    opcode="^",
    arity=2,
    array=_power_of_arrays,
    scalar=_power_of_scalars,
    inline=None,
    formula="power({0}, {1})",
    scalar_rule="double",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=False,
)


def _square_of_arrays(a: Any, b: Any) -> Any:
    return a * a


def _square_of_scalars(a: Any, b: Any) -> Any:
    return a * a


SQUARE = CellOp(
    opcode="^2",
    arity=2,
    array=_square_of_arrays,
    scalar=_square_of_scalars,
    inline="{0} * {0}",
    formula="{0} * {0}",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=True,
    reads_one=True,
)


def _twice_of_arrays(a: Any, b: Any) -> Any:
    return a + a


def _twice_of_scalars(a: Any, b: Any) -> Any:
    return a + a


TWICE = CellOp(
    opcode="*2",
    arity=2,
    array=_twice_of_arrays,
    scalar=_twice_of_scalars,
    inline="{0} + {0}",
    formula="{0} + {0}",
    scalar_rule="number",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=True,
    reads_one=True,
)


def _one_minus_times_of_arrays(a: Any, b: Any) -> Any:
    return 1.0 - a * b


def _one_minus_times_of_scalars(a: Any, b: Any) -> Any:
    return 1.0 - a * b


ONE_MINUS_TIMES = CellOp(
    opcode="1-*",
    arity=2,
    array=_one_minus_times_of_arrays,
    scalar=_one_minus_times_of_scalars,
    inline="1.0 - {0} * {1}",
    formula="1.0 - {0} * {1}",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=False,
    reads_one=False,
)


def _minus_nonzero_of_arrays(a: Any, b: Any) -> Any:
    return np.where(a != 0.0, a - b, 0.0)


def _minus_nonzero_of_scalars(a: Any, b: Any) -> Any:
    return a - b if a != 0.0 else 0.0


MINUS_NONZERO = CellOp(
    opcode="-nz",
    arity=2,
    array=_minus_nonzero_of_arrays,
    scalar=_minus_nonzero_of_scalars,
    inline="{0} - {1} if {0} != 0.0 else 0.0",
    formula="{0} - {1} if {0} != 0.0 else 0.0",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=False,
    reads_one=False,
)


def _minimum_of_scalars(a: Any, b: Any) -> Any:
    return scalars.minimum(a, b)


MINIMUM = CellOp(
    opcode="min",
    arity=2,
    array=np.minimum,
    scalar=_minimum_of_scalars,
    inline=None,
    formula="minimum({0}, {1})",
    scalar_rule="number",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=True,
    reads_one=False,
)


def _maximum_of_scalars(a: Any, b: Any) -> Any:
    return scalars.maximum(a, b)


MAXIMUM = CellOp(
    opcode="max",
    arity=2,
    array=np.maximum,
    scalar=_maximum_of_scalars,
    inline=None,
    formula="maximum({0}, {1})",
    scalar_rule="number",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=True,
    reads_one=False,
)


def _equal_of_arrays(a: Any, b: Any) -> Any:
    return arrays.doubles(a == b)


def _equal_of_scalars(a: Any, b: Any) -> Any:
    return a == b


EQUAL = CellOp(
    opcode="==",
    arity=2,
    array=_equal_of_arrays,
    scalar=_equal_of_scalars,
    inline="{0} == {1}",
    formula="{0} == {1}",
    scalar_rule="comparison",
    on_text=True,
    in_lanes=True,
    costly=False,
    is_test=True,
    closed_on_integers=False,
    reads_one=False,
)


def _not_equal_of_arrays(a: Any, b: Any) -> Any:
    return arrays.doubles(a != b)


def _not_equal_of_scalars(a: Any, b: Any) -> Any:
    return a != b


NOT_EQUAL = CellOp(
    opcode="!=",
    arity=2,
    array=_not_equal_of_arrays,
    scalar=_not_equal_of_scalars,
    inline="{0} != {1}",
    formula="{0} != {1}",
    scalar_rule="comparison",
    on_text=True,
    in_lanes=True,
    costly=False,
    is_test=True,
    closed_on_integers=False,
    reads_one=False,
)


def _less_of_arrays(a: Any, b: Any) -> Any:
    return arrays.doubles(a < b)


def _less_of_scalars(a: Any, b: Any) -> Any:
    return a < b


LESS = CellOp(
    opcode="<",
    arity=2,
    array=_less_of_arrays,
    scalar=_less_of_scalars,
    inline="{0} < {1}",
    formula="{0} < {1}",
    scalar_rule="comparison",
    on_text=True,
    in_lanes=True,
    costly=False,
    is_test=True,
    closed_on_integers=False,
    reads_one=False,
)


def _less_or_equal_of_arrays(a: Any, b: Any) -> Any:
    return arrays.doubles(a <= b)


def _less_or_equal_of_scalars(a: Any, b: Any) -> Any:
    return a <= b


LESS_OR_EQUAL = CellOp(
    opcode="<=",
    arity=2,
    array=_less_or_equal_of_arrays,
    scalar=_less_or_equal_of_scalars,
    inline="{0} <= {1}",
    formula="{0} <= {1}",
    scalar_rule="comparison",
    on_text=True,
    in_lanes=True,
    costly=False,
    is_test=True,
    closed_on_integers=False,
    reads_one=False,
)


def _greater_of_arrays(a: Any, b: Any) -> Any:
    return arrays.doubles(a > b)


def _greater_of_scalars(a: Any, b: Any) -> Any:
    return a > b


GREATER = CellOp(
    opcode=">",
    arity=2,
    array=_greater_of_arrays,
    scalar=_greater_of_scalars,
    inline="{0} > {1}",
    formula="{0} > {1}",
    scalar_rule="comparison",
    on_text=True,
    in_lanes=True,
    costly=False,
    is_test=True,
    closed_on_integers=False,
    reads_one=False,
)


def _greater_or_equal_of_arrays(a: Any, b: Any) -> Any:
    return arrays.doubles(a >= b)


def _greater_or_equal_of_scalars(a: Any, b: Any) -> Any:
    return a >= b


GREATER_OR_EQUAL = CellOp(
    opcode=">=",
    arity=2,
    array=_greater_or_equal_of_arrays,
    scalar=_greater_or_equal_of_scalars,
    inline="{0} >= {1}",
    formula="{0} >= {1}",
    scalar_rule="comparison",
    on_text=True,
    in_lanes=True,
    costly=False,
    is_test=True,
    closed_on_integers=False,
    reads_one=False,
)


def _both_of_arrays(a: Any, b: Any) -> Any:
    return arrays.doubles((a != 0.0) & (b != 0.0))


def _both_of_scalars(a: Any, b: Any) -> Any:
    return a != 0.0 and b != 0.0


BOTH = CellOp(
    opcode="&&",
    arity=2,
    array=_both_of_arrays,
    scalar=_both_of_scalars,
    inline="{0} != 0.0 and {1} != 0.0",
    formula="{0} != 0.0 and {1} != 0.0",
    scalar_rule="logical",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=True,
    closed_on_integers=False,
    reads_one=False,
)


def _either_of_arrays(a: Any, b: Any) -> Any:
    return arrays.doubles((a != 0.0) | (b != 0.0))


def _either_of_scalars(a: Any, b: Any) -> Any:
    return a != 0.0 or b != 0.0


EITHER = CellOp(
    opcode="||",
    arity=2,
    array=_either_of_arrays,
    scalar=_either_of_scalars,
    inline="{0} != 0.0 or {1} != 0.0",
    formula="{0} != 0.0 or {1} != 0.0",
    scalar_rule="logical",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=True,
    closed_on_integers=False,
    reads_one=False,
)


def _one_of_of_arrays(a: Any, b: Any) -> Any:
    return arrays.doubles((a != 0.0) != (b != 0.0))


def _one_of_of_scalars(a: Any, b: Any) -> Any:
    return (a != 0.0) != (b != 0.0)


ONE_OF = CellOp(
    opcode="xor",
    arity=2,
    array=_one_of_of_arrays,
    scalar=_one_of_of_scalars,
    inline="({0} != 0.0) != ({1} != 0.0)",
    formula="({0} != 0.0) != ({1} != 0.0)",
    scalar_rule="logical",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=True,
    closed_on_integers=False,
    reads_one=False,
)


def _bit_and_of_arrays(a: Any, b: Any) -> Any:
    return arrays.bit_and(a, b)


def _bit_and_of_scalars(a: Any, b: Any) -> Any:
    return scalars.bit_and(a, b)


BIT_AND = CellOp(
    opcode="bitwAnd",
    arity=2,
    array=_bit_and_of_arrays,
    scalar=_bit_and_of_scalars,
    inline=None,
    formula="bit_and({0}, {1})",
    scalar_rule="number",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=False,
)


def _bit_or_of_arrays(a: Any, b: Any) -> Any:
    return arrays.bit_or(a, b)


def _bit_or_of_scalars(a: Any, b: Any) -> Any:
    return scalars.bit_or(a, b)


BIT_OR = CellOp(
    opcode="bitwOr",
    arity=2,
    array=_bit_or_of_arrays,
    scalar=_bit_or_of_scalars,
    inline=None,
    formula="bit_or({0}, {1})",
    scalar_rule="number",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=False,
)


def _bit_xor_of_arrays(a: Any, b: Any) -> Any:
    return arrays.bit_xor(a, b)


def _bit_xor_of_scalars(a: Any, b: Any) -> Any:
    return scalars.bit_xor(a, b)


BIT_XOR = CellOp(
    opcode="bitwXor",
    arity=2,
    array=_bit_xor_of_arrays,
    scalar=_bit_xor_of_scalars,
    inline=None,
    formula="bit_xor({0}, {1})",
    scalar_rule="number",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=False,
)


def _shift_left_of_arrays(a: Any, b: Any) -> Any:
    return arrays.shift_left(a, b)


def _shift_left_of_scalars(a: Any, b: Any) -> Any:
    return scalars.shift_left(a, b)


SHIFT_LEFT = CellOp(
    opcode="bitwShiftL",
    arity=2,
    array=_shift_left_of_arrays,
    scalar=_shift_left_of_scalars,
    inline=None,
    formula="shift_left({0}, {1})",
    scalar_rule="number",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=False,
)


def _shift_right_of_arrays(a: Any, b: Any) -> Any:
    return arrays.shift_right(a, b)


def _shift_right_of_scalars(a: Any, b: Any) -> Any:
    return scalars.shift_right(a, b)


SHIFT_RIGHT = CellOp(
    opcode="bitwShiftR",
    arity=2,
    array=_shift_right_of_arrays,
    scalar=_shift_right_of_scalars,
    inline=None,
    formula="shift_right({0}, {1})",
    scalar_rule="number",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=False,
)


def _log_base_of_arrays(a: Any, b: Any) -> Any:
    return np.divide(arrays.log(a), arrays.log(b))


def _log_base_of_scalars(a: Any, b: Any) -> Any:
    return scalars.divide(scalars.log(a), scalars.log(b))


LOG_BASE = CellOp(
    opcode="log",
    arity=2,
    array=_log_base_of_arrays,
    scalar=_log_base_of_scalars,
    inline=None,
    formula="log({0}) / log({1})",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=False,
)


def _log_base_nonzero_of_arrays(a: Any, b: Any) -> Any:
    return np.where((a == 0.0) | (b == 0.0), 0.0, np.divide(arrays.log(a), arrays.log(b)))


def _log_base_nonzero_of_scalars(a: Any, b: Any) -> Any:
    return 0.0 if a == 0.0 or b == 0.0 else scalars.divide(scalars.log(a), scalars.log(b))


LOG_BASE_NONZERO = CellOp(
    opcode="log_nz",
    arity=2,
    array=_log_base_nonzero_of_arrays,
    scalar=_log_base_nonzero_of_scalars,
    inline=None,
    formula="0.0 if {0} == 0.0 or {1} == 0.0 else log({0}) / log({1})",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=False,
)


def _log_of_scalars(a: Any) -> Any:
    return scalars.log(a)


LOG = CellOp(
    opcode="log",
    arity=1,
    array=np.log,
    scalar=_log_of_scalars,
    inline=None,
    formula="log({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _log_nonzero_of_arrays(a: Any) -> Any:
    return np.where(a == 0.0, 0.0, arrays.log(a))


def _log_nonzero_of_scalars(a: Any) -> Any:
    return 0.0 if a == 0.0 else scalars.log(a)


LOG_NONZERO = CellOp(
    opcode="log_nz",
    arity=1,
    array=_log_nonzero_of_arrays,
    scalar=_log_nonzero_of_scalars,
    inline=None,
    formula="0.0 if {0} == 0.0 else log({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _negation_of_arrays(a: Any) -> Any:
    return arrays.doubles(a == 0.0)


def _negation_of_scalars(a: Any) -> Any:
    return a == 0.0


NEGATION = CellOp(
    opcode="!",
    arity=1,
    array=_negation_of_arrays,
    scalar=_negation_of_scalars,
    inline="{0} == 0.0",
    formula="{0} == 0.0",
    scalar_rule="logical",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=True,
    closed_on_integers=False,
    reads_one=True,
)


def _abs_of_scalars(a: Any) -> Any:
    return abs(a)


ABS = CellOp(
    opcode="abs",
    arity=1,
    array=np.absolute,
    scalar=_abs_of_scalars,
    inline="abs({0})",
    formula="abs({0})",
    scalar_rule="number",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=True,
    reads_one=True,
)


def _sign_of_scalars(a: Any) -> Any:
    return 1.0 if a > 0.0 else -1.0 if a < 0.0 else a


SIGN = CellOp(
    opcode="sign",
    arity=1,
    array=np.sign,
    scalar=_sign_of_scalars,
    inline="1.0 if {0} > 0.0 else -1.0 if {0} < 0.0 else {0}",
    formula="1.0 if {0} > 0.0 else -1.0 if {0} < 0.0 else {0}",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _round_of_arrays(a: Any) -> Any:
    return arrays.floor(a) + (a - arrays.floor(a) >= 0.5)


def _round_of_scalars(a: Any) -> Any:
    return scalars.floor(a) + (a - scalars.floor(a) >= 0.5)


ROUND = CellOp(
    opcode="round",
    arity=1,
    array=_round_of_arrays,
    scalar=_round_of_scalars,
    inline=None,
    formula="floor({0}) + ({0} - floor({0}) >= 0.5)",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _floor_of_scalars(a: Any) -> Any:
    return scalars.floor(a)


FLOOR = CellOp(
    opcode="floor",
    arity=1,
    array=np.floor,
    scalar=_floor_of_scalars,
    inline=None,
    formula="floor({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _ceil_of_scalars(a: Any) -> Any:
    return scalars.ceil(a)


CEIL = CellOp(
    opcode="ceil",
    arity=1,
    array=np.ceil,
    scalar=_ceil_of_scalars,
    inline=None,
    formula="ceil({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _sqrt_of_scalars(a: Any) -> Any:
    return scalars.sqrt(a)


SQRT = CellOp(
    opcode="sqrt",
    arity=1,
    array=np.sqrt,
    scalar=_sqrt_of_scalars,
    inline=None,
    formula="sqrt({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _half_power_of_arrays(a: Any) -> Any:
    return np.where(a == -np.inf, np.inf, arrays.sqrt(a) + 0.0)


def _half_power_of_scalars(a: Any) -> Any:
    return np.inf if a == -np.inf else scalars.sqrt(a) + 0.0


HALF_POWER = CellOp(
    opcode="^0.5",
    arity=1,
    array=_half_power_of_arrays,
    scalar=_half_power_of_scalars,
    inline=None,
    formula="inf if {0} == -inf else sqrt({0}) + 0.0",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _exp_of_scalars(a: Any) -> Any:
    return scalars.exp(a)


EXP = CellOp(
    opcode="exp",
    arity=1,
    array=np.exp,
    scalar=_exp_of_scalars,
    inline=None,
    formula="exp({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _sin_of_scalars(a: Any) -> Any:
    return scalars.sin(a)


SIN = CellOp(
    opcode="sin",
    arity=1,
    array=np.sin,
    scalar=_sin_of_scalars,
    inline=None,
    formula="sin({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _cos_of_scalars(a: Any) -> Any:
    return scalars.cos(a)


COS = CellOp(
    opcode="cos",
    arity=1,
    array=np.cos,
    scalar=_cos_of_scalars,
    inline=None,
    formula="cos({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _tan_of_scalars(a: Any) -> Any:
    return scalars.tan(a)


TAN = CellOp(
    opcode="tan",
    arity=1,
    array=np.tan,
    scalar=_tan_of_scalars,
    inline=None,
    formula="tan({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _asin_of_scalars(a: Any) -> Any:
    return scalars.asin(a)


ASIN = CellOp(
    opcode="asin",
    arity=1,
    array=np.asin,
    scalar=_asin_of_scalars,
    inline=None,
    formula="asin({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _acos_of_scalars(a: Any) -> Any:
    return scalars.acos(a)


ACOS = CellOp(
    opcode="acos",
    arity=1,
    array=np.acos,
    scalar=_acos_of_scalars,
    inline=None,
    formula="acos({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _atan_of_scalars(a: Any) -> Any:
    return scalars.atan(a)


ATAN = CellOp(
    opcode="atan",
    arity=1,
    array=np.atan,
    scalar=_atan_of_scalars,
    inline=None,
    formula="atan({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _sinh_of_scalars(a: Any) -> Any:
    return scalars.sinh(a)


SINH = CellOp(
    opcode="sinh",
    arity=1,
    array=np.sinh,
    scalar=_sinh_of_scalars,
    inline=None,
    formula="sinh({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _cosh_of_scalars(a: Any) -> Any:
    return scalars.cosh(a)


COSH = CellOp(
    opcode="cosh",
    arity=1,
    array=np.cosh,
    scalar=_cosh_of_scalars,
    inline=None,
    formula="cosh({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=False,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _tanh_of_scalars(a: Any) -> Any:
    return scalars.tanh(a)


TANH = CellOp(
    opcode="tanh",
    arity=1,
    array=np.tanh,
    scalar=_tanh_of_scalars,
    inline=None,
    formula="tanh({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _sigmoid_of_arrays(a: Any) -> Any:
    return np.divide(1.0, 1.0 + arrays.exp(-a))


def _sigmoid_of_scalars(a: Any) -> Any:
    return scalars.divide(1.0, 1.0 + scalars.exp(-a))


SIGMOID = CellOp(
    opcode="sigmoid",
    arity=1,
    array=_sigmoid_of_arrays,
    scalar=_sigmoid_of_scalars,
    inline=None,
    formula="1.0 / (1.0 + exp(-{0}))",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _sprop_of_arrays(a: Any) -> Any:
    return a * (1.0 - a)


def _sprop_of_scalars(a: Any) -> Any:
    return a * (1.0 - a)


SPROP = CellOp(
    opcode="sprop",
    arity=1,
    array=_sprop_of_arrays,
    scalar=_sprop_of_scalars,
    inline="{0} * (1.0 - {0})",
    formula="{0} * (1.0 - {0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _plogp_of_arrays(a: Any) -> Any:
    return np.where(a == 0.0, 0.0, a * arrays.log(a))


def _plogp_of_scalars(a: Any) -> Any:
    return 0.0 if a == 0.0 else a * scalars.log(a)


PLOGP = CellOp(
    opcode="plogp",
    arity=1,
    array=_plogp_of_arrays,
    scalar=_plogp_of_scalars,
    inline=None,
    formula="0.0 if {0} == 0.0 else {0} * log({0})",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=True,
    is_test=False,
    closed_on_integers=False,
    reads_one=True,
)


def _isna_of_arrays(a: Any) -> Any:
    return arrays.doubles(a != a)


def _isna_of_scalars(a: Any) -> Any:
    return a != a


ISNA = CellOp(
    opcode="isna",
    arity=1,
    array=_isna_of_arrays,
    scalar=_isna_of_scalars,
    inline="{0} != {0}",
    formula="{0} != {0}",
    scalar_rule="number",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=True,
    closed_on_integers=False,
    reads_one=True,
)


def _isnan_of_arrays(a: Any) -> Any:
    return arrays.doubles(a != a)


def _isnan_of_scalars(a: Any) -> Any:
    return a != a


ISNAN = CellOp(
    opcode="isnan",
    arity=1,
    array=_isnan_of_arrays,
    scalar=_isnan_of_scalars,
    inline="{0} != {0}",
    formula="{0} != {0}",
    scalar_rule="number",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=True,
    closed_on_integers=False,
    reads_one=True,
)


def _isinf_of_arrays(a: Any) -> Any:
    return arrays.doubles(abs(a) == np.inf)


def _isinf_of_scalars(a: Any) -> Any:
    return abs(a) == np.inf


ISINF = CellOp(
    opcode="isinf",
    arity=1,
    array=_isinf_of_arrays,
    scalar=_isinf_of_scalars,
    inline=None,
    formula="abs({0}) == inf",
    scalar_rule="number",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=True,
    closed_on_integers=False,
    reads_one=True,
)


def _plus_times_of_arrays(a: Any, b: Any, c: Any) -> Any:
    return a + b * c


def _plus_times_of_scalars(a: Any, b: Any, c: Any) -> Any:
    return a + b * c


PLUS_TIMES = CellOp(
    opcode="+*",
    arity=3,
    array=_plus_times_of_arrays,
    scalar=_plus_times_of_scalars,
    inline="{0} + {1} * {2}",
    formula="{0} + {1} * {2}",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=True,
    reads_one=False,
)


def _minus_times_of_arrays(a: Any, b: Any, c: Any) -> Any:
    return a - b * c


def _minus_times_of_scalars(a: Any, b: Any, c: Any) -> Any:
    return a - b * c


MINUS_TIMES = CellOp(
    opcode="-*",
    arity=3,
    array=_minus_times_of_arrays,
    scalar=_minus_times_of_scalars,
    inline="{0} - {1} * {2}",
    formula="{0} - {1} * {2}",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=True,
    reads_one=False,
)


def _ifelse_of_arrays(a: Any, b: Any, c: Any) -> Any:
    return np.where(a != 0.0, b, c)


def _ifelse_of_scalars(a: Any, b: Any, c: Any) -> Any:
    return b if a != 0.0 else c


IFELSE = CellOp(
    opcode="ifelse",
    arity=3,
    array=_ifelse_of_arrays,
    scalar=_ifelse_of_scalars,
    inline="{1} if {0} != 0.0 else {2}",
    formula="{1} if {0} != 0.0 else {2}",
    scalar_rule="choice",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=True,
    reads_one=False,
)


def _kahan_sq_term_of_arrays(a: Any) -> Any:
    return a * a


def _kahan_sq_term_of_scalars(a: Any) -> Any:
    return a * a


KAHAN_SQ_TERM = CellOp(
    opcode="kahan_sq_term",
    arity=1,
    array=_kahan_sq_term_of_arrays,
    scalar=_kahan_sq_term_of_scalars,
    inline="{0} * {0}",
    formula="{0} * {0}",
    scalar_rule="double",
    on_text=False,
    in_lanes=True,
    costly=False,
    is_test=False,
    closed_on_integers=True,
    reads_one=True,
)
