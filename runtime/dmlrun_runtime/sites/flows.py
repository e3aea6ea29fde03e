"""How the owner's rows flow through each kernel that a site runs. The spec gives each kernel its rule.

A rule gives the trace of the result. It takes any of the kernel's parameters, data as `Traced`, and also `operands`,
which are all its data, `result`, and `least`, the fewest rows that an aggregate may rest on. A site refuses to pass
rows to a parameter that the rule does not take.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dmlrun_runtime import storage
from dmlrun_runtime.aggregate_op import AggregateOp
from dmlrun_runtime.kernels import tables
from dmlrun_runtime.kernels.filters import axis_of
from dmlrun_runtime.sites.traces import FREE, SEALED, Trace, Traced, combined, fewest
from dmlrun_runtime.values import Value, is_sparse

_FOLDED = {"col": (0,), "row": (1,)}


def cells(operands: Sequence[Traced]) -> Trace:
    """Each position keeps its row. One row that is stretched over many is still one."""
    return combined(FREE, *(each.trace for each in operands))


def names(x: Traced) -> Trace:
    """A header is no row: only the owner's .mtd can say that a file has one."""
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


def filtered(target: Traced, select: Traced | None, margin: str, result: Value) -> Trace:
    """Which positions are kept says something of the rows that `select` or the cells come from."""
    axis = axis_of(margin)
    if select is None:
        return SEALED if target.trace[1 - axis] else _cut(target, result.shape)
    kept = _cut(target, result.shape)
    if select.trace == FREE:
        return kept
    if select.trace[1 - axis]:
        return SEALED
    return combined(kept, select.trace.less(axis, target.length(axis) - result.shape[axis], result.shape[axis]))


def encoded(target: Traced, result: Value) -> Trace:
    """Each row by itself, though some may be omitted."""
    return SEALED if target.trace.across else _cut(target, result.shape)


def reshaped(x: Traced, by_row: bool, result: Value) -> Trace:
    return _cut(x, result.shape) if by_row and not x.trace.across else SEALED


def written(x: Traced, value: Traced, first_row: int, last_row: int, first_col: int, last_col: int) -> Trace:
    """The columns that are written to hold the rows of the new cells, and those of the old that are left."""
    counts = []
    for axis, length in enumerate((last_row - first_row + 1, last_col - first_col + 1)):
        old, new = x.trace[axis], value.trace[axis]
        whole = length == x.length(axis)
        counts.append(fewest(old, new if whole or not old else max(old - length, new, 1)))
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
    length, lines = (max(each.length(side) for each in operands) for side in (axis, 1 - axis))
    masked = lines > 1 and any(each.length(axis) == length and each.is_masked(axis) for each in operands)
    if trace[axis] < least or (masked and least > 1 and not _counts_only(operands)):
        return SEALED
    return trace.along(axis, 0)


def _counts_only(operands: Sequence[Traced]) -> bool:
    """The sums of a test, such as `isNaN(X)`, are counts, of which one is as good as any."""
    x = operands[0].value
    return len(operands) == 1 and bool(np.isin(x.data if is_sparse(x) else x, (0.0, 1.0)).all())


def partly_folded(x: Traced, aggregate: AggregateOp, least: int) -> Trace:
    return folded([x], aggregate, least)


def product(left: Traced, right: Traced, least: int, transpose_left: bool, transpose_right: bool) -> Trace:
    left_inner, right_inner = int(not transpose_left), int(transpose_right)
    sums_rows = _weighs(left, left_inner, right, right_inner, least) and _weighs(
        right, right_inner, left, left_inner, least
    )
    return Trace(left.trace[1 - left_inner], right.trace[1 - right_inner]) if sums_rows else SEALED


def plain_product(left: Traced, right: Traced, least: int) -> Trace:
    return product(left, right, least, False, False)


def self_product(x: Traced, side: str, least: int) -> Trace:
    return product(x, x, least, side == "LEFT", side != "LEFT")


def chain(x: Traced, v: Traced, w: Traced | None, kind: str, least: int) -> Trace:
    if x.trace.across or v.trace != FREE or (w and w.trace.across):
        return SEALED
    if fewest(x.trace.down, w.trace.down if w else 0, least) < least or (least > 1 and x.trace.down and x.is_masked(0)):
        return SEALED
    weighted = w is None or w.length(0) == 1 or (_weighs(w, 0, x, 0, least) and _weighs(x, 0, w, 0, least))
    return FREE if weighted else SEALED


def _weighs(weights: Traced, along: int, data: Traced, axis: int, least: int) -> bool:
    """Whether each line of weights sums enough of the rows of `data`, or none. Otherwise it picks them out."""
    count = data.trace[axis]
    if not count or least == 1:
        return True
    is_wide = data.length(1 - axis) > 1
    if count < least or (is_wide and data.is_masked(axis)):
        return False
    if weights.trace != FREE:
        return not is_wide or bool(weights.trace[1 - along]) or not (weights.nonzeros(along, 2) == 1).any()
    # The coordinator chose these, so they may aim at the rows among padding, or be many enough to be solved for them.
    enough = least + max(0, data.length(axis) - count)
    used = weights.nonzeros(along, enough)
    return bool((used[used > 0] >= enough).all() and np.count_nonzero(used) * least <= count)


def one_hot(operands: Sequence[Traced], result: Value) -> Trace:
    trace = cells(operands)
    return SEALED if trace.across else _cut(Traced(operands[0].value, trace), result.shape)


def expanded(target: Traced, dir_: str) -> Trace:
    return SEALED if target.trace.across else target.trace if axis_of(dir_) else target.trace.flipped()


def contingency(
    a: Traced, b: Traced, weights: Traced, rows: int, cols: int, ignore_zeros: bool, result: Value, least: int
) -> Trace:
    """A cell that few rows fall into tells their values by its position."""
    operands = a, b, weights
    trace = cells(operands)
    if trace.across or any(each.length(1) != 1 for each in operands):
        return SEALED
    present = weights.value if isinstance(weights.value, float) else (storage.dense(weights.value) != 0) * 1.0
    counts = tables.table(a.value, b.value, 1.0 if isinstance(present, float) else present, rows, cols, ignore_zeros)
    filled = counts.data if is_sparse(counts) else counts
    enough = least + max(each.length(0) for each in operands) - trace.down
    return FREE if trace.down >= least and (filled[filled != 0] >= enough).all() else SEALED


def vocabulary(x: Traced, least: int) -> Trace:
    """Values come in the order of their first rows, so each such row must look like enough others in these columns."""
    if x.trace.across or x.trace.down < least:
        return SEALED
    codes = np.column_stack([column.words()[0] for column in x.value.columns])
    _, likeness, counts = np.unique(codes, axis=0, return_inverse=True, return_counts=True)
    firsts = np.concatenate([np.unique(column, return_index=True)[1] for column in codes.T])
    enough = least + x.length(0) - x.trace.down
    return FREE if (counts[likeness.reshape(-1)[firsts]] >= enough).all() else SEALED
