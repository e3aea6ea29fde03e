"""Finds whether the iterations of a compiled `for` can run on several threads, with the very same answer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dmlrun.execution.loops.frame import Access, LoopFrame
from dmlrun.execution.loops.held import Held, Large, Small, TaggedNumber
from dmlrun.execution.loops.usage import Region
from dmlrun.ir import plan, polynomials, selection
from dmlrun.ir.dataflow import Constant, Variable, singles
from dmlrun.ir.polynomials import Polynomial
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.cell_op import CellOp


class Independence(NamedTuple):
    """The variables that pass from one iteration to the next."""

    folded: dict[str, CellOp]  # numbers that are only added to, or only made more extreme
    divided: list[str]  # matrices of which each iteration has a row, or each a column, to itself


def independence(
    region: Region, frame: LoopFrame, inputs: Mapping[str, Held], counter: Polynomial | None
) -> Independence | None:
    if not isinstance(region.code, plan.For) or not counter:
        return None
    found = Independence({}, [])
    for name in filter(region.usage.assigned.__contains__, inputs):
        held = frame.variables[name]
        if isinstance(held, Small | Large) and _is_divided(frame.accesses[held], counter):
            found.divided.append(name)
        elif isinstance(held, TaggedNumber) and (op := _fold_of(name, region.code.body)):
            if is_sum(op) and held.kinds != kinds.INT:
                return None  # a sum of doubles depends on its order
            found.folded[name] = op
        else:
            return None
    # Integers round beyond 2^53, and the loop then starts again on one thread. A count never gets there.
    may_start_again = not any(isinstance(frame.variables[name], Large) for name in found.divided)
    sums = {name for name, op in found.folded.items() if is_sum(op)}
    steps = (step for step in plan.steps(region.code.body) if sums.intersection(step.outputs))
    return found if may_start_again or all(map(_counts, steps)) else None


def _counts(step: plan.Step) -> bool:
    return any(source in (Constant(1), Constant(-1)) for source in step.sources.values())


def is_sum(op: CellOp) -> bool:
    return op.array is np.add


def _is_divided(accesses: list[Access], counter: Polynomial) -> bool:
    for first, *others in zip(*accesses, strict=True):
        shift = None if first is None else polynomials.minus(first, counter)
        if shift is not None and polynomials.as_constant(shift) is not None and all(each == first for each in others):
            return True
    return False


def _fold_of(name: str, body: plan.Body) -> CellOp | None:
    """Gives the operator, if the variable appears only as in `name = name + x`."""
    found: list[CellOp | None] = []
    for item in plan.items(body):
        if isinstance(item, plan.Step):
            if item.op.link != "remove" and name in (*item.kinds, *item.outputs):
                found.append(_folding(name, item))
        elif isinstance(item, plan.For):
            found += [None] * (name in (item.variable, *(bound.name for bound in item.bounds)))
        else:
            tests = [item.test] if isinstance(item, plan.While) else [test for test, _ in item.branches]
            found += [None] * any(test.value.name == name for test in tests)
    return found[0] if found and all(op is found[0] for op in found) else None


def _folding(name: str, step: plan.Step) -> CellOp | None:
    reads = [each for source in step.sources.values() for each in singles(source)].count(Variable(name))
    if step.op.link != "kernel" or step.outputs != [name] or reads != 1:
        return None
    op = next(filter(None, map(selection.scalar_cell_op, step.candidates())), None)
    return op if op and op.array in (np.add, np.minimum, np.maximum) else None
