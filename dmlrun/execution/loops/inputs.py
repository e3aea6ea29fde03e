"""The types of a loop's inputs, for each combination of which it is compiled."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from dmlrun.execution.loops.frame import MOST_CELLS, LoopFrame
from dmlrun.execution.loops.held import SIZES, Boxed, Growing, Held, Large, SparseRows, parameters_of
from dmlrun.execution.loops.integers import EXACT, Interval
from dmlrun.ir.polynomials import unknown
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.values import Value, is_sparse, kind_of
from dmlrun_runtime.kernels.layout.sparse_updates import edits_of

# The classes of the whole numbers that a loop does not change. Within the first two, most arithmetic needs no check.
_CLASSES = Interval(1, 2**31), Interval.around(2**31), EXACT
_LONGEST_TAIL_LINE = MOST_CELLS // 16


class NumberType(NamedTuple):
    kinds: kinds.Kinds
    bounds: Interval | None = None


class MatrixType(NamedTuple):
    """A size that the code takes as a parameter is None."""

    rows: int | None
    cols: int | None
    layout: str  # "small", "rows", "columns", "strided" or "sparse"


class GrowingType(NamedTuple):
    by_column: bool | None  # None for a list
    across: int | None  # the size that stays, if the loop can read what it has appended last


InputType: TypeAlias = NumberType | MatrixType | GrowingType | None  # None is for a value that only Python holds


def class_of(low: int, high: int) -> Interval | None:
    return next((each for each in _CLASSES if each.low <= low and high <= each.high), None)


def input_type(value: Value, is_invariant: bool, most_small: int, fixes_sizes: bool) -> InputType:
    kind = kind_of(value)
    if kind == kinds.BLOCK:
        if type(value) is np.ndarray:
            order = "rows" if value.flags.c_contiguous else "columns" if value.flags.f_contiguous else "strided"
            layout = "small" if value.size <= most_small else order
        elif not edits_of(value) and is_sparse(value) and type(value.data) is np.ndarray and value.has_canonical_format:
            layout = "sparse"
        else:
            return None
        most = MOST_CELLS if fixes_sizes or layout == "small" else 1
        rows, cols = (size if size <= most else None for size in value.shape)
        return MatrixType(rows, cols, layout) if all(value.shape) else None
    if not kind & kinds.NUMBER or (kind == kinds.INT and abs(value) > EXACT.high):
        return None
    if not is_invariant:  # a total that starts as 0 soon is a double, and the next run should need no other code
        return NumberType(kind | kinds.INT if kind == kinds.FLOAT else kind)
    return NumberType(kind, None if kind == kinds.FLOAT else class_of(value, value))


def growing_type(value: Value, by_column: bool | None, is_reshaped: bool) -> GrowingType:
    is_plain = by_column is not None and not is_reshaped and type(value) is np.ndarray
    across = value.shape[not by_column] if is_plain else 0
    return GrowingType(by_column, across if 0 < across <= _LONGEST_TAIL_LINE else None)


def serves(compiled: InputType, given: InputType) -> bool:
    """Whether code for one type is right for an input of another."""
    if isinstance(compiled, NumberType) and isinstance(given, NumberType):
        is_inside = not compiled.bounds or bool(given.bounds and compiled.bounds.holds(given.bounds))
        return is_inside and kinds.within(given.kinds, compiled.kinds)
    return compiled == given


def declare(frame: LoopFrame, name: str, of: InputType, value: Value) -> Held:
    """Gives an input its place, and tells LLVM what is known of its size."""
    frame.slot(name)
    if isinstance(of, NumberType):
        if of.bounds:
            frame.invariants[name] = int(value)
        return frame.number(name, *of, polynomial=unknown(name) if of.bounds else None)
    held: Held = Boxed(name)
    if isinstance(of, GrowingType):
        height, width, staged, step, is_checked = range(start := frame.new_matrix(1, 5).offset, start + 5)
        tail = frame.new_matrix(MOST_CELLS // of.across, of.across) if of.across else None
        held = Growing(name, height, width, staged, step, is_checked, tail, of.by_column)
    elif of and of.layout == "small":
        held = frame.new_matrix(*value.shape)
    elif of:
        cells, any_rows, any_cols, down, along = parameters_of(number := len(frame.variables))
        frame.call("assume", (any_rows >= SIZES.low) & (any_cols >= SIZES.low))
        rows, cols = of.rows or any_rows, of.cols or any_cols
        steps = {"rows": (cols, 1), "columns": (1, rows)}.get(of.layout, (down, along))
        is_dense = of.layout != "sparse"
        held = Large(number, rows, cols, *steps) if is_dense else SparseRows(number, rows, cols, (cells, down, along))
    frame.variables[name] = held
    return held


def arguments_for(matrix: Any) -> list[Any]:
    """Gives the values of the parameters of a `Large` or of `SparseRows`."""
    if type(matrix) is np.ndarray:
        return [matrix[:1, :1], *matrix.shape, *(stride // 8 for stride in matrix.strides)]
    cells, starts, columns = map(np.ascontiguousarray, (matrix.data, matrix.indptr, matrix.indices))
    return [cells, *matrix.shape, starts, columns]
