"""Kernels that work on binned features, and those that send each row down trees."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from dmlrun_runtime.banded.graph import BlockedMatrix
from dmlrun_runtime.banded.moving import broadcast, by_rows
from dmlrun_runtime.banded.operators import COSTLY, gathered_at, looks_sparse, mapped
from dmlrun_runtime.core import storage
from dmlrun_runtime.core.values import Dense, Value
from dmlrun_runtime.kernels.trees.binning import Bands
from dmlrun_runtime.state.placement import Call, local


def on_codes(call: Call) -> Value:
    """The executors bin a dense `x`, and the kernel runs on the driver with a byte or two for each cell."""
    x = call.arguments["x"]
    others = {name: _here(value) for name, value in call.arguments.items() if name != "x"}
    if not isinstance(x, BlockedMatrix) or looks_sparse(x) or 0 in x.shape:
        return call.kernel(x=local(x), **others)
    rows = by_rows(x)

    def each(function: Callable[[slice, Dense], Any]) -> list[Any]:
        return gathered_at(lambda span, band: function(span, storage.dense(band)), [rows], 8.0 * x.shape[1])

    return call.kernel(x=Bands(x.shape, each), **others)


def predict(call: Call) -> Value:
    """A trial with no rows checks the model."""
    x, model, kernel = call.arguments["x"], _here(call.arguments["model"]), call.kernel
    if not isinstance(x, BlockedMatrix) or 0 in x.shape:
        return kernel(local(x), model)
    kernel(storage.zeros(0, x.shape[1]), model)
    return mapped(kernel, [by_rows(x), broadcast(model)], 1, work=COSTLY)


def _here(value: Value) -> Value:
    return storage.dense(local(value)) if hasattr(value, "shape") else value
