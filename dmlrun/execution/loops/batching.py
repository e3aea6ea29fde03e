"""Appends in a compiled loop: it stages the small pieces in `space`, and Python appends a batch of them at a time.

Python takes the first piece after any other change by itself, so a piece that does not fit fails where it would have.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dmlrun.execution.loops.frame import COL, MOST_CELLS, ROW, LoopFrame
from dmlrun.execution.loops.held import SPACE, Given, Growing, Small, TaggedNumber, Window
from dmlrun.execution.loops.requests import Requests, alone
from dmlrun.execution.loops.usage import Append
from dmlrun.ir import plan
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.ownership import lend
from dmlrun_runtime.core.values import DMLList, Value
from dmlrun_runtime.jit.loop_ir import Call, Expr
from dmlrun_runtime.kernels.control import lists

_NUMBER_CELLS = 2  # its value, with an int as its bits, and its kind
_NUMBER_TYPES: dict[float, Callable[[Any], Value]] = {kinds.FLOAT: float, kinds.INT: int, kinds.BOOL: bool}


class _Form(NamedTuple):
    """What the pieces of one batch have in common."""

    by_column: bool | None  # None for a list
    is_in_front: bool
    item: tuple[int, ...]  # the shape of a row or a column, or of a list's matrix; empty for a number

    @property
    def cells(self) -> int:
        return int(np.prod(self.item)) if self.item else _NUMBER_CELLS

    @property
    def capacity(self) -> int:
        return MOST_CELLS // self.cells


class Batch(NamedTuple):
    """Where a variable's pieces are staged, and the steps that append them."""

    form: _Form
    cells: Small
    steps: list[tuple[plan.Function, Append]]


class BatchWriter:
    def __init__(self, frame: LoopFrame, requests: Requests) -> None:
        self.batches: dict[str, Batch] = {}
        self._frame = frame
        self._requests = requests

    def append(self, step: plan.Step, append: Append, target: Growing, piece: Given) -> bool:
        """Writes an append, unless Python must run the step."""
        frame = self._frame
        if not (form := _form_of(append, piece)):
            return False
        if target.tail and form.item != (target.tail.cols,):
            return False
        if target.name not in self.batches:
            self.batches[target.name] = Batch(form, target.tail or frame.new_matrix(form.capacity, form.cells), [])
        batch = self.batches[target.name]
        is_bind = isinstance(piece, Small | Window) and form.by_column is not None
        count = (piece.cols if form.by_column else piece.rows) if is_bind else 1  # type: ignore[union-attr]
        if batch.form != form or not isinstance(count, int) or (target.tail and 2 * count > form.capacity):
            return False
        with frame.when(Call("unlikely", SPACE[target.staged] > form.capacity - count)):
            self._requests.touch(target)
        staged = frame.named(Call("int", SPACE[target.staged]))
        first = form.capacity - count - staged if form.is_in_front else staged
        self._stage(piece, form, batch.cells.offset + first * form.cells)
        length = target.cols if form.by_column else target.rows
        frame.set((SPACE[target.staged], SPACE[length]), (staged + count, SPACE[length] + count))
        with frame.when(Call("unlikely", SPACE[target.is_checked].eq(0.0))):
            frame.set(SPACE[target.step], len(batch.steps))
            self._requests.touch(target)
        batch.steps.append((alone(step), append))
        return True

    def _stage(self, piece: Given, form: _Form, start: Expr) -> None:
        frame = self._frame
        if isinstance(piece, TaggedNumber):
            value = Call("from_bits", piece.value) if piece.is_int else piece.value
            frame.set((SPACE[start], SPACE[start + 1]), (value, -piece.tag if piece.is_int else piece.tag))
        elif isinstance(piece, Small | Window):
            frame.touch(piece)
            with frame.each_cell(piece.rows, piece.cols):
                at = COL * piece.rows + ROW if form.by_column else ROW * piece.cols + COL
                frame.set(SPACE[start + at], piece.at(ROW, COL))

    def push_by_request(self, step: plan.Step, target: Growing) -> None:
        """Has Python push any other item, to an empty list whose one item the collector then takes."""
        frame = self._frame
        frame.variables[target.name] = target._replace(is_piece=True)
        self._requests.stand_in(step, frame.variables)
        self._requests.has_effects, frame.variables[target.name] = True, target


