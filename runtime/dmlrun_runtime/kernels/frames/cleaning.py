"""Drops, swaps and replaces cells of a frame."""

from __future__ import annotations

from itertools import combinations
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.text import parse_scalar, scalar_text
from dmlrun_runtime.core.values import Dense, Scalar, describe
from dmlrun_runtime.kernels.frames import cells, schema
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.columns import CodedColumn, Column, NumberColumn, blank_column, column_of
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.java import utf16_length
from dmlrun_runtime.kernels.frames.stacking import rejoined
from dmlrun_runtime.kernels.frames.strings import Strings

_FAMILIES = ("BOOLEAN", "INT", "FP", "CHARACTER", "HASH", "STRING")
_NO_FAMILY = len(_FAMILIES)  # of a missing cell
_HOLDS = {"INT": ("BOOLEAN", "INT"), "FP": ("BOOLEAN", "INT", "FP"), "STRING": ("CHARACTER", "HASH", "STRING")}
_PLAIN_FAMILIES = {
    r"-?[0-9]{2,18}": _FAMILIES.index("INT"),
    r"-?[0-9]+\.0*[1-9][0-9]*": _FAMILIES.index("FP"),
    r"(?s).*[ghjkmopqvwxzGHJKMOPQVWXZ].*[0-9A-Za-z].*": _FAMILIES.index("STRING"),  # no other family has those letters
}


def _families(column: Column) -> Array:
    """Gives the family that each cell looks like, as an index into `_FAMILIES`."""

    def family_of(word: str) -> int:
        bare = schema.bare(word)
        return _FAMILIES.index(cells.family(schema.word_type(bare))) if bare else _NO_FAMILY

    return column.lookup(family_of, _NO_FAMILY, np.int8, _PLAIN_FAMILIES)


def _fits(families: Array, cell_type: str) -> Array:
    held = _HOLDS.get(cells.family(cell_type), (cells.family(cell_type),))
    return np.array([*(family in held for family in _FAMILIES), False])[families]


def _dropped(column: Column, where: Array) -> Column:
    return column.replaced(where, blank_column(1))


def drop_invalid_type(left: Frame, right: Frame) -> Frame:
    types = schema.declared_types(left, right)

    def cleaned(at: int, column: Column) -> Column:
        return column if types[at] == "STRING" else _dropped(column, ~_fits(_families(column), types[at]))

    return left.with_columns(left.per_column(cleaned))


def _lengths(column: Column) -> Array:
    if column.is_bulk() and all(map(Strings.is_ascii, pieces := column.pieces())):
        return np.concatenate([piece.lengths() for piece in pieces])
    return column.lookup(utf16_length, 0, np.int64)


def drop_invalid_length(left: Frame, right: Dense) -> Frame:
    if right.shape[1] != left.shape[1] or not len(right):
        raise ShapeError(f"{describe(left)} needs a row of {left.shape[1]} lengths, found {describe(right)}")

    def cleaned(at: int, column: Column) -> Column:
        limit = right[0, at]
        return column if limit == -1 else _dropped(column, _lengths(column) > limit)

    return left.with_columns(left.per_column(cleaned))


def swap_values(left: Frame, right: Frame) -> Frame:
    """Swaps two cells of a row where neither fits its own column and each fits the other's."""
    types = schema.declared_types(left, right)
    families = left.per_column(lambda _, column: _families(column))
    misplaced = [(found != _NO_FAMILY) & ~_fits(found, kind) for found, kind in zip(families, types, strict=True)]
    columns = list(left.columns)
    for one, other in combinations([at for at, rows in enumerate(misplaced) if rows.any()], 2):
        where = (
            misplaced[one] & misplaced[other] & _fits(families[one], types[other]) & _fits(families[other], types[one])
        )
        rows = np.flatnonzero(where)
        for target, source in ((one, other), (other, one)):
            columns[target] = columns[target].replaced(where, left.columns[source].take(rows))
            misplaced[target] &= ~where
    return left.with_columns(columns)


