"""Federated frames: their names, and the casts between them and matrices."""

from __future__ import annotations

from collections.abc import Sequence

from dmlrun_runtime.errors import ArgumentError
from dmlrun_runtime.frames.columns import blank_column
from dmlrun_runtime.frames.frame import Frame, default_names, text_row
from dmlrun_runtime.sites.link import fetch
from dmlrun_runtime.sites.tiles import DOWN, FederatedFrame, FederatedMatrix, Tile, checked


def named_by_sites(tiles: Sequence[Tile]) -> FederatedFrame:
    """Sites that name one column must agree, or their columns would be mixed up."""
    frame = FederatedFrame(tiles, DOWN)
    given: dict[int, tuple[str, Tile]] = {}
    for tile, row in zip(tiles, fetch([tile.link.run("colnames", tile.part) for tile in tiles]), strict=True):
        names = tuple(str(column.cell(0)) for column in row.columns)
        for at, name in zip(tile.cols, names, strict=True) if names != default_names(len(names)) else ():
            known, first = given.setdefault(at, (name, tile))
            if known != name:
                places = f"{known!r} at {first.link.endpoint} and {name!r} at {tile.link.endpoint}"
                raise ArgumentError(f"column {at + 1} is {places}")
    all_names = [given[at][0] if at in given else name for at, name in enumerate(default_names(frame.shape[1]))]
    is_named = given and len(set(all_names)) == len(all_names)
    frame.header = Frame((blank_column(0) for _ in all_names), all_names if is_named else None)
    return frame


def column_names(x: FederatedFrame) -> Frame:
    return text_row(x.names)


def to_matrix(x: FederatedFrame) -> FederatedMatrix:
    return checked(FederatedMatrix(x.mapped(lambda tile: tile.link.run("castdtm", tile.part)).tiles, x.records))
