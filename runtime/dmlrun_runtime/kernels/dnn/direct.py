"""Convolution by native loops that keep a tile of 4 x 4 sums in registers, and unfold nothing.

The lanes hold a *run*: neighbouring cells of one output row. Each thread copies an image into a padded buffer, with
every row sorted by its column modulo the stride. What one tap gives to a run then lies side by side, at any stride.
"""

from __future__ import annotations

from functools import lru_cache
from math import prod
from typing import Any

import numpy as np

from dmlrun_runtime.core import buffers, parallel, rates
from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.jit.loop import Tier
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, Array, lane_sum, lanes, load, store
from dmlrun_runtime.jit.registers import added, load_four, tile
from dmlrun_runtime.kernels.dnn.geometry import Axis, Geometry

TILE = 4
_RUNS_PER_SUM = 96  # that the filter gradient adds up before it pays for sums across lanes
_GROUP_CELLS = 2**16  # of the padded images that it holds for that

_tier = Tier()


def suits(geometry: Geometry, x: Dense) -> bool:
    """Narrow outputs would leave most lanes idle."""
    saved = geometry.images * geometry.taps * geometry.stops * 2 * rates.CELL
    return type(x) is np.ndarray and geometry.across.stops > LANES // 2 and _tier.should_compile(saved)


