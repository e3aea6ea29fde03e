"""How the owner's rows flow through each kernel that a site runs. The spec gives each kernel its rule.

A rule gives the trace of the result. It takes any of the kernel's parameters, data as `Traced`, and also `operands`,
which are all its data, `result`, and `least`, the fewest rows that an aggregate may rest on. A site refuses to pass
rows to a parameter that the rule does not take.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import AggregateOp
from dmlrun_runtime.core.values import Value, is_sparse
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.layout import tables
from dmlrun_runtime.kernels.layout.filters import axis_of
from dmlrun_runtime.sites.traces import FREE, SEALED, Trace, Traced, combined, fewest

_FOLDED = {"col": (0,), "row": (1,)}


def cells(operands: Sequence[Traced]) -> Trace:
    """Each position keeps its row. One row that is stretched over many is still one."""
    return combined(FREE, *(each.trace for each in operands))


def names(x: Traced) -> Trace:
    """Names and types are no row: only the owner's .mtd can say that a file has a header."""
    return FREE


def transposed(x: Traced) -> Trace:
    return x.trace.flipped()


def _cut(x: Traced, shape: tuple[int, int]) -> Trace:
    trace = x.trace
    for axis, length in enumerate(shape):
        trace = trace.less(axis, max(0, x.length(axis) - length), length)
    return trace


def sliced(x: Traced, result: Value) -> Trace:
    return _cut(x, result.shape)


def picked(left: Traced, right: Traced) -> Trace:
    """A row that is taken twice counts once."""
    if right.trace != FREE:
        return SEALED
    distinct = len(np.unique(storage.dense(right.value)))
    return left.trace.less(0, left.length(0) - distinct, distinct)


def filtered(target: Traced, select: Traced | None, margin: str, result: Value) -> Trace:
    """Which positions are kept says something of the rows that `select` or the cells come from."""
    axis = axis_of(margin)
    if select is None:
        return SEALED if target.trace[1 - axis] else _cut(target, result.shape)
    left = _cut(target, result.shape)
    if select.trace == FREE:
        return left
    if select.trace[1 - axis]:
        return SEALED
    return combined(left, select.trace.less(axis, target.length(axis) - result.shape[axis], result.shape[axis]))


def encoded(target: Traced, result: Value) -> Trace:
    """Each row by itself, though some may be omitted."""
    return SEALED if target.trace.across else _cut(target, result.shape)


def reshaped(x: Traced, by_row: bool, result: Value) -> Trace:
    return _cut(x, result.shape) if by_row and not x.trace.across else SEALED


def written(x: Traced, value: Traced, first_row: int, last_row: int, first_col: int, last_col: int) -> Trace:
    """A row is lost once all of it is overwritten, or it takes cells that may be another's."""
    lengths, counts = (last_row - first_row + 1, last_col - first_col + 1), []
    for axis, length in enumerate(lengths):
        old, new = x.trace[axis], value.trace[axis]
        if length == x.length(axis) or not old or (value.trace == FREE and lengths[1 - axis] < x.length(1 - axis)):
            counts.append(fewest(old, new))
        else:
            counts.append(fewest(old, max(old - length, new, 1)))
    return Trace(*counts)


def diagonal(x: Traced) -> Trace:
    if x.length(1) != 1:
        return Trace(fewest(*x.trace), 0)
    return SEALED if x.trace.across else Trace(x.trace.down, x.trace.down)


def ordered(operands: Sequence[Traced]) -> Trace:
    """A sorted table stands for all the rows, however many zeros share one position."""
    trace = cells(operands)
    return SEALED if trace.across else trace


def summary(operands: Sequence[Traced], least: int) -> Trace:
    return FREE if fewest(*cells(operands), least) == least else SEALED


def ranked(left: Traced, least: int) -> Trace:
    return summary([left], least)


def folded(operands: Sequence[Traced], op: AggregateOp, least: int) -> Trace:
    """An axis loses its rows once enough of them are folded together."""
    trace = cells(operands)
    if op.direction not in _FOLDED:
        return summary(operands, least)
    (axis,) = _FOLDED[op.direction]
    if not trace[axis]:
        return trace
    return SEALED if trace[axis] < least else trace.along(axis, 0)


