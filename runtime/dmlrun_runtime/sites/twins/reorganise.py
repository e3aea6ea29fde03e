"""Moves rows and cells. Each site reorganises its own tiles, and the rest is a change of their ranges."""

from __future__ import annotations

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.kernels.layout.filters import axis_of, nothing_kept
from dmlrun_runtime.sites.link import Link, Part, fetch
from dmlrun_runtime.sites.tiles import AnyMatrix, Federated, FederatedMatrix, Tile, joined, overlap, piece
from dmlrun_runtime.sites.twins import cells
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel


def transpose(x: Federated) -> AnyMatrix:
    tiles = [Tile(tile.cols, tile.rows, tile.link.run("r'", tile.part)) for tile in x.tiles]
    return FederatedMatrix(tiles, (x.records[1], x.records[0]))


def reverse(x: Federated) -> AnyMatrix:
    last = x.shape[0]
    tiles = x.mapped(lambda tile: tile.link.run("rev", tile.part)).tiles
    return x.like(tile.over(0, range(last - tile.rows.stop, last - tile.rows.start)) for tile in tiles)


def roll(x: Federated, shift: int) -> AnyMatrix:
    rows, cols = x.shape
    if x.is_whole_along(0):
        return x.mapped(lambda tile: tile.link.run("roll", tile.part, shift))
    cut = -shift % rows
    rising = [tile.moved(0, -cut) for tile in x.within(range(cut, rows), range(cols))]
    return x.like([*rising, *(tile.moved(0, rows - cut) for tile in x.within(range(cut), range(cols)))])


def diagonal(call: Call, x: Federated) -> AnyMatrix:
    size, cols = x.shape
    if cols != 1:
        return diagonal_of_square(x) if size == cols else raise_in_kernel(call)

    def band(tile: Tile) -> Tile:
        before, after = (_zeros(len(tile.rows), width, tile.link) for width in (tile.rows.start, size - tile.rows.stop))
        return Tile(tile.rows, range(size), joined([*before, tile.link.run("rdiag", tile.part), *after], True))

    return FederatedMatrix(map(band, x.tiles), (any(x.records), any(x.records)))


def _zeros(rows: int, cols: int, link: Link) -> list[Part]:
    if not cols:
        return []
    return [link.put(storage.sparse((rows, cols)) if storage.prefers_sparse(rows, cols, 0) else np.zeros((rows, cols)))]


def diagonal_of_square(x: Federated) -> FederatedMatrix:
    squares = [tile.cut(span, span) for tile in x.tiles if (span := overlap(tile.rows, tile.cols))]
    tiles = [Tile(tile.rows, range(1), tile.link.run("rdiag", tile.part)) for tile in squares]
    return FederatedMatrix(tiles, (any(x.records), False))


def reshape(call: Call, x: Federated, rows: int, cols: int, by_row: bool) -> Value:
    """By row, where each site's cells fill whole rows."""
    width = x.shape[1]
    if min(rows, cols) < 1 or rows * cols != x.size:
        return raise_in_kernel(call)
    if (rows, cols) == x.shape:
        return x
    if not (by_row and x.is_whole_along(1)) or any(tile.rows.stop * width % cols for tile in x.tiles):
        return NotImplemented
    spans = [range(tile.rows.start * width // cols, tile.rows.stop * width // cols) for tile in x.tiles]
    return x.like(
        Tile(span, range(cols), tile.link.run("rshape", tile.part, len(span), cols, "-1", True))
        for tile, span in zip(x.tiles, spans, strict=True)
    )


def remove_empty(call: Call, target: AnyMatrix, margin: str, select: AnyMatrix | None, empty_return: bool) -> Value:
    """Only the number of lines that each site keeps comes here, unless a line lies across sites."""
    axis = axis_of(margin)
    length = target.shape[axis]
    if not isinstance(target, Federated):
        return NotImplemented
    if select is None:
        select = _occupied(target, axis)
    elif select.shape not in ((length, 1), (1, length)):
        return NotImplemented if select.shape[0] * select.shape[1] >= length else raise_in_kernel(call)
    if select.shape[axis] != length:
        select = transpose(select) if isinstance(select, Federated) else storage.dense(select).T
    spans = sorted({tile.span(axis) for tile in target.tiles}, key=lambda span: span.start)
    if sum(map(len, spans)) != length:
        return NotImplemented

    def marks(tile: Tile) -> Part:
        line = tile.over(1 - axis, range(1))
        return piece(select, line.rows, line.cols, tile.link)

    if isinstance(select, Federated):
        sums = [tile.link.run("uak+", tile.link.run("!=", marks(tile), 0.0)) for tile in target.tiles]
        counts = {tile.span(axis): int(count) for tile, count in zip(target.tiles, fetch(sums), strict=True)}
    else:
        marked = storage.dense(select).ravel()
        counts = {span: int(np.count_nonzero(marked[span.start : span.stop])) for span in spans}
    tiles = []
    for tile in target.tiles:
        if count := counts[tile.span(axis)]:
            start = sum(counts[span] for span in spans if span.start < tile.span(axis).start)
            part = tile.link.run("rmempty", target=tile.part, margin=margin, select=marks(tile))
            tiles.append(tile.over(axis, range(start, start + count)).holding(part))
    if tiles:
        return target.like(tiles)
    return nothing_kept(target, margin, empty_return)


def _occupied(x: Federated, axis: int) -> AnyMatrix:
    """For each row or column, the number of its cells that are not zero."""
    opcode, across = ("uack+", 0) if axis else ("uark+", 1)
    counts = cells.apply("!=", x, 0.0).mapped(lambda tile: tile.link.run(opcode, tile.part)).tiles
    if x.is_whole_along(across) and x.records[axis]:
        return x.like(tile.over(across, range(1)) for tile in counts)
    total = np.zeros(x.shape[axis])
    for tile, count in zip(counts, fetch(tile.part for tile in counts), strict=True):
        total[tile.span(axis).start : tile.span(axis).stop] += storage.dense(count).ravel()
    return total.reshape((1, -1) if axis else (-1, 1))
