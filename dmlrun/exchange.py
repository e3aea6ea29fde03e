"""Values between Python and DML. A float64 matrix crosses without a copy."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any

from dmlrun_runtime import kinds
from dmlrun_runtime.errors import KindError
from dmlrun_runtime.numeric_input import scalar_or_matrix
from dmlrun_runtime.placement import Placed
from dmlrun_runtime.values import Composite, DMLList, HeldMatrix, Value


def from_python(name: str, value: Any) -> Value:
    if (plain := scalar_or_matrix(name, value)) is not None:
        return plain
    if isinstance(value, Mapping):
        return DMLList([from_python(f"{name}[{key!r}]", item) for key, item in value.items()], map(str, value))
    if isinstance(value, list | tuple):
        return DMLList([from_python(f"{name}[{at}]", item) for at, item in enumerate(value)])
    if (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.DataFrame | pandas.Series):
        from dmlrun_runtime.frames.dataframes import from_pandas

        return from_pandas(pandas.DataFrame(value) if value.ndim == 1 else value)
    if (arrow := sys.modules.get("pyarrow")) and isinstance(value, arrow.Table | arrow.RecordBatch):
        from dmlrun_runtime.frames.frame import Frame

        return Frame.from_arrow(value)
    hint = "pass a scalar, a NumPy or SciPy array, a DataFrame, a list or a dict"
    raise KindError(f"the input {name} is a {type(value).__name__}, which DML has no kind for", hint)


def to_python(value: Value) -> Any:
    if isinstance(value, Placed):
        return to_python(value.to_local()) if (own := value.to_python()) is None else own
    if isinstance(value, DMLList):
        items = [to_python(item) for item in value.items]
        named = value.names is not None and len(set(value.names)) == len(items)
        return dict(zip(value.names or (), items, strict=True)) if named else items
    if isinstance(value, Composite) and value.kind == kinds.FRAME:
        from dmlrun_runtime.frames.dataframes import to_pandas

        return to_pandas(value)  # type: ignore[arg-type]
    return value.to_block() if isinstance(value, HeldMatrix) else value
