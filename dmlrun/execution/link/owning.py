"""Writes the flags that say which variables own their values, and the tests that an update in place must pass."""

from __future__ import annotations

import numpy as np

from dmlrun.execution.link.code import Code
from dmlrun.ir import plan
from dmlrun.passes.ownership import Effect, Ownership, ResultOrigin
from dmlrun_runtime.core.ownership import detached, is_apart, overlap


class Flags:
    """The ownership flags of one function. A variable that is not flagged counts as not owning its value."""

    def __init__(self, code: Code, ownership: Ownership, may_detach: bool) -> None:
        self.ownership = ownership
        self._code = code
        self._may_detach = may_detach

    def of(self, variable: str) -> str:
        return f"owns_{self._code.local(variable)}" if variable in self.ownership.flagged else "False"

    def set(self, variable: str, value: str) -> None:
        if variable in self.ownership.flagged and value != self.of(variable):
            self._code.line(f"{self.of(variable)} = {value}")

    def sole(self, variable: str, where: plan.Step | plan.Body) -> str:
        """Returns a test that a variable owns its value and no other shares the cells. It may write lines."""
        code, flag = self._code, self.of(variable)
        others = self.ownership.aliases(variable, where) if variable in self.ownership.flagged else []
        if others:
            code.line(f"{(result := code.scratch())} = {flag}")
        x = code.local(variable)
        for other in map(code.local, others):  # a branch may have left it unset
            with code.block("try"), code.block(f"if {result} and {code.call(overlap, x, other)}"):
                if self._may_detach:
                    code.line(f"{other} = {code.call(detached, other, x)}")
                code.line(f"{result} = not {code.call(overlap, x, other)}")
            code.line("except NameError: pass")
        return result if others else flag

    def follow(self, step: plan.Step) -> None:
        """Updates the ownership flags after a step other than a call, which sets its own."""
        code, effect = self._code, self.ownership.effect(step) or Effect({})
        for name, origin in effect.results.items():
            if origin is ResultOrigin.VIEW:
                self.set(name, " and ".join(map(self.of, effect.viewed)) or "True")
            elif origin is ResultOrigin.JOIN:
                result = code.local(name)
                tests = (f"({self.of(x)} or {code.call(is_apart, result, code.local(x))})" for x in effect.viewed)
                self.set(name, " and ".join([f"type({result}) is {code.constant(np.ndarray)}", *tests]))
            elif origin is not ResultOrigin.CALL:
                self.set(name, str(origin is ResultOrigin.NEW))
