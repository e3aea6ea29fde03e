"""The disk as the back end of one run."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.banded.back_end import BandedBackEnd
from dmlrun_runtime.banded.graph import Blocked, BlockedMatrix
from dmlrun_runtime.banded.operators import looks_sparse, node_of, require_room
from dmlrun_runtime.core import storage
from dmlrun_runtime.disk import threads
from dmlrun_runtime.disk.scratch import ScratchFile
from dmlrun_runtime.disk.threads import Threads
from dmlrun_runtime.state.placement import DISK, BackEnd, Places


class Disk(BandedBackEnd):
    home = DISK
    runner = Threads

    def __init__(self, places: Places) -> None:
        super().__init__(places)
        self._before = threads.totals.copy()

    @staticmethod
    def to_python(x: Blocked) -> Any:
        """A dense matrix becomes a read-only array that maps a scratch file. The file goes with the array."""
        if not isinstance(x, BlockedMatrix) or looks_sparse(x):
            return None
        require_room(8.0 * x.size)
        file, final = ScratchFile(), node_of(lambda span, band: storage.dense(band).ravel().view(np.uint8), [x], 0)
        for cells in Threads.running().streamed(final):
            file.append([cells])
        stored = np.frombuffer(file.view((0, 8 * x.size))).reshape(-1, x.width)
        return stored.T if x.flipped else stored

    def report(self) -> list[str]:
        done = threads.totals - self._before
        return [f"Disk {name + ':':<14}{done[name]:>15,}" for name in ("passes", "shuffles")]


def start(places: Places) -> BackEnd:
    return Disk(places)
