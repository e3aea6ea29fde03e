"""The passes that kernels run on their own, when their inputs are large."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from dmlrun_runtime.fusion.operations import Operation
from dmlrun_runtime.native.loop import Tier
from dmlrun_runtime.values import Value

if TYPE_CHECKING:
    from dmlrun_runtime.fusion.passes import Pass

Operations = tuple[Operation, ...]


@cache
def _tier(operations: Operations, types: tuple[type, ...]) -> Tier:
    return Tier()


@cache
def _pass(operations: Operations, types: tuple[type, ...]) -> Pass:
    from dmlrun_runtime.fusion.passes import Pass

    return Pass(operations, [len(operations) - 1])


def run(operations: Operations, seconds_saved: float, *inputs: Value) -> Value | None:
    """The value of the last operation, or None if NumPy should compute it."""
    types = tuple(map(type, operations))  # as tuples, a product and a cross product are equal
    results = _pass(operations, types)(*inputs) if _tier(operations, types).pays(seconds_saved) else None
    return results and results[0]
