"""Moves rows and cells. Each site reorganises its own tiles, and the rest is a change of their ranges."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import SUM
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.kernels.aggregates import aggregate
from dmlrun_runtime.kernels.cells import cellwise
from dmlrun_runtime.kernels.layout import reorganise
from dmlrun_runtime.kernels.layout.filters import axis_of, nothing_kept
from dmlrun_runtime.kernels.matmul import products
from dmlrun_runtime.sites.link import Link, Part
from dmlrun_runtime.sites.tiles import (
    AnyMatrix,
    Federated,
    FederatedMatrix,
    Tile,
    gathered,
    joined,
    overlap,
    piece,
    summed,
    zeros,
)
from dmlrun_runtime.sites.transcript import agreed
from dmlrun_runtime.sites.twins import cells
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel


def transpose(x: Federated) -> AnyMatrix:
    tiles = [Tile(tile.cols, tile.rows, tile.part) for tile in x.each(products.transpose)]
    return FederatedMatrix(tiles, (x.records[1], x.records[0]))


def reverse(x: Federated) -> AnyMatrix:
    last = x.shape[0]
    tiles = x.each(reorganise.reverse)
    return x.like(tile.over(0, range(last - tile.rows.stop, last - tile.rows.start)) for tile in tiles)


def roll(x: Federated, shift: int) -> AnyMatrix:
    rows, cols = x.shape
    if x.is_whole_along(0):
        return x.like(x.each(reorganise.roll, shift))
    cut = -shift % rows
    rising = [tile.moved(0, -cut) for tile in x.within(range(cut, rows), range(cols))]
    return x.like([*rising, *(tile.moved(0, rows - cut) for tile in x.within(range(cut), range(cols)))])


def diagonal(call: Call, x: Federated) -> AnyMatrix:
    size, cols = x.shape
    if cols != 1:
        return _diagonal_of_square(x) if size == cols else raise_in_kernel(call)

    def band(tile: Tile) -> Tile:
        before, after = (_zeros(len(tile.rows), width, tile.link) for width in (tile.rows.start, size - tile.rows.stop))
        return Tile(tile.rows, range(size), joined([*before, tile.part, *after], True))

    return FederatedMatrix(map(band, x.each(reorganise.diagonal)), (any(x.records), any(x.records)))


def _zeros(rows: int, cols: int, link: Link) -> list[Part]:
    return [link.put(zeros(rows, cols))] if cols else []


def _diagonal_of_square(x: Federated) -> FederatedMatrix:
    squares = [tile.cut(span, span) for tile in x.tiles if (span := overlap(tile.rows, tile.cols))]
    tiles = [tile.run(reorganise.diagonal).over(1, range(1)) for tile in squares]
    return FederatedMatrix(tiles, (any(x.records), False))


def reshape(call: Call, x: Federated, rows: int, cols: int, by_row: bool) -> Value:
    """Reshapes by row, if each site's cells fill whole rows of the result."""
    width = x.shape[1]
    if min(rows, cols) < 1 or rows * cols != x.size:
        return raise_in_kernel(call)
    if (rows, cols) == x.shape:
        return x
    if not (by_row and x.is_whole_along(1)) or any(tile.rows.stop * width % cols for tile in x.tiles):
        return NotImplemented
    spans = [range(tile.rows.start * width // cols, tile.rows.stop * width // cols) for tile in x.tiles]
    return x.like(
        Tile(span, range(cols), tile.link.run(call.kernel, tile.part, len(span), cols, True))
        for tile, span in zip(x.tiles, spans, strict=True)
    )


def remove_empty(call: Call, target: AnyMatrix, margin: str, select: AnyMatrix | None, empty_return: bool) -> Value:
    """Only the number of lines that each site keeps comes here, unless a line lies across sites."""
    axis = axis_of(margin)
    length = target.shape[axis]
    if not isinstance(target, Federated):
        return NotImplemented
    if select is None:
        select = _occupied(call, target, axis)
    elif select.shape not in ((length, 1), (1, length)):
        return NotImplemented if select.shape[0] * select.shape[1] >= length else raise_in_kernel(call)
    if select.shape[axis] != length:
        select = transpose(select) if isinstance(select, Federated) else storage.dense(select).T
    spans = sorted({tile.span(axis) for tile in target.tiles}, key=lambda span: span.start)
    if sum(map(len, spans)) != length:
        return NotImplemented

    def marks(tile: Tile) -> Tile:
        line = tile.over(1 - axis, range(1))
        return line.holding(piece(select, line.rows, line.cols, tile.link))

    if isinstance(select, Federated):
        total = call.catalogue.aggregate(SUM, "all")
        sums = gathered(
            marks(tile).run(cellwise.binary, 0.0, op="!=").run(aggregate.of_all, op=total) for tile in target.tiles
        )
        kept = agreed(lambda: [*map(int, sums)])
    else:
        marked = storage.dense(select).ravel()
        lines = [tile.span(axis) for tile in target.tiles]
        kept = agreed(lambda: [int(np.count_nonzero(marked[span.start : span.stop])) for span in lines])
    counts = {tile.span(axis): count for tile, count in zip(target.tiles, kept, strict=True)}
    tiles = []
    for tile in target.tiles:
        if count := counts[tile.span(axis)]:
            start = sum(counts[span] for span in spans if span.start < tile.span(axis).start)
            tiles.append(tile.run(call.kernel, margin, marks(tile).part).over(axis, range(start, start + count)))
    if tiles:
        return target.like(tiles)
    return nothing_kept(target, margin, empty_return)


def _occupied(call: Call, x: Federated, axis: int) -> AnyMatrix:
    """Counts the cells of each row or column that are not zero."""
    kernel, direction = (aggregate.of_col, "col") if axis else (aggregate.of_row, "row")
    counts = cells.apply("!=", x, 0.0).each(kernel, op=call.catalogue.aggregate(SUM, direction))
    shape, records = ((1, x.shape[1]), (False, x.records[1])) if axis else ((x.shape[0], 1), (x.records[0], False))
    return summed([tile.over(1 - axis, range(1)) for tile in counts], shape, records)
