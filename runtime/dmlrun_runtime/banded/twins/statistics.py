"""Moments, in passes over a column, and quantiles, from a sorted one."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from dmlrun_runtime.banded.graph import AnyMatrix, BlockedMatrix
from dmlrun_runtime.banded.moving import aligned, by_rows, restacked
from dmlrun_runtime.banded.operators import folded, gathered_at, mapped, node_of, size_of
from dmlrun_runtime.banded.sizes import broadcast_limit
from dmlrun_runtime.banded.twins import cumulative, sorting
from dmlrun_runtime.core import storage
from dmlrun_runtime.core.aggregate_op import SUM, plain_op
from dmlrun_runtime.core.values import Dense, Matrix, Value
from dmlrun_runtime.kernels.layout import append
from dmlrun_runtime.kernels.statistics import quantiles
from dmlrun_runtime.kernels.statistics.columns import are_columns
from dmlrun_runtime.kernels.statistics.moments import power
from dmlrun_runtime.state.placement import Call, local
from dmlrun_runtime.tiled import moments
from dmlrun_runtime.tiled.shape_errors import raise_in_kernel

_RUNNING_SUM = plain_op(SUM, "col")


def sums(columns: Sequence[Matrix], weights: AnyMatrix | None, terms: Sequence[moments.Term]) -> Any:
    def part(weights: Any, *bands: Matrix) -> Any:
        cells = [*map(storage.dense, bands)]
        weights = np.broadcast_to(storage.dense(weights), cells[0].shape)
        factors = ([power(cells[at] - centre, exponent) for at, centre, exponent in term] for term in terms)
        return np.array([(weights * prod(each)).sum() for each in factors])

    return folded(part, [aligned(1.0 if weights is None else weights), *map(by_rows, columns)], np.add)


class SortedBands(quantiles.Ranked):
    """A table of ascending values, each with a count, in bands."""

    def __init__(self, table: BlockedMatrix) -> None:
        def counts_of(band: Matrix) -> Dense:
            return quantiles.checked_counts(storage.dense(band)[:, 1:])

        self._operands = [table, cumulative.running(_RUNNING_SUM, mapped(counts_of, [table], 1))]
        self.total = quantiles.checked_total(folded(lambda ends: ends.item(-1), self._operands[1:], max))

    def at(self, ranks: Any) -> Dense:
        wanted = np.ravel(ranks)

        def part(span: slice, band: Matrix, ends: Dense) -> tuple[Any, Any]:
            band = storage.dense(band)
            (here,) = np.nonzero((wanted > ends[0, 0] - band[0, 1]) & (wanted <= ends[-1, 0]))
            return here, band[ends[:, 0].searchsorted(wanted[here]), 0]

        values = np.empty(len(wanted))
        for places, found in gathered_at(part, self._operands):
            values[places] = found
        return values.reshape(np.shape(ranks))

    def middle_sum(self) -> float:
        low = self.total / 4

        def part(band: Matrix, ends: Dense) -> float:
            values, counts = storage.dense(band).T
            shares = ends[:, 0].clip(low, 3 * low) - (ends[:, 0] - counts).clip(low, 3 * low)
            return float((shares * values)[shares > 0].sum())

        return folded(part, self._operands, float.__add__)

    def nonzeros(self) -> int:
        return folded(lambda band: int(np.count_nonzero(storage.dense(band)[:, 0])), self._operands[:1], int.__add__)


def _table(x: AnyMatrix, weights: AnyMatrix | None) -> BlockedMatrix:
    def pairs(values: Matrix, counts: Value) -> Matrix:
        return append.bind([values, np.ones(values.shape) if counts is None else counts], by_column=True)

    return mapped(pairs, [by_rows(x), aligned(weights)], 2)


def ranked(x: AnyMatrix, weights: AnyMatrix | None = None) -> SortedBands:
    return SortedBands(by_rows(sorting.ordered(_table(x, weights), [0])))


def rank(call: Call, x: Matrix, weights: Matrix | None, wanted: int) -> SortedBands | None:
    """A column that could be broadcast is quicker to collect than to sort."""
    return ranked(x, weights) if call.forced or size_of(x) > broadcast_limit() else None


def sort(call: Call, x: Matrix, weights: Matrix | None) -> Value:
    if not are_columns(x, weights):
        return raise_in_kernel(call)
    table = _table(x, weights)
    zeros = folded(
        lambda band: float((cells := storage.dense(band))[cells[:, 0] == 0, 1].sum()), [table], float.__add__
    )

    def kept(span: slice, band: Matrix) -> Dense:
        cells = storage.dense(band)
        return np.concatenate([np.array([[0.0, zeros]])[: span.start == 0], cells[cells[:, 0] != 0]])

    return sorting.ordered(by_rows(restacked(BlockedMatrix(node_of(kept, [table], 16.0), 2))), [0])


def pick(call: Call, x: AnyMatrix, kind: str, dialect: str, p: Value) -> Value:
    if x.shape[1] > 2:
        return raise_in_kernel(call)
    table = SortedBands(by_rows(x)) if x.shape[1] == 2 else ranked(x)
    return quantiles.picked(table, kind, dialect, storage.dense(local(p)))
