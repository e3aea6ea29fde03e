"""Lowers a scheduled pass to the loop IR. Its cell operators are the spec's formulas."""

from __future__ import annotations

from bisect import bisect_right
from itertools import pairwise, product
from math import inf, nan

from dmlrun_runtime.core.aggregate_op import INDEXES, MAX, MEAN, MIN, MININDEX, SUM
from dmlrun_runtime.jit.fusion.addressing import (
    COUNT,
    FIRST,
    FULL,
    LAST,
    ROWS,
    SIZES,
    SLOT,
    START,
    TARGET,
    WIDEST_CONSTANT,
    WORK,
    J,
    R,
    Y,
    named,
)
from dmlrun_runtime.jit.fusion.operations import Aggregate, Beside, Cell, Cross, Product, Stack, Window
from dmlrun_runtime.jit.fusion.product_tiles import ProductTiles
from dmlrun_runtime.jit.fusion.schedule import NUMBER, PassSchedule, padded
from dmlrun_runtime.jit.loop_ir import Call, Expr, Function, Name, Operand, While, lifted, select
from dmlrun_runtime.jit.primitives import LANES
from dmlrun_runtime.jit.reader import formula, is_costly
from dmlrun_runtime.jit.two_sum import SHORT_ROW

_INTERLEAVED = 4  # vectors whose steps alternate, which hides the latency of a division or a function
_NEUTRAL: dict[str, float] = {MIN: inf, MAX: -inf, **dict.fromkeys(INDEXES, nan)}
_EXTREMES: dict[str, str] = {MIN: "minimum", MAX: "maximum"}


def _accumulators(at: int) -> tuple[Name, Name]:
    """The total or the extreme so far; and what rounding lost, or the column of the extreme."""
    return named("t", at), named("l", at)


