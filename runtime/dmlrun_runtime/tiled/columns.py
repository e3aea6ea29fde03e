"""Makes the parts of a frame act as parts of whole columns, which have one type each.

A type is given as a column with no rows, which also tells decimal FP32 numbers from plain ones.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from dmlrun_runtime.core.values import Value
from dmlrun_runtime.kernels.frames.cells import INTEGER_LIMITS, common_type
from dmlrun_runtime.kernels.frames.columns import Column, DecimalColumn, NumberColumn, blank_column
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.stacking import stacked
from dmlrun_runtime.state.placement import Call


def of_header(call: Call, x: Value) -> Value:
    """The twin of a kernel that reads a frame's names or types, and none of its cells."""
    return call.kernel(x.header)


def common_types(types: Sequence[Sequence[Column]], too_long: Callable[[set[int]], Iterable[int]]) -> list[Column]:
    """What `rbind` makes of each column, from the types of its parts.

    `too_long` is asked which of some columns have, in any part, an integer that FP32 would round.
    """
    common = [*map(stacked, types)]
    doubtful = {
        at
        for at, parts in enumerate(types)
        if common[at].type == "FP32" and any(part.type in INTEGER_LIMITS for part in parts)
    }
    for at in too_long(doubtful) if doubtful else ():
        common[at] = blank_column(0, "FP64")
    return common


def are_alike(a: Column, b: Column) -> bool:
    return a.type == b.type and isinstance(a, DecimalColumn) == isinstance(b, DecimalColumn)


def widened(part: Frame, header: Frame) -> Frame:
    """Each column in the type that also holds the header's. FP32 numbers become decimals if those are."""

    def one(at: int, column: Column) -> Column:
        like = header.columns[at]
        wide = column.cast(common_type(column.type, like.type))
        if isinstance(wide, NumberColumn) and isinstance(like, NumberColumn) and wide.type == like.type:
            return type(like)(wide.values, wide.absent)
        return wide

    return part.with_columns(part.per_column(one))


def blank_row(header: Frame) -> Frame:
    return widened(header.with_columns(blank_column(1, cell_type) for cell_type in header.schema), header)
