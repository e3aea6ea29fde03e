"""Fills the gaps of series by exponential smoothing: of a level, with a trend, or with a trend and seasons."""

from __future__ import annotations

import math
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np

from dmlrun_runtime import session
from dmlrun_runtime.errors import ArgumentError, ShapeError
from dmlrun_runtime.frames.arrow import Array
from dmlrun_runtime.frames.columns import Column, NumberColumn
from dmlrun_runtime.frames.frame import Frame


class Weights(NamedTuple):
    level: float
    trend: float
    season: float


def _single(series: list[float], weights: Weights, period: int) -> list[float]:
    levels = series[:1]
    for value in series[1:]:
        levels.append(weights.level * (value if value == value else levels[-1]) + (1 - weights.level) * levels[-1])
    return levels


def _forecasts(series: list[float], weights: Weights, level: float, trend: float, seasons: list[float]) -> list[float]:
    """Holt and Winters's additive method: a forecast from the first state, and one more after each value."""
    forecasts = [level + trend + seasons[0]]
    for at, seen in enumerate(series):
        value = seen if seen == seen else forecasts[-1]
        level, before = weights.level * (value - seasons[at]) + (1 - weights.level) * (level + trend), level
        trend = weights.trend * (level - before) + (1 - weights.trend) * trend
        seasons.append(weights.season * (value - level) + (1 - weights.season) * seasons[at])
        forecasts.append(level + trend + seasons[at + 1])
    return forecasts


def _double(series: list[float], weights: Weights, period: int) -> list[float]:
    return series[:1] + _forecasts(series[2:], weights._replace(season=0.0), series[1], series[1] - series[0], [0.0])


def _triple(series: list[float], weights: Weights, period: int) -> list[float]:
    """The first state comes from a classical decomposition of the first two periods."""
    start = np.array(series[: 2 * period])
    window = np.convolve(np.ones(period) / period, [1.0] if period % 2 else [0.5, 0.5])
    trend = np.convolve(start, window, "valid")[: len(window) - 1 + period % 2]
    remainder = start[period // 2 :][: len(trend)] - trend
    seasons = np.roll(remainder[:period], period // 2)
    times = np.arange(1, len(trend) + 1) - (len(trend) + 1) / 2
    slope = float((times * trend).sum() / max((times * times).sum(), 0.5))
    level = float(trend.mean()) - slope * (len(trend) + 1) / 2
    return series[:period] + _forecasts(series[period:-1], weights, level, slope, (seasons - seasons.mean()).tolist())


_METHODS = {"single": _single, "double": _double, "triple": _triple}


class Smoothing:
    """A weight that is NaN is drawn at random `tries` times for each column, and the draw that fits best is kept."""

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

        def smoothed(column: Column) -> Column:
            values = column.numbers()

            def attempt(_: int) -> Array:
                weights = Weights(*(next(draws) if math.isnan(weight) else weight for weight in self._given))
                return np.array(_METHODS[self._mode](values.tolist(), weights, self._period))

            fits = map(attempt, range(self._tries))
            return NumberColumn(min(fits, key=lambda fit: float(np.nansum((fit - values) ** 2))))

        return Frame(map(smoothed, x.columns), ["FP64"] * x.shape[1])  # SystemDS names them so
