"""Serves one run: chooses where each instruction runs, brings its inputs to the device, and makes room there."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from time import perf_counter
from typing import Any

import cupy

from dmlrun_runtime import parallel, storage
from dmlrun_runtime.cell_op import CellOp
from dmlrun_runtime.errors import LimitError, TooLargeError
from dmlrun_runtime.gpu import cells, costs, launching, residence
from dmlrun_runtime.gpu.arguments import (
    NOT_MATRICES,
    as_values,
    is_dense_with_cells,
    is_matrix,
    likeness,
    matrices_in,
    parameters_of,
)
from dmlrun_runtime.gpu.back_end import unavailable
from dmlrun_runtime.gpu.passes import Pass
from dmlrun_runtime.gpu.residence import LOCK, OnGpu
from dmlrun_runtime.placement import GPU, Call, Fusing, Places, placed_in
from dmlrun_runtime.values import Composite, DMLList, Value, describe

# How the driver, the runtime, cuBLAS, cuSOLVER and cuSPARSE say that memory is short, and then how the last three
# say it as they start, which each thread's first call makes them do.
_NO_ROOM = (
    *("OUT_OF_MEMORY", "cudaErrorMemoryAllocation", "ALLOC_FAILED"),
    *("STATUS_NOT_INITIALIZED", "CUSOLVER_STATUS_INTERNAL_ERROR"),
)
_NO_HEADERS = "Failed to find CUDA headers"  # CuPy looks for them at its first compilation
_FIRST_EVICTION = 1 / 8  # of what could go; it doubles until the work fits
_SHORTEST_COMPILATION = 1e-3  # seconds; CuPy does not say when it has compiled
_NUMBERS = frozenset({float, int, bool})
_IN_LARGE_GROUP = ContextVar("in_large_group", default=False)


class Gpu(Fusing):
    home = GPU
    runs_before_small_passes = 16  # they save launches, but each takes as long to compile as a large one

    def __init__(self, places: Places) -> None:
        self.moves: Counter[str] = Counter()
        self._forced = places.gpu == "force"
        self._wanted = bool(places.gpu)
        self._inputs = places.inputs
        self._gives_cupy = any(type(each) is OnGpu for each in placed_in(tuple(places.inputs)))
        self._ledger = costs.Ledger()
        self._uploads = residence.Uploads()
        self._too_large: set[object] = set()
        self._device, self._stream = cupy.cuda.Device(), residence.stream_for_any_thread()
        self._thread = threading.get_ident()
        launching.restore_interrupts()

    def run(self, call: Call) -> Value:
        arguments = call.arguments
        matrices = matrices_in(arguments.values())
        for x in matrices:
            if 0 in x.shape:
                return NotImplemented
        is_forced = self._forced or call.forced or _IN_LARGE_GROUP.get()
        if not (is_forced or self._pays(call.instruction, costs.seconds_on_cpu(call, matrices), matrices)):
            return NotImplemented
        names, dense = parameters_of(call.twin)
        values = [arguments[name] for name in names]
        if "owned" not in names:
            return self._computed(call.twin, values, dense)
        target = values[0]
        with LOCK:
            values[names.index("owned")] = owned = arguments["owned"] and type(target) is OnGpu and target.is_private()
            result = self._computed(call.twin, values, dense)
            if owned and result is target and target.host is not None:
                target.host, target.lost = None, 0.0
            return result

    def takes_group(self, group: object, inputs: Sequence[Value], parts: int) -> bool:
        matrices = matrices_in(inputs)
        if any(isinstance(x, Composite) and type(x) is not OnGpu for x in inputs):
            return False
        if not (self._wanted or any(type(x) is OnGpu for x in matrices)):
            return False
        return self._forced or self._pays(group, costs.seconds_of_group(matrices, parts), matrices)

    def run_group(self, function: Callable[..., Any], inputs: Sequence[Value], parts: int) -> Any:
        """The small parts of a large group stay here, as a fetch would make the program wait for the large ones."""
        token = _IN_LARGE_GROUP.set(self._forced or costs.gain(costs.seconds_of_group(matrices_in(inputs), parts)) > 0)
        try:
            return function(*inputs)
        finally:
            _IN_LARGE_GROUP.reset(token)

    def run_pass(self, fused: Pass, inputs: Sequence[Value], parts: int) -> list[Value] | None:
        """For a group that it has taken, so only a pass too small to gain anything is weighed again."""
        matrices = [x for x in inputs if type(x) not in _NUMBERS]
        if not all(map(is_dense_with_cells, matrices)):
            return None
        if not (_IN_LARGE_GROUP.get() or self._pays(fused, costs.seconds_of_group(matrices, parts), matrices)):
            return None
        results = self._computed(fused, [float(x) if type(x) in _NUMBERS else x for x in inputs])
        return None if results is NotImplemented else results

    def all_finite(self, x: OnGpu) -> bool:
        result = NotImplemented if x.host is not None else self._computed(storage.all_finite, [x])
        return storage.all_finite(x.to_local()) if result is NotImplemented else bool(result)

    def _pays(self, work: object, seconds: float | None, matrices: list[Any]) -> bool:
        on_host, on_device = [], []
        with LOCK:
            for x in matrices:
                held = x if type(x) is OnGpu else self._uploads.find(x)
                if held is None or held.cells is None:
                    on_host.append(x)
                elif held.host is None:
                    on_device.append(held)
            if seconds is None:
                return not on_host
            return self._ledger.prefers_gpu(work, costs.gain(seconds), on_host, on_device)

    def _computed(self, function: Callable[..., Any], values: list[Value], dense: Sequence[int] = ()) -> Value:
        """NotImplemented if it does not fit, even with every other value moved to the host."""
        if self._too_large and likeness(function, values) in self._too_large:
            return NotImplemented
        share = _FIRST_EVICTION
        with LOCK:
            while True:
                used: list[OnGpu] = []
                try:
                    if threading.get_ident() == self._thread:
                        return self._attempt(function, values, dense, used)
                    with self._device, self._stream:  # CuPy has a current one of each for every thread
                        return self._attempt(function, values, dense, used)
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


def _itself(x: Any) -> Any:
    return x
