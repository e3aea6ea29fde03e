"""Arithmetic on numbers, their casts, and the sizes of a matrix."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import or_

from dmlrun.execution.loops.frame import Given, TaggedNumber, Unsupported, literal
from dmlrun.execution.loops.writers.step import KernelStep, matrix, number, scalar
from dmlrun.ir import polynomials, selection
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.kinds import BOOL, FLOAT, INT
from dmlrun_runtime.jit.loop_ir import Call, Expr, Op, select
from dmlrun_runtime.jit.reader import formula

_PAST_INTEGERS = 2.0**63


def apply(step: KernelStep, op: CellOp, **operands: Given) -> TaggedNumber:
    numbers = [*map(number, operands.values())]
    if not op.is_native:
        raise Unsupported
    known = selection.scalar_result(op, [each.kinds for each in numbers])
    tag = _tag(step, op, numbers) if known.bit_count() > 1 else None
    polynomial = polynomials.combined(op, numbers[0].polynomial, numbers[1].polynomial) if op.arity == 2 else None
    result = step.value(formula(op.formula, *(each.value for each in numbers)), known, tag, polynomial)
    if known & INT and op.scalar_rule == "number":
        step.frame.set(result.value, result.value + select(result.tag.eq(INT), 0.0, -0.0))  # no integer is -0
        step.guard(Op("Or", result.tag.ne(INT), Call("abs", result.value) < _PAST_INTEGERS))
    return result


def _tag(step: KernelStep, op: CellOp, numbers: Sequence[TaggedNumber]) -> Expr:
    """Works out the kind of a result when the step runs, from the union of its operands' tags."""
    tags = reduce(or_, (each.tag for each in (numbers[1:] if op.scalar_rule == "choice" else numbers)))
    if op.scalar_rule == "number":
        kind = select((tags & (FLOAT | INT)).eq(INT), INT, FLOAT)
    elif op.scalar_rule == "choice":
        kind = select(tags & FLOAT, FLOAT, select(tags & INT, INT, BOOL))
    else:
        kind = select(tags.eq(BOOL), BOOL, FLOAT) if op.arity == 1 else select(tags & FLOAT, FLOAT, BOOL)
    step.frame.set(tag := step.frame.fresh("tag"), kind)
    return tag


def fold(step: KernelStep, op: CellOp, inputs: Sequence[Given]) -> TaggedNumber:
    return reduce(lambda left, right: apply(step, op, left=left, right=right), map(number, inputs))


def same(step: KernelStep, x: Given) -> TaggedNumber:
    return number(x)


def to_double(step: KernelStep, x: Given) -> TaggedNumber:
    return step.value(scalar(x))


def to_integer(step: KernelStep, x: Given) -> TaggedNumber:
    result = step.value(
        Call("truncate", scalar(x)), INT, polynomial=x.polynomial if isinstance(x, TaggedNumber) else None
    )
    step.guard(Call("abs", result.value) < _PAST_INTEGERS)
    return result


def to_boolean(step: KernelStep, x: Given) -> TaggedNumber:
    return step.value(scalar(x).ne(0.0), BOOL)


def rows(step: KernelStep, x: Given) -> TaggedNumber:
    return _size(step, matrix(x).rows)


def cols(step: KernelStep, x: Given) -> TaggedNumber:
    return _size(step, matrix(x).cols)


def length(step: KernelStep, x: Given) -> TaggedNumber:
    x = matrix(x)
    return _size(step, x.rows * x.cols)


def _size(step: KernelStep, size: int | Expr) -> TaggedNumber:
    if isinstance(size, int):
        return literal(size)
    return step.value(size, INT, polynomial=polynomials.unknown(f"?{size}"))  # no variable has such a name
