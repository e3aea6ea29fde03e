"""Searches for near rows. One side stays in bands, and every task gets the other whole."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.banded.driver import takes_empty
from dmlrun_runtime.banded.graph import AnyMatrix
from dmlrun_runtime.banded.moving import broadcast, by_rows
from dmlrun_runtime.banded.operators import COSTLY, checked, folded_at, gathered_at, is_within, mapped
from dmlrun_runtime.banded.sizes import broadcast_limit
from dmlrun_runtime.core import storage
from dmlrun_runtime.core.values import Dense, Matrix, Value
from dmlrun_runtime.kernels.layout import append
from dmlrun_runtime.kernels.neighbours import queries as searches
from dmlrun_runtime.kernels.neighbours import rows
from dmlrun_runtime.state.placement import local


@takes_empty
def nearest(x: AnyMatrix, queries: AnyMatrix, k: int, skipped: Dense) -> Value:
    """A search that leaves rows out, or whose sides are both large, is left to the driver."""
    if skipped.shape[0] or 0 in queries.shape or not 1 <= k <= x.shape[0] or x.shape[1] != queries.shape[1]:
        return NotImplemented
    none = np.zeros((0, 0))

    def of_queries(band: Matrix, x: Matrix) -> Dense:
        return np.hstack(searches.nearest(x, band, k, none))

    def in_band(span: slice, band: Matrix, queries: Matrix) -> Dense:
        distances, numbers = searches.nearest(band, queries, min(k, band.shape[0]), none)
        return np.stack((distances, numbers + span.start))

    def merged(earlier: Dense, later: Dense) -> Dense:
        both = np.concatenate((earlier, later), axis=2)
        return np.take_along_axis(both, both[:1].argsort(axis=2, kind="stable")[:, :, :k], axis=2)

    if is_within(queries, broadcast_limit()):
        return tuple(map(np.ascontiguousarray, folded_at(in_band, [by_rows(x), broadcast(queries)], merged)))
    if is_within(x, broadcast_limit()):
        both = checked(mapped(of_queries, [by_rows(queries), broadcast(x)], 2 * k, work=COSTLY))
        return mapped(lambda band: band[:, :k].copy(), [both], k), mapped(lambda band: band[:, k:].copy(), [both], k)
    return NotImplemented


def rows_at(left: AnyMatrix, right: Dense) -> Value:
    """Brings only the chosen rows of a large matrix to the driver."""
    if is_within(left, broadcast_limit()) or not is_within(right, broadcast_limit()):
        return NotImplemented
    numbers = rows.indexes_into(left, storage.dense(local(right)))
    wanted, places = np.unique(numbers, return_inverse=True)

    def in_band(span: slice, band: Matrix, wanted: Any) -> Matrix:
        first, last = np.searchsorted(wanted[:, 0], (span.start, span.stop))
        return rows.at(band, wanted[first:last] + (1 - span.start))

    parts = gathered_at(in_band, [by_rows(left), broadcast(wanted[:, None] + 0.0)])
    return rows.at(append.bind(parts, by_column=False), places.astype(np.float64) + 1)
