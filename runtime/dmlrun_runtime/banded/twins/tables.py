"""Contingency tables, one-hot encodings and aggregates by group."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.graph import AnyMatrix
from dmlrun_runtime.banded.layout import BandLayout
from dmlrun_runtime.banded.moving import addressed, aligned, broadcast, by_rows, of_entries, shuffled, transposed
from dmlrun_runtime.banded.operators import Operand, checked, folded, folded_at, layout_for, mapped
from dmlrun_runtime.banded.sizes import broadcast_limit
from dmlrun_runtime.banded.twins import generate
from dmlrun_runtime.banded.twins.products import added
from dmlrun_runtime.core import convert, memory, storage
from dmlrun_runtime.core.values import Dense, Matrix, Value
from dmlrun_runtime.kernels.layout import filters, tables
from dmlrun_runtime.kernels.statistics import grouped
from dmlrun_runtime.kernels.statistics.moments import power
from dmlrun_runtime.numerics import array_math
from dmlrun_runtime.state.placement import Call
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel

_UNKNOWN = -1


def table(call: Call, a: Value, b: Value, weights: Value, rows: int, cols: int, ignore_zeros: bool) -> Value:
    matrices = [x for x in (a, b, weights) if type(x) is not float]
    if len({x.shape[0] * x.shape[1] if 1 in x.shape else x.shape for x in matrices}) != 1:
        return raise_in_kernel(call)
    operands = [*map(aligned, (a, b, weights))]
    count = matrices[0].shape[0] * matrices[0].shape[1]
    width = 1 if 1 in matrices[0].shape else matrices[0].shape[1]

    def pairs(span: slice, *values: Value) -> tuple[Any, Any, Any]:
        size = (span.stop - span.start) * width
        a, b, amounts = (np.full(size, x) if type(x) is float else storage.dense(x).ravel() for x in values)
        at_rows, at_cols, amounts = tables.valid_pairs(a, b, amounts, ignore_zeros, span.start * width)
        return array_math.truncate(at_rows), array_math.truncate(at_cols), amounts

    if _UNKNOWN in (rows, cols):
        last = folded_at(lambda *band: np.max(pairs(*band)[:2], axis=1, initial=0), operands, np.maximum)
        rows, cols = map(convert.to_int, last.tolist())
    memory.require_shape(rows, cols)
    if not rows * cols:
        return np.zeros((rows, cols))

    def entries(span: slice, *values: Value) -> tuple[Any, Any, Any]:
        at_rows, at_cols, amounts = pairs(span, *values)
        inside = (at_rows <= rows) & (at_cols <= cols)
        keys = (at_rows[inside].astype(np.int64) - 1) * cols + at_cols[inside].astype(np.int64) - 1
        keys, places = np.unique(keys, return_inverse=True)
        return *np.divmod(keys, cols), np.bincount(places, amounts[inside], len(keys))

    def part(span: slice, *values: Value) -> Matrix:
        at_rows, at_cols, amounts = entries(span, *values)
        return storage.sparse((amounts, (at_rows, at_cols)), (rows, cols))

    if 8 * rows * cols <= min(8 * count, broadcast_limit()):  # cells repeat, so each task adds up its own first
        return storage.dense(folded_at(part, operands, added))
    return of_entries(entries, operands, (rows, cols), count, adds=True)


def table_of_rows(call: Call, b: Matrix, weights: Value, rows: int, cols: int) -> Value:
    if b.shape[1] != 1:
        return raise_in_kernel(call)
    return table(call, generate.counted(1.0, 1.0, b.shape[0]), b, weights, rows, cols, False)


def expand(call: Call, target: AnyMatrix, max_: int, dir_: str, cast: bool, ignore: bool) -> Value:
    if target.shape[1] != 1:
        return raise_in_kernel(call)
    memory.require_shape(target.shape[0], max_)
    is_in_columns = filters.axis_of(dir_)
    if not max_:
        return NotImplemented

    def band_of(column: Matrix) -> Matrix:
        return tables.expand(storage.dense(column), max_, "cols", cast, ignore)

    result = checked(mapped(band_of, [by_rows(target)], max_, bands.SPARSE_CELL + bands.SPARSE_ROW))
    return result if is_in_columns else result.T


def group_sums(call: Call, target: Matrix, groups: Matrix, ngroups: int) -> Value:
    return by_group(call, target, groups, "sum", None, ngroups, None)


def by_group(
    call: Call,
    target: AnyMatrix,
    groups: AnyMatrix,
    fn: str,
    weights: AnyMatrix | None,
    ngroups: int,
    order: int | None,
) -> Value:
    grouped.find_statistic(fn, order)
    rows, name = max(groups.shape), fn.lower()
    target = transposed(target) if target.shape == (1, rows) else target
    if 1 not in groups.shape or target.shape[0] != rows or (weights is not None and weights.shape != (rows, 1)):
        return raise_in_kernel(call)
    operands = [by_rows(target), labels := aligned(groups), aligned(weights)]
    count = ngroups if ngroups > 0 else max(1, int(min(folded(_largest, [labels], max), 2.0**62)))
    memory.require_shape(count, target.shape[1])
    if 8 * count * target.shape[1] > broadcast_limit():
        return _of_many_groups(operands, (count, target.shape[1]), name, order)

    def of_band(name: str, band: Matrix, labels: Matrix, weights: Matrix | None) -> Matrix:
        return grouped.aggregate(band, storage.dense(labels), name, storage.dense(weights), count)

    if name in ("count", "sum"):
        return folded(partial(of_band, name), operands, added)
    if name in ("min", "max"):
        choose, neutral = (np.minimum, np.inf) if name == "min" else (np.maximum, -np.inf)

        def extremes(band: Matrix, labels: Matrix, weights: Matrix | None) -> tuple[Any, Any]:
            used = None if weights is None else (storage.dense(weights) != 0) * 1.0
            seen = storage.dense(of_band("count", labels, labels, used)) > 0
            return np.where(seen, storage.dense(of_band(name, band, labels, weights)), neutral), seen

        values, seen = folded(extremes, operands, lambda a, b: (choose(a[0], b[0]), a[1] | b[1]))
        return np.where(seen, values, 0.0)
    totals = storage.dense(
        folded(lambda _, labels, weights: of_band("count", labels, labels, weights), operands, added)
    )

    def deviations(means: Dense, exponent: int) -> Any:
        def part(band: Matrix, labels: Matrix, weights: Matrix | None, means: Dense) -> Matrix:
            own = np.nan_to_num(storage.dense(labels)[:, 0]).clip(1, count).astype(np.int64) - 1
            return of_band("sum", power(storage.dense(band) - means[own], exponent), labels, weights)

        return folded(part, [*operands, broadcast(means)], added)

    means = np.where(totals == 0, 0.0, storage.dense(folded(partial(of_band, "sum"), operands, added)) / totals)
    if name == "mean":
        return means
    means = np.where(totals == 0, 0.0, means + deviations(means, 1) / totals)
    if name == "variance":
        return np.where((totals == 0) | (totals == 1), 0.0, deviations(means, 2) / (totals - 1))
    return deviations(means, order or 2) / totals


def _of_many_groups(operands: list[Operand], shape: tuple[int, int], name: str, order: int | None) -> Value:
    """Each row goes to the band of the result that has its group."""
    count, cols = shape

    def send(layout: BandLayout, span: slice, band: Matrix, labels: Matrix, weights: Matrix | None) -> Iterator[Any]:
        labels = storage.dense(labels)
        grouped.aggregate(labels, labels, "count", ngroups=1)  # which checks them
        targets = np.minimum(labels[:, 0], count + 1).astype(np.int64) - 1
        return addressed(layout, targets, band, *([] if weights is None else [storage.dense(weights)]))

    def assemble(span: slice, pieces: Iterable[Any]) -> Matrix:
        places, cells, *weights = zip(*[*pieces] or [(np.empty(0), np.empty((0, cols)))], strict=True)
        labels, weighing = np.concatenate(places).reshape(-1, 1) + 1.0, np.concatenate(weights[0]) if weights else None
        return grouped.aggregate(bands.stacked(cells), labels, name, weighing, span.stop - span.start, order)

    return shuffled([(send, operands)], assemble, layout_for(count, 8.0 * cols), cols, 8.0 * cols)


def _largest(labels: Matrix) -> float:
    return float(np.fmax.reduce(storage.dense(labels), axis=None, initial=0))
