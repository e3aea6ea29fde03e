"""How a value came to be: a graph that shares what values have in common."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from dmlrun.ir.plan import Step
from dmlrun_runtime.core.values import Scalar, Value


class StepRun:
    """One run of a step. It holds no values but the scalars that it read."""

    __slots__ = ("operands", "seeds", "step")

    def __init__(self, step: Step, operands: tuple[Trace, ...]) -> None:
        self.step = step
        self.operands = operands  # in the order of `step.kinds`
        self.seeds: tuple[int, ...] = ()  # that it drew from the session


class StepResult(NamedTuple):
    run: StepRun
    position: int


class GivenValue:
    """A value that no traced instruction made: an input, which has a name, or what paramserv trained."""

    __slots__ = ("items", "name", "value")

    def __init__(self, value: Value, name: str = "", items: tuple[Trace, ...] = ()) -> None:
        self.value = value
        self.name = name
        self.items = items  # of a list


Trace: TypeAlias = StepResult | GivenValue | Scalar