def forward(geometry: Geometry, x: Dense, filters: Dense, bias: Dense) -> Dense:
    x, filters, bias = map(np.ascontiguousarray, (x, filters, bias))
    out = buffers.empty((geometry.images, geometry.output_cells))
    plan, taps, runs = _plan(geometry.channels, geometry.down, geometry.across)
    split = parallel.split(geometry.images * -(-len(runs) // TILE), _work(geometry), _padded_cells(geometry))
    padded = PerPart.zeros(split, _padded_cells(geometry) + LANES)
    _forward(split, plan, taps, runs, geometry.filters, x, filters, bias, padded, out)
    return out


def filter_gradient(geometry: Geometry, x: Dense, dout: Dense) -> Dense:
    x, dout = np.ascontiguousarray(x), np.ascontiguousarray(dout)
    plan, taps, runs = _plan(geometry.channels, geometry.down, geometry.across)
    group = max(1, min(_RUNS_PER_SUM // len(runs), _GROUP_CELLS // _padded_cells(geometry)))
    shape, buffered = (geometry.filters, geometry.taps), group * _padded_cells(geometry)
    split = parallel.split(geometry.images, _work(geometry), buffered + prod(shape))
    sums = PerPart.zeros(split, *shape)
    _filter_gradient(split, group, plan, taps, geometry.filters, x, dout, PerPart.zeros(split, buffered), sums)
    return sums.total().reshape(shape)


def _work(geometry: Geometry) -> float:
    return geometry.images * geometry.output_cells * (1 + geometry.taps / 32)


def _phase_cells(across: Axis) -> int:
    return -(-across.padded // across.stride)


def _padded_cells(geometry: Geometry) -> int:
    return geometry.channels * geometry.down.padded * geometry.across.stride * _phase_cells(geometry.across)


@lru_cache(maxsize=256)
def _plan(channels: int, down: Axis, across: Axis) -> tuple[Any, Any, Any]:
    """The sizes that the loops read; each tap's offset in the buffer; each run's source, target and length."""
    phase = _phase_cells(across)
    pitch = phase * across.stride
    channel, row, col = np.indices((channels, down.window, across.window), dtype=np.int64).reshape(3, -1)
    taps = (channel * down.padded + row) * pitch + col % across.stride * phase + col // across.stride
    row, run = np.indices((down.stops, -(-across.stops // LANES)), dtype=np.int64).reshape(2, -1)
    col = run * LANES
    lengths = np.minimum(LANES, across.stops - col)
    runs = np.column_stack([row * down.stride * pitch + col, row * across.stops + col, lengths])
    sizes = [channels, down.size, across.size, down.pad, across.pad, across.stride, phase]
    sizes += [down.stops, across.stops, down.stride * pitch, channels * down.padded * pitch, len(taps), len(runs)]
    return np.array(sizes, dtype=np.int64), taps, np.ascontiguousarray(runs)


def _input_sizes(plan: Array) -> Any:
    """Channels, height, width, the two pads, the stride across, and the cells of a row with one remainder."""
    return plan[0], plan[1], plan[2], plan[3], plan[4], plan[5], plan[6]


def _output_sizes(plan: Array) -> Any:
    """Height, width, the buffer's cells for each output row and for each image, taps and runs."""
    return plan[7], plan[8], plan[9], plan[10], plan[11], plan[12]


def _pad(plan: Array, x: Array, image: int, padded: Array, start: int) -> None:
    """The padding is never written, so it stays zero."""
    channels, height, width, pad_h, pad_w, stride, phase = _input_sizes(plan)
    for channel in range(channels):
        for row in range(height):
            source = ((image * channels + channel) * height + row) * width
            target = start + (channel * (height + 2 * pad_h) + pad_h + row) * stride * phase
            if stride == 1:
                for col in range(0, width, LANES):
                    store(padded, target + pad_w + col, load(x, source + col, width - col), width - col)
            else:
                for first in range(min(stride, width)):
                    at = target + (first + pad_w) % stride * phase + (first + pad_w) // stride
                    for col in range(first, width, stride):
                        padded[at] = x[source + col]
                        at += 1


def _four(value: Any) -> Any:
    return lanes(value), lanes(value), lanes(value), lanes(value)


def _store_runs(out: Array, start: int, runs: Array, chosen: Any, sums: Any) -> None:
    r0, r1, r2, r3 = chosen
    s0, s1, s2, s3 = sums
    for run, cells in ((r0, s0), (r1, s1), (r2, s2), (r3, s3)):
        store(out, start + runs[3 * run + 1], cells, runs[3 * run + 2])


@parallel_loop
def _forward(
    start: int, stop: int, plan: Array, taps: Array, runs: Array, count: int,
    x: Array, filters: Array, bias: Array, padded: Array, out: Array,
) -> None:  # fmt: skip
    """`start` and `stop` count tiles of runs through all images, so that threads can share one large image."""
    height, width, _, _, tap_count, run_count = _output_sizes(plan)
    tiles, plane = (run_count + TILE - 1) // TILE, height * width
    for image in range(start // tiles, (stop + tiles - 1) // tiles):
        _pad(plan, x, image, padded, 0)
        for number in range(max(0, start - image * tiles), min(tiles, stop - image * tiles)):
            r0, r1, r2, r3 = chosen = tile(number * TILE, run_count)
            sources = runs[3 * r0], runs[3 * r1], runs[3 * r2], runs[3 * r3]
            for k in range(0, count - TILE + 1, TILE):
                a0, a1, a2, a3 = _four(bias[k])
                b0, b1, b2, b3 = _four(bias[k + 1])
                c0, c1, c2, c3 = _four(bias[k + 2])
                d0, d1, d2, d3 = _four(bias[k + 3])
                for tap in range(tap_count):
                    cells = load_four(padded, taps[tap], sources, LANES)
                    a0, a1, a2, a3 = added((a0, a1, a2, a3), filters[k * tap_count + tap], cells)
                    b0, b1, b2, b3 = added((b0, b1, b2, b3), filters[(k + 1) * tap_count + tap], cells)
                    c0, c1, c2, c3 = added((c0, c1, c2, c3), filters[(k + 2) * tap_count + tap], cells)
                    d0, d1, d2, d3 = added((d0, d1, d2, d3), filters[(k + 3) * tap_count + tap], cells)
                target = (image * count + k) * plane
                _store_runs(out, target, runs, chosen, (a0, a1, a2, a3))
                _store_runs(out, target + plane, runs, chosen, (b0, b1, b2, b3))
                _store_runs(out, target + 2 * plane, runs, chosen, (c0, c1, c2, c3))
                _store_runs(out, target + 3 * plane, runs, chosen, (d0, d1, d2, d3))
            for k in range(count - count % TILE, count):
                a0, a1, a2, a3 = _four(bias[k])
                for tap in range(tap_count):
                    cells = load_four(padded, taps[tap], sources, LANES)
                    a0, a1, a2, a3 = added((a0, a1, a2, a3), filters[k * tap_count + tap], cells)
                _store_runs(out, (image * count + k) * plane, runs, chosen, (a0, a1, a2, a3))


def _add_sums(total: Array, k: int, count: int, tap: int, tap_count: int, sums: Any) -> None:
    s0, s1, s2, s3 = sums
    for offset, cells in ((0, s0), (1, s1), (2, s2), (3, s3)):
        if k < count and tap + offset < tap_count:
            total[k * tap_count + tap + offset] += lane_sum(cells)


@parallel_loop
def _filter_gradient(
    start: int, stop: int, group: int, plan: Array, taps: Array, count: int,
    x: Array, dout: Array, padded: Array, total: Array,
) -> None:  # fmt: skip
    height, width, row_step, image_step, tap_count, _ = _output_sizes(plan)
    plane = height * width
    for first in range(start, stop, group):
        members = min(group, stop - first)
        for member in range(members):
            _pad(plan, x, first + member, padded, member * image_step)
        for k in range(0, count, TILE):
            k0, k1, k2, k3 = tile(k, count)
            planes = k0 * plane, k1 * plane, k2 * plane, k3 * plane
            for tap in range(0, tap_count, TILE):
                t0, t1, t2, t3 = tile(tap, tap_count)
                sources = taps[t0], taps[t1], taps[t2], taps[t3]
                a0, a1, a2, a3 = _four(0.0)
                b0, b1, b2, b3 = _four(0.0)
                c0, c1, c2, c3 = _four(0.0)
                d0, d1, d2, d3 = _four(0.0)
                for col in range(0, width, LANES):
                    for member in range(members):
                        for row in range(height):
                            at = (first + member) * count * plane + row * width + col
                            g0, g1, g2, g3 = load_four(dout, at, planes, width - col)
                            cells = load_four(padded, member * image_step + row * row_step + col, sources, width - col)
                            a0, a1, a2, a3 = added((a0, a1, a2, a3), g0, cells)
                            b0, b1, b2, b3 = added((b0, b1, b2, b3), g1, cells)
                            c0, c1, c2, c3 = added((c0, c1, c2, c3), g2, cells)
                            d0, d1, d2, d3 = added((d0, d1, d2, d3), g3, cells)
                _add_sums(total, k, count, tap, tap_count, (a0, a1, a2, a3))
                _add_sums(total, k + 1, count, tap, tap_count, (b0, b1, b2, b3))
                _add_sums(total, k + 2, count, tap, tap_count, (c0, c1, c2, c3))
                _add_sums(total, k + 3, count, tap, tap_count, (d0, d1, d2, d3))
