"""Reads and writes of a cell or of a range. A small range of a fixed size is copied, and any other is a window."""

from __future__ import annotations

from dmlrun.execution.loops import recurrences
from dmlrun.execution.loops.frame import COL, MOST_CELLS, ROW, K, Unsupported
from dmlrun.execution.loops.held import (
    SPACE,
    Given,
    Growing,
    HeldMatrix,
    Large,
    Size,
    Small,
    SparseRows,
    TaggedNumber,
    Window,
)
from dmlrun.execution.loops.integers import all_of
from dmlrun.execution.loops.writers.step import KernelStep, Update, matrix, number, scalar
from dmlrun.ir import polynomials
from dmlrun_generated.cells import MINUS
from dmlrun_runtime.jit.formulas import HALF_ULP_OF_ONE
from dmlrun_runtime.jit.loop_ir import Call, Expr, lifted
from dmlrun_runtime.jit.primitives import LANES

_ROWS_AHEAD, _MOST_PREFETCHED = 8, 256
_MOST_SPARSE_ROWS = 64  # of a range, as each takes a search


def read_cell(step: KernelStep, x: Given, row: Given, col: Given) -> TaggedNumber:
    if isinstance(x, Growing):
        return step.value(_read_tail(step, x, row, row, col, col).at(0, 0))
    x = matrix(x)
    cell = step.value(x.at(*_range(step, x, row, row, col, col)[:2]))
    recurrences.note_read(step.frame, cell.value, x, *step.accesses[x])
    return cell


def read(
    step: KernelStep, x: Given, first_row: Given, last_row: Given, first_col: Given, last_col: Given
) -> Small | Window:
    if isinstance(x, Growing):
        return _read_tail(step, x, first_row, last_row, first_col, last_col)
    row, col, rows, cols = _range(step, x := matrix(x), first_row, last_row, first_col, last_col)
    if isinstance(rows, int) and isinstance(cols, int) and rows * cols <= MOST_CELLS:
        if isinstance(x, Large) and x.along == 1 and rows == 1 and LANES <= cols <= _MOST_PREFETCHED:
            array, position, *_ = x.block(row + _ROWS_AHEAD, col)  # a loop mostly walks down the rows
            with step.frame.count(K, 0, cols, LANES):
                step.frame.call("prefetch", array, position + K)
        if not isinstance(x, SparseRows):
            return step.mapped(rows, cols, x.at(row + ROW, col + COL))
        if rows <= _MOST_SPARSE_ROWS:
            result = step.mapped(rows, cols, lifted(0.0))
            step.frame.call("scatter_rows", SPACE, result.offset, x.arrays, row, col, rows, cols)
            return result
    if isinstance(x, SparseRows):
        raise Unsupported
    return (
        Window(x.of, x.row + row, x.col + col, rows, cols) if isinstance(x, Window) else Window(x, row, col, rows, cols)
    )


def _read_tail(step: KernelStep, x: Growing, *bounds: Given) -> Small:
    """Reads among the last rows or columns of a matrix that grows. Python reads any that are earlier."""
    if not (tail := x.tail):
        raise Unsupported
    length = step.frame.named(Call("int", SPACE[x.cols if x.by_column else x.rows]))
    whole = Window(tail, 0, 0, tail.cols, length) if x.by_column else Window(tail, 0, 0, length, tail.cols)
    row, col, rows, cols = _range(step, whole, *bounds)
    if not (isinstance(rows, int) and isinstance(cols, int)):
        raise Unsupported
    line = step.frame.named((col if x.by_column else row) - length + Call("int", SPACE[x.staged]))
    step.guard(line >= 0)
    return step.mapped(rows, cols, tail.at(line + COL, row + ROW) if x.by_column else tail.at(line + ROW, col + COL))


def write_cell(step: KernelStep, x: Given, value: Given, row: Given, col: Given) -> Update:
    return write(step, x, value, row, row, col, col)


def write(
    step: KernelStep, x: Given, value: Given, first_row: Given, last_row: Given, first_col: Given, last_col: Given
) -> Update:
    if not isinstance(x, Small | Large) or not isinstance(value, TaggedNumber | Small | Window):
        raise Unsupported
    row, col, rows, cols = _range(step, x, first_row, last_row, first_col, last_col)
    for size, wanted in zip((rows, cols), (1, 1) if isinstance(value, TaggedNumber) else value[-2:], strict=True):
        if not (isinstance(size, int) and size == wanted):
            step.require(lifted(size).eq(wanted))

    def write_to(target: Small | Large) -> None:
        if isinstance(value, TaggedNumber):
            step.frame.set(target.at(row, col), recurrences.shortened(step.frame, value, x, *step.accesses[x]))
            return
        with step.frame.each_cell(rows, cols):
            step.frame.set(target.at(row + ROW, col + COL), value.at(ROW, COL))

    return Update(x, write_to)


def _range(
    step: KernelStep, x: HeldMatrix, first_row: Given, last_row: Given, first_col: Given, last_col: Given
) -> tuple[Expr, Expr, Size, Size]:
    """Gives the corner from 0 and the sizes of a range, which must lie inside the matrix."""
    tests: list[Expr] = []
    row, rows = _extent(step, first_row, last_row, x.rows, tests)
    col, cols = _extent(step, first_col, last_col, x.cols, tests)
    if tests:
        step.require(all_of(tests))
    one_row, one_col = (
        getattr(at, "polynomial", None) if size == 1 else None for at, size in ((first_row, rows), (first_col, cols))
    )
    step.accesses[x] = [(one_row, one_col)]
    return row, col, rows, cols


def _extent(step: KernelStep, first: Given, last: Given, size: Size, tests: list[Expr]) -> tuple[Expr, Size]:
    frame = step.frame
    start = _position(step, first, size, tests)
    if first == last:
        return start, 1
    end = _position(step, last, size, tests)
    difference = polynomials.combined(MINUS, number(last).polynomial, number(first).polynomial)
    if frame.is_fixed(difference) and (count := frame.fixed(difference) + 1) > 0:
        return start, count
    tests.append(start <= end)
    return start, frame.named(end - start + 1)


def _position(step: KernelStep, index: Given, size: Size, tests: list[Expr]) -> Expr:
    """Gives the position from 0, and adds the tests that its bounds leave open."""
    bounds = index.bounds if isinstance(index, TaggedNumber) else None
    value = number(index).truncated().value if bounds else scalar(index) + HALF_ULP_OF_ONE
    if not bounds or bounds.low < 1:
        tests.append(value >= 1)
    if not (bounds and isinstance(size, int) and bounds.high <= size):
        tests.append(value < size + 1)
    return step.frame.named(Call("int", value) - 1)
