"""Small sequences and random matrices. Given a seed, the numbers are those that the kernel would draw."""

from __future__ import annotations

from dmlrun.execution.loops.frame import CONTROL, GENERATOR, ROW, SEED, Unsupported
from dmlrun.execution.loops.held import SPACE, Given, Small
from dmlrun.execution.loops.integers import EXACT
from dmlrun.execution.loops.writers.step import KernelStep, number, scalar
from dmlrun.ir import polynomials
from dmlrun_generated.cells import MINUS
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.jit.loop_ir import Call, Const, Expr
from dmlrun_runtime.kernels.generators.generate import steps_of
from dmlrun_runtime.numerics.randomness import distributions

_UNSEEDED = -1
_MOST_MEMBERS = 2**32  # so that a draw of 53 bits favours none


def sequence(written: KernelStep, first: Given, last: Given, step: Given) -> Small:
    length = written.frame.fixed(polynomials.combined(MINUS, number(last).polynomial, number(first).polynomial))
    try:
        stride, count = steps_of(0.0, float(length), float(written.fixed(step)))
    except DMLError:
        raise Unsupported from None
    written.guard(Call("abs", scalar(first)) + abs(length) < EXACT.high)
    return written.mapped(count, 1, scalar(first) + ROW * stride)


def rand(
    step: KernelStep, rows: Given, cols: Given, blocksize: Given, low: Given, high: Given, sparsity: Given, seed: Given,
    pdf: Given, dialect: str,
) -> Small:  # fmt: skip
    frame, distribution = step.frame, distributions.BY_NAME.get(pdf.lower()) if isinstance(pdf, str) else None
    is_uniform, given = distribution is distributions.UNIFORM, number(seed).truncated().value
    if not (is_uniform or distribution is distributions.NORMAL) or step.fixed(sparsity) != 1:
        raise Unsupported
    result, bounds = frame.new_matrix(step.fixed(rows), step.fixed(cols)), (scalar(low), scalar(high))
    if max(result.shape) > step.fixed(blocksize):
        raise Unsupported
    state = frame.named(0)
    with frame.when(bounds[0].ne(bounds[1]) if is_uniform else Const(True)):  # a constant takes no seed
        with frame.when(given.eq(_UNSEEDED)):
            if not isinstance(given, Const) or given.value == _UNSEEDED:
                step.draw_seed()
            frame.set(state, _of_block(CONTROL[SEED]) if step.settings.is_seeded else Call("any_seed", CONTROL, SEED))
        with frame.otherwise():
            frame.set(state, _of_block(given))
    arguments = SPACE, result.offset, result.cells, state, int(dialect != "2.0")
    frame.add(Call("draw_uniform", *arguments, *bounds) if is_uniform else Call("draw_normal", *arguments))
    return result


def sample(step: KernelStep, population: Given, size: Given, replace: Given, seed: Given) -> Small:
    count, members = step.fixed(size), number(population).truncated().value
    if step.settings.is_seeded or step.fixed(seed) != _UNSEEDED or number(replace).kinds != kinds.BOOL:
        raise Unsupported
    if count > 1 and not step.fixed(replace):
        raise Unsupported
    result = step.frame.new_matrix(count, 1)
    step.guard((members >= 1) & (members < _MOST_MEMBERS))
    step.draw_seed()
    step.frame.call("draw_uniform", SPACE, result.offset, count, Call("any_seed", CONTROL, SEED), 0, 0.0, 1.0)
    return step.mapped(count, 1, Call("floor", result.at(ROW, 0) * members) + 1.0)


def _of_block(seed: Expr) -> Expr:
    return Call("block_seed", seed, Call("cells_from", CONTROL, GENERATOR))
