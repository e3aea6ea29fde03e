"""Sorting, by ranges of keys that a sample chooses, and the counts of distinct values that follow from it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.graph import AnyMatrix, BlockedMatrix
from dmlrun_runtime.banded.layout import BandLayout
from dmlrun_runtime.banded.moving import by_rows, restacked, shuffled, transposed
from dmlrun_runtime.banded.operators import folded, folded_at, gathered_at, layout_for, mapped, node_of
from dmlrun_runtime.banded.runner import current_runner
from dmlrun_runtime.banded.twins.cells import as_stored
from dmlrun_runtime.core import convert, storage
from dmlrun_runtime.core.aggregate_op import AggregateOp
from dmlrun_runtime.core.values import Matrix, Value
from dmlrun_runtime.kernels.distinct import counts
from dmlrun_runtime.kernels.distinct.values import cells_of
from dmlrun_runtime.numerics import ordering
from dmlrun_runtime.state.placement import Call, local
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel

_RANGES_PER_BAND = 8  # a range that two bands share goes to both
_SAMPLES_PER_RANGE = 4
_BANDS_SENT_TOGETHER = 8  # every band has rows for every other, so single ones would make too many pieces


def order(call: Call, x: AnyMatrix, by: Value, decreasing: bool, indexes: bool) -> Value:
    if not isinstance(by, int) and min(by.shape) != 1:
        return raise_in_kernel(call)
    columns = [by] if isinstance(by, int) else [*map(convert.to_int, storage.dense(local(by)).ravel().tolist())]
    if not all(0 < column <= x.shape[1] for column in columns):
        return raise_in_kernel(call._replace(arguments={**call.arguments, "by": storage.dense(local(by))}))
    return ordered(by_rows(x), [column - 1 for column in columns], decreasing, indexes)


def ordered(x: BlockedMatrix, columns: list[int], decreasing: bool = False, indexes: bool = False) -> Value:
    """The rows in each range are counted first, so one shuffle takes each row to the band where it ends up."""
    if (result := current_runner().ordered(x, columns, decreasing, indexes)) is not None:
        return result
    rows = x.shape[0]
    cols, row_bytes = (1, 8.0) if indexes else (x.width, x.node.row_bytes)
    key_bytes = 8 * (len(columns) + 1)
    layout = layout_for(rows, row_bytes + key_bytes)
    share = min(1.0, _RANGES_PER_BAND * _SAMPLES_PER_RANGE / min(layout.height, layout.bounds[1]))

    def keys_of(span: slice, band: Matrix) -> Any:
        """Byte strings, in the order that is asked for. The row's number breaks ties, so they all differ."""
        ranks = [ordering.ranks(storage.dense(band[:, at : at + 1])[:, 0], decreasing) for at in columns]
        words = np.column_stack([*ranks, np.arange(span.start, span.stop)]).view(np.uint64) ^ np.uint64(2**63)
        return words.astype(">u8").view(f"S{key_bytes}")[:, 0]

    def sample(span: slice, band: Matrix) -> Any:
        return keys_of(span, band)[np.random.default_rng(span.start).random(band.shape[0]) < share]

    splitters = np.sort(np.concatenate(gathered_at(sample, [x], key_bytes)))[::_SAMPLES_PER_RANGE]

    def sizes(span: slice, band: Matrix) -> Any:
        return np.bincount(splitters.searchsorted(keys_of(span, band)), minlength=len(splitters) + 1)

    ends = np.cumsum(folded_at(sizes, [x], np.add, key_bytes))
    tops = np.append(0, ends[:-1])

    def keyed(target: BandLayout, span: slice, band: Matrix) -> tuple[Any, Matrix]:
        return keys_of(span, band), np.arange(span.start + 1.0, span.stop + 1).reshape(-1, 1) if indexes else band

    def send(target: BandLayout, results: Iterator[tuple[Any, Matrix]]) -> Iterator[tuple[int, Any]]:
        while batch := [*islice(results, _BANDS_SENT_TOGETHER)]:
            keys, cells = np.concatenate([keys for keys, _ in batch]), bands.stacked([cells for _, cells in batch])
            batch.clear()
            yield from pieces_of(target, keys, cells)
            del keys, cells

    def pieces_of(target: BandLayout, keys: Any, cells: Matrix) -> Iterator[tuple[int, Any]]:
        ranges = splitters.searchsorted(keys)
        by_range = ranges.argsort(kind="stable")
        firsts, lasts = tops[ranges[by_range]], ends[ranges[by_range]]
        for each in target.bands(int(firsts[0]), int(lasts[-1])):
            if len(chosen := by_range[lasts.searchsorted(each.start, "right") : firsts.searchsorted(each.stop)]):
                yield each.start, (keys[chosen], cells[chosen])

    def assemble(span: slice, pieces: Iterable[Any]) -> Value:
        keys, cells = zip(*pieces, strict=True)
        top = tops[ends.searchsorted(span.start, "right")]
        words = np.concatenate(keys).view(">u8").reshape(-1, key_bytes // 8)
        return bands.stacked(cells)[np.lexsort(words.T[::-1])[span.start - top : span.stop - top]]

    return shuffled([(keyed, [x])], assemble, layout, cols, row_bytes, working_bytes=key_bytes, finish=send)


def count_distinct(x: AnyMatrix) -> int:
    def distinct(span: slice, band: Matrix) -> Matrix:
        return np.unique(cells_of(band)).reshape(-1, 1)

    stored = as_stored(x)
    values = by_rows(restacked(BlockedMatrix(node_of(distinct, [stored], stored.node.row_bytes), 1)))

    def runs(band: Matrix) -> tuple[int, float, float]:
        return counts.of_all(band), band[0, 0], band[-1, 0]

    def joined(a: tuple[int, float, float], b: tuple[int, float, float]) -> tuple[int, float, float]:
        return a[0] + b[0] - np.array_equal(a[2], b[1], equal_nan=True), a[1], b[2]

    return folded(runs, [by_rows(ordered(values, [0]))], joined)[0]


def count_distinct_in_each(op: AggregateOp, x: AnyMatrix) -> Value:
    if op.direction == "col":
        return count_distinct_in_each(op._replace(direction="row"), transposed(x)).T
    return mapped(lambda band: counts.of_each(op, band), [by_rows(x)], 1)


def estimate_distinct(x: AnyMatrix) -> int:
    stored = as_stored(x)
    most = folded(lambda band: int(np.count_nonzero(cells_of(band))), [stored], int.__add__) + 1
    if most <= counts.ESTIMATED_FROM:
        return count_distinct(x)
    hashes = folded(lambda band: counts.smallest_hashes(cells_of(band), most), [stored], np.union1d)
    return counts.estimate_from(hashes, most)
