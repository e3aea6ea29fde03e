"""A pass as a callable: it prepares its inputs, runs the native code on all cores and joins the parts' results."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, memory, parallel
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.jit import formulas
from dmlrun_runtime.jit.fusion import blocks
from dmlrun_runtime.jit.fusion.lowering import Lowering
from dmlrun_runtime.jit.fusion.operations import Aggregate, Cross, Factor, Input, Operation, is_cell_by_cell
from dmlrun_runtime.jit.fusion.schedule import NUMBER, InputShape, PassSchedule, ShapeMismatch, has_lone_column, padded
from dmlrun_runtime.jit.loop import MOST_VARIANTS, generated
from dmlrun_runtime.jit.parallel_loop import Merge, ParallelLoop, PerPart
from dmlrun_runtime.jit.primitives import LANES
from dmlrun_runtime.jit.two_sum import restored, rounded

_NAMES = vars(formulas) | vars(blocks)
_MERGES = {"MIN": Merge.MIN, "MAX": Merge.MAX}
_NUMBERS = (float, int, bool)


class ThreadedPass:
    """`outputs` are positions in `operations`. The inputs of a call are those of its `Input`s and `Factor`s."""

    def __init__(self, operations: Sequence[Operation], outputs: Sequence[int]) -> None:
        self._operations = tuple(operations)
        self._outputs = tuple(outputs)
        self._roles = [each for each in operations if isinstance(each, Input | Factor)]
        self._cell_by_cell = all(map(is_cell_by_cell, operations))
        self._lowered: dict[object, Lowering] = {}
        self._prepared = lru_cache(MOST_VARIANTS)(self._prepare)

    def __call__(self, *inputs: Value) -> list[Value] | None:
        """Gives None unless each input is a number or a dense matrix with cells in this memory, and the shapes fit."""
        arguments: list[Any] = []
        for value in inputs:
            if not (value.size if type(value) is np.ndarray else type(value) in _NUMBERS):
                return None
            arguments.append(value if type(value) is np.ndarray else float(value))
        shape = order = None
        if self._cell_by_cell:
            shape, order = _common_layout(arguments)
        if shape:  # with nothing broadcast, the cells are one long column
            arguments = [x if type(x) is float or x.size == 1 else x.reshape((-1, 1), order=order) for x in arguments]
        forms, rows = [], 0
        for at, role in enumerate(self._roles):
            x = arguments[at]
            if type(role) is Factor and type(x) is not float:
                x = x.T if role.transposed else x
                forms.append(InputShape(*x.shape))
                arguments[at] = _in_whole_lanes(x)
            elif type(x) is float or x.size == 1:
                forms.append(NUMBER)
                arguments[at] = x if type(x) is float else x.item()
            else:
                if len(x) == 1 or min(x.strides) < 0:
                    x = arguments[at] = np.ascontiguousarray(x)
                forms.append(InputShape(len(x), x.shape[1], x.flags.c_contiguous))
                rows = max(rows, len(x))
        if (prepared := self._prepared(tuple(forms), rows)) is None:
            return None
        results = prepared.run(arguments)
        return [x if type(x) is float else x.reshape(shape, order=order) for x in results] if shape else results

    def _prepare(self, forms: tuple[InputShape, ...], rows: int) -> _Prepared | None:
        try:
            schedule = PassSchedule(self._operations, self._outputs, forms, rows)
        except ShapeMismatch:
            return None
        if len(self._lowered) >= MOST_VARIANTS:
            self._lowered.clear()
        key = schedule.code_key()
        return _Prepared(schedule, self._lowered.get(key) or self._lowered.setdefault(key, Lowering(schedule)))


def _common_layout(arguments: list[Any]) -> tuple[Any, Any]:
    matrices = [x for x in arguments if type(x) is not float and x.size != 1]
    if matrices and all(x.shape == matrices[0].shape for x in matrices):
        for order in "CF":
            if all(x.flags[order] for x in matrices):
                return matrices[0].shape, order
    return None, None


def _in_whole_lanes(factor: Any) -> Any:
    rows, cols = factor.shape
    if cols == 1 or cols % LANES == 0:
        return np.ascontiguousarray(factor)
    if has_lone_column(rows, cols):
        return np.concatenate([factor[:, :-1], factor[:, -1]], axis=None)
    wider = np.zeros((rows, padded(cols)))
    wider[:, :cols] = factor
    return wider


_loop_of = generated(_NAMES, ParallelLoop)


class _Prepared:
    """A pass for inputs of certain shapes."""

    def __init__(self, schedule: PassSchedule, lowered: Lowering) -> None:
        self._schedule = schedule
        self._loop = _loop_of(lowered.function)
        self._sizes = np.array(lowered.sizes(schedule), np.int64)
        self._views = [list(schedule.forms).index(at) for at in schedule.staged]
        self._widths = [schedule.widths[at] for at in schedule.outputs if at in schedule.widths]
        self._work = schedule.work()
        reductions = [at for at in schedule.outputs if at not in schedule.widths]
        self._partial_shapes = {at: schedule.partial_shape(at) for at in reductions}
        self._sides = {at: schedule.cross_sides(at) for at in reductions if isinstance(schedule.operations[at], Cross)}
        for width in self._widths:
            memory.require_dense(schedule.rows, width)

    def run(self, arguments: list[Any]) -> list[Value]:
        schedule, steps = self._schedule, []
        for position in self._views:
            view = arguments[position]
            steps += [stride // 8 for stride in view.strides]
            arguments[position] = view[:1, :1]  # only its address is passed
        outputs = [buffers.empty((schedule.rows, width)) for width in self._widths]
        split = parallel.split(schedule.rows, self._work, schedule.work_cells)
        work = PerPart(split, schedule.work_cells)
        self._loop(split, self._sizes, work, *arguments, *outputs, *steps)
        remaining = iter(outputs)
        return [next(remaining) if at in schedule.widths else self._joined(at, work) for at in schedule.outputs]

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
