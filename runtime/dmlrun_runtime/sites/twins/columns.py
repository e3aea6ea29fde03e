"""Widens and edits the tiles of a frame as parts of whole columns, by what the sites say of their cells."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from dmlrun_runtime.frames.columns import Column
from dmlrun_runtime.frames.frame import Frame
from dmlrun_runtime.merging.columns import are_alike, blank_row, common_types, ending_in_gaps
from dmlrun_runtime.sites.link import Part, fetch
from dmlrun_runtime.sites.summaries import HAS_GAPS, TOO_LONG_FOR_FP32
from dmlrun_runtime.sites.tiles import FederatedFrame, Tile, joined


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
        lambda doubtful: set().union(*_marked(tiles, doubtful, TOO_LONG_FOR_FP32)),
    )
    header = Frame(common)
    fits = (all(map(are_alike, own, types_in(header, tile))) for tile, own in zip(tiles, types, strict=True))
    return [tile if fit else retyped(tile, header) for tile, fit in zip(tiles, fits, strict=True)], common


def retyped(tile: Tile, header: Frame) -> Tile:
    return tile.holding(tile.link.run("colwiden", tile.part, tile.link.put(Frame(types_in(header, tile)))))


def without_gaps(x: Frame | FederatedFrame, columns: set[int]) -> set[int]:
    if isinstance(x, Frame):
        return {at for at in columns if not x.columns[at].has_gaps()}
    return columns.difference(*_marked(x.tiles, columns, HAS_GAPS))


def edited(x: FederatedFrame, emptied: Collection[int], edit: Callable[[Tile], Part]) -> list[Tile]:
    """The tiles after an edit, which may put missing cells into the columns of numbers `emptied`."""
    split = {at for tile in x.tiles if len(tile.rows) < x.shape[0] for at in emptied if at in tile.cols}
    gaps = _marked(x.tiles, split, HAS_GAPS)
    anywhere = set().union(*gaps)

    def one(tile: Tile, own: set[int]) -> Tile:
        if not (lacking := anywhere.intersection(tile.cols) - own):
            return tile.holding(edit(tile))
        row = ending_in_gaps(blank_row(Frame(types_in(x.header, tile))), {at - tile.cols.start for at in lacking})
        longer = tile.holding(joined([tile.part, tile.link.put(row)], False))
        if (part := edit(longer)) is longer.part:
            return tile
        return tile.holding(tile.link.run("rightIndex", part, *tile.bounds(tile.rows, tile.cols)))

    return [*map(one, x.tiles, gaps)]


def _marked(tiles: Sequence[Tile], columns: set[int], mark: int) -> list[set[int]]:
    """For each tile, those of the columns that have the mark there. Tiles with none of them are not asked."""
    asked = [tile for tile in tiles if not columns.isdisjoint(tile.cols)]
    answers = dict(zip(asked, fetch([tile.link.run("colmarks", tile.part) for tile in asked]), strict=True))
    return [{at for at in columns if at in tile.cols and answers[tile][mark, at - tile.cols.start]} for tile in tiles]
