"""Writes the flags that say which variables own their values, and the tests that an update in place must pass."""

from __future__ import annotations

from dmlrun import plan
from dmlrun.link.code import Code
from dmlrun.ownership import Origin, Ownership
from dmlrun_runtime.ownership import overlap


class Flags:
    def __init__(self, code: Code, ownership: Ownership) -> None:
        self.ownership = ownership
        self._code = code

    def of(self, variable: str) -> str:
        return f"owns_{self._code.local(variable)}" if variable in self.ownership.flagged else "False"

    def set(self, variable: str, value: str) -> None:
        if variable in self.ownership.flagged and value != self.of(variable):
            self._code.line(f"{self.of(variable)} = {value}")

    def sole(self, variable: str, where: plan.Step | plan.Body) -> str:
        """An expression for whether it owns its value, and no other variable shares the cells. It may write lines."""
        code, flag = self._code, self.of(variable)
        others = self.ownership.aliases(variable, where) if flag != "False" else []
        if others:
            code.line(f"{(result := code.scratch())} = {flag}")
        for other in others:  # a branch may have left it unset
            code.line(f"try: {result} = {result} and not {code.call(overlap, code.local(variable), code.local(other))}")
            code.line("except NameError: pass")
        return result if others else flag

    def follow(self, step: plan.Step) -> None:
        """After a step other than a call, which sets its own."""
        effect = self.ownership.effect(step)
        for name, origin in effect.results.items() if effect else ():
            if effect and origin is Origin.VIEW:
                self.set(name, " and ".join(map(self.of, effect.viewed)) or "True")
            elif origin is not Origin.CALL:
                self.set(name, str(origin is Origin.NEW))
