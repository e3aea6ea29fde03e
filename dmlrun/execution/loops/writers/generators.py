"""Small random matrices, with the numbers that the kernel would draw."""

from __future__ import annotations

from dmlrun.execution.loops.frame import CONTROL, GENERATOR, SEED, Unsupported
from dmlrun.execution.loops.held import SPACE, Given, Small
from dmlrun.execution.loops.writers.step import KernelStep, number, scalar
from dmlrun_runtime.jit.loop_ir import Call, Const, Expr
from dmlrun_runtime.numerics.randomness import distributions

_UNSEEDED = -1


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


def _of_block(seed: Expr) -> Expr:
    return Call("block_seed", seed, Call("cells_from", CONTROL, GENERATOR))
