"""The schedules of workers that keep their own rows, of which some have more than others."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dmlrun_runtime.kernels.paramserv import shares

_Measure = Callable[[Sequence[int]], int]


def _average(sizes: Sequence[int]) -> int:
    return sum(sizes) // len(sizes)


# The number of rows that each scheme gives every worker, by dropping or repeating some of its own.
SCHEMES: dict[str, _Measure | None] = {
    "KEEP_DATA_ON_WORKER": None,
    "DISJOINT_CONTIGUOUS": None,  # the sites' rows are such shares, so one script serves local data too
    "SHUFFLE": None,
    "REPLICATE_TO_MAX": max,
    "SUBSAMPLE_TO_MIN": min,
    "BALANCE_TO_AVG": _average,
}
# The number of rows whose batches make an epoch of every worker.
BALANCING: dict[str, _Measure | None] = {
    "NONE": None,
    "BASELINE": min,
    "CYCLE_MIN": min,
    "CYCLE_AVG": _average,
    "CYCLE_MAX": max,
    "SCALE_BATCH": _average,
}


class TrainingOptions(NamedTuple):
    """The arguments of paramserv that decide what a site's worker does, under the kernel's names."""

    upd: str
    agg: str
    epochs: int
    freq: str
    batchsize: int
    nbatches: int
    scheme: str
    runtime_balancing: str
    model_avg: bool

    def schedule(self, sizes: Sequence[int], at: int, seed: int) -> shares.Schedule:
        """Makes that of one of the workers, which hold `sizes` rows."""
        share: shares.Rows = range(rows := sizes[at])
        random = np.random.default_rng([seed, at])
        if self.scheme == "SHUFFLE":
            share = random.permutation(rows)
        elif resize := SCHEMES[self.scheme]:
            sizes = [wanted := resize(sizes)] * len(sizes)
            if wanted < rows:
                share = np.sort(random.permutation(rows)[:wanted])
            elif wanted > rows:  # no row comes again before all the others have, so a batch seldom has one twice
                share = np.append(share, np.resize(random.permutation(rows), wanted - rows))
        size, an_epoch = self.batchsize, None
        if measure := BALANCING[self.runtime_balancing]:
            an_epoch = -(-measure(sizes) // size)
            if self.runtime_balancing == "SCALE_BATCH":
                size = -(-len(share) // an_epoch)
        a_turn = shares.batches_a_turn(self.freq, self.nbatches)
        return shares.Schedule(share, size, a_turn, an_epoch, cycles=self.runtime_balancing != "BASELINE")
