"""Aggregates. Each site folds its tiles, and the partial results merge here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import MAX, SUM, AggregateOp, Fold, Reducer
from dmlrun_runtime.core.values import Dense, Value
from dmlrun_runtime.kernels.aggregates import aggregate, partials
from dmlrun_runtime.kernels.cells.cellwise import broadcast_shape
from dmlrun_runtime.sites import summaries
from dmlrun_runtime.sites.tiles import AnyMatrix, Federated, Tile, gathered, overlap, result, shifted, summed
from dmlrun_runtime.sites.transcript import agreed
from dmlrun_runtime.sites.twins import cells
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.rules import Task

_AXES = {"col": 0, "row": 1}


def totals(*matrices: Federated) -> list[float]:
    found = _of_tiles(SUM, matrices)
    return agreed(lambda: [float(np.sum(each)) for each in found])


def maxima(*matrices: Federated) -> list[float]:
    found = _of_tiles(MAX, matrices)
    return agreed(lambda: [float(np.max(each)) for each in found])


def _of_tiles(reducer: Reducer, matrices: Sequence[Federated]) -> list[list[float]]:
    """For each matrix, the aggregate of each of its tiles. It takes one request to each site."""
    tiles = [tile for x in matrices for tile in x.tiles]
    values = iter(
        gathered(tile.run(aggregate.of_all, op=tile.link.catalogue.aggregate(reducer, "all")) for tile in tiles)
    )
    return [[*islice(values, len(x.tiles))] for x in matrices]


def fold(op: AggregateOp, x: Federated, picks: int | None = None) -> AnyMatrix | float:
    axis, width = _AXES.get(op.direction), picks or 1
    if axis is not None and x.is_whole_along(axis):
        kernel = aggregate.row_index if picks else (aggregate.of_col, aggregate.of_row)[axis]
        tiles = [tile.over(axis, range(width)) for tile in x.each(kernel, op=op, picks=picks)]
        return result(tiles, (False, x.records[1]) if axis == 0 else (x.records[0], False))
    tiles = [tile.run(summaries.partial, op, tile.cols.start + 1) for tile in x.tiles]
    if axis is None:
        return float(partials.merge(op.fold, gathered(tiles), in_rows=False)[0, 0])
    return _merged(op.fold, tiles, axis).take(range(width), axis)


def _merged(fold: Fold, tiles: Sequence[Tile], axis: int) -> Dense:
    """Merges partial results along an axis, with their corrections. The tiles need not line up."""
    values = gathered(tiles)
    spans = [tile.span(1 - axis) for tile in tiles]
    bands = defaultdict(list)
    for band in (range(*edges) for edges in pairwise(sorted({0, *(span.stop for span in spans)}))):
        for span, value in zip(spans, values, strict=True):
            if overlap(span, band):
                inside = shifted(band, -span.start)
                lines = storage.dense(value) if axis else storage.dense(value).T
                bands[band].append(lines[inside.start : inside.stop])
    merged = np.concatenate([partials.merge(fold, parts, in_rows=False) for parts in bands.values()])
    return merged if axis else merged.T


def of_product(
    call: Call, op: AggregateOp, first: AnyMatrix, second: AnyMatrix | float, third: AnyMatrix | float
) -> Value:
    """Sums the product of three operands, over all cells or each column."""
    shape = broadcast_shape("*", first, second, True)
    if 0 in broadcast_shape("*", np.broadcast_to(0.0, shape), third, True):
        return NotImplemented
    product = cells.mapped(call.kernel, first, second, third, op=op)
    if op.direction == "all":
        return float(np.sum(gathered(product.tiles)))
    return summed(
        [tile.over(0, range(1)) for tile in product.tiles], (1, product.shape[1]), (False, product.records[1])
    )


def search(call: Call, task: Task, x: Federated) -> bool:
    return any(gathered(x.each(task.kernel, **task.fixed)))
