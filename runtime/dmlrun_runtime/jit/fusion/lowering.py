"""Lowers a scheduled pass to the loop IR. Its cell operators are the spec's formulas.

Value 3 is the lanes `x3`, and the array `a3` if it is an input or an output. `work` is a part's own space.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise, product
from math import inf, nan

from dmlrun_runtime.core.aggregate_op import INDEXES, MAX, MEAN, MIN, MININDEX, SUM
from dmlrun_runtime.jit.fusion.operations import WIDEST_PRODUCT, Aggregate, Beside, Cell, Cross, Product, Stack, Window
from dmlrun_runtime.jit.fusion.schedule import NUMBER, PANEL, TILE, Layout, PassSchedule, has_lone_column, padded
from dmlrun_runtime.jit.loop_ir import BlockBuilder, Call, Const, Expr, Function, Name, Operand, While, lifted, select
from dmlrun_runtime.jit.primitives import LANES
from dmlrun_runtime.jit.reader import formula, is_costly
from dmlrun_runtime.jit.two_sum import SHORT_ROW

_WIDEST_CONSTANT = 128  # a wider matrix gains nothing from code for its own width
_CROSS_SUMS = 12  # vectors in registers, where the wide side of a cross product is in lanes
_INTERLEAVED = 4  # vectors whose steps alternate, which hides the latency of a division or a function
_ROWS_AHEAD = 64  # by which a weighted sum of rows fetches them early
_NEUTRAL: dict[str, float] = {MIN: inf, MAX: -inf, **dict.fromkeys(INDEXES, nan)}
_EXTREMES: dict[str, str] = {MIN: "minimum", MAX: "maximum"}
_FIRST, _LAST, _SIZES, _WORK, _START, _ROWS = map(Name, ("first", "last", "sizes", "work", "start", "rows"))
_R, _C, _I, _J, _Y, _FULL, _COUNT = map(Name, (*"rcijy", "full", "count"))
_TARGET, _SLOT = Name("target"), Name("slot")


def _name(letter: str, *numbers: int) -> Name:
    return Name(letter + "_".join(map(str, numbers)))


def _accumulators(at: int) -> tuple[Name, Name]:
    """The total or the extreme so far; and what rounding lost, or the column of the extreme."""
    return _name("t", at), _name("l", at)


class Lowering(BlockBuilder):
    """`function` takes `first, last, sizes, work`, the inputs, and the outputs that have rows.

    Before those outputs comes the target of a write-back, if there is one.
    """

    def __init__(self, schedule: PassSchedule) -> None:
        super().__init__()
        self._schedule = schedule
        self._operations = schedule.computed
        self._sizes: dict[tuple[str, int], Name] = {}
        self._entry = BlockBuilder()
        for at, form in schedule.forms.items():
            if form == NUMBER:
                self._entry.set(_name("x", at), Call("lanes", _name("a", at)))
        totals = [at for at in schedule.reduced if schedule.is_total(at)]
        block = self._size("block")
        for at in schedule.reduced:
            self._clear(at)
        for at in totals:
            self._begin(at)
        self.set((_START, _SLOT), (_FIRST, 0))
        with self.inside(While(_START < _LAST, [])):
            self.set(_ROWS, Call("min", block, _LAST - _START))
            for at in schedule.stacks:
                self._choose_piece(at)
            for at in filter(schedule.forms.__contains__, schedule.staged):
                self._copy_view(at)
            for stage in schedule.stages:
                self._stage(stage)
            if schedule.write_back:
                self._write_back(schedule.write_back.output, block)
            self.set(_START, _START + _ROWS)
        for at in totals:
            self._end_total(at)
        inputs, outputs = ([_name("a", at) for at in each] for each in (schedule.forms, schedule.stored_outputs))
        target = [_TARGET] if schedule.write_back else []
        parameters = _FIRST, _LAST, _SIZES, _WORK, *inputs, *target, *outputs
        self.function = Function(parameters, self._entry.statements + self.statements)

    def sizes(self, schedule: PassSchedule, steps: Mapping[int, Sequence[int]]) -> list[int]:
        """The numbers that the code reads when it starts, for any schedule with the same `code_key`.

        `steps` has those down and along each input, and the target of a write-back, in cells.
        """
        readers: dict[str, Callable[[int], int]] = {
            "number": lambda n: n,
            "offset": schedule.offsets.__getitem__,
            "folds": schedule.folds.__getitem__,
            "fold_cells": lambda _: padded(schedule.block_rows) * LANES,
            "block": lambda _: schedule.block_rows,
            "halo": lambda _: schedule.write_back.halo if schedule.write_back else 0,
            "rows": lambda at: schedule.forms[at].rows,
            "down": lambda at: steps[at][0],
            "along": lambda at: steps[at][1],
        }
        return [readers[kind](n) for kind, n in self._sizes]

    def _size(self, kind: str, n: int = 0) -> Expr:
        if (kind, n) not in self._sizes:
            position = len(self._sizes)
            self._sizes[kind, n] = _name("n", position)
            self._entry.set(self._sizes[kind, n], _SIZES[position])
        return self._sizes[kind, n]

    def _number(self, value: int) -> Expr:
        return Const(value) if value <= _WIDEST_CONSTANT else self._size("number", value)

    def _width(self, at: int) -> Expr:
        return self._number(self._schedule.widths[at])

    def _offset(self, at: int) -> Expr:
        return self._size("offset", at)

    def _matrix(self, at: int) -> tuple[Expr, Expr]:
        """The array, and the position in it of the block's first cell."""
        schedule = self._schedule
        if schedule.write_back and at == schedule.write_back.output:
            return _WORK, self._offset(at) + _SLOT
        if at in schedule.in_place:
            return self._view(at)[:2]
        return (_WORK, self._offset(at)) if at in schedule.offsets else (_name("a", at), _START * self._width(at))

    def _stride(self, at: int) -> Expr:
        return self._view(at)[2] if at in self._schedule.strided else self._width(at)

    def _view(self, at: int) -> tuple[Expr, Expr, Expr, Expr]:
        """Where the cells of an input, a window or a stack lie: as `_matrix` gives, and the steps down and along."""
        operation = self._operations.get(at)
        if isinstance(operation, Window):
            (whole,) = operation.operands
            return *self._address(whole, self._number(operation.first)), self._stride(whole), Const(1)
        if isinstance(operation, Stack):
            return _name("a", operation.operands[0]), _name("base", at), _name("down", at), _name("along", at)
        down, along = self._steps(at)
        return _name("a", at), _START * down, down, along

    def _steps(self, at: int) -> tuple[Expr, Expr]:
        form = self._schedule.forms[at]
        down = self._number(form.cols) if form.layout is Layout.CONTIGUOUS else self._size("down", at)
        return down, self._size("along", at) if form.layout is Layout.SCATTERED else Const(1)

    def _choose_piece(self, at: int) -> None:
        """Points a stack at the piece that has the block's first row, and ends the block with that piece."""
        pieces, top = self._schedule.stacks[at], lifted(0)
        array, base, down, along = self._view(at)
        self.set((base, down, along), (0, 0, 0))
        for piece in pieces:
            bottom = top + self._size("rows", piece)
            with self.when((top <= _START) & (bottom > _START)):
                self.set((down, along), self._steps(piece))
                self.set(base, Call("cells_between", array, _name("a", piece)) + (_START - top) * down)
                self.set(_ROWS, Call("min", _ROWS, bottom - _START))
            top = bottom

    def _copy_view(self, at: int) -> None:
        self.call("copy_block", *self._matrix(at), self._width(at), *self._view(at), _ROWS, self._width(at))

    def _put_beside(self, at: int) -> None:
        first = 0
        for each in self._operations[at].operands:
            target, source = self._address(at, self._number(first)), (*self._matrix(each), self._stride(each), 1)
            self.call("copy_block", *target, self._width(at), *source, _ROWS, self._width(each))
            first += self._schedule.widths[each]

    def _write_back(self, at: int, block: Expr) -> None:
        """Writes the block before this one, which nothing reads any more, and this one too if it is the last."""
        width, other = self._width(at), block * self._width(at) - _SLOT
        target = _TARGET, self._size("down", at), _WORK
        ends = width, self._offset(at) + 2 * block * width, _FIRST, _LAST, self._size("halo")
        with self.when(_START > _FIRST):
            self.call("write_back", *target, self._offset(at) + other, _START - block, block, *ends)
        with self.when(_START + _ROWS >= _LAST):
            self.call("write_back", *target, self._offset(at) + _SLOT, _START, _ROWS, *ends)
        self.set(_SLOT, other)

    def _address(self, at: int, *terms: Operand) -> tuple[Expr, Expr]:
        """The terms are added from the left, so that LLVM can hoist the first ones out of a loop."""
        array, base = self._matrix(at)
        return array, lifted(sum(terms, base))

    def _cell(self, at: int, *terms: Operand) -> Expr:
        array, position = self._address(at, *terms)
        return array[position]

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
            self._along(stage, outside, _ROWS * self._number(width), 0, None)
            return
        columns = [each for each in outside if widths.get(each, width) != width]
        of_rows = [at for at in by_row if at in widths]
        with self.count(_R, _ROWS):
            for each in columns:
                self.set(_name("x", each), Call("lanes", self._cell(each, _R)))
            for at in of_rows:
                self._begin(at)
            in_lanes = [each for each in outside if each not in columns]
            starts = {start for each in in_lanes for start in self._schedule.unjoined.get(each, ())}
            cuts = sorted({0, width, *starts, *(min(padded(start), width) for start in starts)})  # the last to realign
            for first, stop in pairwise(cuts):
                self._along(stage, in_lanes, self._number(stop - first), _R, stop - first, first)
            for at in of_rows:
                for position, accumulator in zip(self._folds(at), _accumulators(at), strict=True):
                    self.call("store", _WORK, position, accumulator)
        for at in of_rows:
            with self.count(_R, 0, _ROWS, LANES):
                self.call("store", *self._address(at, _R), self._end_rows(at), _ROWS - _R)

    def _along(self, stage: list[int], loaded: list[int], cells: Expr, row: Operand, known: int | None, first: int = 0) -> None:
        """Adds a loop over full lanes from column `first` on, and the same again for the cells that are left."""
        known = known if known and known <= _WIDEST_CONSTANT else None
        operations = (self._operations[at] for at in stage)
        is_slow = any(isinstance(each, Cell) and is_costly(each.formula) for each in operations)
        if is_slow and (known is None or known >= 2 * _INTERLEAVED * LANES):
            self.set(_FULL, cells - cells % (_INTERLEAVED * LANES))
            with self.count(_J, 0, _FULL, _INTERLEAVED * LANES):
                self._lanes(stage, loaded, row, first, vectors=_INTERLEAVED)
            with self.count(_J, _FULL, cells, LANES):
                self.set(_COUNT, cells - _J)
                self._lanes(stage, loaded, row, first, _COUNT)
            return
        self.set(_FULL, cells - cells % LANES)
        if known is None or known >= LANES:
            with self.count(_J, 0, _FULL, LANES):
                self._lanes(stage, loaded, row, first)
        if known is None or known % LANES:
            with self.when(cells > _FULL):
                self.set((_J, _COUNT), (_FULL, cells - _FULL))
                self._lanes(stage, loaded, row, first, _COUNT)

    def _lanes(self, stage: list[int], loaded: list[int], row: Operand, start: int, *count: Expr, vectors: int = 1) -> None:
        schedule, columns = self._schedule, [_J + self._number(start) + k * LANES for k in range(vectors)]
        rounded: set[int] = set()  # by a division

        def x(at: int, vector: int) -> Name:
            return _name("x", at, vector) if vector and (at in stage or at in loaded) else _name("x", at)

        for at, (k, j) in product(loaded, enumerate(columns)):
            source, column = at, j
            if at in schedule.unjoined:
                side = bisect_right(schedule.unjoined[at], start) - 1
                source, column = self._operations[at].operands[side], j - self._number(schedule.unjoined[at][side])
            has_rows = at in schedule.widths
            where = self._address(source, self._stride(source) * row, column) if has_rows else (_name("a", at), j)
            self.set(x(at, k), Call("load", *where, *count))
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
                for k in range(0, vectors, 2):  # one plain addition errs no more than each term does already
                    self._accumulate(at, x(first, k) + x(first, k + 1), _J, is_partial=False)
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
        self.call(
            "fill_lanes", _WORK, self._offset(at), self._number(rows * cols), _NEUTRAL.get(self._reducer(at), 0.0)
        )

    def _begin(self, at: int) -> None:
        reducer = self._reducer(at)
        first, second = (-inf, 1.0) if reducer in INDEXES else (_NEUTRAL.get(reducer, 0.0), 0.0)
        self.set(_accumulators(at), (Call("lanes", first), Call("lanes", second)))

    def _accumulate(self, at: int, x: Expr, j: Expr, is_partial: bool) -> None:
        reducer, (total, lost), numbers = self._reducer(at), _accumulators(at), Call("lane_numbers")
        x = -x if reducer == MININDEX else x
        self.set(_Y, select(numbers < _COUNT, x, _NEUTRAL.get(reducer, 0.0)) if is_partial else x)
        in_memory = self._is_by_column(at)
        kept = [(total, self._offset(at) + j)] if in_memory else []
        if in_memory and reducer not in _EXTREMES:
            kept.append((lost, self._offset(at) + self._number(self._schedule.partial_shape(at)[1]) + j))
        for name, position in kept:
            self.set(name, Call("load", _WORK, position))
        if reducer in _EXTREMES:
            self.set(total, Call(_EXTREMES[reducer], total, _Y))
        elif reducer in INDEXES:
            wins = total <= _Y
            self.set((total, lost), (select(wins, _Y, total), select(wins, Call("float", j + 1 + numbers), lost)))
        else:
            self.set((total, lost), Call("add_exactly", total, lost, _Y))
        for name, position in kept:
            self.call("store", _WORK, position, name)

    def _folds(self, at: int) -> tuple[Expr, Expr]:
        """Where the accumulators of row `r` wait, until those of eight rows can be folded together."""
        first = self._size("folds", at) + _R * LANES
        return first, first + self._size("fold_cells")

    def _end_rows(self, at: int) -> Expr:
        reducer, (first, second) = self._reducer(at), self._folds(at)
        if reducer in _EXTREMES:
            return Call("minima_of_rows" if reducer == MIN else "maxima_of_rows", _WORK, first)
        if reducer in INDEXES:
            return Call("last_best_of_rows", _WORK, first, second)
        (operand,) = self._operations[at].operands
        if reducer != MEAN and self._schedule.widths[operand] <= SHORT_ROW:
            return Call("short_sums_of_rows", _WORK, first, self._width(operand))
        return Call("means_of_rows", _WORK, first, second, self._width(operand) if reducer == MEAN else 1)

    def _end_total(self, at: int) -> None:
        offset = self._offset(at)
        if self._reducer(at) in _EXTREMES:
            self.set(_WORK[offset], Call(f"{_EXTREMES[self._reducer(at)]}_across", _accumulators(at)[0]))
        else:
            self.set((_WORK[offset], _WORK[offset + LANES]), Call("across_exactly", *_accumulators(at)))

    def _product(self, at: int, left: int, factor: int) -> None:
        """A narrow factor is padded to whole lanes, or a lone last column follows it. A wide one goes by panels."""
        widths, inner, right = self._schedule.widths, self._width(left), _name("a", factor)
        if widths[at] == 1:
            self.call("times_vector", *self._matrix(at), *self._matrix(left), _ROWS, inner, right)
        elif widths[at] <= PANEL:
            cols = widths[at] - has_lone_column(widths[left], widths[at])
            self.set(_C, 0)
            with self._tiles(TILE * (2 if cols <= LANES else 1)) as tile:
                ahead = self._prefetches(left, _R * inner, _I * len(tile))
                self._tile(at, tile, cols, _I * padded(cols), *ahead)
                for top in range(0, len(tile), TILE) if cols < widths[at] else ():
                    self.set(
                        _Y, Call("tile_dots", *self._matrix(left), _R + top, _ROWS - 1, inner, right, cols * inner)
                    )
                    for t in range(TILE):
                        self.set(self._cell(at, tile[top + t] * (cols + 1), cols), Call("lane", _Y, t))
        else:
            position = _C * self._size("along", factor) + _I * self._size("down", factor)
            whole, rest = self._width(at) - widths[at] % PANEL, widths[at] % PANEL
            with self.count(_C, 0, whole, PANEL), self._tiles(TILE) as tile:
                self._tile(at, tile, PANEL, position)
            if rest:
                self.set(_C, whole)
                with self._tiles(TILE * (2 if rest <= LANES else 1)) as tile:
                    self._tile(at, tile, rest, position)

    @contextmanager
    def _tiles(self, height: int) -> Iterator[Sequence[Expr]]:
        """Loops over the block, and gives the rows of a tile. One that passes the last row repeats it."""
        tile = [_name("r", t) for t in range(height)]
        with self.count(_R, 0, _ROWS, height):
            for t, row in enumerate(tile):
                self.set(row, Call("min", _R + t, _ROWS - 1))
            yield tile

    def _tile(self, at: int, tile: Sequence[Expr], cols: int, position: Expr, *prefetches: Expr) -> None:
        """Adds `cols` columns of a product, from `c` on. Row `i` of them is at `position` in the factor."""
        left, factor = self._operations[at].operands
        along = self._view(left)[3] if left in self._schedule.strided else Const(1)
        starts = range(0, cols, LANES)
        sums = [(row, j, _name("s", t, j)) for (t, row), j in product(enumerate(tile), starts)]
        for _, _, total in sums:
            self.set(total, Call("lanes", 0.0))
        with self.count(_I, self._width(left)):
            for j in starts:
                self.set(_name("f", j), Call("load", _name("a", factor), position + j))
            for row, j, total in sums:
                cell = self._cell(left, row * self._stride(left), _I * along)
                self.set(total, Call("fma", cell, _name("f", j), total))
            self.add(*prefetches)
        for row, j, total in sums:
            self.call("store", *self._address(at, row * self._width(at), _C, j), total, min(LANES, cols - j))

    def _is_streamed(self, at: int) -> bool:
        return at in self._schedule.forms and at not in self._schedule.offsets

    def _prefetches(self, at: int, *terms: Operand) -> Iterator[Expr]:
        """A product walks across rows, which the processor does not foresee, so it fetches the next block early."""
        if self._is_streamed(at):
            yield Call("prefetch", _name("a", at), sum(terms, (_START + _ROWS) * self._width(at)))

    def _cross(self, at: int) -> None:
        broadcast, in_lanes = self._schedule.cross_sides(at)
        cols, width = self._schedule.widths[in_lanes], self._width(in_lanes)
        if self._schedule.widths[broadcast] == 1:
            ahead = Call("min", _ROWS, _ROWS_AHEAD) * width if self._is_streamed(in_lanes) else 0
            rows = *self._matrix(in_lanes), _ROWS, width
            self.call("add_weighted_rows", _WORK, self._offset(at), *rows, *self._matrix(broadcast), ahead)
        elif cols <= min(self._schedule.widths[broadcast], WIDEST_PRODUCT):
            self.set(_C, 0)
            self._cross_panel(at, cols, *self._prefetches(broadcast, _I * _ROWS, _R * TILE))
        else:
            panel = LANES * min(4, _CROSS_SUMS // self._schedule.cross_tile(at))
            early = [
                each for j in range(0, panel, LANES) for each in self._prefetches(in_lanes, _C * _ROWS, _R * panel, j)
            ]
            with self.count(_C, 0, width - cols % panel, panel):
                self._cross_panel(at, panel, *early)
            if cols % panel:
                self.set(_C, width - cols % panel)
                self._cross_panel(at, cols % panel)

    def _cross_panel(self, at: int, cols: int, *prefetches: Expr) -> None:
        """Adds a block's share of `cols` columns, from `c` on, of the side that is in lanes."""
        broadcast, in_lanes = self._schedule.cross_sides(at)
        width, stride = self._width(broadcast), self._number(self._schedule.partial_shape(at)[1])
        tile, starts = range(self._schedule.cross_tile(at)), range(0, cols, LANES)
        places = {(t, j): self._offset(at) + _C + (_I + t) * stride + j for t, j in product(tile, starts)}
        array, row = self._address(in_lanes, _R * self._width(in_lanes))
        # A Gram matrix needs only its upper triangle.
        with self.count(_I, 0, _C + cols if broadcast == in_lanes else width, len(tile)):
            for t in tile:
                self.set(_name("r", t), Call("min", _I + t, width - 1))
            for key, place in places.items():
                self.set(_name("s", *key), Call("load", _WORK, place))
            with self.count(_R, _ROWS):
                for j in starts:
                    self.set(_name("f", j), Call("load", array, row + _C + j, min(LANES, cols - j)))
                for t, j in places:
                    total = _name("s", t, j)
                    self.set(total, Call("fma", self._cell(broadcast, _R * width, _name("r", t)), _name("f", j), total))
                self.add(*prefetches)
            for key, place in places.items():
                self.call("store", _WORK, place, _name("s", *key))
