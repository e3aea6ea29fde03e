"""Decides when a loop, or a recursive function, moves from Python to machine code."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from dmlrun.execution.link.context import LinkContext
from dmlrun.execution.loops.usage import Region, callee_of, iteration_cost, recurses
from dmlrun.ir import plan
from dmlrun_runtime.core import locks, parallel, rates
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.jit.loop import MOST_VARIANTS, JitPolicy, can_compile, load_ahead
from dmlrun_runtime.state import session

if TYPE_CHECKING:
    from dmlrun.execution.loops.compiled import CompiledLoop
    from dmlrun.execution.loops.translation import Signature

# Nanoseconds of work in Python, as `usage` estimates them, so that the choice repeats from run to run.
_COMPILING = round(rates.COMPILE_SCRIPT_LOOP * 1e9)
_LOADING = round(rates.LOAD_LLVM * 1e9)
_ENTERING = round(rates.ENTER_SCRIPT_LOOP * 1e9)
_FIRST_LOOK = 500_000  # after which a `for` estimates what it has left
_MOST_LOST = 1_000_000  # on entering loops that turn out to be short
_MOST_PASSED = 256  # cells of a matrix that a recursive function takes as a copy

Outputs: TypeAlias = tuple[list[Value], list[bool]]  # with whether the variable owns each


class HotLoop:
    """Linked code calls it before an iteration or a call, once the work in it is past `due` and no flag is set.

    That work is measured on the program's clock, so it includes the functions that are called. `patience` is above 1
    for an inner loop, as compiling what is around it includes it.
    """

    def __init__(self, code: plan.While | plan.For | plan.Function, patience: float, linker: LinkContext) -> None:
        self.flags = [item.flag for item in code.body if isinstance(item, plan.Once)]
        self.region = region = Region.of(code)
        self.usage, self.inputs, self.outputs = region.usage, region.inputs, region.outputs
        self.updated = [name for name in self.inputs if name in self.usage.updated]
        self.spent = 0  # when it was last left
        self._compile_at = {"always": -1.0, "never": float("inf")}.get(JitPolicy.mode, _COMPILING * patience)
        self._may_foresee = isinstance(code, plan.For) and JitPolicy.mode == "auto"
        self.due = min(_FIRST_LOOK, self._compile_at) if self._may_foresee else self._compile_at
        self.running: CompiledLoop | None = None
        self.has_tried = False
        self.whole: range | None = None  # the values of the parfor whose chunks it runs
        self.most_threads = parallel.MOST_THREADS  # which a parfor may lower
        self._linker = linker
        self._compiled: deque[tuple[Signature, CompiledLoop]] = deque(maxlen=MOST_VARIANTS)
        self._balance = 0.0

    @property
    def takes_threads(self) -> bool:
        """Whether it has machine code that shares out its iterations."""
        return bool(self._compiled and self._compiled[-1][1].sharing)

    def __call__(self, spent: int, owned: Sequence[bool], values: Sequence[Value], *position: Any) -> Outputs | None:
        """Runs the rest of the loop, or gives None. A `for` passes its variable and its range."""
        if self._may_foresee and not self._is_worth_it_already(spent, *position):
            return None
        span = range(position[0], position[1].stop, position[1].step) if position else range(0)
        if span and not span[self._fewest :]:
            return None
        inputs = dict(zip(self.inputs, values, strict=True))
        gpu, lost = session.current().places.fusing, spent * 1e-9
        away = {name: value for name, value in inputs.items() if gpu.is_worth_fetching(value, lost)} if gpu else {}
        if away:  # their shapes tell whether the loop compiles, and only then do they move
            inputs |= {name: np.broadcast_to(0.0, value.shape) for name, value in away.items()}
        with locks.linking:
            earned_at, compiled = self._compile_at, self._for(inputs, span, spent)
        if compiled is None and spent < earned_at:
            self.due = earned_at
            return None
        if compiled is None or not can_compile():
            self.wait(spent)
            return None
        given_up = {name for name, is_owned in zip(self.updated, owned, strict=True) if is_owned and name not in away}
        if gpu:
            inputs |= {name: gpu.fetch(value) for name, value in away.items()}
        self.running = compiled
        try:
            results, saved = compiled.run(inputs, given_up, span, self.outputs, self.most_threads)
        finally:
            self.running = None
        self._linker.clock.spent += _ENTERING
        self._balance = min(self._balance + saved - _ENTERING, _COMPILING)
        if results is None or (self._balance < -_MOST_LOST and JitPolicy.mode == "auto"):
            self._balance = 0.0
            self.wait(spent)
        return None if results is None else (results, [*map(compiled.owns, self.outputs)])

    def _is_worth_it_already(self, spent: int, value: int, span: range) -> bool:
        """A long `for` is compiled at once. Only in its first run is all that it has spent due to these iterations."""
        span, self._may_foresee = self.whole or span, False
        done, left = (value - span.start) // span.step, (span.stop - value) // span.step
        each = spent / done if done and not self.spent else iteration_cost(self.region.code.body)
        if each * left > _COMPILING + _LOADING:
            self._compile_at = 0
        self.due = max(self.due, self._compile_at)
        return spent > self.due

    def wait(self, spent: int) -> None:
        self.due = 2.0 * spent + _COMPILING * (JitPolicy.mode == "auto")

    def _for(self, inputs: dict[str, Value], span: range, spent: int) -> CompiledLoop | None:
        load_ahead()
        from dmlrun.execution.loops.compiled import CompiledLoop
        from dmlrun.execution.loops.frame import Declined
        from dmlrun.execution.loops.translation import translated

        self.has_tried = True
        signatures = self._signatures(inputs, span)
        for compiled in (each for key, each in self._compiled if any(map(key.serves, signatures))):
            if all(inputs[name] == value for name, value in compiled.translation.frame.pinned.items()):
                return compiled
        if spent < self._compile_at:  # each new variant must be earned in Python first
            return None
        self._compile_at = spent + _COMPILING * (JitPolicy.mode == "auto")
        for signature in signatures:
            with suppress(Declined):
                translation = translated(self.region, signature, inputs, self._linker.find)
                self._compiled.append((signature, CompiledLoop(translation, self._linker.link_now)))
                return self._compiled[-1][1]
        return None

    def _signatures(self, inputs: dict[str, Value], span: range) -> list[Signature]:
        """Lists those to try in turn. A second variant takes matrices in place, with any sizes, if it can."""
        from dmlrun.execution.loops.frame import MOST_CELLS
        from dmlrun.execution.loops.inputs import InputType, class_of, growing_type, input_type
        from dmlrun.execution.loops.translation import Signature
        from dmlrun.execution.loops.writers.step import Settings

        def type_of(name: str, most: int) -> InputType:
            if append := self.usage.appended.get(name):
                return growing_type(inputs[name], append.by_column, name in self.usage.reshaped)
            fixes_sizes = most > 0 and not isinstance(self.region.code, plan.Function)
            return input_type(inputs[name], name not in self.usage.assigned, most, fixes_sizes)

        if not (bounds := class_of(*(sorted((span[0], span[-1])) if span else (1, 1)))):
            return []
        limits = (_MOST_PASSED, 0) if self._recurses else (0, MOST_CELLS) if self._compiled else (MOST_CELLS,)
        types = dict.fromkeys(tuple(type_of(name, most) for name in inputs) for most in limits)
        settings = Settings(self._linker.dialect, session.current().seed is not None)
        return [Signature(each, bounds, span.step if abs(span.step) == 1 else None, settings) for each in types]

    @cached_property
    def _fewest(self) -> int:
        """The iterations of a `for` that take less time than entering machine code does."""
        body = self.region.code.body
        is_flat = all(
            item.op.link != "call" if isinstance(item, plan.Step) else isinstance(item, plan.If)
            for item in plan.items(body)
        )
        return _ENTERING // iteration_cost(body) if is_flat and JitPolicy.mode == "auto" else 0

    @cached_property
    def _recurses(self) -> bool:
        calls = (step for step in plan.steps(self.region.code.body) if step.op.link == "call")
        return any(recurses(callee_of(step, self._linker.find), self._linker.find) for step in calls)
