"""Runs work on the device for one run: it brings the inputs there, and makes room when there is none."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

import cupy

from dmlrun_runtime.core import parallel, storage
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.errors import TooLargeError
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.gpu import cells, launching, replaying, residence
from dmlrun_runtime.gpu.arguments import NOT_MATRICES, as_values, is_matrix, matrices_in, specialisation_key
from dmlrun_runtime.gpu.availability import unavailable
from dmlrun_runtime.gpu.recordings import Recording, Taped
from dmlrun_runtime.gpu.residence import LOCK, OnGpu
from dmlrun_runtime.gpu.uploads import Uploads

# How the driver, the runtime, cuBLAS, cuSOLVER and cuSPARSE say that memory is short, and then how the last three
# say it as they start, which each thread's first call makes them do.
_NO_ROOM = (
    *("OUT_OF_MEMORY", "cudaErrorMemoryAllocation", "ALLOC_FAILED"),
    *("STATUS_NOT_INITIALIZED", "CUSOLVER_STATUS_INTERNAL_ERROR"),
)
_NO_HEADERS = "Failed to find CUDA headers"  # CuPy looks for them at its first compilation
_FIRST_EVICTION = 1 / 8  # of what could go; it doubles until the work fits
_SHORTEST_COMPILATION = 1e-3  # seconds; CuPy does not say when it has compiled
_MOST_RECORDINGS = 256
NUMBERS = frozenset({float, int, bool})


class Executor:
    """Its calls give NotImplemented for work that does not fit, even with every other value moved to the host."""

    def __init__(self) -> None:
        self.uploads = Uploads()
        self.device, self._stream = cupy.cuda.Device(), residence.stream_for_any_thread()
        self._thread = threading.get_ident()
        self._enqueuers: dict[Recording, Callable[..., None]] = {}
        self._too_large: set[object] = set()
        launching.restore_interrupts()

    def is_own_thread(self) -> bool:
        """CuPy has a current device and stream for every thread, and on this one they are the run's."""
        return threading.get_ident() == self._thread

    def compute(
        self, function: Callable[..., Any], values: list[Value], dense: Sequence[int] = (), evicts: bool = True
    ) -> Value:
        """Calls it with the device's form of each matrix, which for the positions in `dense` is dense."""

        def attempt(used: list[OnGpu]) -> Value:
            started = perf_counter()
            arguments = [value if type(value) in NUMBERS else self._on_device(value, used) for value in values]
            for at in dense:
                arguments[at] = storage.dense(arguments[at])
            with parallel.alone():
                result = function(*arguments)
            if perf_counter() - started > _SHORTEST_COMPILATION:
                launching.restore_interrupts()
            return as_values(result, used)

        return self._with_room(attempt, function, values, evicts)

    def replay(self, taped: Taped, values: list[Value]) -> Value:
        """Runs recorded launches on floats and matrices. A recording that runs often may become a graph."""

        def attempt(used: list[OnGpu]) -> Value:
            arguments = [value if type(value) is float else self._on_device(value, used) for value in values]
            recording, words = taped.bind(arguments)
            if recording is None:
                return None
            enqueue = self._enqueuers.get(recording) or self._enqueuer_of(recording)
            return [x if type(x) is float else OnGpu(x) for x in recording.run(arguments, words, enqueue)]

        return self._with_room(attempt, taped, values, True)

    def _enqueuer_of(self, recording: Recording) -> Callable[..., None]:
        launching.restore_interrupts()
        if len(self._enqueuers) == _MOST_RECORDINGS:
            self._enqueuers.clear()
        enqueue = (
            replaying.Replayer(recording).enqueue if replaying.launches_saved(recording) > 0 else recording.enqueue
        )
        return self._enqueuers.setdefault(recording, enqueue)

    def _with_room(
        self, attempt: Callable[[list[OnGpu]], Value], function: object, values: list[Value], evicts: bool
    ) -> Value:
        if self._too_large and specialisation_key(function, values) in self._too_large:
            return NotImplemented
        share = _FIRST_EVICTION
        with LOCK:
            while True:
                used: list[OnGpu] = []
                try:
                    if self.is_own_thread():
                        return attempt(used)
                    with self.device, self._stream:
                        return attempt(used)
                except TooLargeError:
                    return NotImplemented
                except ImportError as error:  # CuPy loads cuBLAS and its kin at their first use
                    raise unavailable(error) from None
                except (MemoryError, RuntimeError) as error:
                    if _NO_HEADERS in str(error):
                        raise unavailable(error) from None
                    if not isinstance(error, MemoryError) and not any(sign in str(error) for sign in _NO_ROOM):
                        raise
                if not evicts:
                    return NotImplemented
                self.uploads.sweep()
                self._enqueuers.clear()
                could_evict = residence.evict(share, [*used, *matrices_in(values)])
                cupy.get_default_memory_pool().free_all_blocks()  # the libraries allocate outside the pool
                if not could_evict and share > _FIRST_EVICTION:
                    self._too_large.add(specialisation_key(function, values))
                    return NotImplemented
                share *= 2

    def _on_device(self, value: Value, used: list[OnGpu]) -> Any:
        if type(value) is OnGpu:
            used.append(value)
            return value.to_device()
        if type(value) in NOT_MATRICES:
            return cells.on_device(value) if type(value) is CellOp else value
        if type(value) is tuple:
            return tuple(self._on_device(item, used) for item in value)
        if not is_matrix(value):
            return value
        used.append(self.uploads.add(value))
        return used[-1].to_device()

    def close(self) -> None:
        self.uploads.clear()
        self._enqueuers.clear()
