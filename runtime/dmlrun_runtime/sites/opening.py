"""`federated`: a matrix or frame whose parts its sites read from their files."""

from __future__ import annotations

from itertools import combinations
from typing import TYPE_CHECKING, cast

from dmlrun_runtime.core import convert, kinds, memory
from dmlrun_runtime.core.errors import ArgumentError, KindError, ShapeError
from dmlrun_runtime.core.values import DMLList, Matrix, Value, describe, kind_of
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.sites.link import fetch
from dmlrun_runtime.sites.settings import parse_address
from dmlrun_runtime.sites.tiles import DOWN, FederatedMatrix, Tile, overlap, piece
from dmlrun_runtime.sites.twins import frames
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import FED

if TYPE_CHECKING:
    from dmlrun_runtime.sites.back_end import Sites

_RANGES = "each address has list(first row, first column) and list(end row, end column), from 0 and without the ends"


def federate(
    data_type: str, addresses: DMLList, ranges: DMLList, local: Matrix | Frame | None = None
) -> Matrix | Frame:
    """With `local`, the parts are cut from it and sent, and the addresses need no files."""
    if (data_type := data_type.lower()) not in ("matrix", "frame"):
        raise ArgumentError(f'federated takes the type "matrix" or "frame", found {data_type[:60]!r}')
    if not addresses.items or len(ranges.items) != 2 * len(addresses.items):
        counts = f"{len(addresses.items)} addresses and {len(ranges.items)} ranges"
        raise ArgumentError(f"federated needs addresses, and two ranges for each, found {counts}", _RANGES)
    places = [parse_address(convert.to_str(each)) for each in addresses.items]
    corners = [*map(_corner, ranges.items)]
    spans = [(range(a[0], b[0]), range(a[1], b[1])) for a, b in zip(corners[::2], corners[1::2], strict=True)]
    shape = _covered(spans)
    if local is None and (bare := [endpoint for endpoint, path in places if not path]):
        raise ArgumentError(f"the address {bare[0]} names no file", "write host:port/file")
    if local is not None and (kind_of(local) == kinds.FRAME) != (data_type == "frame"):
        raise KindError(f"federated is to give a {data_type}, but local_matrix is {describe(local)}")
    if local is not None and local.shape != shape:
        raise ShapeError(f"the ranges cover {shape[0]}x{shape[1]}, but local_matrix is {describe(local)}")

    links = cast("Sites", session.current().places.start(FED)).links([endpoint for endpoint, _ in places])
    tiles = []
    for link, (_, path), (rows, cols) in zip(links, places, spans, strict=True):
        part = link.read(path, data_type, (len(rows), len(cols))) if local is None else piece(local, rows, cols, link)
        tiles.append(Tile(rows, cols, part))
    if data_type == "frame":
        return frames.opened(tiles, local)  # type: ignore[arg-type, return-value]
    fetch((), links)
    return FederatedMatrix(tiles, DOWN)  # type: ignore[return-value]  # the generator reads its kind


def _corner(value: Value) -> tuple[int, int]:
    if not isinstance(value, DMLList) or len(value.items) != 2:
        raise ArgumentError(f"a range of federated is a list of two numbers, found {describe(value)}", _RANGES)
    row, col = map(convert.to_int, value.items)
    return row, col


def _covered(spans: list[tuple[range, range]]) -> tuple[int, int]:
    """The shape, of which every cell must be in just one part."""
    for at, (rows, cols) in enumerate(spans, 1):
        if not (rows and cols) or min(rows.start, cols.start) < 0:
            raise ArgumentError(f"the range of address {at} is empty or negative", _RANGES)
    shape = max(rows.stop for rows, _ in spans), max(cols.stop for _, cols in spans)
    memory.require_shape(*shape)
    for (at, a), (other, b) in combinations(enumerate(spans, 1), 2):
        if overlap(a[0], b[0]) and overlap(a[1], b[1]):
            raise ArgumentError(f"the ranges of addresses {at} and {other} overlap", _RANGES)
    if sum(len(rows) * len(cols) for rows, cols in spans) < shape[0] * shape[1]:
        raise ArgumentError(f"the ranges leave a gap in the {shape[0]}x{shape[1]} cells that they span", _RANGES)
    return shape
