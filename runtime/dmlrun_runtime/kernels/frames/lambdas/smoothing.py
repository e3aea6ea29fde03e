"""Fills the gaps of series by exponential smoothing: of a level, with a trend, or with a trend and seasons."""

from __future__ import annotations

import math
from itertools import chain, islice, starmap
from operator import itemgetter
from random import Random
from typing import NamedTuple

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import ArgumentError, ShapeError
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.primitives import Array as Cells
from dmlrun_runtime.jit.primitives import fma
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.kernels.frames.columns import Column, NumberColumn
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.state import session


class Weights(NamedTuple):
    level: float
    trend: float
    season: float


class _Start(NamedTuple):
    """The first rows of the result, the state that follows them, and the values that then update it."""

    head: Array
    level: float
    trend: float
    seasons: Array
    updates: Array


def _opening(series: Array, count: int) -> Array:
    """The first values, with their gaps interpolated, so that a gap cannot spoil the first state."""
    if not np.isnan(series[:count]).any() or not len(known := np.flatnonzero(~np.isnan(series))):
        return series[:count]
    return np.interp(np.arange(count), known, series[known])


def _single(series: Array, period: int) -> _Start:
    return _Start(series[:0], _opening(series, 1).item(), 0.0, np.zeros(1), series[1:])


def _double(series: Array, period: int) -> _Start:
    first, second = _opening(series, 2).tolist()
    return _Start(np.array([first]), second, second - first, np.zeros(1), series[2:])


def _triple(series: Array, period: int) -> _Start:
    """The first state comes from a classical decomposition of the first two periods."""
    start = _opening(series, 2 * period)
    window = np.convolve(np.ones(period) / period, [1.0] if period % 2 else [0.5, 0.5])
    trend = np.convolve(start, window, "valid")[: len(window) - 1 + period % 2]
    remainder = start[period // 2 :][: len(trend)] - trend
    seasons = np.roll(remainder[:period], period // 2)
    times = np.arange(1, len(trend) + 1) - (len(trend) + 1) / 2
    slope = float((times * trend).sum() / max((times * times).sum(), 0.5))
    level = float(trend.mean()) - slope * (len(trend) + 1) / 2
    return _Start(start[:period], level, slope, seasons - seasons.mean(), series[period:-1])


_METHODS = {"single": _single, "double": _double, "triple": _triple}
_STEPS_PER_VALUE = 8


@native
def _forecast(
    series: Cells, count: int, alpha: float, beta: float, gamma: float, level: float, trend: float, seasons: Cells,
    period: int, out: Cells,
) -> float:  # fmt: skip
    """Holt and Winters's additive method: a forecast from the first state, and one more after each value.

    Gives the sum of the squared errors of the forecasts.
    """
    season, squares, forecast = 0, 0.0, level + trend + seasons[0]
    out[0] = forecast
    for at in range(count):
        # In the error-correction form a gap is an error of 0.
        error = series[at] - forecast if series[at] == series[at] else 0.0
        squares += error * error
        level = level + trend + alpha * error
        trend = trend + alpha * beta * error
        seasons[season] += gamma * (1.0 - alpha) * error
        season = season + 1 if season + 1 < period else 0
        forecast = level + trend + seasons[season]
        out[at + 1] = forecast
    return squares


@native
def _follow(series: Cells, count: int, alpha: float, level: float, out: Cells) -> float:
    """`_forecast` with only a level, for which a step waits for two operations and not for seven."""
    squares = 0.0
    out[0] = level
    for at in range(count):
        known = float(series[at] == series[at])
        error = (series[at] if series[at] == series[at] else 0.0) - level
        squares += known * error * error
        level = fma(alpha * known, error, level)
        out[at + 1] = level
    return squares


def _fit(start: _Start, weights: Weights) -> tuple[float, Array]:
    head, level, trend, seasons, updates = start
    out = np.empty(len(head) + 1 + len(updates))
    out[: len(head)] = head
    steps, forecasts = _STEPS_PER_VALUE * len(updates), out[len(head) :]
    if not (trend or seasons.any() or weights.trend or weights.season):
        return _follow.run(steps, updates, len(updates), weights.level, level, forecasts), out
    state = level, trend, seasons.copy(), len(seasons)
    return _forecast.run(steps, updates, len(updates), *weights, *state, forecasts), out


class Smoothing:
    """A weight that is NaN is drawn `tries` times for each column, and the draw that forecasts best is kept."""

    def __init__(self, tries: int, mode: str, period: int, given: Weights) -> None:
        if mode not in _METHODS or tries < 1 or (mode == "triple" and period < 1):
            raise ArgumentError(f"smoothing needs a mode among {', '.join(_METHODS)}, and positive tries and frequency")
        self._mode, self._period, self._given = mode, period, given
        self._unknown = sum(map(math.isnan, given))
        self._tries = tries if self._unknown else 1
        self._seed = session.current().fresh_seed() if self._unknown else 0

    def __call__(self, x: Frame, first_column: int = 0) -> Frame:
        """`x` may be the columns of a wider frame from `first_column` on."""
        least = {"single": 1, "double": 2, "triple": 2 * self._period}[self._mode]
        if x.rows < least:
            raise ShapeError(f"{self._mode} smoothing needs {least} rows, found {x.rows}")
        draws = islice(iter(Random(self._seed).random, None), first_column * self._tries * self._unknown, None)

        def drawn() -> Weights:
            level, trend, season = (next(draws) if math.isnan(weight) else weight for weight in self._given)
            return Weights(level, trend * (self._mode != "single"), season * (self._mode == "triple"))

        jobs = [(column.numbers(), [drawn() for _ in range(self._tries)]) for column in x.columns]

        def smoothed(series: Array, tries: list[Weights]) -> Column:
            start = _METHODS[self._mode](np.ascontiguousarray(series, np.float64), self._period)
            out = min((_fit(start, weights) for weights in tries), key=itemgetter(0))[1]
            if self._mode == "double":  # a row has the forecast for the next, but a gap needs the one for itself
                gaps = np.flatnonzero(np.isnan(series[1:])) + 1
                out[gaps] = np.where(gaps > 1, out[gaps - 1], start.level)
            return NumberColumn(out)

        work = _STEPS_PER_VALUE * x.rows * len(jobs) * self._tries
        parts = parallel.map_ranges(lambda first, last: [*starmap(smoothed, jobs[first:last])], len(jobs), work)
        return Frame(chain(*parts), ["FP64"] * x.shape[1])  # SystemDS names them so
