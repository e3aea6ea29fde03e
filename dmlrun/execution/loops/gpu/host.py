"""The host's share of a recorded loop: scalar steps, and the guards for what the recording took for granted."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.gpu.views import Unrecordable

# When a scalar can change.
NEVER, BETWEEN_RUNS, BETWEEN_ITERATIONS = range(3)


class HostValue(NamedTuple):
    at: int
    value: Any  # in the iteration that is being recorded
    changes: int


class _Step(NamedTuple):
    function: Callable[..., Any]
    operands: tuple[int, ...]
    result: int


class _GuardFailed(Unrecordable):
    """This iteration would not do what the recorded one did."""


def number_of(value: Value) -> float:
    """Beside a string, an operator could join where the recorded one adds."""
    if type(value) is str:
        raise _GuardFailed
    return float(value)


class Progress:
    done = 0  # iterations
    outputs: Sequence[Value] = ()  # of the last


class HostProgram:
    def __init__(self) -> None:
        self._values: list[Any] = []
        self._steps: dict[int, list[_Step]] = {BETWEEN_RUNS: [], BETWEEN_ITERATIONS: []}
        self._effects: list[_Step] = []
        self.inputs: dict[str, HostValue] = {}
        self.outputs: dict[str, HostValue] = {}
        self._sent: list[int] = []

    def register(self, value: Value, changes: int = NEVER) -> HostValue:
        self._values.append(value)
        return HostValue(len(self._values) - 1, value, changes)

    def computed(self, function: Callable[..., Any], *operands: HostValue) -> HostValue:
        """`function` has no effect, so it runs no more often than its operands change."""
        changes = max((each.changes for each in operands), default=NEVER)
        result = self.register(function(*(each.value for each in operands)), changes)
        if changes:
            self._steps[changes].append(_Step(function, tuple(each.at for each in operands), result.at))
        return result

    def drawn(self, function: Callable[..., float], operand: HostValue) -> HostValue:
        """A number whose computation has an effect. It waits until the iteration has passed its guards."""
        result = self.register(0.0, BETWEEN_ITERATIONS)
        self._effects.append(_Step(function, (operand.at,), result.at))
        return result

    def send(self, x: HostValue) -> None:
        """The device gets it in each iteration, after those sent before."""
        is_drawn = any(step.result == x.at for step in self._effects)
        self._sent.append(x.at if is_drawn else self.computed(number_of, x).at)

    def fixed(self, x: HostValue) -> Any:
        """Gives the value of `x`, which every iteration must then have."""

        def guard(value: Any) -> None:
            if value != x.value:
                raise _GuardFailed

        if x.value != x.value:
            raise Unrecordable
        self.computed(guard, x)
        return x.value

    def admits(self, scalars: Mapping[str, Value]) -> bool:
        """Whether the iteration that starts from these would pass the guards."""
        values = self._started(scalars)
        return all(_run(self._steps[changes], values) for changes in (BETWEEN_RUNS, BETWEEN_ITERATIONS))

    def _started(self, scalars: Mapping[str, Value]) -> list[Any]:
        values = self._values.copy()
        for name, register in self.inputs.items():
            values[register.at] = scalars.get(name, register.value)
        return values

    def iterations(
        self, variable: str, span: range, scalars: Mapping[str, Value], progress: Progress
    ) -> Iterator[list[float]]:
        """The numbers of each iteration, up to one that fails a guard or has an error, which Python must run."""
        values, counter, steps = self._started(scalars), self.inputs[variable].at, self._steps[BETWEEN_ITERATIONS]
        carried = [(self.inputs[name].at, n) for n, name in enumerate(self.outputs) if name in self.inputs]
        outputs, progress.done = [each.at for each in self.outputs.values()], 0
        for index in span if _run(self._steps[BETWEEN_RUNS], values) else ():
            values[counter] = index
            if not (_run(steps, values) and _run(self._effects, values)):
                return
            progress.done, progress.outputs = progress.done + 1, [values[at] for at in outputs]
            yield [values[at] for at in self._sent]
            for at, n in carried:
                values[at] = progress.outputs[n]


def _run(steps: Sequence[_Step], values: list[Any]) -> bool:
    try:
        for function, operands, result in steps:
            values[result] = function(*[values[at] for at in operands])
    except (_GuardFailed, DMLError):
        return False
    return True
