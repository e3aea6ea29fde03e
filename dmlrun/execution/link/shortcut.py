"""A plan that only computes, as one Python function from the caller's inputs to its outputs.

It has no session of its own and no back ends, as on small data setting those up takes longer than the work.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextvars import Context
from typing import Any

import numpy as np

from dmlrun.execution.link.control_flow import FunctionWriter
from dmlrun.execution.link.linker import Linker
from dmlrun.ir import plan
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.numeric_input import DOUBLE, scalar_or_matrix
from dmlrun_runtime.core.storage import built
from dmlrun_runtime.core.text import LONG_MAX, LONG_MIN
from dmlrun_runtime.core.values import Value, kind_of
from dmlrun_runtime.core.views import views_of
from dmlrun_runtime.state.budget import IS_DISPOSABLE
from dmlrun_runtime.state.session import ACTIVE, SHARED

# It gives None, before any work, unless the inputs are those of its plan.
Shortcut = Callable[[object], dict[str, Any] | None]

_PLAIN = kinds.SCALAR | kinds.BLOCK
_RENAMINGS = ("copy", "move", "remove")
_DEEPEST_CALL = 20  # the recursion limit is not raised for a shortcut
# Tests for the inputs that need no conversion.
_IS_READY = {
    kinds.BLOCK: "type({0}) is {array} and {0}.dtype is {double} and {0}.ndim == 2",
    kinds.FLOAT: "type({0}) is float",
    kinds.INT: f"type({{0}}) is int and {LONG_MIN} <= {{0}} <= {LONG_MAX}",
    kinds.BOOL: "type({0}) is bool",
    kinds.STR: "type({0}) is str",
}

# NumPy keeps its handling of errors in a context variable. To copy a context is far quicker than `np.errstate`.
_SURROUNDINGS = Context()
_SURROUNDINGS.run(np.seterr, all="ignore")
_SURROUNDINGS.run(ACTIVE.set, SHARED)
_SURROUNDINGS.run(IS_DISPOSABLE.set, True)


def only_computes(main: plan.Function, own_functions: Mapping[tuple[str, str], plan.Function]) -> bool:
    """Whether a run works on scalars and plain matrices alone, and leaves no trace, so that it may start again."""
    if not all(slot.declared in _IS_READY for slot in main.parameters):
        return False
    functions = [main]
    for _ in range(_DEEPEST_CALL):
        items = [item for function in functions for body in function.bodies() for item in plan.items(body)]
        calls = [item.instruction.fields for item in items if isinstance(item, plan.Step) and item.op.link == "call"]
        called = {(call.namespace, call.function) for call in calls}
        if not (all(map(_computes, items)) and called <= own_functions.keys()):
            return False
        if not (functions := [own_functions[key] for key in called]):
            return all(kinds.within(slot.found, _PLAIN) for slot in main.results)
    return False


def _computes(item: plan.Item) -> bool:
    if not isinstance(item, plan.Step):
        return not (isinstance(item, plan.For) and item.parallel)
    op = item.op
    leaves_trace = op.effects and not (op.repeatable or op.link == "call")
    return not leaves_trace and all(kinds.within(each, _PLAIN) for each in item.kinds.values())


def link_shortcut(linker: Linker, main: plan.Function) -> Shortcut:
    _ShortcutWriter(linker, main).define("shortcut")
    linked: Shortcut = linker.namespace.values["shortcut"]
    return linked if _only_views(main) else lambda inputs: _SURROUNDINGS.copy().run(linked, inputs)


def _only_views(function: plan.Function) -> bool:
    """Whether a function only takes views, so that nothing can make NumPy warn or needs aligned cells."""
    return all(isinstance(item, plan.Step) and _is_view(item) for item in function.body)


def _is_view(step: plan.Step) -> bool:
    if step.op.link != "kernel":
        return step.op.link in _RENAMINGS
    return all(views_of(kernel.load()) for kernel in step.candidates())


def _converted(name: str, given: object, kind: kinds.Kinds) -> Value | None:
    value = scalar_or_matrix(name, given)
    return value if value is not None and kind_of(value) == kind else None


class _ShortcutWriter(FunctionWriter):
    def _parameters(self) -> str:
        return "inputs"

    def _begin(self) -> None:
        code, slots, needs_alignment = self._code, self._function.parameters, not _only_views(self._function)
        is_wrong = f"type(inputs) is not dict or len(inputs) != {len(slots)}"
        code.line(f"if {is_wrong}: return None" if slots else f"if inputs is not None and ({is_wrong}): return None")
        with code.block("try"):
            for slot in slots:
                code.line(f"{code.local(slot.name)} = inputs[{code.constant(slot.name)}]")
        code.line("except KeyError: return None")
        for slot in slots:
            local = code.local(slot.name)
            is_ready = _IS_READY[slot.declared].format(
                local, array=code.constant(np.ndarray), double=code.constant(DOUBLE)
            )
            if slot.declared == kinds.BLOCK and needs_alignment:
                is_ready += f" and {local}.flags.aligned"
            converted = code.call(_converted, code.constant(slot.name), local, str(slot.declared))
            code.line(f"if not ({is_ready}) and ({local} := {converted}) is None: return None")

    def _results(self) -> str:
        code = self._code
        pairs = []
        for slot in self._function.results:
            value = code.local(slot.name)
            if slot.found & kinds.BLOCK and not _only_views(self._function):
                value = f"{value} if type({value}) is {code.constant(np.ndarray)} else {code.call(built, value)}"
            pairs.append(f"{code.constant(slot.name)}: {value}")
        return f"{{{', '.join(pairs)}}}"
