"""Lowers a pass's products to tiles of results that stay in registers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product

from dmlrun_runtime.jit.fusion.addressing import ROWS, START, WORK, Addressing, C, K, R, Y, named
from dmlrun_runtime.jit.fusion.operations import WIDEST_PRODUCT
from dmlrun_runtime.jit.fusion.schedule import PANEL, TILE, has_lone_column, padded
from dmlrun_runtime.jit.loop_ir import Call, Const, Expr, Operand
from dmlrun_runtime.jit.primitives import LANES

_CROSS_SUMS = 12  # vectors in registers, where the wide side of a cross product is in lanes
_ROWS_AHEAD = 64  # by which a weighted sum of rows fetches them early


class ProductTiles(Addressing):
    """Adds a block's share of a `Product` or a `Cross`."""

    def _product(self, at: int, left: int, factor: int) -> None:
        """A narrow factor is padded to whole lanes, or a lone last column follows it. A wide one goes by panels."""
        widths, inner, right = self._schedule.widths, self._width(left), named("a", factor)
        if widths[at] == 1:
            self.call("times_vector", *self._matrix(at), *self._matrix(left), ROWS, inner, right)
        elif widths[at] <= PANEL:
            cols = widths[at] - has_lone_column(widths[left], widths[at])
            self.set(C, 0)
            with self._tiles(TILE * (2 if cols <= LANES else 1)) as tile:
                ahead = self._prefetches(left, R * inner, K * len(tile))
                self._tile(at, tile, cols, K * padded(cols), *ahead)
                for top in range(0, len(tile), TILE) if cols < widths[at] else ():
                    self.set(Y, Call("tile_dots", *self._matrix(left), R + top, ROWS - 1, inner, right, cols * inner))
                    for t in range(TILE):
                        self.set(self._cell(at, tile[top + t] * (cols + 1), cols), Call("lane", Y, t))
        else:
            position = C * self._size("along", factor) + K * self._size("down", factor)
            whole, rest = self._width(at) - widths[at] % PANEL, widths[at] % PANEL
            with self.count(C, 0, whole, PANEL), self._tiles(TILE) as tile:
                self._tile(at, tile, PANEL, position)
            if rest:
                self.set(C, whole)
                with self._tiles(TILE * (2 if rest <= LANES else 1)) as tile:
                    self._tile(at, tile, rest, position)

    @contextmanager
    def _tiles(self, height: int) -> Iterator[Sequence[Expr]]:
        """Loops over the block, and gives the rows of a tile. One that passes the last row repeats it."""
        tile = [named("r", t) for t in range(height)]
        with self.count(R, 0, ROWS, height):
            for t, row in enumerate(tile):
                self.set(row, Call("min", R + t, ROWS - 1))
            yield tile

    def _tile(self, at: int, tile: Sequence[Expr], cols: int, position: Expr, *prefetches: Expr) -> None:
        """Adds `cols` columns of a product, from `c` on. Row `k` of them is at `position` in the factor."""
        left, factor = self._operations[at].operands
        along = self._view(left)[3] if left in self._schedule.strided else Const(1)
        starts = range(0, cols, LANES)
        sums = [(row, j, named("s", t, j)) for (t, row), j in product(enumerate(tile), starts)]
        for _, _, total in sums:
            self.set(total, Call("lanes", 0.0))
        with self.count(K, self._width(left)):
            for j in starts:
                self.set(named("f", j), Call("load", named("a", factor), position + j))
            for row, j, total in sums:
                cell = self._cell(left, row * self._stride(left), K * along)
                self.set(total, Call("fma", cell, named("f", j), total))
            self.add(*prefetches)
        for row, j, total in sums:
            self.call("store", *self._address(at, row * self._width(at), C, j), total, min(LANES, cols - j))

    def _is_streamed(self, at: int) -> bool:
        return at in self._schedule.forms and at not in self._schedule.offsets

    def _prefetches(self, at: int, *terms: Operand) -> Iterator[Expr]:
        """A product walks across rows, which the processor does not foresee, so it fetches the next block early."""
        if self._is_streamed(at):
            yield Call("prefetch", named("a", at), sum(terms, (START + ROWS) * self._width(at)))

    def _cross(self, at: int) -> None:
        broadcast, in_lanes = self._schedule.cross_sides(at)
        cols, width = self._schedule.widths[in_lanes], self._width(in_lanes)
        if self._schedule.widths[broadcast] == 1:
            ahead = Call("min", ROWS, _ROWS_AHEAD) * width if self._is_streamed(in_lanes) else 0
            rows = *self._matrix(in_lanes), ROWS, width
            self.call("add_weighted_rows", WORK, self._offset(at), *rows, *self._matrix(broadcast), ahead)
        elif cols <= min(self._schedule.widths[broadcast], WIDEST_PRODUCT):
            self.set(C, 0)
            self._cross_panel(at, cols, *self._prefetches(broadcast, K * ROWS, R * TILE))
        else:
            panel = LANES * min(4, _CROSS_SUMS // self._schedule.cross_tile(at))
            early = [
                each for j in range(0, panel, LANES) for each in self._prefetches(in_lanes, C * ROWS, R * panel, j)
            ]
            with self.count(C, 0, width - cols % panel, panel):
                self._cross_panel(at, panel, *early)
            if cols % panel:
                self.set(C, width - cols % panel)
                self._cross_panel(at, cols % panel)

    def _cross_panel(self, at: int, cols: int, *prefetches: Expr) -> None:
        """Adds a block's share of `cols` columns, from `c` on, of the side that is in lanes."""
        broadcast, in_lanes = self._schedule.cross_sides(at)
        width, stride = self._width(broadcast), self._number(self._schedule.partial_shape(at)[1])
        tile, starts = range(self._schedule.cross_tile(at)), range(0, cols, LANES)
        places = {(t, j): self._offset(at) + C + (K + t) * stride + j for t, j in product(tile, starts)}
        array, row = self._address(in_lanes, R * self._width(in_lanes))
        # A Gram matrix needs only its upper triangle.
        with self.count(K, 0, C + cols if broadcast == in_lanes else width, len(tile)):
            for t in tile:
                self.set(named("r", t), Call("min", K + t, width - 1))
            for key, place in places.items():
                self.set(named("s", *key), Call("load", WORK, place))
            with self.count(R, ROWS):
                for j in starts:
                    self.set(named("f", j), Call("load", array, row + C + j, min(LANES, cols - j)))
                for t, j in places:
                    total = named("s", t, j)
                    self.set(total, Call("fma", self._cell(broadcast, R * width, named("r", t)), named("f", j), total))
                self.add(*prefetches)
            for key, place in places.items():
                self.call("store", WORK, place, named("s", *key))
