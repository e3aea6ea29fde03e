"""One-hot encodings, which stay at the sites, and contingency tables, which are summed here."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.convert import to_int
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.io.files import entries
from dmlrun_runtime.kernels.layout import tables
from dmlrun_runtime.kernels.layout.filters import axis_of
from dmlrun_runtime.sites.tiles import AnyMatrix, Federated, FederatedMatrix, Tile, broadcast_to, checked, gathered
from dmlrun_runtime.sites.transcript import agreed
from dmlrun_runtime.sites.twins import aggregates, cells
from dmlrun_runtime.state.placement import local

_UNKNOWN = -1


def _are_columns(*operands: AnyMatrix | float) -> bool:
    shapes = {each.shape for each in operands if not isinstance(each, float)}
    return len(shapes) == 1 and shapes.pop()[1] == 1


def table(
    a: AnyMatrix | float, b: AnyMatrix | float, weights: AnyMatrix | float, rows: int, cols: int, ignore_zeros: bool
) -> Value:
    if not _are_columns(a, b, weights):
        return NotImplemented
    numbers_rows = agreed(lambda: isinstance(a, np.ndarray) and bool((a[:, 0] == np.arange(1, len(a) + 1)).all()))
    if numbers_rows and isinstance(b, Federated):
        return table_of_rows(b, weights, rows, cols)
    terms = gathered(cells.mapped(tables.table, a, b, weights, rows=rows, cols=cols, ignore_zeros=ignore_zeros).tiles)
    shape = max(term.shape[0] for term in terms), max(term.shape[1] for term in terms)
    return entries.assembled(map(entries.of_band, terms), shape, adds=True)[0]


def table_of_rows(b: AnyMatrix, weights: AnyMatrix | float, rows: int, cols: int) -> Value:
    if not isinstance(b, Federated) or not _are_columns(b, weights):
        return NotImplemented
    if _UNKNOWN in (rows, cols):
        highest, *gaps = aggregates.maxima(b, *([weights] if isinstance(weights, Federated) else []))
        if agreed(lambda: bool(np.isnan([highest, *gaps]).any() or (not gaps and np.isnan(local(weights)).any()))):
            return NotImplemented  # the size depends on which rows are skipped
        rows, cols = b.shape[0], max(1, to_int(highest))
    memory.require_shape(rows, cols)
    if not (0 < rows <= b.shape[0] and cols):
        return NotImplemented

    def encoded(tile: Tile) -> Tile:
        # The instruction has a first operand, which its kernel does not read.
        one_hot = tile.run(tables.table_of_rows, broadcast_to(weights, tile), len(tile.rows), cols, a=1)
        return one_hot.over(1, range(cols))

    return checked(b.like(map(encoded, b.within(range(rows), range(1)))))


def expand(target: Federated, max_: int, dir_: str, cast: bool, ignore: bool) -> Value:
    memory.require_shape(target.shape[0], max_)
    if target.shape[1] != 1 or not max_:
        return NotImplemented
    tiles = target.each(tables.expand, max_, dir_, cast, ignore)
    if axis_of(dir_):
        return checked(target.like(tile.over(1, range(max_)) for tile in tiles))
    return checked(FederatedMatrix((Tile(range(max_), tile.rows, tile.part) for tile in tiles), target.records[::-1]))
