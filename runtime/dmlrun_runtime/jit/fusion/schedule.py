"""Lays a pass out for inputs of given shapes: the width of each value, the stages, and where each value is kept."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from enum import Enum, auto
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from dmlrun_runtime.core import rates
from dmlrun_runtime.jit.fusion.operations import (
    WIDEST_PRODUCT,
    Aggregate,
    Beside,
    Cell,
    Computed,
    Cross,
    Factor,
    Given,
    Input,
    Operation,
    Product,
    Stack,
    Window,
    result_shape,
)
from dmlrun_runtime.jit.primitives import LANES
from dmlrun_runtime.jit.reader import is_costly

PANEL = WIDEST_PRODUCT  # columns of a result that a product keeps in registers
TILE = 4  # rows of a result that a product keeps in registers
_BLOCK_CELLS = 2048  # of all the values that stages hand on; it leaves room in a 32 kB cache
_MOST_BLOCK_ROWS = 2048
_ROWS_FOR_LARGE_FACTOR = 32  # of a block, for each of which a factor comes from a far cache
PACKED_FROM = 2**14  # cells of a wide factor, whose panels then stay in the cache only if each lies together
_LONG_DOT = 48  # cells, to pay for adding up the lanes
_NARROWEST_STRIDED = 32  # narrower rows are copied together, as a loop over each would end too soon
_NARROWEST_UNJOINED = 256
_TALLEST_TILE = 6  # of a cross product whose narrow side is broadcast


class Layout(Enum):
    CONTIGUOUS = auto()
    STRIDED = auto()  # the cells of each row are neighbours
    SCATTERED = auto()


class InputShape(NamedTuple):
    """An input, as far as the code of a pass depends on it. A number has no rows."""

    rows: int
    cols: int
    layout: Layout = Layout.CONTIGUOUS


NUMBER = InputShape(0, 0)


class WriteBack(NamedTuple):
    """An output that goes into a range of another matrix, which the pass may also read.

    Each block is held back until the next is done. The rows at either end of a part are left to the caller, as the
    neighbouring parts read them.
    """

    output: int
    halo: int  # how many rows away from its own a row of the pass reads that range


class ShapeMismatch(Exception):
    """The shapes are not those that the operations need."""


def padded(count: int, to: int = LANES) -> int:
    return -(-count // to) * to


def has_lone_column(inner: int, cols: int) -> bool:
    """Whether a narrow product's last column would have its lanes to itself, and so is faster as dot products."""
    return 1 < cols < WIDEST_PRODUCT and cols % LANES == 1 and inner >= _LONG_DOT


def _is_product(operation: Computed) -> bool:
    return isinstance(operation, Product | Cross)


