"""Products of small matrices, and the solutions of small systems."""

from __future__ import annotations

from dmlrun.execution.loops.frame import COL, ROW, K, Unsupported
from dmlrun.execution.loops.held import SPACE, Given, Small, Window, literal
from dmlrun.execution.loops.writers.matrices import transpose
from dmlrun.execution.loops.writers.step import KernelStep, bounded, small, square
from dmlrun_runtime.jit.loop_ir import Call, Name, lifted
from dmlrun_runtime.jit.reader import formula
from dmlrun_runtime.kernels.matmul.products import BETWEEN

_MOST_MULTIPLICATIONS = 2**16  # of a product; above this, BLAS is faster even with Python's overhead
_MOST_IN_TURN = 2**14  # likewise, where they are done one at a time
_LARGEST_SYSTEM = 32


def multiply(
    step: KernelStep, left: Given, right: Given, transpose_left: Given = None, transpose_right: Given = None
) -> Small | Window:
    flip_left, flip_right = (bool(flag and step.fixed(flag)) for flag in (transpose_left, transpose_right))
    if isinstance(left, Window) or isinstance(right, Window):
        flipped = (transpose(step, x) if flips else x for x, flips in ((left, flip_left), (right, flip_right)))
        return _of_windows(step, *flipped)
    a, b = small(transpose(step, left) if flip_left else left), small(right)
    inner, cols = (b.cols, b.rows) if flip_right else b.shape
    if a.cols != inner or (a.rows * inner * cols > _MOST_MULTIPLICATIONS and min(a.rows, cols) > 1):
        raise Unsupported
    result = step.frame.new_matrix(a.rows, cols)
    how = "times_transposed" if flip_right or cols == 1 else "times"
    step.frame.call(how, SPACE, result.offset, a.offset, b.offset, a.rows, inner, cols)
    return result


def _of_windows(step: KernelStep, left: Given, right: Given) -> Small | Window:
    frame, (a, most_of_a), (b, most_of_b), total = step.frame, bounded(left), bounded(right), Name("total")
    result = step.ranged(a.rows, b.cols, (most_of_a[0], most_of_b[1]))
    step.guard(lifted(a.cols).eq(b.rows) & (lifted(a.rows * a.cols * b.cols) <= _MOST_IN_TURN))
    with frame.each_cell(a.rows, b.cols):
        frame.set(total, 0.0)
        with frame.count(K, a.cols):
            frame.set(total, total + a.at(ROW, K) * b.at(K, COL))
        frame.set(result.at(ROW, COL), total)
    return result


def self_product(step: KernelStep, x: Given, side: str) -> Small | Window:
    return multiply(step, x, x, literal(side == "LEFT"), literal(side != "LEFT"))


def chain(step: KernelStep, x: Given, v: Given, kind: str, w: Given = None) -> Small | Window:
    inner = small(multiply(step, x, v))
    if w is not None:
        w = small(w)
        if w.shape != inner.shape:
            raise Unsupported
        inner = step.mapped(inner.rows, inner.cols, formula(BETWEEN[kind], inner.at(ROW, COL), w.at(ROW, COL)))
    return multiply(step, x, inner, literal(True))


def solve(step: KernelStep, left: Given, right: Given) -> Small:
    left, right = square(left), small(right)
    if left.rows > _LARGEST_SYSTEM or right.rows != left.rows:
        raise Unsupported
    a, b = step.copied(left), step.copied(right)
    step.guard(Call("eliminate", SPACE, a.offset, b.offset, a.rows, b.cols))
    return b


def inverse(step: KernelStep, x: Given) -> Small:
    return solve(step, x, step.mapped(*square(x).shape, ROW.eq(COL)))
