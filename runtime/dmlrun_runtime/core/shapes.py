"""The size of a matrix, and the primitives of the spec's shape rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from dmlrun_runtime.core.aggregate_op import AggregateOp


class Shape(NamedTuple):
    rows: int
    cols: int
    maybe_sparse: bool = False  # a hint for planning

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    def flipped(self, flip: object = True) -> Shape:
        return Shape(self.cols, self.rows, self.maybe_sparse) if flip else self


class Expression(NamedTuple):
    function: Callable[..., Any]  # of the two groups of fields below
    matrices: list[str]
    others: list[str]


class ShapeRule(NamedTuple):
    sizes: Expression  # gives a list, with None for a scalar
    needs: dict[str, Expression]  # by their text in the spec


class Unknown(Exception):
    """The sizes do not follow from what is known. Only running the instructions tells."""


class Mismatch(Unknown):
    """The kernel is certain to refuse operands of these sizes. The argument is the condition that they break."""


scalar = None
unknown = -1  # a size that depends on the cells


def matrix(rows: Any, cols: Any, maybe_sparse: bool = True) -> Shape:
    return Shape(max(int(rows), unknown), max(int(cols), unknown), maybe_sparse)


def dense(rows: Any, cols: Any) -> Shape:
    return matrix(rows, cols, False)


def aggregated(rows: int, cols: int, op: AggregateOp, corrected: bool = False) -> Shape:
    depth = 1 + op.fold.corrections * corrected
    return dense(depth, cols) if op.direction == "col" else dense(rows if op.direction == "row" else 1, depth)


def broadcast(shapes: list[Shape], left_decides: bool) -> Shape | None:
    if not shapes:
        return None
    if left_decides and any(len(set(sizes) - {1}) > 1 for sizes in zip(*(shape[:2] for shape in shapes), strict=True)):
        raise Mismatch("each size is equal on both sides, or 1")
    largest = max(shapes, key=lambda shape: (shape[:2] != (1, 1), shape.cells))
    stretch = all(shape.rows in (1, largest.rows) and shape.cols in (1, largest.cols) for shape in shapes)
    if not stretch or (left_decides and shapes[0][:2] not in (largest[:2], (1, 1))):
        raise Unknown
    return largest._replace(maybe_sparse=any(shape.maybe_sparse for shape in shapes))


def bind(shapes: list[Shape], by_column: bool) -> Shape:
    if not shapes:
        raise Unknown
    stacked = [shape.flipped(by_column) for shape in shapes]
    if len({shape.cols for shape in stacked}) != 1:
        raise Mismatch(f"all have as many {'rows' if by_column else 'columns'}")
    return matrix(sum(shape.rows for shape in stacked), stacked[0].cols).flipped(by_column)
