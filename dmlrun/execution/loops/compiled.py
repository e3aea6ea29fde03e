"""Runs a compiled loop: it hands over the variables, serves the loop's requests, and takes the variables back."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Container, Generator, Mapping
from time import perf_counter
from typing import Any

import numpy as np

from dmlrun.execution.loops import draws
from dmlrun.execution.loops.batching import Collector
from dmlrun.execution.loops.frame import (
    ANSWERED,
    CONTROL_WORDS,
    CORNER,
    ENDED,
    FAILED,
    FUEL,
    NUMBER,
    POSITION,
    SEED,
    SLOT_CELLS,
    TAG,
)
from dmlrun.execution.loops.held import Growing, Held, Large, Small, SparseRows, TaggedNumber, Window
from dmlrun.execution.loops.inputs import arguments_for
from dmlrun.execution.loops.requests import DRAW_SEED, POLL
from dmlrun.execution.loops.sharing import LoopSharing
from dmlrun.execution.loops.translation import Translation
from dmlrun.ir import plan
from dmlrun_runtime.core import kinds, rates
from dmlrun_runtime.core.convert import to_dense, to_int
from dmlrun_runtime.core.ownership import is_private
from dmlrun_runtime.core.values import Value, kind_of
from dmlrun_runtime.jit import formulas, scalars, small, windows
from dmlrun_runtime.jit.fusion import blocks
from dmlrun_runtime.jit.loop import Loop, aligned, generated
from dmlrun_runtime.state import session

_HELPERS = (formulas, blocks, small, scalars, windows, draws)
_loop_of = generated({name: value for module in _HELPERS for name, value in vars(module).items()}, Loop)
_TYPES: dict[float, Callable[[float], Value]] = {kinds.FLOAT: float, kinds.INT: to_int, kinds.BOOL: bool}
_CALLBACK = ctypes.CFUNCTYPE(None, ctypes.c_int64)
# The cost of the work is a rough estimate, so how much of it lies between two polls is adjusted by the clock.
_FIRST_POLL, _LAST_POLL = 2.0**22, 2.0**31
_SECONDS_BETWEEN_POLLS = 0.02


class CompiledLoop:
    def __init__(self, translation: Translation, link: Callable[[plan.Function], Callable[..., Any]]) -> None:
        self.translation = translation
        independence = translation.independence()
        self.sharing = independence and LoopSharing(independence)
        self.position = 0  # of a `for`, at the last poll
        self._loop = _loop_of(translation.function())
        self._link = link
        self._by_id: dict[int, Callable[..., Any]] = {}
        self._poll_every = _FIRST_POLL

    def run(
        self, inputs: dict[str, Value], owned: set[str], span: range, names: list[str], most_threads: int
    ) -> tuple[list[Value] | None, float]:
        """Gives the values of `names`, with None for one that was not set, and the nanoseconds that were saved.

        There are no values if a recursive function has given up.
        """
        translation, copied = self.translation, 0
        for name, held in translation.inputs.items():
            is_written = isinstance(held, Large) and held in translation.written
            if is_written and (translation.may_give_up or name not in owned or not is_private(inputs[name])):
                inputs[name] = inputs[name].copy("F" if inputs[name].flags.fnc else "C")
                copied += inputs[name].size
        self.position = span.start
        if self.sharing:
            results, saved = self.sharing.run(self._run_part, inputs, span, names, most_threads)
        else:
            results, saved = self._run_part(inputs, span, names, owned=owned)
        return results, saved - copied * rates.CELL * 1e9

    def _run_part(
        self,
        inputs: Mapping[str, Value],
        span: range,
        names: list[str],
        check: Callable[[], None] = lambda: None,
        owned: Container[str] = (),
    ) -> tuple[list[Value] | None, float]:
        """`check` is called at each poll, and may raise."""
        translation = self.translation
        frame, state = translation.frame, _State(translation.cells, int(self._poll_every))
        arrays: list[Any] = []
        for name, held in translation.inputs.items():
            if isinstance(held, Large | SparseRows):
                arrays += arguments_for(inputs[name])
            elif isinstance(held, Growing):
                batch = translation.batches.get(name)
                state.collectors[name] = Collector(held, batch, state.space, self._linked, name in owned)
            state.put(held, frame.slots[name], inputs[name])
        for name, constant in frame.constants.items():
            state.space[frame.slots[name] + NUMBER] = constant
        if translation.draws and session.current().seed is None:
            state.control[SEED] = session.current().fresh_seed()
        server = self._serve(state, span, check)
        next(server)
        callback = _CALLBACK(server.send)
        address = ctypes.cast(callback, ctypes.c_void_p).value
        self._loop(address, state.control, state.space, span.start, len(span), span.step, *arrays)
        server.close()
        if state.failure:
            raise state.failure
        if not state.control[ENDED]:
            if translation.may_give_up:
                return None, 0.0
            self._answer(state, state.control.item(FAILED))
            raise AssertionError("a step that machine code refused has not failed")
        for collector in state.collectors.values():
            collector.finish()
        results = [
            state.get(frame.variables[name], frame.slots[name]) if name in frame.variables else None for name in names
        ]
        return results, state.fuel_given - state.control.item(FUEL)

    def owns(self, name: str) -> bool:
        """Whether the value that `run` gives for it is the loop's own: a copy, or what it has written to."""
        held = self.translation.frame.variables.get(name)
        if isinstance(held, Growing):
            return held.is_list
        return isinstance(held, Small) or (isinstance(held, Large) and held in self.translation.written)

    def _linked(self, function: plan.Function) -> Callable[..., Any]:
        return self._by_id.get(id(function)) or self._by_id.setdefault(id(function), self._link(function))

    def _answer(self, state: _State, number: int) -> None:
        request = self.translation.requests[number]
        results = self._linked(request.function)(*(state.get(*place) for place in request.inputs))
        for place, value in zip(request.outputs, results, strict=False):
            state.put(*place, value)

    def _serve(self, state: _State, span: range, check: Callable[[], None]) -> Generator[None, int, None]:
        """A generator, so that a Ctrl-C that came while native code ran is raised inside the `try`."""
        control = state.control
        control[POSITION] = span.start
        try:
            polled = perf_counter()
            while True:
                if (number := (yield)) == POLL:
                    check()
                    seconds, polled = (now := perf_counter()) - polled, now
                    growth = min(16.0, _SECONDS_BETWEEN_POLLS / (seconds or 1e-9))
                    self._poll_every = min(max(self._poll_every * growth, 1.0), _LAST_POLL)
                    state.refuel(int(self._poll_every))
                    self.position = control.item(POSITION)
                elif number == DRAW_SEED:
                    control[SEED] = session.current().fresh_seed()
                else:
                    self._answer(state, number)
                control[ANSWERED] = 1
        except GeneratorExit:
            raise
        except BaseException as failure:
            state.failure = failure
            while True:  # the caller of a routine that has given up asks again
                yield


