"""Serves one run: chooses where each instruction runs, brings its inputs to the device, and makes room there."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from math import inf
from time import perf_counter
from typing import Any
from weakref import ref

import cupy
import numpy as np

from dmlrun_runtime import parallel, storage
from dmlrun_runtime.cell_op import CellOp
from dmlrun_runtime.errors import LimitError, TooLargeError
from dmlrun_runtime.gpu import aggregates, cells, costs, graphs, launching, residence
from dmlrun_runtime.gpu.arguments import (
    NOT_MATRICES,
    as_values,
    is_matrix,
    likeness,
    matrices_in,
    parameters_of,
)
from dmlrun_runtime.gpu.back_end import unavailable
from dmlrun_runtime.gpu.residence import LOCK, OnGpu
from dmlrun_runtime.gpu.tapes import Recording, Taped
from dmlrun_runtime.gpu.uploads import Uploads
from dmlrun_runtime.kernels import indexing, products
from dmlrun_runtime.placement import GPU, Call, Fusing, Places, Work, placed_in
from dmlrun_runtime.values import DMLList, Matrix, Value, describe

# How the driver, the runtime, cuBLAS, cuSOLVER and cuSPARSE say that memory is short, and then how the last three
# say it as they start, which each thread's first call makes them do.
_NO_ROOM = (
    *("OUT_OF_MEMORY", "cudaErrorMemoryAllocation", "ALLOC_FAILED"),
    *("STATUS_NOT_INITIALIZED", "CUSOLVER_STATUS_INTERNAL_ERROR"),
)
_NO_HEADERS = "Failed to find CUDA headers"  # CuPy looks for them at its first compilation
_FIRST_EVICTION = 1 / 8  # of what could go; it doubles until the work fits
_SHORTEST_COMPILATION = 1e-3  # seconds; CuPy does not say when it has compiled
_FEWEST_CELLS_FOR_A_LOOP = 2**13
_MOST_RECORDINGS = 256
_NUMBERS = frozenset({float, int, bool})
_VIEWS = frozenset({indexing.read, products.transpose})
_IN_LARGE_GROUP = ContextVar("in_large_group", default=False)


class Gpu(Fusing):
    home = GPU
    runs_before_small_passes = 1000  # they save launches, but each takes as long to compile as a large one

    def __init__(self, places: Places) -> None:
        self.moves: Counter[str] = Counter()
        self._forced = places.gpu == "force"
        self._wanted = bool(places.gpu)
        self._inputs = places.inputs
        self._gives_cupy = any(type(each) is OnGpu for each in placed_in(tuple(places.inputs)))
        self._ledger = costs.Ledger()
        self._uploads = Uploads()
        self._enqueuers: dict[Recording, Callable[..., None]] = {}
        self._too_large: set[object] = set()
        self._device, self._stream = cupy.cuda.Device(), residence.stream_for_any_thread()
        self.device = self._device.id
        self._thread = threading.get_ident()
        launching.restore_interrupts()

    def run(self, call: Call) -> Value:
        arguments = call.arguments
        if call.kernel in _VIEWS and (view := self._view(call)) is not None:
            return view
        matrices = matrices_in(arguments.values())
        for x in matrices:
            if 0 in x.shape:
                return NotImplemented
        is_forced = self._forced or call.forced or _IN_LARGE_GROUP.get()
        if not (is_forced or self._pays(call.instruction, costs.work_of(call, matrices), matrices)):
            return NotImplemented
        names, dense = parameters_of(call.twin)
        values = [arguments[name] for name in names]
        if not arguments.get("owned"):
            return self._computed(call.twin, values, dense)
        target = values[0]
        with LOCK:
            if type(target) is OnGpu and target.cells is None:
                self._computed(_itself, [target])
            values[names.index("owned")] = owned = type(target) is OnGpu and target.is_private()
            result = self._computed(call.twin, values, dense)
            if result is NotImplemented:
                self._uploads.forget(target)  # the CPU now writes to it
            elif owned and result is target:
                if target.host is not None:
                    target.host, target.lost = None, 0.0
                target.constant = None
            return result

    def _view(self, call: Call) -> Value | None:
        """Of a dense value. Where the host has a copy it is taken there, and `Uploads` finds it again on the device."""
        x, *rest = call.arguments.values()
        if type(x) is not OnGpu or x.is_sparse:
            return None
        with LOCK:
            if x.host is not None and not (self._forced or call.forced) and (x.cells is None or _is_batch(call)):
                return call.kernel(self._uploads.adopt(x), *rest)
            if x.cells is None or threading.get_ident() != self._thread:
                return None
            try:
                view = OnGpu(call.kernel(x.to_device(), *rest))
            except MemoryError:
                return None
            view.whole = x.whole or ref(x)
            return view

    def declined_cells(self, call: Call) -> float:
        matrices = matrices_in(call.arguments.values())
        if self._forced or call.forced or not matrices or any(type(x) is not np.ndarray for x in matrices):
            return -1
        if (work := costs.work_of(call, matrices)) is None:
            return inf if _is_batch(call) else -1
        return sum(x.size for x in matrices) if costs.gain(work) <= 0 else -1

    def takes(self, site: object, inputs: Sequence[Value], work: Work) -> bool:
        matrices = [x for x in inputs if type(x) not in _NUMBERS]
        if self._forced or _IN_LARGE_GROUP.get():
            return True
        return (self._wanted or OnGpu in map(type, matrices)) and self._pays(site, work, matrices)

    def run_whole(self, recorded: Taped, inputs: Sequence[Value]) -> list[Value] | None:
        values = []
        for x in inputs:
            if type(x) in _NUMBERS:
                values.append(float(x))
            elif (type(x) is OnGpu or is_matrix(x)) and 0 not in x.shape:
                values.append(x)
            else:
                return None
        results = self._computed(recorded, values, attempt=self._replayed)
        return None if results is NotImplemented else results

    def run_steps(self, function: Callable[..., Any], inputs: Sequence[Value], work: Work) -> Any:
        """The small parts of a large group stay here, as a fetch would make the program wait for the large ones."""
        token = _IN_LARGE_GROUP.set(costs.gain(work) > 0)
        try:
            return function(*inputs)
        finally:
            _IN_LARGE_GROUP.reset(token)

    def all_finite(self, x: OnGpu) -> bool:
        result = NotImplemented if x.host is not None else self._computed(aggregates.all_finite, [x])
        return storage.all_finite(x.to_local()) if result is NotImplemented else bool(result)

    def run_loop(self, run: Callable[..., Any], inputs: Sequence[Value]) -> Value:
        """None if it does not fit."""
        results = self._computed(run, [*inputs])
        return None if results is NotImplemented else results

    def may_take_loop(self, inputs: Sequence[Value]) -> bool:
        """A loop over small matrices on the host is not worth the tracing."""
        large = (
            type(x) is OnGpu or (self._wanted and is_matrix(x) and x.size >= _FEWEST_CELLS_FOR_A_LOOP)
            for x in inputs
            if x is not None
        )
        return self._forced or any(large)

    def takes_loop(self, seconds_gained: float, inputs: Sequence[Value]) -> bool:
        away = [x for x in inputs if type(x) is not float and not self._is_here(x)]
        return self._forced or seconds_gained > sum(map(residence.seconds_to_move, away))

    def _is_here(self, x: Value) -> bool:
        return x.cells is not None if type(x) is OnGpu else self._uploads.is_on_device(x)

    def is_worth_fetching(self, value: Value, seconds_lost: float) -> bool:
        return (
            not self._forced and type(value) is OnGpu and not value.is_sparse and value.is_worth_fetching(seconds_lost)
        )

    def fetch(self, value: OnGpu) -> Matrix:
        with LOCK:
            return self._uploads.adopt(value)

    def _pays(self, site: object, work: Work | None, matrices: list[Any]) -> bool:
        on_host, on_device = [], []
        for x in matrices:
            if not self._is_here(x):
                on_host.append(x)
            elif type(x) is OnGpu and x.host is None:
                on_device.append(x)
        if work is None:
            return not on_host
        gained = costs.gain(work)
        if not (on_host if gained > 0 else on_device):
            return gained > 0
        with LOCK:
            return self._ledger.prefers_gpu(site, gained, on_host, on_device)

    def _computed(
        self,
        function: Callable[..., Any],
        values: list[Value],
        dense: Sequence[int] = (),
        attempt: Callable[..., Value] | None = None,
    ) -> Value:
        """NotImplemented if it does not fit, even with every other value moved to the host."""
        if self._too_large and likeness(function, values) in self._too_large:
            return NotImplemented
        share, attempt = _FIRST_EVICTION, attempt or self._attempt
        with LOCK:
            while True:
                used: list[OnGpu] = []
                try:
                    if threading.get_ident() == self._thread:
                        return attempt(function, values, dense, used)
                    with self._device, self._stream:  # CuPy has a current one of each for every thread
                        return attempt(function, values, dense, used)
                except TooLargeError:
                    return NotImplemented
                except ImportError as error:  # CuPy loads cuBLAS and its kin at their first use
                    raise unavailable(error) from None
                except (MemoryError, RuntimeError) as error:
                    if _NO_HEADERS in str(error):
                        raise unavailable(error) from None
                    if not isinstance(error, MemoryError) and not any(sign in str(error) for sign in _NO_ROOM):
                        raise
                self._uploads.sweep()
                self._enqueuers.clear()
                could_evict = residence.evict(share, [*used, *matrices_in(values)])
                cupy.get_default_memory_pool().free_all_blocks()  # the libraries allocate outside the pool
                if not could_evict and share > _FIRST_EVICTION:
                    self._too_large.add(likeness(function, values))
                    return NotImplemented
                share *= 2

    def _attempt(
        self, function: Callable[..., Any], values: list[Value], dense: Sequence[int], used: list[OnGpu]
    ) -> Value:
        started = perf_counter()
        arguments = [value if type(value) in _NUMBERS else self._on_device(value, used) for value in values]
        for at in dense:
            arguments[at] = storage.dense(arguments[at])
        with parallel.alone():
            result = function(*arguments)
        if perf_counter() - started > _SHORTEST_COMPILATION:
            launching.restore_interrupts()
        return as_values(result, used)

    def _replayed(self, recorded: Taped, values: list[Value], _: object, used: list[OnGpu]) -> Value:
        arguments = [value if type(value) is float else self._on_device(value, used) for value in values]
        recording, words = recorded.bind(arguments)
        if recording is None:
            return None
        if (enqueue := self._enqueuers.get(recording)) is None:
            enqueue = graphs.Replayer(recording).enqueue if graphs.launches_saved(recording) > 0 else recording.enqueue
            if len(self._enqueuers) == _MOST_RECORDINGS:
                self._enqueuers.clear()
            self._enqueuers[recording] = enqueue
            launching.restore_interrupts()
        return [x if type(x) is float else OnGpu(x) for x in recording.run(arguments, words, enqueue)]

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
        used.append(self._uploads.add(value))
        return used[-1].to_device()

    def deliver(self, outputs: tuple[Value, ...]) -> tuple[Value, ...]:
        """A caller who gave a CuPy array gets every matrix as one, other than its own inputs from the host."""
        return tuple(map(self._shared, outputs)) if self._gives_cupy else outputs

    def _shared(self, value: Value) -> Value:
        if isinstance(value, DMLList):
            return DMLList(map(self._shared, value.items), value.names)
        if not is_matrix(value) or any(value is each for each in self._inputs):
            return value
        with LOCK:
            if (placed := self._computed(_itself, [value])) is NotImplemented:
                hint = "with no CuPy array among the inputs, the outputs stay on the host"
                raise LimitError(f"the GPU has no room for an output, {describe(value)}", hint)
            return OnGpu(placed.cells, is_shared=True)

    def report(self) -> list[str]:
        name = cupy.cuda.runtime.getDeviceProperties(self._device.id)["name"].decode()
        titles = {"up": "to the GPU", "down": "to the host", "evicted": "evicted for lack of room"}
        rows = (f"{self.moves[key]:9,} {self.moves[f'{key} bytes'] / 1e6:12,.3f}  {titles[key]}" for key in titles)
        return [f"{'Matrices':>9} {'MB':>12}  Moves, on {name}", *rows]

    def close(self) -> None:
        self._uploads.clear()
        self._enqueuers.clear()


def _is_batch(call: Call) -> bool:
    """Whether it takes whole rows, or else so little that moving it costs no more than a launch."""
    if call.kernel is not indexing.read:
        return False
    x, first_row, last_row, first_col, last_col, _ = call.arguments.values()
    return bool(
        last_col - first_col + 1 == x.shape[1] or (last_row - first_row + 1) * (last_col - first_col + 1) < 4096
    )


def _itself(x: Any) -> Any:
    return x
