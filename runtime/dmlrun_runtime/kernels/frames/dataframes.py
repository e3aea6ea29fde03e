"""Frames to and from pandas, for the Python API."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import ref

import numpy as np
import pandas as pd
import pyarrow as pa

from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.ownership import is_private, lend
from dmlrun_runtime.kernels.frames.arrow_types import from_arrow
from dmlrun_runtime.kernels.frames.cells import cell_text
from dmlrun_runtime.kernels.frames.columns import Column, NumberColumn, column_of
from dmlrun_runtime.kernels.frames.frame import Frame

_LONG = 2**16  # rows
_MOST_BLOCKS = 32
_COPIES_ON_WRITE = int(pd.__version__.split(".")[0]) >= 3
# By the id of its floats, each input column that pandas copies on a write, and so can share with an output.
_SERIES: dict[int, tuple[Any, ref[Any]]] = {}


def from_pandas(table: Any) -> Frame:
    """The index is dropped. Columns that are only numbered, as pandas does by default, get no names."""
    count = table.shape[1]
    numbered = list(table.columns) == list(range(count))
    distinct, missing = table.attrs.get("distinct"), table.attrs.get("missing")
    for key, entries in (("distinct", distinct), ("missing", missing)):
        if entries is not None and (not isinstance(entries, list | tuple) or len(entries) != count):
            raise ArgumentError(f"attrs[{key!r}] must be a list with one entry for each of the {count} columns")
    if distinct is not None and not all(isinstance(entry, int | np.integer | None) for entry in distinct):
        raise ArgumentError("attrs['distinct'] must hold integers or None")
    return Frame(
        [_column(series) for _, series in table.items()],
        None if numbered else map(str, table.columns),
        rows=len(table),
        distinct=None if distinct is None else [max(int(entry or 0), 0) for entry in distinct],
        missing=None if missing is None else [None if entry is None else str(entry) for entry in missing],
    )


def _column(series: Any) -> Column:
    if isinstance(series.dtype, pd.SparseDtype):
        series = pd.Series(series.to_numpy())
    if isinstance(dtype := series.dtype, np.dtype) and dtype.kind == "f":
        values = series.to_numpy(np.float32 if dtype.itemsize <= 4 else np.float64)
        if values.dtype == dtype and len(values) >= _LONG and _COPIES_ON_WRITE:
            values = values[:]  # which the series does not hold, so the entry ends with the frame
            _SERIES[id(values)] = series, ref(values, partial(_SERIES.pop, id(values)))
        return NumberColumn(values)
    if isinstance(dtype, np.dtype) and not dtype.isnative:
        series = series.astype(dtype.newbyteorder())
    with suppress(pa.ArrowException, OverflowError, UnicodeError):  # objects of several types, or half a surrogate pair
        array = pa.array(series)
        if not isinstance(array.type, pa.BaseExtensionType):  # Arrow holds a period or a UUID as a number or bytes
            return from_arrow(array)
    pairs = zip(series.tolist(), series.isna().tolist(), strict=True)
    return column_of([None if absent else cell_text(cell) for cell, absent in pairs])


def to_pandas(frame: Frame) -> Any:
    # A short or wide table is copied into one block, as pandas warns of one that has many.
    copy = frame.rows < _LONG or len(frame.columns) > _MOST_BLOCKS
    arrays = {at: _array(column, (lambda cells: cells) if copy else _own) for at, column in enumerate(frame.columns)}
    table = pd.DataFrame(arrays, index=pd.RangeIndex(frame.rows), copy=copy)
    table.columns = list(frame.names)
    if any(frame.distinct or ()):
        table.attrs["distinct"] = [count or None for count in frame.distinct or ()]
    if any(entry is not None for entry in frame.missing or ()):
        table.attrs["missing"] = list(frame.missing or ())
    return table


def _array(column: Column, own: Callable[[Any], Any]) -> Any:
    if not isinstance(column, NumberColumn):
        return pd.arrays.ArrowStringArray(column.to_arrow())
    if column.values.dtype.kind == "f":
        return own(column.values) if column.absent is None else np.where(column.absent, np.nan, column.values)
    masked = pd.arrays.BooleanArray if column.type == "BOOLEAN" else pd.arrays.IntegerArray
    return masked(own(column.values), own(column.missing()))


def _own(cells: Any) -> Any:
    """Gives an array that pandas may write to. One that the run made goes as it is, but only once."""
    if shared := _SERIES.get(id(cells)):
        return shared[0].reset_index(drop=True)
    return lend(cells) if cells.base is None and is_private(cells) else cells.copy()
