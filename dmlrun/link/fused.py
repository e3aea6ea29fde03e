"""A `spoof` instruction at run time: it chooses a plan for the shapes that it meets."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from dmlrun import plan
from dmlrun.compiler.graph import Group
from dmlrun_runtime import kinds, session
from dmlrun_runtime.convert import to_matrix
from dmlrun_runtime.native.loop import Tier
from dmlrun_runtime.placement import GPU, Placed
from dmlrun_runtime.storage import all_finite
from dmlrun_runtime.values import Value, is_sparse, kind_of

LEAST_CELLS = 4096  # of all its inputs, below which a pass costs more than it saves
_GPU_RUNS_BEFORE_SMALL_PASSES = 16  # they save launches, but each takes as long to compile as a large one
_EXACT_UP_TO = 32  # larger sizes that are of one order, and equal in the same places, share a plan


class FusedOperator:
    def __init__(self, group: Group, link: Callable[[plan.Function], Callable[..., Any]]) -> None:
        self._group = group
        self._link = link
        self._by_likeness: dict[object, _Choice] = {}
        self._gpu_runs = 0
        self._by_shapes = lru_cache(maxsize=32)(self._choose)

    def __call__(self, *inputs: Value) -> tuple[Value, ...] | None:
        """The outputs, or None if the unfused instructions should run."""
        gpu: Any = session.current().places.started.get(GPU)
        on_gpu = gpu is not None and gpu.takes_group(self, inputs, len(self._group.parts))
        shapes: list[tuple[int, int, bool] | None] = []
        for value in inputs:
            if type(value) is np.ndarray:
                shapes.append((*value.shape, False))  # type: ignore[arg-type]
            elif on_gpu and _is_on_gpu(value):
                shapes.append((*value.shape, value.is_sparse))
            elif kind_of(value) & kinds.NUMBER:
                shapes.append(None)
            elif is_sparse(value):
                shapes.append((*value.shape, True))  # type: ignore[arg-type]
            else:
                return None
        self._gpu_runs += on_gpu
        choice = self._by_shapes(tuple(shapes), on_gpu, on_gpu and self._gpu_runs > _GPU_RUNS_BEFORE_SMALL_PASSES)
        function = choice.function() if on_gpu or choice.pays(choice.seconds_saved) else None
        if function is None:
            return None
        results = gpu.run_group(function, inputs, len(self._group.parts)) if on_gpu else function(*inputs)
        count = len(self._group.outputs)
        for each in results[count:]:
            if not (gpu.all_finite(each) if _is_on_gpu(each) else all_finite(to_matrix(each))):
                return None
        return results[:count]  # type: ignore[no-any-return]

    def small(self, *inputs: Value) -> tuple[Value, ...] | None:
        """For inputs below `LEAST_CELLS`, once a back end has started."""
        if not any(map(_is_on_gpu, inputs)):
            return None
        if self._gpu_runs < _GPU_RUNS_BEFORE_SMALL_PASSES:
            self._gpu_runs += 1
            return None
        return self(*inputs)

    def _choose(self, shapes: tuple[tuple[int, int, bool] | None, ...], on_gpu: bool, is_hot: bool) -> _Choice:
        ranks: dict[int, int] = {}
        likeness = tuple(
            shape
            and tuple(n if n <= _EXACT_UP_TO else (ranks.setdefault(n, len(ranks)), n.bit_length()) for n in shape)
            for shape in shapes
        )
        if (key := (likeness, on_gpu, is_hot)) not in self._by_likeness:
            self._by_likeness[key] = _Choice(self._group, shapes, self._link, on_gpu, is_hot)
        return self._by_likeness[key]


def _is_on_gpu(value: Value) -> bool:
    return isinstance(value, Placed) and value.home == GPU


class _Choice(Tier):
    def __init__(
        self, group: Group, shapes: tuple[Any, ...], link: Callable[[plan.Function], Any], on_gpu: bool, is_hot: bool
    ) -> None:
        from dmlrun.fusion.native_pass import NativePass
        from dmlrun.fusion.shapes import Shape, Unknown
        from dmlrun.fusion.specialising import Specialisation

        super().__init__()
        self._link = link
        self._function: Callable[..., Any] | None = None
        passes = NativePass
        if on_gpu:
            from dmlrun.fusion.gpu_pass import GpuPass, SmallGpuPass

            passes = SmallGpuPass if is_hot else GpuPass
        sizes = [shape and Shape(*shape) for shape in shapes]
        try:
            self._plan: Specialisation | None = Specialisation(group, sizes, passes)
        except Unknown:
            self._plan = None
        self.seconds_saved = self._plan.seconds_saved if self._plan else 0.0

    def function(self) -> Callable[..., Any] | None:
        if self._function is None and self._plan:
            self._function = self._link(self._plan.function())
        return self._function
