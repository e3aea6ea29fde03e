"""Frames: casts, appends, and the operators that treat each row by itself."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from dmlrun_runtime import storage
from dmlrun_runtime.cell_op import CellOp
from dmlrun_runtime.frames import append, casts, cells
from dmlrun_runtime.frames.columns import DecimalColumn, NumberColumn
from dmlrun_runtime.frames.frame import Frame
from dmlrun_runtime.frames.lambdas import parser
from dmlrun_runtime.placement import Call, local
from dmlrun_runtime.spark import bands
from dmlrun_runtime.spark.back_end import running_jobs
from dmlrun_runtime.spark.graph import BlockedFrame
from dmlrun_runtime.spark.moving import by_rows, scattered, shifted, whole
from dmlrun_runtime.spark.operators import COSTLY, Operand, checked, folded, mapped, node_of, shortened
from dmlrun_runtime.values import Matrix, Value

_WIDENING = ("BOOLEAN", "INT32", "INT64", "FP32", "FP64")


def frame_of(function: Callable[..., Frame], operands: Sequence[Operand], cols: int) -> Value:
    """It is computed now, which shows its errors and its types. Bands that differ in type leave it to the driver."""
    node = node_of(lambda span, *values: function(*values), operands, bands.FRAME_CELL * cols, COSTLY)
    heads = running_jobs().shelve(node, lambda span, band: bands.taken(band, np.arange(0)))
    return BlockedFrame(shortened(node), heads[0]) if len({head.schema for head in heads}) == 1 else NotImplemented


def _gaps(band: Frame) -> Any:
    return np.array([column.missing().any() for column in band.columns])


def by_row(call: Call) -> Value:
    """The kernel's first parameter is the frame, and it gives one with as many rows."""
    (_, target), *others = call.arguments.items()
    kernel, x = call.kernel, by_rows(target)
    has_gaps = folded(_gaps, [x], np.logical_or)

    def band_of(band: Frame, *arguments: Value) -> Frame:
        """A cell that is dropped becomes zero only in a column with no missing cells, so each band gets one."""
        longer = bands.taken(band, np.append(np.arange(band.rows), 0))
        for column, has_gap in zip(longer.columns, has_gaps, strict=True):
            if has_gap and isinstance(column, NumberColumn) and column.absent is None:
                column.absent = np.arange(longer.rows) == band.rows
        return bands.taken(kernel(longer, *arguments), slice(band.rows))  # type: ignore[no-any-return]

    return frame_of(band_of, [x, *(whole(storage.dense(local(value))) for _, value in others)], x.width)


def map_cells(call: Call, code: str, margin: int) -> Value:
    return by_row(call) if not margin and "->" in code and parser.parse(code, "String")[0] == 1 else NotImplemented


def compare(call: Call, op: CellOp, left: Value, right: Value) -> Value:
    kernel = call.kernel
    if left.shape != right.shape or any(
        (a in cells.DTYPES) != (b in cells.DTYPES) for a, b in zip(left.schema, right.schema, strict=True)
    ):
        return NotImplemented  # whether text counts as numbers depends on all of its column
    return frame_of(lambda a, b: kernel(op, a, b), [by_rows(left), by_rows(right)], left.shape[1])


def bind(inputs: Sequence[Value], by_column: bool) -> Value:
    if len({each.shape[0] if by_column else each.schema for each in inputs}) > 1:
        return NotImplemented
    if not by_column:
        *tops, rows = accumulate((each.shape[0] for each in inputs), initial=0)
        first, *others = map(by_rows, inputs)
        names = first.head.given_names
        renamed = [frame_of(lambda band: Frame(band.columns, names), [each], each.width) for each in others]
        return scattered([*map(shifted, [first, *renamed], tops)], rows)
    return frame_of(lambda *parts: append.bind(parts, True), [*map(by_rows, inputs)], sum(x.shape[1] for x in inputs))


def bind_two(left: Value, right: Value, by_column: bool) -> Value:
    return bind((left, right), by_column)


def column_names(call: Call, x: Value) -> Value:
    return call.kernel(x.head) if isinstance(x, BlockedFrame) else NotImplemented


def to_matrix(x: Value) -> Value:
    return checked(mapped(casts.to_matrix, [by_rows(x)], x.shape[1]))


def from_matrix(x: Matrix, dialect: str) -> Value:
    """Each column gets the narrowest type that suits all its bands."""
    operands = [by_rows(x)]

    def types_with(*more: float) -> list[set[str]]:
        def found(band: Matrix) -> list[set[str]]:
            return [{casts.narrowed(np.append(column, more)).type} for column in storage.dense(band).T]

        return folded(found, operands, lambda a, b: [*map(set.union, a, b)])

    found = [{"FP64"}] * x.shape[1] if dialect == "2.0" else types_with()
    if any("FP32" in each and "FP64" not in each and len(each) > 1 for each in found):  # are its integers short too?
        found = [own | short if "FP32" in own else own for own, short in zip(found, types_with(0.5), strict=True)]
    schema = [max(each, key=_WIDENING.index) for each in found]

    def band_of(band: Matrix) -> Frame:
        return Frame(
            (DecimalColumn if name == "FP32" else NumberColumn)(column.astype(cells.DTYPES[name]))
            for column, name in zip(storage.dense(band).T, schema, strict=True)
        )

    return frame_of(band_of, operands, x.shape[1])
