"""Runs a compiled loop: it hands over the variables, serves the loop's requests, and takes the variables back."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Generator, Mapping
from time import perf_counter
from typing import Any

import numpy as np

from dmlrun.execution.loops.frame import ANSWERED, POLL_EVERY, POSITION, WORK, Boxed, Held, Large, Small, TaggedNumber
from dmlrun.execution.loops.requests import POLL, alone
from dmlrun.execution.loops.translation import Translation
from dmlrun.ir import plan
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.convert import to_dense, to_int
from dmlrun_runtime.core.ownership import is_private
from dmlrun_runtime.core.values import Value, kind_of
from dmlrun_runtime.jit import formulas, small
from dmlrun_runtime.jit.fusion import blocks
from dmlrun_runtime.jit.loop import Loop, generated

_loop_of = generated(vars(formulas) | vars(blocks) | vars(small), Loop)
_TYPES: dict[float, Callable[[float], Value]] = {kinds.FLOAT: float, kinds.INT: to_int, kinds.BOOL: bool}
_CALLBACK = ctypes.CFUNCTYPE(None, ctypes.c_int64)
# The cost of the work is a rough estimate, so how much of it lies between two polls is adjusted by the clock.
_FIRST_POLL, _LAST_POLL = 2.0**18, 2.0**28
_SECONDS_BETWEEN_POLLS = 0.02


class CompiledLoop:
    def __init__(self, translation: Translation, link: Callable[[plan.Function], Callable[..., Any]]) -> None:
        self.translation = translation
        self._loop = _loop_of(translation.function)
        self._link = link
        self._linked: dict[int, Callable[..., Any]] = {}
        self._poll_every = _FIRST_POLL
        self.position = 0  # of a `for`, at the last poll

    def run(
        self, inputs: Mapping[str, Value], owned: set[str], span: range, names: list[str]
    ) -> tuple[list[Value], float]:
        """The values of `names`, None for one that was not set, and the nanoseconds that Python would have taken."""
        translation = self.translation
        frame, state = translation.frame, _State(translation.frame.cells)
        arrays: list[Any] = []
        for name, held in translation.inputs.items():
            value = inputs[name]
            if isinstance(held, Large):
                if held in translation.variables.written and not (name in owned and is_private(value)):
                    value = value.copy()
                arrays += [value[:1, :1], *(stride // 8 for stride in value.strides), *value.shape]
            state.put(held, frame.slots[name], value)
        for slot, constant in frame.constants.items():
            state.space[slot] = constant
        state.space[POLL_EVERY], self.position = self._poll_every, span.start
        server = self._serve(state)
        next(server)
        callback = _CALLBACK(server.send)
        address = ctypes.cast(callback, ctypes.c_void_p).value
        self._loop(address, state.space, span.start, span.stop, span.step, *arrays)
        server.close()
        if state.failure:
            raise state.failure
        results = [
            state.get(frame.variables[name], frame.slots[name]) if name in frame.variables else None for name in names
        ]
        return results, state.space.item(WORK)

    def owns(self, name: str) -> bool:
        """Whether the value that `run` gives for it is the loop's own: a copy, or what it has written to."""
        held = self.translation.frame.variables.get(name)
        return isinstance(held, Small) or held in self.translation.variables.written

    def _serve(self, state: _State) -> Generator[None, int, None]:
        """A generator, so that a Ctrl-C that came while native code ran is raised inside the `try`."""
        try:
            polled = perf_counter()
            while True:
                if (number := (yield)) == POLL:
                    seconds, polled = (now := perf_counter()) - polled, now
                    growth = min(16.0, _SECONDS_BETWEEN_POLLS / (seconds or 1e-9))
                    state.space[POLL_EVERY] = self._poll_every = min(max(self._poll_every * growth, 1.0), _LAST_POLL)
                    self.position = int(state.space.item(POSITION))
                else:
                    request = self.translation.requests.by_number[number]
                    function = self._linked.get(number) or self._linked.setdefault(
                        number, self._link(alone(request.step))
                    )
                    results = function(*(state.get(*place) for place in request.inputs.values()))
                    for place, value in zip(request.outputs, results, strict=True):
                        state.put(*place, value)
                state.space[ANSWERED] = 1.0
        except GeneratorExit:
            raise
        except BaseException as failure:
            state.failure = failure
            yield


class _State:
    def __init__(self, cells: int) -> None:
        self.space = np.zeros(cells)
        self.failure: BaseException | None = None
        self._objects: dict[Large | Boxed, Value] = {}

    def _cells(self, held: Small) -> Any:
        return self.space[held.offset : held.offset + held.cells].reshape(held.shape)

    def put(self, held: Held, slot: int, value: Value) -> None:
        self.space[slot + 1] = kind_of(value)
        if isinstance(held, TaggedNumber):
            self.space[slot] = value
        elif isinstance(held, Small):
            self._cells(held)[:] = to_dense(value)
        else:
            self._objects[held] = value

    def get(self, held: Held, slot: int) -> Value:
        if not (tag := self.space.item(slot + 1)):
            return None
        if isinstance(held, TaggedNumber):
            return _TYPES[tag](self.space.item(slot))
        return self._cells(held).copy() if isinstance(held, Small) else self._objects[held]
