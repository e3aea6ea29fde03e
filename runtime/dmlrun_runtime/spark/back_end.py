"""Decides which calls Spark takes, and serves one run."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from weakref import WeakSet

import numpy as np

from dmlrun_runtime.banded import bands, moving
from dmlrun_runtime.banded.driver import TAKING_EMPTY, Driver
from dmlrun_runtime.banded.graph import Blocked
from dmlrun_runtime.banded.runner import Runner, lock
from dmlrun_runtime.banded.sizes import broadcast_limit
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import DMLError, UnavailableError
from dmlrun_runtime.core.extras import install_hint
from dmlrun_runtime.core.values import Value, is_sparse
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.spark import context, jobs
from dmlrun_runtime.spark.jobs import Jobs
from dmlrun_runtime.state.placement import BackEnd, Call, Places, placed_in

_running: WeakSet[Spark] = WeakSet()


class Spark(Driver):
    def __init__(self, places: Places) -> None:
        super().__init__()
        self.places = places
        self._before = jobs.totals.copy()
        _running.add(self)

    def run(self, call: Call) -> Value:
        """It leaves calls on the driver's modest values to CP, so a model that has come back is updated with no job."""
        given = [
            value
            for each in call.arguments.values()
            for value in (each if type(each) is tuple else (each,))
            if type(value) is np.ndarray or is_sparse(value) or getattr(value, "kind", 0) & (kinds.BLOCK | kinds.FRAME)
        ]
        is_placed = any(placed_in((*given,)))
        if any(0 in value.shape for value in given) and not (is_placed and call.twin in TAKING_EMPTY):
            return NotImplemented
        if call.forced or not given or is_placed or any(bands.size_of(each) > broadcast_limit() for each in given):
            with lock:
                return call.run_twin()
        return NotImplemented

    def receive(self, inputs: Sequence[Value]) -> Sequence[Value]:
        with lock:
            return [*map(moving.settled, inputs)] if self.places.exec == "spark" else inputs

    def deliver(self, outputs: tuple[Value, ...]) -> tuple[Value, ...]:
        from dmlrun_runtime.spark.dataframes import as_output

        return tuple(value if value is None else as_output(value, self.places.inputs) for value in outputs)

    def report(self) -> list[str]:
        done = jobs.totals - self._before
        counts = [f"Spark {name + ':':<13}{done[name]:>15,}" for name in ("jobs", "repeats", "shuffles", "checkpoints")]
        return counts + [f"Bytes {name + ':':<13}{done[name]:>15,}" for name in ("shuffled", "broadcast", "collected")]

    def close(self) -> None:
        self._sent.clear()
        with lock, suppress(DMLError):  # if Spark has failed, the run has said so already
            _running.discard(self)
            if not _running and Jobs.latest and Jobs.latest.spark is context.active():
                Jobs.latest.clear_spills()


class _Exports:
    """Takes a value out of Spark. DataFrames and file formats load on first use, as they need Arrow."""

    fetch = staticmethod(moving.fetched)
    fits_the_driver = staticmethod(moving.fits_the_driver)

    def to_dataframe(self, x: Blocked) -> Any:
        from dmlrun_runtime.spark.dataframes import to_dataframe

        return to_dataframe(x)

    def write(self, x: Blocked, path: Path, target: Path, options: Metadata) -> Metadata | None:
        from dmlrun_runtime.banded.files.writing import write_parts

        return write_parts(x, path, target, options)


def start(places: Places) -> BackEnd:
    if find_spec("pyspark") is None:
        raise UnavailableError("running on Spark needs PySpark", install_hint("spark"))
    Runner.chosen, Blocked.exports = Jobs, _Exports()
    return Spark(places)