class PassSchedule:
    def __init__(
        self,
        operations: Sequence[Operation],
        outputs: Sequence[int],
        forms: Sequence[InputShape],
        write_back: WriteBack | None = None,
    ) -> None:
        self.operations = operations
        self.outputs = outputs
        self.write_back = write_back
        inputs = [at for at, each in enumerate(operations) if isinstance(each, Given)]
        self.forms = dict(zip(inputs, forms, strict=True))
        self.computed = {at: each for at, each in enumerate(operations) if not isinstance(each, Given)}
        self.stacks = {at: each.operands for at, each in self.computed.items() if isinstance(each, Stack)}
        heights = [form.rows for at, form in self.forms.items() if type(operations[at]) is Input]
        self.rows = rows = max(heights + [self.piece_starts(at)[-1] for at in self.stacks])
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
            shares = isinstance(operation, Cell | Aggregate)
            stages[levels[at], width, -1 - self._is_packed(at) if shares else at].append(at)
        self.stages = [stages[key] for key in sorted(stages)]
        self._place_values()

    def _measure(self, at: int, operation: Computed) -> int:
        """Records the shape of a value, and gives the width that its stage runs over."""
        operands = operation.operands
        if any(each in self.reduced for each in operands) or not self._fits(at, operation):
            raise ShapeMismatch
        cols = [self.widths[each] if each in self.widths else self.forms[each].cols for each in operands]
        rows, width = result_shape(operation, cols) or (1, 1)
        if rows is None:
            self.widths[at] = width
        else:
            self.reduced[at] = rows, width
        return width if isinstance(operation, Cell) else cols[0]

    def _fits(self, at: int, operation: Computed) -> bool:
        spans = [self.widths[each] for each in operation.operands if each in self.widths]
        others = [self.forms[each] for each in operation.operands if each not in self.widths]
        if isinstance(operation, Stack):
            return len({form.cols for form in others}) == 1 and self.piece_starts(at)[-1] == self.rows
        if not spans:
            return False
        if isinstance(operation, Cell):
            width = max(spans + [form.cols for form in others])
            return set(spans) <= {1, width} and set(others) <= {NUMBER, InputShape(1, width)}
        if isinstance(operation, Window):
            return 0 <= operation.first < operation.first + operation.cols <= spans[0]
        return others[0].rows == spans[0] if isinstance(operation, Product) else not others

    def piece_starts(self, at: int) -> list[int]:
        """The first row of each piece of a stack, and then the number of its rows."""
        return [*accumulate((self.forms[each].rows for each in self.stacks[at]), initial=0)]

    def _flows(self, value: int, user: int, width: int) -> bool:
        """Whether the value can reach its user in registers, within one stage."""
        in_lanes = isinstance(self.operations[user], Cell | Aggregate)
        is_alike = in_lanes and isinstance(self.operations[value], Cell) and self.widths[value] == width
        return is_alike and self._is_packed(value) == self._is_packed(user)

    def _is_packed(self, at: int) -> bool:
        """Whether it is a function of narrow rows, which fills its lanes only in a stage that ignores the rows."""
        operation, width = self.operations[at], self.widths.get(at, 1)
        if not (isinstance(operation, Cell) and operation.costly and 1 < width < _NARROWEST_STRIDED):
            return False
        return all(self.widths.get(each) == width or self.forms.get(each) == NUMBER for each in operation.operands)

    def code_key(self) -> Hashable:
        """All that the code depends on, besides the operations. The number of rows is no part of it."""
        forms = ((form == NUMBER, form.layout) for form in self.forms.values())
        return (*self.widths.items(),), (*forms,), self.write_back and self.write_back.output

    def work(self) -> float:
        """Estimates the time of the pass, in cells as `parallel` counts them."""
        per_row = sum(self.widths.get(at, 0) for at in (*self.forms, *self.outputs)) * rates.PASS_CELL
        for at, operation in self.computed.items():
            first, last = self.widths.get(operation.operands[0], 1), self.widths.get(at, 1)
            if isinstance(operation, Cell):
                per_row += last * (rates.PASS_FUNCTION if is_costly(operation.formula) else rates.MULTIPLICATION)
            elif isinstance(operation, Aggregate):
                per_row += first * rates.PASS_CELL + rates.PASS_ROW * (first > 1 and not self.is_total(at))
            elif not _is_product(operation):
                per_row += last * rates.PASS_CELL
            else:
                per_row += first * padded(self.reduced.get(at, (0, last))[1]) * rates.MULTIPLICATION / 2
        return self.rows * per_row / rates.CELL

    def is_total(self, at: int) -> bool:
        """Whether it is an aggregate of all cells, as that of a single column is too."""
        return isinstance(self.operations[at], Aggregate) and self.reduced.get(at) == (1, 1)

    def fetched_by(self, stage: list[int]) -> list[int]:
        """The inputs whose next block a stage fetches. Memory would stand idle while the last one reads the cache."""
        of_cells = [each for each in self.stages if isinstance(self.operations[each[0]], Cell)]
        if len(of_cells) < 2 or stage is not of_cells[-1] or any(map(_is_product, self.computed.values())):
            return []
        views = (at for at in self.in_place if at in self.forms or at in self.stacks)
        return sorted(at for at in views if self.widths[at] == self.widths[stage[0]])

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
        self._place_views()
        held = [self.write_back.output] if self.write_back else []
        self.stored_outputs = [at for at in self.outputs if at in self.widths and at not in held]
        self.unjoined = {
            at: self._column_starts(at) for at in self.computed if self._is_read_in_pieces(at, readers[at])
        }
        unstored = {*self.stored_outputs, *self.in_place, *self.unjoined}
        buffered = [
            at for at in sorted({*self.staged, *held, *(at for at in stage_of if readers[at])}) if at not in unstored
        ]
        in_cache = {*buffered, *(at for at in self.widths if len(readers.get(at, ())) + (at in stage_of) > 1)}
        tiled = [each for at, each in self.computed.items() if isinstance(each, Cross) and min(self.reduced[at]) > 1]
        in_cache.update(operand for each in tiled for operand in each.operands)  # each tile reads them again
        by_row = [at for at, each in self.computed.items() if isinstance(each, Aggregate) and at in self.widths]
        fitting = max(1, _BLOCK_CELLS // max(1, sum(self.widths[at] for at in in_cache) + LANES * len(by_row)))
        if tiled:
            fitting = max(fitting, 4 * LANES)  # or loading and storing its sums would take most of the time
        factors = (form for at, form in self.forms.items() if isinstance(self.operations[at], Factor))
        if any(form.rows * form.cols >= PACKED_FROM for form in factors if form.cols > PANEL and form.rows > LANES):
            fitting = max(fitting, _ROWS_FOR_LARGE_FACTOR)
        if fitting > 2 or by_row or any(map(_is_product, self.computed.values())):
            fitting = padded(min(fitting, _MOST_BLOCK_ROWS))  # folds and tiles take several rows at once
        halo = self.write_back.halo if self.write_back else 0
        self.block_rows = min(max(fitting, halo), self.rows)
        self.offsets: dict[int, int] = {}  # into a part's work space
        self.work_cells = 0
        sizes = {at: rows * cols for at in self.reduced for rows, cols in [self.partial_shape(at)]}
        sizes |= {at: self.block_rows * self.widths[at] for at in buffered}
        sizes |= {at: 2 * (self.block_rows + halo) * self.widths[at] for at in held}  # two blocks, then the two ends
        for at, cells in sizes.items():
            self.offsets[at] = self.work_cells
            self.work_cells += padded(cells)
        self.folds: dict[int, int] = {}  # the offsets of each row aggregate's accumulators
        for at in by_row:
            self.folds[at] = self.work_cells
            self.work_cells += 2 * LANES * padded(self.block_rows)

    def _column_starts(self, at: int) -> list[int]:
        return [*accumulate((self.widths[each] for each in self.computed[at].operands[:-1]), initial=0)]

    def _is_read_in_pieces(self, at: int, readers: set[int]) -> bool:
        """Whether its readers can go along each side of a `Beside` in turn, so that nothing joins the two."""
        operation = self.computed[at]
        if not isinstance(operation, Beside) or len(operation.operands) > 2 or self.widths[at] < _NARROWEST_UNJOINED:
            return False
        stages = [self.stages[number] for number in readers]
        sides = {each for stage in stages for user in stage for each in self.computed[user].operands}
        is_few = sum(isinstance(self.operations[each], Beside) for each in sides) <= 2  # each cut repeats the code
        are_cells = all(
            isinstance(self.operations[user], Cell) or self.is_total(user) for stage in stages for user in stage
        )
        return is_few and are_cells and at not in self.outputs

    def _place_views(self) -> None:
        """Decides which views are read where they lie, and which are first copied a block at a time."""
        layouts = {at: form.layout for at, form in self.forms.items() if at in self.widths}
        layouts |= {at: Layout.STRIDED for at, each in self.computed.items() if isinstance(each, Window)}
        for at, pieces in self.stacks.items():
            layouts[at] = max((self.forms[each].layout for each in pieces), key=lambda layout: layout.value)
        self.strided = {at for at in layouts if layouts[at] is not Layout.CONTIGUOUS and at not in self.outputs}
        for at, user in self.computed.items():
            if isinstance(user, Product) and self.widths[at] > PANEL:
                continue  # it takes one cell at a time, from anywhere
            for each in self.strided.intersection(user.operands):
                if _is_product(user) or layouts[each] is Layout.SCATTERED or self.widths[each] < _NARROWEST_STRIDED:
                    self.strided.remove(each)
        self.in_place = self.strided | {at for at in layouts if layouts[at] is Layout.CONTIGUOUS} - {*self.outputs}
        self.staged = [at for at in layouts if at not in self.in_place]
