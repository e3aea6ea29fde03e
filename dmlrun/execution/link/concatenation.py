"""Writes a chain of string concatenations as one line, which extends its first operand in place where it can.

CPython resizes the string of `s += t` if the local `s` holds the only reference, so a loop of these takes linear time.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from dmlrun.execution.link.code import Code
from dmlrun.execution.link.kernel_calls import expression_of
from dmlrun.ir import plan, selection
from dmlrun.ir.dataflow import Constant, Single, Variable, kinds_of
from dmlrun_generated.cells import PLUS
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.text import scalar_text

_LONGEST_CHAIN = 64


def concatenates(item: plan.Item) -> bool:
    """Whether it is a step that adds a string and a scalar."""
    if not (isinstance(item, plan.Step) and PLUS in map(selection.scalar_cell_op, item.op.kernels)):
        return False
    have = [kind for _, kind in _operands(item)]
    is_plain = all(isinstance(source, Variable | Constant) for source, _ in _operands(item))
    return len(have) == 2 and is_plain and kinds.STR in have and kinds.within(have[0] | have[1], kinds.SCALAR)


def chain_at(body: plan.Body, at: int) -> list[plan.Step]:
    """Returns the concatenations from `at` on, of which each takes over the result of the one before."""
    chain: list[plan.Step] = []
    for step in body[at : at + _LONGEST_CHAIN]:
        if not (isinstance(step, plan.Step) and concatenates(step)):
            break
        (left, _), (right, _) = _operands(step)
        if chain and not (left == Variable(chain[-1].outputs[0]) != right and chain[-1].outputs[0] in step.last_use):
            break
        chain.append(step)
    return chain


def write_chain(code: Code, chain: Sequence[plan.Step]) -> None:
    (first, kind), *_ = _operands(chain[0])
    rest = [operand for step in chain for operand in [*_operands(step)][1:]]
    (output,) = chain[-1].outputs
    target, others = code.local(output), [source for source, _ in rest]
    is_spent = isinstance(first, Variable) and kind == kinds.STR and first.name in chain[0].last_use
    if not is_spent or first in others or Variable(output) in others:
        code.line(f"{target} = {_text(code, [(first, kind), *rest])}")
        return
    if (start := expression_of(code, first)) != target:
        code.line(f"{target}, {start} = {start}, None")
    code.line(f"{target} += {_text(code, rest)}")


def _operands(step: plan.Step) -> Iterator[tuple[Single, kinds.Kinds]]:
    for source in map(step.sources.get, ("left", "right")):
        if source is not None and not isinstance(source, list | dict):
            yield source, kinds_of(source, step.kinds)[0]


def _text(code: Code, operands: Sequence[tuple[Single, kinds.Kinds]]) -> str:
    """Returns an f-string of names alone. Python formats an integer as DML does."""
    fields = (
        text if kinds.within(kind, kinds.STR | kinds.INT) else code.call(scalar_text, text)
        for text, kind in ((expression_of(code, source), kind) for source, kind in operands)
    )
    return f"f'{''.join('{' + field + '}' for field in fields)}'"
