"""Runs a plan that only computes with no session. On small data, making one takes longer than the work."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import Context
from typing import Any

import numpy as np

from dmlrun import plan
from dmlrun_runtime import kinds
from dmlrun_runtime.values import Composite, Value

_PLAIN = kinds.SCALAR | kinds.BLOCK

# NumPy keeps its handling of errors in a context variable. To copy a context is far quicker than `np.errstate`.
_QUIET = Context()
_QUIET.run(np.seterr, all="ignore")


def only_computes(function: plan.Function) -> bool:
    """Whether it has no loop and no effect, and works on scalars and plain matrices alone."""
    if any(isinstance(item, plan.While | plan.For) for item in plan.items(function.body)):
        return False
    steps = list(plan.steps(function.body))
    read = [each for step in steps for each in step.kinds.values()]
    given = [slot.found for slot in function.results]
    has_effects = any(step.instruction.op.effects for step in steps)
    return not has_effects and all(kinds.within(each, _PLAIN) for each in read + given)


class Shortcut:
    def __init__(self, function: plan.Function, linked: Callable[..., tuple[Value, ...]]) -> None:
        self._positions = [(slot.name, at) for at, slot in enumerate(function.results)]
        self._linked = linked

    def run(self, inputs: Sequence[Value]) -> dict[str, Any] | None:
        """The results by name, or None to leave the call to a full run.

        A failure has left no trace, so that run meets it again, and names its place or turns to Spark.
        """
        for value in inputs:
            if isinstance(value, Composite):  # a back end holds it
                return None
        try:
            results = _QUIET.copy().run(self._linked, *inputs)
        except Exception:
            return None
        outputs = {}
        for name, at in self._positions:
            outputs[name] = results[at]
        return outputs
