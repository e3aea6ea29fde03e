"""Runs a trace again."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from dmlrun.execution.exchange import from_python, to_python
from dmlrun.execution.lineage.writing import RESULT, WITHHELD, fingerprint
from dmlrun.execution.link.failures import placed_errors
from dmlrun.execution.link.linker import Linker
from dmlrun.ir import plan
from dmlrun.ir.graph import SourcePosition
from dmlrun.passes.instruction_plan import plan_instructions
from dmlrun.passes.scheduling import freeing
from dmlrun_generated.parser import READER
from dmlrun_runtime.core.errors import ArgumentError, Source
from dmlrun_runtime.core.values import Value, kind_of
from dmlrun_runtime.state.session import Session

_HEADER = re.compile(r"\s*# lineage of (?P<origin>a script|instructions), dialect (?P<dialect>\S+)")
_INPUT = re.compile(r"^# input (\S+): (.*?)\r?$", re.MULTILINE)


def replay(trace: str, inputs: Mapping[str, Any] | None = None) -> Any:
    """Computes the value that `lineage()` gave this trace of. `inputs` has those that it names at its top."""
    values = {name: from_python(name, value) for name, value in (inputs or {}).items()}
    return to_python(Replay(trace, values).result())


class Replay:
    """A trace that has been parsed, with the inputs that it names."""

    def __init__(self, trace: str, available: Mapping[str, Value]) -> None:
        if not (header := _HEADER.match(trace)):
            raise ArgumentError("this text is not a lineage trace", "lineage(X) gives one")
        self._linker = Linker(header["dialect"], scripted=header["origin"] == "a script")
        self._inputs = {name: _checked(name, wanted, available) for name, wanted in _INPUT.findall(trace)}
        placed = READER.parse_all(Source("<lineage>", trace), header["dialect"])
        self.function = plan_instructions(placed, {name: kind_of(value) for name, value in self._inputs.items()})
        self.steps = list(plan.steps(self.function.body))
        if not self.steps or self.steps[-1].outputs != [RESULT]:
            raise ArgumentError("this lineage trace has been cut short")

    def result(self) -> Value:
        """Computes the traced value, and frees each other one after its last use."""
        live, backwards = {RESULT}, []
        for step in reversed(self.steps):
            spent = frozenset(step.kinds.keys() - live)
            backwards += [*freeing(sorted(spent), SourcePosition(step.place)), step._replace(last_use=spent)]
            live |= spent
        results = tuple(slot for slot in self.function.results if slot.name == RESULT)
        return self.run(self.function._replace(body=tuple(reversed(backwards)), results=results))[RESULT]

    def run(self, function: plan.Function) -> dict[str, Value]:
        with Session().active(), placed_errors():
            values = self._linker.link(function)(*self._inputs.values())
        return {slot.name: value for slot, value in zip(function.results, values, strict=True)}


def _checked(name: str, wanted: str, available: Mapping[str, Value]) -> Value:
    if name not in available:
        raise ArgumentError(f"the trace needs the input {name}: {wanted}")
    if wanted != WITHHELD and (found := fingerprint(available[name])) != wanted:
        raise ArgumentError(f"the input {name} was {wanted} when it was traced, and is now {found}")
    return available[name]
