"""Lays a pass out for inputs of given shapes: the width of each value, the stages, and where each value is kept."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from math import ceil
from typing import NamedTuple

from dmlrun_runtime.core import rates
from dmlrun_runtime.jit.fusion.operations import (
    WIDEST_PRODUCT,
    Aggregate,
    Cell,
    Computed,
    Cross,
    Factor,
    Input,
    Operation,
    Product,
    result_shape,
)
from dmlrun_runtime.jit.primitives import LANES
from dmlrun_runtime.jit.reader import is_costly

TILE = 4  # rows of a result that a product keeps in registers
_BLOCK_CELLS = 2048  # of all the values that stages hand on; it leaves room in a 32 kB cache
_MOST_BLOCK_ROWS = 2048
_LONG_DOT = 48  # cells, to pay for adding up the lanes
_TALLEST_TILE = 6  # of a cross product whose narrow side is broadcast


class InputShape(NamedTuple):
    """An input, as far as the code of a pass depends on it. A number has no rows."""

    rows: int
    cols: int
    contiguous: bool = True


NUMBER = InputShape(0, 0)


class ShapeMismatch(Exception):
    """The shapes are not those that the operations need."""


def padded(count: int, to: int = LANES) -> int:
    return -(-count // to) * to


def has_lone_column(inner: int, cols: int) -> bool:
    """Whether a narrow product's last column would have its lanes to itself, and so is faster as dot products."""
    return 1 < cols < WIDEST_PRODUCT and cols % LANES == 1 and inner >= _LONG_DOT


