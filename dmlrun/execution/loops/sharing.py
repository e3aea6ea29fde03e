"""Deals the independent iterations of a compiled loop out to the pool's threads, and merges what they leave."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from time import perf_counter
from typing import TypeAlias

import numpy as np

from dmlrun.execution.loops.independence import Independence, is_sum
from dmlrun_runtime.core import parallel, rates
from dmlrun_runtime.core.thread_pool import Stopped
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.kernels.cells.scalars import binary

Outcome: TypeAlias = tuple[list[Value] | None, float]  # as `CompiledLoop.run` gives it
RunPart: TypeAlias = Callable[..., Outcome]

_MODEST = 2**50
_TRIAL_SHARE = 64  # the first run times one part in so many
_LEAST_PART = 20 * rates.ENTER_SCRIPT_LOOP  # seconds
_MOST_PARTS_PER_THREAD = 8


class LoopSharing:
    """The answer does not depend on the parts, so they may depend on the clock."""

    def __init__(self, independence: Independence) -> None:
        self._folded, self._divided = independence
        self._iteration: float | None = None  # seconds
        self._is_exact = True  # no sum has come near to rounding, which would depend on the parts

    def run(
        self, run_part: RunPart, inputs: Mapping[str, Value], span: range, names: list[str], most_threads: int
    ) -> Outcome:
        threads = min(parallel.available(), most_threads)
        sums = [name for name, op in self._folded.items() if is_sum(op)]
        self._is_exact &= all(abs(inputs[name]) < _MODEST // 2 for name in sums)
        if threads == 1 or len(span) < 2 or not self._is_exact:
            return run_part(inputs, span, names)
        state: dict[str, Value] = dict.fromkeys(names) | dict(inputs)
        # Each part starts from the inputs, as the code is only right for their kinds, which the state may outgrow.
        start = {name: 0 if name in sums else value for name, value in inputs.items()}
        saved = 0.0
        trial = 0 if self._iteration else len(span) // _TRIAL_SHARE
        for part in filter(None, (span[:trial], span[trial:])):
            for results, gain in self._outcomes(partial(run_part, start, names=names), part, threads):
                left = dict(zip(names, results or (), strict=True))
                if any(abs(state[name]) + abs(left[name]) > _MODEST for name in sums):
                    self._is_exact = False
                    return run_part(inputs, span, names)
                self._merge(state, start, left)
                saved += gain
        return [state[name] for name in names], saved

    def _outcomes(self, run_part: RunPart, span: range, threads: int) -> list[Outcome]:
        """Gives the outcomes in order, or raises the error of the first part that fails."""
        seconds = (self._iteration or 0.0) * len(span)
        if self._iteration is None and len(span) < _TRIAL_SHARE:  # so few iterations have made the loop hot
            seconds = _LEAST_PART * len(span)
        count = max(1, min(int(seconds / _LEAST_PART), _MOST_PARTS_PER_THREAD * threads, len(span)))
        waiting = deque(enumerate(pairwise(len(span) * at // count for at in range(count + 1))))
        outcomes: dict[int, Outcome] = {}
        errors: dict[int, BaseException] = {}
        times = []

        def check(number: int) -> None:
            if min(errors.copy(), default=number) < number:
                raise Stopped

        def work(*_: int) -> None:
            while not errors:
                try:
                    number, (first, stop) = waiting.popleft()
                except IndexError:
                    return
                try:
                    started = perf_counter()
                    outcomes[number] = run_part(span=span[first:stop], check=partial(check, number))
                    times.append(perf_counter() - started)
                except BaseException as error:
                    errors[number if isinstance(error, Exception | Stopped) else -1] = error

        try:
            parallel.map_ranges(work, min(count, threads), seconds / rates.CELL)
        except BaseException as error:  # an interrupt, while this thread waited for the others
            errors[-1] = error
        if errors:
            raise errors[min(errors)]
        self._iteration = max(sum(times) - count * rates.ENTER_SCRIPT_LOOP, 1e-9) / len(span)
        return [outcomes[number] for number in range(count)]

    def _merge(self, state: dict[str, Value], start: Mapping[str, Value], results: Mapping[str, Value]) -> None:
        for name, value in results.items():
            if name in self._folded:
                if not isinstance(value, bool):  # or the part has not touched it
                    state[name] = binary(self._folded[name], state[name], value)
            elif name in self._divided and value is not start[name]:  # a part has its own copy of a small matrix
                state[name] = np.where(value.view(np.int64) == start[name].view(np.int64), state[name], value)
            elif value is not None:
                state[name] = value
