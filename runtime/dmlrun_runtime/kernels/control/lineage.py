"""The opcodes that ask the run's tracer. A program that has one of them is traced."""

from __future__ import annotations

from dmlrun_runtime.core.errors import KindError, UnavailableError
from dmlrun_runtime.core.values import DMLList, Matrix, Value, describe
from dmlrun_runtime.state import session


def _tracer() -> session.Tracer:
    if (tracer := session.current().tracer) is None:
        hint = "paramserv's functions are never traced, and a file that only eval names needs the flag -lineage"
        raise UnavailableError("no lineage is traced here", hint)
    return tracer


def trace(x: Value) -> str:
    return _tracer().lineage_of(x)


def differentiate(output: Matrix, lineage: DMLList | str) -> DMLList:
    text = lineage.items[0] if isinstance(lineage, DMLList) and lineage.items else lineage
    if not isinstance(text, str):
        raise KindError(f"autoDiff needs a list with a trace in it, found {describe(text)}", "write list(lineage(X))")
    return _tracer().gradients(text, output)
