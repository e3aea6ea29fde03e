"""Decides which calls Spark takes, and serves one run."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, TypeVar
from weakref import WeakSet

import numpy as np

from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import DMLError, UnavailableError
from dmlrun_runtime.core.extras import install_hint
from dmlrun_runtime.core.values import Value, is_sparse
from dmlrun_runtime.spark import bands, context, jobs
from dmlrun_runtime.spark.jobs import Jobs
from dmlrun_runtime.spark.settings import Sizes, broadcast_limit
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import SPARK, BackEnd, Call, Places, placed_in

T = TypeVar("T")

_REMEMBERED = 8  # values of the driver's, which a loop would otherwise send again in each iteration

_running: WeakSet[Spark] = WeakSet()
_taking_empty: set[object] = set()


def takes_empty(twin: T) -> T:
    """Marks a twin that may meet an operand with no cells beside one on Spark. Any other leaves that to CP."""
    _taking_empty.add(twin)
    return twin


class Spark(BackEnd):
    def __init__(self, places: Places) -> None:
        self.places = places
        self._sent: OrderedDict[Hashable, tuple[Value, Any]] = OrderedDict()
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
        if any(0 in value.shape for value in given) and not (is_placed and call.twin in _taking_empty):
            return NotImplemented
        if call.forced or not given or is_placed or any(bands.size_of(each) > broadcast_limit() for each in given):
            with jobs.lock:
                return call.run_twin()
        return NotImplemented

    def receive(self, inputs: Sequence[Value]) -> Sequence[Value]:
        from dmlrun_runtime.spark.moving import settled

        with jobs.lock:
            return [*map(settled, inputs)] if self.places.exec == "spark" else inputs

    def once(self, form: str, value: Value, send: Callable[[], T]) -> T:
        """`send()`, or what it gave for the same cells. These cannot change while they are held here."""
        is_dense = type(value) is np.ndarray
        key = form, (value.ctypes.data, value.shape, value.strides) if is_dense else id(value)
        if key not in self._sent:
            self._sent[key] = value, send()
        self._sent.move_to_end(key)
        if len(self._sent) > _REMEMBERED:
            self._sent.popitem(last=False)
        return self._sent[key][1]  # type: ignore[no-any-return]

    def deliver(self, outputs: tuple[Value, ...]) -> tuple[Value, ...]:
        from dmlrun_runtime.spark.dataframes import as_output

        return tuple(value if value is None else as_output(value, self.places.inputs) for value in outputs)

    def report(self) -> list[str]:
        done = jobs.totals - self._before
        counts = [f"Spark {name + ':':<13}{done[name]:>15,}" for name in ("jobs", "repeats", "shuffles", "checkpoints")]
        return counts + [f"Bytes {name + ':':<13}{done[name]:>15,}" for name in ("shuffled", "broadcast", "collected")]

    def close(self) -> None:
        self._sent.clear()
        with jobs.lock, suppress(DMLError):  # if Spark has failed, the run has said so already
            _running.discard(self)
            if not _running and Jobs.latest and Jobs.latest.spark is context.active():
                Jobs.latest.clear_shelves()


def start(places: Places) -> BackEnd:
    if find_spec("pyspark") is None:
        raise UnavailableError("running on Spark needs PySpark", install_hint("spark"))
    return Spark(places)


def current() -> Spark:
    back_end = session.current().places.start(SPARK)
    assert isinstance(back_end, Spark)
    return back_end


def running_jobs() -> Jobs:
    """Starts Spark, if nothing has yet."""
    return Jobs.running()


def is_small_vector(rows: int, cols: int) -> bool:
    return min(rows, cols) <= 1 and 8 * rows * cols <= Sizes.small
