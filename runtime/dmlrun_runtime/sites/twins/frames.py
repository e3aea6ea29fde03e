"""Federated frames: their names and types, `replace`, and the cast to a matrix."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Scalar
from dmlrun_runtime.kernels.frames import casts
from dmlrun_runtime.kernels.frames.cleaning import number_families
from dmlrun_runtime.kernels.frames.columns import Column, blank_column
from dmlrun_runtime.kernels.frames.frame import Frame, default_names
from dmlrun_runtime.sites import gaps, summaries
from dmlrun_runtime.sites.tiles import DOWN, FederatedFrame, FederatedMatrix, Tile, checked, gathered
from dmlrun_runtime.sites.transcript import agreed
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.columns import are_alike, blank_row, common_types


def opened(tiles: Sequence[Tile], shape: tuple[int, int], local: Frame | None) -> FederatedFrame:
    """Files that give a column different types are widened as by `rbind`. The tiles may be cut from a local frame."""
    headers = gathered(tile.run(summaries.header) for tile in tiles)
    names = _agreed_names(tiles, headers, shape[1]) if local is None else None
    tiles, columns = in_common_types(tiles, [header.columns for header in headers], shape[1])
    header = Frame(columns, names) if local is None else local.header

    def blank(rows: range, cols: range) -> Frame:
        return Frame(column.take(np.zeros(len(rows), int)) for column in blank_row(header.select(cols)).columns)

    frame = FederatedFrame(gaps.filled(tiles, shape, blank), DOWN)
    frame.header = header
    return frame


def _agreed_names(tiles: Sequence[Tile], headers: Sequence[Frame], width: int) -> list[str] | None:
    """Sites that name one column must agree, or their columns would be mixed up."""
    given: dict[int, tuple[str, Tile]] = {}
    for tile, header in zip(tiles, headers, strict=True):
        names = header.names
        for at, name in zip(tile.cols, names, strict=True) if names != default_names(len(names)) else ():
            known, first = given.setdefault(at, (name, tile))
            if known != name:
                places = f"{known!r} at {first.link.endpoint} and {name!r} at {tile.link.endpoint}"
                raise ArgumentError(f"column {at + 1} is {places}")
    defaults = default_names(width)
    all_names = [given[at][0] if at in given else name for at, name in enumerate(defaults)]
    return all_names if given and len(set(all_names)) == len(all_names) else None


def types_in(header: Frame, tile: Tile) -> list[Column]:
    return header.columns[tile.cols.start : tile.cols.stop]


def in_common_types(
    tiles: Sequence[Tile], types: Sequence[Sequence[Column]], width: int
) -> tuple[list[Tile], list[Column]]:
    """The tiles as `rbind` widens them, and their new types. A type is given as a column with no rows."""
    found = defaultdict(list)
    for tile, columns in zip(tiles, types, strict=True):
        for at, column in zip(tile.cols, columns, strict=True):
            found[at].append(column)
    common = common_types(
        [found[at] or [blank_column(0)] for at in range(width)],
        lambda doubtful: _too_long_for_fp32(tiles, doubtful),
    )
    header = Frame(common)
    fits = (all(map(are_alike, own, types_in(header, tile))) for tile, own in zip(tiles, types, strict=True))
    return [tile if fit else retyped(tile, header) for tile, fit in zip(tiles, fits, strict=True)], common


def retyped(tile: Tile, header: Frame) -> Tile:
    return tile.run(summaries.widened, Frame(types_in(header, tile)))


def _too_long_for_fp32(tiles: Sequence[Tile], columns: set[int]) -> set[int]:
    """Finds those of the columns that have such an integer in any tile. Tiles with none of them are not asked."""
    asked = [tile for tile in tiles if not columns.isdisjoint(tile.cols)]
    answers = zip(asked, gathered(tile.run(summaries.marks) for tile in asked), strict=True)
    found = (at for tile, marks in answers for at in columns if at in tile.cols and marks[0, at - tile.cols.start])
    return {*agreed(lambda: sorted({*found}))}


def replace(call: Call, target: FederatedFrame, pattern: Scalar, replacement: Scalar) -> FederatedFrame:
    result = target.like(target.each(call.kernel, pattern, replacement))
    return checked(result) if number_families(pattern) else result


def to_matrix(x: FederatedFrame) -> FederatedMatrix:
    return checked(FederatedMatrix(x.each(casts.to_matrix), x.records))
