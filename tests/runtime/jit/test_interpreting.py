"""A loop with no NumPy form runs as Python until compiling it pays, and gives the same."""

import numpy as np

from dmlrun_runtime.core.parallel import Split
from dmlrun_runtime.jit.loop import native
from dmlrun_runtime.jit.parallel_loop import PerPart, parallel_loop
from dmlrun_runtime.jit.primitives import LANES, fma, lane_sum, lanes, load, sqrt


@native
def _norm(x, count) -> float:
    total = lanes(0.0)
    for at in range(0, count, LANES):
        some = load(x, at, count - at)
        total = fma(some, some, total)
    return sqrt(lane_sum(total))


@parallel_loop
def _histogram(first, last, codes, sums):
    for at in range(first, last):
        sums[codes[at] % 4] += float(codes[at] * 3)


def test_lanes(either_tier):
    x = np.arange(12.0).reshape(3, 4)
    assert _norm.run(12, x, x.size) == np.sqrt((x**2).sum())


def test_parts_with_narrow_cells(either_tier):
    codes, split = np.arange(250, dtype=np.uint8), Split(250, 2, 4)
    sums = PerPart.zeros(split, 4)
    _histogram.run(250, split, codes, sums)
    assert sums.total().tolist() == np.bincount(codes % 4, 3.0 * codes).tolist()
