"""Cell operators, aggregates and reorganisations of small matrices."""

from __future__ import annotations

from collections.abc import Sequence

from dmlrun.execution.loops.frame import Given, Number, Small, Unsupported
from dmlrun.execution.loops.writers.step import Step, scalar_text, small, square
from dmlrun_runtime.core.aggregate_op import AggregateOp
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.shapes import Shape, Unknown, broadcast
from dmlrun_runtime.jit.two_sum import SHORT_ROW

_FOLDS = {"PROD": "total * y", "MIN": "minimum(total, y)", "MAX": "maximum(total, y)"}


def cells(step: Step, op: CellOp, **operands: Given) -> Small:
    shapes = [Shape(*small(x).shape) for x in operands.values() if not isinstance(x, Number)]
    try:
        shape = broadcast(shapes, left_decides=op.arity == 2)
    except Unknown:
        raise Unsupported from None
    if op.formula is None or shape is None:
        raise Unsupported
    texts = (x.text if isinstance(x, Number) else small(x).at("r", "c") for x in operands.values())
    return step.mapped(shape.rows, shape.cols, op.formula.format(*texts))


def same(step: Step, x: Given) -> Small:
    return step.copied(small(x))


def fill(step: Step, value: Given, rows: Given, cols: Given) -> Small:
    return step.mapped(step.fixed(rows), step.fixed(cols), scalar_text(value))


def from_scalar(step: Step, x: Given) -> Small:
    return step.mapped(1, 1, scalar_text(x))


def transpose(step: Step, x: Given) -> Small:
    x = small(x)
    return step.mapped(x.cols, x.rows, x.at("c", "r"))


def diagonal(step: Step, x: Given) -> Small:
    x = small(x)
    if x.cols == 1:
        return step.mapped(x.rows, x.rows, f"{x.at('r', 0)} if r == c else 0.0")
    return step.mapped(square(x).rows, 1, x.at("r", "r"))


def reshape(step: Step, x: Given, rows: Given, cols: Given, by_row: Given) -> Small:
    x = small(x)
    view = Small(x.offset, step.fixed(rows), step.fixed(cols))
    if view.cells != x.cells or not step.fixed(by_row):
        raise Unsupported
    return step.copied(view)


def bind(step: Step, inputs: Sequence[Given], by_column: bool) -> Small:
    parts = [*map(small, inputs)]
    across = {part.rows if by_column else part.cols for part in parts}
    lengths = [part.cols if by_column else part.rows for part in parts]
    if len(across) != 1:
        raise Unsupported
    sizes = (across.pop(), sum(lengths))
    result, start = step.frame.new_matrix(*(sizes if by_column else sizes[::-1])), 0
    for part, length in zip(parts, lengths, strict=True):
        with step.frame.each_cell(*part.shape):
            place = ("r", f"({start} + c)") if by_column else (f"({start} + r)", "c")
            step.frame.line(f"{result.at(*place)} = {part.at('r', 'c')}")
        start += length
    return result


def aggregate(step: Step, op: AggregateOp, x: Given) -> Number | Small:
    frame, function, squares, x = step.frame, op.fold.reducer, op.fold.power == 2, small(x)
    if function not in ("SUM", "MEAN", *_FOLDS) or not all(each.formula for each in op.fold.formulas):
        raise Unsupported
    if op.fold.term and not squares:
        x = cells(step, op.fold.term, x=x)
    result = frame.new_matrix(*{"all": (1, 1), "row": (x.rows, 1), "col": (1, x.cols)}[op.direction])
    count = x.cells // result.cells
    first, stride = (f"{x.offset} + c", x.cols) if op.direction == "col" else (f"{x.offset} + r * {x.cols}", 1)
    with frame.each_cell(*result.shape):
        if function in _FOLDS:
            frame.line(f"total = {op.fold.initial}")
            with frame.block(f"for k in range({count})"):
                frame.line(f"y = space[{first} + k * {stride}]")
                frame.line(f"total = {_FOLDS[function]}")
        elif op.direction == "row" and function != "MEAN" and count <= SHORT_ROW:
            row = f"load(space, {first}, {count})"
            frame.line(f"total = short_sum({f'{row} * {row}' if squares else row}, {count})")
        else:
            divisor = count if function == "MEAN" else 1
            frame.line(f"total = sum_of(space, {first}, {count}, {stride}, {squares}, {divisor})")
        finish = str(op.fold.finish.formula) if op.fold.finish else "{0}"
        frame.line(f"{result.at('r', 'c')} = {finish.format('total')}")
    return step.value(result.at(0, 0)) if op.direction == "all" else result


def row_index(step: Step, op: AggregateOp, x: Given) -> Small:
    x, sign = small(x), 1.0 if op.fold.initial < 0 else -1.0
    return step.mapped(x.rows, 1, f"last_largest(space, {x.offset} + r * {x.cols}, {x.cols}, {sign})")
