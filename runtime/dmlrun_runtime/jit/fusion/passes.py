"""A pass as a callable: it prepares its inputs, runs the native code on all cores and joins the parts' results."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import numpy as np

from dmlrun_runtime.core import buffers, memory, parallel
from dmlrun_runtime.core.values import Dense, Value
from dmlrun_runtime.jit import formulas
from dmlrun_runtime.jit.fusion import blocks
from dmlrun_runtime.jit.fusion.arguments import (
    Conversion,
    Frame,
    described,
    frame_of,
    halo_of,
    offset_in,
    origin,
    steps_of,
)
from dmlrun_runtime.jit.fusion.lowering import Lowering
from dmlrun_runtime.jit.fusion.operations import Aggregate, Cross, Given, Operation, is_cell_by_cell
from dmlrun_runtime.jit.fusion.schedule import PassSchedule, ShapeMismatch, WriteBack
from dmlrun_runtime.jit.loop import MOST_VARIANTS, generated
from dmlrun_runtime.jit.parallel_loop import Merge, ParallelLoop, PerPart
from dmlrun_runtime.jit.two_sum import restored, rounded

_ARRAY = np.ndarray
_NAMES = vars(formulas) | vars(blocks)
_MERGES = {"MIN": Merge.MIN, "MAX": Merge.MAX}
_NUMBERS = (float, int, bool)
_MOST_IDLE_CELLS = 2**15  # of work space that a pass keeps for its next call


class ThreadedPass:
    """`outputs` are positions in `operations`. The inputs of a call are those of its `Given` operations."""

    def __init__(self, operations: Sequence[Operation], outputs: Sequence[int]) -> None:
        self._operations = tuple(operations)
        self._outputs = tuple(outputs)
        self._roles = {at: each for at, each in enumerate(operations) if isinstance(each, Given)}
        self._cell_by_cell = all(map(is_cell_by_cell, operations))
        self._lowered: dict[object, Lowering] = {}
        self._prepared: dict[object, _Prepared | None] = {}

    def __call__(self, *inputs: Value) -> list[Value] | None:
        """Gives None unless each input is a number or a dense matrix with cells in this memory, and the shapes fit."""
        key = tuple([(x.shape, x.strides, x.dtype) if type(x) is _ARRAY else type(x) for x in inputs])
        prepared = self._prepared.get(key) or self._prepare(key, inputs)
        return prepared.run(inputs) if prepared else None

    def into(self, target: Dense, output: int, *inputs: Value) -> list[Value] | None:
        """Is like a call, but puts one output into `target`, a view that the inputs may overlap, if it can."""
        key = (
            output,
            *((x.shape, x.strides, offset_in(target, x)) if type(x) is _ARRAY else type(x) for x in (target, *inputs)),
        )
        prepared = self._prepared.get(key) or self._prepare(key, inputs, target, self._outputs[output])
        return prepared.run(inputs, target) if prepared else self(*inputs)

    def _prepare(
        self, key: object, inputs: Sequence[Value], target: Dense | None = None, output: int = 0
    ) -> _Prepared | None:
        if key in self._prepared or not all(x.size if type(x) is _ARRAY else type(x) in _NUMBERS for x in inputs):
            return None
        for known in (self._prepared, self._lowered):
            if len(known) >= MOST_VARIANTS:
                known.clear()
        frame = frame_of([*inputs, target]) if self._cell_by_cell else Frame()
        given = {
            at: described(role, frame.entered(x)) for (at, role), x in zip(self._roles.items(), inputs, strict=True)
        }
        steps = {at: each.steps for at, each in given.items()}
        prepared = write_back = None
        with suppress(ShapeMismatch):
            if target is not None:
                target = frame.entered(target)
                read = [(role, frame.entered(x)) for role, x in zip(self._roles.values(), inputs, strict=True)]
                write_back, steps[output] = WriteBack(output, halo_of(target, read)), steps_of(target)
            schedule = PassSchedule(self._operations, self._outputs, [each.form for each in given.values()], write_back)
            if target is not None and target.shape != (schedule.rows, schedule.widths.get(output)):
                raise ShapeMismatch
            code = schedule.code_key()
            lowered = self._lowered.get(code) or self._lowered.setdefault(code, Lowering(schedule))
            prepared = _Prepared(schedule, lowered, steps, [each.convert for each in given.values()], frame)
        self._prepared[key] = prepared
        return prepared


_loop_of = generated(_NAMES, ParallelLoop)


class _Prepared:
    """A pass for inputs of certain shapes and strides."""

    def __init__(
        self,
        schedule: PassSchedule,
        lowered: Lowering,
        steps: Mapping[int, Sequence[int]],
        conversions: Sequence[Conversion | None],
        frame: Frame,
    ) -> None:
        self._schedule = schedule
        self._frame = frame
        self._loop = _loop_of(lowered.function)
        self._sizes = np.array(lowered.sizes(schedule, steps), np.int64)
        self._conversions = [(at, convert) for at, convert in enumerate(conversions) if convert]
        self._shapes = [frame.shape or (schedule.rows, schedule.widths[at]) for at in schedule.stored_outputs]
        self._other_outputs = [each for each in enumerate(schedule.outputs) if each[1] not in schedule.stored_outputs]
        self._work = schedule.work()
        self._call: Callable[..., None] | None = None
        self._idle: dict[parallel.Split, PerPart] = {}
        reductions = [at for at in schedule.outputs if at not in schedule.widths]
        self._partial_shapes = {at: schedule.partial_shape(at) for at in reductions}
        self._sides = {at: schedule.cross_sides(at) for at in reductions if isinstance(schedule.operations[at], Cross)}
        for shape in self._shapes:
            memory.require_dense(*shape)

    def run(self, inputs: Sequence[Value], target: Dense | None = None) -> list[Value]:
        schedule, arguments, order = self._schedule, [*inputs], self._frame.order
        for at, convert in self._conversions:
            arguments[at] = convert(arguments[at])
        outputs: list[Value] = [buffers.empty(shape, order) for shape in self._shapes]
        if write_back := schedule.write_back:
            arguments.append(origin(target))
        split = parallel.split(schedule.rows, self._work, schedule.work_cells)
        if write_back and schedule.rows < 2 * write_back.halo * split.parts:
            split = parallel.Split(schedule.rows, 1, 1)
        work = self._idle.pop(split, None) or PerPart(split, schedule.work_cells)  # no other thread can then take it
        self._call = self._call or self._loop.unchecked(self._sizes, work, *arguments, *outputs)
        self._call(split, (self._sizes, work.cells, work.stride * 8, *arguments, *outputs))
        if write_back:
            self._write_ends(self._frame.entered(target), write_back, work, split)
        for position, at in self._other_outputs:
            outputs.insert(position, target if at in schedule.widths else self._joined(at, work))
        if len(work.cells) <= _MOST_IDLE_CELLS:
            self._idle[split] = work
        return outputs

    def _write_ends(self, target: Dense, write_back: WriteBack, work: PerPart, split: parallel.Split) -> None:
        (at, halo), (rows, cols) = write_back, target.shape
        start = self._schedule.offsets[at] + 2 * self._schedule.block_rows * cols
        for part in range(split.parts if halo else 0):
            first, last = (rows * end // split.parts for end in (part, part + 1))
            ends = work.of(part)[start : start + 2 * halo * cols].reshape(2, halo, cols)
            target[first : first + halo], target[last - halo : last] = ends

    def _joined(self, at: int, work: PerPart) -> Value:
        schedule, operation = self._schedule, self._schedule.operations[at]
        start, (rows, cols) = schedule.offsets[at], self._partial_shapes[at]
        if isinstance(operation, Cross):
            broadcast, in_lanes = self._sides[at]
            total = work.merged(Merge.SUM, start, rows * cols).reshape(rows, cols)
            total = total[: schedule.widths[broadcast], : schedule.widths[in_lanes]]
            if broadcast == in_lanes:
                return np.where(np.tri(len(total), dtype=bool), total.T, total)
            return (total if broadcast == operation.operands[0] else total.T).copy()
        assert isinstance(operation, Aggregate)
        is_total, width = operation.direction == "all", schedule.reduced[at][1]
        cells = work.merged(_MERGES.get(operation.function, Merge.COMPENSATED), start, cols)
        if operation.function in _MERGES:
            return cells.item(0) if is_total else cells[None, :width].copy()
        count = schedule.rows * (schedule.widths[operation.operands[0]] if is_total else 1)
        divisor = count if operation.function == "MEAN" else 1
        if is_total:
            return rounded(cells.item(0), cells.item(cols), divisor)
        return restored(cells[None, :width], cells[None, cols : cols + width], divisor)
