"""Records what each step of a run reads and makes.

A trace belongs to a value, not to a variable, so it follows the value through assignments, lists and calls.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping, Sequence
from sys import getrefcount
from typing import Any

from dmlrun.execution.lineage.traces import GivenValue, StepResult, StepRun, Trace
from dmlrun.execution.lineage.writing import TraceWriter
from dmlrun.ir.graph import updates_in_place
from dmlrun.ir.plan import Step
from dmlrun.passes.passwords import passwords_in
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.ownership import lend
from dmlrun_runtime.core.values import DMLList, Matrix, Value, kind_of
from dmlrun_runtime.state import session
from dmlrun_runtime.state.session import Session, UserFunction

_FEWEST_SWEPT = 1024

_Finish = Callable[..., Sequence[Value]]
Differentiate = Callable[[str, Matrix, Mapping[str, Value]], DMLList]  # of a trace, an upstream gradient and the inputs


class LineageTracer:
    """Keeps the trace of each value of a run. It attaches itself to the session."""

    def __init__(
        self, run: Session, inputs: Mapping[str, Value], dialect: str, scripted: bool, differentiate: Differentiate
    ) -> None:
        self._differentiate = differentiate
        self._find, run.find_function, run.tracer = run.find_function, self._find_function, self
        self._dialect, self._scripted = dialect, scripted
        self._inputs = dict(inputs)
        self._passwords: set[str] = set()
        self.drawn_seeds: list[int] = []
        self._calls_by_name = 0
        # By the id of the value. A reference to a matrix must be weak, or none would be freed.
        self._traces: dict[int, Trace] = {}
        self._holders: dict[int, Any] = {}
        self._sweep_at = _FEWEST_SWEPT
        for name, value in inputs.items():
            if not kind_of(value) & kinds.SCALAR:
                self._remember(value, GivenValue(value, name))

    def _find_function(self, name: str, arguments: Sequence[Value]) -> UserFunction:
        self._calls_by_name += 1
        return self._find(name, arguments)

    def lineage_of(self, value: Value) -> str:
        writer = TraceWriter(self._passwords, self._inputs)
        return writer.text(self._trace_of(value), self._dialect, self._scripted)

    def gradients(self, trace: str, upstream: Matrix) -> DMLList:
        return self._differentiate(trace, upstream, self._inputs)

    def start(self, step: Step, operands: Sequence[Value]) -> _Finish:
        """Notes what a step reads, and returns the function that gives its results their traces."""
        self.drawn_seeds.clear()
        self._passwords.update(passwords_in(step, operands))
        run, calls_before = StepRun(step, tuple(map(self._trace_of, operands))), self._calls_by_name

        def finish(*results: Value) -> Sequence[Value]:
            if calls_before != self._calls_by_name:
                return results  # a trace holds no functions, so these keep the traces that the function gave them
            run.seeds, updates = tuple(self.drawn_seeds), updates_in_place(step.op)
            return [self._made(value, StepResult(run, at), updates) for at, value in enumerate(results)]

        return finish

    def _made(self, value: Value, trace: StepResult, updates: bool) -> Value:
        if isinstance(value, int | str) or (id(value) in self._traces and not updates):
            return value
        if isinstance(value, float):
            value *= 1.0  # an object of its own, as the kernel's may be a constant
        self._remember(value, trace)
        return value

    def _trace_of(self, value: Value) -> Trace:
        if id(value) not in self._traces and not kind_of(value) & kinds.SCALAR:
            items = value.items if isinstance(value, DMLList) else ()
            self._remember(value, GivenValue(lend(value), items=tuple(map(self._trace_of, items))))
        trace: Trace = self._traces.get(id(value)) or value
        return trace

    def _remember(self, value: Value, trace: Trace) -> None:
        key = id(value)
        self._traces[key] = trace
        self._holders[key] = value if isinstance(value, float) else weakref.ref(value, lambda _: self._forget(key))
        if len(self._holders) > self._sweep_at:
            self._sweep()

    def _forget(self, key: int) -> None:
        self._traces.pop(key, None)
        self._holders.pop(key, None)

    def _sweep(self) -> None:
        """A float takes no weak reference, so it is forgotten once nothing else refers to it."""
        holders = self._holders
        unshared = {0: object()}
        for key in list(holders):
            if isinstance(holders.get(key), float) and getrefcount(holders[key]) == getrefcount(unshared[0]):
                self._forget(key)
        self._sweep_at = max(_FEWEST_SWEPT, 2 * len(holders))


def start_step(step: Step, *operands: Value) -> _Finish:
    """Starts a step in the present run's tracer. Linked code passes the step's results through what this returns."""
    tracer = session.current().tracer
    return tracer.start(step, operands) if isinstance(tracer, LineageTracer) else lambda *results: results
