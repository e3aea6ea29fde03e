"""Whether a script or a plan asks for lineage, so that its run must be traced."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from dmlrun.frontend.syntax.tokens import Tokens
from dmlrun.ir import plan
from dmlrun_generated.opcodes import TAGGED
from dmlrun_runtime.core.errors import Source

_NEEDS_TRACER = TAGGED["needs_tracer"]  # opcodes, whose builtins have the same names


def scripts_ask_for_lineage(sources: Iterable[Source]) -> bool:
    return _calls_any(sources, _NEEDS_TRACER)


def scripts_differentiate(sources: Iterable[Source]) -> bool:
    return _calls_any(sources, TAGGED["differentiates"])


def plan_asks_for_lineage(function: plan.Function) -> bool:
    return any(step.instruction.op.name in _NEEDS_TRACER for step in plan.steps(function.body))


def _calls_any(sources: Iterable[Source], names: Collection[str]) -> bool:
    """Searches the text for calls, since a function that only eval calls is not compiled until then."""
    return any(name in source.text and name in _called(source) for source in sources for name in names)


def _called(source: Source) -> Iterator[str]:
    tokens = Tokens(source)
    while (token := tokens.take()).kind != "end":
        if token.kind == "name" and tokens.skip("("):
            yield token.text
