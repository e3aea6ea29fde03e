"""How the values of a pass lie in the registers of a warp.

A few neighbouring lanes hold each row, so a row's aggregate or product flows on to the next step without touching
memory. A row too wide for that is cut into tiles, and its aggregates are then only ready when the pass is over.
With four lanes to a row, a warp's eight rows lie as tensor cores take them.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from dmlrun_runtime.gpu.launching import WARP
from dmlrun_runtime.gpu.views import StridedView, Unrecordable
from dmlrun_runtime.jit.fusion.operations import (
    Aggregate,
    Cross,
    Given,
    Input,
    Operation,
    Product,
    result_shape,
)

TILED_FROM = 512  # columns
TILE = 256
_FEWEST_LANES = 4  # which together read one sector of memory
_SLOTS = (1, 2, 3, 4, 6, 8, 12, 16)  # few, so that a matrix that grows in a loop is not compiled for at every step
WIDEST_FOR_TENSORS = 128  # columns of any value, in a pass that multiplies matrices on tensor cores
_TENSOR_SLOTS = (2, 4, 6, 8, 10, 12, 16, 20, 26, 32)  # two make a tile of 8 columns
_MOST_TILES = 26  # of a cross product, of which a lane sums two cells each
_LOADS_IN_FLIGHT = 8  # for each thread
_MOST_STAGED = 4 * 1024  # cells of factors, as a block may declare 48 kB of shared memory and reductions take 16


class PassVariant(NamedTuple):
    """All that the code of a pass depends on, besides its operations."""

    lanes: int
    unrolled: int  # rows that a thread loads before it computes
    tiled: bool
    slots: tuple[int, ...]  # for each width
    widths: tuple[int | None, ...]  # of each value, as its number among the widths, of which 0 is a single column
    strided: frozenset[int]  # inputs whose rows are not contiguous


def fits_product(inner: int, cols: int) -> bool:
    """Whether a pass takes a factor, or a cross product, of this shape. Larger ones are better left to cuBLAS."""
    return max(inner, cols) < TILED_FROM if 1 in (inner, cols) else _fits_tensors(inner, cols)


def _fits_tensors(*widths: int) -> bool:
    return (
        max(widths) <= WIDEST_FOR_TENSORS
        and prod(_slots(4, each, _TENSOR_SLOTS) // 2 for each in widths) <= _MOST_TILES
    )


def _slots(lanes: int, width: int, choices: Sequence[int]) -> int:
    return next(n for n in choices if n * lanes >= width)


class PassLayout:
    """`views` has None for each input that is a number. The shapes of each operation's operands fit each other."""

    def __init__(self, operations: Sequence[Operation], views: dict[int, StridedView | None]) -> None:
        self.rows = max(view.rows for at, view in views.items() if view and isinstance(operations[at], Input))
        cols: list[int | None] = []
        for at, operation in enumerate(operations):
            if isinstance(operation, Given):
                cols.append(view.cols if (view := views[at]) else None)
            else:
                shape = result_shape(operation, [cols[each] or 0 for each in operation.operands])
                cols.append(shape[1] if shape and not isinstance(operation, Cross) else None)
        self.cols = cols  # of a total or a cross product, None
        self.widths = list(dict.fromkeys([1, *filter(None, cols)]))
        widest = max(self.widths)
        tiled = widest >= TILED_FROM
        lanes = 1 if widest == 1 else min(WARP, max(_FEWEST_LANES, 1 << ((widest - 1) // 4).bit_length()))
        choices: Sequence[int] = _SLOTS
        if any(_uses_tensors(each, cols) for each in operations):
            if widest > WIDEST_FOR_TENSORS:
                raise Unrecordable
            lanes, choices = _FEWEST_LANES, _TENSOR_SLOTS
        slots = [1, *(_slots(lanes, min(each, TILE) if tiled else each, choices) for each in self.widths[1:])]
        widths = tuple(each and self.widths.index(each) for each in cols)
        loads = sum(slots[widths[at] or 0] for at, view in views.items() if view and isinstance(operations[at], Input))
        strided = frozenset(at for at, view in views.items() if view and view.cols > 1 and view.across != 1)
        self.tiles = -(-widest // TILE) if tiled else 1
        self.form = PassVariant(lanes, max(1, min(4, _LOADS_IN_FLIGHT // loads)), tiled, tuple(slots), widths, strided)
        self._check(operations)

    def _check(self, operations: Sequence[Operation]) -> None:
        form, staged = self.form, 0
        for at, operation in enumerate(operations):
            if isinstance(operation, Given):
                continue
            if any(is_reduction(operations, form, each) for each in operation.operands):
                raise Unrecordable
            if form.tiled and (isinstance(operation, Product | Cross) or len(self.widths) > 2):
                raise Unrecordable
            if isinstance(operation, Product):
                staged += padded(form, operation.operands[0]) * padded(form, at)
        if staged > _MOST_STAGED:
            raise Unrecordable


def _uses_tensors(operation: Operation, cols: Sequence[int | None]) -> bool:
    return isinstance(operation, Product | Cross) and 1 not in [cols[each] for each in operation.operands]


def padded(form: PassVariant, at: int) -> int:
    """How many columns of a value its lanes have room for."""
    return form.slots[width] * form.lanes if (width := form.widths[at]) else 1


def is_reduction(operations: Sequence[Operation], form: PassVariant, at: int) -> bool:
    """Whether blocks each leave a part of the value, for a second kernel to merge."""
    operation = operations[at]
    if isinstance(operation, Aggregate):
        return operation.direction != "row" or (form.tiled and bool(form.widths[operation.operands[0]]))
    return isinstance(operation, Cross)
