"""Cell operators, aggregates and reorganisations of small matrices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from dmlrun.execution.loops.frame import COL, ROW, K, Unsupported
from dmlrun.execution.loops.held import SPACE, Given, Large, Size, Small, TaggedNumber, Window
from dmlrun.execution.loops.writers.step import KernelStep, bounded, scalar, small, square
from dmlrun_runtime.core.aggregate_op import MAX, MEAN, MIN, PROD, SUM, VAR, AggregateOp
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.shapes import Shape, Unknown, broadcast
from dmlrun_runtime.jit.loop_ir import Call, Expr, Name, lifted, select
from dmlrun_runtime.jit.reader import formula
from dmlrun_runtime.jit.two_sum import SHORT_ROW

_STEPS = {PROD: "{0} * {1}", MIN: "minimum({0}, {1})", MAX: "maximum({0}, {1})"}
_MOST_FOLDED = 2**17  # cells


def cells(step: KernelStep, op: CellOp, **operands: Given) -> Small | Window:
    if any(isinstance(x, Window) for x in operands.values()):
        return _cells_of_windows(step, op, [*operands.values()])
    shapes = [Shape(*small(x).shape) for x in operands.values() if not isinstance(x, TaggedNumber)]
    try:
        shape = broadcast(shapes, left_decides=op.arity == 2)
    except Unknown:
        raise Unsupported from None
    if shape is None:
        raise Unsupported

    def cell(of: Callable[[Small], Expr]) -> Expr:
        values = (of(x) if isinstance(x, Small) and x.cells > 1 else scalar(x) for x in operands.values())
        return formula(op.formula, *values)

    if any(each.cells not in (1, shape.cells) for each in shapes):
        return step.mapped(shape.rows, shape.cols, cell(lambda x: x.at(ROW, COL)))
    step.frame.fill(result := step.frame.new_matrix(shape.rows, shape.cols), cell)
    return result


def fold(step: KernelStep, op: CellOp, inputs: Sequence[Given]) -> Small:
    """The largest goes first, as in the kernel."""
    first, *others = sorted(inputs, key=lambda x: 0 if isinstance(x, TaggedNumber) else -small(x).cells)
    return reduce(lambda left, right: small(cells(step, op, left=left, right=right)), others, step.copied(small(first)))


def _cells_of_windows(step: KernelStep, op: CellOp, operands: Sequence[Given]) -> Small | Window:
    """Sizes that turn out to differ are for the kernel to broadcast, or to refuse."""
    matrices, limits = zip(*(bounded(x) for x in operands if not isinstance(x, TaggedNumber)), strict=True)
    sizes: list[Size] = []
    for first, *others in ([x.rows for x in matrices], [x.cols for x in matrices]):
        if isinstance(first, int) and any(isinstance(size, int) and size != first for size in others):
            raise Unsupported
        for size in others:
            step.guard(lifted(size).eq(first))
        sizes.append(next((size for size in (first, *others) if not isinstance(size, int)), first))
    result = step.ranged(sizes[0], sizes[1], [*map(max, zip(*limits, strict=True))])
    values = (x.double if isinstance(x, TaggedNumber) else bounded(x)[0].at(ROW, COL) for x in operands)
    with step.frame.each_cell(*sizes):
        step.frame.set(result.at(ROW, COL), formula(op.formula, *values))
    return result


def replace(step: KernelStep, target: Given, pattern: Given, replacement: Given) -> Small:
    x, old, new = small(target), scalar(pattern), scalar(replacement)
    cell = x.at(ROW, COL)
    return step.mapped(*x.shape, select((cell.eq(old) | (cell.ne(cell) & old.ne(old))) & old.ne(new), new, cell))


def reverse(step: KernelStep, x: Given) -> Small:
    x = small(x)
    return step.mapped(*x.shape, x.at(x.rows - 1 - ROW, COL))


def same(step: KernelStep, x: Given) -> Small:
    return step.copied(small(x))


def fill(step: KernelStep, value: Given, rows: Given, cols: Given) -> Small:
    return step.mapped(step.fixed(rows), step.fixed(cols), scalar(value))


def from_scalar(step: KernelStep, x: Given) -> Small:
    return step.mapped(1, 1, scalar(x))


def transpose(step: KernelStep, x: Given) -> Small | Window:
    x, most = bounded(x)
    result = step.ranged(x.cols, x.rows, most[::-1])
    with step.frame.each_cell(x.cols, x.rows):
        step.frame.set(result.at(ROW, COL), x.at(COL, ROW))
    return result


def diagonal(step: KernelStep, x: Given) -> Small:
    x = small(x)
    if x.cols == 1:
        return step.mapped(x.rows, x.rows, select(ROW.eq(COL), x.at(ROW, 0), 0.0))
    return step.mapped(square(x).rows, 1, x.at(ROW, ROW))


def reshape(step: KernelStep, x: Given, rows: Given, cols: Given, by_row: Given) -> Small:
    x = small(x)
    view = Small(x.offset, step.fixed(rows), step.fixed(cols))
    if view.cells != x.cells or not step.fixed(by_row):
        raise Unsupported
    return step.copied(view)


def bind(step: KernelStep, inputs: Sequence[Given], by_column: bool) -> Small:
    parts = [*map(small, inputs)]
    across = {part.rows if by_column else part.cols for part in parts}
    lengths = [part.cols if by_column else part.rows for part in parts]
    if len(across) != 1:
        raise Unsupported
    sizes = (across.pop(), sum(lengths))
    result, start = step.frame.new_matrix(*(sizes if by_column else sizes[::-1])), 0
    for part, length in zip(parts, lengths, strict=True):
        with step.frame.each_cell(*part.shape):
            place = (ROW, start + COL) if by_column else (start + ROW, COL)
            step.frame.set(result.at(*place), part.at(ROW, COL))
        start += length
    return result


def aggregate(step: KernelStep, op: AggregateOp, x: Given) -> TaggedNumber | Small:
    frame, reducer, squares = step.frame, op.fold.reducer, op.fold.power == 2
    if reducer not in (SUM, MEAN, VAR, PROD, MIN, MAX):
        raise Unsupported
    if op.fold.term and not squares:
        x = cells(step, op.fold.term, x=x)
    if isinstance(x, Large | Window) and op.direction == "all":
        if step.may_ask:  # a kernel has threads
            if isinstance(size := x.rows * x.cols, int) and size > _MOST_FOLDED:
                raise Unsupported
            step.guard(lifted(size) <= _MOST_FOLDED)
        return step.value(_finished(op, _folded(op, x.block(), x.rows, x.cols)))
    x = small(x)
    result = frame.new_matrix(*{"all": (1, 1), "row": (x.rows, 1), "col": (1, x.cols)}[op.direction])
    count, total = x.cells // result.cells, Name("total")
    first, stride = (x.offset + COL, x.cols) if op.direction == "col" else (x.offset + ROW * x.cols, 1)
    with frame.each_cell(*result.shape):
        if reducer in _STEPS and (count <= SHORT_ROW or reducer == PROD):
            frame.set(total, op.fold.initial)
            with frame.count(K, count):
                frame.set(total, formula(_STEPS[reducer], total, SPACE[first + K * stride]))
        elif reducer not in (SUM, MEAN):
            frame.set(total, _folded(op, (SPACE, first, 0, stride), 1, count))
        elif op.direction == "row" and reducer != MEAN and count <= SHORT_ROW:
            row = Call("load", SPACE, first, count)
            frame.set(total, Call("short_sum", row * row if squares else row, count))
        else:
            frame.set(total, Call("sum_of", SPACE, first, count, stride, squares, count if reducer == MEAN else 1))
        frame.set(result.at(ROW, COL), _finished(op, total))
    return step.value(result.at(0, 0)) if op.direction == "all" else result


def _folded(op: AggregateOp, block: tuple[Size, ...], rows: Size, cols: Size) -> Expr:
    reducer, window = op.fold.reducer, (*block, rows, cols)
    if reducer in (MIN, MAX):
        return Call("window_extreme", window, reducer == MAX)
    if reducer == PROD:
        raise Unsupported
    if reducer == VAR:
        return Call("window_variance", window)
    return Call("window_sum", window, op.fold.power == 2, 0.0, rows * cols if reducer == MEAN else 1)


def _finished(op: AggregateOp, total: Expr) -> Expr:
    return formula(op.fold.finish.formula, total) if op.fold.finish else total


def trace(step: KernelStep, op: AggregateOp, x: Given) -> TaggedNumber:
    x = square(x)
    return step.value(Call("sum_of", SPACE, x.offset, x.rows, x.cols + 1, False, 1))


def accumulate(step: KernelStep, op: AggregateOp, x: Given) -> Small:
    frame, reducer, x = step.frame, op.fold.reducer, small(x)
    if reducer not in (SUM, *_STEPS):
        raise Unsupported
    result, total, lost, down = frame.new_matrix(*x.shape), Name("total"), Name("lost"), op.direction == "col"
    with frame.count(*((COL, x.cols) if down else (ROW, x.rows))):
        frame.set((total, lost), (op.fold.initial, 0.0))
        with frame.count(*((ROW, x.rows) if down else (COL, x.cols))):
            if reducer == SUM:
                frame.set((total, lost), Call("add_exactly", total, lost, x.at(ROW, COL)))
            else:
                frame.set(total, formula(_STEPS[reducer], total, x.at(ROW, COL)))
            frame.set(result.at(ROW, COL), Call("rounded", total, lost, 1) if reducer == SUM else total)
    return result


def row_index(step: KernelStep, op: AggregateOp, x: Given) -> Small:
    x, sign = small(x), 1.0 if op.fold.initial < 0 else -1.0
    return step.mapped(x.rows, 1, Call("last_largest", SPACE, x.offset + ROW * x.cols, x.cols, sign))
