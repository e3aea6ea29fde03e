"""Whether a script or a plan asks for lineage, so that its run must be traced."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import cache

from dmlrun.frontend.syntax.tokens import Tokens
from dmlrun.ir import plan
from dmlrun_generated.opcodes import OPCODES
from dmlrun_runtime.core.errors import Source

_TRACER_KERNELS = "dmlrun_runtime.kernels.control.lineage"
_DIFFERENTIATE = "differentiate"  # one of them


@cache
def _needing_a_tracer() -> frozenset[str]:
    """Opcodes, whose builtins have the same names."""
    return frozenset(name for name, op in OPCODES.items() if op.kernels and op.kernels[0].module == _TRACER_KERNELS)


def scripts_ask_for_lineage(sources: Iterable[Source]) -> bool:
    return _calls_any(sources, _needing_a_tracer())


def scripts_differentiate(sources: Iterable[Source]) -> bool:
    names = [name for name in _needing_a_tracer() if OPCODES[name].kernels[0].function == _DIFFERENTIATE]
    return _calls_any(sources, names)


def plan_asks_for_lineage(function: plan.Function) -> bool:
    return any(step.instruction.op.name in _needing_a_tracer() for step in plan.steps(function.body))


def _calls_any(sources: Iterable[Source], names: Collection[str]) -> bool:
    """It goes by the text, since a function that only eval calls is not compiled until then."""
    return any(name in source.text and name in _called(source) for source in sources for name in names)


def _called(source: Source) -> Iterator[str]:
    tokens = Tokens(source)
    while (token := tokens.take()).kind != "end":
        if token.kind == "name" and tokens.skip("("):
            yield token.text
