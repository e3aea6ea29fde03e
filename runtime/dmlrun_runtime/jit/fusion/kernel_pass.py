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
    def __init__(self, *operations: Operation, outputs: int = 1) -> None:
        super().__init__()
        self.operations = operations
        self._outputs = range(len(operations))[-outputs:]

    @cached_property
    def _pass(self) -> ThreadedPass:
        from dmlrun_runtime.jit.fusion.passes import ThreadedPass

        return ThreadedPass(self.operations, self._outputs)

    def run(self, seconds_saved: float, *inputs: Value) -> Value | None:
        """The value of the last operation, or None if NumPy should compute it."""
        results = self.results(seconds_saved, *inputs)
        return results[-1] if results else None

    def results(self, seconds_saved: float, *inputs: Value) -> list[Value] | None:
        """The values of the last `outputs` operations, or None if NumPy should compute them."""
        return self._pass(*inputs) if self.should_compile(seconds_saved - rates.FUSED_CALL) else None
