"""Aggregates. Each site folds its tiles, and the partial results merge here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import AggregateOp, Fold
from dmlrun_runtime.core.values import Dense, Matrix, Value
from dmlrun_runtime.kernels.aggregates import partials
from dmlrun_runtime.kernels.cells.cellwise import broadcast_shape
from dmlrun_runtime.sites.link import fetch
from dmlrun_runtime.sites.tiles import AnyMatrix, Federated, Records, Tile, overlap, result, shifted
from dmlrun_runtime.sites.twins import cells, reorganise
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.rules import Task
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel

_AXES = {"col": 0, "row": 1}


def totals(*matrices: Federated) -> list[float]:
    return [float(np.sum(each)) for each in _of_tiles("uak+", matrices)]


def maxima(*matrices: Federated) -> list[float]:
    return [float(np.max(each)) for each in _of_tiles("uamax", matrices)]


def _of_tiles(opcode: str, matrices: Sequence[Federated]) -> list[list[float]]:
    """For each matrix, the aggregate of each of its tiles. It takes one request to each site."""
    values = iter(fetch([tile.link.run(opcode, tile.part) for x in matrices for tile in x.tiles]))
    return [[*islice(values, len(x.tiles))] for x in matrices]


def _partial(op: AggregateOp, tile: Tile) -> Tile:
    return tile.holding(tile.link.run("uapartial", tile.part, then=[op.opcode, tile.cols.start + 1]))


def fold(op: AggregateOp, x: Federated, picks: int | None = None) -> AnyMatrix | float:
    axis, width = _AXES.get(op.direction), picks or 1
    if axis is not None and x.is_whole_along(axis):
        tiles = x.mapped(lambda tile: tile.link.run(op.opcode, tile.part, then=[1, picks] if picks else ())).tiles
        return _folded(tiles, axis, x.records, width)
    tiles = [_partial(op, tile) for tile in x.tiles]
    parts = fetch(tile.part for tile in tiles)
    if axis is None:
        return float(partials.merge(op.fold, parts, in_rows=False)[0, 0])
    return _merged(op.fold, tiles, parts, axis).take(range(width), axis)


def _folded(tiles: Sequence[Tile], axis: int, records: Records, length: int = 1) -> AnyMatrix:
    left = (False, records[1]) if axis == 0 else (records[0], False)
    return result((tile.over(axis, range(length)) for tile in tiles), left)


def _merged(fold: Fold, tiles: Sequence[Tile], values: Sequence[Matrix], axis: int, corrected: bool = True) -> Dense:
    """Partial results along an axis, with their corrections. The tiles need not line up."""
    spans = [tile.span(1 - axis) for tile in tiles]
    bands = defaultdict(list)
    for band in (range(*edges) for edges in pairwise(sorted({0, *(span.stop for span in spans)}))):
        for span, value in zip(spans, values, strict=True):
            if overlap(span, band):
                inside = shifted(band, -span.start)
                lines = storage.dense(value) if axis else storage.dense(value).T
                bands[band].append(lines[inside.start : inside.stop])
    merged = np.concatenate([partials.merge(fold, parts, False, corrected) for parts in bands.values()])
    return merged if axis else merged.T


def trace(call: Call, x: Federated) -> Value:
    if x.shape[0] != x.shape[1]:
        return raise_in_kernel(call)
    return totals(reorganise.diagonal_of_square(x))[0]


def of_product(op: AggregateOp, first: AnyMatrix, second: AnyMatrix | float, third: AnyMatrix | float) -> Value:
    """Of all cells, or of each column."""
    shape = broadcast_shape("*", first, second, True)
    if 0 in broadcast_shape("*", np.broadcast_to(0.0, shape), third, True):
        return NotImplemented
    met = cells.colocated(first, second, third)
    tiles = [tile.holding(tile.link.run(op.opcode, *parts)) for tile, parts in met]
    if op.direction == "all":
        return float(np.sum(fetch(tile.part for tile in tiles)))
    if all(tile.rows.start == 0 for tile in tiles):
        return _folded(tiles, 0, cells.joint_records(first, second, third))
    return _merged(op.fold, tiles, fetch(tile.part for tile in tiles), 0, corrected=False)


def search(call: Call, task: Task, x: Federated) -> bool:
    return any(fetch([cells.run_task(call, task, tile) for tile in x.tiles]))