def _form_of(append: Append, piece: Given) -> _Form | None:
    if isinstance(piece, TaggedNumber):
        return _Form(None, False, ()) if append.by_column is None else None
    if not (isinstance(piece, Small | Window) and isinstance(piece.rows, int) and isinstance(piece.cols, int)):
        return None
    shape = piece.rows, piece.cols
    item = shape if append.by_column is None else (shape[not append.by_column],)
    return _Form(append.by_column, append.is_in_front, item) if shape[0] * shape[1] <= MOST_CELLS else None


class Collector:
    """A growing variable during one run of a loop."""

    def __init__(
        self,
        held: Growing,
        batch: Batch | None,
        space: Any,
        link: Callable[[plan.Function], Callable[..., Any]],
        is_owned: bool,
    ) -> None:
        self._is_owned = is_owned  # of a list
        self._held, self._batch, self._space, self._link = held, batch, space, link
        self._value: Value = None
        self._taken = 0  # of the staged rows or columns, which the value has too

    def put(self, value: Value, is_piece: bool = False) -> None:
        self._keep(lists.push(self.get(), value, self._is_owned) if is_piece else value, is_checked=False)
        self._is_owned |= is_piece

    def get(self, is_piece: bool = False) -> Value:
        """Gives the value, once it has what was staged."""
        if is_piece:
            return DMLList()
        count = int(self._space[self._held.staged])
        if count > self._taken and self._batch:
            form, cells, steps = self._batch
            staged = self._space[cells.offset : cells.offset + cells.cells].reshape(cells.shape)
            pieces = staged[form.capacity - count :] if form.is_in_front else staged[self._taken : count]
            if form.by_column is None:
                value = lists.extended(self._value, _items(pieces, form.item), self._is_owned)
                self._is_owned = True
            else:
                function, append = steps[int(self._space[self._held.step])]
                block = pieces.copy().T if form.by_column else pieces.copy()
                operands = (self._value if slot.name == append.variable else block for slot in function.parameters)
                (value,) = self._link(function)(*operands)
            self._keep(value, is_checked=form.by_column is None or not isinstance(value, DMLList))
        return self._value

    def finish(self) -> None:
        """Makes a list the loop's own, even if it has not grown."""
        if self._held.is_list:
            self._value = lists.extended(self.get(), [], self._is_owned)

    def _keep(self, value: Value, is_checked: bool) -> None:
        held, space, self._value = self._held, self._space, value
        space[held.rows], space[held.cols] = getattr(value, "shape", (-1, -1))
        self._taken = self._kept_tail(held.tail, int(space[held.staged]) if is_checked else None) if held.tail else 0
        space[held.staged], space[held.step], space[held.is_checked] = self._taken, 0, is_checked

    def _kept_tail(self, tail: Small, staged: int | None) -> int:
        """Leaves the value's last lines for the loop to read, and at least half the room free. Returns how many."""
        if staged is not None and 2 * staged <= tail.rows:
            return staged
        if type(self._value) is not np.ndarray:
            return 0
        lines = (self._value.T if self._held.by_column else self._value)[-(tail.rows // 4) :]
        self._space[tail.offset : tail.offset + lines.size].reshape(lines.shape)[:] = lines
        return len(lines)


def _items(pieces: Any, shape: tuple[int, ...]) -> list[Value]:
    if shape:
        return [*lend(pieces.copy()).reshape(-1, *shape)]
    values, tags = pieces.T
    bits = values.view(np.int64)
    if (tags == tags[0]).all() and tags[0] in (kinds.FLOAT, -kinds.INT):
        return (values if tags[0] > 0 else bits).tolist()  # type: ignore[no-any-return]
    numbers = zip(values.tolist(), bits.tolist(), tags.tolist(), strict=True)
    return [_NUMBER_TYPES[abs(tag)](value if tag > 0 else whole) for value, whole, tag in numbers]
