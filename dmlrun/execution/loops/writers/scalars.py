"""Arithmetic on numbers, their casts, and the sizes of a matrix."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from functools import reduce
from operator import mul, or_

from dmlrun.execution.loops import recurrences
from dmlrun.execution.loops.frame import LoopFrame
from dmlrun.execution.loops.held import (
    SIZES,
    SPACE,
    Given,
    Growing,
    Size,
    Small,
    TaggedNumber,
    Window,
    integer,
    literal,
)
from dmlrun.execution.loops.integers import EXACT, LONGS, TRUTHS, IntegerForm, Interval, all_of, integer_form
from dmlrun.execution.loops.writers.step import KernelStep, matrix, number, scalar
from dmlrun.ir import polynomials, selection
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.kinds import BOOL, FLOAT, INT, Kinds
from dmlrun_runtime.jit.loop_ir import Call, Const, Expr, Name, select
from dmlrun_runtime.jit.reader import formula

_PAST_INTEGERS = 2.0**63
# For one value, these have a shorter latency than the primitives that serve lanes too.
_FOR_ONE_VALUE = {"minimum": "lesser", "maximum": "greater", "exp": "c_exp", "log": "c_log"}


def apply(step: KernelStep, op: CellOp, **operands: Given) -> TaggedNumber:
    frame, numbers = step.frame, [*map(number, operands.values())]
    known = selection.scalar_result(op, [each.kinds for each in numbers])
    tag = _tag(step, op, numbers) if known.bit_count() > 1 else Const(known)
    polynomial = polynomials.combined(op, numbers[0].polynomial, numbers[1].polynomial) if op.arity == 2 else None
    bounds = {each.value: each.bounds for each in numbers if each.bounds}
    if op.scalar_rule == "choice" and not numbers[0].is_int:
        numbers[0] = cast(frame, numbers[0], BOOL)
        bounds[numbers[0].value] = TRUTHS
    is_whole = all(each.bounds for each in numbers)
    form = integer_form(formula(op.formula, *(each.value for each in numbers)), bounds) if is_whole else None
    in_doubles = Call("float", _for_one_value(formula(op.formula, *(each.double for each in numbers))))
    if not known & FLOAT:
        in_integers = form if all(each.is_int for each in numbers) else None
        value = _integer(step, in_doubles, in_integers, may_fail=bool(known & INT))
        return TaggedNumber(value, tag, known, polynomial, form.bounds if form else LONGS if known & INT else TRUTHS)
    value = frame.named(in_doubles)
    if known == FLOAT:
        recurrences.note_result(frame, value, lambda *given: _for_one_value(formula(op.formula, *given)), numbers)
    if known & INT and op.scalar_rule == "number":
        with frame.when(Call("unlikely", tag.eq(INT))):
            step.require(Call("abs", value) <= _PAST_INTEGERS)
            frame.set(value, value + 0.0)  # no integer is -0
    is_bounded = form and not form.may_fail and EXACT.holds(form.bounds)
    return TaggedNumber(value, tag, known, polynomial, form.bounds if form and is_bounded else None)


def _integer(step: KernelStep, in_doubles: Expr, form: IntegerForm | None, may_fail: bool) -> Expr:
    frame = step.frame
    if form and not form.conditions:
        return frame.named(Call("int", form.value))
    if not may_fail:
        return frame.named(Call("int", in_doubles))
    result = frame.fresh("y")
    if form:
        with frame.when(Call("likely", all_of(form.conditions))):
            frame.set(result, form.value)
    with frame.otherwise() if form else nullcontext():
        rounded = frame.named(in_doubles)
        if not form or form.may_fail:
            step.require(Call("abs", rounded) <= _PAST_INTEGERS)
        frame.set(result, Call("to_long", rounded))
    return result


def _for_one_value(value: Expr) -> Expr:
    if isinstance(value, Name):
        return value
    return type(value)(_FOR_ONE_VALUE.get(value.name, value.name), *map(_for_one_value, value.operands))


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


def cast(frame: LoopFrame, x: TaggedNumber, kind: Kinds) -> TaggedNumber:
    """No cast of a number fails."""
    if kind == BOOL:
        return TaggedNumber(frame.named(Call("int", x.value.ne(0))), Const(BOOL), BOOL, bounds=TRUTHS)
    if kind == INT:
        return (whole := x.truncated())._replace(value=frame.named(whole.value))
    bounds = x.bounds if x.bounds and EXACT.holds(x.bounds) else None
    return TaggedNumber(frame.named(x.double), Const(FLOAT), FLOAT, x.polynomial if bounds else None, bounds)


def _cast(step: KernelStep, x: Given, kind: Kinds) -> TaggedNumber:
    return cast(step.frame, step.value(scalar(x)) if isinstance(x, Small) else number(x), kind)


def to_double(step: KernelStep, x: Given) -> TaggedNumber:
    return _cast(step, x, FLOAT)


def to_integer(step: KernelStep, x: Given) -> TaggedNumber:
    return _cast(step, x, INT)


def to_boolean(step: KernelStep, x: Given) -> TaggedNumber:
    return _cast(step, x, BOOL)


def rows(step: KernelStep, x: Given) -> TaggedNumber:
    return _present_size(step, x, x.rows) if isinstance(x, Growing) else _size(step, x, matrix(x).rows)


def cols(step: KernelStep, x: Given) -> TaggedNumber:
    return _present_size(step, x, x.cols) if isinstance(x, Growing) else _size(step, x, matrix(x).cols)


def length(step: KernelStep, x: Given) -> TaggedNumber:
    if isinstance(x, Growing):
        return _present_size(step, x, x.rows, x.cols)
    size = _size(step, x, matrix(x).rows * matrix(x).cols)
    return size if isinstance(size.value, Const) else size._replace(bounds=Interval(1, LONGS.high))


def _present_size(step: KernelStep, x: Growing, *cells: int) -> TaggedNumber:
    if x.tail and cells == (x.rows if x.by_column else x.cols,):
        return literal(x.tail.cols)
    step.guard(SPACE[x.rows] >= 0.0)
    size = reduce(mul, (Call("int", SPACE[cell]) for cell in cells))
    return integer(step.frame.named(size), Interval(0, LONGS.high if len(cells) > 1 else SIZES.high))


def _size(step: KernelStep, x: Given, size: Size) -> TaggedNumber:
    step.accesses[matrix(x)] = []
    if isinstance(size, int):
        return literal(size)
    # No variable has such a name. A window's size may change, and is then another unknown.
    polynomial = None if isinstance(x, Window) else polynomials.unknown(f"?{size}")
    return integer(step.frame.named(size), SIZES, polynomial)
