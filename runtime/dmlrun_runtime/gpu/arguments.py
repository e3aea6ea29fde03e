"""What goes into a twin and what comes out: which of the values are matrices, and of what kind."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import cupy
import numpy as np

from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.core.signatures import parameter_names
from dmlrun_runtime.core.values import Value, is_sparse
from dmlrun_runtime.gpu.csr import Csr
from dmlrun_runtime.gpu.residence import OnGpu
from dmlrun_runtime.gpu.work import stored

NOT_MATRICES = frozenset({float, int, bool, str, type(None), CellOp})


def is_matrix(value: Value) -> bool:
    return type(value) is OnGpu or type(value) is np.ndarray or is_sparse(value)


def matrices_in(values: Iterable[Value]) -> list[Any]:
    found = []
    for value in values:
        if type(value) is OnGpu:
            found.append(value)
        elif type(value) is tuple:
            found += matrices_in(value)
        elif type(value) not in NOT_MATRICES and is_matrix(value):
            found.append(value)
    return found


def specialisation_key(function: object, values: list[Value]) -> object:
    sizes = ((x.shape, stored(x)) for x in matrices_in(values))
    return function, *sizes, *(x for x in values if type(x) is int)


@cache
def parameters_of(twin: Callable[..., Any]) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Gives the names of a twin's parameters, and the positions of those that must be dense."""
    names = parameter_names(twin)
    return names, tuple(at for at, name in enumerate(names) if twin.__annotations__[name].startswith("Dense"))


def as_values(result: Any, used: list[OnGpu]) -> Value:
    if type(result) in (cupy.ndarray, Csr):
        for each in used:
            if each.cells is result:
                return each
        return OnGpu(result)
    return type(result)([as_values(each, used) for each in result]) if type(result) in (tuple, list) else result
