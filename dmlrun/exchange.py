"""Values between Python and DML. A float64 matrix crosses without a copy."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from dmlrun_runtime import kinds, storage
from dmlrun_runtime.errors import KindError
from dmlrun_runtime.text import LONG_MAX, LONG_MIN
from dmlrun_runtime.values import Composite, DMLList, HeldMatrix, Value


def from_python(name: str, value: Any) -> Value:
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        value = value.item()
    for scalar_type in (bool, int, float, str):
        if isinstance(value, scalar_type):
            if scalar_type is int and not LONG_MIN <= value <= LONG_MAX:  # type: ignore[operator]
                raise KindError(f"the input {name} needs more than 64 bits", "pass it as a float")
            return scalar_type(value)
    if isinstance(value, np.ndarray):
        return _matrix(name, value)
    if isinstance(value, Mapping):
        return DMLList([from_python(f"{name}[{key!r}]", item) for key, item in value.items()], map(str, value))
    if isinstance(value, list | tuple):
        return DMLList([from_python(f"{name}[{at}]", item) for at, item in enumerate(value)])
    if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(value):
        _require_real(name, value)
        return storage.sparse(value.reshape(-1, 1) if value.ndim == 1 else value)
    if (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.DataFrame | pandas.Series):
        from dmlrun_runtime.frames.dataframes import from_pandas

        return from_pandas(pandas.DataFrame(value) if value.ndim == 1 else value)
    if (arrow := sys.modules.get("pyarrow")) and isinstance(value, arrow.Table | arrow.RecordBatch):
        from dmlrun_runtime.frames.frame import Frame

        return Frame.from_arrow(value)
    hint = "pass a scalar, a NumPy or SciPy array, a DataFrame, a list or a dict"
    raise KindError(f"the input {name} is a {type(value).__name__}, which DML has no kind for", hint)


def _require_real(name: str, array: Any) -> None:
    if array.dtype.kind not in "fiub" or array.ndim > 2:
        found = f"{array.ndim} dimensions" if array.ndim > 2 else f"cells of type {array.dtype}"
        raise KindError(f"the input {name} has {found}", "a matrix has real numbers in one or two dimensions")


def _matrix(name: str, array: Any) -> Value:
    _require_real(name, array)
    if hasattr(array, "mask"):
        array = array.astype(np.float64).filled(np.nan)
    matrix = np.require(array, np.float64, ["ALIGNED", "ENSUREARRAY"])
    return matrix.reshape(-1, 1) if matrix.ndim == 1 else matrix


def to_python(value: Value) -> Any:
    if isinstance(value, DMLList):
        items = [to_python(item) for item in value.items]
        named = value.names is not None and len(set(value.names)) == len(items)
        return dict(zip(value.names or (), items, strict=True)) if named else items
    if isinstance(value, Composite) and value.kind == kinds.FRAME:
        from dmlrun_runtime.frames.dataframes import to_pandas

        return to_pandas(value)  # type: ignore[arg-type]
    return value.to_block() if isinstance(value, HeldMatrix) else value
