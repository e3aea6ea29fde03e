"""The counts and times that `-stats` reports."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from time import perf_counter
from typing import Any

from dmlrun.plan import Step
from dmlrun_runtime.errors import Place
from dmlrun_runtime.instructions.model import ExecType


class Counter:
    __slots__ = ("count", "label", "place", "seconds")

    def __init__(self, label: str, place: Place) -> None:
        self.label = label
        self.place = place
        self.count = 0
        self.seconds = 0.0

    def add(self, started: float) -> None:
        self.seconds += perf_counter() - started
        self.count += 1

    def timed(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            started = perf_counter()
            result = function(*arguments)
            self.add(started)
            return result

        return call


class Profile:
    def __init__(self) -> None:
        self._counters: list[Counter] = []

    def counter(self, step: Step) -> Counter:
        self._counters.append(Counter(_opcode_label(step), step.place))
        return self._counters[-1]

    def loop_counter(self, place: Place) -> Counter:
        self._counters.append(Counter("(compiled loop)", place))
        return self._counters[-1]

    def report(self, compile_seconds: float, run_seconds: float, rows: int) -> str:
        lines = [f"Compile time: {compile_seconds:.3f} s", f"Run time:     {run_seconds:.3f} s"]
        lines += self._table("Opcode", lambda counter: counter.label, rows)
        lines += self._table("Line", lambda counter: f"{counter.place.source.name}:{counter.place.line}", rows)
        return "\n".join(lines)

    def _table(self, title: str, label: Callable[[Counter], str], rows: int) -> list[str]:
        groups = defaultdict(list)
        for counter in self._counters:
            if counter.count:
                groups[label(counter)].append(counter)
        totals = [(sum(c.seconds for c in group), sum(c.count for c in group), name) for name, group in groups.items()]
        table = [f"{seconds:9.3f} {count:12,}  {name}" for seconds, count, name in sorted(totals, reverse=True)[:rows]]
        return ["", f"{'Seconds':>9} {'Instructions':>12}  {title}", *table]


def _opcode_label(step: Step) -> str:
    instruction = step.instruction
    elsewhere = instruction.exec_type not in (ExecType.CP, ExecType.CP_FILE)
    return f"{instruction.exec_type} {instruction.op.name}, run on CP" if elsewhere else instruction.op.name
