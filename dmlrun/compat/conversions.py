"""Values in the forms that the `systemds` package takes and gives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from dmlrun.execution.exchange import from_python, to_python
from dmlrun_runtime.core.storage import dense
from dmlrun_runtime.core.values import Value, is_sparse


def to_engine(name: str, data: Any) -> Value:
    """Converts an input as the package does: numbered columns keep their names, and objects become numbers."""
    if _is_pandas(data):
        data = (data.to_frame() if data.ndim == 1 else data).rename(columns=str)
    elif isinstance(data, np.ndarray) and data.dtype.kind in "OSU":
        data = data.astype(np.float64)
    return from_python(name, data)


def to_caller(value: Value, others: Sequence[Value]) -> Any:
    """Converts an output. A matrix is dense, writable, in forward order, and shares no cells with `others`."""
    value = to_python(value)
    if _is_pandas(value):
        return _with_numpy_columns(value)
    if isinstance(value, list):
        return [to_caller(item, [*others, *value[:at]]) for at, item in enumerate(value)]
    if isinstance(value, dict):
        return dict(zip(value, to_caller([*value.values()], others), strict=True))
    if is_sparse(value):
        return dense(value)
    if isinstance(value, np.ndarray):
        is_shared = any(type(other) is np.ndarray and np.may_share_memory(value, other) for other in others)
        return value.copy() if is_shared or not value.flags.writeable or min(value.strides) < 0 else value
    return value


def _is_pandas(value: Any) -> bool:
    """A DataFrame or a Series, told without importing pandas."""
    return hasattr(type(value), "iloc")


def _with_numpy_columns(table: Any) -> Any:
    import pandas as pd

    plain = pd.DataFrame({at: _plain(column) for at, (_, column) in enumerate(table.items())}, index=table.index)
    plain.columns, plain.attrs = table.columns, table.attrs
    return plain


def _plain(column: Any) -> Any:
    """Converts a column to NumPy. Integers and booleans stay nullable only if a cell is missing."""
    import pandas as pd

    if isinstance(column.dtype, pd.StringDtype):
        return column.to_numpy(object, na_value=None)
    return column if column.hasnans else column.to_numpy(getattr(column.dtype, "numpy_dtype", None))
