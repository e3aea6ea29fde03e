"""Serves one run: chooses where each instruction, group and loop runs, and where its outputs end up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from math import inf
from typing import Any
from weakref import ref

import cupy
import numpy as np

from dmlrun_runtime.core import rates
from dmlrun_runtime.core.errors import LimitError
from dmlrun_runtime.core.values import DMLList, Matrix, Value, describe
from dmlrun_runtime.gpu import aggregates, costs, residence
from dmlrun_runtime.gpu.arguments import is_matrix, matrices_in, parameters_of
from dmlrun_runtime.gpu.executing import NUMBERS, Executor
from dmlrun_runtime.gpu.recordings import Taped
from dmlrun_runtime.gpu.residence import LOCK, OnGpu
from dmlrun_runtime.gpu.work import range_view, view
from dmlrun_runtime.numerics.finite import all_finite
from dmlrun_runtime.state.placement import GPU, Call, Fusing, Places, Work, placed_in

_FEWEST_CELLS_FOR_A_LOOP = 2**13
_SMALL_RANGE = 2**12  # cells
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
        self._executor = Executor()
        self._uploads, self.device = self._executor.uploads, self._executor.device.id

    def run(self, call: Call) -> Value:
        arguments = call.arguments
        if call.estimate in (view, range_view) and (result := self._view(call)) is not None:
            return result
        matrices = matrices_in(arguments.values())
        for x in matrices:
            if 0 in x.shape:
                return NotImplemented
        is_forced = self._forced or call.forced or _IN_LARGE_GROUP.get()
        if not (is_forced or self._prefers_gpu(call.instruction, costs.work_of(call, matrices), matrices)):
            return NotImplemented
        names, dense = parameters_of(call.twin)
        values = [arguments[name] for name in names]
        if not arguments.get("owned"):
            return self._executor.compute(call.twin, values, dense)
        target = values[0]
        with LOCK:
            if type(target) is OnGpu and target.cells is None:
                self._executor.compute(_itself, [target])
            values[names.index("owned")] = owned = type(target) is OnGpu and target.is_private()
            result = self._executor.compute(call.twin, values, dense)
            if owned and result is target:
                if target.host is not None:
                    target.host, target.lost = None, 0.0
                target.constant = None
            return result

    def _view(self, call: Call) -> Value | None:
        """Takes a view, or gives None. It is taken on the host if the cells are there, as `Uploads` can find it."""
        x, *rest = call.arguments.values()
        if type(x) is np.ndarray and not (self._forced or call.forced) and (x.size < _SMALL_RANGE or _is_batch(call)):
            return NotImplemented
        if type(x) is not OnGpu or x.is_sparse:
            return None
        with LOCK:
            if x.host is not None and not (self._forced or call.forced) and (x.cells is None or _is_batch(call)):
                return call.kernel(self._uploads.adopt(x), *rest)
            if x.cells is None or not self._executor.is_own_thread():
                return None
            try:
                part = OnGpu(call.kernel(x.to_device(), *rest))
            except MemoryError:
                return None
            part.parent = x.parent or ref(x)
            return part

    def declined_cells(self, call: Call) -> float:
        matrices = matrices_in(call.arguments.values())
        if self._forced or call.forced or not matrices or any(type(x) is not np.ndarray for x in matrices):
            return -1
        if (work := costs.work_of(call, matrices)) is None:
            return inf if _is_batch(call) else _SMALL_RANGE - 1
        return sum(x.size for x in matrices) if costs.gain(work) <= 0 else -1

    def takes(self, site: object, inputs: Sequence[Value], work: Work) -> bool:
        matrices = [x for x in inputs if type(x) not in NUMBERS]
        if self._forced or _IN_LARGE_GROUP.get():
            return True
        return (self._wanted or OnGpu in map(type, matrices)) and self._prefers_gpu(site, work, matrices)

    def run_recorded(self, recorded: Taped, inputs: Sequence[Value]) -> list[Value] | None:
        values = []
        for x in inputs:
            if type(x) in NUMBERS:
                values.append(float(x))
            elif (type(x) is OnGpu or is_matrix(x)) and 0 not in x.shape:
                values.append(x)
            else:
                return None
        results = self._executor.replay(recorded, values)
        return None if results is NotImplemented else results

    def run_steps(self, function: Callable[..., Any], inputs: Sequence[Value], work: Work) -> Any:
        """The small parts of a large group stay here, as a fetch would make the program wait for the large ones."""
        token = _IN_LARGE_GROUP.set(costs.gain(work) > 0)
        try:
            return function(*inputs)
        finally:
            _IN_LARGE_GROUP.reset(token)

    def all_finite(self, x: OnGpu) -> bool:
        result = NotImplemented if x.host is not None else self._executor.compute(aggregates.all_finite, [x])
        return all_finite(x.to_local()) if result is NotImplemented else bool(result)

    def run_loop(self, run: Callable[..., Any], inputs: Sequence[Value]) -> Value:
        """Gives None if the loop does not fit. Nothing is evicted for it, as its steps may still fit one by one."""
        results = self._executor.compute(run, [*inputs], evicts=False)
        return None if results is NotImplemented else results

    def may_take_loop(self, inputs: Sequence[Value]) -> bool:
        """A loop over small matrices on the host is not worth the tracing."""
        large = (
            type(x) is OnGpu or (self._wanted and is_matrix(x) and x.size >= _FEWEST_CELLS_FOR_A_LOOP)
            for x in inputs
            if x is not None
        )
        return self._forced or any(large)

    def takes_loop(self, seconds_gained: float, inputs: Sequence[Value], iterations: int) -> bool:
        """Decides where a loop runs. If the CPU is better, what the loop would fetch in pieces comes at once."""
        away = [x for x in inputs if x is not None and type(x) is not float and not self._is_here(x)]
        if self._forced or seconds_gained > sum(map(residence.seconds_to_move, away)):
            return True
        for x in inputs if seconds_gained < 0 else ():
            if self.is_worth_fetching(x, min(-seconds_gained, iterations * rates.GPU_COPY)):
                self.fetch(x)
        return False

    def _is_here(self, x: Value) -> bool:
        return x.cells is not None if type(x) is OnGpu else self._uploads.is_on_device(x)

    def is_worth_fetching(self, value: Value, seconds_lost: float) -> bool:
        return (
            not self._forced and type(value) is OnGpu and not value.is_sparse and value.is_worth_fetching(seconds_lost)
        )

    def fetch(self, value: OnGpu) -> Matrix:
        with LOCK:
            return self._uploads.adopt(value)

    def _prefers_gpu(self, site: object, work: Work | None, matrices: list[Any]) -> bool:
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

    def deliver(self, outputs: tuple[Value, ...]) -> tuple[Value, ...]:
        """A caller who gave a CuPy array gets every matrix as one, other than its own inputs from the host."""
        return tuple(map(self._shared, outputs)) if self._gives_cupy else outputs

    def _shared(self, value: Value) -> Value:
        if isinstance(value, DMLList):
            return DMLList(map(self._shared, value.items), value.names)
        if not is_matrix(value) or any(value is each for each in self._inputs):
            return value
        with LOCK:
            if (placed := self._executor.compute(_itself, [value])) is NotImplemented:
                hint = "with no CuPy array among the inputs, the outputs stay on the host"
                raise LimitError(f"the GPU has no room for an output, {describe(value)}", hint)
            return OnGpu(placed.cells, is_shared=True)

    def report(self) -> list[str]:
        name = cupy.cuda.runtime.getDeviceProperties(self.device)["name"].decode()
        titles = {"up": "to the GPU", "down": "to the host", "evicted": "evicted for lack of room"}
        rows = (f"{self.moves[key]:9,} {self.moves[f'{key} bytes'] / 1e6:12,.3f}  {titles[key]}" for key in titles)
        return [f"{'Matrices':>9} {'MB':>12}  Moves, on {name}", *rows]

    def close(self) -> None:
        self._executor.close()


def _is_batch(call: Call) -> bool:
    """Whether it takes whole rows, or else so little that moving it costs no more than a launch."""
    if call.estimate is not range_view:
        return False
    x, first_row, last_row, first_col, last_col, _ = call.arguments.values()
    rows, cols = last_row - first_row + 1, last_col - first_col + 1
    return bool(cols == x.shape[1] or rows * cols < _SMALL_RANGE)


def _itself(x: Any) -> Any:
    return x
