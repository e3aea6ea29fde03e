"""Reads and writes of a cell, or of a range whose size is the same in every iteration."""

from __future__ import annotations

from dmlrun.execution.loops.frame import COL, ROW, Given, Large, Small, TaggedNumber, Unsupported
from dmlrun.execution.loops.writers.step import KernelStep, Update, matrix, number, scalar, small
from dmlrun.ir import polynomials
from dmlrun_generated.cells import MINUS
from dmlrun_runtime.jit.loop_ir import Call, Expr


def read_cell(step: KernelStep, x: Given, row: Given, col: Given) -> TaggedNumber:
    x = matrix(x)
    return step.value(x.at(_start(step, row, 1, x.rows), _start(step, col, 1, x.cols)))


def read(step: KernelStep, x: Given, first_row: Given, last_row: Given, first_col: Given, last_col: Given) -> Small:
    rows, cols, x = _count(step, first_row, last_row), _count(step, first_col, last_col), matrix(x)
    row, col = _start(step, first_row, rows, x.rows), _start(step, first_col, cols, x.cols)
    return step.mapped(rows, cols, x.at(row + ROW, col + COL))


def write_cell(step: KernelStep, x: Given, value: Given, row: Given, col: Given) -> Update:
    return write(step, x, value, row, row, col, col)


def write(
    step: KernelStep, x: Given, value: Given, first_row: Given, last_row: Given, first_col: Given, last_col: Given
) -> Update:
    rows, cols, x = _count(step, first_row, last_row), _count(step, first_col, last_col), matrix(x)
    source = value if isinstance(value, TaggedNumber) else small(value)
    if (rows, cols) != ((1, 1) if isinstance(source, TaggedNumber) else source.shape):
        raise Unsupported
    row, col = _start(step, first_row, rows, x.rows), _start(step, first_col, cols, x.cols)

    def write_to(target: Small | Large) -> None:
        if isinstance(source, TaggedNumber):
            step.frame.set(target.at(row, col), source.value)
            return
        with step.frame.each_cell(rows, cols):
            step.frame.set(target.at(row + ROW, col + COL), source.at(ROW, COL))

    return Update(x, write_to)


def _count(step: KernelStep, first: Given, last: Given) -> int:
    if first == last:
        return 1
    return step.frame.fixed(polynomials.combined(MINUS, number(last).polynomial, number(first).polynomial)) + 1


def _start(step: KernelStep, index: Given, count: int, size: int | Expr) -> Expr:
    """The position from 0 of a range that lies inside `size`."""
    name, value = step.frame.fresh("i"), scalar(index)
    if not (isinstance(index, TaggedNumber) and index.polynomial):
        value = Call("truncate", value)
    step.frame.set(name, Call("int", value) - 1)
    step.guard((value >= 1.0) & (value <= size - (count - 1)))
    return name
