"""The operations of a pass. Each refers to earlier ones by position."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from dmlrun_runtime.core import parallel

FOLDS = ("SUM", "MEAN", "MIN", "MAX")
ROW_FOLDS = (*FOLDS, "MININDEX", "MAXINDEX")
WIDEST_PRODUCT = 32  # of the narrower side of a small matrix; wider ones are better left to BLAS
LARGEST_FACTOR = 2**15  # cells of a small matrix that every block of rows meets
_LARGEST_WIDE_FACTOR, _DEEPEST_WIDE_PRODUCT = 2**22, 2**11
_ROWS_PER_CORE = 16  # for which it pays that each core reads all of a large factor


class Input(NamedTuple):
    """A number, a row, or a matrix with the rows of the pass."""


class Factor(NamedTuple):
    """An input that is the right side of a product."""

    transposed: bool


class Piece(NamedTuple):
    """An input that is some of the rows of a `Stack`."""


class Cell(NamedTuple):
    formula: str  # of {0}, {1}...
    operands: tuple[int, ...]
    costly: bool = False  # as a `CellOp` may be


class Aggregate(NamedTuple):
    function: str  # one of ROW_FOLDS
    direction: str  # "all", "row" or "col"
    operands: tuple[int]


class Product(NamedTuple):
    """Rows times a `Factor`."""

    operands: tuple[int, int]


class Cross(NamedTuple):
    """`t(a) %*% b`, where both have the rows of the pass."""

    operands: tuple[int, int]


class Window(NamedTuple):
    """Some neighbouring columns of a value."""

    first: int  # from 0
    cols: int
    operands: tuple[int]


class Beside(NamedTuple):
    """Values side by side."""

    operands: tuple[int, ...]


class Stack(NamedTuple):
    """Each `Piece` above the next."""

    operands: tuple[int, ...]


Given: TypeAlias = Input | Factor | Piece
Computed: TypeAlias = Cell | Aggregate | Product | Cross | Window | Beside | Stack
Operation: TypeAlias = Given | Computed


def result_shape(operation: Computed, cols: Sequence[int]) -> tuple[int | None, int] | None:
    """Gives a value's shape from its operands' columns, or None for a number. Rows of None are those of the pass."""
    if isinstance(operation, Aggregate):
        return {"row": (None, 1), "col": (1, cols[0])}.get(operation.direction)
    if isinstance(operation, Cross):
        return cols[0], cols[1]
    if isinstance(operation, Window):
        return None, operation.cols
    if isinstance(operation, Product):
        return None, cols[1]
    return None, sum(cols) if isinstance(operation, Beside) else max(cols)


def is_cell_by_cell(operation: Operation) -> bool:
    """Whether it treats all cells alike, so that a matrix may be taken as one long column."""
    return isinstance(operation, Input | Cell) or (isinstance(operation, Aggregate) and operation.direction == "all")


def fits_product(inner: int, cols: int) -> bool:
    return cols == 1 or (min(inner, cols) <= WIDEST_PRODUCT and inner * cols <= LARGEST_FACTOR)


def fits_cross(left_cols: int, right_cols: int) -> bool:
    return fits_product(max(left_cols, right_cols), min(left_cols, right_cols))


def has_wide_registers() -> bool:
    """Whether the processor has AVX-512, without which a pass's tiles outrun BLAS only on narrow products."""
    return bool(np._core._multiarray_umath.__cpu_features__.get("AVX512F"))  # type: ignore[attr-defined]


def fits_wide_product(rows: int, inner: int, cols: int) -> bool:
    """Whether a product that BLAS would do nearly as well is still worth a place in a pass."""
    least_rows = _ROWS_PER_CORE * (parallel.cores() if inner * cols > LARGEST_FACTOR else 1)
    is_small = inner <= _DEEPEST_WIDE_PRODUCT and inner * cols <= _LARGEST_WIDE_FACTOR
    return cols > WIDEST_PRODUCT and rows >= least_rows and is_small and has_wide_registers()


def fits_wide_cross(rows: int, left_cols: int, right_cols: int) -> bool:
    is_tall = rows >= _ROWS_PER_CORE * max(left_cols, right_cols)
    return is_tall and left_cols * right_cols <= LARGEST_FACTOR and has_wide_registers()