def replicate(left: Frame, right: Frame) -> Frame:
    if right.shape != (1, left.shape[1]):
        raise ShapeError(
            f"freplicate needs a 1x{left.shape[1]} frame to fill {describe(left)}, found {describe(right)}"
        )
    firsts = np.zeros(left.rows, np.int32)

    def filled(at: int, column: Column) -> Column:
        return CodedColumn.of(firsts, right.columns[at].cast(column.type).copy())

    return left.with_columns(left.per_column(filled))


def replace(target: Frame, pattern: Scalar, replacement: Scalar) -> Frame:
    """Replaces whole cells, in text columns and in the columns of the pattern's own type."""
    old, new = scalar_text(pattern), column_of([scalar_text(replacement)])
    value, families = parse_scalar(old), number_families(pattern)

    def replaced(_: int, column: Column) -> Column:
        if not isinstance(column, NumberColumn):
            return column.replaced(column.equals(old), new)
        if cells.family(column.type) not in families:
            return column
        matches = np.isnan(column.values) if value != value else column.values == value
        return column.replaced(matches & ~column.missing(), new)

    return target.with_columns(target.per_column(replaced))


def number_families(pattern: Scalar) -> set[str]:
    """The families of numbers in which `replace` looks. SystemDS takes a negative integer for a double too."""
    value = parse_scalar(scalar_text(pattern))
    if isinstance(value, str):
        return set()
    return {cells.family(cells.type_of(value))} | ({"FP"} if type(value) is int and value < 0 else set())


def _filled(column: Column) -> Array:
    return column.values != 0 if isinstance(column, NumberColumn) else ~(column.missing() | column.equals("0"))


def remove_empty(target: Frame, margin: str, select: Dense | None = None, empty_return: bool = True) -> Frame:
    """A cell is empty if it is missing, zero or the text 0."""
    if margin not in ("rows", "cols"):
        raise ArgumentError(f"the margin of removeEmpty is 'rows' or 'cols', not {margin[:60]!r}")
    axis = int(margin == "cols")
    keep: Any
    if select is None:
        filled = np.array(target.per_column(lambda _, column: _filled(column)), bool)
        keep = filled.reshape(target.shape[::-1]).any(axis=axis)
    elif select.size == target.shape[axis] and 1 in select.shape:
        keep = select.ravel() != 0
    else:
        raise ShapeError(f"cannot select among the {target.shape[axis]} {margin} of a frame with {describe(select)}")
    if 0 < (count := int(np.count_nonzero(keep))) == len(keep):
        return target
    if axis:
        if not count:
            return Frame([blank_column(target.rows)] if empty_return else [])
        kept = np.flatnonzero(keep)
        return Frame([target.columns[at] for at in kept], target.given_names and [target.names[at] for at in kept])
    if not count and empty_return:
        return Frame([blank_column(1, kind) for kind in target.schema], target.given_names)
    return Frame(_rows_where(target, keep, count), target.given_names)


def _rows_where(x: Frame, keep: Array, count: int) -> list[Column]:
    """Each thread takes a band of rows. Its numbers go straight to their place, and its text becomes a piece."""
    numbers = {
        at: type(column)(np.empty(count, column.values.dtype), None if column.absent is None else column.absent[keep])
        for at, column in enumerate(x.columns)
        if isinstance(column, NumberColumn)
    }

    def band(start: int, stop: int) -> list[Column]:
        kept, top = np.flatnonzero(keep[start:stop]), np.count_nonzero(keep[:start])
        parts = [column.take(slice(start, stop)) for column in x.columns]
        for at, part in enumerate(parts):
            if isinstance(part, NumberColumn) and at in numbers:
                part.values.take(kept, out=numbers[at].values[top : top + len(kept)], mode="clip")
            else:
                parts[at] = part.filtered(kept)
        return parts

    bands = parallel.map_ranges(band, x.rows, x.rows * len(x.columns) * 2)
    return [numbers[at] if at in numbers else rejoined(parts) for at, parts in enumerate(zip(*bands, strict=True))]
