"""Fills the gaps between the ranges of a federated value as it is opened, so that no twin ever meets one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from dmlrun_runtime.core.values import Value
from dmlrun_runtime.sites.tiles import Tile, joined, overlap

Blank = Callable[[range, range], Value]  # the cells of a gap with these rows and columns


def filled(tiles: Sequence[Tile], shape: tuple[int, int], blank: Blank) -> list[Tile]:
    """A gap beside a tile joins it, which keeps its rows whole. Any other becomes a tile at the nearest site."""
    tiles = list(tiles)
    if sum(len(tile.rows) * len(tile.cols) for tile in tiles) == shape[0] * shape[1]:
        return tiles
    for at, tile in enumerate(tiles):
        beside = [other.cols for other in tiles if overlap(other.rows, tile.rows)]
        start = max((cols.stop for cols in beside if cols.stop <= tile.cols.start), default=0)
        stop = min((cols.start for cols in beside if cols.start >= tile.cols.stop), default=shape[1])
        before, after = (
            [tile.link.put(blank(tile.rows, cols))] if cols else []
            for cols in (range(start, tile.cols.start), range(tile.cols.stop, stop))
        )
        tiles[at] = Tile(tile.rows, range(start, stop), joined([*before, tile.part, *after], True))

    def filler(rows: range, cols: range) -> Tile:
        nearest = min(tiles, key=lambda tile: max(tile.rows.start - rows.stop, rows.start - tile.rows.stop, -1))
        return Tile(rows, cols, nearest.link.put(blank(rows, cols)))

    return [*tiles, *(filler(*gap) for gap in _gaps(tiles, shape))]


def _gaps(tiles: Sequence[Tile], shape: tuple[int, int]) -> Iterator[tuple[range, range]]:
    edges = {0, shape[0], *(edge for tile in tiles for edge in (tile.rows.start, tile.rows.stop))}
    for rows in (range(*band) for band in pairwise(sorted(edges))):
        taken = sorted((tile.cols.start, tile.cols.stop) for tile in tiles if overlap(tile.rows, rows))
        for (_, start), (stop, _) in pairwise([(0, 0), *taken, (shape[1], shape[1])]):
            if start < stop:
                yield rows, range(start, stop)