class _State:
    def __init__(self, cells: int, fuel: int) -> None:
        self.space, self.control = aligned(cells), np.zeros(CONTROL_WORDS, np.int64)
        self.control[FUEL] = self.fuel_given = fuel
        self.failure: BaseException | None = None
        self.collectors: dict[str, Collector] = {}
        self._objects: dict[Held, Value] = {}

    def refuel(self, fuel: int) -> None:
        self.fuel_given += fuel - self.control.item(FUEL)
        self.control[FUEL] = fuel

    def _cells(self, held: Small) -> Any:
        return self.space[held.offset : held.offset + held.cells].reshape(held.shape)

    def put(self, held: Held, slot: int, value: Value) -> None:
        self.space[slot + TAG] = kind_of(value)
        if isinstance(held, TaggedNumber):
            (self.space.view(np.int64) if held.is_int else self.space)[slot + NUMBER] = value
        elif isinstance(held, Small):
            self._cells(held)[:] = to_dense(value)
        elif isinstance(held, Growing):
            self.collectors[held.name].put(value, held.is_piece)
        elif isinstance(held, Window):
            assert isinstance(held.of, Small)
            rows, cols = value.shape
            self._cells(held.of)[:rows, :cols] = to_dense(value)
            self.space[slot + CORNER : slot + SLOT_CELLS] = 0, 0, rows, cols
        else:
            self._objects[held] = value

    def get(self, held: Held, slot: int) -> Value:
        if not (tag := self.space.item(slot + TAG)):
            return None
        if isinstance(held, TaggedNumber):
            return _TYPES[tag]((self.space.view(np.int64) if held.is_int else self.space).item(slot + NUMBER))
        if isinstance(held, Growing):
            return self.collectors[held.name].get(held.is_piece)
        if isinstance(held, Window):
            row, col, rows, cols = map(int, self.space[slot + CORNER : slot + SLOT_CELLS])
            whole = self._cells(held.of).copy() if isinstance(held.of, Small) else self._objects[held.of]
            return whole[row : row + rows, col : col + cols]
        return self._cells(held).copy() if isinstance(held, Small) else self._objects[held]
