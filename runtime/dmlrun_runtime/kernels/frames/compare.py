"""Compares two frames cell by cell."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import size_text
from dmlrun_runtime.kernels.frames import arrow
from dmlrun_runtime.kernels.frames.arrow import Array, pc
from dmlrun_runtime.kernels.frames.columns import Column, DecimalColumn, NumberColumn
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.strings import WORK_PER_STRING

# Arrow's functions, by what they give for a text that is less than, equal to and greater than another.
_BY_OUTCOMES: dict[tuple[bool, ...], str] = {
    (True, False, False): "less",
    (True, True, False): "less_equal",
    (False, True, False): "equal",
    (True, False, True): "not_equal",
    (False, True, True): "greater_equal",
    (False, False, True): "greater",
}


def frames(op: CellOp, left: Frame, right: Frame) -> Frame:
    """Two missing cells are equal. One missing cell is unequal to a value, and neither less nor greater."""
    if left.shape != right.shape:
        raise ShapeError(f"cannot compare frames of {size_text(left)} and {size_text(right)}: the sizes must be equal")

    def compared(at: int, first: Column) -> Column:
        second = right.columns[at]
        is_text = not (isinstance(first, NumberColumn) or isinstance(second, NumberColumn))
        if is_text and (first.is_bulk() or second.is_bulk()):
            result = _in_arrow(op, first, second)
        else:
            result = np.asarray(op.scalar(*_keys(first, second)), bool)
        gaps = first.missing(), second.missing()
        if (either := gaps[0] | gaps[1]).any():
            result[either] = op.scalar(np.nan, 0.0)
            result[gaps[0] & gaps[1]] = op.scalar(0.0, 0.0)
        return NumberColumn(result)

    return Frame(left.per_column(compared), rows=left.rows)


def _in_arrow(op: CellOp, first: Column, second: Column) -> Array:
    """Compares the bytes of texts, whose order in UTF-8 is that of their code points."""
    outcomes = tuple(bool(op.scalar(each, 1.0)) for each in (0.0, 1.0, 2.0))
    compare = getattr(pc, _BY_OUTCOMES[outcomes])
    left, right, result = first.to_arrow(), second.to_arrow(), np.empty(len(first), bool)

    def fill(start: int, stop: int) -> None:
        result[start:stop] = arrow.values_of(compare(left[start:stop], right[start:stop]), np.bool_)

    parallel.map_ranges(fill, len(result), len(result) * WORK_PER_STRING)
    return result


def _keys(first: Column, second: Column) -> tuple[Array, Array]:
    """Gives numbers that compare as the cells do. Text counts as numbers against numbers, if it all can."""
    if isinstance(first, NumberColumn) or isinstance(second, NumberColumn):
        try:
            return _numbers(first), _numbers(second)
        except ArgumentError:
            pass
    (first_codes, first_words), (second_codes, second_words) = first.words(), second.words()
    ranks = {word: rank for rank, word in enumerate(sorted({*first_words, *second_words}))}
    first_ranks, second_ranks = (np.array([*map(ranks.get, words), 0]) for words in (first_words, second_words))
    return first_ranks[first_codes], second_ranks[second_codes]


def _numbers(column: Column) -> Array:
    if not isinstance(column, NumberColumn):
        return column.numbers()
    return DecimalColumn(column.values).numbers() if column.type == "FP32" else column.values
