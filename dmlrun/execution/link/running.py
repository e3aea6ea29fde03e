"""One run of linked code, from values to Python's. A call on small data spends much of its time here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dmlrun.execution.exchange import to_python
from dmlrun.execution.link.failures import lower_recursion_limit, raise_placed, raise_recursion_limit
from dmlrun.execution.link.linker import Linker
from dmlrun.ir import plan
from dmlrun_runtime.core.values import DMLList, Matrix, Value
from dmlrun_runtime.state import budget
from dmlrun_runtime.state.placement import Catalogue
from dmlrun_runtime.state.session import ACTIVE, Session, current

budget.watch()


def _catalogue(home: str) -> Catalogue:
    from dmlrun.execution.link.catalogue import SpecCatalogue  # a run that stays in memory never loads it

    return SpecCatalogue(home)


@np.errstate(all="ignore")
def run_linked(linker: Linker, function: plan.Function, inputs: Sequence[Value], session: Session) -> dict[str, Any]:
    """Gives the results by name. It has no `with`, as each would cost about as much as a small kernel."""
    places = session.places
    if linker.profile:
        linker.profile.start_run()
    raise_recursion_limit()
    token = ACTIVE.set(session)
    try:
        inputs = places.open(inputs, linker.namespace.switch, _catalogue)
        outputs, results = {}, _traced(linker, function, inputs) if linker.tracing else linker.link(function)(*inputs)
        if places.started:
            for back_end in places.started.values():
                results = back_end.deliver(results)
        for at, value in enumerate(results):
            slot = function.results[at]
            outputs[slot.name] = value if type(value) is np.ndarray else to_python(value, slot.optional)
        return outputs
    except Exception as error:
        raise_placed(error)
    finally:
        session.kept_results = session.notebook = None
        try:
            if places.started:
                places.close()
        finally:
            if hold := budget.HELD.get():
                budget.release(hold)
            ACTIVE.reset(token)
            lower_recursion_limit()


def _traced(linker: Linker, function: plan.Function, inputs: Sequence[Value]) -> Any:
    from dmlrun.execution.lineage.tracer import LineageTracer

    named = {slot.name: value for slot, value in zip(function.parameters, inputs, strict=True) if value is not None}
    LineageTracer(current(), named, linker.dialect, linker.scripted, _gradients)
    try:
        return linker.link(function)(*inputs)
    finally:
        current().tracer = None


def _gradients(trace: str, upstream: Matrix, inputs: Mapping[str, Value]) -> DMLList:
    from dmlrun.execution.lineage.gradients import gradients

    return gradients(trace, upstream, inputs)
