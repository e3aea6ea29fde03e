"""Widens the tiles of a frame as parts of whole columns, by what the sites say of their cells."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from dmlrun_runtime.kernels.frames.columns import Column
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.sites import summaries
from dmlrun_runtime.sites.tiles import Tile, gathered
from dmlrun_runtime.tiled.columns import are_alike, common_types


def types_in(header: Frame, tile: Tile) -> list[Column]:
    return header.columns[tile.cols.start : tile.cols.stop]


def in_common_types(tiles: Sequence[Tile], types: Sequence[Sequence[Column]]) -> tuple[list[Tile], list[Column]]:
    """The tiles as `rbind` widens them, and their new types. A type is given as a column with no rows."""
    found = defaultdict(list)
    for tile, columns in zip(tiles, types, strict=True):
        for at, column in zip(tile.cols, columns, strict=True):
            found[at].append(column)
    common = common_types(
        [found[at] for at in range(len(found))],
        lambda doubtful: _too_long_for_fp32(tiles, doubtful),
    )
    header = Frame(common)
    fits = (all(map(are_alike, own, types_in(header, tile))) for tile, own in zip(tiles, types, strict=True))
    return [tile if fit else retyped(tile, header) for tile, fit in zip(tiles, fits, strict=True)], common


def retyped(tile: Tile, header: Frame) -> Tile:
    return tile.run(summaries.widened, Frame(types_in(header, tile)))


def _too_long_for_fp32(tiles: Sequence[Tile], columns: set[int]) -> set[int]:
    """Those of the columns that have such an integer in any tile. Tiles with none of them are not asked."""
    asked = [tile for tile in tiles if not columns.isdisjoint(tile.cols)]
    answers = zip(asked, gathered(tile.run(summaries.marks) for tile in asked), strict=True)
    return {at for tile, marks in answers for at in columns if at in tile.cols and marks[0, at - tile.cols.start]}
