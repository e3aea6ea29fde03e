"""What a task runs: every step of a plan on one band after another, within one Python call."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from dmlrun_runtime.banded import bands
from dmlrun_runtime.banded.layout import BandLayout


class Shared:
    """An operand that every band gets whole."""

    def __init__(self, value: Any = None, broadcast: Any = None) -> None:
        self._value, self._broadcast = value, broadcast

    @property
    def value(self) -> Any:
        return self._value if self._broadcast is None else self._broadcast.value


class TaskStep(NamedTuple):
    key: int
    height: int
    function: Callable[..., Any] | None  # of the band's rows, its pieces if it receives any, and the inputs' bands
    inputs: tuple[int | Shared, ...] = ()  # earlier steps, by position
    receives: bool = False
    spilled: bool = False


class Plan(NamedTuple):
    """The last step gives the results, and not bands."""

    steps: Sequence[TaskStep]
    bounds: tuple[int, ...]
    rows: tuple[int, int]  # those that are wanted
    needed: frozenset[int] | None  # the keys that stay in the spill store; None for all


class Missing(Exception):
    """A band is not in this executor's spill store, and the plan does not say how to compute it."""


class BandStore(Protocol):
    def get(self, key: int, start: int) -> Any: ...  # None for a band that it lacks
    def put(self, key: int, start: int, band: Any) -> None: ...


class BandTask:
    """Computes one partition. `pieces` gives what a shuffle has sent to a step's key, for the band at some row."""

    def __init__(self, plan: Plan, partition: int, store: BandStore, pieces: Callable[[int, int], Iterable[Any]]):
        self._plan, self._partition, self._store, self._pieces = plan, partition, store, pieces
        self._latest: dict[int, tuple[slice, Any]] = {}
        self._uses = Counter(each for step in plan.steps for each in step.inputs)

    def results(self) -> Iterator[Any]:
        steps, bounds, (first, stop), _ = self._plan
        first, stop = max(first, bounds[self._partition]), min(stop, bounds[self._partition + 1])
        for span in BandLayout(bounds, steps[-1].height).bands(first, stop):
            yield self._computed(steps[-1], slice(max(span.start, first), min(span.stop, stop)))

    def _computed(self, step: TaskStep, span: slice) -> Any:
        if step.function is None:
            raise Missing
        operands = [each.value if isinstance(each, Shared) else self._rows(each, span) for each in step.inputs]
        if step.receives:
            operands.insert(0, self._pieces(step.key, span.start))
        return step.function(span, *operands)

    def _rows(self, at: int, wanted: slice) -> Any:
        """A step always computes the same bands, whoever asks, so computing one again gives the very same bits."""
        step, parts = self._plan.steps[at], []
        for span in BandLayout(self._plan.bounds, step.height).bands(wanted.start, wanted.stop):
            if at not in self._latest or self._latest[at][0] != span:
                self._latest[at] = span, self._band(step, span)
            is_last_use = self._uses[at] == 1 and span.stop <= wanted.stop
            band = (self._latest.pop(at) if is_last_use else self._latest[at])[1]
            if span.start < wanted.start or wanted.stop < span.stop:
                band = bands.taken(band, slice(max(wanted.start - span.start, 0), wanted.stop - span.start))
            parts.append(band)
        return bands.stacked(parts)

    def _band(self, step: TaskStep, span: slice) -> Any:
        if step.spilled and (band := self._store.get(step.key, span.start)) is not None:
            return band
        band = bands.normal(self._computed(step, span))
        if step.spilled:
            self._store.put(step.key, span.start, band)
        return band
