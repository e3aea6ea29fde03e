"""Reads and replaces ranges of a federated matrix or frame, and joins several."""

from __future__ import annotations

from collections.abc import Sequence

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.convert import to_matrix
from dmlrun_runtime.core.values import DMLList, Value, kind_of
from dmlrun_runtime.kernels.frames import append as frame_append
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.frames.indexing import converted
from dmlrun_runtime.kernels.layout import append, indexing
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
from dmlrun_runtime.sites.twins.columns import in_common_types, retyped, types_in
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.columns import are_alike
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel, stand_in


def _spans(x: Value, *bounds: int) -> tuple[range, range]:
    rows, cols = indexing.slices(x, *bounds)
    return range(rows.start, rows.stop), range(cols.start, cols.stop)


def _shape(value: Value) -> tuple[int, int]:
    return (1, 1) if kind_of(value) & kinds.SCALAR else value.shape


def read(x: Federated, first_row: int, last_row: int, first_col: int, last_col: int) -> Federated:
    rows, cols = _spans(x, first_row, last_row, first_col, last_col)
    tiles = [tile.moved(0, -rows.start).moved(1, -cols.start) for tile in x.within(rows, cols)]
    return x.like(tiles, x.header.select(cols)) if isinstance(x, FederatedFrame) else x.like(tiles)


def read_cell(x: Federated, row: int, col: int) -> float:
    return indexing.read_cell(read(x, row, row, col, col).to_local(), 1, 1)


def write(call: Call, x: Value, value: Value, first_row: int, last_row: int, first_col: int, last_col: int) -> Value:
    rows, cols = _spans(x, first_row, last_row, first_col, last_col)
    if (len(rows), len(cols)) != _shape(value):
        return raise_in_kernel(call)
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


def write_frame(
    call: Call, x: Value, value: Value, first_row: int, last_row: int, first_col: int, last_col: int
) -> Value:
    rows, cols = _spans(x, first_row, last_row, first_col, last_col)
    if (len(rows), len(cols)) != _shape(value):
        return raise_in_kernel(call)
    if not isinstance(x, FederatedFrame):
        return NotImplemented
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


def write_cell(call: Call, x: Federated, value: float, row: int, col: int) -> Value:
    return write(call, x, value, row, row, col, col)


def pair(left: Value, right: Value, by_column: bool) -> Value:
    return bind((left, right), by_column)


def bind_lists(inputs: Sequence[Value], by_column: bool) -> Value:
    if len(inputs) == 2 and isinstance(inputs[0], DMLList):
        return append.bind_lists(inputs, by_column)
    items = append.unlisted(inputs)
    if not any(isinstance(item, Federated) for item in items):
        return NotImplemented
    if not all(kind_of(item) == kinds.FRAME for item in items):
        items = [item if kind_of(item) == kinds.BLOCK else to_matrix(item) for item in items]
    return bind(items, by_column)


def bind(inputs: Sequence[Value], by_column: bool) -> Federated:
    """Parts that have the same rows at the same site are joined there, so a row partition stays one."""
    axis, lead = int(by_column), driving_operand(*inputs)
    across = lead.shape[1 - axis]
    if unequal := [each for each in inputs if each.shape[1 - axis] != across and each.shape != (0, 0)]:
        pair = stand_in((lead, unequal[0]) if inputs[0] is not unequal[0] else (unequal[0], lead))
        (frame_append if isinstance(lead, FederatedFrame) else append).bind(pair, by_column)
    inputs = [each for each in inputs if each.shape[axis]]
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
    if by_column or len(inputs) == 1:
        return lead.like(tiles, frame_append.bind([x.header for x in inputs], True))
    tiles, columns = in_common_types(tiles, [types_in(x.header, tile) for x, tile in zip(sources, tiles, strict=True)])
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
