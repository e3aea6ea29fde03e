"""Reads and replaces ranges of a federated matrix or frame, and joins several."""

from __future__ import annotations

from collections.abc import Sequence

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.values import Value, kind_of
from dmlrun_runtime.kernels.frames import append as frame_append
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.indexing import converted
from dmlrun_runtime.kernels.layout import indexing
from dmlrun_runtime.sites.tiles import (
    Federated,
    FederatedFrame,
    Tile,
    checked,
    driving_operand,
    joined,
    overlap,
    piece,
    shifted,
)
from dmlrun_runtime.sites.twins.frames import in_common_types, retyped, types_in
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.columns import are_alike


def _spans(*slices: slice) -> list[range]:
    return [range(each.start, each.stop) for each in slices]


def read(call: Call, x: Federated, rows: slice, cols: slice) -> Federated:
    return x.window(*_spans(rows, cols))


def write(call: Call, x: Value, value: Value, *slices: slice) -> Value:
    rows, cols = _spans(*slices)
    if kind_of(x) == kinds.FRAME:
        return _write_frame(x, value, rows, cols) if isinstance(x, FederatedFrame) else NotImplemented
    if not isinstance(x, Federated):
        # Whole columns of a row partition, or whole rows of a column partition, take a local matrix to their sites.
        axis = int(len(rows) < x.shape[0])
        if not value.records[axis] or value.shape[axis] < x.shape[axis]:
            return NotImplemented
        spans = sorted({tile.span(axis) for tile in value.tiles}, key=lambda span: span.start)
        if len(spans) < len(value.tiles):
            return NotImplemented
        wide = [tile.over(1 - axis, range(x.shape[1 - axis])) for tile in value.tiles]
        x = value.like(tile.holding(piece(x, tile.rows, tile.cols, tile.link)) for tile in wide)
    return x.like(_written(value, rows, cols, tile) for tile in x.tiles)


def _written(value: Value, rows: range, cols: range, tile: Tile) -> Tile:
    down, across = overlap(tile.rows, rows), overlap(tile.cols, cols)
    if not (down and across):
        return tile
    if not kind_of(value) & kinds.SCALAR:
        value = piece(value, shifted(down, -rows.start), shifted(across, -cols.start), tile.link)
    return tile.run(indexing.write, value, *tile.bounds(down, across))


def _write_frame(x: FederatedFrame, value: Value, rows: range, cols: range) -> FederatedFrame:
    old = x.header.columns[cols.start : cols.stop]
    tiles = [_written(value, rows, cols, tile) for tile in x.tiles]
    header = x.header.with_columns(x.header.columns)
    new = converted(value.header, old) if kind_of(value) == kinds.FRAME else old
    if unlike := {at for at in range(len(cols)) if not are_alike(old[at], new[at])}:
        # Decimal and plain FP32. New cells keep their form if they fill a whole column, which a tile cannot see.
        for at in unlike if len(rows) == x.shape[0] else ():
            header.columns[cols[at]] = new[at]
        tiles = [retyped(tile, header) for tile in tiles]
    return checked(x.like(tiles, header))  # a cell may not fit its column's type


def bind(inputs: Sequence[Value], by_column: bool) -> Federated:
    """Parts that have the same rows at the same site are joined there, so a row partition stays one."""
    axis, lead = int(by_column), driving_operand(*inputs)
    length = sum(each.shape[axis] for each in inputs)
    joins = lead.is_whole_along(axis) and not lead.records[axis] and all(_is_colocated(x, lead, axis) for x in inputs)
    sources = []
    if joins:
        tiles = [
            tile.over(axis, range(length)).holding(joined([_aligned(x, tile, axis).part for x in inputs], by_column))
            for tile in lead.tiles
        ]
    else:
        tiles, start = [], 0
        edge = [tile for tile in lead.tiles if tile.span(axis).start == 0]
        for x in inputs:
            own = x.tiles if isinstance(x, Federated) else [_aligned(x, tile, axis) for tile in edge]
            tiles += [tile.moved(axis, start) for tile in own]
            sources += [x] * len(own)
            start += x.shape[axis]
    if not isinstance(lead, FederatedFrame):
        return lead.like(tiles)
    if by_column:
        return lead.like(tiles, frame_append.bind([x.header for x in inputs], True))
    types = [types_in(x.header, tile) for x, tile in zip(sources, tiles, strict=True)]
    tiles, columns = in_common_types(tiles, types, lead.shape[1])
    return lead.like(tiles, Frame(columns, inputs[0].header.given_names))


def _is_colocated(x: Value, lead: Federated, axis: int) -> bool:
    """Whether no rows would have to leave a site."""
    return not isinstance(x, Federated) or all(
        tile.link is other.link
        for tile in x.tiles
        for other in lead.tiles
        if overlap(tile.span(1 - axis), other.span(1 - axis))
    )


def _aligned(x: Value, tile: Tile, axis: int) -> Tile:
    spans = tile.over(axis, range(x.shape[axis]))
    return spans.holding(piece(x, spans.rows, spans.cols, tile.link))
