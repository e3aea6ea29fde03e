"""A loop that has been traced for inputs of certain layouts: what running it would gain, and how to run it."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain
from math import isfinite
from typing import Any

from dmlrun.execution.loops.gpu.host import Progress
from dmlrun.execution.loops.gpu.iteration import CHECKS, Iteration, LoopToRecord
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.gpu import costs, iterating
from dmlrun_runtime.gpu.serving import Gpu
from dmlrun_runtime.gpu.tapes import Tape
from dmlrun_runtime.state import session


class RecordedLoop:
    """Raises as `Iteration` does. It compiles nothing until it runs."""

    def __init__(self, subject: LoopToRecord, inputs: Mapping[str, Value]) -> None:
        self._subject = subject
        self._on_device: set[str] = set()
        while (dry := Iteration(subject, Tape(is_dry=True), inputs, self._on_device)).more_on_device:
            self._on_device |= dry.more_on_device
        self._iteration, self._used = dry, dry.used()
        self._copied = sum(x.view.rows * x.view.cols for x in dry.updated().values())
        self._body: iterating.Body | None = None

    def is_wanted(self, gpu: Gpu, inputs: Mapping[str, Value], iterations: int) -> bool:
        state = self._iteration.state
        if not costs.is_worth_copying(self._copied, iterations):
            return False
        gain = costs.gain_of_loop(state.work, len(state.tape.launches), iterations)
        return gpu.takes_loop(gain, self._given(inputs), iterations)

    def admits(self, inputs: Mapping[str, Value]) -> bool:
        return self._iteration.state.host.admits(inputs)

    def _given(self, inputs: Mapping[str, Value]) -> list[Value]:
        return [inputs.get(name, 0.0) if name in self._used else None for name in self._iteration.taken]

    def run(self, gpu: Gpu, inputs: Mapping[str, Value], span: range) -> tuple[int, dict[str, Value]]:
        """How many iterations of `span` it has run, and the variables that they have set. If none, nothing changes."""
        here, progress = session.current(), Progress()
        seeds = here.checkpoint()

        def attempt(*given: Any) -> Any:
            if self._body is None:
                recorded = Iteration(self._subject, Tape(), inputs, self._on_device)
                self._iteration, self._body = recorded, recorded.body()
            numbers = self._iteration.state.host.iterations(self._subject.loop.variable, span, inputs, progress)
            first = next(numbers, None)
            return None if first is None else iterating.iterate(self._body, chain([first], numbers), len(span), *given)

        if (results := gpu.run_loop(attempt, self._given(inputs))) is not None:
            iteration = self._iteration
            left = dict(zip([*iteration.updated(), *iteration.results], results, strict=True))
            left |= {name: left[name].to_local().item() for name in iteration.numbers}
            if isfinite(left.pop(CHECKS, 0.0)):
                return progress.done, left | dict(zip(iteration.state.host.outputs, progress.outputs, strict=True))
        here.resume(seeds)
        return 0, {}
