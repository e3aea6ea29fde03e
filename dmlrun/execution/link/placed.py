"""A step's kernel once a back end has started: it runs where the inputs live, or else brings them here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from math import inf
from typing import Any

import numpy as np

from dmlrun.execution.link.catalogue import SpecCatalogue, load_twin, section
from dmlrun.execution.link.profile import Counter
from dmlrun.ir.plan import Step
from dmlrun_generated.twins import TWINS, WORK
from dmlrun_runtime.core import kinds, memory
from dmlrun_runtime.core.errors import TooLargeError
from dmlrun_runtime.core.extras import install_hint
from dmlrun_runtime.core.ownership import lend
from dmlrun_runtime.core.signatures import parameter_names, union
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.instructions.model import ExecType, Kernel
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import DISK, GPU, PRECEDENCE, SPARK, Call, Placed, Places, local, placed_in

_CATALOGUES = {home: SpecCatalogue(home) for home in PRECEDENCE}
_session = session.current
_ARRAY = np.ndarray


class PlacedKernel:
    def __init__(self, step: Step, kernel: Kernel, counter: Counter | None, grows: bool) -> None:
        self._instruction, self._place = step.instruction, step.place
        self._function = function = kernel.load()
        self._names = parameter_names(function)
        twins = TWINS.get(kernel.name, {})
        self._twins = {home: twins[section(home)] for home in PRECEDENCE if section(home) in twins}
        self._estimate = WORK.get(kernel.name)
        self._inputs = [(self._names.index(each.name), _conversion(each.types)) for each in kernel.inputs]
        self._counter = counter
        self._grows = grows
        self._may_read = step.op.effects and not step.op.repeatable  # a file may stay in place, and need no room
        self._held_at = [
            self._names.index(each.name)
            for each in kernel.inputs
            if not kinds.within(union(each.types).accepts, kinds.SCALAR)
        ]
        self._declined: dict[str, float] = {}  # by the mode of a run: up to how many cells no back end wants the step

    def run(self, *values: Value) -> Value:
        """Small steps in memory are the most frequent, and skip all the rest."""
        cells = 0
        for at in self._held_at:
            if type(x := values[at]) is _ARRAY:
                cells += x.size
            elif type(x) is not float and x is not None:
                return self._placed(values)
        if cells > self._declined.get(_session().places.mode, -1):
            return self._placed(values, is_dense=True)
        try:
            return self._function(*values)
        except TooLargeError as error:
            return self.overflow(error, values)

    def _placed(self, values: tuple[Value, ...], is_dense: bool = False) -> Value:
        homes = set()
        for at in self._held_at:
            if isinstance(x := values[at], Placed):
                homes.add(x.home)
            elif type(x) is not _ARRAY and type(x) is not float:
                homes.update(each.home for each in placed_in(x))
        named = DISK if self._instruction.exec_type == ExecType.OOC else self._instruction.exec_type
        places = _session().places
        if homes:
            offered: Sequence[str] = [*homes] if len(homes) == 1 else [min(homes, key=PRECEDENCE.index)]
        elif named == DISK:
            offered = [DISK]
        else:
            offered = [SPARK] if named == SPARK and _may_use_spark(places.exec) else places.preferred
        for home in offered:
            if home in self._twins:
                gathered = self._without(values, home) if len(homes) > 1 else values
                if (result := self._on(home, gathered, named == home)) is not NotImplemented:
                    return result
        if self._counter:
            self._counter.ran_on("CP" if homes or offered else "")
        elif is_dense:
            limits = (
                places.start(home).declined_cells(self._call(home, values, named == home))
                for home in offered
                if home in self._twins
            )
            self._declined[places.mode] = max(min(limits, default=inf), self._declined.get(places.mode, -1))
        values = self._without(values) if homes else values
        try:
            return self._function(*values)
        except TooLargeError as error:
            return self.overflow(error, values)

    def overflow(self, error: TooLargeError, values: tuple[Value, ...]) -> Value:
        """The result would not fit in this process, so it goes to Spark or to the disk if it may."""
        places = _session().places
        if self._grows and DISK in self._twins and places.is_open and not memory.is_confined():
            home = _home_of_large_values(places)
            if home == SPARK and not _may_use_spark(places.exec) and SPARK not in places.started:
                error.hint = f"a master is set, so Spark is to take what is too large: {install_hint('spark')}"
            elif error.size > (room := _room_on(home)) and not (home == DISK and self._may_read):
                whose = "Spark's scratch disks have" if home == SPARK else "the scratch disk has"
                error.hint = f"{whose} {memory.in_units(error.size, room)[1]} free, which is too little as well"
            elif (result := self._on(home, values, True)) is not NotImplemented:
                return result
        raise error

    def _call(self, home: str, values: tuple[Value, ...], forced: bool) -> Call:
        arguments = dict(zip(self._names, values, strict=False))
        estimate = load_twin(self._estimate) if home == GPU and self._estimate else None
        twin = load_twin(self._twins[home])
        return Call(
            self._instruction, self._function, twin, arguments, forced, _CATALOGUES[home], estimate, self._place
        )

    def _on(self, home: str, values: tuple[Value, ...], forced: bool) -> Value:
        result = _session().places.start(home).run(self._call(home, values, forced))
        if home != GPU and result is not NotImplemented:  # the others work later, and may keep what they have found
            _lend_all((*(values[at] for at in self._held_at), result))
        if self._counter:
            self._counter.ran_on(home)
        return result

    def _without(self, values: tuple[Value, ...], but: str = "") -> tuple[Value, ...]:
        """Brings here each input that lives anywhere `but` there, as the type that the kernel asks for."""
        brought = list(values)
        for at, convert in self._inputs:
            if any(each.home != but for each in placed_in(values[at])):
                brought[at] = _brought(values[at], convert, but)
                if "owned" in self._names:  # the back end may keep the copy
                    brought[self._names.index("owned")] = False
        return tuple(brought)


def _lend_all(value: Value) -> None:
    if type(value) in (tuple, list, dict):
        for item in value.values() if type(value) is dict else value:
            _lend_all(item)
    else:
        lend(value)


def _conversion(types: tuple[str, ...]) -> Callable[[Value], Value] | None:
    """Returns the conversion for a fetched value. Spark gives a compressed matrix back as a plain one."""
    if union(types).accepts == kinds.COMPRESSED:
        from dmlrun_runtime.kernels.compressed.coding import compress

        return compress
    return union(types).convert


def _brought(value: Value, convert: Any, but: str) -> Value:
    if type(value) is tuple:
        return tuple(_brought(item, convert, but) for item in value)
    if type(value) is dict:
        return {key: _brought(item, convert, but) for key, item in value.items()}
    if isinstance(value, Placed):
        return value if value.home == but else convert(local(value))
    return local(value)


def unless_placed(convert: Callable[[Value], Value], accepts: int) -> Callable[[Value], Value]:
    """A conversion that leaves a placed value for `PlacedKernel` to deal with."""
    return lambda value: value if isinstance(value, Placed) and value.kind & accepts else convert(value)


def _may_use_spark(mode: str) -> bool:
    return mode == "spark" or (mode == "hybrid" and find_spec("pyspark") is not None)


def _home_of_large_values(places: Places) -> str:
    """A run stays with the one that it has begun to use."""
    from dmlrun_runtime.spark.settings import is_chosen

    started = (home for home in (SPARK, DISK) if home in places.started)
    return next(started, "") or (SPARK if places.exec == "hybrid" and is_chosen() else DISK)


def _room_on(home: str) -> float:
    from dmlrun_runtime.disk import settings as disk
    from dmlrun_runtime.spark import settings as spark

    return spark.room() if home == SPARK else disk.room()
