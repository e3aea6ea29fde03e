"""What the recording of an iteration has come to, for the recorders of its steps to add to."""

from __future__ import annotations

from typing import Any, TypeAlias

from dmlrun.execution.loops.gpu.host import HostProgram, HostValue, number_of
from dmlrun_runtime.gpu.numbers import Arithmetic
from dmlrun_runtime.gpu.tapes import NOWHERE, Array, Number, SparseInput, Symbol, Tape, TapeSlot
from dmlrun_runtime.gpu.views import Unrecordable
from dmlrun_runtime.state.placement import Work

Traced: TypeAlias = HostValue | Symbol


class State:
    def __init__(self, tape: Tape) -> None:
        self.tape = tape
        self.host = HostProgram()
        self.arithmetic = Arithmetic(tape)
        self.scopes: list[dict[str, Traced]] = [{}]  # the loop's variables, and those of each call under way
        self.numbers: dict[int, Number] = {}  # for each register that the device gets
        self.checks: list[Number] = []  # the iteration is right only if they are finite
        self.written: set[TapeSlot] = set()
        self.same_patterns: list[tuple[int, int]] = []
        self.work: list[Work] = []
        self.moved = 0  # the cells that the present step reads and writes, if not all those of its matrices
        self.given_up = ""  # the variable whose matrix the present step may write to

    def fixed(self, x: Traced) -> Any:
        return self.host.fixed(on_host(x))

    def type_of(self, x: Traced) -> type:
        """Gives the type of a scalar, which every iteration must then have."""
        return float if isinstance(x, Number) else self.host.fixed(self.host.computed(type, on_host(x)))

    def operand(self, x: Traced) -> Number:
        """A number for `arithmetic`."""
        if isinstance(x, Number):
            return x
        x = on_host(x)
        if not x.changes:
            return Number(NOWHERE, number_of(x.value))
        if x.at not in self.numbers:
            self.numbers[x.at] = Number(TapeSlot(), TapeSlot("d"))
            self.host.send(x)
        return self.numbers[x.at]

    def number(self, x: Traced) -> Number:
        return self.arithmetic.ready(self.operand(x))

    def symbol(self, x: Traced) -> Symbol:
        return x if isinstance(x, Array | SparseInput) else self.number(x)

    def may_write(self, x: Array) -> bool:
        """Whether it is being given up, and no other variable is a view of its cells."""
        others = (
            value
            for scope in self.scopes
            for name, value in scope.items()
            if scope is not self.scopes[-1] or name != self.given_up
        )
        return bool(self.given_up) and not any(
            isinstance(y, Array) and y.address.root is x.address.root for y in others
        )


def on_host(x: Traced) -> HostValue:
    if not isinstance(x, HostValue):
        raise Unrecordable
    return x


def dense(x: Traced) -> Array:
    if not isinstance(x, Array):
        raise Unrecordable
    return x