class Lowering(ProductTiles):
    """`function` takes `first, last, sizes, work`, the inputs, and the outputs that have rows.

    Before those outputs comes the target of a write-back, if there is one.
    """

    def __init__(self, schedule: PassSchedule) -> None:
        super().__init__(schedule)
        for at, form in schedule.forms.items():
            if form == NUMBER:
                self._entry.set(named("x", at), Call("lanes", named("a", at)))
        totals = [at for at in schedule.reduced if schedule.is_total(at)]
        block = self._size("block")
        for at in schedule.reduced:
            self._clear(at)
        for at in totals:
            self._begin(at)
        self.set((START, SLOT), (FIRST, 0))
        with self.inside(While(START < LAST, [])):
            self.set(ROWS, Call("min", block, LAST - START))
            for at in schedule.stacks:
                self._choose_piece(at)
            for at in filter(schedule.forms.__contains__, schedule.staged):
                self._copy_view(at)
            for stage in schedule.stages:
                self._stage(stage)
            if schedule.write_back:
                self._write_back(schedule.write_back.output, block)
            self.set(START, START + ROWS)
        for at in totals:
            self._end_total(at)
        inputs, outputs = ([named("a", at) for at in each] for each in (schedule.forms, schedule.stored_outputs))
        target = [TARGET] if schedule.write_back else []
        parameters = FIRST, LAST, SIZES, WORK, *inputs, *target, *outputs
        self.function = Function(parameters, self._entry.statements + self.statements)

    def _choose_piece(self, at: int) -> None:
        """Points a stack at the piece that has the block's first row, and ends the block with that piece."""
        pieces, top = self._schedule.stacks[at], lifted(0)
        array, base, down, along = self._view(at)
        self.set((base, down, along), (0, 0, 0))
        for piece in pieces:
            bottom = top + self._size("rows", piece)
            with self.when((top <= START) & (bottom > START)):
                self.set((down, along), self._steps(piece))
                self.set(base, Call("cells_between", array, named("a", piece)) + (START - top) * down)
                self.set(ROWS, Call("min", ROWS, bottom - START))
            top = bottom

    def _copy_view(self, at: int) -> None:
        self.call("copy_block", *self._matrix(at), self._width(at), *self._view(at), ROWS, self._width(at))

    def _put_beside(self, at: int) -> None:
        first = 0
        for each in self._operations[at].operands:
            target, source = self._address(at, self._number(first)), (*self._matrix(each), self._stride(each), 1)
            self.call("copy_block", *target, self._width(at), *source, ROWS, self._width(each))
            first += self._schedule.widths[each]

    def _write_back(self, at: int, block: Expr) -> None:
        """Writes the block before this one, which nothing reads any more, and this one too if it is the last."""
        width, other = self._width(at), block * self._width(at) - SLOT
        target = TARGET, self._size("down", at), WORK
        ends = width, self._offset(at) + 2 * block * width, FIRST, LAST, self._size("halo")
        with self.when(START > FIRST):
            self.call("write_back", *target, self._offset(at) + other, START - block, block, *ends)
        with self.when(START + ROWS >= LAST):
            self.call("write_back", *target, self._offset(at) + SLOT, START, ROWS, *ends)
        self.set(SLOT, other)

    def _stage(self, stage: list[int]) -> None:
        first = self._operations[stage[0]]
        if isinstance(first, Product):
            self._product(stage[0], *first.operands)
        elif isinstance(first, Cross):
            self._cross(stage[0])
        elif isinstance(first, Beside):
            if stage[0] not in self._schedule.unjoined:
                self._put_beside(stage[0])
        elif isinstance(first, Window | Stack):
            if stage[0] in self._schedule.staged:
                self._copy_view(stage[0])
        else:
            self._cells(stage, stage[0] if isinstance(first, Cell) else first.operands[0])

    def _cells(self, stage: list[int], widest: int) -> None:
        widths = self._schedule.widths
        width = widths[widest]
        operands = dict.fromkeys(each for at in stage for each in self._operations[at].operands)
        outside = [each for each in operands if each not in stage and self._schedule.forms.get(each) != NUMBER]
        by_row = [at for at in stage if isinstance(self._operations[at], Aggregate) and not self._schedule.is_total(at)]
        apart = {*self._schedule.strided, *self._schedule.unjoined}
        if not by_row and all(widths.get(each) == width and each not in apart for each in outside):
            self._along(stage, outside, ROWS * self._number(width), 0, None)
            return
        columns = [each for each in outside if widths.get(each, width) != width]
        of_rows = [at for at in by_row if at in widths]
        with self.count(R, ROWS):
            for each in columns:
                self.set(named("x", each), Call("lanes", self._cell(each, R)))
            for at in of_rows:
                self._begin(at)
            in_lanes = [each for each in outside if each not in columns]
            starts = {start for each in in_lanes for start in self._schedule.unjoined.get(each, ())}
            cuts = sorted({0, width, *starts, *(min(padded(start), width) for start in starts)})  # the last to realign
            for first, stop in pairwise(cuts):
                self._along(stage, in_lanes, self._number(stop - first), R, stop - first, first)
            for at in of_rows:
                for position, accumulator in zip(self._folds(at), _accumulators(at), strict=True):
                    self.call("store", WORK, position, accumulator)
        for at in of_rows:
            with self.count(R, 0, ROWS, LANES):
                self.call("store", *self._address(at, R), self._end_rows(at), ROWS - R)

    def _along(
        self, stage: list[int], loaded: list[int], cells: Expr, row: Operand, known: int | None, first: int = 0
    ) -> None:
        """Adds a loop over full lanes from column `first` on, and the same again for the cells that are left."""
        known = known if known and known <= WIDEST_CONSTANT else None
        operations = (self._operations[at] for at in stage)
        is_slow = any(isinstance(each, Cell) and is_costly(each.formula) for each in operations)
        if is_slow and (known is None or known >= 2 * _INTERLEAVED * LANES):
            self.set(FULL, cells - cells % (_INTERLEAVED * LANES))
            with self.count(J, 0, FULL, _INTERLEAVED * LANES):
                self._lanes(stage, loaded, row, first, vectors=_INTERLEAVED)
            with self.count(J, FULL, cells, LANES):
                self.set(COUNT, cells - J)
                self._lanes(stage, loaded, row, first, COUNT)
            return
        self.set(FULL, cells - cells % LANES)
        if known is None or known >= LANES:
            with self.count(J, 0, FULL, LANES):
                self._lanes(stage, loaded, row, first)
        if known is None or known % LANES:
            with self.when(cells > FULL):
                self.set((J, COUNT), (FULL, cells - FULL))
                self._lanes(stage, loaded, row, first, COUNT)

    def _lanes(
        self, stage: list[int], loaded: list[int], row: Operand, start: int, *count: Expr, vectors: int = 1
    ) -> None:
        schedule, columns = self._schedule, [J + self._number(start) + k * LANES for k in range(vectors)]
        rounded: set[int] = set()  # by a division

        def x(at: int, vector: int) -> Name:
            return named("x", at, vector) if vector and (at in stage or at in loaded) else named("x", at)

        for at, (k, j) in product(loaded, enumerate(columns)):
            source, column = at, j
            if at in schedule.unjoined:
                side = bisect_right(schedule.unjoined[at], start) - 1
                source, column = self._operations[at].operands[side], j - self._number(schedule.unjoined[at][side])
            has_rows = at in schedule.widths
            where = self._address(source, self._stride(source) * row, column) if has_rows else (named("a", at), j)
            self.set(x(at, k), Call("load", *where, *count))
        for at, j in product(() if count else schedule.fetched_by(stage), columns):
            self.call("prefetch", *self._address(at, self._stride(at) * (ROWS + row), j))
        for at in stage:
            operation = self._operations[at]
            first, *others = operation.operands
            if isinstance(operation, Cell):
                if "/" in operation.formula or rounded.intersection((first, *others)):
                    rounded.add(at)
                for k, j in enumerate(columns):
                    self.set(x(at, k), Call("float", formula(operation.formula, *(x(n, k) for n in (first, *others)))))
                    if at in schedule.offsets or at in schedule.outputs:
                        self.call("store", *self._address(at, self._stride(at) * row, j), x(at, k), *count)
            elif vectors > 1 and first in rounded and self._reducer(at) in (SUM, MEAN) and not self._is_by_column(at):
                a, b, c, d = (x(first, k) for k in range(vectors))  # two roundings are about what each term has had
                self._accumulate(at, (a + b) + (c + d), J, is_partial=False)
            else:
                for k, j in enumerate(columns):
                    self._accumulate(at, x(first, k), j, is_partial=bool(count))

    def _is_by_column(self, at: int) -> bool:
        return at in self._schedule.reduced and not self._schedule.is_total(at)

    def _reducer(self, at: int) -> str:
        operation = self._operations[at]
        return operation.function if isinstance(operation, Aggregate) else ""

    def _clear(self, at: int) -> None:
        """Sets a part's result of a reduction to that of no rows."""
        rows, cols = self._schedule.partial_shape(at)
        self.call("fill_lanes", WORK, self._offset(at), self._number(rows * cols), _NEUTRAL.get(self._reducer(at), 0.0))

    def _begin(self, at: int) -> None:
        reducer = self._reducer(at)
        first, second = (-inf, 1.0) if reducer in INDEXES else (_NEUTRAL.get(reducer, 0.0), 0.0)
        self.set(_accumulators(at), (Call("lanes", first), Call("lanes", second)))

    def _accumulate(self, at: int, x: Expr, j: Expr, is_partial: bool) -> None:
        reducer, (total, lost), numbers = self._reducer(at), _accumulators(at), Call("lane_numbers")
        x = -x if reducer == MININDEX else x
        self.set(Y, select(numbers < COUNT, x, _NEUTRAL.get(reducer, 0.0)) if is_partial else x)
        in_memory = self._is_by_column(at)
        kept = [(total, self._offset(at) + j)] if in_memory else []
        if in_memory and reducer not in _EXTREMES:
            kept.append((lost, self._offset(at) + self._number(self._schedule.partial_shape(at)[1]) + j))
        for name, position in kept:
            self.set(name, Call("load", WORK, position))
        if reducer in _EXTREMES:
            self.set(total, Call(_EXTREMES[reducer], total, Y))
        elif reducer in INDEXES:
            wins = total <= Y
            self.set((total, lost), (select(wins, Y, total), select(wins, Call("float", j + 1 + numbers), lost)))
        else:
            self.set((total, lost), Call("add_exactly", total, lost, Y))
        for name, position in kept:
            self.call("store", WORK, position, name)

    def _folds(self, at: int) -> tuple[Expr, Expr]:
        """Where the accumulators of row `r` wait, until those of eight rows can be folded together."""
        first = self._size("folds", at) + R * LANES
        return first, first + self._size("fold_cells")

    def _end_rows(self, at: int) -> Expr:
        reducer, (first, second) = self._reducer(at), self._folds(at)
        if reducer in _EXTREMES:
            return Call("minima_of_rows" if reducer == MIN else "maxima_of_rows", WORK, first)
        if reducer in INDEXES:
            return Call("last_best_of_rows", WORK, first, second)
        (operand,) = self._operations[at].operands
        if reducer != MEAN and self._schedule.widths[operand] <= SHORT_ROW:
            return Call("short_sums_of_rows", WORK, first, self._width(operand))
        return Call("means_of_rows", WORK, first, second, self._width(operand) if reducer == MEAN else 1)

    def _end_total(self, at: int) -> None:
        offset = self._offset(at)
        if self._reducer(at) in _EXTREMES:
            self.set(WORK[offset], Call(f"{_EXTREMES[self._reducer(at)]}_across", _accumulators(at)[0]))
        else:
            self.set((WORK[offset], WORK[offset + LANES]), Call("across_exactly", *_accumulators(at)))
