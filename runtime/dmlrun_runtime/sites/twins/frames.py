"""Federated frames: their names and types, `replace`, and the cast to a matrix."""

from __future__ import annotations

from collections.abc import Sequence

from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.values import Scalar
from dmlrun_runtime.kernels.frames import casts
from dmlrun_runtime.kernels.frames.cleaning import number_families
from dmlrun_runtime.kernels.frames.frame import Frame, default_names, text_row
from dmlrun_runtime.sites import summaries
from dmlrun_runtime.sites.tiles import DOWN, FederatedFrame, FederatedMatrix, Tile, checked, gathered
from dmlrun_runtime.sites.twins.columns import in_common_types
from dmlrun_runtime.state.placement import Call


def opened(tiles: Sequence[Tile], local: Frame | None) -> FederatedFrame:
    """Files that give a column different types are widened as by `rbind`. The tiles may be cut from a local frame."""
    headers = gathered(tile.run(summaries.header) for tile in tiles)
    names = _agreed_names(tiles, headers) if local is None else None
    tiles, columns = in_common_types(tiles, [header.columns for header in headers])
    frame = FederatedFrame(tiles, DOWN)
    frame.header = Frame(columns, names) if local is None else local.header
    return frame


def _agreed_names(tiles: Sequence[Tile], headers: Sequence[Frame]) -> list[str] | None:
    """Sites that name one column must agree, or their columns would be mixed up."""
    given: dict[int, tuple[str, Tile]] = {}
    for tile, header in zip(tiles, headers, strict=True):
        names = header.names
        for at, name in zip(tile.cols, names, strict=True) if names != default_names(len(names)) else ():
            known, first = given.setdefault(at, (name, tile))
            if known != name:
                places = f"{known!r} at {first.link.endpoint} and {name!r} at {tile.link.endpoint}"
                raise ArgumentError(f"column {at + 1} is {places}")
    defaults = default_names(max(tile.cols.stop for tile in tiles))
    all_names = [given[at][0] if at in given else name for at, name in enumerate(defaults)]
    return all_names if given and len(set(all_names)) == len(all_names) else None


def column_names(x: FederatedFrame) -> Frame:
    return text_row(x.names)


def replace(call: Call, target: FederatedFrame, pattern: Scalar, replacement: Scalar) -> FederatedFrame:
    result = target.like(target.each(call.kernel, pattern, replacement))
    return checked(result) if number_families(pattern) else result


def to_matrix(x: FederatedFrame) -> FederatedMatrix:
    return checked(FederatedMatrix(x.each(casts.to_matrix), x.records))
