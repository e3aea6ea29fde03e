"""Arithmetic on numbers, their casts, and the sizes of a matrix."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from dmlrun.execution.loops.frame import Given, Number, Unsupported, literal
from dmlrun.execution.loops.writers.step import Step, matrix, number, scalar_text
from dmlrun.ir import polynomials, selection
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.cell_op import CellOp

_PAST_INTEGERS = 2.0**63
# For each `CellOp.scalar_rule`, the tag of the result, from the union of the operands' tags.
_TAGS = {
    "number": f"{kinds.INT} if tags & {kinds.FLOAT | kinds.INT} == {kinds.INT} else {kinds.FLOAT}",
    "logical": f"{kinds.FLOAT} if tags & {kinds.FLOAT} else {kinds.BOOL}",
    "choice": f"{kinds.FLOAT} if tags & {kinds.FLOAT} else {kinds.INT} if tags & {kinds.INT} else {kinds.BOOL}",
}
_TAG_OF_NEGATION = f"{kinds.BOOL} if tags == {kinds.BOOL} else {kinds.FLOAT}"


def apply(step: Step, op: CellOp, **operands: Given) -> Number:
    numbers = [*map(number, operands.values())]
    if op.formula is None:
        raise Unsupported
    known = selection.scalar_result(op, [each.kinds for each in numbers])
    tag = _tag(step, op, numbers) if known.bit_count() > 1 else ""
    whole = polynomials.combined(op, numbers[0].whole, numbers[1].whole) if op.arity == 2 else None
    result = step.value(op.formula.format(*(each.text for each in numbers)), known, tag, whole)
    if known & kinds.INT and op.scalar_rule == "number":
        step.frame.line(f"{result.text} += 0.0 if {result.tag} == {kinds.INT} else -0.0")  # no integer is -0
        step.guard(f"{result.tag} != {kinds.INT} or abs({result.text}) < {_PAST_INTEGERS}")
    return result


def _tag(step: Step, op: CellOp, numbers: Sequence[Number]) -> str:
    """For a result whose kind is not known until the step runs."""
    tag = step.frame.fresh("tag")
    deciding = numbers[1:] if op.scalar_rule == "choice" else numbers
    is_negation = op.arity == 1 and op.scalar_rule == "logical"
    step.frame.line(f"tags = {' | '.join(each.tag for each in deciding)}")
    step.frame.line(f"{tag} = {_TAG_OF_NEGATION if is_negation else _TAGS[op.scalar_rule]}")
    return tag


def fold(step: Step, op: CellOp, inputs: Sequence[Given]) -> Number:
    return reduce(lambda left, right: apply(step, op, left=left, right=right), map(number, inputs))


def same(step: Step, x: Given) -> Number:
    return number(x)


def to_double(step: Step, x: Given) -> Number:
    return step.value(scalar_text(x))


def to_integer(step: Step, x: Given) -> Number:
    result = step.value(f"whole({scalar_text(x)})", kinds.INT, whole=x.whole if isinstance(x, Number) else None)
    step.guard(f"abs({result.text}) < {_PAST_INTEGERS}")
    return result


def to_boolean(step: Step, x: Given) -> Number:
    return step.value(f"{scalar_text(x)} != 0.0", kinds.BOOL)


def rows(step: Step, x: Given) -> Number:
    return _size(step, matrix(x).rows)


def cols(step: Step, x: Given) -> Number:
    return _size(step, matrix(x).cols)


def length(step: Step, x: Given) -> Number:
    x = matrix(x)
    are_known = isinstance(x.rows, int) and isinstance(x.cols, int)
    return _size(step, int(x.rows) * int(x.cols) if are_known else f"{x.rows} * {x.cols}")


def _size(step: Step, size: int | str) -> Number:
    if isinstance(size, int):
        return literal(size)
    return step.value(size, kinds.INT, whole=polynomials.unknown(f"?{size}"))  # no variable has such a name
