"""Makes frames from other values, and other values from frames."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import buffers, kinds, memory
from dmlrun_runtime.core.convert import to_dense, to_str
from dmlrun_runtime.core.errors import KindError, ShapeError
from dmlrun_runtime.core.values import Dense, DMLList, Matrix, Scalar, Value, describe, kind_of
from dmlrun_runtime.kernels.frames import cells
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.columns import CodedColumn, Column, DecimalColumn, NumberColumn, by_digits, column_of
from dmlrun_runtime.kernels.frames.frame import Frame, require_cells
from dmlrun_runtime.kernels.frames.indexing import read_cell
from dmlrun_runtime.kernels.frames.stacking import stacked

_SEPARATOR = "·"
_NO_SCHEMA = "NULL"
_FIRST_LOOK = 16  # cells; most columns of doubles show themselves within these


def new(data: DMLList | str, rows: int, cols: int, schema: DMLList | str) -> Frame:
    """Makes a frame from one value for every cell, one row for every row, or all the cells, row by row."""
    require_cells(rows, cols)
    words = _items(data) or [""]
    types = [cells.type_named(name) for name in _items(schema) if name != _NO_SCHEMA] or ["STRING"]
    if len(types) not in (1, cols):
        raise ShapeError(f"the schema has {len(types)} types for {cols} columns")
    if len(words) not in (1, cols, rows * cols):
        hint = f"give one value, a row of {cols}, or all {rows * cols}"
        raise ShapeError(f"cannot fill a {rows}x{cols} frame with {len(words)} values", hint)

    def filled(at: int, text: Column) -> Column:
        column = text.cast(types[at % len(types)])
        column = NumberColumn(column.values) if isinstance(column, NumberColumn) else column  # an empty word is zero
        return column if len(column) == rows else CodedColumn.of(np.zeros(rows, np.int32), column)

    given = Frame(column_of(words[at::cols] if len(words) > 1 else words) for at in range(cols))
    return Frame(given.per_column(filled), rows=rows)


def _items(value: Value) -> list[str]:
    if isinstance(value, str):
        return value.removesuffix(_SEPARATOR).split(_SEPARATOR)
    items = value.items[0].items if len(value.items) == 1 and isinstance(value.items[0], DMLList) else value.items
    return [*map(to_str, items)]


def to_scalar(x: Frame) -> Scalar:
    if x.shape != (1, 1):
        raise ShapeError(f"as.scalar needs a 1x1 frame, found {describe(x)}", "index one cell")
    return read_cell(x, 1, 1)


def to_matrix(x: Frame) -> Matrix:
    memory.require_dense(*x.shape)
    result = buffers.empty(x.shape, order="F")
    x.per_column(lambda at, column: np.copyto(result[:, at], column.numbers()))
    return result


def from_matrix(x: Dense, dialect: str) -> Frame:
    require_cells(*x.shape)
    doubles = Frame(map(NumberColumn, x.T), rows=len(x))
    if dialect == "2.0":
        return doubles
    return doubles.with_columns(doubles.per_column(lambda _, column: narrowed(column.numbers())))


def narrowed(values: Array) -> Column:
    """Makes a column of doubles in the narrowest type that keeps them."""
    head = values[:_FIRST_LOOK]
    if _are_integers(head) and _are_integers(values := np.ascontiguousarray(values)):
        low, high = values.min(initial=0), values.max(initial=0)
        if low >= 0 and high <= 1:
            return NumberColumn(values != 0)
        for name, limit in cells.INTEGER_LIMITS.items():
            if -limit <= low and high < limit:
                return NumberColumn(values.astype(cells.DTYPES[name]))
    if _fit_fp32(head) and _fit_fp32(np.unique(values)):
        return DecimalColumn(values.astype(np.float32))
    return NumberColumn(values)


def _are_integers(values: Array) -> bool:
    return bool((np.trunc(values) == values).all())


def _fit_fp32(values: Array) -> bool:
    """Whether FP32 numbers would be written with the same digits."""
    return np.array_equal(by_digits(values.astype(np.float32)), values, equal_nan=True)


def from_scalar(x: Scalar) -> Frame:
    return Frame([column_of([x], cells.type_of(x))])


def from_list(x: DMLList, dialect: str) -> Frame:
    """The one item of a list as a frame, or a column of its scalars."""
    if len(x.items) == 1:
        return _from_value(x.items[0], dialect)
    if not x.items or not all(kind_of(item) & kinds.SCALAR for item in x.items):
        raise KindError(f"as.frame needs a list of one item, or of scalars, found {describe(x)}", "index it first")
    return Frame([stacked([from_scalar(item).columns[0] for item in x.items])])


def identity(x: Frame) -> Frame:
    return x


def _from_value(x: Value, dialect: str) -> Frame:
    if isinstance(x, Frame):
        return x
    if isinstance(x, DMLList):
        return from_list(x, dialect)
    return from_scalar(x) if kind_of(x) & kinds.SCALAR else from_matrix(to_dense(x), dialect)


def named(x: Value, names: DMLList | Frame, dialect: str) -> Frame:
    frame = _from_value(x, dialect)
    if isinstance(names, DMLList):
        words = [*map(to_str, names.items)]
    else:
        words = [word or "" for column in names.columns for word in column.texts()]
    if len(words) < frame.shape[1]:
        raise ShapeError(f"as.frame has {len(words)} names for {frame.shape[1]} columns")
    result = frame.with_columns(frame.columns)
    result.given_names = tuple(words[: frame.shape[1]])
    return result
