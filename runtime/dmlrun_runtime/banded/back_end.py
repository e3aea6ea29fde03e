"""Decides which calls run on bands, for a back end with any runner."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from inspect import unwrap
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from dmlrun_runtime.banded import bands, moving
from dmlrun_runtime.banded.driver import TAKING_EMPTY, Driver
from dmlrun_runtime.banded.graph import Blocked
from dmlrun_runtime.banded.runner import Runner, lock
from dmlrun_runtime.banded.sizes import broadcast_limit
from dmlrun_runtime.banded.working import at_work
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.values import Value, is_sparse
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.state.placement import Call, Places, local, placed_in


class BandedBackEnd(Driver):
    """A subclass names its runner, and says what a Python caller gets for a value that does not fit in memory."""

    home: ClassVar[str]
    runner: ClassVar[type[Runner]]
    to_python: Callable[[Blocked], Any]
    fetch = staticmethod(moving.fetched)
    fits_the_driver = staticmethod(moving.fits_the_driver)

    def __init__(self, places: Places) -> None:
        super().__init__()
        self.places = places

    @classmethod
    @contextmanager
    def working(cls) -> Iterator[None]:
        """Operators that are called here make values of this back end, and use its runner."""
        token = at_work.set(cls)
        try:
            with lock:
                yield
        finally:
            at_work.reset(token)

    def run(self, call: Call) -> Value:
        """It leaves calls on the driver's modest values to CP, so a model that has come back is updated with no job."""
        given = [
            value
            for each in call.arguments.values()
            for value in (each if type(each) is tuple else (each,))
            if type(value) is np.ndarray or is_sparse(value) or getattr(value, "kind", 0) & (kinds.BLOCK | kinds.FRAME)
        ]
        is_placed = any(placed_in((*given,)))
        if any(0 in value.shape for value in given) and not (is_placed and unwrap(call.twin) in TAKING_EMPTY):
            return NotImplemented
        if call.forced or not given or is_placed or any(bands.size_of(each) > broadcast_limit() for each in given):
            with self.working():
                return call.run_twin()
        return NotImplemented

    def receive(self, inputs: Sequence[Value]) -> Sequence[Value]:
        """An input that another back end reads in place comes here too, if this one is preferred."""
        if self.home not in self.places.preferred:
            return inputs
        with self.working():
            return [moving.settled(local(x) if self._is_lent_elsewhere(x) else x) for x in inputs]

    def _is_lent_elsewhere(self, x: Value) -> bool:
        return isinstance(x, Blocked) and x.home != self.home and x.node.is_in_file and x.node.local is not None

    @staticmethod
    def write(x: Blocked, path: Path, target: Path, options: Metadata) -> Metadata | None:
        from dmlrun_runtime.banded.files.writing import write_parts  # which loads Arrow

        return write_parts(x, path, target, options)
