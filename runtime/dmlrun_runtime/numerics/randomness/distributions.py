"""The streams of values that fill the blocks of a random matrix."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime.core.values import Dense
from dmlrun_runtime.numerics.randomness import lcg, normal, poisson
from dmlrun_runtime.numerics.randomness.grid import SeedGrid


class Distribution(NamedTuple):
    # Given the grid and the mean, a function that gives a row of the first `count` values for each block number.
    stream: Callable[[SeedGrid, float], Callable[[Any, int], Dense]]
    counter_based: bool = False


def _uniform(grid: SeedGrid, mean: float) -> Callable[[Any, int], Dense]:
    states = lcg.seeded(grid.seeds)
    return lambda blocks, count: lcg.doubles(states[blocks], count)


def _poisson(grid: SeedGrid, mean: float) -> Callable[[Any, int], Dense]:
    return lambda blocks, count: poisson.variates(grid.seeds[blocks], count, mean)


def _philox(grid: SeedGrid, draws: Callable[[Any], Any]) -> Callable[[Any, int], Dense]:
    """Philox4x64-10, keyed by the block's seed. The counter runs on through the blocks, each of which takes
    `draws` of its size."""
    from numpy.random import Philox

    steps = draws(grid.sizes()) // 4
    counters = np.cumsum(steps) - steps + grid.above * (draws(grid.sizes_above()) // 4).sum()
    keys = grid.seeds.view(np.uint64)

    def words(block: int, count: int) -> Any:
        before = (int(counters[block]) - 1) % 2**256  # NumPy counts before it draws
        return Philox(key=keys[[block, block]], counter=before).random_raw(count)

    return lambda blocks, count: np.stack([words(block, count) for block in blocks]).view(np.int64) * 2.0**-64 + 0.5


def _in_pairs(uniforms: Callable[[Any, int], Dense]) -> Callable[[Any, int], Dense]:
    def variates(blocks: Any, count: int) -> Dense:
        pairs = uniforms(blocks, count + count % 2)
        if count == 1:  # it may become a seed, so its last bit counts
            from dmlrun_runtime.numerics.randomness.seeding_normal import first_of_pairs

            return first_of_pairs(*pairs.T)[:, None]
        return normal.transform(pairs)[:, :count]

    return variates


UNIFORM = Distribution(_uniform)  # the only one that min and max apply to
NORMAL = Distribution(lambda grid, mean: _in_pairs(_uniform(grid, mean)))
POISSON = Distribution(_poisson)
BY_NAME = {
    "uniform": UNIFORM,
    "normal": NORMAL,
    "poisson": POISSON,
    "cb_uniform": Distribution(lambda grid, _: _philox(grid, lambda size: size), counter_based=True),
    "cb_normal": Distribution(
        lambda grid, _: _in_pairs(_philox(grid, lambda size: (size + 1) & ~1)), counter_based=True
    ),
}
