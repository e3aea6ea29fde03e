"""Decides when a loop moves from Python to machine code."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from dmlrun.execution.loops.usage import Usage, is_named, repeated
from dmlrun.ir import plan
from dmlrun_runtime.core import kinds, locks, rates
from dmlrun_runtime.core.values import Value, kind_of
from dmlrun_runtime.jit.loop import MOST_VARIANTS, JitPolicy, can_compile
from dmlrun_runtime.state import session

if TYPE_CHECKING:
    from dmlrun.execution.loops.compiled import CompiledLoop
    from dmlrun.execution.loops.variables import InputType

# Nanoseconds of work in Python, as `usage` estimates them, so that the choice repeats from run to run.
_COMPILING = round(rates.COMPILE_SCRIPT_LOOP * 1e9)
_ENTERING = round(rates.ENTER_SCRIPT_LOOP * 1e9)
_MOST_LOST = 1_000_000  # on entering loops that turn out to be short
_EXACT = 2**53

Outputs: TypeAlias = tuple[list[Value], list[bool]]  # with whether the variable owns each


class Clock:
    """The work that a nest of loops has done in Python."""

    __slots__ = ("spent",)

    def __init__(self) -> None:
        self.spent = 0


class HotLoop:
    """Linked code calls it before an iteration, once the clock is past `due` and none of `flags` is set."""

    def __init__(
        self,
        loop: plan.While | plan.For,
        clock: Clock,
        is_outermost: bool,
        find: Callable[[str, str], plan.Function],
        link: Callable[[plan.Function], Callable[..., Any]],
    ) -> None:
        self.flags = [item.flag for item in loop.body if isinstance(item, plan.Once)]
        loop = loop._replace(body=repeated(loop.body))
        self.usage = Usage((loop._replace(bounds=()) if isinstance(loop, plan.For) else loop,))
        self.inputs = list(self.usage.inputs)
        self.updated = [name for name in self.inputs if name in self.usage.updated]
        self.outputs = [*filter(is_named, self.usage.assigned)]
        # An inner loop waits longer, as compiling the outer one includes it.
        due = _COMPILING * (1 if is_outermost else 1.5)
        self.due = {"always": -1.0, "never": float("inf")}.get(JitPolicy.mode, due)
        self.running: CompiledLoop | None = None
        self._loop = loop
        self._clock = clock
        self._find = find
        self._link = link
        self._compiled: deque[tuple[tuple[InputType, ...], CompiledLoop]] = deque(maxlen=MOST_VARIANTS)
        self._compile_at = self.due
        self._balance = 0.0

    def __call__(self, owned: Sequence[bool], values: Sequence[Value], *position: Any) -> Outputs | None:
        """Runs the rest of the loop, or gives None. A `for` passes its variable and its range."""
        inputs = dict(zip(self.inputs, values, strict=True))
        span = range(position[0], position[1].stop, position[1].step) if position else range(0)
        gpu, lost = session.current().places.fusing, self._clock.spent * 1e-9
        away = {name: value for name, value in inputs.items() if gpu.is_worth_fetching(value, lost)} if gpu else {}
        if away:  # their shapes tell whether the loop compiles, and only then do they move
            inputs |= {name: np.broadcast_to(0.0, value.shape) for name, value in away.items()}
        with locks.linking:
            compiled = self._for(inputs) if max(abs(span.start), abs(span.stop)) <= _EXACT else None
        if compiled is None or not can_compile():
            self.wait()
            return None
        given_up = {name for name, is_owned in zip(self.updated, owned, strict=True) if is_owned and name not in away}
        if gpu:
            inputs |= {name: gpu.fetch(value) for name, value in away.items()}
        self.running = compiled
        try:
            results, saved = compiled.run(inputs, given_up, span, self.outputs)
        finally:
            self.running = None
        self._balance = min(self._balance + saved - _ENTERING, _COMPILING)
        if self._balance < -_MOST_LOST and JitPolicy.mode == "auto":
            self._balance = 0.0
            self.wait()
        return results, [*map(compiled.owns, self.outputs)]

    def wait(self) -> None:
        self.due = 2.0 * self._clock.spent + _COMPILING * (JitPolicy.mode == "auto")

    def _for(self, inputs: dict[str, Value]) -> CompiledLoop | None:
        from dmlrun.execution.loops.compiled import CompiledLoop
        from dmlrun.execution.loops.frame import MOST_CELLS, Declined
        from dmlrun.execution.loops.translation import Translation

        types = tuple(_input_type(value, MOST_CELLS) for value in inputs.values())
        for compiled in (each for key, each in self._compiled if key == types):
            if all(inputs[name] == value for name, value in compiled.translation.frame.pinned.items()):
                return compiled
        if self._clock.spent < self._compile_at:  # each new variant must be earned in Python first
            return None
        self._compile_at = self._clock.spent + _COMPILING * (JitPolicy.mode == "auto")
        try:
            described = dict(zip(inputs, zip(types, inputs.values(), strict=True), strict=True))
            compiled = CompiledLoop(Translation(self._loop, self.usage, described, self._find), self._link)
        except Declined:
            return None
        self._compiled.append((types, compiled))
        return compiled


def _input_type(value: Value, most: int) -> InputType:
    if type(value) is np.ndarray and value.size:
        rows, cols = value.shape
        return rows if rows <= most else None, cols if cols <= most else None
    kind = kind_of(value)
    return kinds.ANY & ~kinds.NUMBER if kind == kinds.INT and abs(value) > _EXACT else kind
