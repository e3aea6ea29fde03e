"""The counts and times that `-stats` reports."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter
from typing import Any

from dmlrun.ir.plan import Step
from dmlrun_runtime.core.errors import Place
from dmlrun_runtime.instructions.model import ExecType
from dmlrun_runtime.state.placement import Places


class Counter:
    """The time and the number of runs of one step or loop, for each back end that ran it."""

    __slots__ = ("_label", "_total", "place", "step", "totals")

    def __init__(self, label: str, place: Place, where: str = "", step: Step | None = None) -> None:
        self._label = label
        self.place = place
        self.step = step  # None for a whole loop
        self.totals: dict[str, list[float]] = {}  # seconds and count, by label
        self.ran_on(where)

    def ran_on(self, where: str) -> None:
        """Says where the next counts ran: "" if no back end but CP was in question."""
        label = f"{self._label}, run on CP" if where == "CP" else f"{where} {self._label}".strip()
        self._total = self.totals.setdefault(label, [0.0, 0])

    def add(self, started: float) -> None:
        self._total[0] += perf_counter() - started
        self._total[1] += 1

    def timed(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            started = perf_counter()
            result = function(*arguments)
            self.add(started)
            return result

        return call


class Profile:
    """The counters of one run. It times the compiler too, from when it is made."""

    def __init__(self) -> None:
        self.counters: list[Counter] = []
        self._made = self._run_started = perf_counter()

    def start_run(self) -> None:
        self._run_started = perf_counter()

    def seconds(self) -> tuple[float, float]:
        """Returns the seconds spent on compiling, and on the run so far."""
        return self._run_started - self._made, perf_counter() - self._run_started

    def counter(self, step: Step, home: str = "") -> Counter:
        """Adds a counter for a step. `home` is the back end that the step was planned for, if any."""
        instruction = step.instruction
        opens_sites = instruction.exec_type == ExecType.FED and instruction.op.effects
        elsewhere = instruction.exec_type not in (ExecType.CP, ExecType.CP_FILE) and not opens_sites
        self.counters.append(Counter(step.op.name, step.place, home or ("CP" if elsewhere else ""), step))
        return self.counters[-1]

    def loop_counter(self, place: Place, home: str = "") -> Counter:
        self.counters.append(Counter(f"{home} (recorded loop)" if home else "(compiled loop)", place))
        return self.counters[-1]

    def report(self, places: Places, rows: int = 10) -> str:
        compile_seconds, run_seconds = self.seconds()
        lines = [f"Compile time: {compile_seconds:.3f} s", f"Run time:     {run_seconds:.3f} s"]
        by_line = self._totals(lambda label, place: f"{place.source.name}:{place.line}")
        for title, totals in (("Opcode", self.by_opcode()), ("Line", by_line)):
            lines += ["", f"{'Seconds':>9} {'Instructions':>12}  {title}"]
            lines += (f"{seconds:9.3f} {count:12,}  {name}" for seconds, count, name in totals[:rows])
        for back_end in places.started.values():
            lines += ["", *back_end.report()]
        return "\n".join(lines)

    def by_opcode(self) -> list[tuple[float, float, str]]:
        return self._totals(lambda label, place: label)

    def _totals(self, name_of: Callable[[str, Place], str]) -> list[tuple[float, float, str]]:
        """Returns the seconds, the count and the name of each group, the longest first."""
        totals: dict[str, tuple[float, float]] = {}
        for counter in self.counters:
            for label, (seconds, runs) in counter.totals.items():
                so_far = totals.get(name := name_of(label, counter.place), (0.0, 0))
                totals[name] = so_far[0] + seconds, so_far[1] + runs
        return sorted(((seconds, runs, name) for name, (seconds, runs) in totals.items() if runs), reverse=True)
