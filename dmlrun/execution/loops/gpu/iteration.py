"""One iteration of a loop on a tape: which values it takes from the device and the host, and which it leaves."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NamedTuple

from dmlrun.execution.link.context import LinkContext
from dmlrun.execution.loops.gpu.host import BETWEEN_ITERATIONS, BETWEEN_RUNS, HostValue
from dmlrun.execution.loops.gpu.state import State, Traced
from dmlrun.execution.loops.gpu.tracing import IterationTracer
from dmlrun.execution.loops.usage import is_named
from dmlrun.ir import plan
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.values import Value, is_sparse, kind_of
from dmlrun_runtime.gpu import copying, iterating
from dmlrun_runtime.gpu.recordings import Recording
from dmlrun_runtime.gpu.residence import OnGpu
from dmlrun_runtime.gpu.tapes import Array, Number, SparseInput, Tape, TapeSlot, sparse_input
from dmlrun_runtime.gpu.views import StridedView, Unrecordable
from dmlrun_runtime.state.placement import GPU

CHECKS = "all checks"  # as a variable: it is finite while all the numbers that must be so are


class MatrixLayout(NamedTuple):
    """All that a recording depends on, of a matrix."""

    shape: tuple[int, int]
    order: str = "C"
    stored_bits: int | None = None  # of a sparse one


def layout_of(value: Value, is_invariant: bool) -> MatrixLayout | type:
    """Gives the layout of a matrix here or on the GPU, and else the type. One that the loop sets lies row by row."""
    if value is None or not kind_of(value) & kinds.BLOCK or getattr(value, "home", GPU) != GPU:
        return type(value)
    cells = (value.host if value.cells is None else value.cells) if type(value) is OnGpu else value
    if is_sparse(cells):
        return MatrixLayout(value.shape, stored_bits=cells.nnz.bit_length())
    is_by_column = is_invariant and cells is not None and cells.flags.f_contiguous and not cells.flags.c_contiguous
    return MatrixLayout(value.shape, "F" if is_by_column else "C")


class LoopToRecord(NamedTuple):
    """A loop, and how to record it."""

    loop: plan.For
    assigned: Collection[str]
    linker: LinkContext
    is_hot: bool


class Iteration:
    """Raises Unrecordable or a DMLError if the one that starts from `inputs` cannot be recorded.

    The scalars in `on_device` come from the last iteration there. If it finds `more_on_device`, it is not finished,
    and must be traced again with those too.
    """

    def __init__(
        self, subject: LoopToRecord, tape: Tape, inputs: Mapping[str, Value], on_device: Collection[str]
    ) -> None:
        self.state = state = State(tape)
        self.taken: dict[str, Array | SparseInput] = {}  # a number on the device is one cell
        self.results: dict[str, Array] = {}
        self.numbers: set[str] = set()  # among the results
        (scope,), inputs = state.scopes, {**inputs, CHECKS: 0.0}
        for name, value in inputs.items():
            self._take(name, value, name not in subject.assigned and name != CHECKS, name in on_device)
        before = scope.copy()
        IterationTracer(state, subject.linker, subject.is_hot).body(subject.loop.body)
        for check in state.checks:
            scope[CHECKS] = state.arithmetic.apply("({0} + {1} * 0.0)", (state.operand(scope[CHECKS]), check))
        left = {
            name: x for name, x in scope.items() if x is not before.get(name) and (name in inputs or is_named(name))
        }
        self.more_on_device = {
            name for name, x in left.items() if (type(before.get(name)), type(x)) == (HostValue, Number)
        }
        are_doubles = all(type(inputs[name]) is float for name in self.more_on_device)
        if subject.loop.variable in left or not (before.keys() <= scope.keys() and are_doubles):
            raise Unrecordable
        for name, x in () if self.more_on_device else left.items():
            self._leave(name, before.get(name), x)
        state.arithmetic.flush()
        tape.temporaries([x.address for x in self.results.values()])

    def _take(self, name: str, value: Value, is_invariant: bool, is_on_device: bool) -> None:
        """What no recording can take is left out, so that only a step which reads it fails."""
        (scope,), host, layout = self.state.scopes, self.state.host, layout_of(value, is_invariant)
        if is_on_device:
            cell = self.taken[name] = Array(TapeSlot(), StridedView.packed(1, 1))
            scope[name] = Number(cell.address, 0.0)
        elif layout in (float, int, bool, str):
            scope[name] = host.inputs[name] = host.register(value, BETWEEN_RUNS if is_invariant else BETWEEN_ITERATIONS)
        elif isinstance(layout, MatrixLayout) and 0 not in layout.shape:
            if layout.stored_bits is None:
                scope[name] = self.taken[name] = Array(TapeSlot(), StridedView.packed(*layout.shape, layout.order))
            else:
                scope[name] = self.taken[name] = sparse_input(len(self.taken), layout.shape, layout.stored_bits)

    def _leave(self, name: str, old: Traced | None, x: Traced) -> None:
        """Each variable that the iteration sets on the device gets an array of its own."""
        state, tape = self.state, self.state.tape
        if isinstance(x, HostValue) and (old is None or isinstance(old, HostValue)):
            state.host.outputs[name] = x
        elif isinstance(x, Number | HostValue) and not isinstance(old, Array | SparseInput):
            if state.type_of(x) is not float:
                raise Unrecordable
            self.numbers.add(name)
            self.results[name] = tape.array(1, 1)
            state.arithmetic.apply("{0}", [state.operand(x)], self.results[name].address)
        elif isinstance(x, Array) and (old is None or (isinstance(old, Array) and old.shape == x.shape)):
            is_new = tape.arrays.get(x.address) == (x.shape, "C") and not x.is_turned and x not in self.results.values()
            self.results[name] = x if is_new else copying.duplicate(tape, x)
        else:
            raise Unrecordable

    def used(self) -> set[str]:
        """The inputs that it reads on the device. Others are for a branch that it does not take."""
        tape = self.state.tape
        read = {slot for launch in tape.launches for slot in launch.reads} | {position for position, _ in tape.sparse}
        return {
            name
            for name, x in self.taken.items()
            if x[0] in read or any(x[0] in pair for pair in self.state.same_patterns)
        }

    def updated(self) -> dict[str, Array]:
        return {name: x for name, x in self.taken.items() if isinstance(x, Array) and x.address in self.state.written}

    def body(self) -> iterating.Body:
        state, names, results = self.state, [*self.taken], [*self.results]
        return iterating.Body(
            Recording(state.tape, [*self.taken.values(), *state.numbers.values()], [*self.results.values()]),
            {at: results.index(name) for at, name in enumerate(names) if name in results},
            [*map(names.index, self.updated())],
            state.same_patterns,
        )
