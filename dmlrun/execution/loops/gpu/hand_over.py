"""Decides when the iterations of a `for` loop run as a recording."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from threading import Lock
from typing import TYPE_CHECKING, Any, cast

from dmlrun.execution.link.code import Code
from dmlrun.execution.link.context import LinkContext
from dmlrun.execution.link.owning import Flags
from dmlrun.execution.loops.hot import HotLoop, Outputs
from dmlrun.execution.loops.linking import past_the_first, write_outputs
from dmlrun.execution.loops.usage import SCALAR_STEP, repeated, step_cost
from dmlrun.ir import plan
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import GPU

if TYPE_CHECKING:
    from dmlrun.execution.loops.gpu.recorded import RecordedLoop
    from dmlrun_runtime.gpu.serving import Gpu

FEWEST_ITERATIONS = 4
_MOST_ATTEMPTS = 32
_MOST_FAILURES = 2  # for inputs of one layout, as another iteration may take another path
_LONGEST = 2**53


class GpuLoop:
    """Linked code asks `is_due` before each iteration, once a back end has started."""

    def __init__(self, hot: HotLoop, loop: plan.For, linker: LinkContext) -> None:
        self._hot, self._linker = hot, linker
        self._loop = loop._replace(body=repeated(loop.body))
        self._assigned = {*hot.usage.assigned, loop.variable}
        self._recorded: dict[object, list[RecordedLoop | None]] = {}  # None for a failure
        self._attempts = 0
        self._lock = Lock()
        self._wait, self._next_wait = 0, 0  # iterations, which double while it is of no use

    def is_due(self) -> bool:
        self._wait -= 1
        return self._wait < 0

    def __call__(self, values: Sequence[Value], first: int, span: range, rest: Iterator[int]) -> Outputs | None:
        """Runs iterations from `first`, takes all but that one from `rest`, and gives the loop's outputs. Or None."""
        span = range(first, span.stop, span.step)
        gpu = cast("Gpu | None", session.current().places.started.get(GPU))
        if not span[FEWEST_ITERATIONS - 1 :] or not self._lock.acquire(blocking=False):
            return None
        try:
            inputs = dict(zip(self._hot.inputs, values, strict=True)) | {self._loop.variable: first}
            done, left = self._run(gpu, inputs, span[:_LONGEST]) if gpu and gpu.may_take_loop(values) else (0, {})
        finally:
            self._lock.release()
        self._wait = self._next_wait if done < FEWEST_ITERATIONS else int(bool(span[done:]))
        self._next_wait = 2 * self._next_wait + 1 if done < FEWEST_ITERATIONS else 0
        if not done:
            return None
        next(islice(rest, done - 1, done - 1), None)
        return [*map((left | {self._loop.variable: span[done - 1]}).get, self.outputs)], [True] * len(self.outputs)

    @property
    def outputs(self) -> list[str]:
        carried = [name for name in self._hot.inputs if name in self._assigned]
        return [*dict.fromkeys([*self._hot.outputs, *carried])]

    def _run(self, gpu: Gpu, inputs: dict[str, Value], span: range) -> tuple[int, dict[str, Value]]:
        from dmlrun.execution.loops.gpu.iteration import LoopToRecord, layout_of
        from dmlrun.execution.loops.gpu.recorded import RecordedLoop
        from dmlrun_runtime.gpu.views import Unrecordable

        is_hot = len(span) > gpu.runs_before_small_passes
        key = gpu.device, is_hot, *(layout_of(value, name not in self._assigned) for name, value in inputs.items())
        known = self._recorded.get(key, [])
        try:
            for recorded in filter(None, known):
                if not recorded.is_wanted(gpu, inputs, len(span)):
                    return 0, {}
                if recorded.admits(inputs):
                    return recorded.run(gpu, inputs, span)
            if self._attempts == _MOST_ATTEMPTS or known.count(None) == _MOST_FAILURES:
                return 0, {}
            self._attempts += 1
            self._recorded[key] = [*known, None]
            self._recorded[key][-1] = RecordedLoop(
                LoopToRecord(self._loop, self._assigned, self._linker, is_hot), inputs
            )
        except (Unrecordable, DMLError):
            return 0, {}
        return self._run(gpu, inputs, span)


def may_record(loop: plan.For) -> bool:
    """Whether it does more with matrices than read and write cells. Others are spared a test in each iteration."""
    return any(
        step.parts or step.op.link == "call" or (step.op.fusion and step_cost(step) > SCALAR_STEP)
        for step in plan.steps(loop.body)
    )


def write(code: Code, flags: Flags, loop: GpuLoop, hot: HotLoop, run: Callable[..., Any], *position: str) -> None:
    """`run` is `loop`, perhaps timed. `position` are the locals of the loop's variable, its range and its iterator."""
    started = code.namespace.switched(None, lambda: loop)
    with code.block(f"if {started}{past_the_first(code, hot)} and {started}.is_due()"):
        code.line(f"try: state = [{', '.join(map(code.local, hot.inputs))}]")
        code.line("except NameError: state = None")
        code.line(f"state = None if state is None else {code.call(run, 'state', *position)}")
        write_outputs(code, flags, loop.outputs, "continue")
