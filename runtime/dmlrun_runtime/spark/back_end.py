"""Spark as the back end of one run. DataFrames load on first use, as they need Arrow."""

from __future__ import annotations

from contextlib import suppress
from importlib.util import find_spec
from typing import Any
from weakref import WeakSet

from dmlrun_runtime.banded.back_end import BandedBackEnd
from dmlrun_runtime.banded.graph import Blocked
from dmlrun_runtime.banded.runner import lock
from dmlrun_runtime.core.errors import DMLError, UnavailableError
from dmlrun_runtime.core.extras import install_hint
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.spark import context, jobs
from dmlrun_runtime.spark.jobs import Jobs
from dmlrun_runtime.state.placement import SPARK, BackEnd, Places

_running: WeakSet[Spark] = WeakSet()


class Spark(BandedBackEnd):
    home = SPARK
    runner = Jobs

    def __init__(self, places: Places) -> None:
        super().__init__(places)
        self._before = jobs.totals.copy()
        _running.add(self)

    @classmethod
    def from_python(cls, name: str, dataframe: Any) -> Value:
        from dmlrun_runtime.spark.dataframes import from_dataframe

        with cls.working():
            return from_dataframe(name, dataframe)

    @classmethod
    def to_python(cls, x: Blocked) -> Any:
        from dmlrun_runtime.spark.dataframes import to_dataframe

        with cls.working():
            return to_dataframe(x)

    def deliver(self, outputs: tuple[Value, ...]) -> tuple[Value, ...]:
        from dmlrun_runtime.spark.dataframes import as_output

        with self.working():
            return tuple(value if value is None else as_output(value, self.places.inputs) for value in outputs)

    def report(self) -> list[str]:
        done = jobs.totals - self._before
        counts = [f"Spark {name + ':':<13}{done[name]:>15,}" for name in ("jobs", "repeats", "shuffles", "checkpoints")]
        return counts + [f"Bytes {name + ':':<13}{done[name]:>15,}" for name in ("shuffled", "broadcast", "collected")]

    def close(self) -> None:
        super().close()
        with lock, suppress(DMLError):  # if Spark has failed, the run has said so already
            _running.discard(self)
            if not _running and Jobs.latest and Jobs.latest.spark is context.active():
                Jobs.latest.clear_spills()


def start(places: Places) -> BackEnd:
    if find_spec("pyspark") is None:
        raise UnavailableError("running on Spark needs PySpark", install_hint("spark"))
    return Spark(places)
