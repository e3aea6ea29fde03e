"""The disk as the back end of one run."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.banded.back_end import BandedBackEnd
from dmlrun_runtime.banded.graph import Blocked, BlockedFrame, BlockedMatrix
from dmlrun_runtime.banded.operators import looks_sparse
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.disk import exchange, threads
from dmlrun_runtime.disk.threads import Threads
from dmlrun_runtime.state.placement import DISK, BackEnd, Places


class Disk(BandedBackEnd):
    home = DISK
    runner = Threads

    def __init__(self, places: Places) -> None:
        super().__init__(places)
        self._before = threads.totals.copy()

    @classmethod
    def from_python(cls, name: str, value: Any) -> Value:
        """Takes a `numpy.memmap` or an Arrow dataset."""
        with cls.working():
            return (exchange.from_memmap if isinstance(value, np.memmap) else exchange.from_dataset)(name, value)

    @staticmethod
    def to_python(x: Blocked) -> Any:
        """The result maps scratch files, which go with it."""
        if isinstance(x, BlockedFrame):
            return exchange.to_dataframe(x)
        assert isinstance(x, BlockedMatrix)
        return exchange.to_sparse(x) if looks_sparse(x) else exchange.to_dense(x)

    def report(self) -> list[str]:
        done = threads.totals - self._before
        return [f"Disk {name + ':':<14}{done[name]:>15,}" for name in ("passes", "shuffles")]


def start(places: Places) -> BackEnd:
    return Disk(places)
