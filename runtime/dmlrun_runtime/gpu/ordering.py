"""Sorting, quantiles and the choice of rows on the device."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import cupy
import numpy as np

from dmlrun_runtime.core.values import Dense, Value
from dmlrun_runtime.gpu import copying, launching
from dmlrun_runtime.gpu.csr import Csr, GpuMatrix
from dmlrun_runtime.gpu.driver import THREADS
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.gpu.recordings import Taped
from dmlrun_runtime.gpu.tapes import NOWHERE, Array, Number, Tape
from dmlrun_runtime.jit.fusion.operations import Aggregate, Cell, Input
from dmlrun_runtime.kernels.statistics import quantiles as on_host

_BYTES = 8
_RANKS = Pass([Input(), Input(), Cell("rank_bits({0}, {1})", (0, 1))])
_OCCUPIED = {
    margin: Pass([Input(), Cell("{0} != 0.0", (0,)), Aggregate("MAX", direction, (1,))])
    for margin, direction in (("rows", "row"), ("cols", "col"))
}


def order(x: GpuMatrix, by: Dense | int, decreasing: bool, indexes: bool) -> Value:
    if type(x) is Csr or type(by) is not int or not 0 < by <= x.shape[1]:
        return NotImplemented
    ranks = _RANKS.one(x[:, by - 1 : by], float(decreasing)).reshape(-1).view(np.int64)
    positions = cupy.argsort(ranks, kind="stable")
    return (positions + 1.0).reshape(-1, 1) if indexes else x[positions]


def remove_empty(target: GpuMatrix, margin: str, select: Dense | None) -> Value:
    if type(target) is Csr or margin not in _OCCUPIED:
        return NotImplemented
    marks = _OCCUPIED[margin].one(target) if select is None else select
    length = target.shape[margin == "cols"]
    if marks.size != length or not len(kept := cupy.flatnonzero(marks)):
        return NotImplemented
    return target if len(kept) == length else target[kept] if margin == "rows" else target[:, kept]


def record_ranks(tape: Tape, x: Array, first: int, second: int) -> list[Number]:
    """The values of two ranks in a column, which count from 0. NaN ranks last."""
    rows, kernel = x.view.rows, tape.kernel_in("select.cu", "count_byte")
    tallies = copying.copy(tape, Number(NOWHERE, 0.0), tape.array(2 * _BYTES, THREADS + 2)).address
    blocks = 2 * min(-(-rows // (4 * THREADS)), launching.BUSY_THREADS // THREADS)
    for byte in range(_BYTES):
        tape.launch(kernel, blocks, (x.address, tallies), (rows, x.view.down, first, second, byte), [tallies])
    totals = tape.total(), tape.total()
    places = [place for total, report in totals for place in (total.address, report)]
    tape.launch(tape.kernel_in("select.cu", "read_values"), 2, (tallies, *places), (), places)
    return [total for total, _ in totals]


@lru_cache
def _ranks(first: int, second: int) -> Taped:
    return Taped(lambda tape, x: record_ranks(tape, x, first, second))


class _Column:
    """A column on the device, with the part of `Ranked` that one quantile needs."""

    def __init__(self, x: Dense) -> None:
        self._x, self.total = x, len(x)

    def at_and_after(self, rank: int) -> Any:
        return _ranks(rank - 1, min(rank, self.total - 1))(self._x)

    def nonzeros(self) -> int:
        return int(cupy.count_nonzero(self._x))


def _picked(x: Dense, weights: Dense | None, kind: str, dialect: str, p: float) -> Value:
    if x.shape[1] != 1 or weights is not None:
        return NotImplemented
    ranked: Any = _Column(x)
    return on_host.picked(ranked, kind, dialect, p)


def median(x: Dense, weights: Dense | None) -> Value:
    return _picked(x, weights, "MEDIAN", "", 0.5)


def quantile(x: Dense, p: float, dialect: str, weights: Dense | None) -> Value:
    return _picked(x, weights, "VALUEPICK", dialect, p)
