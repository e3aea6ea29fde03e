"""Sorts values and gathers rows, on all cores."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, parallel, rates
from dmlrun_runtime.core.aggregate_op import MAX, MIN
from dmlrun_runtime.jit.fusion.kernel_pass import KernelPass
from dmlrun_runtime.jit.fusion.operations import Aggregate, Input
from dmlrun_runtime.jit.parallel_loop import parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, load, prefetch, store

_SEARCHED_BELOW = 2**12  # cells; NumPy sets up a search for an extreme sooner than a reduction
_SAMPLED_FROM = 6  # threads, from which sorting twice is quicker than the first partitions on few of them
_SAMPLES_PER_CUT = 4  # of each run
_AHEAD = 48  # rows by which those of a gather are fetched early
_NARROW = 4  # cells of a row, which lanes would mostly overshoot
_NATIVE_FROM = 2**15  # cells
_NATIVE_TYPES = frozenset(map(np.dtype, (np.float64, np.int64, np.int32)))
_EXTREMES = KernelPass(Input(), Aggregate(MIN, "all", (0,)), Aggregate(MAX, "all", (0,)), outputs=2)


def extremes(x: Any) -> tuple[float, float]:
    """The least and the greatest cell of a dense array. Both are NaN if any cell is."""
    if 0 < x.size < _SEARCHED_BELOW:
        return x.item(x.argmin()), x.item(x.argmax())
    is_plain = type(x) is np.ndarray and x.dtype == np.float64 and x.flags.aligned and x.size >= _NATIVE_FROM
    if is_plain and (found := _EXTREMES.results(x.size * rates.CELL / 2, x.reshape(len(x), -1))):
        return found[0], found[1]

    def part(start: int, stop: int) -> tuple[Any, Any]:
        return x[start:stop].min(initial=np.inf), x[start:stop].max(initial=-np.inf)

    parts = parallel.map_ranges(part, len(x), x.size / 2 if type(x) is np.ndarray else 0)
    least, greatest = parts[0] if len(parts) == 1 else (np.min(parts, 0)[0], np.max(parts, 0)[1])
    return float(least), float(greatest)


def sort_in_place(values: Any) -> None:
    """Sorts a contiguous vector, with NaN last. For a few threads, partitions halve it until each has a piece."""
    pieces, threads = [values], parallel.threads_for(len(values))
    if threads == 1:
        values.sort()
        return
    if threads >= _SAMPLED_FROM:
        _sort_by_sampling(values, threads)
        return

    def halve(start: int, stop: int) -> None:
        for piece in pieces[start:stop]:
            piece.partition(len(piece) // 2)

    def finish(start: int, stop: int) -> None:
        for piece in pieces[start:stop]:
            piece.sort()

    while len(pieces) < threads:
        parallel.map_ranges(halve, len(pieces), len(values))
        pieces = [half for piece in pieces for half in np.split(piece, [len(piece) // 2])]
    parallel.map_ranges(finish, len(pieces), len(values))


def _sort_by_sampling(values: Any, threads: int) -> None:
    """Each thread sorts a run. A regular sample of the runs cuts them all, and each thread sorts one cut of them."""
    count, out = len(values), np.empty_like(values)

    def sort_run(start: int, stop: int) -> Any:
        run = out[start:stop]
        run[:] = values[start:stop]
        run.sort()
        return run

    runs = parallel.map_ranges(sort_run, count, count)
    sample = np.sort(np.concatenate([run[:: max(1, len(run) // (_SAMPLES_PER_CUT * threads))] for run in runs]))
    splitters = sample[np.arange(1, threads) * len(sample) // threads]
    cuts = np.array([[0, *run.searchsorted(splitters), len(run)] for run in runs])
    starts = cuts.sum(0)

    def sort_cuts(first: int, last: int) -> None:
        target = values[starts[first] : starts[last]]
        np.concatenate([run[at[first] : at[last]] for run, at in zip(runs, cuts, strict=True)], out=target)
        target.sort()

    parallel.map_ranges(sort_cuts, threads, count)


def taken(x: Any, positions: Any) -> Any:
    """`x[positions]` of a vector or a dense matrix, in its layout. The positions must be valid, and count from 0."""
    cells = positions.size * x[:1].size
    is_large = cells >= _NATIVE_FROM and type(x) is np.ndarray and x.dtype in _NATIVE_TYPES and x.flags.aligned
    if not (is_large and x.flags.forc and _gather.should_compile(cells * rates.CELL + positions.size * rates.GATHER)):
        return x.take(positions, axis=0) if x.flags.c_contiguous else x[positions]
    shape, by_row = (len(positions), *x.shape[1:]), x.flags.c_contiguous
    out = buffers.empty(shape, "C" if by_row else "F") if x.dtype == np.float64 else np.empty_like(x, shape=shape)
    width = x[0].size if by_row else 1
    split = parallel.split(cells // width, 2 * cells)
    _gather(split, x, len(x), width, np.ascontiguousarray(positions), len(positions), out)
    return out


def copy_cells(target: Array, to: int, source: Array, start: int, count: int) -> None:
    """Copies a run in a native loop. The last lanes of a long one overlap the others, so they touch no more lines."""
    if count <= LANES:
        store(target, to, load(source, start, count), count)
    else:
        for at in range(0, count, LANES):
            store(target, to + min(at, count - LANES), load(source, start + min(at, count - LANES)))


@parallel_loop
def _gather(first: int, last: int, x: Array, rows: int, width: int, positions: Array, count: int, out: Array) -> None:
    """A matrix in column order is a series of columns, each of which is gathered in turn."""
    for series in range(first // count, (last + count - 1) // count):
        base, to, stop = series * rows, series * count, min(last - series * count, count)
        for at in range(max(first - to, 0), stop):
            ahead = (base + positions[min(at + _AHEAD, stop - 1)]) * width
            prefetch(x, ahead)
            if width == 1:
                out[to + at] = x[base + positions[at]]
            elif width <= _NARROW:
                prefetch(x, ahead + width - 1)
                for col in range(_NARROW):
                    if col < width:
                        out[at * width + col] = x[positions[at] * width + col]
            else:
                prefetch(x, ahead + min(width, 2 * LANES) - 1)
                copy_cells(out, at * width, x, positions[at] * width, width)
