"""A loop that has been recorded for inputs of certain layouts: what it takes, what it leaves, and how to run it."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import partial, reduce
from itertools import chain
from math import isfinite
from typing import Any

from dmlrun import plan
from dmlrun.loops.gpu.host import BETWEEN_ITERATIONS, BETWEEN_RUNS, Progress, Register
from dmlrun.loops.gpu.state import State, Traced
from dmlrun.loops.gpu.tracing import Program, Tracer
from dmlrun_runtime import kinds
from dmlrun_runtime.gpu import copying, costs, iterating
from dmlrun_runtime.gpu.recordings import Recording
from dmlrun_runtime.gpu.residence import OnGpu
from dmlrun_runtime.gpu.tapes import Array, Number, Slot, SparseInput, Tape, sparse_input
from dmlrun_runtime.gpu.views import Misfit, View
from dmlrun_runtime.values import Value, is_sparse, kind_of

_CHECKS = "_ checks"  # as a variable: the sum of all the numbers that must be finite


def layout_of(value: Value, is_invariant: bool) -> object:
    """All that a recording depends on. A dense matrix that the loop sets is stored row by row."""
    if value is None or not kind_of(value) & kinds.BLOCK or (getattr(value, "home", OnGpu.home) != OnGpu.home):
        return type(value)
    cells = (value.host if value.cells is None else value.cells) if type(value) is OnGpu else value
    if is_sparse(cells):
        return value.shape, cells.nnz.bit_length()
    is_by_column = is_invariant and cells is not None and cells.flags.f_contiguous and not cells.flags.c_contiguous
    return value.shape, "F" if is_by_column else "C"


class RecordedLoop:
    """Raises Misfit or a DMLError if the iteration that starts from `inputs` cannot be recorded."""

    def __init__(
        self, loop: plan.For, inputs: Mapping[str, Value], assigned: Collection[str], program: Program, is_hot: bool
    ) -> None:
        self._loop, self._assigned, self._program, self._is_hot = loop, assigned, program, is_hot
        self._on_device: set[str] = set()  # the scalars that an iteration leaves to the next there
        while (state := self._trace(Tape(is_dry=True), inputs)) is None:
            pass
        self._work, self._launches, self._host = state.work, len(state.tape.launches), state.host
        self._body: iterating.Body | None = None

    def gain(self, iterations: int) -> float:
        return costs.gain_of_loop(self._work, self._launches, iterations)

    def admits(self, inputs: Mapping[str, Value]) -> bool:
        return self._host.admits(inputs)

    def _trace(self, tape: Tape, inputs: Mapping[str, Value]) -> State | None:
        """None if more scalars turn out to be carried on the device, so that it must start again."""
        state = State(tape)
        self._names: list[str] = []
        self._symbols: list[Array | SparseInput] = []
        (scope,) = state.scopes
        for name, value in {**inputs, _CHECKS: 0.0}.items():
            if (traced := self._input(state, name, value)) is not None:
                scope[name] = traced
        before = scope.copy()
        Tracer(state, self._program, self._is_hot).body(self._loop.body)
        if state.checks:
            if state.draws:  # a second attempt would have other seeds
                raise Misfit
            start = state.operand(scope[_CHECKS])
            scope[_CHECKS] = reduce(
                lambda a, b: state.arithmetic.apply("({0} + {1} * 0.0)", (a, b)), state.checks, start
            )
        left = {
            name: x
            for name, x in scope.items()
            if x is not before.get(name) and (name in inputs or name == _CHECKS or name[0] != "_")
        }
        if self._loop.variable in left or any(name not in scope for name in before):
            raise Misfit
        if moved := {
            name for name, x in left.items() if isinstance(x, Number) and isinstance(before.get(name), Register)
        }:
            if any(type(inputs.get(name, 0.0)) is not float for name in moved):
                raise Misfit
            self._on_device |= moved
            return None
        self._leave(state, before, left)
        state.arithmetic.flush()
        tape.temporaries([x.address for x in self._results.values()])
        return state

    def _input(self, state: State, name: str, value: Value) -> Traced | None:
        layout: Any = layout_of(value, name not in self._assigned)
        if layout in (float, int, bool, str) and name not in self._on_device:
            is_steady = name not in self._assigned and name != _CHECKS
            state.host.inputs[name] = state.host.register(value, BETWEEN_RUNS if is_steady else BETWEEN_ITERATIONS)
            return state.host.inputs[name]
        shape, order = ((1, 1), "C") if layout is float else layout if type(layout) is tuple else ((0, 0), "")
        if 0 in shape:  # only a step that reads it fails
            return None
        at = len(self._names)
        symbol = (
            Array(Slot(), View.packed(shape[0], shape[1], order))
            if type(order) is str
            else sparse_input(at, shape, order)
        )
        self._names.append(name)
        self._symbols.append(symbol)
        return Number(symbol[0], 0.0) if layout is float else symbol  # type: ignore[arg-type]

    def _leave(self, state: State, before: Mapping[str, Traced], left: Mapping[str, Traced]) -> None:
        """Each variable that the iteration sets on the device gets an array of its own."""
        self._results: dict[str, Array] = {}
        self._numbers = set()
        for name, x in left.items():
            old = before.get(name)
            if isinstance(x, Register) and (old is None or isinstance(old, Register)):
                state.host.outputs[name] = x
            elif isinstance(x, Number | Register) and not isinstance(old, Array | SparseInput):
                if isinstance(x, Register):
                    state.host.fixed(state.host.computed(type, x))
                    if type(x.value) is not float:
                        raise Misfit
                self._numbers.add(name)
                self._results[name] = state.tape.array(1, 1)
                state.arithmetic.apply("{0}", [state.operand(x)], self._results[name].address)
            elif isinstance(x, Array) and (old is None or (isinstance(old, Array) and old.shape == x.shape)):
                is_own = x.address in state.tape.arrays and not x.is_turned and x.view.is_packed()
                is_own = is_own and state.tape.arrays[x.address] == (x.shape, "C") and x not in self._results.values()
                self._results[name] = x if is_own else copying.duplicate(state.tape, x)
            else:
                raise Misfit

    def _recorded(self, inputs: Mapping[str, Value]) -> iterating.Body:
        state = self._trace(Tape(), inputs)
        assert state is not None
        self._host, results = state.host, [*self._results]
        return iterating.Body(
            Recording(state.tape, [*self._symbols, *state.numbers.values()], [*self._results.values()]),
            {at: results.index(name) for at, name in enumerate(self._names) if name in results},
            frozenset(at for at, x in enumerate(self._symbols) if x[0] in state.written),
            state.same_patterns,
        )

    def matrices(self, inputs: Mapping[str, Value]) -> list[Value]:
        return [inputs.get(name, 0.0) for name in self._names]

    def run(self, gpu: Any, inputs: Mapping[str, Value], span: range) -> tuple[int, dict[str, Value]]:
        """How many iterations of `span` it has run, and the variables that they have set. No input changes."""
        body = self._body = self._body or gpu.run_loop(partial(self._recorded, inputs), [])
        progress = Progress()

        def attempt(*given: Any) -> Any:
            numbers = self._host.iterations(self._loop.variable, span, inputs, progress)
            first = next(numbers, None)
            return None if first is None else iterating.iterate(body, chain([first], numbers), len(span), *given)

        if not body or (results := gpu.run_loop(attempt, self.matrices(inputs))) is None:
            return 0, {}
        updated = [self._names[at] for at in sorted(body.updated)]
        left = dict(zip(updated, results[len(self._results) :], strict=True)) | dict(
            zip(self._results, results, strict=False)
        )
        left |= {name: left[name].to_local().item() for name in self._numbers}
        if not isfinite(left.pop(_CHECKS, 0.0)):
            return 0, {}
        return progress.done, left | dict(zip(self._host.outputs, progress.outputs, strict=True))