class PassSchedule:
    def __init__(
        self, operations: Sequence[Operation], outputs: Sequence[int], forms: Sequence[InputShape], rows: int
    ) -> None:
        self.operations = operations
        self.outputs = outputs
        self.rows = rows
        inputs = [at for at, each in enumerate(operations) if isinstance(each, Input | Factor)]
        self.forms = dict(zip(inputs, forms, strict=True))
        self.computed = {at: each for at, each in enumerate(operations) if not isinstance(each, Input | Factor)}
        # Of the values that have the rows of the pass.
        self.widths = {
            at: form.cols for at, form in self.forms.items() if type(operations[at]) is Input and form.rows == rows
        }
        self.reduced: dict[int, tuple[int, int]] = {}  # the shapes of the others that it computes
        levels = dict.fromkeys(inputs, -1)
        stages: dict[tuple[int, int, int], list[int]] = defaultdict(list)
        for at, operation in self.computed.items():
            width = self._measure(at, operation)
            levels[at] = max(levels[each] + (not self._flows(each, at, width)) for each in operation.operands)
            stages[levels[at], width, at if isinstance(operation, Product | Cross) else -1].append(at)
        self.stages = [stages[key] for key in sorted(stages)]
        self._place_values()

    def _measure(self, at: int, operation: Computed) -> int:
        """Records the shape of a value, and gives the width that its stage runs over."""
        operands = operation.operands
        if any(each in self.reduced for each in operands) or not self._fits(operation):
            raise ShapeMismatch
        cols = [self.widths[each] if each in self.widths else self.forms[each].cols for each in operands]
        rows, width = result_shape(operation, cols) or (1, 1)
        if rows is None:
            self.widths[at] = width
        else:
            self.reduced[at] = rows, width
        return width if isinstance(operation, Cell) else cols[0]

    def _fits(self, operation: Computed) -> bool:
        spans = [self.widths[each] for each in operation.operands if each in self.widths]
        others = [self.forms[each] for each in operation.operands if each not in self.widths]
        if not spans:
            return False
        if isinstance(operation, Cell):
            return set(spans) <= {1, max(spans)} and set(others) <= {NUMBER, InputShape(1, max(spans))}
        return others[0].rows == spans[0] if isinstance(operation, Product) else not others

    def _flows(self, value: int, user: int, width: int) -> bool:
        """Whether the value can reach its user in registers, within one stage."""
        in_lanes = isinstance(self.operations[user], Cell | Aggregate)
        return in_lanes and isinstance(self.operations[value], Cell) and self.widths[value] == width

    def code_key(self) -> Hashable:
        """All that the code depends on, besides the operations. The number of rows is no part of it."""
        return (*self.widths.items(),), (*self.staged,), (*(form == NUMBER for form in self.forms.values()),)

    def work(self) -> float:
        """Estimates the time of the pass, in cells as `parallel` counts them."""
        per_row = sum(self.widths.get(at, 0) for at in (*self.forms, *self.outputs)) * rates.PASS_CELL
        for at, operation in self.computed.items():
            first, last = self.widths.get(operation.operands[0], 1), self.widths.get(at, 1)
            if isinstance(operation, Cell):
                per_row += last * (rates.PASS_FUNCTION if is_costly(operation.formula) else rates.MULTIPLICATION)
            elif isinstance(operation, Aggregate):
                per_row += first * rates.PASS_CELL + rates.PASS_ROW * (first > 1 and not self.is_total(at))
            else:
                per_row += first * padded(self.reduced.get(at, (0, last))[1]) * rates.MULTIPLICATION / 2
        return self.rows * per_row / rates.CELL

    def is_total(self, at: int) -> bool:
        """Whether it is an aggregate of all cells, as that of a single column is too."""
        return isinstance(self.operations[at], Aggregate) and self.reduced.get(at) == (1, 1)

    def cross_sides(self, at: int) -> tuple[int, int]:
        """The operand whose cells are broadcast, and the one whose rows go in lanes."""
        narrow, wide = sorted(self.computed[at].operands, key=self.widths.__getitem__)
        few, many = self.widths[narrow], self.widths[wide]
        fills_more_lanes = few * padded(many) < 0.8 * many * padded(few)
        return (narrow, wide) if few == 1 or fills_more_lanes else (wide, narrow)

    def cross_tile(self, at: int) -> int:
        """How many of the broadcast columns are in registers at once."""
        broadcast, in_lanes = (self.widths[each] for each in self.cross_sides(at))
        if broadcast >= in_lanes and broadcast > 1:
            return TILE
        return ceil(broadcast / ceil(broadcast / _TALLEST_TILE))

    def partial_shape(self, at: int) -> tuple[int, int]:
        """Gives the shape of one part's result of a reduction. A sum has a second row for what rounding lost."""
        if isinstance(self.operations[at], Aggregate):
            return 2, padded(self.reduced[at][1])
        broadcast, in_lanes = (self.widths[each] for each in self.cross_sides(at))
        return padded(broadcast, self.cross_tile(at)), padded(in_lanes)

    def _place_values(self) -> None:
        stage_of = {at: number for number, stage in enumerate(self.stages) for at in stage}
        readers = defaultdict(set)
        for at, number in stage_of.items():
            for operand in self.computed[at].operands:
                if stage_of.get(operand) != number:
                    readers[operand].add(number)
        self.staged = [at for at, form in self.forms.items() if at in self.widths and not form.contiguous]
        buffered = self.staged + [at for at in stage_of if at in readers and at not in self.outputs]
        in_cache = {*buffered, *(at for at in self.widths if len(readers.get(at, ())) + (at in stage_of) > 1)}
        tiled = [each for at, each in self.computed.items() if isinstance(each, Cross) and min(self.reduced[at]) > 1]
        in_cache.update(operand for each in tiled for operand in each.operands)  # each tile reads them again
        fitting = _BLOCK_CELLS // max(1, sum(self.widths[at] for at in in_cache))
        if tiled:
            fitting = max(fitting, 4 * LANES)  # or loading and storing its sums would take most of the time
        self.block_rows = min(padded(max(1, min(fitting, _MOST_BLOCK_ROWS))), self.rows)
        self.offsets: dict[int, int] = {}  # into a part's work space
        self.work_cells = 0
        sizes = {at: rows * cols for at in self.reduced for rows, cols in [self.partial_shape(at)]}
        for at, cells in (sizes | {at: self.block_rows * self.widths[at] for at in buffered}).items():
            self.offsets[at] = self.work_cells
            self.work_cells += padded(cells)
