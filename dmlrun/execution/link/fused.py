"""A `spoof` instruction at run time: it chooses a plan for the shapes that it meets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from math import isfinite
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from dmlrun.execution.link.profile import Counter
from dmlrun.ir import plan
from dmlrun.ir.graph import Const, Group, Node, nodes_in
from dmlrun_runtime.core import kinds, locks
from dmlrun_runtime.core.convert import to_matrix
from dmlrun_runtime.core.locks import cached_property
from dmlrun_runtime.core.text import parse_scalar
from dmlrun_runtime.core.values import Dense, Value, is_sparse, kind_of
from dmlrun_runtime.instructions.operands import literal_text
from dmlrun_runtime.jit.loop import MOST_VARIANTS, Tier
from dmlrun_runtime.numerics.finite import all_finite
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import GPU, Fusing, Placed, Work

if TYPE_CHECKING:
    from dmlrun.execution.fusion.native_pass import NativePass
    from dmlrun.execution.fusion.specialising import Specialisation

LEAST_CELLS = 4096  # of all its inputs, below which a pass costs more than it saves
LEAST_SIDES = 128  # the same, if it pairs each cell of a column with each of a row
_EXACT_UP_TO = 32  # larger sizes that are of one order, and equal in the same places, share a plan
_RECENT_SHAPES = 32
_MOST_EXACT_PLANS = 8
_WORTH_A_PLAN = 2**22  # cells, for which planning takes less time than one run

# Rows, columns and whether sparse. A number is None, or its text if a size depends on it.
_Shapes: TypeAlias = tuple[tuple[int, int, bool] | str | None, ...]
_Link: TypeAlias = Callable[[plan.Function], Callable[..., Any]]


class FusedOperator:
    def __init__(self, group: Group, link: _Link, counter: Callable[[str], Counter] | None = None) -> None:
        """Takes a group, and as `counter` a maker of the counter that times it when a back end runs it whole."""
        self._counter = counter and cache(counter)
        self._group = group
        self._link = link
        self._by_key: dict[object, _Choice] = {}
        self._placed_runs = 0
        self._by_shapes = lru_cache(_RECENT_SHAPES)(self._choose)
        self._recorded = cache(self._record)
        self._is_wide = group.is_wide
        self._bounds = _bounds_of(group)

    def __call__(self, *inputs: Value) -> Sequence[Value] | None:
        """Returns the outputs, or None if the unfused instructions should run."""
        back_end = session.current().places.fusing
        if (shapes := self._shapes_of(inputs, back_end)) is None:
            return None
        choice = self._by_shapes(shapes, "", False)
        if choice is None or choice.plan is None:
            return None
        if back_end and back_end.takes(self, inputs, work := choice.plan.work(inputs)):
            results = self._run_on(back_end, inputs, shapes, work)
        elif choice.should_compile(choice.plan.seconds_saved):
            results = choice.function(*(_fetched(back_end, inputs) if back_end else inputs))
        else:
            return None
        count = len(self._group.outputs)
        for reordered in results[count:]:
            if not _is_finite(reordered, back_end):
                return None
        return results[:count]

    def into(self, target: Dense, output: int, *inputs: Value) -> Sequence[Value] | None:
        """Is like a call, but one output may go straight into `target`, and is then `target` itself."""
        shapes = None if session.current().places.fusing else self._shapes_of(inputs, None)
        choice = shapes and self._by_shapes(shapes, "", False)
        if not (choice and choice.plan and choice.plan.only_pass):
            return self(*inputs)
        started = perf_counter()
        if not choice.should_compile(choice.plan.seconds_saved):
            return None
        results = choice.plan.only_pass(target, output, *inputs)
        if results and self._counter:
            self._counter("").add(started)
        return results

    def _shapes_of(self, inputs: tuple[Value, ...], back_end: Fusing | None) -> _Shapes | None:
        if (back_end and self._is_wide) or (shapes := _shapes_of(inputs, back_end)) is None:
            return None
        for at in self._bounds:
            shapes[at] = shapes[at] or literal_text(inputs[at])  # as text, since 1, 1.0 and TRUE would be equal
        return tuple(shapes)

    def small(self, *inputs: Value) -> Sequence[Value] | None:
        """Runs inputs below `LEAST_CELLS` if one is on a back end. Linked code calls this once one has started."""
        for value in inputs:
            if isinstance(value, Placed):
                return self(*inputs)
        return None

    def _run_on(self, back_end: Fusing, inputs: tuple[Value, ...], shapes: _Shapes, work: Work) -> Sequence[Value]:
        self._placed_runs += 1
        is_hot = self._placed_runs > back_end.runs_before_small_passes
        started = perf_counter()
        if results := back_end.run_recorded(self._recorded(is_hot), inputs):
            if self._counter:
                self._counter(back_end.home).add(started)
            return results
        choice = self._by_shapes(shapes, back_end.home, is_hot)
        assert choice
        return back_end.run_steps(choice.function, inputs, work)  # type: ignore[no-any-return]

    def _record(self, is_hot: bool) -> object:
        from dmlrun.execution.fusion.gpu_group import recorded

        return recorded(self._group, is_hot)

    def _choose(self, shapes: _Shapes, home: str, is_hot: bool) -> _Choice | None:
        """A wide group needs a plan for each size, so it gives up on small inputs whose sizes keep changing."""
        input_types = shapes if self._is_wide else _rounded(shapes)
        key, choices = (input_types, home, is_hot), self._by_key  # the one used longest ago comes first
        is_small = sum(each[0] * each[1] for each in shapes if isinstance(each, tuple)) < _WORTH_A_PLAN
        if self._is_wide and is_small and len(choices) >= _MOST_EXACT_PLANS and key not in choices:
            return None
        with locks.linking:
            known = choices.pop(key, None)
            choices[key] = known or _Choice(self._group, shapes, self._link, _passes_of(home, is_hot))
            if len(choices) > MOST_VARIANTS:
                del choices[next(iter(choices))]
            return choices[key]


def _rounded(shapes: _Shapes) -> object:
    ranks: dict[int, int] = {}
    return tuple(
        isinstance(shape, tuple)
        and tuple(n if n <= _EXACT_UP_TO else (ranks.setdefault(n, len(ranks)), n.bit_length()) for n in shape)
        for shape in shapes
    )


def _bounds_of(group: Group) -> list[int]:
    """Finds the inputs on whose values a size may depend: those that reach an integer parameter of a wide part."""
    bounds: set[Node] = set()
    for part in reversed(group.parts):
        if part in bounds and part.op.fusion == "cell":
            bounds.update(part.operands())
        elif part.op.cpu_fusion:
            integers = (each.name for kernel in part.op.kernels for each in kernel.inputs if each.types == ("int",))
            bounds.update(*(nodes_in(part.arguments.get(name, [])) for name in integers))
    return [at for at, node in enumerate(group.inputs) if node in bounds]


def _fetched(back_end: Fusing, inputs: tuple[Value, ...]) -> list[Value]:
    return [back_end.fetch(value) if isinstance(value, Placed) else value for value in inputs]


def _shapes_of(inputs: tuple[Value, ...], back_end: Fusing | None) -> list[Any] | None:
    """Returns the shapes of the inputs, or None if a pass cannot read one of them."""
    shapes: list[Any] = []
    for value in inputs:
        if type(value) is np.ndarray:
            shapes.append((*value.shape, False))
        elif type(value) is float:
            shapes.append(None)
        elif back_end and back_end.holds(value):
            shapes.append((*value.shape, value.is_sparse))
        elif kind_of(value) & kinds.NUMBER:
            shapes.append(None)
        elif is_sparse(value):
            shapes.append((*value.shape, True))
        else:
            return None
    return shapes


def _is_finite(value: Value, back_end: Fusing | None) -> bool:
    if type(value) is float:
        return isfinite(value)
    return back_end.all_finite(value) if back_end and back_end.holds(value) else all_finite(to_matrix(value))


def _passes_of(home: str, is_hot: bool) -> type[NativePass]:
    """Returns the class of a back end's passes. It cannot name its own, as they are part of the compiler."""
    if home == GPU:
        from dmlrun.execution.fusion.gpu_pass import GpuPass, SmallGpuPass

        return SmallGpuPass if is_hot else GpuPass
    from dmlrun.execution.fusion.native_pass import NativePass

    return NativePass


class _Choice(Tier):
    def __init__(self, group: Group, shapes: _Shapes, link: _Link, passes: type[NativePass]) -> None:
        from dmlrun.execution.fusion.specialising import Specialisation
        from dmlrun_runtime.core.shapes import Shape, Unknown

        super().__init__()
        self._link = link
        sizes = [Const(parse_scalar(each)) if isinstance(each, str) else each and Shape(*each) for each in shapes]
        try:
            self.plan: Specialisation | None = Specialisation(group, sizes, passes)
        except Unknown:
            self.plan = None

    @cached_property
    def function(self) -> Callable[..., Any]:
        assert self.plan
        return self._link(self.plan.function())
