"""Sorts the rows of a dense matrix whose keys fit in memory, with one reading of it and one writing.

Each run of a few bands is written in the order of its keys. A band of the result then takes its rows from one
stretch of each run, and the next band goes on from there, so the file is never read at random.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from dmlrun_runtime.banded.files.in_place import in_file
from dmlrun_runtime.banded.graph import BlockedMatrix
from dmlrun_runtime.banded.operators import looks_sparse, node_of, require_room
from dmlrun_runtime.banded.runner import current_runner
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.disk.scratch import ScratchFile
from dmlrun_runtime.numerics.ordering import stable_order

_BANDS_PER_RUN = 12
_WORDS_BESIDE_KEYS = 4  # for each row: its place in the file, and the temporaries of the sort


def ordered_by_runs(x: BlockedMatrix, columns: list[int], decreasing: bool, indexes: bool) -> Value:
    """Gives None for a matrix that needs a shuffle, or is too small to need a file."""
    rows, cols = x.shape
    keys_fit = 8 * rows * (len(columns) + _WORDS_BESIDE_KEYS) <= memory.capacity() / 2
    if not keys_fit or x.node.size <= Sizes.small or (looks_sparse(x) and not indexes):
        return None
    keys = np.empty((len(columns), rows))

    def with_keys_kept(span: slice, band: Any) -> tuple[slice, Any]:
        keys[:, span] = storage.dense(band[:, columns]).T
        return span, band

    final = node_of(with_keys_kept, [x], 0)
    if indexes:
        current_runner().run(final, lambda results: [None for _ in results])
        return stable_order(*keys, decreasing=decreasing).reshape(-1, 1) + 1.0

    require_room(8.0 * x.size)
    file, places = ScratchFile(), np.empty(rows, np.int64)

    def write_runs(results: Iterator[tuple[slice, Any]]) -> list[None]:
        while batch := [*islice(results, _BANDS_PER_RUN)]:
            own = slice(batch[0][0].start, batch[-1][0].stop)
            run = np.empty((own.stop - own.start, cols))
            places[own][stable_order(*keys[:, own], decreasing=decreasing)] = np.arange(len(run))
            for span, band in batch:
                run[places[span]] = storage.dense(band)
            places[own] += file.append([run.ravel().view(np.uint8)])[0] // (8 * cols)
            del run, batch
        return []

    current_runner().run(final, write_runs)
    sources = file.get(file.put(places[stable_order(*keys, decreasing=decreasing)]))
    stored = np.frombuffer(file.view((0, 8 * x.size))).reshape(rows, cols)
    file.seal()
    return in_file(lambda span: stored.take(sources[span], axis=0), rows, cols, 8.0 * cols)
