"""Sorts the rows of a frame."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.core.values import Dense, describe
from dmlrun_runtime.kernels.frames import arrow
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.columns import ARROW_FROM, Column, NumberColumn
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.numerics import ordering


def sort(x: Frame, is_text: Dense, decreasing: bool) -> Frame:
    """Sorts stably by the first column. Marked columns become text and the others doubles. A gap is the greatest."""
    if is_text.size != len(x.columns) or not x.columns:
        raise ShapeError(f"the mask needs a cell for each column of {describe(x)}, found {describe(is_text)}")
    marks = is_text.ravel() != 0

    def typed(at: int, column: Column) -> Column:
        try:
            return column.cast("STRING") if marks[at] else NumberColumn(column.numbers())
        except ArgumentError as error:
            raise ArgumentError(error.message, "mark a column of text with 1 in the mask") from None

    table = Frame(x.per_column(typed), x.given_names)
    keys = _text_ranks(table.columns[0]) if marks[0] else table.columns[0].numbers()
    order = ordering.stable_order(keys, decreasing=decreasing)
    return table.with_columns(table.per_column(lambda _, column: column.take(order)))


def _text_ranks(column: Column) -> Array:
    """Ranks the words by their code points."""
    codes, words = column.words()
    if len(words) < ARROW_FROM:
        order = np.array(sorted(range(len(words)), key=words.__getitem__), np.int64)
    else:
        import pyarrow.compute as pc

        order = arrow.values_of(pc.sort_indices(arrow.from_words(words)), np.int64)
    ranks = np.full(len(words) + 1, np.nan)
    ranks[order] = np.arange(len(words))
    return ranks[codes]
