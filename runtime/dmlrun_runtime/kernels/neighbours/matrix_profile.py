"""The matrix profile, by running covariances along the diagonals (Zimmerman et al., "Matrix Profile XIV", 2019)."""

from __future__ import annotations

from math import inf, nan
from typing import Any

import numpy as np

from dmlrun_runtime.core import parallel
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.parallel import Split
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, fma, lane_sum, lanes, load, scratch, sqrt, store

_BAND = 1024  # windows, at least, after which the covariances are computed afresh
_STALE = 1e6  # also once rounding may have moved a correlation by so many ulps, as it has after a spike


def profile(series: Dense, window: int, least: int, most: int) -> tuple[Dense, Dense]:
    if not 2 <= window <= series.size or least < 1:
        raise ArgumentError(f"cannot compare windows of {window} that are {least} apart among {series.size} values")
    count, cells = series.size - window + 1, series.ravel()
    most, is_known = min(most, count - 1), np.isfinite(cells)
    # Whole lanes are read past the end, where no window has a norm.
    x = np.zeros(len(cells) + 2 * LANES)
    x[: len(cells)] = np.where(is_known, cells - (np.median(cells[is_known]) if is_known.any() else 0.0), 0.0)
    means, norms = np.zeros(count + LANES), np.zeros(count + LANES)
    by_window, steps = parallel.split(count, count * window), 10.0 * count * (window + max(most - least, 0))
    _describe.run(steps, by_window, x, window, means, norms)
    is_whole = _none_within(~is_known, window)
    is_flat = is_whole & (_none_within(cells[1:] != cells[:-1], window - 1) | (norms[:count] == 0))
    scales = np.full(count + LANES, nan)
    np.divide(1.0, norms[:count], out=scales[:count], where=is_whole & ~is_flat)

    matches = _best_matches(x, window, means, scales, least, most, steps)
    distances = np.full(count, inf)
    _measure.run(steps, by_window, x, window, means, scales, matches, distances)
    if is_flat.any():
        # A flat window stands for zeros: it equals another, and is as far from any other as that is from 0.
        for seeking, sought, gap in (
            (is_flat, is_whole, window**0.5),
            (is_whole, is_flat, window**0.5),
            (is_flat, is_flat, 0.0),
        ):
            other = _first_in_reach(sought, least, most)
            better = seeking & (other >= 0) & (gap < distances)
            distances[better], matches[better] = gap, other[better]
    return distances[:, None], np.maximum(matches, 0)[:, None] + 1.0


def _none_within(marks: Any, width: int) -> Any:
    before = np.concatenate(([0], marks.cumsum()))
    return before[width:] == before[:-width]


def _first_in_reach(marks: Any, least: int, most: int) -> Any:
    """Finds for each window the first marked one from `least` to `most` away, or -1."""
    at, marked = np.arange(len(marks)), np.append(np.flatnonzero(marks), 3 * len(marks))
    before, after = (
        marked[np.searchsorted(marked, start).clip(max=len(marked) - 1)] for start in (at - most, at + least)
    )
    return np.where(before <= at - least, before, np.where(after <= at + most, after, -1))


def _best_matches(x: Dense, window: int, means: Dense, scales: Dense, least: int, most: int, steps: float) -> Any:
    """The window that correlates best with each, and of equals the first. -1 if there is none."""
    size = len(means)
    count = size - LANES
    entering, leaving = x[window : window + size - 1], x[: size - 1]
    halves, sums = (
        np.append((entering - leaving) / 2, 0.0),
        np.append(entering - means[1:] + (leaving - means[:-1]), 0.0),
    )
    threads = parallel.native_threads_for(steps / 40)
    split = Split(threads, threads, threads)
    best, matches = PerPart(split, size), PerPart(split, size)
    best.cells.fill(-inf)
    matches.cells.fill(-1.0)
    band = max(_BAND, 8 * window)
    for top in range(0, count - least, band):
        bottom = min(top + band, count - least)
        _correlate.run(
            steps,
            split,
            threads,
            top,
            bottom,
            count,
            least,
            most,
            window,
            x,
            means,
            scales,
            halves,
            sums,
            best,
            matches,
        )
    scores, found = (np.array([each.of(part)[:count] for part in range(threads)]) for each in (best, matches))
    return np.where(scores == scores.max(0), found, inf).min(0).astype(np.int64)


@parallel_loop
def _describe(first: int, last: int, x: Array, window: int, means: Array, norms: Array) -> None:
    for at in range(first, last):
        total, squares = 0.0, 0.0
        for step in range(at, at + window):
            total += x[step]
        mean = total / window
        for step in range(at, at + window):
            squares += (x[step] - mean) * (x[step] - mean)
        means[at], norms[at] = mean, sqrt(squares)


def _keep_best(best: Array, matches: Array, at: int, other: int, correlation: float) -> None:
    if correlation > best[at] or (correlation == best[at] and other < matches[at]):
        best[at], matches[at] = correlation, float(other)


def _covariances(x: Array, means: Array, window: int, at: int, other: int) -> Any:
    total, centres = lanes(0.0), load(means, other)
    for step in range(window):
        total = fma(x[at + step] - means[at], load(x, other + step) - centres, total)
    return total


@parallel_loop
def _correlate(
    first: int, last: int, parts: int, top: int, bottom: int, count: int, least: int, most: int, window: int, x: Array,
    means: Array, scales: Array, halves: Array, sums: Array, best: Array, matches: Array,
) -> None:  # fmt: skip
    """Each lane follows one diagonal through a band of windows. The parts take turns at the diagonals."""
    values = scratch(LANES)
    for part in range(first, last):
        for offset in range(least + part * LANES, min(most + 1, count - top), parts * LANES):
            covariances, drift = _covariances(x, means, window, top, top + offset), lanes(0.0)
            for at in range(top, min(bottom, count - offset)):
                other = at + offset
                scale = scales[at] * load(scales, other)
                correlations = covariances * scale
                is_stale = drift * scale > _STALE
                if lane_sum((correlations >= best[at]) | (correlations >= load(best, other)) | is_stale) > 0:
                    if lane_sum(is_stale) > 0:
                        covariances, drift = _covariances(x, means, window, at, other), lanes(0.0)
                        correlations = covariances * scale
                    store(values, 0, correlations)
                    for each in range(min(LANES, most + 1 - offset)):
                        _keep_best(best, matches, at, other + each, values[each])
                        _keep_best(best, matches, other + each, at, values[each])
                change = fma(halves[at], load(sums, other), sums[at] * load(halves, other))
                drift = drift + (abs(covariances) + abs(change))
                covariances = covariances + change


@parallel_loop
def _measure(
    first: int, last: int, x: Array, window: int, means: Array, scales: Array, matches: Array, distances: Array
) -> None:
    """Measures each match by differences, since a correlation near 1 keeps only half the digits of a distance."""
    for at in range(first, last):
        other = matches[at]
        if other >= 0:
            squared = 0.0
            for step in range(window):
                difference = (x[at + step] - means[at]) * scales[at] - (x[other + step] - means[other]) * scales[other]
                squared += difference * difference
            distances[at] = sqrt(window * squared)
