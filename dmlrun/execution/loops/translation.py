"""Lowers a loop, or a call of a recursive function, to a function of the loop IR."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from dmlrun.execution.loops import usage
from dmlrun.execution.loops.frame import CONTROL, ENDED, FUEL, Declined, LoopFrame, registers
from dmlrun.execution.loops.held import SPACE, Large, Native, SparseRows, TaggedNumber, literal, parameters_of
from dmlrun.execution.loops.independence import Independence, independence
from dmlrun.execution.loops.inputs import InputType, declare, serves
from dmlrun.execution.loops.integers import LONGS, Interval
from dmlrun.execution.loops.requests import FUEL_LEFT, GIVE_UP, PYTHON
from dmlrun.execution.loops.routines import DEEPEST, DEPTH, FRAME_CELLS, Routines, frame_size
from dmlrun.execution.loops.statements import Heads, Shared, Span, StatementWriter
from dmlrun.execution.loops.writers.step import Settings
from dmlrun.ir import plan
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.jit.loop_ir import Assign, Call, Const, Function, If, Jump, Name, Op

_SPAN = Name("first"), Name("count"), Name("step")


class Signature(NamedTuple):
    """What a variant is compiled for."""

    inputs: tuple[InputType, ...]
    span: Interval  # of the outermost `for`
    step: int | None  # if it is 1 or -1
    settings: Settings

    def serves(self, other: Signature) -> bool:
        is_inside = self.span.holds(other.span) and self[2:] == other[2:]
        return is_inside and all(map(serves, self.inputs, other.inputs))


def translated(
    region: usage.Region, signature: Signature, inputs: Mapping[str, Value], find: usage.Find
) -> Translation:
    heads = Heads()
    while True:
        heads.rounds, heads.have_changed = heads.rounds + 1, False
        translation = Translation(region, signature, inputs, find, heads)
        if not heads.have_changed:
            return translation


class Translation:
    """The function takes `python, control, space, first, count, step`, and then the parameters of each large matrix."""

    def __init__(
        self, region: usage.Region, signature: Signature, inputs: Mapping[str, Value], find: usage.Find, heads: Heads
    ) -> None:
        self.frame = frame = LoopFrame(takes_constants=True)
        self._routines = routines = Routines()
        shared = Shared(find, signature.settings, heads, lambda *call: routines.call(shared, *call))
        writer = StatementWriter(shared, frame, may_ask=True)
        self.inputs = {
            name: declare(frame, name, of, inputs[name]) for name, of in zip(inputs, signature.inputs, strict=True)
        }
        self.batches = writer.appends.batches
        large = (held for held in self.inputs.values() if isinstance(held, Large | SparseRows))
        routines.arrays = [parameter for held in large for parameter in parameters_of(held.number)]
        if isinstance(code := region.code, plan.Function):
            self._call(shared, writer, code, region.outputs)
        else:
            step = Const(signature.step) if signature.step else _SPAN[2]
            writer.loop(code, Span(_SPAN[0], _SPAN[1], step, signature.span))
        self.written, self.requests, self.draws = shared.aliasing.written, writer.requests.by_number, shared.draws
        if writer.gain <= 0 or self.written & shared.aliasing.shared:
            raise Declined
        self.may_give_up = isinstance(code, plan.Function)
        if routines.write_in_place and not self.may_give_up:
            raise Declined  # Python could not run a call again
        self.cells = frame_size(frame) + routines.frame_cells * (DEEPEST + 1)
        self._independence = partial(independence, region, frame, self.inputs, writer.counter)
        self._has_effects = writer.requests.has_effects

    def _call(self, shared: Shared, writer: StatementWriter, callee: plan.Function, outputs: list[str]) -> None:
        given = [held for held in self.inputs.values() if isinstance(held, Native)]
        if len(given) < len(self.inputs):
            raise Declined
        results, is_done = self._routines.call(shared, writer, callee, given)
        self.frame.add(If(Op("Not", is_done), [GIVE_UP]))
        for name, value in zip(outputs, results, strict=True):
            writer.variables.assign(name, value)

    def independence(self) -> Independence | None:
        return None if self._has_effects else self._independence()

    def function(self) -> Function:
        """The work is in a routine, so that LLVM knows that its arrays do not overlap."""
        frame, outer = self.frame, LoopFrame()
        outer.set((FUEL_LEFT, DEPTH, FRAME_CELLS), (CONTROL[FUEL], 0, frame_size(frame)))
        named = [name for name in frame.variables if usage.is_named(name)]
        for name in named:
            outer.set(registers(frame.slot(name))[2], 0)
        for name, held in (self.inputs | dict.fromkeys(frame.constants, literal(0.5))).items():
            outer.load(held, frame.slots[name])
            if isinstance(held, TaggedNumber) and held.is_int and held.bounds:
                for test in held.bounds.tests(held.value, LONGS):
                    outer.call("assume", test)
        outer.add(*frame.statements)
        for name in named:
            outer.save(frame.variables[name], frame.slots[name])
        outer.set(CONTROL[FUEL], FUEL_LEFT)
        parameters = (PYTHON, CONTROL, SPACE, *_SPAN, *self._routines.arrays)
        routines = self._routines.functions | {
            "work": Function(parameters, [*outer.statements, Jump("return", Const(0))])
        }
        return Function(parameters, [Assign(CONTROL[ENDED], Call("work", *parameters).eq(0))], routines=routines)
