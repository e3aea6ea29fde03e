"""What the linker adds to a program that asks for lineage. No other program loads this module."""

from __future__ import annotations

from collections.abc import Callable

from dmlrun.execution.lineage.tracer import finish_step, start_step
from dmlrun.execution.link.code import Code
from dmlrun.ir import plan, selection
from dmlrun.ir.dataflow import inputs_of, outputs_of
from dmlrun_runtime.core import kinds

_LITERAL = kinds.INT | kinds.BOOL | kinds.STR  # these enter a trace as their values


def write_traced(code: Code, step: plan.Step, write_call: Callable[[], None]) -> None:
    """Looks up the operands' traces before the kernel, which may write to one, and gives its results theirs."""
    given = selection.given_by(inputs_of(step.instruction, step.kinds), step.kinds)
    results = selection.result_kinds(step.instruction.op, given)
    if all(kinds.within(each, _LITERAL) for each in results):
        write_call()
        return
    targets = [code.local(output.name) for output in outputs_of(step.instruction)[: len(results)]]
    code.line(f"made = {code.call(start_step, code.constant(step), *map(code.local, step.kinds))}")
    write_call()
    if targets:
        code.line(f"{', '.join(targets)}, = {code.call(finish_step, 'made', *targets)}")
