"""A pass that a kernel runs on its own, when its inputs are large."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dmlrun_runtime.core import rates
from dmlrun_runtime.core.locks import cached_property
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.jit.fusion.operations import Operation
from dmlrun_runtime.jit.loop import Tier

if TYPE_CHECKING:
    from dmlrun_runtime.jit.fusion.passes import ThreadedPass


class KernelPass(Tier):
    def __init__(self, *operations: Operation) -> None:
        super().__init__()
        self.operations = operations

    @cached_property
    def _pass(self) -> ThreadedPass:
        from dmlrun_runtime.jit.fusion.passes import ThreadedPass

        return ThreadedPass(self.operations, [len(self.operations) - 1])

    def run(self, seconds_saved: float, *inputs: Value) -> Value | None:
        """The value of the last operation, or None if NumPy should compute it."""
        results = self._pass(*inputs) if self.should_compile(seconds_saved - rates.FUSED_CALL) else None
        return results[0] if results else None
