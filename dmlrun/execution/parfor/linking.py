"""Writes the Python for a parfor: the plain loop over one chunk of iterations at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from dmlrun.execution.link import support
from dmlrun.execution.link.code import Code, LoopSign, Origin
from dmlrun.execution.link.context import LinkContext
from dmlrun.execution.link.kernel_calls import expression_of
from dmlrun.execution.link.owning import Flags
from dmlrun.execution.loops.hot import HotLoop
from dmlrun.execution.loops.usage import CELL_STEP, Find, Usage, callee_of, repeated, step_cost
from dmlrun.execution.parfor.loops import ParforLoop
from dmlrun.execution.parfor.scheduler import ParforPolicy
from dmlrun.execution.parfor.sharing import Job
from dmlrun.ir import plan
from dmlrun.ir.dataflow import operand_source
from dmlrun.ir.graph import updates_in_place
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.ownership import lend
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.instructions.operands import variable_operand


def write_parfor(
    code: Code, flags: Flags, item: plan.For, write_plain: Callable[[plan.For], HotLoop | None], linker: LinkContext
) -> None:
    parallel = item.parallel
    assert parallel is not None
    code.origin = Origin(item.place)
    run, chunk, span = code.scratch(), code.scratch(), code.scratch()
    if parallel.is_worker:
        tasks, *inputs = map(code.local, parallel.inputs)
        code.line(f"{run} = {tasks}")
        for local in inputs:
            code.line(f"if {local} is None: del {local}")
    else:
        loop = _loop(item, parallel, linker)
        bounds = (expression_of(code, operand_source(bound)) for bound in item.bounds)
        code.line(f"{span} = {code.call(support.loop_range, *bounds)}")
        code.line(f"{run} = {code.call(loop.start, span)}")
    saved = dict(zip(parallel.restored, _captured(code, parallel.restored), strict=True))
    for copy in saved.values():
        code.line(code.call(lend, copy))
    ends = [f"_{chunk}{end}" for end in ("first", "last", "step")]
    counter = code.local(item.variable)

    def position(variables: Mapping[str, Any]) -> int | None:
        shared = getattr(variables.get(run), "position", None)
        return next((each for each in (shared, variables.get(counter)) if type(each) is int), None)

    with code.inside(LoopSign(item.place, "parfor", span, position)), code.block(f"for {chunk} in {run}"):
        _restore(code, {name: saved[name] for name in parallel.reset})
        if parallel.worker:
            with code.block(f"if {chunk} is None"):
                _hand_over(code, flags, item, parallel, run)
                code.line("continue")
        code.line(f"{', '.join(map(code.local, ends))} = {chunk}")
        hot = write_plain(item._replace(bounds=tuple(variable_operand(end, kinds.INT) for end in ends), parallel=None))
    if not parallel.is_worker:
        loop.hot = hot
    code.origin = Origin(item.place)
    _restore(code, saved)
    code.line("".join(f"{each} = " for each in (run, *saved.values())) + "None")


def _loop(item: plan.For, parallel: plan.Parallel, linker: LinkContext) -> ParforLoop:
    define = linker.link_now

    @cache
    def job() -> Job:
        assert parallel.worker is not None
        function, merges, sums = parallel.worker()
        targets = [parallel.results.index(merge.results[0].name) for merge in merges]
        return Job(define(function, False), [define(merge, True) for merge in merges], targets, sums)

    steps = [*plan.steps(item.body)]
    return ParforLoop(
        job if parallel.worker and (ParforPolicy.mode != "auto" or not _is_all_merging(item.body, parallel)) else None,
        parallel.most_workers,
        measured_sums=[*map(parallel.results.index, parallel.measured_sums)],
        resets=bool(parallel.reset),
        may_draw=any(step.op.effects for step in steps),
        may_fork=linker.profile is None,  # a process would take its counts with it
        is_scalar_work=_is_scalar_work(item.body, linker.find),
    )


def _is_scalar_work(body: plan.Body, find: Find) -> bool:
    """Whether it, and each function that it calls, only reads and writes cells and works on numbers."""
    steps = [*plan.steps(repeated(body))]
    called = (plan.steps(callee_of(step, find).body) for step in steps if step.op.link == "call")
    own = (step for step in steps if step.op.link != "call")
    return all(_is_cheap(step) or _writes_a_cell(step) for step in chain(own, *called))


def _writes_a_cell(step: plan.Step) -> bool:
    return updates_in_place(step.op) and sum(not kinds.within(each, kinds.SCALAR) for each in step.kinds.values()) == 1


def _is_all_merging(body: plan.Body, parallel: plan.Parallel) -> bool:
    """Whether an inner loop writes cells of a result that cost no more to compute than to merge."""
    for inner in plan.items(body):
        if isinstance(inner, plan.For | plan.While):
            steps = [step for step in plan.steps(repeated(inner.body)) if step.last_use.isdisjoint(parallel.results)]
            is_cheap = all(map(_is_cheap, steps))
            if is_cheap and Usage(inner.body).updated.intersection(parallel.results):
                return True
    return False


def _is_cheap(step: plan.Step) -> bool:
    """Scalar arithmetic, or the read of a cell."""
    op = step.op
    return step_cost(step) <= CELL_STEP and not (op.effects or op.fusion == "aggregate" or step.parts)


def _hand_over(code: Code, flags: Flags, item: plan.For, parallel: plan.Parallel, run: str) -> None:
    """The merge writes in place to a result that its variable alone holds, unless the workers read it."""
    is_read = set(parallel.inputs).difference(parallel.unread)
    owned, sole = (
        code.scratch(),
        ["False" if name in is_read else flags.sole(name, item.body) for name in parallel.results],
    )
    code.line(f"{owned} = [{', '.join(sole)}]")
    captured = dict(zip(parallel.inputs, _captured(code, parallel.inputs), strict=True))
    inputs, results = code.scratch(), code.scratch()
    given = (code.call(_sizes_of, each) if name in parallel.unread else each for name, each in captured.items())
    code.line(f"{inputs} = [{', '.join(given)}]")
    code.line(f"{results} = [{', '.join(captured[name] for name in parallel.results)}]")
    code.line("".join(f"{each} = " for each in (*captured.values(), *map(code.local, parallel.results))) + "None")
    code.line(f"{code.local(item.variable)} = {run}.share({inputs}, {results}, {owned})")
    for at, name in enumerate(parallel.results):
        flags.set(name, f"{owned}[{at}]")
    _restore(code, dict.fromkeys(parallel.results, f"{results}.pop(0)"))
    code.line(f"{inputs} = None")


def _sizes_of(result: Value) -> Value:
    """A stand-in with the same sizes, which keeps no hold on the cells."""
    return np.broadcast_to(0.0, result.shape) if type(result) is np.ndarray else result


def _captured(code: Code, names: Iterable[str]) -> Sequence[str]:
    """Scratch locals with the values of these variables, and None for those that are not set."""
    copies = []
    for name in names:
        copies.append(code.scratch())
        code.line(f"try: {copies[-1]} = {code.local(name)}")
        code.line(f"except NameError: {copies[-1]} = None")
    return copies


def _restore(code: Code, values: dict[str, str]) -> None:
    for name, value in values.items():
        code.line(f"if ({code.local(name)} := {value}) is None: del {code.local(name)}")
