"""The entries by which linked code calls kernels. They are the bare kernels until a back end starts."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from dmlrun.execution.link.code import Namespace
from dmlrun.execution.link.profile import Counter
from dmlrun.ir.plan import Step
from dmlrun_generated.twins import ANYWHERE, GROWING
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import TooLargeError
from dmlrun_runtime.core.signatures import ParameterType, union
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.instructions.model import Kernel

if TYPE_CHECKING:
    from dmlrun.execution.link.placed import PlacedKernel


def kernel_entry(namespace: Namespace, step: Step, kernel: Kernel, counter: Counter | None) -> str:
    """Returns the name by which linked code calls a kernel."""
    function, grows = kernel.load(), kernel.name in GROWING
    sides = (*(union(each.types).accepts for each in kernel.inputs), *kernel.results)
    if namespace.stays_here or kernel.name in ANYWHERE or all(kinds.within(each, kinds.SCALAR) for each in sides):
        return namespace.name(function)

    def placed() -> PlacedKernel:
        from dmlrun.execution.link.placed import PlacedKernel

        return PlacedKernel(step, kernel, counter, grows)

    if step.instruction.exec_type.is_in_bands:
        return namespace.name(placed().run)
    return namespace.switched(_guarded(function, placed) if grows else function, lambda: placed().run)


def _guarded(function: Callable[..., Any], placed: Callable[[], PlacedKernel]) -> Callable[..., Any]:
    def run(*values: Value) -> Value:
        try:
            return function(*values)
        except TooLargeError as error:
            return placed().overflow(error, values)

    # Python calls a function of fixed arity several times as fast, which small cell operators and products would feel.
    def run_two(a: Value, b: Value) -> Value:
        try:
            return function(a, b)
        except TooLargeError as error:
            return placed().overflow(error, (a, b))

    def run_four(a: Value, b: Value, c: Value, d: Value) -> Value:
        try:
            return function(a, b, c, d)
        except TooLargeError as error:
            return placed().overflow(error, (a, b, c, d))

    by_arity: dict[int, Callable[..., Any]] = {2: run_two, 4: run_four}
    return by_arity.get(function.__code__.co_argcount, run)


def conversion_entry(namespace: Namespace, wanted: ParameterType) -> str:
    """Returns the name by which linked code converts an argument."""
    convert = wanted.convert
    if convert is None or kinds.within(wanted.accepts, kinds.SCALAR):
        return namespace.name(convert)

    def placed() -> Callable[[Value], Value]:
        from dmlrun.execution.link.placed import unless_placed

        return unless_placed(convert, wanted.accepts)

    return namespace.switched(convert, placed, key=wanted)
