"""The size of a matrix, and the primitives of the spec's shape rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple


class Shape(NamedTuple):
    rows: int
    cols: int
    maybe_sparse: bool = False  # a hint for planning

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    def flipped(self, flip: object = True) -> Shape:
        return Shape(self.cols, self.rows, self.maybe_sparse) if flip else self


class ShapeRule(NamedTuple):
    sizes: Callable[..., list[Shape | None]]  # of each result, from the two groups of fields below
    matrices: list[str]
    others: list[str]


class Unknown(Exception):
    """The sizes do not follow from what is known, or do not fit. Only running the instructions tells."""


scalar = None


def matrix(rows: Any, cols: Any, maybe_sparse: bool = True) -> Shape:
    return Shape(int(rows), int(cols), maybe_sparse)


def dense(rows: Any, cols: Any) -> Shape:
    return matrix(rows, cols, False)


def broadcast(shapes: list[Shape], left_decides: bool) -> Shape | None:
    if not shapes:
        return None
    largest = max(shapes, key=lambda shape: (shape[:2] != (1, 1), shape.cells))
    stretch = all(shape.rows in (1, largest.rows) and shape.cols in (1, largest.cols) for shape in shapes)
    if not stretch or (left_decides and shapes[0][:2] not in (largest[:2], (1, 1))):
        raise Unknown
    return largest._replace(maybe_sparse=any(shape.maybe_sparse for shape in shapes))


def bind(shapes: list[Shape], by_column: bool) -> Shape:
    stacked = [shape.flipped(by_column) for shape in shapes]
    if len({shape.cols for shape in stacked}) != 1:
        raise Unknown
    return matrix(sum(shape.rows for shape in stacked), stacked[0].cols).flipped(by_column)
