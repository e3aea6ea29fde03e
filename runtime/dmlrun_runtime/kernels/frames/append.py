"""Joins frames side by side or one above another."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import size_text
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.rows import GrowingFrame
from dmlrun_runtime.kernels.frames.stacking import stacked


def frames(left: Frame, right: Frame, by_column: bool) -> Frame:
    return bind((left, right), by_column)


def bind(inputs: Sequence[Frame], by_column: bool) -> Frame:
    adds_row = not by_column and len(inputs) == 2 and inputs[1].rows == 1
    if adds_row and type(inputs[0]) is GrowingFrame and (grown := inputs[0].with_row(inputs[1])) is not None:
        return grown
    parts = [part for part in inputs if part.rows or part.columns] or [Frame([])]
    across, name, what = (0, "cbind", "rows") if by_column else (1, "rbind", "columns")
    shapes = [part.shape for part in parts]
    for part, shape in zip(parts, shapes, strict=True):
        if shape[across] != shapes[0][across]:
            found = f"frames of {size_text(parts[0])} and {size_text(part)}"
            raise ShapeError(f"{name} needs equal numbers of {what}, found {found}")
    parts = [part for part, shape in zip(parts, shapes, strict=True) if shape[1 - across]] or parts[-1:]
    if len(parts) == 1:
        return parts[0]
    if by_column:
        return reduce(_side_by_side, parts)
    columns = [*map(stacked, zip(*[part.columns for part in parts], strict=True))]
    if adds_row and columns:
        return GrowingFrame(columns, None, [], 0, len(columns[0]), parts[0].given_names)
    return Frame(columns, parts[0].given_names, rows=sum(part.rows for part in parts))


def _side_by_side(left: Frame, right: Frame) -> Frame:
    """If a name would occur twice, all the columns go by their positions."""
    names = left.names + right.names if left.given_names or right.given_names else ()
    joined = Frame(left.columns + right.columns, names if names and len(set(names)) == len(names) else None)
    if left.distinct or right.distinct:
        joined.distinct = tuple(count for count, _ in left.notes() + right.notes())
    if left.missing or right.missing:
        joined.missing = tuple(value for _, value in left.notes() + right.notes())
    return joined
