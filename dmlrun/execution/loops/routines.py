"""Recursive functions, as routines of the loop IR. Each call has a frame in `space`, after that of its caller.

Numbers and windows are passed in registers, small matrices and results through the frame, and a large matrix is known
from the routine. A routine has no effect but on such a matrix, so one that meets a failure or nests too deep gives up.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dmlrun.execution.loops import usage
from dmlrun.execution.loops.frame import CONTROL, Declined, K, LoopFrame, saved
from dmlrun.execution.loops.held import SPACE, Held, Large, Native, Size, Small, TaggedNumber, Window, literal
from dmlrun.execution.loops.requests import FUEL_LEFT, GIVE_UP, PYTHON
from dmlrun.execution.loops.statements import Shared, StatementWriter
from dmlrun.ir import plan
from dmlrun_runtime.core import kinds
from dmlrun_runtime.jit.loop_ir import Assign, Call, Const, Expr, Function, If, Jump, Name

DEEPEST = 1000  # calls, so that the stack of any thread has room
DEPTH = Name("depth")
FRAME_CELLS = Name("frame_cells")
_MOST_ROUTINES = 8
_LARGEST_FRAME = 2**13  # cells


class Routine(NamedTuple):
    name: str
    parameters: list[Native]  # as its own frame holds them
    results: list[tuple[Held, int]]  # with their slots


class Routines:
    """`arrays` are the parameters of the large inputs, which each routine passes on."""

    def __init__(self) -> None:
        self.functions: dict[str, Function] = {}
        self.arrays: list[Name] = []
        self.frame_cells = 0  # of the largest
        self.write_in_place = False
        self._known: dict[object, Routine] = {}

    def call(
        self, shared: Shared, caller: StatementWriter, callee: plan.Function, given: Sequence[Native]
    ) -> tuple[list[Native], Expr]:
        """Gives the results, and the test of whether there are any."""
        frame, key = caller.frame, (callee.namespace, callee.name, *map(_type_of, given))
        routine = self._known.get(key) or self._define(shared, key, callee, given)
        for value, parameter in zip(given, routine.parameters, strict=True):
            if isinstance(value, Small) and isinstance(parameter, Small):
                frame.touch(value)
                _copy(frame, FRAME_CELLS + parameter.offset, value.offset, value.cells)
            elif not isinstance(value, TaggedNumber):
                frame.touch(value)
        context = PYTHON, CONTROL, Call("cells_from", SPACE, FRAME_CELLS), Call("max", FUEL_LEFT, 0), DEPTH + 1
        passed = (each for pair in zip(given, routine.parameters, strict=True) for each in _in_registers(*pair))
        frame.set(FUEL_LEFT, Call(routine.name, *context, *passed, *self.arrays))
        results: list[Native] = []
        for held, slot in routine.results:
            if isinstance(held, TaggedNumber):
                held = saved(held, FRAME_CELLS + slot)
            elif isinstance(held, Small):
                source, held = held, frame.new_matrix(*held.shape)
                _copy(frame, held.offset, FRAME_CELLS + source.offset, held.cells)
            assert isinstance(held, Native)
            results.append(held)
        caller.gain += usage.MATRIX_STEP
        return results, Call("likely", FUEL_LEFT >= 0)

    def _define(self, shared: Shared, key: object, callee: plan.Function, given: Sequence[Native]) -> Routine:
        if len(self._known) == _MOST_ROUTINES:
            raise Declined
        frame, name = LoopFrame(), f"routine{len(self._known)}"
        writer = StatementWriter(shared, frame, may_ask=False)
        writer.variables.prefix = f"{name}:"
        parameters = [_parameter(frame, slot, value) for slot, value in zip(callee.parameters, given, strict=True)]
        by_name = {slot.name: each for slot, each in zip(callee.parameters, parameters, strict=True)}
        results = [_result(frame, f"{at}", slot, by_name) for at, slot in enumerate(callee.results)]
        routine = self._known[key] = Routine(name, parameters, results)
        frame.add(If(DEPTH > DEEPEST, [GIVE_UP]))
        writer.requests.spend(usage.iteration_cost(callee.body))
        lent = {word for word in usage.only_read(callee) if not isinstance(by_name[word], Small)}
        writer.bind(callee, by_name, moved=by_name.keys() - lent)
        for value, (held, slot) in zip(writer.results_of(callee), results, strict=True):
            if isinstance(value, TaggedNumber) and isinstance(held, TaggedNumber):
                frame.put(slot, value)
                frame.save(held, slot)
            elif isinstance(value, Small) and isinstance(held, Small) and value.shape == held.shape:
                frame.copy_cells(held, value)
            elif value != held:
                raise Declined
        if (cells := frame_size(frame)) > _LARGEST_FRAME:
            raise Declined
        self.write_in_place |= writer.variables.writes_in_place
        self.frame_cells = max(self.frame_cells, cells)
        passed = (each for parameter in parameters for each in _in_registers(parameter, parameter))
        self.functions[name] = Function(
            (PYTHON, CONTROL, SPACE, FUEL_LEFT, DEPTH, *map(_lifted, passed), *self.arrays),
            [Assign(FRAME_CELLS, Const(cells)), *frame.statements, Jump("return", Call("max", FUEL_LEFT, 0))],
        )
        return routine


def frame_size(frame: LoopFrame) -> int:
    return frame.cells + -frame.cells % 8


def _lifted(name: Size) -> Expr:
    assert isinstance(name, Expr)
    return name


def _copy(frame: LoopFrame, target: Size, source: Size, cells: int) -> None:
    with frame.count(K, cells):
        frame.set(SPACE[target + K], SPACE[source + K])


def _type_of(value: Native) -> object:
    """What a routine is specialised for."""
    if isinstance(value, Window):
        return value.of, *(size if isinstance(size, int) else None for size in value[3:])
    return value.kinds if isinstance(value, TaggedNumber) else value.shape if isinstance(value, Small) else value


def _in_registers(value: Native, parameter: Native) -> Sequence[Size]:
    if isinstance(value, Window) and isinstance(parameter, Window):
        return [each for each, place in zip(value[1:], parameter[1:], strict=True) if isinstance(place, Expr)]
    if not isinstance(value, TaggedNumber):
        return ()
    return (Call("int", value.value) if value is not parameter and value.is_int else value.value, value.tag)[
        : 1 + (value.kinds.bit_count() > 1)
    ]


def _parameter(frame: LoopFrame, slot: plan.Slot, value: Native) -> Native:
    if isinstance(value, TaggedNumber):
        number = frame.number(f"given {slot.name}", value.kinds)
        return number if value.kinds.bit_count() > 1 else number._replace(tag=Const(value.kinds))
    if isinstance(value, Window):
        if not isinstance(value.of, Large):
            raise Declined
        rows, cols = (size if isinstance(size, int) else frame.fresh("size") for size in value[3:])
        return Window(value.of, frame.fresh("row"), frame.fresh("col"), rows, cols)
    return frame.new_matrix(*value.shape) if isinstance(value, Small) else value


def _result(frame: LoopFrame, name: str, slot: plan.Slot, parameters: dict[str, Native]) -> tuple[Held, int]:
    """A matrix is taken to be like the parameter of its name, or else the first matrix, until the body has shown it."""
    if kinds.within(slot.declared, kinds.SCALAR):
        known = slot.found & kinds.NUMBER if kinds.within(slot.found, slot.declared) else slot.declared & kinds.NUMBER
        if not known:
            raise Declined
        return frame.number(name, known), frame.slot(name)
    matrices = (each for each in (parameters.get(slot.name, literal(0)), *parameters.values()))
    if (like := next((each for each in matrices if isinstance(each, Small | Large)), None)) is None:
        raise Declined
    return frame.new_matrix(*like.shape) if isinstance(like, Small) else like, frame.slot(name)
