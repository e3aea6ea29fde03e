"""The functions of a plan, by name. Each becomes a Python function when it is first called."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from typing import Any

from dmlrun.execution.link.context import LinkContext
from dmlrun.execution.link.control_flow import FunctionWriter
from dmlrun.ir import plan
from dmlrun_runtime.core import locks


class Linker(LinkContext):
    def link(self, function: plan.Function) -> Callable[..., Any]:
        """Returns a Python function from the parameters in order, with None for a default, to a tuple of results."""
        name = self._names.get((function.namespace, function.name, False)) or self.name_of(function)
        linked: Callable[..., Any] = self.namespace.values[name]
        return linked

    def link_now(self, function: plan.Function, hands_over: bool = False) -> Callable[..., Any]:
        """Links a function that no call names. If it calls none either, the program does not keep it alive."""
        with locks.linking:
            linker = self
            if not any(step.op.link == "call" for step in plan.steps(function.body)):
                linker = copy(self)
                linker.namespace = self.namespace.child()
            name = f"g{len(linker.namespace.listings)}"
            FunctionWriter(linker, function, hands_over, reuses=False).define(name)
            return linker.namespace.values[name]  # type: ignore[no-any-return]

    def name_of(self, function: plan.Function, hands_over: bool = False) -> str:
        """Returns the name of a function in the namespace. Its first call links it."""

        def first_call(*arguments: Any) -> Any:
            with locks.linking:
                if self.namespace.values[name] is first_call:
                    FunctionWriter(self, function, hands_over).define(name)
            return self.namespace.values[name](*arguments)

        key = (function.namespace, function.name, hands_over)
        with locks.linking:
            if key not in self._names:
                name = f"f{len(self._names)}"
                self.namespace.values[name] = first_call
                self._names[key] = name  # last, as `link` reads it without the lock
            return self._names[key]
