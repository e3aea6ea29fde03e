"""`federated`: a matrix or frame whose parts its sites read from their files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Protocol, cast

from dmlrun_runtime.core import convert, kinds, memory
from dmlrun_runtime.core.errors import ArgumentError, KindError, ShapeError
from dmlrun_runtime.core.values import DMLList, Matrix, Value, describe, kind_of
from dmlrun_runtime.io.files.federated import PartFile
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.sites import gaps
from dmlrun_runtime.sites.announcing import announced_call
from dmlrun_runtime.sites.link import Link, fetch
from dmlrun_runtime.sites.settings import Endpoint, parse_address
from dmlrun_runtime.sites.tiles import DOWN, Federated, FederatedMatrix, Tile, overlap, piece, zeros
from dmlrun_runtime.sites.twins import frames
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import FED, Call

_RANGES = "each address has list(first row, first column) and list(end row, end column), from 0 and without the ends"


class _Connects(Protocol):
    def links(self, endpoints: list[Endpoint]) -> list[Link]: ...


def federate(
    data_type: str, addresses: DMLList, ranges: DMLList, local: Matrix | Frame | None = None
) -> Matrix | Frame:
    """With `local`, the parts are cut from it and sent, and the addresses need no files."""
    return announced({"data_type": data_type, "addresses": addresses, "ranges": ranges, "local": local})


def announced(arguments: Mapping[str, Value]) -> Matrix | Frame:
    return announced_call(federate, arguments, (), None, lambda: from_arguments(**arguments))


def arguments_for(data_type: str, parts: Sequence[PartFile], shape: tuple[int, int]) -> dict[str, Value]:
    """Words the list in a file as a call of `federated`, which is how a site that checks its requests knows it."""
    corners = ((p.rows.start, p.cols.start, p.rows.stop, p.cols.stop) for p in parts)
    ranges = DMLList(DMLList(corner) for both in corners for corner in (both[:2], both[2:]))
    if slashed := [part.site for part in parts if "/" in part.site]:
        raise ArgumentError(f"the address {slashed[0][:200]!r} is not of the form host:port")
    addresses = DMLList(f"{part.site}/{part.path}" for part in parts)
    return {"data_type": data_type, "addresses": addresses, "ranges": ranges, "size": DMLList(shape)}


def from_arguments(
    data_type: str, addresses: DMLList, ranges: DMLList, local: Value = None, size: DMLList | None = None
) -> Matrix | Frame:
    """`size` is what a .mtd states, which may be more than the ranges reach."""
    if (data_type := data_type.lower()) not in ("matrix", "frame"):
        raise ArgumentError(f'federated takes the type "matrix" or "frame", found {data_type[:60]!r}')
    if not addresses.items or len(ranges.items) != 2 * len(addresses.items):
        counts = f"{len(addresses.items)} addresses and {len(ranges.items)} ranges"
        raise ArgumentError(f"federated needs addresses, and two ranges for each, found {counts}", _RANGES)
    places = [parse_address(convert.to_str(each)) for each in addresses.items]
    corners = [*map(_corner, ranges.items)]
    parts = [
        PartFile(str(endpoint), path, range(a[0], b[0]), range(a[1], b[1]))
        for (endpoint, path), a, b in zip(places, corners[::2], corners[1::2], strict=True)
    ]
    shape = _corner(size) if size else (max(p.rows.stop for p in parts), max(p.cols.stop for p in parts))
    if local is not None and (kind_of(local) == kinds.FRAME) != (data_type == "frame"):
        raise KindError(f"federated is to give a {data_type}, but local_matrix is {describe(local)}")
    if local is not None and local.shape != shape:
        raise ShapeError(f"the ranges cover {shape[0]}x{shape[1]}, but local_matrix is {describe(local)}")
    return _opened(data_type, parts, shape, local)  # type: ignore[return-value]  # the generator reads its kind


def _opened(data_type: str, parts: Sequence[PartFile], shape: tuple[int, int], local: Value) -> Federated:
    """Cells that no part has are zero, or missing text, as in SystemDS."""
    _check(parts, shape, needs_files=local is None)
    links = cast(_Connects, session.current().places.start(FED)).links([parse_address(part.site)[0] for part in parts])
    tiles = []
    for link, (_, path, rows, cols) in zip(links, parts, strict=True):
        part = link.read(path, data_type, (len(rows), len(cols))) if local is None else piece(local, rows, cols, link)
        tiles.append(Tile(rows, cols, part))
    if data_type == "frame":
        x: Federated = frames.opened(tiles, shape, local)
    else:
        x = FederatedMatrix(gaps.filled(tiles, shape, lambda rows, cols: zeros(len(rows), len(cols))), DOWN)
        fetch((), links)
    x.files = parts if local is None else ()
    return x


def _corner(value: Value) -> tuple[int, int]:
    if not isinstance(value, DMLList) or len(value.items) != 2:
        raise ArgumentError(f"a range of federated is a list of two numbers, found {describe(value)}", _RANGES)
    row, col = map(convert.to_int, value.items)
    return row, col


def _check(parts: Sequence[PartFile], shape: tuple[int, int], needs_files: bool) -> None:
    for at, (site, path, rows, cols) in enumerate(parts, 1):
        if not (rows and cols) or min(rows.start, cols.start) < 0:
            raise ArgumentError(f"the range of address {at} is empty or negative", _RANGES)
        if needs_files and not path:
            raise ArgumentError(f"the address {site} names no file", "write host:port/file")
    memory.require_shape(*shape)
    for (at, a), (other, b) in combinations(enumerate(parts, 1), 2):
        if overlap(a.rows, b.rows) and overlap(a.cols, b.cols):
            raise ArgumentError(f"the ranges of addresses {at} and {other} overlap", _RANGES)


def save(call: Call, format: str | None) -> Value:
    """The twin of `write`. Only the list of its files can be written while a value stays at the sites."""
    return call.kernel(**call.arguments) if format and is_listing(format) else NotImplemented


def is_listing(format: str) -> bool:
    return format.strip().lower() == "federated"
