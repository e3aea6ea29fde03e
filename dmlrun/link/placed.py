"""A step's kernel once a back end has started: it runs where the inputs live, or else brings them here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

from dmlrun.link.profile import Counter
from dmlrun_generated.twins import TWINS
from dmlrun_runtime import kinds, session
from dmlrun_runtime.errors import TooLargeError
from dmlrun_runtime.extras import install_hint
from dmlrun_runtime.instructions.model import Instruction, Kernel
from dmlrun_runtime.placement import PRECEDENCE, SPARK, Call, Placed, local, placed_in
from dmlrun_runtime.signatures import parameter_names, union
from dmlrun_runtime.values import Value

_twin = cache(resolve_name)


class PlacedKernel:
    def __init__(self, instruction: Instruction, kernel: Kernel, counter: Counter | None, grows: bool) -> None:
        self._instruction = instruction
        self._function = function = kernel.load()
        self._names = parameter_names(function)
        self._twins = TWINS.get(kernel.name, {})
        self._inputs = [(self._names.index(each.name), _conversion(each.types)) for each in kernel.inputs]
        self._counter = counter
        self._grows = grows

    def __call__(self, *values: Value) -> Value:
        homes = {each.home for at, _ in self._inputs for each in placed_in(values[at])}
        named = self._instruction.exec_type
        places = session.current().places
        if homes:
            offered: Sequence[str] = [min(homes, key=PRECEDENCE.index)]
        else:
            offered = [SPARK] if named == SPARK and _may_use_spark(places.exec) else places.preferred
        for home in offered:
            if home in self._twins:
                gathered = self._without(values, home) if len(homes) > 1 else values
                if (result := self._on(home, gathered, named == home)) is not NotImplemented:
                    return result
        if self._counter:
            self._counter.ran_on("CP" if homes or offered else "")
        values = self._without(values) if homes else values
        try:
            return self._function(*values)
        except TooLargeError as error:
            if not self._grows:
                raise
            return self.overflow(error, values)

    def overflow(self, error: TooLargeError, values: tuple[Value, ...]) -> Value:
        """The result would not fit in this process, so it goes to Spark if it may."""
        mode = session.current().places.exec
        if SPARK in self._twins and mode != "singlenode":
            if not _may_use_spark(mode):
                error.hint = f"Spark can take what is too large for memory: {install_hint('spark')}"
            elif error.size > (room := _room_on_spark()):
                error.hint = f"Spark's scratch disks have {room / 2**30:,.1f} GiB free, which is too little as well"
            elif (result := self._on(SPARK, values, True)) is not NotImplemented:
                return result
        raise error

    def _on(self, home: str, values: tuple[Value, ...], forced: bool) -> Value:
        back_end = session.current().places.start(home)
        arguments = dict(zip(self._names, values, strict=True))
        result = back_end.run(Call(self._instruction, self._function, _twin(self._twins[home]), arguments, forced))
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


def _conversion(types: tuple[str, ...]) -> Callable[[Value], Value] | None:
    """For a value that has come here. Spark gives a compressed matrix back as a plain one."""
    if union(types).accepts == kinds.COMPRESSED:
        from dmlrun_runtime.compressed.coding import compress

        return compress
    return union(types).convert


def _brought(value: Value, convert: Any, but: str) -> Value:
    if type(value) is tuple:
        return tuple(_brought(item, convert, but) for item in value)
    if type(value) is dict:
        return {key: _brought(item, convert, but) for key, item in value.items()}
    if isinstance(value, Placed):
        return value if value.home == but else convert(value.to_local())
    return local(value)


def unless_placed(convert: Callable[[Value], Value], accepts: int) -> Callable[[Value], Value]:
    """A conversion that leaves a placed value for `PlacedKernel` to deal with."""
    return lambda value: value if isinstance(value, Placed) and value.kind & accepts else convert(value)


def _may_use_spark(mode: str) -> bool:
    return mode == "spark" or (mode == "hybrid" and find_spec("pyspark") is not None)


def _room_on_spark() -> float:
    from dmlrun_runtime.spark.settings import room

    return room()