def partly_folded(x: Traced, aggregate: AggregateOp, least: int) -> Trace:
    return folded([x], aggregate, least)


def product(left: Traced, right: Traced, least: int, transpose_left: bool, transpose_right: bool) -> Trace:
    left_inner, right_inner = int(not transpose_left), int(transpose_right)
    sides = (left, left_inner), (right, right_inner)
    sums_rows = all(_weighs(*weights, *data, least) for weights, data in permutations(sides))
    return Trace(left.trace[1 - left_inner], right.trace[1 - right_inner]) if sums_rows else SEALED


def plain_product(left: Traced, right: Traced, least: int) -> Trace:
    return product(left, right, least, False, False)


def self_product(x: Traced, side: str, least: int) -> Trace:
    axis = int(side != "LEFT")
    others = x.trace[1 - axis]
    return Trace(others, others) if _has_enough(x, axis, least) else SEALED


def chain(x: Traced, v: Traced, w: Traced | None, kind: str, least: int) -> Trace:
    if x.trace.across or v.trace != FREE or (w and w.trace.across):
        return SEALED
    if not _has_enough(x, 0, least) or (w and fewest(w.trace.down, least) < least):
        return SEALED
    if w is None or w.length(0) == 1:
        return FREE
    picks_from_x = kind == "XtwXv" and not _weighs(w, 0, x, 0, least)
    return SEALED if picks_from_x or (x.trace == FREE and not _weighs(x, 0, w, 0, least)) else FREE


def _has_enough(data: Traced, axis: int, least: int) -> bool:
    """Whether a product along the axis has enough of its rows to sum, or none."""
    return fewest(data.trace[axis], least) == least


def _weighs(weights: Traced, along: int, data: Traced, axis: int, least: int) -> bool:
    """Whether each line of weights sums rows of `data`. Otherwise it picks them out."""
    count = data.trace[axis]
    if not count or least == 1 or weights.trace != FREE:
        return _has_enough(data, axis, least)
    # The coordinator chose these, so they may aim at the rows among padding, or be enough to be solved for them.
    enough = least + max(0, data.length(axis) - count)
    used = weights.nonzeros(along, enough)
    return count >= least and bool((used[used > 0] >= enough).all() and np.count_nonzero(used) < count)


def _tell_apart(sizes: Any, enough: int, rows: int) -> bool:
    """Whether groups of these sizes are those of identifiers: most rows are in one that is too small."""
    return bool(2 * sizes[sizes < enough].sum() > rows)


def one_hot(operands: Sequence[Traced], result: Value) -> Trace:
    trace = cells(operands)
    return SEALED if trace.across else _cut(Traced(operands[0].value, trace), result.shape)


def expanded(target: Traced, dir_: str) -> Trace:
    return SEALED if target.trace.across else target.trace if axis_of(dir_) else target.trace.flipped()


def contingency(a: Traced, b: Traced, weights: Traced, rows: int, cols: int, ignore_zeros: bool, least: int) -> Trace:
    """A cell tells the values of its rows by its position."""
    operands = a, b, weights
    trace = cells(operands)
    if trace.across or any(each.length(1) != 1 for each in operands):
        return SEALED
    present = 1.0 if isinstance(weights.value, float) else (storage.dense(weights.value) != 0) * 1.0
    counts = tables.table(a.value, b.value, present, rows, cols, ignore_zeros)
    sizes = counts.data if is_sparse(counts) else counts
    enough = least + max(each.length(0) for each in operands) - trace.down
    return SEALED if trace.down < least or _tell_apart(sizes, enough, trace.down) else FREE


def vocabulary(x: Traced, result: Frame, least: int) -> Trace:
    if x.trace.across or x.trace.down < least:
        return SEALED
    sizes = result.columns[1].numbers()
    return SEALED if _tell_apart(sizes, least + x.length(0) - x.trace.down, sizes.sum()) else FREE
