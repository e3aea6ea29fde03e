"""Finds the writer or the recorder that stands in for a kernel in a loop, and gives it the kernel's arguments."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from importlib import import_module
from inspect import signature
from typing import Any

from dmlrun_runtime.instructions.model import Kernel, KernelInput

_IGNORABLE = {"mean", "written"}  # inputs that say nothing more, once a stand-in has accepted the others
_signature = cache(signature)


def stand_in(
    table: Mapping[str, tuple[str, str]],
    kernel: Kernel,
    operands: Callable[[KernelInput], Sequence[Any] | None],
    **context: Any,
) -> Callable[[Any], Any] | None:
    """Gives a function of the loop's state, or None if there is none that takes all the kernel's arguments."""
    if kernel.name not in table:
        return None
    module, name = table[kernel.name]
    function = getattr(import_module(module), name)
    declared = _signature(function)
    arguments = {**kernel.constants, **context}
    for each in kernel.inputs:
        if (found := operands(each)) is not None:
            arguments[each.name] = found if each.many else found[0]
    for unused in {*_IGNORABLE, *context} - declared.parameters.keys():
        arguments.pop(unused, None)
    try:
        declared.bind(None, **arguments)
    except TypeError:
        return None
    return partial(function, **arguments)
