"""Records one kernel's step of a loop. A recorder takes the `State`, and those parameters of the kernel that count.

`spec/loops.yaml` says which kernel each one is for.
Where the kernel would fail, a recorder raises Unrecordable or any DMLError, and Python runs the step to word the error.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from dmlrun.execution.loops.gpu.host import BETWEEN_ITERATIONS, HostValue
from dmlrun.execution.loops.gpu.state import State, Traced, dense, on_host
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.aggregate_op import AggregateOp
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.values import kind_of
from dmlrun_runtime.gpu import aggregates, copying, generating, ordering, solving, weighted
from dmlrun_runtime.gpu import products as on_device
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.gpu.tapes import Array, Number, SparseInput
from dmlrun_runtime.gpu.views import Unrecordable
from dmlrun_runtime.jit.fusion.operations import Cell, Input
from dmlrun_runtime.kernels.cells import cellwise
from dmlrun_runtime.kernels.control import sizes
from dmlrun_runtime.kernels.layout import indexing
from dmlrun_runtime.state.placement import Work


def _size(kernel: Callable[[Any], int], state: State, x: Traced) -> HostValue:
    if isinstance(x, Number):
        raise Unrecordable
    return state.host.register(kernel(x))


def rows(state: State, x: Traced) -> HostValue:
    return _size(sizes.rows, state, x)


def cols(state: State, x: Traced) -> HostValue:
    return _size(sizes.cols, state, x)


def length(state: State, x: Traced) -> HostValue:
    return _size(sizes.length, state, x)


def same(state: State, x: Traced) -> Traced:
    return x


def transpose(state: State, x: Array | SparseInput) -> Traced:
    return x.T


def of_numbers(state: State, op: CellOp, **named: Traced) -> Number:
    """One operand is on the device. Truths and integers would have to come to the host."""
    operands = named.values()
    have = tuple(kind_of(state.type_of(x)()) for x in operands)
    if len(operands) != op.arity or kinds.STR in have or op.result_kind(have) != kinds.FLOAT:
        raise Unrecordable
    return state.arithmetic.apply(op.formula, [*map(state.operand, operands)])


@cache
def _pass(op: CellOp) -> Pass:
    return Pass([*[Input()] * op.arity, Cell(op.formula, tuple(range(op.arity)))])


def cells(state: State, op: CellOp, **named: Traced) -> Traced:
    operands = named.values()
    if SparseInput in map(type, operands):
        raise Unrecordable
    sized = [x if isinstance(x, Array) else 0.0 for x in operands]
    if len(operands) == 2:
        cellwise.broadcast_shape(op.opcode, sized[0], sized[1], scripted=True)
    elif Array in map(type, sized):
        cellwise.ternary_shape(op.opcode, sized)
    return _pass(op).record(state.tape, *map(state.symbol, operands))[0]


def aggregate(state: State, op: AggregateOp, x: Traced, picks: Traced | None = None) -> Traced:
    if not aggregates.is_recordable(op.fold) or (picks and state.fixed(picks) != 1):
        raise Unrecordable
    return aggregates.record(state.tape, op.fold, op.direction, dense(x))  # type: ignore[no-any-return]


def multiply(
    state: State, left: Any, right: Any, transpose_left: Traced | None = None, transpose_right: Traced | None = None
) -> Traced:
    sides = (left, transpose_left), (right, transpose_right)
    return _product(state, *(x.T if is_turned and state.fixed(is_turned) else x for x, is_turned in sides))


def _product(state: State, a: Array | SparseInput, b: Array | SparseInput) -> Traced:
    if a.shape[1] != b.shape[0]:
        raise Unrecordable
    stored = [x.stored * (b.shape[1] if x is a else a.shape[0]) for x in (a, b) if isinstance(x, SparseInput)]
    state.work.append(Work(stored[0]) if stored else Work(0, a.shape[0] * a.shape[1] * b.shape[1]))
    return on_device.record(state.tape, a, b)


def chain(state: State, x: Any, v: Any, kind: Traced, w: Any = None) -> Traced:
    if isinstance(x, SparseInput):
        state.work.append(Work(2 * x.stored * v.shape[1]))
    return on_device.record_chain(state.tape, state.fixed(kind), x, v, w)


def _checked(state: State, results: Sequence[Any]) -> Traced:
    state.checks += results[1:]
    return results[0]  # type: ignore[no-any-return]


def solve(state: State, left: Traced, right: Traced) -> Traced:
    return _checked(state, solving.record(state.tape, dense(left), dense(right)))


def weighted_product(state: State, x: Any, u: Any, v: Any, w: Traced, kind: Traced) -> Traced:
    if isinstance(x, SparseInput) and isinstance(w, SparseInput):
        if x.is_turned != w.is_turned:
            raise Unrecordable
        state.same_patterns.append((x.position, w.position))
    state.work.append(
        Work(x.stored * u.shape[1]) if isinstance(x, SparseInput) else Work(0, x.shape[0] * x.shape[1] * u.shape[1])
    )
    return _checked(state, weighted.record(state.tape, x, u, v, state.symbol(w), state.fixed(kind), scripted=True))


def median(state: State, x: Traced) -> Number:
    rows, cols = dense(x).shape
    if cols != 1:
        raise Unrecordable
    state.work.append(Work(4 * rows, is_threaded=False))
    middle = ordering.record_ranks(state.tape, dense(x), (rows - 1) // 2, rows // 2)
    return state.arithmetic.apply("{0} if {0} == {1} else ({0} + {1}) / 2.0", middle)


def _range(state: State, x: Array, bounds: Sequence[Traced]) -> tuple[Array, Number | None]:
    """A view of the range. If that moves between iterations, it is one at the corner, and the cells to move it by."""
    host, (_, _, down, across) = state.host, x.view
    spans = host.computed(partial(indexing.slices, x), *map(on_host, bounds))
    shape = host.fixed(host.computed(lambda spans: tuple(each.stop - each.start for each in spans), spans))
    if spans.changes < BETWEEN_ITERATIONS:
        return x.part(*(each.start for each in host.fixed(spans)), *shape), None
    return x.part(0, 0, *shape), state.number(
        host.computed(lambda at: at[0].start * down + at[1].start * across, spans)
    )


def read(state: State, x: Traced, first_row: Traced, last_row: Traced, first_col: Traced, last_col: Traced) -> Array:
    part, skipped = _range(state, dense(x), (first_row, last_row, first_col, last_col))
    state.moved = 2 * part.view.rows * part.view.cols
    return copying.copy(state.tape, part, state.tape.array(*part.shape), skipped) if skipped else part


def as_number(state: State, x: Traced) -> Number:
    """A copy, as the matrix may be written to."""
    if dense(x).shape != (1, 1):
        raise Unrecordable
    return Number(copying.duplicate(state.tape, dense(x)).address, 0.0)


def as_matrix(state: State, x: Traced) -> Array:
    return copying.duplicate(state.tape, state.number(x))


def read_cell(state: State, x: Traced, row: Traced, col: Traced) -> Number:
    return as_number(state, read(state, x, row, row, col, col))


def write_cell(state: State, x: Traced, value: Traced, row: Traced, col: Traced) -> Array:
    return write(state, x, value, row, row, col, col)


def write(
    state: State, x: Traced, value: Traced, first_row: Traced, last_row: Traced, first_col: Traced, last_col: Traced
) -> Array:
    target, source = dense(x), state.symbol(value)
    is_own_part = isinstance(source, Array) and source.address.root is target.address.root
    if is_own_part or not (state.may_write(target) and target.view.is_packed()):
        state.work.append(Work(0 if state.given_up else target.shape[0] * target.shape[1]))
        target = copying.duplicate(state.tape, target)
    part, shift = _range(state, target, (first_row, last_row, first_col, last_col))
    if isinstance(source, SparseInput) or getattr(source, "shape", (1, 1)) != part.shape:
        raise Unrecordable
    state.moved = 2 * part.view.rows * part.view.cols
    state.written.add(target.address.root)
    copying.copy(state.tape, source, part, shift=shift or copying.NONE)
    return target


def fill(state: State, value: Traced, rows: Traced, cols: Traced) -> Array:
    shape = state.fixed(rows), state.fixed(cols)
    if min(shape) < 1:
        raise Unrecordable
    if isinstance(value, HostValue):  # zeros have no sign
        unsigned: Traced = state.host.computed(lambda number: number + 0.0, value)
    else:
        unsigned = state.arithmetic.apply("({0} + 0.0)", [state.operand(value)])
    return copying.copy(state.tape, state.number(unsigned), state.tape.array(*shape))


def bind(state: State, inputs: Sequence[Traced], by_column: Any) -> Array:
    parts, by_column = [*map(dense, inputs)], state.fixed(by_column) if isinstance(by_column, HostValue) else by_column
    if len({part.shape[not by_column] for part in parts}) != 1:
        raise Unrecordable
    return copying.bind(state.tape, parts, by_column)


def append(state: State, left: Traced, right: Traced, by_column: Any) -> Array:
    return bind(state, (left, right), by_column)


def rand(
    state: State, rows: Traced, cols: Traced, blocksize: Traced, low: Traced, high: Traced, sparsity: Traced,
    seed: Traced, pdf: Traced, dialect: str,
) -> Array:  # fmt: skip
    height, width, side, share, name = map(state.fixed, (rows, cols, blocksize, sparsity, pdf))
    is_constant = state.fixed(state.host.computed(operator.eq, on_host(low), on_host(high)))  # which takes no seed
    if is_constant or not generating.can_draw(height, width, side, share, name):
        raise Unrecordable
    state.work.append(Work(3 * height * width))
    drawn = state.number(state.host.drawn(generating.seed_number, on_host(seed)))
    bounds, is_normal = (state.number(low), state.number(high)), name.lower() == "normal"
    return generating.record_rand(state.tape, *bounds, drawn, height, width, side, is_normal, dialect)
