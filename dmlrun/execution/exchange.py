"""Values between Python and DML. A float64 matrix crosses without a copy."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dmlrun_runtime.core import kinds, memory, storage
from dmlrun_runtime.core.errors import ArgumentError, KindError, LimitError
from dmlrun_runtime.core.extras import if_imported
from dmlrun_runtime.core.numeric_input import DOUBLE, scalar_or_matrix
from dmlrun_runtime.core.values import Composite, DMLList, HeldMatrix, Value
from dmlrun_runtime.kernels.frames.frame_input import frame_of
from dmlrun_runtime.state.placement import Placed

_DEEPEST_LIST = 200


def by_name(inputs: Mapping[str, Any] | None) -> Mapping[str, Any]:
    """Checks that the caller has given its inputs as a mapping."""
    if inputs is None:
        return {}
    if not isinstance(inputs, Mapping):
        raise ArgumentError(f"inputs must be a mapping, found {type(inputs).__name__}", 'name each, as in {"X": X}')
    return inputs


def from_python(name: str, value: Any, depth: int = 0) -> Value:
    if type(value) is np.ndarray and value.dtype is DOUBLE and value.ndim == 2 and value.flags.aligned:
        return value
    if type(value) is float or isinstance(value, Placed):
        return value
    if _may_stay_on_disk(value):
        from dmlrun_runtime.disk.back_end import Disk

        return Disk.from_python(name, value)
    if (plain := scalar_or_matrix(name, value)) is not None:
        return plain
    if _is_cupy(value):
        from dmlrun_runtime.gpu.exchange import from_cupy

        return from_cupy(name, value)
    if type(value).__module__.startswith("pyspark.sql") and type(value).__name__ == "DataFrame":
        from dmlrun_runtime.spark.back_end import Spark

        return Spark.from_python(name, value)
    if isinstance(value, Mapping | list | tuple):
        return _list(name, value, depth + 1)
    if (arrow := if_imported("pyarrow")) and isinstance(value, arrow.Tensor):
        return from_python(name, value.to_numpy())
    if (frame := frame_of(value)) is not None:
        return frame
    hint = "pass a scalar, a NumPy, SciPy or CuPy array, a DataFrame, an Arrow table, a list or a dict"
    raise KindError(f"the input {name} is a {type(value).__name__}, which DML has no kind for", hint)


def _list(name: str, value: Mapping[Any, Any] | Sequence[Any], depth: int) -> DMLList:
    if depth > _DEEPEST_LIST:
        raise LimitError(
            f"the input {name.partition('[')[0]} nests lists more than {_DEEPEST_LIST} deep, or holds itself"
        )
    pairs = value.items() if isinstance(value, Mapping) else enumerate(value)
    items = [from_python(f"{name}[{key!r}]", item, depth) for key, item in pairs]
    return DMLList(items, map(str, value) if isinstance(value, Mapping) else None)


def _may_stay_on_disk(value: Any) -> bool:
    if isinstance(value, np.memmap):
        return not memory.fits(8 * value.size)
    return bool((arrow := if_imported("pyarrow.dataset")) and isinstance(value, arrow.Dataset))


def _is_cupy(value: Any) -> bool:
    dense, sparse = if_imported("cupy"), if_imported("cupyx.scipy.sparse")
    return bool((dense and isinstance(value, dense.ndarray)) or (sparse and sparse.issparse(value)))


def to_python(value: Value, left_over: bool = False) -> Any:
    """Converts a value for the caller. `left_over` means that the caller did not ask for this variable by name."""
    if not isinstance(value, Composite):
        return storage.built(value)
    if isinstance(value, Placed):
        if left_over and value.stays():
            return value
        return to_python(value.to_local()) if (own := value.to_python()) is None else own
    if isinstance(value, DMLList):
        items = [to_python(item, left_over) for item in value.items]
        named = value.names is not None and len(set(value.names)) == len(items)
        return dict(zip(value.names or (), items, strict=True)) if named else items
    if value.kind == kinds.FRAME:
        from dmlrun_runtime.kernels.frames.dataframes import to_pandas

        return to_pandas(value)  # type: ignore[arg-type]
    return value.to_block() if isinstance(value, HeldMatrix) else value
